#include "core/recording.h"

#include "core/process.h"

#include <stdlib.h>

/* Even a wait that can be woken looks up now and then, for an exit or a thread that did not start.
 */
#define MAX_SLEEP_NS (50 * ANYS_MILLISECOND)

anys_recording *anys_recording_allocate(anys_pool *pool, uint16_t kind) {
    size_t storage = kind == ANYS_RECORDING_PINNED ? 0 : pool->context->vtable->event_size;
    anys_recording *recording = calloc(1, sizeof *recording + storage);
    if (recording)
        *recording = (anys_recording){.refs = 1,
                                      .reached = ANYS_PENDING,
                                      .kind = kind,
                                      .pool = pool,
                                      .native = recording->storage};
    return recording;
}

static anys_recording *native_owner(const anys_recording *recording) {
    return ANYS_OWNER(recording->native, anys_recording, storage);
}

anys_recording *anys_recording_pin(anys_recording *other) {
    anys_recording *pinned = anys_recording_allocate(other->pool, ANYS_RECORDING_PINNED);
    if (pinned)
        pinned->native = anys_recording_retain(native_owner(other))->native;
    return pinned;
}

void anys_recording_release(anys_recording *recording) {
    while (recording && anys_refs_drop(&recording->refs)) {
        if (recording->verdict)
            anys_verdict_release(recording->verdict);
        uint16_t kind = atomic_load_explicit(&recording->kind, memory_order_relaxed);
        anys_recording *owner = kind == ANYS_RECORDING_PINNED ? native_owner(recording) : NULL;
        if (kind == ANYS_RECORDING_LOCAL)
            anys_recording_context(recording)->vtable->event_destroy(NULL, recording->native);
        if (kind == ANYS_RECORDING_POOLED)
            anys_pool_give(recording);
        else if (kind == ANYS_RECORDING_EXPORTED)
            anys_pool_doom(recording);
        else
            free(recording);
        recording = owner;
    }
}

anys_status anys_recording_unreachable(anys_recording *recording, anys_status reached) {
    if (reached == ANYS_ERROR_CAPTURING)
        return ANYS_FAIL(reached, "the event was recorded in a graph capture, so it marks no work");
    return anys_context_fault(anys_recording_context(recording));
}

anys_status anys_wait_timed_out(const anys_wait *wait) {
    return ANYS_FAIL(ANYS_ERROR_TIMEOUT, "the work is still pending after %g ms",
                     (double)wait->timeout_ns / (double)ANYS_MILLISECOND);
}

anys_status anys_recording_wait(anys_recording *recording, const anys_thread *self,
                                anys_wait wait) {
    anys_status status;
    while ((status = anys_recording_poll(recording)) == ANYS_PENDING) {
        if (recording->stream_id && recording->stream_id == self->calling.stream_id)
            return ANYS_FAIL_OWN_STREAM();
        if (wait.background && anys_process_exiting())
            return ANYS_FAIL_EXITING();
        anys_workers_retry();
        uint64_t now = anys_now();
        wait.start = wait.start ? wait.start : now;
        uint64_t waited = now - wait.start;
        if (waited >= wait.timeout_ns)
            return anys_wait_timed_out(&wait);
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
