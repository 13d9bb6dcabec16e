/* Fork and exit. */
#ifndef ANYS_CORE_PROCESS_H
#define ANYS_CORE_PROCESS_H

#include "core/error.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Ids only grow, so those at or below `inherited` name objects of a parent process. */
typedef struct anys_ids {
    _Alignas(ANYS_CACHE_LINE) _Atomic uint64_t last;
    _Alignas(ANYS_CACHE_LINE) uint64_t inherited;
} anys_ids;

extern __attribute__((visibility("hidden"))) anys_ids anys_stream_ids, anys_event_ids;

/* Returns the first of `count` new ids. */
static inline uint64_t anys_ids_take(anys_ids *ids, uint64_t count) {
    return atomic_fetch_add_explicit(&ids->last, count, memory_order_relaxed) + 1;
}

#define ANYS_FAIL_INHERITED(what) \
    ANYS_FAIL(ANYS_ERROR_FORKED, "the " what " was made before this process forked")

void anys_process_watch_forks(void);

/* A lock for bookkeeping that a forked child goes on using. Never held across a driver call. */
void anys_process_lock(void);
void anys_process_unlock(void);

/* Call after initialising a driver, so that our exit handler runs before the driver's. */
void anys_process_watch_exit(void);

bool anys_process_exiting(void);

#define ANYS_FAIL_EXITING() ANYS_FAIL(ANYS_ERROR_ABANDONED, "the process is exiting")

/* A library thread calls a driver only between these, and only if the first returns true. */
bool anys_background_begin(void);
void anys_background_end(void);

#endif
