/* The CUDA driver's entry points, its errors, and what a thread needs around a call. */
#ifndef ANYS_BACKENDS_CUDA_DRIVER_H
#define ANYS_BACKENDS_CUDA_DRIVER_H

#include "backends/common/hold.h"

#include <cuda.h>

/* Each with the suffix that a CUDA 12.0 driver exports it under, so that a plugin built with any
 * header serves every driver from that one on. */
#define CUDA_SYMBOLS(X)                      \
    X(cuInit, "")                            \
    X(cuDriverGetVersion, "")                \
    X(cuGetErrorName, "")                    \
    X(cuGetErrorString, "")                  \
    X(cuDeviceGetCount, "")                  \
    X(cuDeviceGet, "")                       \
    X(cuDeviceGetName, "")                   \
    X(cuDeviceGetUuid, "_v2")                \
    X(cuDeviceGetPCIBusId, "")               \
    X(cuDeviceGetAttribute, "")              \
    X(cuDeviceTotalMem, "_v2")               \
    X(cuDevicePrimaryCtxRetain, "")          \
    X(cuCtxGetId, "")                        \
    X(cuCtxGetCurrent, "")                   \
    X(cuCtxSetCurrent, "")                   \
    X(cuCtxPushCurrent, "_v2")               \
    X(cuCtxPopCurrent, "_v2")                \
    X(cuCtxGetDevice, "")                    \
    X(cuCtxGetStreamPriorityRange, "")       \
    X(cuCtxSynchronize, "")                  \
    X(cuThreadExchangeStreamCaptureMode, "") \
    X(cuStreamCreateWithPriority, "")        \
    X(cuStreamDestroy, "_v2")                \
    X(cuStreamGetCtx, "")                    \
    X(cuStreamGetPriority, "")               \
    X(cuStreamIsCapturing, "")               \
    X(cuStreamQuery, "")                     \
    X(cuStreamWaitEvent, "")                 \
    X(cuStreamAddCallback, "")               \
    X(cuStreamWaitValue32, "_v2")            \
    X(cuEventCreate, "")                     \
    X(cuEventDestroy, "_v2")                 \
    X(cuEventRecord, "")                     \
    X(cuEventRecordWithFlags, "")            \
    X(cuIpcGetEventHandle, "")               \
    X(cuIpcOpenEventHandle, "")              \
    X(cuEventQuery, "")                      \
    X(cuEventElapsedTime, "")                \
    X(cuMemAlloc, "_v2")                     \
    X(cuMemFree, "_v2")                      \
    X(cuMemHostAlloc, "")                    \
    X(cuMemFreeHost, "")                     \
    X(cuMemHostRegister, "_v2")              \
    X(cuMemHostUnregister, "")               \
    X(cuMemGetInfo, "_v2")                   \
    X(cuMemcpyAsync, "")                     \
    X(cuMemsetD8Async, "")                   \
    X(cuMemsetD16Async, "")                  \
    X(cuMemsetD32Async, "")                  \
    X(cuModuleLoadDataEx, "")                \
    X(cuModuleUnload, "")                    \
    X(cuModuleGetFunction, "")               \
    X(cuFuncGetAttribute, "")                \
    X(cuFuncSetAttribute, "")                \
    X(cuLaunchKernel, "")                    \
    X(cuGraphCreate, "")                     \
    X(cuGraphAddKernelNode, "_v2")           \
    X(cuGraphInstantiateWithFlags, "")       \
    X(cuGraphDestroy, "")                    \
    X(cuGraphLaunch, "")

typedef struct cuda_driver {
#define DECLARE(name, suffix) __typeof__(name) *(name);
    CUDA_SYMBOLS(DECLARE)
#undef DECLARE
    /* From CUDA 12.4, so absent from older headers and drivers. */
    CUresult (*cuFuncGetParamInfo)(CUfunction, size_t index, size_t *offset, size_t *size);
    /* From CUDA 12.8, and four times as quick. */
    CUresult (*quick_elapsed_time)(float *milliseconds, CUevent start, CUevent end);
} cuda_driver;

extern __attribute__((visibility("hidden"))) cuda_driver driver;

/* Built at first use. */
typedef struct cuda_empty {
    anys_lock lock;
    CUmodule module;
    CUfunction kernel;
    CUgraphExec batch;
} cuda_empty;

typedef struct cuda_context {
    struct cuda_context *next;
    CUcontext primary;
    unsigned long long id; /* changes with a reset, where the handle does not */
    CUdevice device;
    anys_hold_words holds;
    cuda_empty empty;
} cuda_context;

anys_status cuda_open(anys_backend_driver_info *info);

__attribute__((cold)) anys_status cuda_fail(CUresult result, const char *call);

static inline anys_status cuda_status(CUresult result, const char *call) {
    if (result == CUDA_SUCCESS)
        return ANYS_OK;
    return result == CUDA_ERROR_NOT_READY ? ANYS_PENDING : cuda_fail(result, call);
}

#define CU(name, ...) cuda_status(driver.name(__VA_ARGS__), #name)

/* What a call needs of its thread. Each costs a few nanoseconds, so hot calls ask for less. */
enum {
    CUDA_CURRENT = 1, /* the context is current */
    CUDA_RELAXED = 2, /* the call does not count as unsafe for a capture on any thread */
    CUDA_BOTH = CUDA_CURRENT | CUDA_RELAXED
};

typedef struct cuda_scope {
    bool pushed, relaxed;
    CUstreamCaptureMode mode;
} cuda_scope;

static inline anys_status cuda_enter(const cuda_context *context, unsigned needs,
                                     cuda_scope *scope) {
    *scope = (cuda_scope){.relaxed = needs & CUDA_RELAXED, .mode = CU_STREAM_CAPTURE_MODE_RELAXED};
    if (needs & CUDA_CURRENT) {
        CUcontext current;
        ANYS_TRY(CU(cuCtxGetCurrent, &current));
        if (current != context->primary) {
            ANYS_TRY(CU(cuCtxPushCurrent, context->primary));
            scope->pushed = true;
        }
    }
    if (needs & CUDA_RELAXED)
        driver.cuThreadExchangeStreamCaptureMode(&scope->mode);
    return ANYS_OK;
}

/* Restores the thread, and passes `status` on. */
static inline anys_status cuda_leave(cuda_scope *scope, anys_status status) {
    CUcontext popped;
    if (scope->relaxed && scope->mode != CU_STREAM_CAPTURE_MODE_RELAXED)
        driver.cuThreadExchangeStreamCaptureMode(&scope->mode);
    if (scope->pushed)
        driver.cuCtxPopCurrent(&popped);
    return status;
}

/* Returns the status of `call`, made within a scope. */
#define CUDA_RETURN(context, needs, call)                 \
    do {                                                  \
        cuda_scope scope;                                 \
        ANYS_TRY(cuda_enter((context), (needs), &scope)); \
        return cuda_leave(&scope, (call));                \
    } while (0)

/* A real stream knows its context, but the default ones are the current context's. */
static inline unsigned cuda_needs_of(const void *stream) {
    return (uintptr_t)stream <= (uintptr_t)CU_STREAM_PER_THREAD ? CUDA_CURRENT : 0;
}

#endif
