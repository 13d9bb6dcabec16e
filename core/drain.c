#include "core/drain.h"

#include "core/record.h"

#include <stdlib.h>

typedef struct markers {
    anys_recording **items;
    size_t count, room;
    bool refuse_capturing;
} markers;

static anys_status add_marker(anys_stream *stream, void *user) {
    markers *list = user;
    uint64_t owner = stream->key.thread_serial;
    if (owner && owner != anys_thread_self()->serial)
        return ANYS_OK;
    if (list->count == list->room) {
        size_t room = 2 * list->room + 16;
        anys_recording **items = reallocarray(list->items, room, sizeof(anys_recording *));
        if (!items)
            return ANYS_FAIL_NO_MEMORY();
        list->items = items;
        list->room = room;
    }
    anys_status status = anys_stream_refuse_capturing(stream);
    if (status == ANYS_OK)
        status = anys_record_marker(stream, &list->items[list->count]);
    list->count += status == ANYS_OK;
    return status == ANYS_ERROR_CAPTURING && !list->refuse_capturing ? ANYS_OK : status;
}

/* The vendors' own waits spin, and some stall other threads' calls, so ours come first. */
static anys_status drain(anys_context *home, bool refuse_capturing) {
    markers list = {.refuse_capturing = refuse_capturing};
    anys_status status = anys_roster_visit(&home->roster, add_marker, &list);
    anys_wait wait = {.timeout_ns = ANYS_FOREVER, .start = anys_now()};
    for (size_t i = 0; i < list.count; i++) {
        if (status == ANYS_OK)
            status = anys_recording_wait(list.items[i], anys_thread_self(), wait);
        anys_recording_release(list.items[i]);
    }
    free(list.items);
    return status;
}

static anys_status drain_and_dispose(anys_disposal *disposal) {
    anys_context *context = disposal->context;
    if (!anys_context_alive(context))
        return ANYS_OK;
    ANYS_TRY(anys_context_check_queued(context, drain(context, false)));
    /* A fault has ended all work, and only a reset gives the memory back. */
    return anys_context_check_queued(context, disposal->dispose(disposal));
}

static void dispose_in_background(anys_job *job) {
    anys_disposal *disposal = ANYS_OWNER(job, anys_disposal, job);
    if (anys_background_begin()) {
        drain_and_dispose(disposal);
        anys_background_end();
    }
    disposal->forget(disposal);
}

anys_status anys_dispose_after_work(anys_disposal *disposal) {
    if (anys_thread_self()->calling.device) {
        disposal->job.run = dispose_in_background;
        return anys_lane_add(&disposal->context->postponed, &disposal->job);
    }
    ANYS_TRY(drain_and_dispose(disposal));
    disposal->forget(disposal);
    return ANYS_OK;
}

static anys_status flush_markers(anys_stream *stream, void *unused) {
    anys_lane_flush(&stream->markers);
    return ANYS_OK;
}

static void finish_background(anys_context *home) {
    anys_roster_visit(&home->roster, flush_markers, NULL);
    for (anys_context *context = home; context; context = atomic_load(&context->next_foreign))
        anys_lane_flush(&context->postponed);
    if (anys_roster_has_surplus(&home->roster))
        anys_context_tidy_soon(home);
    for (anys_context *context = home; context; context = atomic_load(&context->next_foreign))
        anys_lane_flush(&context->chores);
}

static anys_status synchronize(anys_device *device) {
    anys_context *home;
    ANYS_TRY(anys_context_get(device, &home));
    if (anys_thread_self()->calling.device == device)
        return ANYS_FAIL(ANYS_ERROR_DEADLOCK, "a host function cannot wait for its own device");
    anys_status status = drain(home, true);
    for (anys_context *context = home; context && status == ANYS_OK;
         context = atomic_load(&context->next_foreign))
        if (context->vtable->context_synchronize)
            status =
                anys_context_check(context, context->vtable->context_synchronize(context->native));
    /* A fault is the usual reason for a reset, so the background must be quiet then too. */
    if (status == ANYS_OK || status == ANYS_ERROR_DEVICE_FAULT)
        finish_background(home);
    return status;
}

anys_status anys_device_synchronize(anys_device *device) {
    return ANYS_REPORT(device, synchronize(device));
}
