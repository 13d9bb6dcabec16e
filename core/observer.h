/* Showing actions to observers. */
#ifndef ANYS_CORE_OBSERVER_H
#define ANYS_CORE_OBSERVER_H

#include <anystream/observer.h>

#include <stdatomic.h>
#include <stdbool.h>

/* A bit for each place that holds an observer. */
extern __attribute__((visibility("hidden"))) _Atomic uint32_t anys_observer_places;

static inline bool anys_observed(void) {
    return __builtin_expect(atomic_load_explicit(&anys_observer_places, memory_order_relaxed), 0);
}

typedef struct anys_sighting {
    anys_action action;
    uint64_t newest; /* the last observer's id at `before`; 0 if nobody was shown */
} anys_sighting;

/* Fills in the action's size, and the ids and device of the objects that it names. Observers may
 * call the API, so no recording may be held by a hazard slot alone across these. */
void anys_observe_before(anys_sighting *sighting);

/* Returns `result`, with its cause kept. */
anys_status anys_observe_after(const anys_sighting *sighting, anys_status result);

/* Both at once, for what has already happened. */
void anys_observe_done(anys_sighting *sighting);

/* The other arguments of these are designated initialisers of an anys_action. */
#define ANYS_OBSERVE_DONE(...)                                  \
    do {                                                        \
        if (anys_observed())                                    \
            anys_observe_done(&(anys_sighting){{__VA_ARGS__}}); \
    } while (0)

#define ANYS_RETURN_SHOWN(call, ...)                  \
    do {                                              \
        anys_sighting sighting = {{__VA_ARGS__}};     \
        anys_observe_before(&sighting);               \
        return anys_observe_after(&sighting, (call)); \
    } while (0)

/* `call` stands twice, so that a call that nobody observes takes one branch. */
#define ANYS_RETURN_OBSERVED(call, ...)       \
    do {                                      \
        if (!anys_observed())                 \
            return (call);                    \
        ANYS_RETURN_SHOWN(call, __VA_ARGS__); \
    } while (0)

/* Whether this thread is in an observer's function. */
bool anys_observing(void);

/* The public calls, leaving the last error alone. */
anys_status anys_observer_attach_unreported(const anys_observer *observer, uint64_t *id);
anys_status anys_observer_detach_unreported(uint64_t id);

#endif
