/* TVM-FFI's current stream: a table for each thread, keyed by DLPack's device type and index. */
#include "interop/interop.h"
#include "interop/library.h"

enum {
    GET,
    SET
};
enum {
    DL_CUDA = 2,
    DL_ROCM = 10
};

typedef void *get_stream(int32_t type, int32_t index);
typedef int set_stream(int32_t type, int32_t index, void *stream, void **previous);

static anys_library library = {"libtvm_ffi.so",
                               {"TVMFFIEnvGetStream|TVMFFIEnvGetCurrentStream",
                                "TVMFFIEnvSetStream|TVMFFIEnvSetCurrentStream"}};

/* 0 elsewhere: for oneAPI its entries are SYCL queues, which cannot be made from our streams. */
static int32_t type_of(const anys_device *device) {
    if (ANYS_IS_BACKEND(device, "cuda"))
        return DL_CUDA;
    return ANYS_IS_BACKEND(device, "hip") ? DL_ROCM : 0;
}

static anys_status get(anys_device *device, void **native, void *user) {
    int32_t type = type_of(device);
    if (!type || !anys_library_bound(&library))
        return ANYS_PENDING;
    *native = ANYS_LIBRARY_FUNCTION(&library, GET, get_stream)(type, (int32_t)device->index);
    return ANYS_OK;
}

static anys_status set(anys_device *device, void *native, void **token, void *user) {
    set_stream *function = ANYS_LIBRARY_FUNCTION(&library, SET, set_stream);
    if (!function || function(type_of(device), (int32_t)device->index, native, NULL))
        return anys_fail(ANYS_ERROR_DRIVER, "TVMFFIEnvSetStream failed");
    return ANYS_OK;
}

const anys_framework anys_tvm_ffi = {sizeof anys_tvm_ffi, "TVM-FFI", get, set};
