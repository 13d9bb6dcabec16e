/* A thread counts up as it enters and leaves the observers, on a cache line of its own. So threads
 * share no lock, and a detacher waits out those that it finds inside. */
#include "core/observer.h"

#include "core/event.h"
#include "core/sized.h"
#include "core/stream.h"

#include <inttypes.h>

_Atomic uint32_t anys_observer_places;

/* A place changes only while its bit is clear, and no thread that saw the bit is inside. */
static struct place {
    anys_observer observer;
    uint64_t id; /* 0 if it is free */
} places[ANYS_MAX_OBSERVERS];

static _Atomic uint64_t last_id;

static bool is_inside(const anys_hazards *hazards) {
    return atomic_load_explicit(&hazards->observations, memory_order_relaxed) & 1;
}

bool anys_observing(void) {
    const anys_hazards *hazards = anys_thread_self()->hazards;
    return hazards && is_inside(hazards);
}

/* `result` is NULL for `before`. */
static inline void show(anys_hazards *mine, const anys_sighting *sighting,
                        const anys_status *result) {
    uint64_t count = atomic_load_explicit(&mine->observations, memory_order_relaxed);
    atomic_store(&mine->observations, count + 1);
    for (uint32_t rest = atomic_load(&anys_observer_places); rest; rest &= rest - 1) {
        const struct place *place = &places[__builtin_ctz(rest)];
        const anys_observer *observer = &place->observer;
        if (place->id > sighting->newest)
            continue;
        if (!result && observer->before)
            observer->before(&sighting->action, observer->user);
        else if (result && observer->after)
            observer->after(&sighting->action, *result, observer->user);
    }
    atomic_store_explicit(&mine->observations, count + 2, memory_order_release);
}

void anys_observe_before(anys_sighting *sighting) {
    anys_thread *self = anys_thread_self();
    if (anys_thread_adopt(self) < 0 || is_inside(self->hazards))
        return;
    anys_action *action = &sighting->action;
    action->size = sizeof *action;
    action->flags |= self->measuring ? ANYS_ACTION_FLAG_MEASURED : 0;
    if (action->event) {
        action->event_id = action->event->id;
        action->device = anys_event_owner(action->event);
    }
    if (action->stream) {
        action->stream_id = action->stream->id;
        action->device = action->stream->device;
    }
    if (action->other)
        action->other_id = action->other->id;
    sighting->newest = atomic_load_explicit(&last_id, memory_order_acquire);
    show(self->hazards, sighting, NULL);
}

__attribute__((noinline)) static void
show_failure(anys_hazards *mine, const anys_sighting *sighting, anys_status failure) {
    char cause[ANYS_CAUSE_BYTES];
    memcpy(cause, anys_cause(), sizeof cause);
    show(mine, sighting, &failure);
    anys_note_cause("%s", cause);
}

anys_status anys_observe_after(const anys_sighting *sighting, anys_status result) {
    anys_hazards *mine = anys_thread_self()->hazards; /* NULL in a child forked meanwhile */
    if (!sighting->newest || !mine)
        return result;
    if (result < 0)
        show_failure(mine, sighting, result);
    else
        show(mine, sighting, &result);
    return result;
}

/* A release may be part of the clean-up after a failure, whose cause must stay. */
void anys_observe_done(anys_sighting *sighting) {
    char cause[ANYS_CAUSE_BYTES];
    size_t bytes = strlen(anys_cause()) + 1;
    memcpy(cause, anys_cause(), bytes);
    anys_observe_before(sighting);
    anys_observe_after(sighting, ANYS_OK);
    if (memcmp(cause, anys_cause(), bytes) != 0)
        anys_note_cause("%s", cause);
}

static size_t find_place(uint64_t id) {
    size_t index = 0;
    while (index < ANYS_MAX_OBSERVERS && places[index].id != id)
        index++;
    return index;
}

anys_status anys_observer_attach_unreported(const anys_observer *observer, uint64_t *id) {
    ANYS_REQUIRE(observer);
    ANYS_REQUIRE(id);
    anys_observer copy;
    ANYS_TRY(anys_sized_read(&copy, sizeof copy, observer));
    anys_process_lock();
    size_t index = find_place(0);
    if (index < ANYS_MAX_OBSERVERS) {
        *id = atomic_load(&last_id) + 1;
        places[index] = (struct place){copy, *id};
        /* The bit first, so that whoever counts this id as attached also finds its place. */
        atomic_fetch_or(&anys_observer_places, 1U << index);
        atomic_fetch_add(&last_id, 1);
    }
    anys_process_unlock();
    return index < ANYS_MAX_OBSERVERS
               ? ANYS_OK
               : ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the limit of %d observers is reached",
                           ANYS_MAX_OBSERVERS);
}

anys_status anys_observer_attach(const anys_observer *observer, uint64_t *id) {
    anys_first_use();
    return ANYS_REPORT(NULL, anys_observer_attach_unreported(observer, id));
}

static void wait_out_observations(void) {
    for (const anys_hazards *other = anys_hazards_first(); other; other = other->next) {
        uint64_t count = atomic_load(&other->observations);
        for (uint64_t start = anys_now(); count & 1 && atomic_load(&other->observations) == count;)
            anys_back_off(start);
    }
}

anys_status anys_observer_detach_unreported(uint64_t id) {
    if (anys_observing())
        return ANYS_FAIL(ANYS_ERROR_DEADLOCK, "an observer's function cannot wait for observers");
    anys_process_lock();
    uint32_t bit = id ? 1U << find_place(id) : 0;
    bool attached = atomic_fetch_and(&anys_observer_places, ~bit) & bit;
    anys_process_unlock();
    if (!attached)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "no attached observer has the id %" PRIu64,
                         id);
    wait_out_observations();
    anys_process_lock();
    places[__builtin_ctz(bit)].id = 0;
    anys_process_unlock();
    return ANYS_OK;
}

anys_status anys_observer_detach(uint64_t id) {
    return ANYS_REPORT(NULL, anys_observer_detach_unreported(id));
}

const char *anys_action_name(uint32_t kind) {
    static const char *const names[] = {
        [ANYS_ACTION_STREAM_CREATE] = "stream create",
        [ANYS_ACTION_STREAM_RELEASE] = "stream release",
        [ANYS_ACTION_EVENT_CREATE] = "event create",
        [ANYS_ACTION_EVENT_RELEASE] = "event release",
        [ANYS_ACTION_RECORD] = "record",
        [ANYS_ACTION_SIGNAL] = "signal",
        [ANYS_ACTION_WAIT_EVENT] = "wait event",
        [ANYS_ACTION_WAIT_STREAM] = "wait stream",
        [ANYS_ACTION_EVENT_SYNCHRONIZE] = "event synchronize",
        [ANYS_ACTION_WAIT_ANY] = "wait any",
        [ANYS_ACTION_STREAM_SYNCHRONIZE] = "stream synchronize",
        [ANYS_ACTION_DEVICE_SYNCHRONIZE] = "device synchronize",
        [ANYS_ACTION_ALLOCATE] = "allocate",
        [ANYS_ACTION_FREE] = "free",
        [ANYS_ACTION_COPY] = "copy",
        [ANYS_ACTION_FILL] = "fill",
        [ANYS_ACTION_LAUNCH] = "launch",
        [ANYS_ACTION_CALL] = "call",
        [ANYS_ACTION_RANGE_BEGIN] = "range begin",
        [ANYS_ACTION_RANGE_END] = "range end",
    };
    return kind < ANYS_COUNT(names) ? names[kind] : NULL;
}
