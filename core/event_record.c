/* Recording an event. */
#include "core/event.h"
#include "core/observer.h"
#include "core/record.h"
#include "core/tally.h"

/* Fails if the event was pinned meanwhile, so that its native event has missed this record. */
static inline bool publish(anys_event *event, anys_thread *self, uintptr_t word,
                           anys_recording *made) {
    uintptr_t pinned = word & ANYS_TAG_PINNED;
    /* A wait or query often follows. The exchange below is the fence that naming it would need. */
    atomic_store_explicit(&self->hazards->slots[0], made, memory_order_release);
    while (!atomic_compare_exchange_weak(&event->word, &word,
                                         (uintptr_t)made | ANYS_TAG_RECORDED | pinned))
        if ((word & ANYS_TAG_PINNED) != pinned)
            return false;
    if (anys_word_recording(word))
        anys_hazards_retire(self->hazards, anys_word_recording(word));
    return true;
}

__attribute__((noinline)) static anys_status record_pinned(anys_event *event, anys_stream *stream,
                                                           anys_thread *self) {
    uintptr_t word = anys_event_protect(event, self, 0);
    if (anys_is_tally(anys_word_recording(word))) {
        ANYS_TRY(anys_tally_record(anys_event_extra(event)->share, stream));
        atomic_fetch_or(&event->word, ANYS_TAG_RECORDED);
        return ANYS_OK;
    }
    anys_recording *made;
    ANYS_TRY(anys_record_pinned(stream, anys_word_recording(word), event->flags, &made));
    publish(event, self, word, made);
    return ANYS_OK;
}

__attribute__((always_inline)) static inline anys_status record_admitted(anys_event *event,
                                                                         anys_stream *stream) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_thread_adopt(self));
    ANYS_TRY(anys_hazards_reserve(self->hazards));
    uintptr_t word = atomic_load_explicit(&event->word, memory_order_relaxed);
    if (!(word & ANYS_TAG_PINNED)) {
        anys_recording *made = NULL;
        ANYS_TRY(anys_record(stream, self, event->flags, &made));
        if (publish(event, self, word, made))
            return ANYS_OK;
        anys_recording_release(made);
    }
    return record_pinned(event, stream, self);
}

__attribute__((noinline)) static anys_status record_observed(anys_event *event,
                                                             anys_stream *stream) {
    ANYS_RETURN_SHOWN(record_admitted(event, stream), .kind = ANYS_ACTION_RECORD, .stream = stream,
                      .event = event);
}

static anys_status record(anys_event *event, anys_stream *stream) {
    ANYS_TRY(anys_event_admit(event));
    ANYS_TRY(anys_stream_admit(stream));
    if (event->device_slot != stream->device->slot)
        return ANYS_FAIL(ANYS_ERROR_DEVICE_MISMATCH, "the event is of %s, but the stream of %s",
                         anys_event_owner(event)->name, stream->device->name);
    if (event->flags & ANYS_EVENT_MANUAL)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "a manual event is signalled, not recorded");
    return anys_observed() ? record_observed(event, stream) : record_admitted(event, stream);
}

anys_status anys_event_record(anys_event *event, anys_stream *stream) {
    return ANYS_REPORT_EVENT(event, record(event, stream));
}
