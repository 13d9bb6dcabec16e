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

anys_status hip_allocation_id(void *memory, uint64_t *id) {
    *id = 0; /* HIP writes 32 bits */
    return HIP(hipPointerGetAttribute, id, HIP_POINTER_ATTRIBUTE_BUFFER_ID, memory);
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

typedef union fill_value {
    unsigned char bytes[4]; /* the pattern, repeated */
    unsigned short half;
    int word;
    uint64_t number;
} fill_value;

/* Goes by the host address, as the numbers of the memory types changed in ROCm 6. */
static bool is_one_pinned_range(char *start, size_t bytes) {
    hipPointerAttribute_t attributes;
    uint64_t first, last;
    return HIP(hipPointerGetAttributes, &attributes, start) == ANYS_OK &&
           attributes.hostPointer == start && !attributes.isManaged &&
           hip_allocation_id(start, &first) == ANYS_OK &&
           hip_allocation_id(start + bytes - 1, &last) == ANYS_OK && first == last;
}

static void fill_on_host(const anys_host_call *call, anys_status status) {
    unsigned char *to = call->words[0].pointer;
    size_t bytes = status == ANYS_OK ? call->words[1].number : 0;
    fill_value value = {.number = call->words[2].number};
    size_t whole = bytes - bytes % sizeof value.bytes;
    for (size_t done = 0; done < whole; done += sizeof value.bytes)
        memcpy(to + done, value.bytes, sizeof value.bytes);
    memcpy(to + whole, value.bytes, bytes - whole);
}

static anys_status fill_by_copies(const hip_context *context, hipStream_t stream, char *to,
                                  fill_value value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        ANYS_TRY(HIP(hipMemcpyAsync, to + i,
                     context->byte_values + value.bytes[i % sizeof value.bytes], 1,
                     hipMemcpyDefault, stream));
    return ANYS_OK;
}

static anys_status fill_on_device(const hip_context *context, hipStream_t stream, void *to,
                                  fill_value value, size_t pattern_bytes, size_t bytes) {
    /* ROCm 5.2 fills without end if the range lies strictly inside an aligned 8 bytes. */
    if (context->byte_values && bytes < -(uintptr_t)to % 8)
        return fill_by_copies(context, stream, to, value, bytes);
    size_t count = bytes / pattern_bytes;
    if (pattern_bytes == sizeof value.word)
        return HIP(hipMemsetD32Async, to, value.word, count, stream);
    if (pattern_bytes == sizeof value.half)
        return HIP(hipMemsetD16Async, to, value.half, count, stream);
    return HIP(hipMemsetD8Async, to, value.bytes[0], count, stream);
}

/* HIP fills host memory on the caller's thread, which it blocks until the stream gets there. A host
 * function does the same work without that. */
anys_status hip_fill(void *context, void *stream, void *to, const void *pattern,
                     size_t pattern_bytes, size_t bytes) {
    fill_value value = {.number = 0};
    for (size_t i = 0; i < sizeof value.bytes; i += pattern_bytes)
        memcpy(value.bytes + i, pattern, pattern_bytes);
    if (is_one_pinned_range(to, bytes)) {
        bool capturing;
        ANYS_TRY(hip_is_capturing(context, stream, &capturing));
        anys_host_call call = {fill_on_host,
                               {{.pointer = to}, {.number = bytes}, {.number = value.number}}};
        if (!capturing)
            return hip_call_host(context, stream, &call);
    }
    HIP_RETURN(context, HIP_ON_DEVICE,
               fill_on_device(context, stream, to, value, pattern_bytes, bytes));
}
