# shellcheck shell=bash
# Runs a script's case_* functions, each in a subshell and an empty folder, and reports them in TAP.
set -u
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

skip() {
    echo "$*"
    exit 77
}

assert_equal() {
    [[ $1 == "$2" ]] || fail "got \"$1\", not \"$2\""
}

assert_contains() {
    [[ $1 == *"$2"* ]] || fail "\"$2\" is not in: $1"
}

# assert_exits STATUS COMMAND...: leaves the command's output in the files out and err.
assert_exits() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    ((status == $1)) || fail "${*:2} exited with $status, not $1: $(cat out err)"
}

# assert_usage_error MESSAGE [ARGUMENT...]: of the command that the script has put in $anystream.
assert_usage_error() {
    assert_exits 2 "${anystream:?}" "${@:2}"
    assert_equal "$(<out)" ''
    assert_contains "$(<err)" "$1"
    assert_contains "$(<err)" 'usage: anystream'
}

run_cases() {
    local name output status failed=0 cases
    mapfile -t cases < <(compgen -A function case_)
    echo "1..${#cases[@]}"
    for name in "${cases[@]}"; do
        mkdir "$scratch/$name"
        # Not in a condition, where `set -e` has no effect.
        output=$(
            set -e -o pipefail
            shopt -s inherit_errexit
            trap 'echo "line $LINENO: $BASH_COMMAND" >&2' ERR
            set -E
            cd "$scratch/$name"
            "$name" 2>&1
        )
        status=$?
        case $status in
        0) echo "ok - ${name#case_}" ;;
        77) echo "ok - ${name#case_} # SKIP $output" ;;
        *) failed=1 && printf 'not ok - %s\n# %s\n' "${name#case_}" "${output//$'\n'/$'\n# '}" ;;
        esac
    done
    return "$failed"
}
