#include "core/hazard.h"

#include "core/recording.h"

#include <stdlib.h>

static _Atomic(anys_hazards *) everyone;

const anys_hazards *anys_hazards_first(void) {
    return atomic_load(&everyone);
}

anys_hazards *anys_hazards_claim(void) {
    for (anys_hazards *hazards = atomic_load(&everyone); hazards; hazards = hazards->next)
        if (!atomic_load(&hazards->claimed) && !atomic_exchange(&hazards->claimed, true))
            return hazards;

    anys_hazards *hazards = aligned_alloc(_Alignof(anys_hazards), sizeof *hazards);
    if (!hazards)
        return NULL;
    static _Atomic uint32_t made;
    *hazards = (anys_hazards){.claimed = true, .number = ++made, .next = atomic_load(&everyone)};
    while (!atomic_compare_exchange_weak(&everyone, &hazards->next, hazards))
        continue;
    return hazards;
}

static void drop_unnamed(anys_hazards *mine) {
    size_t kept = 0;
    for (anys_hazards *other = atomic_load(&everyone); other; other = other->next) {
        for (int slot = 0; slot < ANYS_HAZARD_SLOTS; slot++) {
            anys_recording *named = atomic_load(&other->slots[slot]);
            for (size_t i = kept; named && i < mine->retired_count; i++) {
                if (mine->retired[i] == named) {
                    mine->retired[i] = mine->retired[kept];
                    mine->retired[kept++] = named;
                }
            }
        }
    }
    for (anys_thread *self = anys_thread_self(); mine->retired_count > kept;)
        anys_recording_release_on(self, mine->retired[--mine->retired_count]);
}

anys_status anys_hazards_make_room(anys_hazards *hazards) {
    drop_unnamed(hazards);
    if (2 * hazards->retired_count < hazards->retired_room)
        return ANYS_OK;
    size_t room = hazards->retired_room + ANYS_MAX_CACHED / 2;
    anys_recording **retired = reallocarray(hazards->retired, room, sizeof(anys_recording *));
    if (!retired)
        return ANYS_FAIL_NO_MEMORY();
    hazards->retired = retired;
    hazards->retired_room = room;
    return ANYS_OK;
}

void anys_hazards_give_up(anys_hazards *hazards) {
    for (int slot = 0; slot < ANYS_HAZARD_SLOTS; slot++)
        atomic_store(&hazards->slots[slot], NULL);
    drop_unnamed(hazards);
    /* The thread may have ended inside an observer's function. */
    atomic_fetch_add(&hazards->observations, atomic_load(&hazards->observations) & 1);
    atomic_store(&hazards->claimed, false);
}

void anys_hazards_after_fork(void) {
    for (anys_hazards *hazards = atomic_load(&everyone); hazards; hazards = hazards->next)
        *hazards = (anys_hazards){.next = hazards->next, .number = hazards->number};
}
