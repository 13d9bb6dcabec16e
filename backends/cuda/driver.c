#include "backends/cuda/driver.h"

#include "backends/common/vendor.h"

#include <stdio.h>

enum {
    CONTAINED = 226,
    TENSOR_MEMORY_LEAK = 721
};

cuda_driver driver;

static anys_status translate(CUresult result) {
    switch (result) {
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_INVALID_HANDLE:
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    case CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED:
    case CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED:
        return ANYS_ERROR_INVALID_ARGUMENT;
    case CUDA_ERROR_OUT_OF_MEMORY:
        return ANYS_ERROR_OUT_OF_MEMORY;
    case CUDA_ERROR_NO_DEVICE:
        return ANYS_ERROR_NO_DEVICE;
    case CUDA_ERROR_NOT_SUPPORTED:
        return ANYS_ERROR_UNSUPPORTED;
    case CUDA_ERROR_NOT_FOUND:
        return ANYS_ERROR_NOT_FOUND;
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
        return ANYS_ERROR_DEVICE_RESET;
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_INVALID_SOURCE:
    case CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND:
    case CUDA_ERROR_SHARED_OBJECT_INIT_FAILED:
        return ANYS_ERROR_BAD_MODULE;
    case CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED:
    case CUDA_ERROR_STREAM_CAPTURE_INVALIDATED:
    case CUDA_ERROR_STREAM_CAPTURE_MERGE:
    case CUDA_ERROR_STREAM_CAPTURE_ISOLATION:
    case CUDA_ERROR_STREAM_CAPTURE_IMPLICIT:
    case CUDA_ERROR_CAPTURED_EVENT:
        return ANYS_ERROR_CAPTURING;
    /* The errors after which, by cuda.h, all further work returns the same one. */
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
        return ANYS_ERROR_DEVICE_FAULT;
    default:
        /* Two more of those, which CUDA 12.0's header lacks. */
        return result == (CUresult)CONTAINED || result == (CUresult)TENSOR_MEMORY_LEAK
                   ? ANYS_ERROR_DEVICE_FAULT
                   : ANYS_ERROR_DRIVER;
    }
}

anys_status cuda_fail(CUresult result, const char *call) {
    const char *name = NULL, *meaning = NULL;
    if (driver.cuGetErrorName && driver.cuGetErrorString) {
        driver.cuGetErrorName(result, &name);
        driver.cuGetErrorString(result, &meaning);
    }
    return ANYS_HOST_FAIL(translate(result), "%s: %s (%s, %d)", call, meaning ? meaning : "failed",
                          name ? name : "CUresult", (int)result);
}

static anys_status initialise(const anys_vendor_library *library) {
    CUresult result = driver.cuInit(0);
    if (result == CUDA_SUCCESS)
        return ANYS_OK;
    if (result == CUDA_ERROR_NO_DEVICE)
        return ANYS_HOST_FAIL(ANYS_ERROR_NO_DEVICE,
                              "the device is missing: %s finds no GPU (CUDA_ERROR_NO_DEVICE, 100)",
                              library->path);
    if (result == CUDA_ERROR_STUB_LIBRARY)
        return ANYS_HOST_FAIL(ANYS_ERROR_DRIVER,
                              "%s is the toolkit's stub library, not a driver; take its folder off "
                              "the library path (CUDA_ERROR_STUB_LIBRARY, 34)",
                              library->path);
    cuda_fail(result, "cuInit");
    return ANYS_ERROR_DRIVER;
}

anys_status cuda_open(anys_backend_driver_info *info) {
#define REQUIRE(name, suffix) {#name suffix, &driver.name, true},
    static const anys_vendor_symbol symbols[] = {

        CUDA_SYMBOLS(REQUIRE){"cuFuncGetParamInfo", &driver.cuFuncGetParamInfo, false},
        {"cuEventElapsedTime_v2", &driver.quick_elapsed_time, false},
    };
#undef REQUIRE
    static const char *const candidates[] = {"libcuda.so.1", NULL};
    anys_vendor_library library;
    ANYS_TRY(anys_vendor_load("libcuda.so", candidates, &library));
    const char *missing = anys_vendor_bind(&library, symbols, ANYS_COUNT(symbols));
    /* First, because an old driver with no GPU is no reason to refuse the CPU. */
    if (driver.cuInit)
        ANYS_TRY(initialise(&library));
    if (missing)
        return anys_vendor_too_old(&library, missing);

    if (driver.quick_elapsed_time)
        driver.cuEventElapsedTime = driver.quick_elapsed_time;

    int version, count;
    ANYS_TRY(CU(cuDriverGetVersion, &version));
    ANYS_TRY(CU(cuDeviceGetCount, &count));
    info->device_count = (uint32_t)count;
    snprintf(info->description, sizeof info->description, "CUDA %d.%d, %.400s", version / 1000,
             version % 1000 / 10, library.path);
    return ANYS_OK;
}
