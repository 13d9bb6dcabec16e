/* Streams, events and kernels. */
#include "tests/hip/over_cuda/forward.h"

#include <stdlib.h>

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority) {
    FORWARD(admit_on_device(),
            driver.cuStreamCreateWithPriority((CUstream *)stream, flags, priority));
}

hipError_t hipStreamDestroy(hipStream_t stream) {
    FORWARD(admit(), driver.cuStreamDestroy((CUstream)stream));
}

int hipGetStreamDeviceId(hipStream_t stream) {
    CUcontext owner;
    bool known = admit_for(stream) == CUDA_SUCCESS &&
                 driver.cuStreamGetCtx((CUstream)stream, &owner) == CUDA_SUCCESS;
    return known ? device_of(owner) : -1;
}

/* The plugin takes this symbol to mean ROCm 5.6 or later. */
__attribute__((visibility("default"))) hipError_t hipStreamGetDevice(hipStream_t stream,
                                                                     hipDevice_t *device) {
    *device = hipGetStreamDeviceId(stream);
    return conclude(*device < 0 ? CUDA_ERROR_INVALID_HANDLE : CUDA_SUCCESS);
}

hipError_t hipStreamGetPriority(hipStream_t stream, int *priority) {
    FORWARD(admit_for(stream), driver.cuStreamGetPriority((CUstream)stream, priority));
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *pCaptureStatus) {
    FORWARD(admit_for(stream),
            driver.cuStreamIsCapturing((CUstream)stream, (CUstreamCaptureStatus *)pCaptureStatus));
}

hipError_t hipStreamQuery(hipStream_t stream) {
    FORWARD(admit_for(stream), driver.cuStreamQuery((CUstream)stream));
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
    FORWARD(admit_for(stream), driver.cuStreamWaitEvent((CUstream)stream, (CUevent)event, flags));
}

hipError_t hipStreamWaitValue32(hipStream_t stream, void *ptr, uint32_t value, unsigned flags,
                                uint32_t mask) {
    FORWARD(mask == UINT32_MAX ? admit_on_device() : CUDA_ERROR_NOT_SUPPORTED,
            driver.cuStreamWaitValue32((CUstream)stream, (CUdeviceptr)ptr, value, flags));
}

typedef struct deferred {
    hipStreamCallback_t callback;
    void *user;
} deferred;

static void CUDA_CB call_back(CUstream stream, CUresult result, void *user) {
    deferred call = *(deferred *)user;
    free(user);
    if (conclude(result) == hipSuccess)
        call.callback((hipStream_t)stream, hipSuccess, call.user);
}

static CUresult add_callback(CUstream stream, deferred call) {
    deferred *copy = malloc(sizeof *copy);
    if (!copy)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *copy = call;
    CUresult result = driver.cuStreamAddCallback(stream, call_back, copy, 0);
    if (result != CUDA_SUCCESS)
        free(copy);
    return result;
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void *userData,
                                unsigned flags) {
    FORWARD(admit_for(stream), add_callback((CUstream)stream, (deferred){callback, userData}));
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
    FORWARD(admit_on_device(), driver.cuEventCreate((CUevent *)event, flags));
}

hipError_t hipEventDestroy(hipEvent_t event) {
    FORWARD(admit(), driver.cuEventDestroy((CUevent)event));
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    FORWARD(admit_for(stream), driver.cuEventRecord((CUevent)event, (CUstream)stream));
}

hipError_t hipEventQuery(hipEvent_t event) {
    FORWARD(admit(), driver.cuEventQuery((CUevent)event));
}

hipError_t hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t stop) {
    FORWARD(admit(), driver.cuEventElapsedTime(ms, (CUevent)start, (CUevent)stop));
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
    FORWARD(admit_on_device(), driver.cuModuleLoadDataEx((CUmodule *)module, image, 0, NULL, NULL));
}

hipError_t hipModuleUnload(hipModule_t module) {
    FORWARD(admit_on_device(), driver.cuModuleUnload((CUmodule)module));
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *kname) {
    FORWARD(admit_on_device(),
            driver.cuModuleGetFunction((CUfunction *)function, (CUmodule)module, kname));
}

hipError_t hipModuleLaunchKernel(hipFunction_t f, unsigned gridDimX, unsigned gridDimY,
                                 unsigned gridDimZ, unsigned blockDimX, unsigned blockDimY,
                                 unsigned blockDimZ, unsigned sharedMemBytes, hipStream_t stream,
                                 void **kernelParams, void **extra) {
    FORWARD(admit_on_device(),
            driver.cuLaunchKernel((CUfunction)f, gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY,
                                  blockDimZ, sharedMemBytes, (CUstream)stream, kernelParams,
                                  extra));
}
