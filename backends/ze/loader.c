#include "backends/ze/loader.h"

xpu_loader loader;

typedef struct meaning {
    const char *name;
    ze_result_t result;
    anys_status status;
} meaning;

static meaning meaning_of(ze_result_t result) {
#define MEANS(result, status) \
    { "ZE_RESULT_ERROR_" #result, ZE_RESULT_ERROR_##result, ANYS_ERROR_##status }
    static const meaning meanings[] = {
        MEANS(DEVICE_LOST, DEVICE_FAULT),
        MEANS(DEVICE_REQUIRES_RESET, DEVICE_FAULT),
        MEANS(OUT_OF_HOST_MEMORY, OUT_OF_MEMORY),
        MEANS(OUT_OF_DEVICE_MEMORY, OUT_OF_MEMORY),
        MEANS(UNSUPPORTED_SIZE, OUT_OF_MEMORY),
        MEANS(MODULE_BUILD_FAILURE, BAD_MODULE),
        MEANS(MODULE_LINK_FAILURE, BAD_MODULE),
        MEANS(INVALID_MODULE_UNLINKED, BAD_MODULE),
        MEANS(INVALID_NATIVE_BINARY, BAD_MODULE),
        MEANS(INVALID_KERNEL_NAME, NOT_FOUND),
        MEANS(UNSUPPORTED_FEATURE, UNSUPPORTED),
        MEANS(UNSUPPORTED_VERSION, UNSUPPORTED),
        /* After zeInit, this is how some loaders say that the driver lacks a function. */
        MEANS(UNINITIALIZED, UNSUPPORTED),
        MEANS(INVALID_ARGUMENT, INVALID_ARGUMENT),
        MEANS(INVALID_NULL_HANDLE, INVALID_ARGUMENT),
        MEANS(INVALID_SIZE, INVALID_ARGUMENT),
        MEANS(INVALID_GROUP_SIZE_DIMENSION, INVALID_ARGUMENT),
        MEANS(INVALID_GLOBAL_WIDTH_DIMENSION, INVALID_ARGUMENT),
        MEANS(INVALID_KERNEL_ARGUMENT_INDEX, INVALID_ARGUMENT),
        MEANS(INVALID_KERNEL_ARGUMENT_SIZE, INVALID_ARGUMENT),
        MEANS(INVALID_ENUMERATION, DRIVER),
        MEANS(DEPENDENCY_UNAVAILABLE, DRIVER),
        MEANS(INSUFFICIENT_PERMISSIONS, DRIVER),
        MEANS(UNKNOWN, DRIVER),
    };
#undef MEANS
    for (size_t i = 0; i < ANYS_COUNT(meanings); i++)
        if (meanings[i].result == result)
            return meanings[i];
    return (meaning){"ze_result_t", result, ANYS_ERROR_DRIVER};
}

anys_status xpu_fail(ze_result_t result, const char *call) {
    meaning found = meaning_of(result);
    return ANYS_HOST_FAIL(found.status, "%s failed (%s, 0x%x)", call, found.name, (unsigned)result);
}

anys_status xpu_loader_open(anys_vendor_library *library, const char **missing) {
#define REQUIRE(name) {#name, &loader.name, true},
#define WISH(name) {#name, &loader.name, false},
    static const anys_vendor_symbol symbols[] = {XPU_REQUIRED(REQUIRE) XPU_OPTIONAL(WISH)
                                                     WISH(zelLoaderTranslateHandle)};
#undef WISH
#undef REQUIRE
    static const char *const candidates[] = {"libze_loader.so.1", NULL};
    ANYS_TRY(anys_vendor_load("libze_loader.so", candidates, library));
    *missing = anys_vendor_bind(library, symbols, ANYS_COUNT(symbols));
    if (!loader.zeInit || !loader.zeDriverGet || !loader.zeDeviceGet ||
        !loader.zeDeviceGetProperties)
        return anys_vendor_too_old(library, *missing);

    /* Not zeInitDrivers: some loaders crash in it if another library's call to it has failed. */
    ze_result_t result = loader.zeInit(ZE_INIT_FLAG_GPU_ONLY);
    if (result == ZE_RESULT_ERROR_UNINITIALIZED)
        return ANYS_HOST_FAIL(ANYS_ERROR_NO_DEVICE,
                              "the device is missing: %s finds no driver with a GPU "
                              "(ZE_RESULT_ERROR_UNINITIALIZED, 0x%x)",
                              library->path, (unsigned)result);
    return xpu_status(result, "zeInit") == ANYS_OK ? ANYS_OK : ANYS_ERROR_DRIVER;
}

void *xpu_unwrapped(int kind, void *handle) {
    void *unwrapped = handle;
    if (loader.zelLoaderTranslateHandle)
        loader.zelLoaderTranslateHandle(kind, handle, &unwrapped);
    return unwrapped;
}
