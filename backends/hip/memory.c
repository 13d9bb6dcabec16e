/* HIP's memory, copies and fills. */
#include "backends/hip/slots.h"

#include <string.h>

/* Coherent whatever $HIP_HOST_COHERENT says, so that a held stream sees the host's store. */
#define PINNED_FLAGS (hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent)

anys_status hip_allocate(void *context, uint32_t kind, size_t bytes, void **pointer) {
    HIP_RETURN(context, HIP_BOTH,
               kind == ANYS_MEMORY_PINNED ? HIP(hipHostMalloc, pointer, bytes, PINNED_FLAGS)
                                          : HIP(hipMalloc, pointer, bytes));
}

anys_status hip_free(void *context, uint32_t kind, void *pointer) {
    HIP_RETURN(context, HIP_BOTH,
               kind == ANYS_MEMORY_PINNED ? HIP(hipHostFree, pointer) : HIP(hipFree, pointer));
}

anys_status hip_register(void *context, void *pointer, size_t bytes) {
    HIP_RETURN(
        context, HIP_BOTH,
        HIP(hipHostRegister, pointer, bytes, hipHostRegisterPortable | hipHostRegisterMapped));
}

static anys_status unregister(void *pointer) {
    ANYS_TRY(hip_await_all_streams());
    return HIP(hipHostUnregister, pointer);
}

anys_status hip_unregister(void *context, void *pointer) {
    HIP_RETURN(context, HIP_BOTH, unregister(pointer));
}

anys_status hip_usage(void *context, uint64_t *free_bytes, uint64_t *total_bytes) {
    HIP_RETURN(context, HIP_ON_DEVICE, HIP(hipMemGetInfo, free_bytes, total_bytes));
}

anys_status hip_copy(void *context, void *stream, void *to, const void *from, size_t bytes) {
    HIP_RETURN(context, HIP_ON_DEVICE,
               HIP(hipMemcpyAsync, to, from, bytes, hipMemcpyDefault, stream));
}

anys_status hip_fill(void *context, void *stream, void *to, const void *pattern,
                     size_t pattern_bytes, size_t bytes) {
    union {
        unsigned char byte;
        unsigned short half;
        int word;
    } value = {.word = 0};
    memcpy(&value, pattern, pattern_bytes);
    size_t count = bytes / pattern_bytes;
    if (pattern_bytes == sizeof value.word)
        HIP_RETURN(context, HIP_ON_DEVICE, HIP(hipMemsetD32Async, to, value.word, count, stream));
    if (pattern_bytes == sizeof value.half)
        HIP_RETURN(context, HIP_ON_DEVICE, HIP(hipMemsetD16Async, to, value.half, count, stream));
    HIP_RETURN(context, HIP_ON_DEVICE, HIP(hipMemsetD8Async, to, value.byte, count, stream));
}
