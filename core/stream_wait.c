/* Making a stream wait for an event, or for another stream. */
#include "core/bridge.h"
#include "core/event.h"
#include "core/observer.h"
#include "core/record.h"
#include "core/tally.h"

static bool is_pinned(const anys_recording *recording) {
    return atomic_load_explicit(&recording->kind, memory_order_relaxed) == ANYS_RECORDING_PINNED;
}

static anys_status inherit_verdict(anys_stream *stream, const anys_recording *recording) {
    return !recording->verdict || anys_verdict_passed(recording->verdict)
               ? ANYS_OK
               : anys_stream_inherit(stream, recording->verdict);
}

static inline anys_status wait_natively(anys_stream *stream, const anys_recording *recording) {
    anys_context *context = stream->context;
    anys_stream_touch(stream);
    ANYS_TRY(anys_context_check_queued(
        context, context->vtable->stream_wait(context->native, stream->native,
                                              anys_recording_context(recording)->native,
                                              recording->native)));
    return inherit_verdict(stream, recording);
}

/* For a recording that is in a capture, or that other code may have recorded in one. */
static anys_status wait_and_join_capture(anys_stream *stream, const anys_recording *recording) {
    atomic_store_explicit(&stream->capturable, true, memory_order_relaxed);
    return wait_natively(stream, recording);
}

static anys_status wait_across_contexts(anys_stream *stream, anys_recording *recording) {
    ANYS_TRY(wait_natively(stream, recording));
    bool can_fault = anys_recording_context(recording) != stream->context &&
                     !anys_backend_has(stream->context->backend, ANYS_BACKEND_DRIVERLESS);
    if (!can_fault || is_pinned(recording))
        return ANYS_OK;
    ANYS_TRY(anys_stream_cross(stream));
    return anys_lend(recording);
}

/* For what the backend cannot wait for. That is no loss if the recording is over. */
static anys_status wait_by_host(anys_stream *stream, anys_recording *recording, bool capturing) {
    anys_status status = anys_recording_reach(recording);
    if (anys_query_failed(recording, status))
        return status;
    if (status == ANYS_OK && recording->verdict)
        status = anys_recording_judge(recording);
    if (status != ANYS_PENDING)
        return status == ANYS_OK ? ANYS_OK : anys_stream_fail(stream, status);
    if (capturing)
        return ANYS_FAIL(ANYS_ERROR_CAPTURING, "the stream is being captured into a graph, and the "
                                               "event is pending outside that capture");
    if (!anys_is_tally(recording))
        return anys_bridge(stream, recording);
    anys_recording *frozen;
    ANYS_TRY(anys_tally_freeze(recording, &frozen));
    status = anys_bridge(stream, frozen);
    anys_recording_release(frozen);
    return status;
}

/* Other code may have recorded it in this capture, which a query would ruin, or outside, where a
 * wait would. A spare stream can wait for it safely either way, and then shows which. */
static anys_status wait_through_probe(anys_stream *stream, anys_recording *recording) {
    anys_stream *probe;
    ANYS_TRY(anys_stream_create_unreported(stream->device, NULL, &probe));
    bool captured = false;
    anys_recording *joined = NULL;
    anys_status status = wait_and_join_capture(probe, recording);
    if (status == ANYS_OK)
        status = anys_stream_capturing(probe, &captured);
    if (status == ANYS_OK && captured)
        status = anys_record(probe, anys_thread_self(), 0, &joined);
    if (status == ANYS_OK)
        status = captured ? wait_natively(stream, joined) : wait_by_host(stream, recording, true);
    anys_recording_release(joined);
    anys_stream_release(probe);
    return status;
}

__attribute__((noinline)) static anys_status
wait_with_care(anys_stream *stream, anys_recording *recording, uint32_t flags, bool capturing) {
    anys_context *context = stream->context, *source = anys_recording_context(recording);
    anys_status reached = atomic_load(&recording->reached);
    bool same_backend = source->vtable == context->vtable;
    if (reached == ANYS_ERROR_CAPTURING && (!same_backend || stream->kind == ANYS_STREAM_DEFAULT))
        return ANYS_FAIL(reached, "the event is in a graph capture, which this stream cannot join");
    if (reached != ANYS_OK)
        ANYS_TRY(anys_context_admit(source));
    if (reached == ANYS_ERROR_CAPTURING)
        return wait_and_join_capture(stream, recording);
    if (reached != ANYS_PENDING || !same_backend || atomic_load(&source->fault))
        return wait_by_host(stream, recording, capturing);

    if (capturing && flags & ANYS_EVENT_EXTERNAL)
        return anys_context_check_queued(
            context, context->vtable->stream_wait_external(context->native, stream->native,
                                                           recording->native));
    bool shared = is_pinned(recording) && !(flags & ANYS_EVENT_INTERPROCESS);
    if (capturing)
        return shared ? wait_through_probe(stream, recording)
                      : wait_by_host(stream, recording, true);
    anys_status status =
        shared ? wait_and_join_capture(stream, recording) : wait_across_contexts(stream, recording);
    return status == ANYS_ERROR_UNSUPPORTED ? wait_by_host(stream, recording, capturing) : status;
}

__attribute__((always_inline)) static inline anys_status
wait_for(anys_stream *stream, anys_recording *recording, uint32_t flags) {
    anys_context *context = stream->context;
    bool capturing;
    ANYS_TRY(anys_context_check_queued(context, anys_stream_capturing(stream, &capturing)));
    bool usual = !capturing && anys_recording_context(recording) == context &&
                 !is_pinned(recording) &&
                 atomic_load_explicit(&recording->reached, memory_order_relaxed) == ANYS_PENDING;
    anys_status status = usual ? wait_natively(stream, recording) : ANYS_ERROR_UNSUPPORTED;
    return status == ANYS_ERROR_UNSUPPORTED ? wait_with_care(stream, recording, flags, capturing)
                                            : status;
}

/* `event_id` is 0 in a wait for a stream, whose marker's reference this takes over. */
static inline void remember(anys_stream *stream, anys_thread *self, anys_recording *recording,
                            uint64_t event_id) {
    const anys_context *source = anys_recording_context(recording);
    bool manual =
        atomic_load_explicit(&recording->kind, memory_order_relaxed) == ANYS_RECORDING_MANUAL;
    bool pending = manual || (atomic_load_explicit(&recording->reached, memory_order_relaxed) ==
                                  ANYS_PENDING &&
                              recording->stream_id != stream->id);
    /* Other code may destroy a pinned recording's native event, or a foreign context. */
    bool ours = !is_pinned(recording) && source == source->home;
    anys_awaited_entry wait = {
        .source = event_id && (manual || !ours) ? ~event_id : recording->stream_id,
        .event_id = event_id,
        .latest = atomic_load_explicit(&stream->position, memory_order_relaxed)};
    if (pending && ours)
        wait.recording = event_id ? anys_recording_retain(recording) : recording;
    else if (!event_id)
        anys_recording_release_on(self, recording);
    if (pending)
        anys_awaited_note(&stream->awaited, self, wait);
}

__attribute__((noinline)) static anys_status wait_current(anys_stream *stream, anys_event *event) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_event_admit(event));
    ANYS_TRY(anys_thread_adopt(self));
    uintptr_t word = anys_event_protect(event, self, 0);
    if (word & ANYS_TAG_COMPLETE)
        return ANYS_OK;
    ANYS_TRY(wait_for(stream, anys_word_recording(word), event->flags));
    remember(stream, self, anys_word_recording(word), event->id);
    return ANYS_OK;
}

__attribute__((noinline)) static anys_status wait_observed(anys_stream *stream, anys_event *event) {
    ANYS_TRY(anys_event_admit(event));
    bool cached = anys_event_known_complete(event);
    ANYS_RETURN_SHOWN(cached ? ANYS_OK : wait_current(stream, event),
                      .kind = ANYS_ACTION_WAIT_EVENT, .flags = cached ? ANYS_ACTION_FLAG_CACHED : 0,
                      .stream = stream, .event = event);
}

static anys_status wait_event(anys_stream *stream, anys_event *event) {
    ANYS_TRY(anys_stream_admit(stream));
    if (anys_observed())
        return wait_observed(stream, event);
    return anys_event_known_complete(event) ? ANYS_OK : wait_current(stream, event);
}

anys_status anys_stream_wait_event(anys_stream *stream, anys_event *event) {
    return ANYS_REPORT_STREAM(stream, wait_event(stream, event));
}

static anys_status wait_for_end(anys_stream *stream, anys_stream *other) {
    anys_thread *self = anys_thread_self();
    if (stream == other)
        return ANYS_OK;
    ANYS_TRY(anys_thread_adopt(self));
    anys_recording *marker;
    ANYS_TRY(anys_record(other, self, 0, &marker));
    anys_status status = wait_for(stream, marker, 0);
    if (status == ANYS_OK)
        remember(stream, self, marker, 0);
    else
        anys_recording_release(marker);
    return status;
}

static anys_status wait_stream(anys_stream *stream, anys_stream *other) {
    ANYS_TRY(anys_stream_admit(stream));
    ANYS_REQUIRE(other);
    ANYS_TRY(anys_stream_admit(other));
    ANYS_RETURN_OBSERVED(wait_for_end(stream, other), .kind = ANYS_ACTION_WAIT_STREAM,
                         .flags = stream == other ? ANYS_ACTION_FLAG_CACHED : 0, .stream = stream,
                         .other = other);
}

anys_status anys_stream_wait_stream(anys_stream *stream, anys_stream *other) {
    return ANYS_REPORT_STREAM(stream, wait_stream(stream, other));
}
