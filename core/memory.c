/* Allocating and registering memory. Each range is on record, so a wrong pointer is an error. */
#include "core/memory.h"

#include "core/disposal.h"
#include "core/observer.h"
#include "core/process.h"

#include <search.h>
#include <stdlib.h>

enum {
    MEMORY_REGISTERED = ANYS_MEMORY_PINNED + 1
};

typedef struct range {
    anys_disposal disposal;
    void *start;
    size_t bytes;
    uint32_t kind;
} range;

/* Ranges that overlap compare equal. */
static int by_address(const void *first, const void *second) {
    const range *a = first, *b = second;
    if ((uintptr_t)a->start + a->bytes <= (uintptr_t)b->start)
        return -1;
    return (uintptr_t)b->start + b->bytes <= (uintptr_t)a->start;
}

static anys_status dispose(anys_disposal *disposal) {
    const range *memory = ANYS_OWNER(disposal, range, disposal);
    const anys_context *context = disposal->context;
    if (memory->kind == MEMORY_REGISTERED)
        return context->vtable->memory_unregister(context->native, memory->start);
    return context->vtable->memory_free(context->native, memory->kind, memory->start);
}

static void forget(anys_disposal *disposal) {
    free(ANYS_OWNER(disposal, range, disposal));
}

static range *new_range(anys_context *context, uint32_t kind, void *start, size_t bytes) {
    range *memory = malloc(sizeof *memory);
    if (memory)
        *memory =
            (range){{.context = context, .dispose = dispose, .forget = forget}, start, bytes, kind};
    return memory;
}

static anys_status list(range *memory) {
    anys_process_lock();
    range **listed = tsearch(memory, &memory->disposal.context->allocations, by_address);
    bool overlaps = listed && *listed != memory;
    anys_process_unlock();
    if (overlaps)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                         "%zu bytes at %p overlap memory that is already registered or allocated",
                         memory->bytes, memory->start);
    return listed ? ANYS_OK : ANYS_FAIL_NO_MEMORY();
}

static bool is_meant(const range *memory, const void *start, bool registered) {
    return memory->start == start && (memory->kind == MEMORY_REGISTERED) == registered;
}

/* Called locked. */
static range *take_stray(anys_context *context, const void *start, bool registered) {
    for (anys_disposal **link = &context->strays; *link; link = &(*link)->next) {
        range *memory = ANYS_OWNER(*link, range, disposal);
        if (is_meant(memory, start, registered)) {
            *link = memory->disposal.next;
            return memory;
        }
    }
    return NULL;
}

static range *unlist(anys_context *context, void *start, bool registered) {
    range key = {.start = start, .bytes = 1};
    anys_process_lock();
    range **listed = tfind(&key, &context->allocations, by_address);
    range *memory = listed ? *listed : NULL;
    if (memory && is_meant(memory, start, registered))
        tdelete(memory, &context->allocations, by_address);
    else
        memory = take_stray(context, start, registered);
    anys_process_unlock();
    return memory;
}

void anys_memory_forget(anys_context *context) {
    anys_process_lock();
    tdestroy(context->allocations, free);
    context->allocations = NULL;
    for (anys_disposal *stray; (stray = context->strays); forget(stray))
        context->strays = stray->next;
    anys_process_unlock();
}

static anys_status ask_backend(anys_context *context, range *memory) {
    const anys_backend_vtable *vtable = context->vtable;
    bool frees_due = !anys_lane_idle(&context->postponed) && !anys_thread_self()->calling.device;
    anys_status status =
        vtable->memory_allocate(context->native, memory->kind, memory->bytes, &memory->start);
    if (status != ANYS_ERROR_OUT_OF_MEMORY || !frees_due)
        return status;
    anys_lane_flush(&context->postponed);
    return vtable->memory_allocate(context->native, memory->kind, memory->bytes, &memory->start);
}

static anys_status allocate_range(anys_context *context, uint32_t kind, size_t bytes,
                                  void **pointer) {
    range *memory = new_range(context, kind, NULL, bytes);
    if (!memory)
        return ANYS_FAIL_NO_MEMORY();
    anys_status status = ask_backend(context, memory);
    if (status == ANYS_OK && (status = list(memory)) < 0)
        dispose(&memory->disposal);
    if (status < 0) {
        free(memory);
        return ANYS_FAIL(anys_context_check(context, status), "cannot allocate %zu bytes: %s",
                         bytes, anys_cause());
    }
    *pointer = memory->start;
    return ANYS_OK;
}

static anys_status allocate(anys_device *device, uint32_t kind, size_t bytes, void **pointer) {
    ANYS_REQUIRE(pointer);
    if (kind > ANYS_MEMORY_PINNED)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "%u is no kind of memory", kind);
    anys_context *context;
    ANYS_TRY(anys_context_get(device, &context));
    if (!bytes) {
        *pointer = NULL;
        return ANYS_OK;
    }
    /* Drivers round sizes up, which would wrap such a one round to a small allocation. */
    if (bytes > PTRDIFF_MAX / 2)
        return ANYS_FAIL(ANYS_ERROR_OUT_OF_MEMORY, "%zu bytes are more than any memory", bytes);
    if (!anys_observed())
        return allocate_range(context, kind, bytes, pointer);
    anys_sighting sighting = {{.kind = ANYS_ACTION_ALLOCATE, .device = device, .bytes = bytes}};
    anys_observe_before(&sighting);
    anys_status status = allocate_range(context, kind, bytes, pointer);
    sighting.action.to = status == ANYS_OK ? *pointer : NULL;
    return anys_observe_after(&sighting, status);
}

anys_status anys_memory_allocate(anys_device *device, uint32_t kind, size_t bytes, void **pointer) {
    return ANYS_REPORT(device, allocate(device, kind, bytes, pointer));
}

static anys_status dispose_or_keep(range *memory, bool later) {
    anys_status status = anys_dispose_after_work(&memory->disposal, later);
    if (status < 0 && list(memory) < 0) {
        anys_process_lock();
        memory->disposal.next = memory->disposal.context->strays;
        memory->disposal.context->strays = &memory->disposal;
        anys_process_unlock();
    }
    return status;
}

static anys_status give_back(anys_device *device, void *pointer, bool registered, bool later) {
    /* Not anys_context_get, which calls the driver: a host function may free. */
    anys_context *context = atomic_load(&device->context);
    if (context && atomic_load(&context->status) == ANYS_ERROR_FORKED)
        return anys_context_refuse(context);
    range *memory = context ? unlist(context, pointer, registered) : NULL;
    if (!memory)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                         "%p is not the start of memory %s on the device", pointer,
                         registered ? "registered" : "allocated");
    if (registered)
        return dispose_or_keep(memory, later);
    ANYS_RETURN_OBSERVED(dispose_or_keep(memory, later), .kind = ANYS_ACTION_FREE, .device = device,
                         .to = pointer, .bytes = memory->bytes);
}

static anys_status free_memory(anys_device *device, void *pointer, bool later) {
    ANYS_REQUIRE(device);
    return pointer ? give_back(device, pointer, false, later) : ANYS_OK;
}

anys_status anys_memory_free(anys_device *device, void *pointer) {
    return ANYS_REPORT(device, free_memory(device, pointer, false));
}

anys_status anys_memory_free_later(anys_device *device, void *pointer) {
    return ANYS_REPORT(device, free_memory(device, pointer, true));
}

static anys_status register_memory(anys_device *device, void *pointer, size_t bytes) {
    ANYS_REQUIRE(pointer);
    if (!bytes || bytes > UINTPTR_MAX - (uintptr_t)pointer)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "%zu bytes at %p are no range of memory",
                         bytes, pointer);
    anys_context *context;
    ANYS_TRY(anys_context_get(device, &context));
    ANYS_TRY(anys_device_require(device, ANYS_CAPABILITY_REGISTRATION));
    range *memory = new_range(context, MEMORY_REGISTERED, pointer, bytes);
    if (!memory)
        return ANYS_FAIL_NO_MEMORY();
    anys_status status = list(memory);
    if (status == ANYS_OK &&
        (status = context->vtable->memory_register(context->native, pointer, bytes)) < 0)
        memory = unlist(context, pointer, true);
    if (status < 0)
        free(memory);
    return anys_context_check(context, status);
}

anys_status anys_memory_register(anys_device *device, void *pointer, size_t bytes) {
    return ANYS_REPORT(device, register_memory(device, pointer, bytes));
}

static anys_status unregister_memory(anys_device *device, void *pointer) {
    ANYS_REQUIRE(device);
    ANYS_REQUIRE(pointer);
    /* It cannot be put off like a free, since the owner may reuse the memory once we return. */
    if (anys_thread_self()->calling.device)
        return ANYS_FAIL(ANYS_ERROR_DEADLOCK, "a host function cannot wait for a whole device");
    return give_back(device, pointer, true, false);
}

anys_status anys_memory_unregister(anys_device *device, void *pointer) {
    return ANYS_REPORT(device, unregister_memory(device, pointer));
}

static anys_status usage(anys_device *device, uint64_t *free_bytes, uint64_t *total_bytes) {
    ANYS_REQUIRE(free_bytes);
    ANYS_REQUIRE(total_bytes);
    anys_context *context;
    ANYS_TRY(anys_context_get(device, &context));
    if (!context->vtable->memory_usage)
        return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED, "the driver cannot tell its free memory");
    uint64_t unused, total;
    ANYS_TRY(anys_context_check(context,
                                context->vtable->memory_usage(context->native, &unused, &total)));
    *free_bytes = unused;
    *total_bytes = total;
    return ANYS_OK;
}

anys_status anys_memory_usage(anys_device *device, uint64_t *free_bytes, uint64_t *total_bytes) {
    return ANYS_REPORT(device, usage(device, free_bytes, total_bytes));
}
