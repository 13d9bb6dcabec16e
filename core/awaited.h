/* What a stream has waited for, kept so that a hang can be explained. The latest wait for each
 * other stream stands for the earlier ones, so the table is small however deep the queue. */
#ifndef ANYS_CORE_AWAITED_H
#define ANYS_CORE_AWAITED_H

#include "core/thread.h"
#include "support/lock.h"

typedef struct anys_awaited_entry {
    uint64_t source;           /* a stream's id, or the complement of an event's; 0 if it is free */
    uint64_t event_id;         /* 0 in a wait for a stream */
    anys_recording *recording; /* NULL if it is not ours to ask about later, as a pinned one */
    uint64_t first, latest;    /* the waiter's position at those waits */
} anys_awaited_entry;

/* A hash table. Zero is an empty one. */
typedef struct anys_awaited {
    anys_lock lock; /* held across queries, which never block */
    bool forgetful; /* a wait that may be pending has been dropped */
    uint32_t count, room;
    anys_awaited_entry *entries;
} anys_awaited;

/* Takes over the reference in `wait`, whose `first` is unused. Out of memory, it is not noted. */
void anys_awaited_note(anys_awaited *awaited, anys_thread *self, anys_awaited_entry wait);

/* Calls `visit`, which must not block, on each wait that is not known to be over. It looks at no
 * more than `effort` places of the table, and returns whether it has surely missed none. */
bool anys_awaited_visit(anys_awaited *awaited, uint32_t effort,
                        void (*visit)(const anys_awaited_entry *, void *), void *user);

/* For a stream that is idle, or is being freed. */
void anys_awaited_clear(anys_awaited *awaited);

/* Forgets the waits that are over, for a stream that has just been waited for. */
void anys_awaited_settle(anys_awaited *awaited);

#endif
