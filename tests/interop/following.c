/* Taking the current stream from PyTorch and TVM-FFI. */
#include "tests/interop/rig.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdlib.h>

TestSuite(following, .init = open_devices, .timeout = 60);

static void expect_followed(mock *framework) {
    anys_stream *stream = new_stream(gpu);
    cr_assert_null(current_handle(gpu));
    framework->current[0].handle = handle_of(stream);
    cr_assert_eq(current(gpu), stream);
    framework->current[0].handle = NULL;
    cr_assert_null(current_handle(gpu));
}

Test(following, frameworks_loaded_before_our_first_look) {
    mock *torch = load(torch_file), *tvm = load("libtvm_ffi.so");
    expect_followed(torch);
    expect_followed(tvm);
}

Test(following, frameworks_loaded_after_it) {
    cr_assert_null(current_handle(gpu));
    expect_followed(load("libtvm_ffi.so"));
    expect_followed(load(torch_file));
}

Test(following, tvm_ffi_under_its_older_names) {
    expect_followed(load("libtvm_ffi.so.older"));
}

Test(following, no_framework_is_ever_loaded) {
    const char *path = getenv("LD_LIBRARY_PATH");
    cr_assert(path && strstr(path, MOCK_FOLDER), "the loader could not find them anyway");
    anys_stream *stream = new_stream(gpu);
    OK(anys_stream_enter(stream));
    cr_assert_eq(current(gpu), stream);
    OK(anys_stream_leave(stream));
    cr_assert(!is_loaded(torch_file) && !is_loaded("libtvm_ffi.so"));
}

Test(following, only_the_build_for_this_vendor_counts) {
    mock *other = load(strstr(torch_file, "hip") ? "libtorch_cuda.so" : "libtorch_hip.so");
    other->current[0].handle = handle_of(new_stream(gpu));
    cr_assert_null(current_handle(gpu));
}

static void *expect_default(void *device) {
    cr_assert_null(current_handle(device));
    return NULL;
}

Test(following, each_thread_and_device_has_its_own) {
    anys_device *cpu;
    OK(anys_device_get("cpu:1", &cpu));
    anys_stream *stream = new_stream(second_gpu);
    load(torch_file)->current[1].handle = handle_of(stream);
    load("libtvm_ffi.so")->current[1].handle = handle_of(stream);
    cr_assert_eq(current(second_gpu), stream);
    expect_default(gpu);
    expect_default(cpu);
    run_on_thread(expect_default, second_gpu);
}

Test(following, pytorch_comes_before_tvm_ffi) {
    anys_stream *first = new_stream(gpu), *second = new_stream(gpu);
    load("libtvm_ffi.so")->current[0].handle = handle_of(second);
    cr_assert_eq(current(gpu), second);
    load(torch_file)->current[0].handle = handle_of(first);
    cr_assert_eq(current(gpu), first);
}

Test(following, failures_name_the_framework) {
    mock *torch = load(torch_file);
    anys_stream *stream = NULL;
    torch->current[0].handle = handle_of(new_stream(second_gpu));
    FAILS(ANYS_ERROR_DEVICE_MISMATCH, "PyTorch", anys_stream_current(gpu, &stream));
    torch->fail_get = true;
    FAILS(ANYS_ERROR_DRIVER, "PyTorch", anys_stream_current(gpu, &stream));
    cr_assert_null(stream);
}

/* The HIP stand-in's streams are the CUDA stand-in's too. */
#define DRIVER(name, symbol, ...)                                              \
    do {                                                                       \
        __typeof__(name) *function;                                            \
        *(void **)&function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), symbol); \
        cr_assert_eq(function(__VA_ARGS__), CUDA_SUCCESS);                     \
    } while (0)

static void *outlive_a_followed_stream(void *unused) {
    CUcontext context;
    CUstream foreign;
    DRIVER(cuDevicePrimaryCtxRetain, "cuDevicePrimaryCtxRetain", &context, 0);
    DRIVER(cuCtxSetCurrent, "cuCtxSetCurrent", context);
    DRIVER(cuStreamCreateWithPriority, "cuStreamCreateWithPriority", &foreign, 1, 0);
    mock *torch = load(torch_file);
    torch->current[0].handle = foreign;

    anys_stream *followed;
    void *memory;
    OK(anys_memory_allocate(gpu, ANYS_MEMORY_DEVICE, 4, &memory));
    OK(anys_stream_current(gpu, &followed));
    cr_assert_eq(handle_of(followed), foreign);
    OK(anys_stream_fill(followed, memory, "x", 1, 4));
    OK(anys_stream_synchronize_for(followed, ANYS_FOREVER - 1));
    anys_stream_release(followed);
    torch->current[0].handle = NULL;
    DRIVER(cuStreamDestroy, "cuStreamDestroy_v2", foreign);

    OK(anys_device_synchronize(gpu));
    OK(anys_memory_free(gpu, memory));
    cr_assert_null(current_handle(gpu));
    return NULL;
}

Test(following, a_device_wait_covers_a_followed_stream_that_is_in_use) {
    CUcontext context;
    CUstream foreign;
    CUgraph graph;
    DRIVER(cuDevicePrimaryCtxRetain, "cuDevicePrimaryCtxRetain", &context, 0);
    DRIVER(cuCtxSetCurrent, "cuCtxSetCurrent", context);
    DRIVER(cuStreamCreateWithPriority, "cuStreamCreateWithPriority", &foreign, 1, 0);
    load(torch_file)->current[0].handle = foreign;
    anys_stream *followed;
    OK(anys_stream_current(gpu, &followed));
    DRIVER(cuStreamBeginCapture, "cuStreamBeginCapture_v2", foreign, CU_STREAM_CAPTURE_MODE_GLOBAL);
    FAILS(ANYS_ERROR_CAPTURING, "captured", anys_device_synchronize(gpu));
    DRIVER(cuStreamEndCapture, "cuStreamEndCapture", foreign, &graph);
    anys_stream_release(followed);
}

Test(following, handle_1_is_no_side_stream) {
    anys_stream *side = new_stream(gpu);
    load(torch_file)->current[0].handle = (void *)1;
    load("libtvm_ffi.so")->current[0].handle = handle_of(side);
    cr_assert_eq(current(gpu), side);
}

/* The stand-in aborts at any call on a destroyed handle. */
Test(following, a_stream_is_not_touched_after_its_owner_destroys_it) {
    outlive_a_followed_stream(NULL);
    run_on_thread(outlive_a_followed_stream, NULL);
    OK(anys_device_synchronize(gpu));
}
