/* The driver, errors and devices. */
#include "tests/hip/over_cuda/forward.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#define VERSION_7_0 70000000

cuda_driver driver;
static __typeof__(cuDevicePrimaryCtxReset) *reset_primary;

static _Atomic CUresult failure; /* of the start, or a fault */
static _Atomic(CUcontext) primaries[MAX_DEVICES];
static _Thread_local int thread_device;
static _Thread_local hipError_t last_error;

static void start_driver(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) {
        failure = CUDA_ERROR_NO_DEVICE;
        return;
    }
#define BIND(name, suffix) *(void **)&driver.name = dlsym(library, #name suffix);
    CUDA_SYMBOLS(BIND)
#undef BIND
    *(void **)&reset_primary = dlsym(library, "cuDevicePrimaryCtxReset_v2");
    failure = driver.cuInit(0);
}

CUresult admit(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_driver);
    return failure;
}

CUresult admit_on_device(void) {
    CUresult result = admit();
    CUcontext primary = primaries[thread_device];
    if (result == CUDA_SUCCESS && !primary) {
        result = driver.cuDevicePrimaryCtxRetain(&primary, thread_device);
        primaries[thread_device] = primary;
    }
    return result == CUDA_SUCCESS ? driver.cuCtxSetCurrent(primary) : result;
}

CUresult admit_for(hipStream_t stream) {
    return cuda_needs_of(stream) ? admit_on_device() : admit();
}

hipError_t conclude(CUresult result) {
    if (result == CUDA_ERROR_ILLEGAL_ADDRESS ||
        (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED))
        failure = result;
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY)
        last_error = (hipError_t)result;
    return (hipError_t)result;
}

int current_device(void) {
    return thread_device;
}

int device_of(CUcontext context) {
    int device = MAX_DEVICES - 1;
    while (device >= 0 && primaries[device] != context)
        device--;
    return device;
}

hipError_t hipPeekAtLastError(void) {
    return last_error;
}

hipError_t hipGetLastError(void) {
    hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

const char *hipGetErrorName(hipError_t hip_error) {
    const char *name = NULL;
    if (driver.cuGetErrorName)
        driver.cuGetErrorName((CUresult)hip_error, &name);
    return name ? name : "hipErrorUnknown";
}

hipError_t hipRuntimeGetVersion(int *runtimeVersion) {
    *runtimeVersion = VERSION_7_0;
    return hipSuccess;
}

hipError_t hipGetDeviceCount(int *count) {
    FORWARD(admit(), driver.cuDeviceGetCount(count));
}

hipError_t hipGetDevice(int *deviceId) {
    *deviceId = thread_device;
    return conclude(admit());
}

static CUresult choose(int ordinal) {
    CUdevice device;
    CUresult result = driver.cuDeviceGet(&device, ordinal);
    if (result == CUDA_SUCCESS)
        thread_device = ordinal;
    return result;
}

hipError_t hipSetDevice(int deviceId) {
    FORWARD(admit(), choose(deviceId));
}

hipError_t hipDeviceGetName(char *name, int len, hipDevice_t device) {
    FORWARD(admit(), driver.cuDeviceGetName(name, len, device));
}

hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t device) {
    FORWARD(admit(), driver.cuDeviceGetUuid((CUuuid *)uuid, device));
}

hipError_t hipDeviceGetPCIBusId(char *pciBusId, int len, int device) {
    FORWARD(admit(), driver.cuDeviceGetPCIBusId(pciBusId, len, device));
}

hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
    FORWARD(admit(), driver.cuDeviceTotalMem(bytes, device));
}

static CUresult read_attribute(int *value, hipDeviceAttribute_t name, int device) {
    switch (name) {
    case hipDeviceAttributeL2CacheSize:
        return driver.cuDeviceGetAttribute(value, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, device);
    case hipDeviceAttributeMultiprocessorCount:
        return driver.cuDeviceGetAttribute(value, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device);
    case hipDeviceAttributeMaxThreadsPerBlock:
        return driver.cuDeviceGetAttribute(value, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                           device);
    case hipDeviceAttributeCanUseStreamWaitValue:
        *value = 1;
        return CUDA_SUCCESS;
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

hipError_t hipDeviceGetAttribute(int *pi, hipDeviceAttribute_t attr, int deviceId) {
    FORWARD(admit(), read_attribute(pi, attr, deviceId));
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *prop, int deviceId) {
    *prop = (hipDeviceProp_t){.gcnArchName = "cuda"};
    return conclude(admit());
}

hipError_t hipDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority) {
    FORWARD(admit_on_device(), driver.cuCtxGetStreamPriorityRange(leastPriority, greatestPriority));
}

hipError_t hipDeviceSynchronize(void) {
    FORWARD(admit_on_device(), driver.cuCtxSynchronize());
}

static CUresult reset(void) {
    forget_allocations(thread_device);
    primaries[thread_device] = NULL;
    return reset_primary(thread_device);
}

hipError_t hipDeviceReset(void) {
    FORWARD(admit(), reset());
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode) {
    FORWARD(admit(), driver.cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)mode));
}
