/* Hazard pointers, which let a thread use an event's recording while another replaces it.
 *
 * A reader names the recording in a slot of its own. The replacer *retires* the event's reference
 * instead of dropping it, and drops it later, once no slot names it. So readers share no cache line
 * and no lock, and a named recording is never reused: a late answer cannot land on a newer one.
 *
 * A slot keeps its name until the next use, so that using one recording again needs no fence. */
#ifndef ANYS_CORE_HAZARD_H
#define ANYS_CORE_HAZARD_H

#include "core/thread.h"
#include "support/macros.h"

#include <stdatomic.h>

#define ANYS_HAZARD_SLOTS 2

/* One thread's. It outlives the thread, to serve another. */
typedef struct anys_hazards {
    _Alignas(ANYS_CACHE_LINE) _Atomic(anys_recording *) slots[ANYS_HAZARD_SLOTS];
    _Atomic uint64_t observations; /* odd while the thread is in observers' functions */
    struct anys_hazards *next;
    atomic_bool claimed;
    uint32_t number; /* unique, from 1 */
    size_t retired_count, retired_room;
    anys_recording **retired;
} anys_hazards;

/* The list of all, which only grows at its front. */
const anys_hazards *anys_hazards_first(void);

anys_hazards *anys_hazards_claim(void);
void anys_hazards_give_up(anys_hazards *hazards);
void anys_hazards_after_fork(void);

anys_status anys_hazards_make_room(anys_hazards *hazards);

/* Call before replacing a recording, so that retiring it cannot fail. */
static inline anys_status anys_hazards_reserve(anys_hazards *hazards) {
    return hazards->retired_count < hazards->retired_room ? ANYS_OK
                                                          : anys_hazards_make_room(hazards);
}

static inline void anys_hazards_retire(anys_hazards *hazards, anys_recording *recording) {
    hazards->retired[hazards->retired_count++] = recording;
}

#endif
