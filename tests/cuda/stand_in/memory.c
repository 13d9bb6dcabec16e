/* Memory, copies and fills. Device memory is host memory, so sanitizers watch it too. */
#include "driver.h"

#define ALIGNMENT 256

typedef enum range_kind {
    DEVICE,
    PINNED,
    REGISTERED
} range_kind;

typedef struct range {
    char *start;
    size_t bytes;
    range_kind kind;
    CUcontext context;
    LIST_ENTRY(range) among_all;
} range;

static LIST_HEAD(, range) ranges;
static size_t used_bytes[STAND_IN_DEVICES];

static range *overlapping(CUdeviceptr address, size_t bytes) {
    range *each = LIST_FIRST(&ranges);
    while (each && (address + bytes <= (uintptr_t)each->start ||
                    (uintptr_t)each->start + each->bytes <= address))
        each = LIST_NEXT(each, among_all);
    return each;
}

bool memory_is_mapped(CUdeviceptr address, size_t bytes) {
    const range *found = overlapping(address, 1);
    return found && bytes <= (uintptr_t)found->start + found->bytes - address;
}

static void add(CUcontext context, range_kind kind, void *start, size_t bytes) {
    range *added = allocate(sizeof *added);
    *added = (range){start, bytes, kind, context};
    LIST_INSERT_HEAD(&ranges, added, among_all);
    used_bytes[context->device] += kind == DEVICE ? bytes : 0;
    counts.device[context->device].ranges++;
}

static void drop(range *dropped) {
    LIST_REMOVE(dropped, among_all);
    used_bytes[dropped->context->device] -= dropped->kind == DEVICE ? dropped->bytes : 0;
    counts.device[dropped->context->device].ranges--;
    if (dropped->kind != REGISTERED)
        free(dropped->start);
    free(dropped);
}

void memory_drop(CUcontext context) {
    for (range *each = LIST_FIRST(&ranges), *next; each; each = next) {
        next = LIST_NEXT(each, among_all);
        if (each->context == context)
            drop(each);
    }
}

static CUresult admit_change(CUcontext *context) {
    TRY(context_current(context));
    return capture_refuse_unsafe_call();
}

static CUresult provide(range_kind kind, size_t bytes, void **start) {
    ENTER();
    CUcontext context;
    TRY(admit_change(&context));
    REQUIRE(bytes);
    if (bytes > DEVICE_BYTES - (kind == DEVICE ? used_bytes[context->device] : 0) ||
        posix_memalign(start, ALIGNMENT, bytes) != 0)
        return CUDA_ERROR_OUT_OF_MEMORY;
    add(context, kind, *start, bytes);
    return CUDA_SUCCESS;
}

static CUresult take_back(range_kind kind, void *start) {
    ENTER();
    CUcontext context;
    TRY(admit_change(&context));
    range *found = overlapping((uintptr_t)start, 1);
    if (!found && kind == REGISTERED)
        return CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED;
    REQUIRE(found && found->start == start && found->kind == kind);
    engine_await_context_exclusively(found->context);
    TRY(found->context->fault);
    drop(found);
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
    void *start;
    TRY(provide(DEVICE, bytes, &start));
    *address = (uintptr_t)start;
    return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **start, size_t bytes, unsigned flags) {
    return provide(PINNED, bytes, start);
}

CUresult cuMemHostRegister(void *start, size_t bytes, unsigned flags) {
    ENTER();
    CUcontext context;
    TRY(admit_change(&context));
    REQUIRE(start && bytes);
    if (overlapping((uintptr_t)start, bytes))
        return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
    add(context, REGISTERED, start, bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
    return take_back(DEVICE, (void *)address);
}

CUresult cuMemFreeHost(void *start) {
    return take_back(PINNED, start);
}

CUresult cuMemHostUnregister(void *start) {
    return take_back(REGISTERED, start);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *host, unsigned flags) {
    ENTER();
    CUcontext context;
    TRY(context_current(&context));
    const range *found = overlapping((uintptr_t)host, 1);
    REQUIRE(found && found->kind != DEVICE && !flags);
    *address = (uintptr_t)host;
    return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    ENTER();
    CUcontext context;
    TRY(context_current(&context));
    *free_bytes = DEVICE_BYTES - used_bytes[context->device];
    *total_bytes = DEVICE_BYTES;
    return CUDA_SUCCESS;
}

typedef struct transfer {
    char *to;
    const char *from;
    size_t bytes, pattern_bytes;
    char pattern[sizeof(uint32_t)];
} transfer;

static CUresult run_copy(void *data) {
    const transfer *copy = data;
    memmove(copy->to, copy->from, copy->bytes);
    return CUDA_SUCCESS;
}

static CUresult run_fill(void *data) {
    const transfer *fill = data;
    for (size_t done = 0; done < fill->bytes; done += fill->pattern_bytes)
        memcpy(fill->to + done, fill->pattern, fill->pattern_bytes);
    return CUDA_SUCCESS;
}

static CUresult submit(CUstream *stream, CUresult (*run)(void *), const transfer *work) {
    CUcontext context;
    TRY(context_current(&context));
    TRY(stream_resolve(stream));
    return stream_submit(*stream, &(operation){WORK, .run = run, .data_bytes = sizeof *work}, work);
}

/* It blocks until the copy is done if that is from host to host, as a driver does, or if one side
 * is pageable, as a driver may. */
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    ENTER();
    const range *target = overlapping(to, 1), *source = overlapping(from, 1);
    REQUIRE(to && (!target || memory_is_mapped(to, bytes)));
    REQUIRE(from && (!source || memory_is_mapped(from, bytes)));
    bool blocks = !target || !source || (target->kind != DEVICE && source->kind != DEVICE);
    TRY(submit(&stream, run_copy, &(transfer){(char *)to, (char *)from, bytes}));
    if (blocks && !stream->capture.graph)
        engine_await(stream->last);
    return CUDA_SUCCESS;
}

static CUresult fill(CUdeviceptr to, const void *pattern, size_t pattern_bytes, size_t count,
                     CUstream stream) {
    ENTER();
    transfer work = {(char *)to, .bytes = count * pattern_bytes, .pattern_bytes = pattern_bytes};
    memcpy(work.pattern, pattern, pattern_bytes);
    REQUIRE(memory_is_mapped(to, work.bytes) && to % pattern_bytes == 0);
    return submit(&stream, run_fill, &work);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
    return fill(to, &value, sizeof value, count, stream);
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
    return fill(to, &value, sizeof value, count, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
    return fill(to, &value, sizeof value, count, stream);
}
