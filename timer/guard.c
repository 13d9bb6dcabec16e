#include "timer/guard.h"

#include "core/hold.h"

#include <stdlib.h>

#define PATIENCE_NS (80 * ANYS_MILLISECOND)

struct anys_guard {
    anys_job watchdog; /* frees the guard once it is stopped */
    anys_stream *stream;
    anys_hold *hold;
    pthread_mutex_t mutex;
    pthread_cond_t stopping;
    uint64_t closed_at; /* 0 while it is open */
    bool stopped;
};

/* It never sleeps longer than its patience, so closing the hold need not wake it. */
static void watch(anys_job *job) {
    anys_guard *guard = ANYS_OWNER(job, anys_guard, watchdog);
    pthread_mutex_lock(&guard->mutex);
    while (!guard->stopped) {
        uint64_t now = anys_now();
        if (guard->closed_at && now - guard->closed_at >= PATIENCE_NS) {
            anys_hold_open(guard->hold);
            guard->closed_at = 0;
        }
        struct timespec until =
            anys_timespec((guard->closed_at ? guard->closed_at : now) + PATIENCE_NS);
        pthread_cond_clockwait(&guard->stopping, &guard->mutex, CLOCK_MONOTONIC, &until);
    }
    pthread_mutex_unlock(&guard->mutex);
    pthread_mutex_destroy(&guard->mutex);
    free(guard);
}

anys_status anys_guard_start(anys_stream *stream, anys_guard **guard) {
    anys_hold *hold;
    ANYS_TRY(anys_hold_take(stream->context, &hold));
    anys_guard *started = malloc(sizeof *started);
    if (started)
        *started = (anys_guard){
            {.run = watch}, stream, hold, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    anys_status status = started ? anys_workers_start(&started->watchdog) : ANYS_FAIL_NO_MEMORY();
    if (status < 0) {
        anys_hold_mark(hold, stream);
        anys_hold_give(hold);
        free(started);
        return status;
    }
    if (anys_workers_retry()) {
        anys_guard_stop(started);
        return ANYS_FAIL(ANYS_ERROR_OUT_OF_MEMORY, "cannot start a thread to guard the hold");
    }
    *guard = started;
    return ANYS_OK;
}

anys_status anys_guard_close(anys_guard *guard) {
    ANYS_TRY(anys_hold_close(guard->hold, guard->stream));
    pthread_mutex_lock(&guard->mutex);
    guard->closed_at = anys_now();
    pthread_mutex_unlock(&guard->mutex);
    return ANYS_OK;
}

bool anys_guard_open(anys_guard *guard) {
    pthread_mutex_lock(&guard->mutex);
    bool closed = guard->closed_at;
    if (closed)
        anys_hold_open(guard->hold);
    guard->closed_at = 0;
    pthread_mutex_unlock(&guard->mutex);
    return closed;
}

void anys_guard_stop(anys_guard *guard) {
    anys_hold_mark(guard->hold, guard->stream);
    anys_hold_give(guard->hold);
    pthread_mutex_lock(&guard->mutex);
    guard->stopped = true;
    pthread_cond_signal(&guard->stopping);
    pthread_mutex_unlock(&guard->mutex);
}
