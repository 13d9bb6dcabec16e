/* The time between two events. */
#include "core/event.h"

static anys_status measure(const anys_recording *start, const anys_recording *end,
                           double *elapsed) {
    anys_context *context = anys_recording_context(start);
    return anys_context_check(context, context->vtable->event_elapsed(
                                           context->native, start->native, end->native, elapsed));
}

/* A driver's measurement is no query: it may lag, and may take a fault for pending work. */
static anys_status query_and_measure(anys_recording *start, anys_recording *end, double *elapsed) {
    anys_status first = anys_recording_poll(start);
    anys_status last = first == ANYS_PENDING ? first : anys_recording_poll(end);
    if (last == ANYS_PENDING)
        return ANYS_FAIL(ANYS_ERROR_NOT_READY,
                         "the %s event is still pending; synchronize it first",
                         first == ANYS_PENDING ? "start" : "end");
    ANYS_TRY(first < 0 ? anys_recording_poll(start) : last);
    anys_status status = measure(start, end, elapsed);
    return status == ANYS_PENDING ? ANYS_FAIL(ANYS_ERROR_NOT_READY, "an event was recorded again")
                                  : status;
}

static anys_status between(anys_recording *start, anys_recording *end, double *milliseconds) {
    anys_recording *pair[] = {start, end};
    for (size_t i = 0; i < ANYS_COUNT(pair); i++) {
        anys_status reached = atomic_load_explicit(&pair[i]->reached, memory_order_acquire);
        if (reached < 0)
            return anys_recording_unreachable(pair[i], reached);
        ANYS_TRY(anys_context_admit(anys_recording_context(pair[i])));
    }
    if (anys_recording_context(start) != anys_recording_context(end))
        return ANYS_FAIL(ANYS_ERROR_DEVICE_MISMATCH, "the events were recorded in two contexts");

    double elapsed = 0;
    anys_status status =
        start->verdict || end->verdict ? ANYS_PENDING : measure(start, end, &elapsed);
    ANYS_TRY(status == ANYS_PENDING ? query_and_measure(start, end, &elapsed) : status);

    /* Some devices stamp neighbouring records out of order. */
    bool in_order =
        start->stream_id && start->stream_id == end->stream_id && start->position <= end->position;
    *milliseconds = elapsed < 0 && in_order ? 0 : elapsed;
    return ANYS_OK;
}

static anys_status elapsed_time(anys_event *start, anys_event *end, double *milliseconds) {
    ANYS_REQUIRE(start);
    ANYS_REQUIRE(end);
    ANYS_REQUIRE(milliseconds);
    ANYS_TRY(anys_event_admit(start));
    ANYS_TRY(anys_event_admit(end));
    if (start->device_slot != end->device_slot)
        return ANYS_FAIL(ANYS_ERROR_DEVICE_MISMATCH, "the start event is of %s, but the end of %s",
                         anys_event_owner(start)->name, anys_event_owner(end)->name);
    if (!(start->flags & end->flags & ANYS_EVENT_TIMING))
        return ANYS_FAIL(ANYS_ERROR_TIMING_DISABLED, "the %s event lacks ANYS_EVENT_TIMING",
                         start->flags & ANYS_EVENT_TIMING ? "end" : "start");
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_thread_adopt(self));

    anys_recording *first = anys_word_recording(anys_event_protect(start, self, 1));
    anys_recording *last = anys_word_recording(anys_event_protect(end, self, 0));
    if (!first || !last)
        return ANYS_FAIL(ANYS_ERROR_NOT_RECORDED, "the %s event was never recorded",
                         first ? "end" : "start");
    return between(first, last, milliseconds);
}

anys_status anys_event_elapsed_time(anys_event *start, anys_event *end, double *milliseconds) {
    return ANYS_REPORT_EVENT(start, elapsed_time(start, end, milliseconds));
}
