/* Making a stream wait for an event, or for another stream. */
#include "core/event.h"
#include "core/record.h"

static anys_status queue_wait(anys_stream *stream, const anys_recording *recording) {
    anys_context *context = stream->context;
    anys_stream_add_work(stream);
    return anys_context_check_queued(
        context,
        context->vtable->stream_wait(context->native, stream->native,
                                     anys_recording_context(recording)->native, recording->native));
}

static anys_status inherit_outcome(anys_stream *stream, anys_recording *recording) {
    return anys_verdict_passed(recording->verdict)
               ? ANYS_OK
               : anys_stream_inherit(stream, recording->verdict);
}

/* For a wait that cannot be queued: it is no loss if the recording is over. */
__attribute__((noinline)) static anys_status wait_if_over(anys_stream *stream,
                                                          anys_recording *recording,
                                                          const anys_thread *self, bool capturing) {
    anys_status status = anys_recording_poll(recording, self);
    if (status == ANYS_PENDING && capturing)
        return ANYS_FAIL(ANYS_ERROR_CAPTURING, "the stream is being captured into a graph, and the "
                                               "event is pending outside that capture");
    if (status == ANYS_PENDING)
        return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED, "the event is pending on %s, another backend",
                         anys_recording_context(recording)->device->name);
    if (status == ANYS_ERROR_DEVICE_FAULT)
        return anys_stream_fail(stream, status);
    bool is_outcome = status == ANYS_OK || status == anys_verdict_status(recording->verdict);
    return is_outcome ? inherit_outcome(stream, recording) : status;
}

__attribute__((always_inline)) static inline anys_status
wait_for(anys_stream *stream, anys_recording *recording, const anys_thread *self) {
    anys_context *source = anys_recording_context(recording);
    anys_status reached = atomic_load_explicit(&recording->reached, memory_order_acquire);
    if (reached == ANYS_OK)
        return inherit_outcome(stream, recording);
    ANYS_TRY(anys_context_admit(source, self));
    bool capturing;
    ANYS_TRY(anys_context_check_queued(stream->context, anys_stream_capturing(stream, &capturing)));

    /* What other code recorded may be in this very capture, which a query would ruin. */
    bool outside_capture = capturing && reached == ANYS_PENDING && recording->stream_id;
    bool faulted = atomic_load_explicit(&source->fault, memory_order_relaxed);
    if (source->backend != stream->context->backend || outside_capture || faulted)
        return wait_if_over(stream, recording, self, capturing);
    if (reached == ANYS_ERROR_CAPTURING && stream->kind == ANYS_STREAM_DEFAULT)
        return ANYS_FAIL(reached,
                         "the event is in a graph capture, which the default stream cannot join");
    /* The wait draws this stream into the event's capture. */
    if (reached == ANYS_ERROR_CAPTURING || !recording->stream_id)
        atomic_store_explicit(&stream->capturable, true, memory_order_relaxed);
    ANYS_TRY(queue_wait(stream, recording));
    return recording->verdict ? inherit_outcome(stream, recording) : ANYS_OK;
}

static anys_status wait_event(anys_stream *stream, anys_event *event) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_stream_admit(stream, self));
    if (anys_event_known_complete(event))
        return ANYS_OK;
    ANYS_TRY(anys_event_admit(event));
    ANYS_TRY(anys_thread_adopt(self));
    uintptr_t word = anys_event_protect(event, self, 0);
    return word & ANYS_TAG_COMPLETE ? ANYS_OK : wait_for(stream, anys_word_recording(word), self);
}

anys_status anys_stream_wait_event(anys_stream *stream, anys_event *event) {
    return ANYS_REPORT_STREAM(stream, wait_event(stream, event));
}

static anys_status wait_stream(anys_stream *stream, anys_stream *other) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_stream_admit(stream, self));
    ANYS_REQUIRE(other);
    ANYS_TRY(anys_stream_admit(other, self));
    if (stream == other)
        return ANYS_OK;
    ANYS_TRY(anys_thread_adopt(self));
    anys_recording *marker;
    ANYS_TRY(anys_record(other, self, 0, &marker));
    anys_status status = wait_for(stream, marker, self);
    anys_recording_release_on(self, marker);
    return status;
}

anys_status anys_stream_wait_stream(anys_stream *stream, anys_stream *other) {
    return ANYS_REPORT_STREAM(stream, wait_stream(stream, other));
}
