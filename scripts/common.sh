# shellcheck shell=bash
# Set-up that the scripts share. Sourcing it changes to the top of the source tree.
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/.."

# shellcheck disable=SC2034 # for the scripts that source this
build_tools=(build-essential meson ninja-build)

# Progress goes to standard error, so that standard output holds only results.
say() {
    echo "==> $*" >&2
}

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

python_include() {
    python3 -c 'import sysconfig; print(sysconfig.get_path("include"))'
}

# Whether a package, by its Debian name, is there in any form: pip's Meson serves as well as apt's.
have() {
    case $1 in
    build-essential) echo 'int main(void) {}' | ${CC:-cc} -x c - -o /dev/null ;;
    g++) ${CXX:-c++} --version ;;
    abigail-tools) command -v abidiff ;;
    clang-tools) compgen -c clang-offload-bundler ;;
    gcc-aarch64-linux-gnu) command -v aarch64-linux-gnu-gcc ;;
    qemu-user) command -v qemu-aarch64 ;;
    ninja-build) command -v ninja ;;
    libcriterion-dev) pkg-config --exists criterion ;;
    python3-dev) test -e "$(python_include)/Python.h" ;;
    python3-pip) python3 -m pip --version ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    *-dev | *-cross) dpkg-query --show --showformat '${Status}' "$1" | grep 'ok installed' ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

# need PACKAGE...: installs those that are missing.
need() {
    local package answer missing=() as_root=()
    for package; do
        have "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    have apt-get || die "install these first (by their Debian names): ${missing[*]}"
    if [[ $(id -u) != 0 ]]; then
        have sudo || die "run this as root first: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    if [[ -t 0 ]]; then
        read -r -p "Missing: ${missing[*]}. Install with apt-get? [Y/n] " answer || answer=no
        [[ ${answer,,} =~ ^(y|yes|)$ ]] || die "nothing was installed"
    fi
    say "Installing ${missing[*]}"
    # One broken source fails the update, and need not stop the installation.
    quietly "${as_root[@]}" apt-get update || true
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes --no-install-recommends "${missing[@]}"
}

# configure FOLDER [OPTION...]
configure() {
    local again=()
    [[ ! -e $1/build.ninja ]] || again=(--reconfigure)
    quietly meson setup "${again[@]}" "$@"
}

# The plugins that a build lacks, one a line, as "NAME: REASON".
plugins_left_out() {
    sed -n 's/^ *\([a-z0-9_]*\) *: left out: /\1: /p' "$1/meson-logs/meson-log.txt"
}

# fetch_cuda_header WHEEL==VERSION: prints the option that builds with the cuda.h of NVIDIA's wheel.
fetch_cuda_header() {
    local folder=$PWD/build/fetched/${1/==/-} header
    if ! compgen -G "$folder/nvidia/*/include/cuda.h" >/dev/null; then
        need python3-pip
        say "Fetching cuda.h from $1"
        quietly python3 -m pip install --no-deps --only-binary :all: --upgrade \
            --target "$folder" "$1" || return
    fi
    header=$(compgen -G "$folder/nvidia/*/include/cuda.h") || die "$1 has no cuda.h"
    echo "-Dnvidia_include=${header%/*}"
}

# conda_prefix FOLDER WHAT PACKAGE...: installs conda-forge's packages there, once.
conda_prefix() {
    # It counts only once it is stamped, so that an interrupted download is done again.
    [[ ! -e $1/whole ]] || return 0
    have micromamba ||
        die "$2 comes from conda-forge: put micromamba on PATH first. It is one file; see" \
            "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
    say "Fetching $2"
    rm -rf "$1"
    quietly micromamba create --yes --root-prefix "$1.cache" --prefix "$1" \
        --override-channels --channel conda-forge "${@:3}"
    rm -rf "$1.cache"
    touch "$1/whole"
}
