/* Recording, querying and waiting for events. */
#include "backends/ze/exit.h"
#include "backends/ze/slots.h"
#include "backends/ze/stream.h"
#include "backends/ze/timing.h"

static ze_event_handle_t shared_handle(const xpu_event *event) {
    return atomic_load_explicit(&event->shared, memory_order_acquire);
}

/* A counter-based event's waits keep the record that they saw. */
static bool can_signal_again(const xpu_signal *signal) {
    return signal && signal->counter_based && !signal->cell;
}

static anys_status append_stamp(xpu_stream *stream, xpu_signal **stamp) {
    ANYS_TRY(xpu_signal_take(stream->context, XPU_STAMP, stamp));
    anys_status status = xpu_append_stamp(stream->list, *stamp);
    (*stamp)->used = status == ANYS_OK;
    if (status < 0)
        xpu_signal_release(*stamp);
    return status;
}

static anys_status append_record(xpu_stream *stream, xpu_event *event, uint32_t flags) {
    if (shared_handle(event)) {
        xpu_guard_write(&event->guard);
        anys_status status = ZE(zeCommandListAppendSignalEvent, stream->list, shared_handle(event));
        xpu_guard_end_write(&event->guard);
        return status;
    }
    if (can_signal_again(event->signal))
        return ZE(zeCommandListAppendSignalEvent, stream->list, event->signal->event);
    xpu_signal *fresh;
    ANYS_TRY(flags & ANYS_EVENT_TIMING ? append_stamp(stream, &fresh)
                                       : xpu_append_mark(stream, NULL, &fresh));
    xpu_signal_release(event->signal);
    event->signal = fresh;
    return ANYS_OK;
}

anys_status xpu_record_event(void *context, void *event, uint32_t flags, void *stream) {
    XPU_RETURN_APPEND(stream, append_record(stream, event, flags));
}

anys_status xpu_query_event(void *context, void *event) {
    xpu_event *ours = event;
    ze_event_handle_t shared = shared_handle(ours);
    if (!shared)
        return xpu_exit_check(xpu_signal_query(ours->signal));
    anys_status status = ANYS_PENDING; /* if another thread is recording it */
    if (xpu_guard_try_read(&ours->guard)) {
        status = ZE(zeEventQueryStatus, shared);
        xpu_guard_end_read(&ours->guard);
    }
    return xpu_exit_check(xpu_device_check(((xpu_context *)context)->device, status));
}

static anys_status append_event_wait(xpu_stream *stream, xpu_event *event) {
    ze_event_handle_t shared = shared_handle(event);
    if (!shared)
        return xpu_append_wait(stream, event->signal);
    xpu_guard_read(&event->guard);
    /* Intel's driver refuses a wait for one that was never recorded, which it calls reached. */
    anys_status status = ZE(zeEventQueryStatus, shared);
    if (status == ANYS_PENDING)
        status = ZE(zeCommandListAppendWaitOnEvents, stream->list, 1, &shared);
    xpu_guard_end_read(&event->guard);
    return status;
}

anys_status xpu_wait_event(void *context, void *stream, void *event_context, void *event) {
    if (event_context != context)
        return ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED,
                              "a command list waits only for events of its context and device");
    XPU_RETURN_APPEND(stream, append_event_wait(stream, event));
}

anys_status xpu_elapsed(void *context, void *start, void *end, double *milliseconds) {
    anys_status status = xpu_query_event(context, end);
    if (status == ANYS_OK && (status = xpu_query_event(context, start)) == ANYS_OK)
        *milliseconds =
            xpu_milliseconds_between(((xpu_event *)start)->signal, ((xpu_event *)end)->signal);
    return status;
}

anys_status xpu_create_event(void *context, uint32_t flags, void *event) {
    ((xpu_event *)event)->timed = flags & ANYS_EVENT_TIMING;
    return ANYS_OK;
}

void xpu_destroy_event(void *context, void *event) {
    xpu_event *ours = event;
    /* Whoever has the handle must not see it come back as another event. */
    ze_event_handle_t shared = shared_handle(ours);
    if (ours->signal && ours->signal->event == shared)
        ours->signal->exported = true;
    else if (shared)
        loader.zeEventDestroy(shared);
    xpu_signal_release(ours->signal);
}

static anys_status refuse_timing(void) {
    return ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED,
                          "a Level Zero event does not carry the time of its record, so one with "
                          "ANYS_EVENT_TIMING cannot be shared");
}

static anys_status share(const xpu_context *context, xpu_event *event) {
    if (shared_handle(event))
        return ANYS_OK;
    ze_event_handle_t handle = event->signal ? event->signal->event : NULL;
    if (!handle)
        ANYS_TRY(xpu_counter_event_create(context->handle, context->device->handle, &handle));
    atomic_store(&event->shared, handle);
    return ANYS_OK;
}

anys_status xpu_export_event(void *context, void *event, void **native) {
    xpu_event *ours = event;
    if (ours->timed)
        return refuse_timing();
    xpu_device *device = ((xpu_context *)context)->device;
    pthread_mutex_lock(&device->adding);
    anys_status status = share(context, ours);
    pthread_mutex_unlock(&device->adding);
    *native = shared_handle(ours);
    return status;
}

anys_status xpu_import_event(void *context, void *native, uint32_t flags, void *event) {
    if (flags & ANYS_EVENT_TIMING)
        return refuse_timing();
    uint32_t counter_flags = 0;
    anys_status status = ZE_OPTIONAL(zeEventGetCounterBasedFlags, native, &counter_flags);
    if (status == ANYS_ERROR_UNSUPPORTED)
        return ANYS_HOST_FAIL(status, "the driver cannot tell whether an event is counter-based");
    ANYS_TRY(status);
    if (!counter_flags)
        return ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED,
                              "the event %p is from a pool, so its owner's reset would disturb our "
                              "waits; make it with zeEventCounterBasedCreate",
                              native);
    ze_event_scope_flags_t scope = 0;
    ANYS_TRY(ZE(zeEventGetSignalScope, native, &scope));
    if (!(scope & ZE_EVENT_SCOPE_FLAG_HOST))
        return ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED,
                              "the event %p can be reached before the host sees the work's "
                              "results; give it the signal scope ZE_EVENT_SCOPE_FLAG_HOST",
                              native);
    atomic_store(&((xpu_event *)event)->shared, native);
    return ANYS_OK;
}
