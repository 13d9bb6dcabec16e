#include "backends/hip/runtime.h"

#include "backends/common/vendor.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define KERNEL_DRIVER "/dev/kfd"
#define VERSION_MAJOR 10000000
#define VERSION_MINOR 100000

hip_runtime runtime;

/* Codes do not tell: hipErrorLaunchFailure also refuses a block that is too large, and some faults
 * come as hipErrorInvalidValue. But after a fault HIP 7 fails every call, and earlier runtimes
 * abort the process. */
static bool refuses_everything(void) {
    int device;
    hipError_t result = runtime.hipGetDevice(&device);
    return result != hipSuccess && result != hipErrorNoDevice && result != hipErrorInvalidDevice;
}

/* A fault lasts, so one refusal alone is none. */
bool hip_has_faulted(void) {
    return refuses_everything() ? refuses_everything() : false;
}

static anys_status translate(hipError_t result) {
    if (result >= hipErrorStreamCaptureUnsupported && result <= hipErrorStreamCaptureWrongThread)
        return ANYS_ERROR_CAPTURING;
    switch (result) {
    case hipErrorInvalidValue:
    case hipErrorInvalidHandle:
    case hipErrorInvalidConfiguration:
    case hipErrorInvalidDevicePointer:
    case hipErrorLaunchFailure:
    case hipErrorLaunchOutOfResources:
    case hipErrorHostMemoryAlreadyRegistered:
    case hipErrorHostMemoryNotRegistered:
        return ANYS_ERROR_INVALID_ARGUMENT;
    case hipErrorOutOfMemory:
        return ANYS_ERROR_OUT_OF_MEMORY;
    case hipErrorNotSupported:
        return ANYS_ERROR_UNSUPPORTED;
    case hipErrorContextIsDestroyed:
        return ANYS_ERROR_DEVICE_RESET;
    default:
        return ANYS_ERROR_DRIVER;
    }
}

anys_status hip_fail(hipError_t result, const char *call) {
    bool faulted = hip_has_faulted();
    /* HIP 7 has replaced the program's last error with ours, so nothing more is lost. */
    (void)runtime.hipGetLastError();
    return ANYS_HOST_FAIL(faulted ? ANYS_ERROR_DEVICE_FAULT : translate(result), "%s: %s (%s, %d)",
                          call, faulted ? "the device has faulted" : "failed",
                          runtime.hipGetErrorName(result), (int)result);
}

static anys_status find_library(anys_vendor_library *library) {
    const char *chosen = secure_getenv("ANYS_HIP_LIBRARY"), *root = secure_getenv("ROCM_PATH");
    if (chosen && *chosen)
        return anys_vendor_load_chosen("ANYS_HIP_LIBRARY", chosen, library);
    char installed[PATH_MAX];
    snprintf(installed, sizeof installed, "%s/lib/libamdhip64.so",
             root && *root ? root : "/opt/rocm");
    /* AMD's installation goes before a distribution's ROCm 5. */
    const char *candidates[] = {"libamdhip64.so.7", "libamdhip64.so.6", installed,
                                "libamdhip64.so.5", "libamdhip64.so",   NULL};
    return anys_vendor_load("libamdhip64", candidates, library);
}

/* Not hipInit, which in ROCm 5 calls a missing GPU an invalid one. */
static anys_status count_devices(const anys_vendor_library *library, int *count) {
    hipError_t result = runtime.hipGetDeviceCount(count);
    if (result == hipSuccess)
        return ANYS_OK;
    if (runtime.hipGetLastError)
        (void)runtime.hipGetLastError();
    if (result != hipErrorNoDevice)
        return ANYS_HOST_FAIL(ANYS_ERROR_DRIVER, "%s cannot start (hipGetDeviceCount gives %d)",
                              library->path, (int)result);
    bool locked_out = access(KERNEL_DRIVER, F_OK) == 0 && access(KERNEL_DRIVER, R_OK | W_OK) != 0;
    return ANYS_HOST_FAIL(
        ANYS_ERROR_NO_DEVICE, "the device is missing: %s finds no GPU (hipErrorNoDevice, 100)%s",
        library->path, locked_out ? "; this user may not open " KERNEL_DRIVER : "");
}

anys_status hip_open(anys_backend_driver_info *info) {
#define REQUIRE(name) {#name, &runtime.name, true},
    static const anys_vendor_symbol symbols[] = {
        {"hipGetDeviceProperties", &runtime.properties_5, false},
        {"hipGetDevicePropertiesR0600", &runtime.properties_6, false},
        {"hipStreamGetDevice", &runtime.since_5_6, false},
        {"hsa_amd_async_function", &runtime.hsa_amd_async_function, false},
        HIP_SYMBOLS(REQUIRE)};
    static const anys_vendor_symbol graph_symbols[] = {HIP_GRAPH_SYMBOLS(REQUIRE)};
#undef REQUIRE
    anys_vendor_library library;
    int count = 0, version;
    ANYS_TRY(find_library(&library));
    const char *missing = anys_vendor_bind(&library, symbols, ANYS_COUNT(symbols));
    /* An old runtime with no GPU must leave the default device to others. */
    if (runtime.hipGetDeviceCount)
        ANYS_TRY(count_devices(&library, &count));
    if (!missing && !runtime.properties_5 && !runtime.properties_6)
        missing = symbols[0].name;
    if (missing)
        return anys_vendor_too_old(&library, missing);

    ANYS_TRY(HIP(hipRuntimeGetVersion, &version));
    runtime.edits_captures =
        runtime.since_5_6 && !anys_vendor_bind(&library, graph_symbols, ANYS_COUNT(graph_symbols));
    runtime.last_error_is_last_result = version < 7 * VERSION_MAJOR;
    snprintf(info->description, sizeof info->description, "HIP %d.%d, %.400s",
             version / VERSION_MAJOR, version % VERSION_MAJOR / VERSION_MINOR, library.path);
    info->device_count = (uint32_t)count;
    hip_watch_exit();
    return ANYS_OK;
}
