/* The backend of fake.h that NAME names. Its context is the length of its tick. */
#include "tests/timer/fake.h"

#include <anystream/backend.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Only the test's thread queues work. */
static double now_us;

static anys_status open_driver(anys_backend_driver_info *driver) {
    driver->device_count = 2;
    return ANYS_OK;
}

static anys_status describe(uint32_t device, anys_device_properties *properties) {
    properties->cache_bytes = FAKE_CACHE_BYTES;
    return ANYS_OK;
}

static anys_status open_context(uint32_t device, void **context) {
    static double ticks_us[] = {FAKE_FINE_TICK_US, FAKE_COARSE_TICK_US};
    *context = &ticks_us[device];
    return ANYS_OK;
}

static anys_status create_hold(void *context, void **hold) {
    *hold = context;
    return ANYS_OK;
}

static anys_status create_stream(void *context, int32_t priority, void **stream) {
    static double *streams[16];
    static _Atomic size_t used;
    size_t index = used++;
    if (index >= sizeof streams / sizeof *streams)
        return ANYS_ERROR_OUT_OF_MEMORY;
    streams[index] = &now_us;
    *stream = (void *)&streams[index];
    return ANYS_OK;
}

static anys_status wrap_stream(void *context, void *native, anys_backend_wrapped *wrapped) {
    return ANYS_OK;
}

static void ignore(void *context, void *object) {
}

static anys_status query(void *context, void *object) {
    return ANYS_OK;
}

static anys_status hold_stream(void *context, void *stream, void *hold) {
    return ANYS_OK;
}

static anys_status wait_event(void *context, void *stream, void *event_context, void *event) {
    return ANYS_OK;
}

static anys_status call_host(void *context, void *stream, const anys_host_call *call) {
    call->run(call, ANYS_OK);
    return ANYS_OK;
}

static anys_status copy(void *context, void *stream, void *to, const void *from, size_t bytes) {
    now_us += *(const double *)from;
    return ANYS_OK;
}

static anys_status fill(void *context, void *stream, void *to, const void *pattern,
                        size_t pattern_bytes, size_t bytes) {
    now_us += FAKE_FILL_US;
    return ANYS_OK;
}

static anys_status launch_empty(void *context, void *stream, bool batch) {
    now_us += FAKE_EMPTY_KERNEL_US * (batch ? ANYS_EMPTY_BATCH : 1);
    return ANYS_OK;
}

static anys_status record(void *context, void *event, uint32_t flags, void *stream) {
    static double after_last_record_us;
    if (flags & ANYS_EVENT_TIMING) {
        /* As on an H100, two events with nothing between them read less than the offset. */
        if (now_us == after_last_record_us)
            now_us -= 1;
        *(double *)event = floor(now_us / *(const double *)context);
        now_us += FAKE_OFFSET_US;
        after_last_record_us = now_us;
    }
    return ANYS_OK;
}

static anys_status elapsed(void *context, void *start, void *end, double *milliseconds) {
    *milliseconds = (*(double *)end - *(double *)start) * *(const double *)context / 1e3;
    return ANYS_OK;
}

static anys_status allocate(void *context, uint32_t kind, size_t bytes, void **pointer) {
    return posix_memalign(pointer, 64, bytes) ? ANYS_ERROR_OUT_OF_MEMORY : ANYS_OK;
}

static anys_status free_memory(void *context, uint32_t kind, void *pointer) {
    free(pointer);
    return ANYS_OK;
}

const anys_backend_vtable *anys_backend_entry(uint32_t abi, const anys_backend_host *host) {
    static anys_backend_vtable slots = {
        .size = sizeof slots,
        .name = NAME,
        .event_size = sizeof(double),
        .open = open_driver,
        .device_describe = describe,
        .context_open = open_context,
        .stream_create = create_stream,
        .stream_destroy = ignore,
        .stream_wrap = wrap_stream,
        .stream_query = query,
        .stream_wait = wait_event,
        .stream_call = call_host,
        .stream_copy = copy,
        .stream_fill = fill,
        .event_destroy = ignore,
        .event_record = record,
        .event_query = query,
        .event_elapsed = elapsed,
        .memory_allocate = allocate,
        .memory_free = free_memory,
    };
    if (strcmp(NAME, "events") != 0) {
        slots.hold_create = create_hold;
        slots.stream_hold = hold_stream;
        slots.hold_open = ignore;
    }
    if (strcmp(NAME, "calibrated") == 0)
        slots.stream_launch_empty = launch_empty;
    return &slots;
}
