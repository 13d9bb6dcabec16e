/* A thread's current context and capture mode, and which devices get a context. */
#include "tests/cuda/rig.h"

TestSuite(threads, .init = open_driver);

static CUcontext expected_context;
static CUstreamCaptureMode expected_mode;

static CUcontext current_context(void) {
    CUcontext context;
    CU(cuCtxGetCurrent, &context);
    return context;
}

static void check_thread(const char *call) {
    CUstreamCaptureMode mode = expected_mode;
    CU(cuThreadExchangeStreamCaptureMode, &mode);
    cr_assert(mode == expected_mode, "the capture mode was changed by %s", call);
    cr_assert(current_context() == expected_context, "the context was changed by %s", call);
}

static void expect_thread_unchanged(CUcontext context) {
    static const CUstreamCaptureMode modes[] = {CU_STREAM_CAPTURE_MODE_GLOBAL,
                                                CU_STREAM_CAPTURE_MODE_THREAD_LOCAL,
                                                CU_STREAM_CAPTURE_MODE_RELAXED};
    CU(cuCtxSetCurrent, context);
    expected_context = context;
    for (size_t i = 0; i < ANYS_COUNT(modes); i++) {
        CUstreamCaptureMode mode = expected_mode = modes[i];
        CU(cuThreadExchangeStreamCaptureMode, &mode);
        exercise(gpu, check_thread);
        OK(anys_device_synchronize(gpu));
        check_thread("anys_device_synchronize");
    }
    if (context)
        CU(cuCtxPopCurrent, &context);
    cr_assert_null(current_context(), "a context was left on the stack");
}

static CUcontext primary_of(CUdevice device) {
    CUcontext context;
    CU(cuDevicePrimaryCtxRetain, &context, device);
    return context;
}

Test(threads, unchanged_with_no_context) {
    expect_thread_unchanged(NULL);
}

Test(threads, unchanged_with_the_primary_context) {
    expect_thread_unchanged(primary_of(0));
}

Test(threads, unchanged_with_another_context) {
    expect_thread_unchanged(other_context());
}

Test(threads, unchanged_with_another_device) {
    second_gpu();
    expect_thread_unchanged(primary_of(1));
}

static void *expect_cuda_to_mean(void *expected) {
    anys_device *device;
    OK(anys_device_get("cuda", &device));
    cr_assert(device == expected, "cuda means %s", anys_device_name(device));
    return NULL;
}

Test(threads, make_current_serves_the_vendors_calls) {
    expect_cuda_to_mean(gpu);
    cr_assert_null(current_context());
    OK(anys_device_make_current(gpu));
    cr_assert(current_context() == primary_of(0));
    CU(cuStreamQuery, NULL);
}

Test(threads, a_name_without_an_index_follows_the_thread) {
    anys_device *second = second_gpu();
    OK(anys_device_make_current(second));
    cr_assert(current_context() == primary_of(1));
    expect_cuda_to_mean(second);
    join_thread(start_thread(expect_cuda_to_mean, gpu));
    CU(cuCtxSetCurrent, primary_of(0));
    expect_cuda_to_mean(gpu);
    CU(cuCtxSetCurrent, primary_of(1));
    expect_cuda_to_mean(second);
}

static void check_device_0_untouched(const char *call) {
    unsigned flags;
    int active;
    CU(cuDevicePrimaryCtxGetState, 0, &flags, &active);
    cr_assert(!active && !(on_stand_in() && driver_counts().device[0].contexts_made),
              "%s made a context on device 0", call);
}

Test(threads, describing_a_device_makes_no_context) {
    anys_device_properties properties = {sizeof properties};
    OK(anys_device_describe(gpu, &properties));
    cr_assert(strncmp(properties.architecture, "sm_", 3) == 0);
    anys_event_release(new_event(gpu, 0));
    check_device_0_untouched("anys_device_describe or anys_event_create");
}

static void *use_device(void *device) {
    exercise(device, check_device_0_untouched);
    OK(anys_device_synchronize(device));
    return NULL;
}

Test(threads, using_device_1_leaves_device_0_untouched) {
    /* The second thread gets the first one's streams and events from the pools. */
    join_thread(start_thread(use_device, second_gpu()));
    join_thread(start_thread(use_device, second_gpu()));
    check_device_0_untouched("a library thread");
}
