/* Recording an event. */
#include "core/event.h"
#include "core/observer.h"
#include "core/record.h"
#include "core/tally.h"

/* Fails if the event has been recorded or pinned since `word` was read, and then leaves the new one
 * there. So whatever replaces a recording was made after that was published, and covers no less. */
static inline bool publish(anys_event *event, const anys_thread *self, uintptr_t *word,
                           anys_recording *made, uintptr_t tags) {
    uintptr_t before = *word | ANYS_TAG_COMPLETE;
    while (!atomic_compare_exchange_weak(&event->word, word,
                                         (uintptr_t)made | ANYS_TAG_RECORDED | tags)) {
        if ((*word | ANYS_TAG_COMPLETE) != before) {
            anys_recording_release(made);
            return false;
        }
    }
    if (anys_word_recording(before))
        anys_hazards_retire(self->hazards, anys_word_recording(before));
    return true;
}

static anys_status record_tally(anys_event *event, anys_stream *stream) {
    ANYS_TRY(anys_tally_record(anys_event_extra(event)->share, stream));
    atomic_fetch_or(&event->word, ANYS_TAG_RECORDED);
    return ANYS_OK;
}

/* The old recording is named, so its address cannot come back as another's.
 *
 * A record that overtakes a second attempt was made wholly within this call, which thus counts as
 * just before it and is over. A pinning is no record, so after that there is one more attempt. */
__attribute__((noinline)) static anys_status
record_with_care(anys_event *event, anys_stream *stream, anys_thread *self, bool again) {
    for (;; again = true) {
        uintptr_t word = anys_event_protect(event, self, 0), pinned = word & ANYS_TAG_PINNED;
        anys_recording *old = anys_word_recording(word), *made = NULL;
        if (pinned && anys_is_tally(old))
            return record_tally(event, stream);
        ANYS_TRY(pinned ? anys_record_pinned(stream, old, event->flags, &made)
                        : anys_record(stream, self, event->flags, &made));
        if (publish(event, self, &word, made, pinned | ANYS_TAG_CONTESTED) ||
            (again && (word & ANYS_TAG_PINNED) == pinned))
            return ANYS_OK;
    }
}

/* Naming the old recording takes a fence, which an event's only recorder can do without: any other
 * thread's record leaves a tag that stays, so the word cannot change and come back. */
static inline bool is_only_recorder(const anys_event *event, const anys_thread *self,
                                    uintptr_t word) {
    return !(word & (ANYS_TAG_PINNED | ANYS_TAG_CONTESTED)) &&
           (!anys_word_recording(word) ||
            atomic_load_explicit(&event->first_recorder, memory_order_relaxed) ==
                self->hazards->number);
}

__attribute__((always_inline)) static inline anys_status record_admitted(anys_event *event,
                                                                         anys_stream *stream) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_thread_adopt(self));
    ANYS_TRY(anys_hazards_reserve(self->hazards));
    uintptr_t word = atomic_load_explicit(&event->word, memory_order_acquire);
    if (!is_only_recorder(event, self, word))
        return record_with_care(event, stream, self, false);
    anys_recording *made = NULL;
    ANYS_TRY(anys_record(stream, self, event->flags, &made));
    /* A wait or query often follows. Publishing is the fence that naming it would need. */
    atomic_store_explicit(&self->hazards->slots[0], made, memory_order_release);
    if (!publish(event, self, &word, made, 0))
        return record_with_care(event, stream, self, true);
    if (!anys_word_recording(word) && self->hazards->number <= UINT8_MAX)
        atomic_store_explicit(&event->first_recorder, (uint8_t)self->hazards->number,
                              memory_order_relaxed);
    return ANYS_OK;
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
