/* Waiting for any or all of many events, on the caller's thread. */
#include "core/event.h"
#include "core/observer.h"
#include "core/tally.h"
#include "core/tracks.h"
#include "core/wait.h"

#include <anystream/notify.h>

#include <stdlib.h>

/* The caller's next step waits on this, so from 80 ms on, naps stay within 1% of the wait. */
static uint64_t longest_nap_ns(uint64_t waited_ns) {
    return waited_ns < 80 * ANYS_MILLISECOND ? 800 * ANYS_MICROSECOND : waited_ns / 100;
}

typedef struct group {
    anys_tracked *members; /* in the caller's order */
    size_t count;
    anys_tracks tracks;
    anys_tracked *first_ended;
    anys_status first_answer;
} group;

static anys_status blame(size_t index, anys_status status) {
    return status < 0 ? ANYS_FAIL(status, "event %zu: %s", index, anys_cause()) : status;
}

/* Call scatter even if this fails. */
static anys_status gather(group *events, anys_event *const *given, size_t count) {
    events->members = calloc(count, sizeof *events->members);
    if (!events->members)
        return ANYS_FAIL_NO_MEMORY();
    while (events->count < count) {
        size_t index = events->count;
        anys_recording **recording = &events->members[index].recording;
        ANYS_TRY(blame(index, anys_event_keep_recording(given[index], recording)));
        events->count++;
        if (atomic_load(&(*recording)->reached) == ANYS_PENDING)
            ANYS_TRY(blame(index, anys_context_admit(anys_recording_context(*recording))));
    }
    return ANYS_OK;
}

static void scatter(group *events) {
    anys_tracks_free(&events->tracks);
    for (size_t i = 0; i < events->count; i++)
        anys_recording_release(events->members[i].recording);
    free(events->members);
}

static void note_ended(anys_tracked *member, anys_status outcome, void *user) {
    group *events = user;
    if (!events->first_ended) {
        events->first_ended = member;
        events->first_answer = outcome;
    }
}

static anys_status await_any(group *events, anys_wait wait) {
    const anys_thread *self = anys_thread_self();
    bool can_end = !self->calling.stream_id;
    for (size_t i = 0; i < events->count; i++) {
        ANYS_TRY(anys_tracks_add(&events->tracks, &events->members[i]));
        can_end |= events->members[i].recording->stream_id != self->calling.stream_id;
    }
    anys_sweep sweep = {anys_recording_poll, note_ended, events};
    while (!anys_tracks_sweep(&events->tracks, &sweep)) {
        if (!can_end)
            return ANYS_FAIL_OWN_STREAM();
        uint64_t waited = anys_now() - wait.start;
        ANYS_TRY(anys_wait_check(&wait, waited));
        if (waited >= wait.timeout_ns)
            return anys_wait_timed_out_at(&wait, anys_recording_place(events->members->recording));
        sweep.probe = waited >= ANYS_POLL_NS || wait.sleep_at_once;
        if (sweep.probe)
            anys_nap(waited, anys_min(wait.timeout_ns - waited, longest_nap_ns(waited)));
        else
            anys_spin(waited);
    }
    return ANYS_OK;
}

static anys_status await_any_observed(group *all, anys_event *const *events, anys_wait wait) {
    if (!anys_observed())
        return await_any(all, wait);
    anys_sighting sighting = {{.kind = ANYS_ACTION_WAIT_ANY}};
    anys_observe_before(&sighting);
    anys_status status = await_any(all, wait);
    if (status == ANYS_OK) {
        anys_event *ended = events[all->first_ended - all->members];
        sighting.action.event = ended;
        sighting.action.event_id = ended->id;
        sighting.action.device = anys_event_owner(ended);
    }
    return anys_observe_after(&sighting, status);
}

/* Asks again, for the cause. A query that fails is the call's failure: the work may still run. */
static anys_status read_outcome(const group *all, anys_status *outcome) {
    anys_recording *recording = all->first_ended->recording;
    size_t ended = (size_t)(all->first_ended - all->members);
    anys_status status = anys_recording_reach(recording);
    anys_status answer = status == ANYS_PENDING ? all->first_answer : status;
    if (anys_query_failed(recording, answer))
        return blame(ended, answer);
    if (status == ANYS_OK && recording->verdict)
        status = anys_recording_judge(recording);
    /* A pinned one can be pending once more, but it did end. */
    *outcome = status < 0 ? blame(ended, status) : ANYS_OK;
    return ANYS_OK;
}

static bool all_blocking(anys_event *const *events, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(events[i]->flags & ANYS_EVENT_BLOCKING))
            return false;
    return true;
}

static anys_status wait_any(anys_event *const *events, size_t count, uint64_t timeout_ns,
                            size_t *index, anys_status *outcome) {
    ANYS_REQUIRE(events);
    ANYS_REQUIRE(index);
    ANYS_REQUIRE(outcome);
    if (!count)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "count is 0, so no event can end");
    uint64_t start = anys_now();
    group all = {0};
    anys_status status = gather(&all, events, count);
    if (status == ANYS_OK)
        status = await_any_observed(&all, events,
                                    (anys_wait){timeout_ns, start, all_blocking(events, count)});
    if (status == ANYS_OK && (status = read_outcome(&all, outcome)) == ANYS_OK) {
        size_t ended = (size_t)(all.first_ended - all.members);
        anys_report(*outcome, "anys_event_wait_any", anys_event_owner(events[ended]), NULL);
        *index = ended;
    }
    scatter(&all);
    return status;
}

anys_status anys_event_wait_any(anys_event *const *events, size_t count, uint64_t timeout_ns,
                                size_t *index, anys_status *outcome) {
    return ANYS_REPORT(NULL, wait_any(events, count, timeout_ns, index, outcome));
}

static anys_status await_one(anys_event *event, anys_recording *recording, anys_wait wait) {
    wait.sleep_at_once = event->flags & ANYS_EVENT_BLOCKING;
    ANYS_RETURN_OBSERVED(anys_recording_wait(recording, anys_thread_self(), wait),
                         .kind = ANYS_ACTION_EVENT_SYNCHRONIZE,
                         .flags = anys_event_known_complete(event) ? ANYS_ACTION_FLAG_CACHED : 0,
                         .event = event);
}

static anys_status await_all(const group *all, anys_event *const *events, anys_wait wait) {
    size_t failed = all->count;
    for (size_t i = 0; i < all->count; i++) {
        anys_recording *recording = all->members[i].recording;
        anys_status status = await_one(events[i], recording, wait);
        /* The wait's own failure and not the recording's, unless that gives the same. */
        if (status == ANYS_ERROR_TIMEOUT ||
            (status < 0 && anys_recording_poll(recording) != status))
            return blame(i, status);
        if (status < 0 && i < failed)
            failed = i;
    }
    return failed < all->count ? blame(failed, anys_recording_poll(all->members[failed].recording))
                               : ANYS_OK;
}

static anys_status wait_all(anys_event *const *events, size_t count, uint64_t timeout_ns) {
    if (!count)
        return ANYS_OK;
    ANYS_REQUIRE(events);
    anys_wait wait = {timeout_ns, anys_now()};
    group all = {0};
    anys_status status = gather(&all, events, count);
    if (status == ANYS_OK)
        status = await_all(&all, events, wait);
    scatter(&all);
    return status;
}

anys_status anys_event_wait_all(anys_event *const *events, size_t count, uint64_t timeout_ns) {
    return ANYS_REPORT(NULL, wait_all(events, count, timeout_ns));
}
