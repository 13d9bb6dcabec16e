/* The HIP runtime's entry points, its errors, and what a thread needs around a call. */
#ifndef ANYS_BACKENDS_HIP_RUNTIME_H
#define ANYS_BACKENDS_HIP_RUNTIME_H

#include "backends/common/hold.h"

#include <hip/hip_runtime_api.h>

/* Every runtime from ROCm 5.2 on exports these, with the same parameters. */
#define HIP_SYMBOLS(X)                    \
    X(hipGetDeviceCount)                  \
    X(hipRuntimeGetVersion)               \
    X(hipGetErrorName)                    \
    X(hipGetLastError)                    \
    X(hipGetDevice)                       \
    X(hipSetDevice)                       \
    X(hipDeviceGetName)                   \
    X(hipDeviceGetUuid)                   \
    X(hipDeviceGetPCIBusId)               \
    X(hipDeviceGetAttribute)              \
    X(hipDeviceTotalMem)                  \
    X(hipDeviceGetStreamPriorityRange)    \
    X(hipDeviceSynchronize)               \
    X(hipThreadExchangeStreamCaptureMode) \
    X(hipStreamCreateWithPriority)        \
    X(hipStreamDestroy)                   \
    X(hipGetStreamDeviceId)               \
    X(hipStreamGetPriority)               \
    X(hipStreamIsCapturing)               \
    X(hipStreamQuery)                     \
    X(hipStreamWaitEvent)                 \
    X(hipStreamAddCallback)               \
    X(hipStreamWaitValue32)               \
    X(hipEventCreateWithFlags)            \
    X(hipEventDestroy)                    \
    X(hipEventRecord)                     \
    X(hipEventQuery)                      \
    X(hipEventElapsedTime)                \
    X(hipMalloc)                          \
    X(hipFree)                            \
    X(hipHostMalloc)                      \
    X(hipHostFree)                        \
    X(hipHostRegister)                    \
    X(hipHostUnregister)                  \
    X(hipPointerGetAttribute)             \
    X(hipPointerGetAttributes)            \
    X(hipMemGetInfo)                      \
    X(hipMemcpyAsync)                     \
    X(hipMemsetD8Async)                   \
    X(hipMemsetD16Async)                  \
    X(hipMemsetD32Async)                  \
    X(hipModuleLoadData)                  \
    X(hipModuleUnload)                    \
    X(hipModuleGetFunction)               \
    X(hipModuleLaunchKernel)

/* For editing a graph while it is being captured. */
#define HIP_GRAPH_SYMBOLS(X)              \
    X(hipStreamGetCaptureInfo_v2)         \
    X(hipStreamUpdateCaptureDependencies) \
    X(hipGraphAddEventRecordNode)         \
    X(hipGraphAddEventWaitNode)

typedef struct hip_runtime {
#define DECLARE(name) __typeof__(name) *(name);
    HIP_SYMBOLS(DECLARE)
    HIP_GRAPH_SYMBOLS(DECLARE)
#undef DECLARE
    /* hipGetDeviceProperties, for the layouts of ROCm 5 and of ROCm 6 on. One may be NULL. */
    hipError_t (*properties_5)(void *properties, int device);
    hipError_t (*properties_6)(void *properties, int device);
    /* Of the HSA runtime below HIP, or NULL. Returns 0 on success. */
    int (*hsa_amd_async_function)(void (*function)(void *), void *user);
    void *since_5_6;     /* a symbol that only dates the runtime */
    bool edits_captures; /* it has those symbols, and can capture a launch */
    /* Before HIP 7, where even hipErrorNotReady replaces the thread's last error. */
    bool last_error_is_last_result;
} hip_runtime;

extern __attribute__((visibility("hidden"))) hip_runtime runtime;

/* HIP has no contexts of its own: this is a device between two resets. */
typedef struct hip_context {
    int device;
    void *canary; /* memory that a reset takes away */
    uint64_t canary_id;
    unsigned char *byte_values; /* before ROCm 5.6: pinned, and each byte holds its own index */
    anys_hold_words holds;
    atomic_bool has_captured; /* we have seen a capture that we can edit */
} hip_context;

anys_status hip_open(anys_backend_driver_info *info);

/* Call once HIP has started, so that our exit code runs before its own. */
void hip_watch_exit(void);

/* Whether any device has. HIP does not tell which, and stops them all. */
bool hip_has_faulted(void);

/* Both take our result out of the thread's last error, where the program would find it. */
__attribute__((cold)) anys_status hip_fail(hipError_t result, const char *call);

static inline anys_status hip_pending(void) {
    if (runtime.last_error_is_last_result)
        (void)runtime.hipGetLastError();
    return ANYS_PENDING;
}

static inline anys_status hip_status(hipError_t result, const char *call) {
    if (result == hipSuccess)
        return ANYS_OK;
    return result == hipErrorNotReady ? hip_pending() : hip_fail(result, call);
}

#define HIP(name, ...) hip_status(runtime.name(__VA_ARGS__), #name)

/* What a call needs of its thread. */
enum {
    HIP_ON_DEVICE = 1, /* the context's device is current */
    HIP_RELAXED = 2,   /* no capture, on any thread, forbids the call */
    HIP_BOTH = HIP_ON_DEVICE | HIP_RELAXED
};

/* What the thread had before, where that differs. */
typedef struct hip_visit {
    int device; /* or -1 */
    hipStreamCaptureMode mode;
} hip_visit;

static inline anys_status hip_arrive(const hip_context *context, unsigned needs, hip_visit *visit) {
    *visit = (hip_visit){-1, hipStreamCaptureModeRelaxed};
    int current = context->device;
    if (needs & HIP_ON_DEVICE)
        ANYS_TRY(HIP(hipGetDevice, &current));
    if (current != context->device) {
        ANYS_TRY(HIP(hipSetDevice, context->device));
        visit->device = current;
    }
    if (needs & HIP_RELAXED)
        (void)runtime.hipThreadExchangeStreamCaptureMode(&visit->mode);
    return ANYS_OK;
}

static inline anys_status hip_depart(hip_visit *visit, anys_status status) {
    if (visit->mode != hipStreamCaptureModeRelaxed)
        (void)runtime.hipThreadExchangeStreamCaptureMode(&visit->mode);
    /* The call has had its effect and has its own cause, so a failure here is only tried again. */
    if (visit->device >= 0 && runtime.hipSetDevice(visit->device) != hipSuccess) {
        (void)runtime.hipGetLastError();
        (void)runtime.hipSetDevice(visit->device);
    }
    return status;
}

/* Returns the status of `call`, made with the thread as it `needs`. */
#define HIP_RETURN(context, needs, call)                  \
    do {                                                  \
        hip_visit visit;                                  \
        ANYS_TRY(hip_arrive((context), (needs), &visit)); \
        return hip_depart(&visit, (call));                \
    } while (0)

/* The default and per-thread streams are the current device's. The core has turned handle 1, which
 * crashes some runtimes, into 0. */
static inline unsigned hip_needs_of(const void *stream) {
    return !stream || stream == hipStreamPerThread ? HIP_ON_DEVICE : 0;
}

#endif
