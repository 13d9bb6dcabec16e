#!/usr/bin/env bash
# command.sh ANYSTREAM TOY_PLUGIN VERSION: the anystream command.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
anystream=$(realpath "$1") toy=$(realpath "$2") version=$3

# add_toy NAME QUIRKS
add_toy() {
    cp "$toy" "anystream-$1.so"
    export ANYS_PLUGIN_PATH=$PWD "TOY_$1=$2"
}

hide_gpus() {
    for vendor in cuda hip ze; do
        add_toy $vendor 'gpu absent'
    done
}

# Python's parser goes first because it is strict: jq accepts bad UTF-8 and control characters.
info_json() {
    "$anystream" info --json >info.json
    python3 -c 'import json; json.load(open("info.json", encoding="utf-8"))'
    jq --raw-output --compact-output "$1" info.json
}

backend_json() {
    info_json ".backends[] | select(.name == \"$1\") | $2"
}

case_version() {
    assert_equal "$("$anystream" --version)" "anystream $version"
}

case_help() {
    "$anystream" --help >all
    "$anystream" info -h >one
    assert_contains "$(<all)" '  info '
    assert_contains "$(<one)" 'usage: anystream info [--json]'
}

case_usage_errors() {
    assert_usage_error 'name a command'
    assert_usage_error 'unknown command "%s"' %s
    assert_usage_error 'unknown option "--json"' --json
    assert_usage_error 'does not take "--jsno"' info --jsno
    assert_usage_error 'does not take "cpu"' info --json cpu
}

case_a_full_disk_is_an_error() {
    local status=0
    "$anystream" info >/dev/full 2>err || status=$?
    assert_equal $status 1
    assert_contains "$(<err)" 'cannot write the output: No space left on device'
}

case_text_without_a_gpu() {
    hide_gpus
    "$anystream" info >out
    assert_contains "$(<out)" 'default device: cpu:0'
    assert_contains "$(<out)" 'cpu (built in)'
    assert_contains "$(<out)" "architecture   $(uname -m)"
    assert_contains "$(<out)" 'capabilities   timing, kernels'
    assert_contains "$(<out)" '  cpu:1 '
    assert_equal "$(grep -c 'no devices  *no toy is plugged in$' out)" 3
}

case_text_of_a_gpu_makes_no_context() {
    hide_gpus
    add_toy toy 'gpu aborts_for_a_context'
    "$anystream" info >out
    assert_contains "$(<out)" 'default device: toy:0'
    assert_contains "$(<out)" "
toy
  plugin           $PWD/anystream-toy.so
  driver           toy driver 1.0
  toy:0            Toy
    UUID           00112233-4455-6677-8899-aabbccddeeff
    memory         3.0 GiB
    capabilities   none
  toy:1 "
}

case_json_of_a_gpu_makes_no_context() {
    add_toy a 'gpu clock aborts_for_a_context'
    assert_equal "$(info_json '[.version, .default_device, .default_device_error]')" \
        "[\"$version\",\"a:0\",null]"
    assert_equal "$(backend_json a '[.plugin, .driver, .error, [.devices[].name]]')" \
        "[\"$PWD/anystream-a.so\",\"toy driver 1.0\",null,[\"a:0\",\"a:1\"]]"
    assert_equal "$(backend_json a '.devices[0] | [.memory_bytes, .cache_bytes, .capabilities]')" \
        '[3221225472,null,["timing"]]'
}

case_a_broken_driver_and_a_broken_plugin_are_explained() {
    hide_gpus
    add_toy toy 'gpu broken'
    add_toy bad other_abi
    assert_equal "$(backend_json toy '[.error, .devices]')" \
        '[{"status":"ANYS_ERROR_DRIVER","reason":"the toy is broken"},[]]'
    assert_equal "$(backend_json bad .error.status)" ANYS_ERROR_BAD_PLUGIN
    assert_equal "$(info_json '[.default_device, .default_device_error.status]')" \
        '[null,"ANYS_ERROR_DRIVER"]'
    "$anystream" info >out
    assert_contains "$(<out)" 'no default device: the toy is broken'
    assert_contains "$(<out)" 'does not speak plugin ABI'
}

case_well_known_plugins_are_listed_even_when_missing() {
    # A copy of the library has no plugins beside it.
    cp "$(ldd "$anystream" | sed -n 's/.*libanystream.* => \(.*\) (0x.*/\1/p')" .
    export LD_LIBRARY_PATH=$PWD
    assert_equal "$(info_json '[.backends[].name]')" '["cpu","cuda","hip","ze"]'
    assert_contains "$(backend_json ze .error.reason)" 'the plugin is missing: no anystream-ze.so'
    assert_contains "$(backend_json ze .build_needs)" libze-dev
}

case_any_text_stays_text_in_json() {
    add_toy toy ''
    export TOY_MODEL=$'"quoted" back\\slash \t\n\x01\x7f %s \xc3\xa9 \xe2\x82\xac \xf0\x9f\x9a\x80'
    assert_equal "$(backend_json toy '.devices[0].model')" "$TOY_MODEL"
}

case_bytes_that_are_not_utf8_are_replaced() {
    add_toy toy ''
    # A stray continuation, no lead byte, overlong, a surrogate, past U+10FFFF, and cut short.
    export TOY_MODEL=$'\x80 \xff \xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82'
    assert_equal "$(backend_json toy '.devices[0].model | gsub("\ufffd"; "?")')" '? ? ?? ??? ???? ??'
}

run_cases
