/* Notes on their way from the program's threads to the writer, in one order. */
#ifndef ANYS_TRACE_INBOX_H
#define ANYS_TRACE_INBOX_H

#include "core/recording.h"

#include <semaphore.h>

/* One call of the witness. */
typedef struct anys_note {
    uint64_t host_ns;
    uint64_t stream_id; /* 0 if the stream's lane shows nothing of it */
    uint64_t subject;   /* the id of the event, or of the stream that is synchronized or awaited */
    uint64_t bytes;
    anys_recording *mark;
    const anys_device *device;
    uint32_t thread;
    uint16_t name_bytes;
    uint8_t label_bytes;
    uint8_t kind; /* ANYS_ACTION_* */
    bool after, failed, mark_lost;
    bool whole;    /* it took no time to speak of, and has no `after` */
    bool of_other; /* the record that a wait for a stream makes on that stream */
} anys_note;

/* In the inbox, a note is followed by its name and then its stream's label, with no zeros. */
static inline const char *anys_note_text(const anys_note *note) {
    return (const char *)(note + 1);
}

typedef struct anys_notes {
    char *bytes;
    size_t used;
    uint64_t lost; /* notes that came after these, and found no room */
} anys_notes;

typedef struct anys_inbox {
    _Alignas(ANYS_CACHE_LINE) anys_lock lock;
    bool attended; /* the writer is running */
    anys_notes filling;
    anys_job *writer;
    _Alignas(ANYS_CACHE_LINE) anys_notes taken;
    sem_t bell;
} anys_inbox;

anys_status anys_inbox_open(anys_inbox *inbox, anys_job *writer);

/* It must be empty. */
void anys_inbox_close(anys_inbox *inbox);

/* Takes over the note's mark. If the inbox is full it waits for the writer, but not for long. */
void anys_inbox_put(anys_inbox *inbox, const anys_note *note, const char *name, const char *label);

/* Has the writer look now. Fails if it is not running and cannot be started. */
anys_status anys_inbox_ring(anys_inbox *inbox);

/* The rest is for the writer. The notes last until the next call. */
const anys_notes *anys_inbox_take(anys_inbox *inbox);
void anys_inbox_sleep(anys_inbox *inbox, uint64_t ns);

/* False if there is more to look at. Otherwise the next note or ring starts the writer again. */
bool anys_inbox_leave(anys_inbox *inbox);

static inline size_t anys_note_size(const anys_note *note) {
    size_t bytes = sizeof *note + note->name_bytes + note->label_bytes;
    return (bytes + _Alignof(anys_note) - 1) & ~(_Alignof(anys_note) - 1);
}

#endif
