#!/usr/bin/env bash
# demo.sh PIPELINE: the demo, on the CPU.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
pipeline=$(realpath "$1")

case_runs_and_checks_its_values() {
    "$pipeline" CPU:1 >out
    assert_contains "$(<out)" 'Device: cpu:1'
    grep -E 'start to end +[0-9.]*[1-9][0-9.]* +[0-9.]*[1-9][0-9.]* +speed-up' out
    assert_contains "$(<out)" 'values are right in both runs'
}

case_a_missing_device_is_explained() {
    assert_exits 1 "$pipeline" cpu:7
    assert_contains "$(<err)" 'the last one is cpu:1'
}

run_cases
