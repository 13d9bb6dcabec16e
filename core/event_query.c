/* Querying an event, and waiting for it on the host. */
#include "core/event.h"
#include "core/observer.h"
#include "core/tally.h"
#include "core/wait.h"

/* Not inlined, so that the fast paths need no stack frame. */
__attribute__((noinline)) static anys_status query(anys_event *event) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_event_admit(event));
    ANYS_TRY(anys_thread_adopt(self));
    uintptr_t word = anys_event_protect(event, self, 0);
    anys_status status =
        word & ANYS_TAG_COMPLETE ? ANYS_OK : anys_recording_poll(anys_word_recording(word));
    if (status == ANYS_OK)
        anys_event_set_complete(event, word);
    return status;
}

anys_status anys_event_query(anys_event *event) {
    return anys_event_known_complete(event) ? ANYS_OK : ANYS_REPORT_EVENT(event, query(event));
}

__attribute__((noinline)) anys_status anys_event_await(anys_event *event, uint64_t timeout_ns) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_event_admit(event));
    ANYS_TRY(anys_thread_adopt(self));
    uintptr_t word = anys_event_protect(event, self, 0);
    if (word & ANYS_TAG_COMPLETE)
        return ANYS_OK;
    anys_wait wait = {timeout_ns, .sleep_at_once = event->flags & ANYS_EVENT_BLOCKING};
    anys_recording *recording = anys_word_recording(word), *kept = NULL;
    if (word & ANYS_TAG_PINNED && anys_is_tally(recording))
        ANYS_TRY(anys_tally_freeze(recording, &kept));
    else if (self->interrupt_check) /* it may call us again, and so reuse the slot */
        kept = anys_recording_retain(recording);
    anys_status status = anys_recording_wait(kept ? kept : recording, self, wait);
    if (status == ANYS_OK)
        anys_event_set_complete(event, word);
    if (kept)
        anys_recording_release(kept);
    return status;
}

__attribute__((noinline)) static anys_status await_observed(anys_event *event,
                                                            uint64_t timeout_ns) {
    ANYS_TRY(anys_event_admit(event));
    ANYS_RETURN_SHOWN(anys_event_await(event, timeout_ns), .kind = ANYS_ACTION_EVENT_SYNCHRONIZE,
                      .flags = anys_event_known_complete(event) ? ANYS_ACTION_FLAG_CACHED : 0,
                      .event = event);
}

static inline anys_status synchronize(anys_event *event, uint64_t timeout_ns, const char *call) {
    bool observed = anys_observed();
    if (!observed && anys_event_known_complete(event))
        return ANYS_OK;
    anys_status status =
        observed ? await_observed(event, timeout_ns) : anys_event_await(event, timeout_ns);
    return anys_report(status, call, anys_event_owner(event), NULL);
}

anys_status anys_event_synchronize(anys_event *event) {
    return synchronize(event, ANYS_FOREVER, __func__);
}

anys_status anys_event_synchronize_for(anys_event *event, uint64_t timeout_ns) {
    return synchronize(event, timeout_ns, __func__);
}

anys_status anys_event_keep_recording(anys_event *event, anys_recording **recording) {
    static anys_recording never_recorded = {.refs = 1, .reached = ANYS_OK};
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_event_admit(event));
    ANYS_TRY(anys_thread_adopt(self));
    anys_recording *current = anys_word_recording(anys_event_protect(event, self, 0));
    if (current && anys_is_tally(current))
        return anys_tally_freeze(current, recording);
    if (current && atomic_load(&current->reached) == ANYS_ERROR_CAPTURING)
        return anys_recording_unreachable(current, ANYS_ERROR_CAPTURING);
    *recording = anys_recording_retain(current ? current : &never_recorded);
    return ANYS_OK;
}
