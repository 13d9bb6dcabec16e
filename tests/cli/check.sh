#!/usr/bin/env bash
# check.sh ANYSTREAM FAULTY_PLUGIN: anystream check.
# shellcheck source=tests/support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
anystream=$(realpath "$1")
ANYS_PLUGIN_PATH=$(dirname "$(realpath "$2")")
export ANYS_PLUGIN_PATH

# One case of call/ makes a fill, and others come after it.
# assert_fill_fails FAULT REASON [OPTION...]
assert_fill_fails() {
    FAULT=$1 assert_exits 1 "$anystream" check faulty --only call/ "${@:3}"
    assert_contains "$(grep '^FAILED  call/are_ordered_with_the_devices_work: ' out)" "$2"
    assert_contains "$(<out)" 'skipped call/blocked_ones_stall_no_other_stream: '
    assert_contains "$(tail -1 out)" ' passed, 1 failed, '
    assert_equal "$(grep -c '^  faulty:0 ' out)" 1
}

case_the_cpu_passes_with_its_kernels() {
    assert_exits 0 "$anystream" check cpu
    assert_equal "$(head -1 out)" "$("$anystream" --version)"
    assert_contains "$(<out)" "Linux $(uname -rm)"
    assert_contains "$(<out)" 'capabilities   timing, kernels'
    assert_contains "$(<out)" 'skipped native_event/can_be_timed: the device lacks'
    assert_equal "$(grep -E '^skipped (module|launch)/' out)" ''
    [[ $(tail -1 out) =~ ^[1-9][0-9]{2,}\ passed,\ 0\ failed,\ $(grep -c ^skipped out)\ skipped ]]
    assert_equal "$(<err)" ''
}

case_the_report_names_the_default_device_and_its_plugin() {
    ANYS_DEVICE=faulty assert_exits 0 "$anystream" check --only call/run_on
    assert_contains "$(<out)" "plugin           $ANYS_PLUGIN_PATH/anystream-faulty.so"
    assert_contains "$(<out)" 'driver           POSIX threads'
}

case_slow_cases_run_only_if_asked_for() {
    assert_usage_error 'no quick case has "thousands"' check cpu --only thousands
    assert_exits 0 "$anystream" check cpu --only thousands --all
}

case_a_wrong_result_fails() {
    assert_fill_fails fill_is_wrong 'word 0 of 1 is 0, not 3072'
}

case_a_crash_ends_only_its_case() {
    assert_fill_fails fill_crashes 'the process crashed: Killed'
    assert_fill_fails fill_exits 'the process exited with status 0'
}

case_a_hang_ends_only_its_case() {
    assert_fill_fails fill_hangs 'did not end within 3 s' --timeout 3s
}

case_a_driver_that_never_opens_is_given_up() {
    FAULT=open_hangs assert_exits 1 "$anystream" check faulty --timeout 1ms
    assert_contains "$(<out)" 'FAILED  opening the device: the process was stuck'
}

case_a_bad_exit_fails() {
    FAULT=exit_fails assert_exits 1 "$anystream" check faulty --only call/run_on
    assert_contains "$(<out)" 'FAILED  exiting: the process exited with status 3'
}

case_a_missing_device_fails_with_the_reason() {
    assert_exits 1 "$anystream" check nowhere
    assert_contains "$(<out)" 'FAILED  opening the device: the plugin is missing'
    assert_contains "$(tail -1 out)" ' not run'
}

case_usage_errors() {
    assert_usage_error 'one device, so not "cuda"' check cpu cuda
    assert_usage_error '--timeout "5" is not a time' check --timeout 5
    assert_usage_error 'does not take "--fast"' check --fast
}

run_cases
