#include "core/manual.h"

#include "core/observer.h"
#include "core/watcher.h"

#include <inttypes.h>
#include <stdlib.h>

/* Outlives the event if the deadline falls just as that is released. */
typedef struct anys_deadline {
    anys_watch watch;
    anys_refs refs;
    anys_verdict *verdict;
    uint64_t timeout_ns;
    atomic_bool signalled;
} deadline;

static atomic_uint pending, excluders;

void anys_manual_exclude(void) {
    for (uint64_t start = anys_now();; anys_back_off(start)) {
        atomic_fetch_add(&excluders, 1);
        /* Not for ever, or a program that always has one pending would never get its memory back.
         */
        if (!atomic_load(&pending) || anys_now() - start > ANYS_SECOND || anys_process_exiting())
            return;
        anys_manual_allow();
    }
}

void anys_manual_allow(void) {
    atomic_fetch_sub(&excluders, 1);
}

bool anys_manual_any_pending(void) {
    return atomic_load(&pending);
}

void anys_manual_after_fork(void) {
    atomic_store(&pending, 0);
    atomic_store(&excluders, 0);
}

/* False if it had been decided. */
static bool conclude(const deadline *limit, anys_status outcome) {
    bool first = anys_verdict_decide(limit->verdict, outcome);
    atomic_fetch_sub(&pending, first);
    return first;
}

static void drop(deadline *limit) {
    if (anys_refs_drop(&limit->refs)) {
        anys_verdict_release(limit->verdict);
        free(limit);
    }
}

static void expire(anys_watch *watch, anys_status outcome) {
    deadline *limit = ANYS_OWNER(watch, deadline, watch);
    conclude(limit, ANYS_FAIL(outcome, "the host did not signal the event within %g ms",
                              (double)limit->timeout_ns / (double)ANYS_MILLISECOND));
    anys_watcher_poke();
    drop(limit);
}

/* False if it had been decided. */
static bool decide(deadline *limit, anys_status outcome) {
    bool first = conclude(limit, outcome);
    if (first && anys_watcher_cancel(&limit->watch))
        atomic_fetch_sub(&limit->refs, 1);
    if (first)
        anys_watcher_poke();
    return first;
}

void anys_manual_abandon(anys_event *event) {
    deadline *limit = anys_event_extra(event)->deadline;
    if (!atomic_load(&limit->signalled))
        decide(limit,
               ANYS_FAIL(ANYS_ERROR_ABANDONED, "the event was released without being signalled"));
    drop(limit);
}

static anys_status arm(anys_event *event, anys_context *context, uint64_t timeout_ns) {
    anys_recording *recording = anys_recording_allocate(&context->pools[0], ANYS_RECORDING_MANUAL);
    deadline *limit = recording ? malloc(sizeof *limit) : NULL;
    anys_verdict *verdict = limit ? anys_verdict_undecided() : NULL;
    if (!verdict) {
        free(limit);
        free(recording);
        return ANYS_FAIL_NO_MEMORY();
    }
    /* Only the first waits out a free, which may be waiting for the others. */
    if (atomic_fetch_add(&pending, 1) == 0)
        for (uint64_t start = anys_now();
             atomic_load(&excluders) && anys_now() - start < ANYS_SECOND;)
            anys_back_off(start);
    bool timed = timeout_ns != ANYS_FOREVER;
    *limit = (deadline){
        .watch.end = expire, .refs = 1 + timed, .verdict = verdict, .timeout_ns = timeout_ns};
    recording->verdict = anys_verdict_retain(verdict);
    atomic_store(&recording->reached, ANYS_OK);
    anys_event_extra(event)->deadline = limit;
    event->flags |= ANYS_EVENT_MANUAL;
    atomic_store(&event->word, (uintptr_t)recording | ANYS_TAG_RECORDED | ANYS_TAG_PINNED);

    anys_status status = timed ? anys_watcher_add(&limit->watch, timeout_ns) : ANYS_OK;
    if (status < 0) {
        /* Ended here, so that its release does not replace the cause. */
        atomic_store(&limit->signalled, true);
        conclude(limit, ANYS_OK);
        atomic_fetch_sub(&limit->refs, 1);
    }
    return status;
}

static anys_status create(anys_device *device, uint64_t timeout_ns, anys_event **event) {
    ANYS_REQUIRE(event);
    anys_context *context;
    anys_event *created;
    ANYS_TRY(anys_context_get(device, &context));
    ANYS_TRY(anys_event_allocate(device, 0, &created));
    return anys_event_finish(created, arm(created, context, timeout_ns), event);
}

anys_status anys_event_create_manual(anys_device *device, uint64_t timeout_ns, anys_event **event) {
    return ANYS_REPORT(device, create(device, timeout_ns, event));
}

static anys_status give_outcome(deadline *limit, anys_status outcome) {
    if (outcome < 0) {
        const char *stated = anys_take_stated_cause(outcome);
        anys_note_cause("the host failed the event with %" PRId32 " (%s)%s%s", outcome,
                        anys_status_name(outcome), *stated ? ": " : "", stated);
    }
    /* A waiter may release the event as soon as it is decided. */
    anys_refs_add(&limit->refs);
    anys_status status = ANYS_OK;
    if (!decide(limit, outcome))
        while ((status = anys_verdict_status(limit->verdict)) == ANYS_PENDING)
            sched_yield();
    drop(limit);
    return status;
}

static anys_status signal_event(anys_event *event, anys_status outcome) {
    ANYS_TRY(anys_event_admit(event));
    if (!(event->flags & ANYS_EVENT_MANUAL))
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                         "the event is not from anys_event_create_manual");
    if (outcome > 0)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                         "the outcome is %" PRId32 ", neither ANYS_OK nor a failure", outcome);
    deadline *limit = anys_event_extra(event)->deadline;
    if (atomic_exchange(&limit->signalled, true))
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the event has been signalled already");
    if (!anys_observed())
        return give_outcome(limit, outcome);
    anys_sighting sighting = {{.kind = ANYS_ACTION_SIGNAL, .event = event}};
    anys_observe_before(&sighting);
    sighting.action.event = NULL;
    return anys_observe_after(&sighting, give_outcome(limit, outcome));
}

anys_status anys_event_signal(anys_event *event, anys_status outcome) {
    const anys_device *device = anys_event_owner(event);
    return ANYS_REPORT(device, signal_event(event, outcome));
}
