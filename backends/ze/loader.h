/* The Level Zero loader's functions, and their results. */
#ifndef ANYS_BACKENDS_ZE_LOADER_H
#define ANYS_BACKENDS_ZE_LOADER_H

#include "backends/common/vendor.h"
#include "backends/ze/api.h"

/* Together they need a loader of specification 1.9. */
#define XPU_REQUIRED(X)                        \
    X(zeInit)                                  \
    X(zeDriverGet)                             \
    X(zeDriverGetProperties)                   \
    X(zeDriverGetExtensionProperties)          \
    X(zeDriverGetExtensionFunctionAddress)     \
    X(zeDeviceGet)                             \
    X(zeDeviceGetStatus)                       \
    X(zeDeviceGetProperties)                   \
    X(zeDeviceGetComputeProperties)            \
    X(zeDeviceGetMemoryProperties)             \
    X(zeDeviceGetCacheProperties)              \
    X(zeDeviceGetCommandQueueGroupProperties)  \
    X(zeDevicePciGetPropertiesExt)             \
    X(zeContextCreate)                         \
    X(zeCommandQueueCreate)                    \
    X(zeCommandQueueDestroy)                   \
    X(zeCommandListCreateImmediate)            \
    X(zeCommandListDestroy)                    \
    X(zeCommandListHostSynchronize)            \
    X(zeCommandListIsImmediate)                \
    X(zeCommandListGetContextHandle)           \
    X(zeCommandListGetDeviceHandle)            \
    X(zeCommandListAppendBarrier)              \
    X(zeCommandListAppendSignalEvent)          \
    X(zeCommandListAppendWaitOnEvents)         \
    X(zeCommandListAppendWriteGlobalTimestamp) \
    X(zeCommandListAppendMemoryCopy)           \
    X(zeCommandListAppendMemoryFill)           \
    X(zeCommandListAppendLaunchKernel)         \
    X(zeEventPoolCreate)                       \
    X(zeEventPoolDestroy)                      \
    X(zeEventCreate)                           \
    X(zeEventDestroy)                          \
    X(zeEventGetSignalScope)                   \
    X(zeEventQueryStatus)                      \
    X(zeEventHostSignal)                       \
    X(zeEventHostReset)                        \
    X(zeMemAllocDevice)                        \
    X(zeMemAllocHost)                          \
    X(zeMemFreeExt)                            \
    X(zeMemGetAllocProperties)                 \
    X(zeModuleCreate)                          \
    X(zeModuleDestroy)                         \
    X(zeModuleBuildLogGetString)               \
    X(zeModuleBuildLogDestroy)                 \
    X(zeKernelCreate)                          \
    X(zeKernelDestroy)                         \
    X(zeKernelGetProperties)                   \
    X(zeKernelSetIndirectAccess)               \
    X(zeKernelSetGroupSize)                    \
    X(zeKernelSetArgumentValue)

/* A loader that has one of these may still sit on a driver that does not. */
#define XPU_OPTIONAL(X)               \
    X(zeDriverGetDefaultContext)      \
    X(zeDeviceSynchronize)            \
    X(zeEventCounterBasedCreate)      \
    X(zeEventGetCounterBasedFlags)    \
    X(zeCommandListImmediateGetFlags) \
    X(zeCommandListImmediateGetMode)  \
    X(zeCommandListImmediateGetPriority)

typedef struct xpu_loader {
#define DECLARE(name) __typeof__(name) *(name);
    XPU_REQUIRED(DECLARE)
    XPU_OPTIONAL(DECLARE)
#undef DECLARE
    ze_result_t (*zelLoaderTranslateHandle)(int kind, void *handle, void **unwrapped);
} xpu_loader;

extern __attribute__((visibility("hidden"))) xpu_loader loader;

/* Loads and initialises. `missing` gets a required symbol that it lacks, or NULL; the functions
 * that find devices are there either way. */
anys_status xpu_loader_open(anys_vendor_library *library, const char **missing);

enum {
    XPU_HANDLE_DRIVER = 0,
    XPU_HANDLE_QUEUE = 3,
    XPU_HANDLE_LIST = 4
};

/* The driver's own handle, which the loader wraps when there are several drivers. */
void *xpu_unwrapped(int kind, void *handle);

__attribute__((cold)) anys_status xpu_fail(ze_result_t result, const char *call);

static inline anys_status xpu_status(ze_result_t result, const char *call) {
    if (result == ZE_RESULT_SUCCESS)
        return ANYS_OK;
    return result == ZE_RESULT_NOT_READY ? ANYS_PENDING : xpu_fail(result, call);
}

#define ZE(name, ...) xpu_status(loader.name(__VA_ARGS__), #name)

/* ANYS_ERROR_UNSUPPORTED if the loader or the driver lacks the function. */
#define ZE_OPTIONAL(name, ...) (loader.name ? ZE(name, __VA_ARGS__) : ANYS_ERROR_UNSUPPORTED)

#endif
