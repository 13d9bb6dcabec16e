/* The watcher: one thread, alive only while something is watched, that polls recordings and keeps
 * deadlines. While it watches it only queries and writes memory, so a stuck driver cannot stop it.
 */
#ifndef ANYS_CORE_WATCHER_H
#define ANYS_CORE_WATCHER_H

#include "core/tracks.h"

typedef struct anys_watch {
    anys_tracked tracked; /* with no recording, the watch is only a deadline */
    anys_heap_node deadline;
    bool holds_stream; /* a device is waiting for it, so it is polled as keenly as a host wait */
    bool expired;      /* it ended at its deadline, with ANYS_ERROR_TIMEOUT and no cause noted */
    /* Runs once, on the watcher, so it must not block. A failure's cause is noted. */
    void (*end)(struct anys_watch *watch, anys_status outcome);
} anys_watch;

/* The watch must stay alive, and keep its recording alive, until it ends. */
anys_status anys_watcher_add(anys_watch *watch, uint64_t timeout_ns);

/* For a watch with no recording. True if it will now never end. */
bool anys_watcher_cancel(anys_watch *watch);

/* For `end`: has user code run in order with that of the watch's stream. */
void anys_watcher_call_in_order(const anys_watch *watch, anys_job *job);

/* Has the watcher look at once. */
void anys_watcher_poke(void);

/* Blocks until the watcher has let go of every recording that has ended by now. */
anys_status anys_watcher_flush(void);

void anys_watcher_after_fork(void);

#endif
