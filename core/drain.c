#include "core/drain.h"

#include "core/observer.h"
#include "core/record.h"
#include "core/wait.h"
#include "core/watcher.h"

#include <stdlib.h>

typedef struct markers {
    anys_recording **items;
    size_t count, room;
    bool refuse_capturing;
} markers;

static anys_status keep_marker(markers *list, anys_recording *marker) {
    if (list->count == list->room) {
        size_t room = 2 * list->room + 16;
        anys_recording **items = reallocarray(list->items, room, sizeof(anys_recording *));
        if (!items) {
            anys_recording_release(marker);
            return ANYS_FAIL_NO_MEMORY();
        }
        list->items = items;
        list->room = room;
    }
    list->items[list->count++] = marker;
    return ANYS_OK;
}

/* A marker would keep a released stream from being reused, so that is asked. */
static bool is_left_idle(anys_stream *released) {
    if (anys_stream_refuse_capturing(released) < 0)
        return false;
    /* Only other code can have added work since, and the vendor's own wait covers that. */
    if (released->context->vtable->context_synchronize && atomic_load(&released->left_idle))
        return true;
    bool idle = anys_stream_native_query(released) == ANYS_OK;
    atomic_store_explicit(&released->left_idle, idle, memory_order_relaxed);
    return idle;
}

static bool is_known_idle(anys_stream *stream) {
    if (!stream->context->vtable->stream_capturing || !atomic_load(&stream->capturable))
        return !anys_stream_may_have_work(stream) || anys_stream_native_query(stream) == ANYS_OK;
    /* A query is cheaper than a marker, but could ruin a capture that is just beginning. */
    return !atomic_load(&stream->refs) && is_left_idle(stream);
}

static anys_status mark_unless_idle(anys_stream *stream, markers *list) {
    if (is_known_idle(stream))
        return ANYS_OK;
    anys_recording *marker;
    ANYS_TRY(anys_stream_refuse_capturing(stream));
    ANYS_TRY(anys_record_marker(stream, 0, &marker));
    if (anys_recording_reach(marker) != ANYS_OK)
        return keep_marker(list, marker);
    anys_recording_release(marker);
    return ANYS_OK;
}

static anys_status add_marker(anys_stream *stream, void *user) {
    markers *list = user;
    if (anys_stream_is_another_threads(stream))
        return ANYS_OK;
    anys_status status = mark_unless_idle(stream, list);
    return status == ANYS_ERROR_CAPTURING && !list->refuse_capturing ? ANYS_OK : status;
}

/* The vendors' own waits spin, and some stall other threads' calls, so ours come first. */
static anys_status drain(anys_context *home, bool refuse_capturing, bool background) {
    markers list = {.refuse_capturing = refuse_capturing};
    anys_status status = anys_roster_visit(&home->roster, add_marker, &list);
    anys_wait wait = {.timeout_ns = ANYS_FOREVER, .start = anys_now(), .background = background};
    for (size_t i = 0; i < list.count; i++) {
        if (status == ANYS_OK)
            status = anys_recording_wait(list.items[i], anys_thread_self(), wait);
        anys_recording_release(list.items[i]);
    }
    free(list.items);
    return status;
}

anys_status anys_drain(anys_context *home, bool background) {
    return drain(home, false, background);
}

static anys_status settle(anys_stream *stream, void *unused) {
    anys_awaited_settle(&stream->awaited);
    anys_lane_flush(&stream->markers);
    return ANYS_OK;
}

static anys_status finish_background(anys_context *home) {
    anys_roster_visit(&home->roster, settle, NULL);
    for (anys_context *context = home; context; context = atomic_load(&context->next_foreign)) {
        anys_lane_flush(&context->postponed);
        anys_lent_settle(context);
    }
    ANYS_TRY(anys_watcher_flush());
    for (anys_context *context = home; context; context = atomic_load(&context->next_foreign))
        anys_context_tidy_now(context);
    return ANYS_OK;
}

static anys_status await_all_work(anys_context *home) {
    ANYS_TRY(drain(home, true, false));
    for (anys_context *context = home; context; context = atomic_load(&context->next_foreign))
        if (context->vtable->context_synchronize)
            ANYS_TRY(
                anys_context_check(context, context->vtable->context_synchronize(context->native)));
    return ANYS_OK;
}

/* Apart from the background work, which must come last: an observer may add to it. */
static anys_status await_observed(anys_context *home) {
    ANYS_RETURN_OBSERVED(await_all_work(home), .kind = ANYS_ACTION_DEVICE_SYNCHRONIZE,
                         .device = home->device);
}

static anys_status synchronize(anys_device *device) {
    anys_context *home;
    ANYS_TRY(anys_context_get(device, &home));
    if (anys_thread_self()->calling.device == device)
        return ANYS_FAIL(ANYS_ERROR_DEADLOCK, "a host function cannot wait for its own device");
    anys_status status = await_observed(home);
    /* A fault is the usual reason for a reset, so the background must be quiet then too. */
    if (status == ANYS_OK || status == ANYS_ERROR_DEVICE_FAULT)
        ANYS_TRY(finish_background(home));
    return status;
}

anys_status anys_device_synchronize(anys_device *device) {
    return ANYS_REPORT(device, synchronize(device));
}
