#include "core/awaited.h"

#include "core/recording.h"

#include <stdlib.h>

#define MIN_ROOM 8

static anys_awaited_entry *place_of(const anys_awaited *awaited, uint64_t source) {
    uint32_t mask = awaited->room - 1;
    uint32_t index = (uint32_t)(source * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
    while (awaited->entries[index].source && awaited->entries[index].source != source)
        index = (index + 1) & mask;
    return &awaited->entries[index];
}

static bool is_pending(const anys_awaited_entry *entry) {
    return anys_recording_can_ask(entry->recording) &&
           anys_recording_poll(entry->recording) == ANYS_PENDING;
}

/* Keeps only what is surely pending, at a quarter of the room, so that the queries stay a constant
 * cost for each wait. Out of memory, it keeps nothing. */
static void rebuild(anys_awaited *awaited, uint32_t more) {
    anys_awaited_entry *old = awaited->entries;
    uint32_t old_room = awaited->room, needed = more;
    for (uint32_t i = 0; i < old_room; i++) {
        awaited->forgetful |= old[i].source && !anys_recording_can_ask(old[i].recording);
        if (is_pending(&old[i]))
            needed++;
        else
            old[i].source = 0;
    }
    uint32_t room = MIN_ROOM;
    while (room < 4 * needed)
        room *= 2;
    awaited->entries = needed ? calloc(room, sizeof *old) : NULL;
    awaited->room = awaited->entries ? room : 0;
    awaited->forgetful |= needed && !awaited->entries;
    awaited->count = awaited->entries ? needed - more : 0;
    for (uint32_t i = 0; i < old_room; i++) {
        if (old[i].source && awaited->entries)
            *place_of(awaited, old[i].source) = old[i];
        else
            anys_recording_release(old[i].recording);
    }
    free(old);
}

__attribute__((noinline)) static anys_recording *add(anys_awaited *awaited,
                                                     anys_awaited_entry wait) {
    if (4 * (awaited->count + 1) > 3 * awaited->room)
        rebuild(awaited, 1);
    if (!awaited->room)
        return wait.recording;
    wait.first = wait.latest;
    *place_of(awaited, wait.source) = wait;
    awaited->count++;
    return NULL;
}

void anys_awaited_note(anys_awaited *awaited, anys_thread *self, anys_awaited_entry wait) {
    anys_recording *dropped = wait.recording;
    anys_lock_acquire(&awaited->lock);
    anys_awaited_entry *entry = awaited->room ? place_of(awaited, wait.source) : NULL;
    if (!entry || !entry->source) {
        dropped = add(awaited, wait);
    } else if (!entry->recording ||
               (wait.recording && entry->recording->position < wait.recording->position)) {
        dropped = entry->recording;
        wait.first = entry->first;
        *entry = wait;
    }
    anys_lock_release(&awaited->lock);
    if (dropped)
        anys_recording_release_on(self, dropped);
}

bool anys_awaited_visit(anys_awaited *awaited, uint32_t effort,
                        void (*visit)(const anys_awaited_entry *, void *), void *user) {
    anys_lock_acquire(&awaited->lock);
    bool all = awaited->room <= effort && !awaited->forgetful;
    for (uint32_t i = 0; i < awaited->room && i < effort; i++) {
        anys_awaited_entry entry = awaited->entries[i];
        entry.recording = anys_recording_can_ask(entry.recording) ? entry.recording : NULL;
        if (entry.source && (!entry.recording || is_pending(&entry)))
            visit(&entry, user);
    }
    anys_lock_release(&awaited->lock);
    return all;
}

void anys_awaited_clear(anys_awaited *awaited) {
    anys_lock_acquire(&awaited->lock);
    for (uint32_t i = 0; i < awaited->room; i++)
        anys_recording_release(awaited->entries[i].recording);
    free(awaited->entries);
    awaited->entries = NULL;
    awaited->count = awaited->room = 0;
    awaited->forgetful = false;
    anys_lock_release(&awaited->lock);
}

void anys_awaited_settle(anys_awaited *awaited) {
    anys_lock_acquire(&awaited->lock);
    rebuild(awaited, 0);
    awaited->forgetful = false;
    anys_lock_release(&awaited->lock);
}
