/* PyTorch's XPU build, whose streams are SYCL queues. */
#include "tests/interop/rig.h"

static anys_stream *theirs, *found;
static mock_queue queue;

static void set_up(void) {
    open_devices();
    theirs = new_stream(gpu);
    queue = (mock_queue){handle_of(theirs), .is_immediate_list = true};
    load("libtorch_xpu.so")->current[0].handle = &queue;
}

TestSuite(xpu, .init = set_up, .timeout = 60);

Test(xpu, a_queue_is_followed_to_its_list) {
    load("libsycl.so.8");
    load("libtvm_ffi.so"); /* aborts if it is asked about this backend */
    cr_assert_eq(current(gpu), theirs);
}

Test(xpu, only_its_own_current_stream_can_be_entered) {
    load("libsycl.so.8");
    OK(anys_stream_enter(theirs));
    OK(anys_stream_leave(theirs));
    FAILS(ANYS_ERROR_UNSUPPORTED, "only SYCL queues", anys_stream_enter(new_stream(gpu)));
    FAILS(ANYS_ERROR_UNSUPPORTED, "only SYCL queues", anys_stream_set_current(new_stream(gpu)));
    cr_assert_eq(current(gpu), theirs);
}

Test(xpu, a_command_queue_is_refused) {
    load("libsycl.so.8");
    queue.is_immediate_list = false;
    FAILS(ANYS_ERROR_UNSUPPORTED, "command queue", anys_stream_current(gpu, &found));
}

Test(xpu, another_version_of_sycl_is_refused) {
    load("libsycl.so.9.0");
    FAILS(ANYS_ERROR_UNSUPPORTED, "libsycl.so.8", anys_stream_current(gpu, &found));
    cr_assert(!is_loaded("libsycl.so.8"));
}
