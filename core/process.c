#include "core/process.h"

#include "core/backend.h"
#include "core/builtin.h"
#include "core/lent.h"
#include "core/manual.h"
#include "core/share.h"
#include "core/watcher.h"
#include "core/workers.h"
#include "support/backoff.h"

#include <stdlib.h>

/* Enough for a call that is merely running. One stuck behind pending work is left there. */
#define EXIT_GRACE_NS (100 * ANYS_MILLISECOND)

anys_ids anys_stream_ids, anys_event_ids;

static pthread_mutex_t bookkeeping = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool exiting;
static atomic_uint background_calls;

void anys_process_lock(void) {
    pthread_mutex_lock(&bookkeeping);
}

void anys_process_unlock(void) {
    pthread_mutex_unlock(&bookkeeping);
}

/* The parent's objects may be in mid-change, so the child abandons them instead of freeing them. */
static void start_child(void) {
    anys_process_unlock();
    anys_stream_ids.inherited = atomic_load(&anys_stream_ids.last);
    anys_event_ids.inherited = atomic_load(&anys_event_ids.last);
    atomic_store(&background_calls, 0);
    anys_thread_after_fork();
    anys_workers_after_fork();
    anys_watcher_after_fork();
    anys_lent_after_fork();
    anys_manual_after_fork();
    anys_shares_after_fork();
    anys_backends_after_fork();
    anys_built_ins_after_fork();
}

void anys_process_watch_forks(void) {
    pthread_atfork(anys_process_lock, anys_process_unlock, start_child);
}

static void stop_background(void) {
    if (!atomic_load(&exiting))
        anys_built_ins_exit();
    atomic_store(&exiting, true);
    for (uint64_t start = anys_now();
         atomic_load(&background_calls) && anys_now() - start < EXIT_GRACE_NS;)
        anys_back_off(start);
}

void anys_process_watch_exit(void) {
    atexit(stop_background);
}

bool anys_process_exiting(void) {
    return atomic_load(&exiting);
}

bool anys_background_begin(void) {
    atomic_fetch_add(&background_calls, 1);
    if (!atomic_load(&exiting))
        return true;
    anys_background_end();
    return false;
}

void anys_background_end(void) {
    atomic_fetch_sub(&background_calls, 1);
}
