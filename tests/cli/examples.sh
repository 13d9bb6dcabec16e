#!/usr/bin/env bash
# examples.sh TASK_GRAPH EVENT_LOOP DEVICE: both examples on DEVICE, with cpu:0 as the second one.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
task_graph=$(realpath "$1")
event_loop=$(realpath "$2")
device=$3

# assert_graph_ran FIRST SECOND: judges the file out.
assert_graph_ran() {
    local allocated freed peak
    assert_contains "$(<out)" "(0, 0) on $1 stream A"
    assert_contains "$(<out)" "(0, 3) on $2 stream B"
    assert_contains "$(<out)" "moved from $1"
    assert_contains "$(<out)" "moved from $2"
    assert_contains "$(<out)" 'Results: 21 of 21 right'
    read -r _ allocated _ freed _ _ _ peak _ < <(grep ^Buffers: out)
    assert_equal "$freed" "$allocated"
    ((peak > 0 && peak < allocated / 2)) || fail "$peak of $allocated buffers were live at once"
}

case_the_graph_runs_on_the_default_device_and_the_cpu() {
    ANYS_DEVICE=$device assert_exits 0 "$task_graph"
    assert_graph_ran "$device" cpu:0
}

case_the_graph_runs_on_the_devices_named() {
    assert_exits 0 "$task_graph" cpu:0 "$device"
    assert_graph_ran cpu:0 "$device"
}

case_the_graph_runs_on_one_device_named_twice() {
    assert_exits 0 "$task_graph" "$device" "$device"
    assert_contains "$(<out)" 'Results: 21 of 21 right'
}

case_the_loop_ticks_while_a_job_stalls() {
    local stalled resumed
    assert_exits 0 "$event_loop" "$device"
    assert_contains "$(<out)" "120 of 120 right on $device"
    assert_contains "$(grep 'job 60 is overdue' out)" 'worker '
    stalled=$(sed -n 's/^tick *\([0-9]*\): job 60 stalls$/\1/p' out)
    resumed=$(sed -n 's/^tick *\([0-9]*\): job 60 is done after all$/\1/p' out)
    ((resumed > stalled)) || fail "no tick during the stall: $(<out)"
}

case_bad_arguments_are_explained() {
    local example
    for example in "$task_graph" "$event_loop"; do
        assert_exits 1 "$example" cpu:7
        assert_contains "$(<err)" 'the last one is cpu:1'
        assert_exits 2 "$example" cpu cpu cpu
        assert_contains "$(<err)" usage:
    done
}

run_cases
