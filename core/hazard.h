/* Hazard pointers, which let a thread use an event's recording while another replaces it.
 *
 * A reader names the recording in a slot of its own. The replacer *retires* the event's reference
 * instead of dropping it, and drops it later, once no slot names it. So readers share no cache line
 * and no lock, and a named recording is never reused: a late answer cannot land on a newer one. */
#ifndef ANYS_CORE_HAZARD_H
#define ANYS_CORE_HAZARD_H

#include "core/thread.h"
#include "support/macros.h"

#include <stdatomic.h>

#define ANYS_HAZARD_SLOTS 2
#define ANYS_MAX_RETIRED 32

/* One thread's. It outlives the thread, to serve another. */
typedef struct anys_hazards {
    _Alignas(ANYS_CACHE_LINE) _Atomic(anys_recording *) slots[ANYS_HAZARD_SLOTS];
    struct anys_hazards *next;
    atomic_bool claimed;
    _Alignas(ANYS_CACHE_LINE) uint32_t retired_count;
    anys_recording *retired[ANYS_MAX_RETIRED];
} anys_hazards;

anys_hazards *anys_hazards_claim(void);
void anys_hazards_give_up(anys_hazards *hazards);
void anys_hazards_after_fork(void);

/* Drops the retired references that no slot names, until there is room for one more. */
void anys_hazards_make_room(anys_hazards *hazards);

static inline void anys_hazards_retire(anys_hazards *hazards, anys_recording *recording) {
    if (hazards->retired_count == ANYS_MAX_RETIRED)
        anys_hazards_make_room(hazards);
    hazards->retired[hazards->retired_count++] = recording;
}

static inline void anys_hazards_clear(anys_hazards *hazards, int slot) {
    atomic_store_explicit(&hazards->slots[slot], NULL, memory_order_release);
}

#endif
