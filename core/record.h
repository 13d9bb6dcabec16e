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

/* Not an atomic increment, which would cost a tenth of the record. Threads that race can only
 * misplace each other's records, never their own, and a sweep finds what is misplaced. */
static inline uint64_t anys_record_position(anys_stream *stream, anys_thread *self) {
    uint64_t latest = atomic_load_explicit(&stream->position, memory_order_relaxed);
    self->position = 1 + (latest > self->position ? latest : self->position);
    atomic_store_explicit(&stream->position, self->position, memory_order_relaxed);
    return self->position;
}

static inline anys_status anys_record_into(anys_stream *stream, anys_thread *self,
                                           anys_recording *recording) {
    bool capturing;
    ANYS_TRY(anys_stream_capturing(stream, &capturing));
    /* Before the record, so that the verdict covers no call queued behind it. */
    recording->verdict = capturing ? NULL : anys_stream_verdict(stream);
    atomic_store_explicit(&recording->reached, capturing ? ANYS_ERROR_CAPTURING : ANYS_PENDING,
                          memory_order_relaxed);
    recording->stream_id = stream->id;
    recording->position = anys_record_position(stream, self);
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
        status = anys_record_into(stream, self, recording);
    if (status != ANYS_OK)
        return anys_record_recover(stream, status, recording, made);
    *made = recording;
    return ANYS_OK;
}

/* The same, on the native event of `pinned`. */
anys_status anys_record_pinned(anys_stream *stream, anys_recording *pinned, uint32_t flags,
                               anys_recording **made);

/* A recording of the native stream alone, with no verdict, for a caller that may only have borrowed
 * the stream. `flags` is 0 or ANYS_EVENT_TIMING. ANYS_ERROR_CAPTURING if a capture has swallowed
 * it. */
anys_status anys_record_marker(anys_stream *stream, uint32_t flags, anys_recording **marker);

#endif
