/* Making a recording on a stream. The usual case is inline, since a driver's record is so quick
 * that a few calls would show. */
#ifndef ANYS_CORE_RECORD_H
#define ANYS_CORE_RECORD_H

#include "core/recording.h"
#include "core/stream.h"

static inline anys_status anys_record_native(const anys_stream *stream, anys_recording *recording) {
    anys_context *context = stream->context;
    return anys_context_check(
        context, context->vtable->event_record(context->native, recording->native,
                                               recording->pool->flags, stream->native));
}

static inline anys_status anys_record_into(anys_stream *stream, anys_recording *recording) {
    bool capturing;
    ANYS_TRY(anys_stream_capturing(stream, &capturing));
    /* Before the record, so that the verdict covers no call queued behind it. */
    recording->verdict = capturing ? NULL : anys_stream_verdict(stream);
    atomic_store_explicit(&recording->reached, capturing ? ANYS_ERROR_CAPTURING : ANYS_PENDING,
                          memory_order_relaxed);
    recording->stream_id = stream->id;
    if (recording->pool->flags & ANYS_EVENT_TIMING)
        recording->position =
            atomic_fetch_add_explicit(&stream->timing_records, 1, memory_order_relaxed);
    anys_stream_touch(stream);
    return anys_record_native(stream, recording);
}

/* Releases `failed`. Recording on a faulted device succeeds, with the fault as its outcome. */
anys_status anys_record_recover(anys_stream *stream, anys_status status, anys_recording *failed,
                                anys_recording **made);

/* The stream must be admitted, and the thread adopted. */
__attribute__((always_inline)) static inline anys_status
anys_record(anys_stream *stream, anys_thread *self, uint32_t flags, anys_recording **made) {
    anys_recording *recording = NULL;
    anys_status status =
        anys_recording_take(&stream->context->pools[flags & ANYS_EVENT_TIMING], self, &recording);
    if (status == ANYS_OK)
        status = anys_record_into(stream, recording);
    if (status != ANYS_OK)
        return anys_record_recover(stream, status, recording, made);
    *made = recording;
    return ANYS_OK;
}

/* The same, on the native event of `pinned`. */
anys_status anys_record_pinned(anys_stream *stream, anys_recording *pinned, anys_recording **made);

/* A recording of the native stream alone, with no verdict, for a caller that may only have borrowed
 * the stream. ANYS_ERROR_CAPTURING if a capture has swallowed it. */
anys_status anys_record_marker(anys_stream *stream, anys_recording **marker);

#endif
