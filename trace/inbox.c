#include "trace/inbox.h"

#include "support/prefetch.h"

#include <stdlib.h>
#include <string.h>

#define ROOM ((size_t)2 << 20)
#define PREFETCH_BYTES 512
/* A writer that takes longer is stuck, on the disk or in a driver. */
#define PATIENCE_NS (250 * ANYS_MILLISECOND)

anys_status anys_inbox_open(anys_inbox *inbox, anys_job *writer) {
    *inbox = (anys_inbox){.writer = writer,
                          .filling.bytes = malloc(ROOM + PREFETCH_BYTES),
                          .taken.bytes = malloc(ROOM + PREFETCH_BYTES)};
    sem_init(&inbox->bell, 0, 0);
    if (inbox->filling.bytes && inbox->taken.bytes)
        return ANYS_OK;
    anys_inbox_close(inbox);
    return ANYS_FAIL_NO_MEMORY();
}

void anys_inbox_close(anys_inbox *inbox) {
    free(inbox->filling.bytes);
    free(inbox->taken.bytes);
    inbox->filling = inbox->taken = (anys_notes){0};
}

static anys_status attend_locked(anys_inbox *inbox) {
    anys_status status = inbox->attended ? ANYS_OK : anys_workers_start(inbox->writer);
    inbox->attended = status == ANYS_OK;
    return status;
}

anys_status anys_inbox_ring(anys_inbox *inbox) {
    anys_lock_acquire(&inbox->lock);
    sem_post(&inbox->bell);
    anys_status status = attend_locked(inbox);
    anys_lock_release(&inbox->lock);
    return status;
}

/* Called and returns locked. Once a note is lost, all are until the next take, which marks the gap.
 */
__attribute__((noinline)) static bool await_room(anys_inbox *inbox, size_t size) {
    sem_post(&inbox->bell);
    for (uint64_t start = anys_now(); !inbox->filling.lost && anys_now() - start < PATIENCE_NS;) {
        if (inbox->filling.used + size <= ROOM)
            return true;
        anys_lock_release(&inbox->lock);
        anys_back_off(start);
        anys_lock_acquire(&inbox->lock);
    }
    return false;
}

void anys_inbox_put(anys_inbox *inbox, const anys_note *note, const char *name, const char *label) {
    size_t size = anys_note_size(note);
    anys_lock_acquire(&inbox->lock);
    if (!inbox->attended)
        attend_locked(inbox);
    bool room =
        !inbox->filling.lost && (inbox->filling.used + size <= ROOM || await_room(inbox, size));
    if (room) {
        anys_note *copy = (anys_note *)(inbox->filling.bytes + inbox->filling.used);
        char *text = (char *)(copy + 1);
        *copy = *note;
        if (note->name_bytes)
            memcpy(text, name, note->name_bytes);
        if (note->label_bytes)
            memcpy(text + note->name_bytes, label, note->label_bytes);
        inbox->filling.used += size;
        /* The writer had these lines last. */
        for (size_t ahead = 0; ahead < size; ahead += ANYS_CACHE_LINE)
            anys_prefetch_to_write((char *)copy + PREFETCH_BYTES + ahead);
    } else {
        inbox->filling.lost++;
    }
    anys_lock_release(&inbox->lock);
    if (!room)
        anys_recording_release(note->mark);
}

const anys_notes *anys_inbox_take(anys_inbox *inbox) {
    anys_notes empty = {inbox->taken.bytes};
    anys_lock_acquire(&inbox->lock);
    inbox->taken = inbox->filling;
    inbox->filling = empty;
    anys_lock_release(&inbox->lock);
    return &inbox->taken;
}

void anys_inbox_sleep(anys_inbox *inbox, uint64_t ns) {
    struct timespec until = anys_timespec(anys_now() + ns);
    sem_clockwait(&inbox->bell, CLOCK_MONOTONIC, &until);
    while (sem_trywait(&inbox->bell) == 0)
        continue;
}

bool anys_inbox_leave(anys_inbox *inbox) {
    anys_lock_acquire(&inbox->lock);
    bool idle = !inbox->filling.used && sem_trywait(&inbox->bell) != 0;
    inbox->attended = !idle;
    anys_lock_release(&inbox->lock);
    return idle;
}
