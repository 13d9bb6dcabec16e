#include "core/record.h"

anys_status anys_record_recover(anys_stream *stream, anys_status status, anys_recording *failed,
                                anys_recording **made) {
    anys_recording_release(failed);
    if (status != ANYS_ERROR_DEVICE_FAULT)
        return status;
    *made = anys_recording_retain(stream->context->faulted);
    return ANYS_OK;
}

static anys_status record_by_flags(anys_stream *stream, uint32_t flags, anys_recording *recording) {
    anys_context *context = stream->context;
    bool capturing = false;
    if (flags & ANYS_EVENT_INTERPROCESS)
        ANYS_TRY(anys_stream_refuse_capturing(stream));
    if (flags & ANYS_EVENT_EXTERNAL)
        ANYS_TRY(anys_stream_capturing(stream, &capturing));
    if (!capturing)
        return anys_record_into(stream, anys_thread_self(), recording);
    return anys_context_check(context, context->vtable->event_record_external(
                                           context->native, recording->native, stream->native));
}

anys_status anys_record_pinned(anys_stream *stream, anys_recording *pinned, uint32_t flags,
                               anys_recording **made) {
    if (anys_recording_context(pinned) != stream->context) {
        ANYS_TRY(anys_context_admit(anys_recording_context(pinned)));
        return ANYS_FAIL(ANYS_ERROR_DEVICE_MISMATCH,
                         "the event is pinned to another context than the stream's");
    }
    anys_recording *recording = anys_recording_pin(pinned);
    if (!recording)
        return ANYS_FAIL_NO_MEMORY();
    anys_status status = record_by_flags(stream, flags, recording);
    if (status == ANYS_ERROR_DEVICE_FAULT) {
        atomic_store(&recording->reached, ANYS_ERROR_DEVICE_FAULT);
    } else if (status < 0) {
        anys_recording_release(recording);
        return status;
    }
    *made = recording;
    return ANYS_OK;
}

anys_status anys_record_marker(anys_stream *stream, uint32_t flags, anys_recording **marker) {
    anys_thread *self = anys_thread_self();
    anys_recording *recording;
    ANYS_TRY(anys_thread_adopt(self));
    ANYS_TRY(anys_recording_take(&stream->context->pools[flags], self, &recording));
    atomic_store_explicit(&recording->reached, ANYS_PENDING, memory_order_relaxed);
    recording->stream_id = 0;
    anys_status status = anys_record_native(stream, recording);
    /* Another thread may just have begun a capture, which a query of the marker would ruin. */
    if (status == ANYS_OK)
        status = anys_stream_refuse_capturing(stream);
    if (status < 0)
        anys_recording_release(recording);
    else
        *marker = recording;
    return status;
}
