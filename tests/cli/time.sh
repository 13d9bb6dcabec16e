#!/usr/bin/env bash
# time.sh ANYSTREAM PROBES_MODULE FAKE_PLUGIN: anystream time.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
anystream=$(realpath "$1") probes=$(realpath "$2")
ANYS_PLUGIN_PATH=$(dirname "$(realpath "$3")")
export ANYS_PLUGIN_PATH ANYS_DEVICE=cpu

# Python's parser is strict, but for the constants.
# timed_json FILTER ARGUMENT...
timed_json() {
    assert_exits 0 "$anystream" time --json --budget 20ms "${@:2}"
    python3 -c 'import json, sys; json.load(open("out", encoding="utf-8"), parse_constant=sys.exit)'
    jq --raw-output --compact-output "$1" out
}

# assert_fails MESSAGE ARGUMENT...
assert_fails() {
    assert_exits 1 "$anystream" time "${@:2}"
    assert_equal "$(<out)" ''
    assert_contains "$(<err)" "$1"
}

case_a_copy_as_json() {
    timed_json . copy 64MiB --device cpu >object
    jq -e '.median_us > 0 and .samples >= 1 and .min_us <= .median_us and .median_us <= .max_us
        and (.gigabytes_per_second * .median_us * 1000 / .bytes - 1 | fabs) < 1e-6' object
    assert_equal "$(jq -c '[.device, .work, .direction, .bytes, .cache]' object)" \
        '["cpu:0","copy","device",67108864,"warm"]'
    assert_equal "$(<err)" ''
}

case_directions() {
    assert_equal "$(timed_json .direction copy 4K --direction upload)" upload
    assert_equal "$(timed_json .direction copy --direction=download 4K)" download
}

case_a_unit_may_be_its_own_argument() {
    assert_equal "$(timed_json .bytes fill 3 KiB --device cpu)" 3072
    assert_equal "$(timed_json .bytes fill '3 kb')" 3000
    assert_equal "$(timed_json .bytes -- fill 3 k)" 3072
}

# A fill takes 500 us on the fake devices, and a pair of events 2.3 more.
case_the_text_says_what_applied() {
    assert_exits 0 "$anystream" time fill 1e6 --device calibrated --cold --precision 2% --budget 1min
    assert_contains "$(<out)" 'fill of 1000000 bytes on calibrated:0'
    assert_contains "$(<out)" 'median    500.0 us (95% interval'
    assert_contains "$(<out)" 'rate      2 GB/s'
    assert_contains "$(<out)" 'accuracy  claimed for this method: a measured 2.30'
    assert_contains "$(<out)" 'cache     cold'
    assert_contains "$(<out)" 'the median is known to the 2% asked for'
    assert_equal "$(tail -1 out)" '  drift     none seen'

    assert_exits 0 "$anystream" time fill 1 --device events:1 --precision 1e-4 --budget 1min
    assert_contains "$(<out)" 'method    events: '
    assert_contains "$(<out)" 'accuracy  not claimed'
    assert_contains "$(<out)" 'cache     warm'
    assert_contains "$(<out)" 'known to a clock tick, 1.000 us, which is coarser than 0.01%'
}

case_the_budget_and_drift_are_told() {
    assert_exits 0 "$anystream" time kernel "$probes" slow_down --budget 2s
    assert_contains "$(<out)" 'the time budget ran out before the median was known to 1%'
    assert_contains "$(<out)" '% slower, as when a device throttles'
}

case_a_kernel_gets_its_shape_and_arguments() {
    timed_json '.kernel | [.name, .grid, .block, .shared_bytes]' kernel "$probes" show \
        buffer:1 KiB i8:-5 u16:0xffff --grid 2x3 i32:-70000 u64:5000000000 f32:0.5 f64:1e100 \
        --block 4,5,6 --shared 2 KiB >shape
    assert_equal "$(<shape)" '["show",[2,3,1],[4,5,6],2048]'
    assert_equal "$(<err)" \
        'grid 2 3 1 block 4 5 6 shared 2048 zeros 1024: -5 65535 -70000 5000000000 0.5 1e+100'
}

case_any_file_name_stays_text_in_json() {
    local name=$'-"quoted" back\\slash\n%s \xc3\xa9'
    cp -- "$probes" "$name"$'\xff'
    assert_equal "$(timed_json .kernel.file -- kernel "$name"$'\xff' slow_down)" "$name"$'\xef\xbf\xbd'
}

case_an_interrupt_ends_a_launch_that_never_would() {
    assert_exits 130 "$anystream" time kernel "$probes" interrupt --json
    assert_equal "$(<out)" ''
    assert_equal "$(<err)" 'anystream: interrupted'
}

case_only_a_terminal_gets_progress_and_a_histogram() {
    command -v script >/dev/null || skip 'there is no script command to make a terminal'
    ANYSTREAM=$anystream PROBES=$probes SHELL=sh script --quiet --return --command \
        "\"\$ANYSTREAM\" time kernel \"\$PROBES\" slow_down" /dev/null </dev/null >out
    assert_contains "$(<out)" 'samples so far'
    assert_contains "$(<out)" $'\r\e[Kkernel slow_down'
    assert_contains "$(<out)" ' |########################################'
}

case_failures_name_their_cause() {
    assert_fails 'the plugin is missing' fill 1 --device nowhere
    assert_fails 'does not fit' copy 1000T
    assert_fails missing.so kernel missing.so show
    assert_fails no_such_kernel kernel "$probes" no_such_kernel
    assert_fails 'shared memory are past the limit' kernel "$probes" show --shared 3G
    assert_equal "$(grep -c . err) $(grep -c 'queue function' err)" '1 0'
    assert_fails 'the kernel crashed' kernel "$probes" crash u64:16
}

case_usage_errors() {
    assert_usage_error 'say what to time' time --json
    assert_usage_error '"move" is not copy, fill or kernel' time move 1M
    assert_usage_error 'give a size' time copy
    assert_usage_error 'the size "-64 M" is negative' time copy -64 M
    assert_usage_error 'the size "0.1K" is not a whole number of bytes' time fill 0.1K
    assert_usage_error '"cpu" is neither an option nor' time copy 64 cpu
    assert_usage_error "the kernel's name" time kernel file
    assert_usage_error 'the argument "5" is not TYPE:VALUE' time kernel file name 5
    assert_usage_error '--shared "4G" is too large' time kernel file name --shared 4G
    assert_usage_error '--grid is only for a kernel' time fill 1 --grid 2
    assert_usage_error '--direction is only for a copy' time fill 1 --direction upload
    assert_usage_error '"up" is not device, upload or download' time copy 1 --direction up
    assert_usage_error '--budget needs a value' time copy 1 --budget
    assert_usage_error '--precision "1" is not a share' time copy 1 --precision 1
    assert_usage_error 'does not take "-json"' time copy 1 -json
}

run_cases
