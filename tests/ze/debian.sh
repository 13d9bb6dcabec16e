# shellcheck shell=bash
# Packages of another Debian release, unpacked into a folder. The system's apt state is left alone.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../../scripts/common.sh"

# debian_unpack RELEASE FOLDER PACKAGE...: does nothing if FOLDER is there.
debian_unpack() {
    local release=$1 folder=$2 work=$2.partial archive package
    [[ ! -d $folder ]] || return 0
    # shellcheck disable=SC2016 # apt's own variable
    archive=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Component: main' |
        grep -v security | sed -n 1p)
    [[ $archive ]] || die "apt knows no Debian archive"
    say "Fetching ${*:3} of Debian $release"
    rm -rf "$work"
    mkdir -p "$work/lists/partial" "$work/tree"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive $release main" \
        >"$work/sources.list"
    local apt=(apt-get -o "Dir::Etc::sourcelist=$work/sources.list" -o Dir::Etc::sourceparts=-
        -o "Dir::State::lists=$work/lists" -o Dir::State::status=/dev/null -o "Dir::Cache=$work")
    quietly "${apt[@]}" update --error-on=any
    (cd "$work" && quietly "${apt[@]}" download "${@:3}")
    for package in "$work"/*.deb; do
        dpkg --extract "$package" "$work/tree"
    done
    mv "$work/tree" "$folder"
    rm -rf "$work"
}
