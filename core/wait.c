#include "core/wait.h"

#include "core/process.h"

#include <anystream/notify.h>

#define CHECK_NS (20 * ANYS_MILLISECOND)
/* Even a wait that can be woken looks up now and then, for anys_wait_check. */
#define MAX_SLEEP_NS (25 * ANYS_MILLISECOND)

void anys_thread_set_interrupt_check(anys_status (*check)(void *), void *user) {
    anys_thread *self = anys_thread_self();
    self->interrupt_check = check;
    self->interrupt_user = user;
}

static anys_status read_check(anys_status (**check)(void *), void **user) {
    ANYS_REQUIRE(check);
    ANYS_REQUIRE(user);
    const anys_thread *self = anys_thread_self();
    *check = self->interrupt_check;
    *user = self->interrupt_user;
    return ANYS_OK;
}

anys_status anys_thread_interrupt_check(anys_status (**check)(void *), void **user) {
    return ANYS_REPORT(NULL, read_check(check, user));
}

anys_status anys_wait_check(anys_wait *wait, uint64_t waited_ns) {
    if (wait->background && anys_process_exiting())
        return ANYS_FAIL_EXITING();
    anys_workers_retry();
    if (waited_ns - wait->checked_ns < CHECK_NS)
        return ANYS_OK;
    wait->checked_ns = waited_ns;
    const anys_thread *self = anys_thread_self();
    anys_status status =
        self->interrupt_check ? self->interrupt_check(self->interrupt_user) : ANYS_OK;
    return status < 0 ? ANYS_FAIL(status, "the wait was interrupted") : ANYS_OK;
}

anys_status anys_wait_timed_out(const anys_wait *wait) {
    return ANYS_FAIL(ANYS_ERROR_TIMEOUT, "the work is still pending after %g ms",
                     (double)wait->timeout_ns / (double)ANYS_MILLISECOND);
}

anys_status anys_wait_timed_out_at(const anys_wait *wait, anys_place place) {
    anys_wait_timed_out(wait);
    anys_note_stream_and_waits(place);
    return ANYS_ERROR_TIMEOUT;
}

anys_status anys_recording_wait(anys_recording *recording, const anys_thread *self,
                                anys_wait wait) {
    anys_status status;
    while ((status = anys_recording_poll(recording)) == ANYS_PENDING) {
        if (recording->stream_id && recording->stream_id == self->calling.stream_id)
            return ANYS_FAIL_OWN_STREAM();
        uint64_t now = anys_now();
        wait.start = wait.start ? wait.start : now;
        uint64_t waited = now - wait.start;
        ANYS_TRY(anys_wait_check(&wait, waited));
        if (waited >= wait.timeout_ns)
            return anys_wait_timed_out_at(&wait, anys_recording_place(recording));
        const anys_context *context = anys_recording_context(recording);
        bool can_sleep =
            context->vtable->event_sleep && atomic_load(&recording->reached) == ANYS_PENDING;
        /* A backend that can wake us loses little by sleeping early. */
        if (waited < (can_sleep ? ANYS_BRIEF_POLL_NS : ANYS_POLL_NS) && !wait.sleep_at_once)
            anys_spin(waited);
        else if (can_sleep)
            context->vtable->event_sleep(context->native, recording->native,
                                         anys_min(wait.timeout_ns - waited, MAX_SLEEP_NS));
        else
            anys_nap(waited, wait.timeout_ns - waited);
    }
    return status;
}
