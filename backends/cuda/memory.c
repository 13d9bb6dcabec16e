/* CUDA's memory, copies and fills. Addresses are unified, so a pointer is a CUdeviceptr. */
#include "backends/cuda/slots.h"

#include <string.h>

static anys_status allocate(uint32_t kind, size_t bytes, void **pointer) {
    if (kind == ANYS_MEMORY_PINNED)
        return CU(cuMemHostAlloc, pointer, bytes,
                  CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    CUdeviceptr address;
    ANYS_TRY(CU(cuMemAlloc, &address, bytes));
    *pointer = (void *)address;
    return ANYS_OK;
}

anys_status cuda_allocate(void *context, uint32_t kind, size_t bytes, void **pointer) {
    CUDA_RETURN(context, CUDA_BOTH, allocate(kind, bytes, pointer));
}

anys_status cuda_free(void *context, uint32_t kind, void *pointer) {
    CUDA_RETURN(context, CUDA_BOTH,
                kind == ANYS_MEMORY_PINNED ? CU(cuMemFreeHost, pointer)
                                           : CU(cuMemFree, (CUdeviceptr)pointer));
}

anys_status cuda_register(void *context, void *pointer, size_t bytes) {
    CUDA_RETURN(context, CUDA_BOTH,
                CU(cuMemHostRegister, pointer, bytes,
                   CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP));
}

anys_status cuda_unregister(void *context, void *pointer) {
    CUDA_RETURN(context, CUDA_BOTH, CU(cuMemHostUnregister, pointer));
}

anys_status cuda_usage(void *context, uint64_t *free_bytes, uint64_t *total_bytes) {
    CUDA_RETURN(context, CUDA_BOTH, CU(cuMemGetInfo, free_bytes, total_bytes));
}

anys_status cuda_copy(void *context, void *stream, void *to, const void *from, size_t bytes) {
    CUDA_RETURN(context, CUDA_CURRENT,
                CU(cuMemcpyAsync, (CUdeviceptr)to, (CUdeviceptr)from, bytes, stream));
}

static anys_status fill(CUstream stream, CUdeviceptr to, const void *pattern, size_t pattern_bytes,
                        size_t bytes) {
    uint16_t half;
    uint32_t word;
    switch (pattern_bytes) {
    case sizeof half:
        memcpy(&half, pattern, sizeof half);
        return CU(cuMemsetD16Async, to, half, bytes / sizeof half, stream);
    case sizeof word:
        memcpy(&word, pattern, sizeof word);
        return CU(cuMemsetD32Async, to, word, bytes / sizeof word, stream);
    default:
        return CU(cuMemsetD8Async, to, *(const uint8_t *)pattern, bytes, stream);
    }
}

anys_status cuda_fill(void *context, void *stream, void *to, const void *pattern,
                      size_t pattern_bytes, size_t bytes) {
    CUDA_RETURN(context, CUDA_CURRENT,
                fill(stream, (CUdeviceptr)to, pattern, pattern_bytes, bytes));
}
