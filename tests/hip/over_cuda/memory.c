/* Memory, copies and fills. */
#include "tests/hip/over_cuda/forward.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

typedef struct allocation {
    LIST_ENTRY(allocation) link;
    void *start;
    int device;
    uint32_t id;
} allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, allocation) allocations;

static CUresult allocate(void **pointer, size_t bytes) {
    static uint32_t last_id;
    allocation *made = malloc(sizeof *made);
    CUresult result =
        made ? driver.cuMemAlloc((CUdeviceptr *)pointer, bytes) : CUDA_ERROR_OUT_OF_MEMORY;
    if (result != CUDA_SUCCESS) {
        free(made);
        return result;
    }
    pthread_mutex_lock(&lock);
    *made = (allocation){.start = *pointer, current_device(), ++last_id};
    LIST_INSERT_HEAD(&allocations, made, link);
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

/* Those of the device, and the one at `start`. */
static void forget(int device, const void *start) {
    pthread_mutex_lock(&lock);
    for (allocation *each = LIST_FIRST(&allocations), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        if (each->device == device || each->start == start) {
            LIST_REMOVE(each, link);
            free(each);
        }
    }
    pthread_mutex_unlock(&lock);
}

void forget_allocations(int device) {
    forget(device, NULL);
}

static CUresult identify(const void *start, uint32_t *id) {
    pthread_mutex_lock(&lock);
    const allocation *found = LIST_FIRST(&allocations);
    while (found && found->start != start)
        found = LIST_NEXT(found, link);
    if (found)
        *id = found->id;
    pthread_mutex_unlock(&lock);
    return found ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

hipError_t hipPointerGetAttribute(void *data, hipPointer_attribute attribute, hipDeviceptr_t ptr) {
    FORWARD(attribute == HIP_POINTER_ATTRIBUTE_BUFFER_ID ? admit() : CUDA_ERROR_NOT_SUPPORTED,
            identify(ptr, data));
}

/* No memory has a host address, so the plugin leaves every fill to the GPU. */
hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *ptr) {
    *attributes = (hipPointerAttribute_t){.devicePointer = (void *)ptr};
    return conclude(admit());
}

hipError_t hipMalloc(void **ptr, size_t size) {
    FORWARD(admit_on_device(), allocate(ptr, size));
}

hipError_t hipFree(void *ptr) {
    forget(-1, ptr);
    FORWARD(admit_on_device(), driver.cuMemFree((CUdeviceptr)ptr));
}

hipError_t hipHostMalloc(void **ptr, size_t size, unsigned flags) {
    FORWARD(admit_on_device(), driver.cuMemHostAlloc(ptr, size, flags & ~hipHostMallocCoherent));
}

hipError_t hipHostFree(void *ptr) {
    FORWARD(admit_on_device(), driver.cuMemFreeHost(ptr));
}

hipError_t hipHostRegister(void *hostPtr, size_t sizeBytes, unsigned flags) {
    FORWARD(admit_on_device(), driver.cuMemHostRegister(hostPtr, sizeBytes, flags));
}

hipError_t hipHostUnregister(void *hostPtr) {
    FORWARD(admit_on_device(), driver.cuMemHostUnregister(hostPtr));
}

hipError_t hipMemGetInfo(size_t *free, size_t *total) {
    FORWARD(admit_on_device(), driver.cuMemGetInfo(free, total));
}

hipError_t hipMemcpyAsync(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind,
                          hipStream_t stream) {
    FORWARD(admit_on_device(),
            driver.cuMemcpyAsync((CUdeviceptr)dst, (CUdeviceptr)src, sizeBytes, (CUstream)stream));
}

hipError_t hipMemsetD8Async(hipDeviceptr_t dest, unsigned char value, size_t count,
                            hipStream_t stream) {
    FORWARD(admit_on_device(),
            driver.cuMemsetD8Async((CUdeviceptr)dest, value, count, (CUstream)stream));
}

hipError_t hipMemsetD16Async(hipDeviceptr_t dest, unsigned short value, size_t count,
                             hipStream_t stream) {
    FORWARD(admit_on_device(),
            driver.cuMemsetD16Async((CUdeviceptr)dest, value, count, (CUstream)stream));
}

hipError_t hipMemsetD32Async(hipDeviceptr_t dst, int value, size_t count, hipStream_t stream) {
    FORWARD(admit_on_device(),
            driver.cuMemsetD32Async((CUdeviceptr)dst, (unsigned)value, count, (CUstream)stream));
}
