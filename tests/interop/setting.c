/* Making our stream current in PyTorch and TVM-FFI. */
#include "tests/interop/rig.h"

static mock *torch, *tvm;
static anys_stream *theirs, *ours, *other;

enum {
    POOL_ID = 7
};

/* PyTorch starts on a stream of its pool, and TVM-FFI on the default stream. */
static void set_up(void) {
    open_devices();
    theirs = new_stream(gpu), ours = new_stream(gpu), other = new_stream(gpu);
    torch = load(torch_file), tvm = load("libtvm_ffi.so");
    torch->current[0] = (mock_stream){handle_of(theirs), POOL_ID};
}

static void expect_as_at_the_start(void) {
    cr_assert_eq(torch->current[0].handle, handle_of(theirs));
    cr_assert_eq(torch->current[0].pool_id, POOL_ID);
    cr_assert_eq(torch->open_guards, 0);
    cr_assert_null(tvm->current[0].handle);
    cr_assert_eq(current(gpu), theirs);
}

static void expect_everywhere(anys_stream *stream) {
    anys_device *device = anys_stream_device(stream);
    cr_assert_eq(torch->current[anys_device_index(device)].handle, handle_of(stream));
    cr_assert_eq(tvm->current[anys_device_index(device)].handle, handle_of(stream));
    cr_assert_eq(current(device), stream);
}

TestSuite(setting, .init = set_up, .timeout = 60);

Test(setting, scopes_nest_and_restore_exactly) {
    OK(anys_stream_enter(ours));
    expect_everywhere(ours);
    OK(anys_stream_enter(other));
    expect_everywhere(other);
    OK(anys_stream_leave(other));
    expect_everywhere(ours);
    OK(anys_stream_leave(ours));
    expect_as_at_the_start();
}

Test(setting, the_default_stream_is_handed_over_as_0) {
    anys_stream *legacy;
    OK(anys_stream_wrap(gpu, (void *)1, &legacy));
    OK(anys_stream_enter(legacy));
    cr_assert_null(torch->current[0].handle);
    expect_everywhere(legacy);
    OK(anys_stream_leave(legacy));
    expect_as_at_the_start();
}

Test(setting, a_change_inside_a_scope_wins_until_it_is_undone) {
    OK(anys_stream_enter(ours));
    tvm->current[0].handle = handle_of(other);
    cr_assert_eq(current(gpu), other);
    torch->current[0].handle = NULL;
    cr_assert_null(current_handle(gpu));
    torch->current[0].handle = handle_of(ours);
    cr_assert_eq(current(gpu), other);
    OK(anys_stream_enter(ours));
    expect_everywhere(ours);
    OK(anys_stream_leave(ours));
    cr_assert_eq(current(gpu), other);
    OK(anys_stream_leave(ours));
    expect_as_at_the_start();
}

Test(setting, scopes_of_two_devices_end_in_any_order) {
    anys_stream *second = new_stream(second_gpu);
    OK(anys_stream_enter(ours));
    OK(anys_stream_enter(second));
    expect_everywhere(ours);
    OK(anys_stream_leave(ours));
    expect_everywhere(second);
    OK(anys_stream_leave(second));
    expect_as_at_the_start();
    cr_assert_null(current_handle(second_gpu));
}

Test(setting, set_current_inside_a_scope_ends_with_it) {
    OK(anys_stream_enter(ours));
    OK(anys_stream_set_current(other));
    expect_everywhere(other);
    OK(anys_stream_leave(ours));
    expect_as_at_the_start();
}

Test(setting, set_current_outside_any_scope_lasts) {
    OK(anys_stream_set_current(other));
    OK(anys_stream_set_current(ours));
    expect_everywhere(ours);
    cr_assert_eq(torch->open_guards, 1);
    OK(anys_stream_enter(other));
    OK(anys_stream_leave(other));
    expect_everywhere(ours);
    torch->current[0].handle = handle_of(theirs);
    cr_assert_eq(current(gpu), theirs);
    OK(anys_stream_set_current(ours));
    expect_everywhere(ours);
}

Test(setting, a_failure_in_one_framework_undoes_the_other) {
    tvm->fail_set = true;
    FAILS(ANYS_ERROR_DRIVER, "TVM-FFI", anys_stream_enter(ours));
    FAILS(ANYS_ERROR_DRIVER, "TVM-FFI", anys_stream_set_current(ours));
    FAILS(ANYS_ERROR_INVALID_ARGUMENT, "no scope", anys_stream_leave(ours));
    expect_as_at_the_start();
}

Test(setting, leaving_restores_the_others_if_one_fails) {
    OK(anys_stream_enter(ours));
    tvm->fail_set = true;
    FAILS(ANYS_ERROR_DRIVER, "TVM-FFI", anys_stream_leave(ours));
    tvm->current[0].handle = NULL;
    expect_as_at_the_start();
}

TestSuite(setting_late, .init = open_devices, .timeout = 60);

Test(setting_late, a_framework_loaded_inside_a_scope_does_not_end_it) {
    ours = new_stream(gpu), other = new_stream(gpu);
    OK(anys_stream_enter(ours));
    torch = load(torch_file);
    cr_assert_eq(current(gpu), ours);
    torch->current[0].handle = handle_of(other);
    cr_assert_eq(current(gpu), other);
    OK(anys_stream_leave(ours));
    cr_assert_eq(torch->current[0].handle, handle_of(other));
    cr_assert_eq(torch->open_guards, 0);
}

Test(setting_late, a_pytorch_with_no_guards_is_refused) {
    load(strstr(torch_file, "hip") ? "libtorch_hip.so.older" : "libtorch_cuda.so.older");
    cr_assert_null(current_handle(gpu));
    FAILS(ANYS_ERROR_UNSUPPORTED, "no stream guard", anys_stream_enter(new_stream(gpu)));
}
