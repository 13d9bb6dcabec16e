#include "core/watcher.h"

#include "core/process.h"

#include <anystream/notify.h>

#include <semaphore.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* Completions less than 100 us apart keep it polling. */
#define POLL_NS (150 * ANYS_MICROSECOND)
/* Queries take the driver's lock, so a pause between sweeps keeps launches quick. */
#define PAUSE_NS (2 * ANYS_MICROSECOND)
#define PROBE_NS (20 * ANYS_MILLISECOND)
#define STANDBY_NS ANYS_MILLISECOND

/* Waking a thread for each callback would take longer than all the rest, and a second thread that
 * polled for them would take a second core. So the thread that found them leaves its post to run
 * them, and a sleeping *standby* takes the post if it finds it empty. It never leaves while a hold
 * or a deadline depends on it. */
static struct watcher {
    anys_tracks tracks; /* its lock guards all of this */
    anys_heap deadlines;
    size_t watches, holds;
    anys_job_list callbacks; /* lanes that are ready to run */
    anys_job start, stand_by;
    bool manned, standby, sleeping;
    bool away; /* the post is empty only because its thread is in a callback */
    uint64_t absences;
    int alarm; /* a timer that the standby sleeps on, which can be put off without waking it */
    uint64_t alarm_at, probed_at;
    uint64_t active_at; /* 0 stands for now */
    sem_t wake;
} watcher;

static void lock(void) {
    anys_lock_acquire(&watcher.tracks.lock);
}

static void unlock(void) {
    anys_lock_release(&watcher.tracks.lock);
}

static bool is_urgent(void) {
    return watcher.holds || watcher.deadlines.count;
}

static void end(anys_tracked *tracked, anys_status outcome, void *unused) {
    anys_watch *watch = ANYS_OWNER(tracked, anys_watch, tracked);
    lock();
    anys_heap_remove(&watcher.deadlines, &watch->deadline);
    watcher.watches--;
    watcher.holds -= watch->holds_stream;
    unlock();
    watch->end(watch, outcome);
}

static anys_status give_up(anys_recording *recording) {
    return ANYS_FAIL_EXITING();
}

/* The functions from here to the public ones are called locked, and return so. */

static void expire(uint64_t now) {
    while (watcher.deadlines.count && watcher.deadlines.nodes[0]->key <= now) {
        anys_watch *watch = ANYS_OWNER(watcher.deadlines.nodes[0], anys_watch, deadline);
        anys_heap_remove(&watcher.deadlines, &watch->deadline);
        if (watch->tracked.recording)
            anys_tracks_remove(&watcher.tracks, &watch->tracked);
        watcher.watches--;
        watch->expired = true;
        unlock();
        watch->end(watch, ANYS_ERROR_TIMEOUT);
        lock();
    }
}

/* A deadline counts only if it fell before the sweep, which has then seen its recording pending. */
static void look(void) {
    uint64_t now = anys_now();
    bool probe = now - watcher.probed_at >= PROBE_NS;
    watcher.probed_at = probe ? now : watcher.probed_at;
    unlock();
    bool running = anys_background_begin();
    anys_sweep sweep = {running ? anys_recording_poll : give_up, end, .probe = probe};
    bool any = anys_tracks_sweep(&watcher.tracks, &sweep);
    if (running)
        anys_background_end();
    lock();
    if (any)
        watcher.active_at = 0;
    expire(now);
}

static void hand_over_callbacks(void) {
    for (anys_job *job; (job = anys_job_list_pop(&watcher.callbacks));)
        anys_workers_start(job); /* cannot fail on a worker */
}

static void take_post(void) {
    watcher.manned = true;
    watcher.away = false;
}

static void stand_by(anys_job *job);

/* False if there can be no standby. */
static bool alert_standby(void) {
    if (!watcher.standby) {
        watcher.alarm = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
        if (watcher.alarm < 0)
            return false;
        watcher.standby = true;
        watcher.alarm_at = 0;
        watcher.stand_by.run = stand_by;
        anys_workers_start(&watcher.stand_by);
    }
    uint64_t now = anys_now();
    if (watcher.alarm_at < now + STANDBY_NS / 2) {
        watcher.alarm_at = now + STANDBY_NS;
        timerfd_settime(watcher.alarm, TFD_TIMER_ABSTIME,
                        &(struct itimerspec){.it_value = anys_timespec(watcher.alarm_at)}, NULL);
    }
    return true;
}

/* False if another thread has taken the post meanwhile. */
static bool run_callbacks(void) {
    if (watcher.callbacks.first && (is_urgent() || !alert_standby()))
        hand_over_callbacks();
    if (!watcher.callbacks.first)
        return true;
    watcher.manned = false;
    watcher.away = true;
    uint64_t absence = ++watcher.absences;
    for (anys_job *job; (job = anys_job_list_pop(&watcher.callbacks));) {
        unlock();
        job->run(job);
        lock();
        if (!watcher.away || watcher.absences != absence)
            return false;
    }
    take_post();
    watcher.active_at = 0;
    return true;
}

static void pause_briefly(uint64_t now) {
    unlock();
    sched_yield();
    while (anys_now() - now < PAUSE_NS)
        anys_relax();
    lock();
}

static void sleep_until(uint64_t time) {
    if (watcher.deadlines.count)
        time = anys_min(time, watcher.deadlines.nodes[0]->key);
    struct timespec until = anys_timespec(time);
    watcher.sleeping = true;
    unlock();
    sem_clockwait(&watcher.wake, CLOCK_MONOTONIC, &until);
    lock();
    watcher.sleeping = false;
}

static void keep_watch(void) {
    hand_over_callbacks();
    for (;;) {
        look();
        if (!run_callbacks())
            return;
        uint64_t now = anys_now();
        watcher.active_at = watcher.active_at ? watcher.active_at : now;
        uint64_t idle = now - watcher.active_at;
        if (idle < (watcher.holds ? ANYS_POLL_NS : POLL_NS))
            pause_briefly(now);
        else if (watcher.tracks.count)
            sleep_until(now + anys_nap_ns(watcher.holds ? idle : 4 * idle));
        else if (watcher.deadlines.count)
            sleep_until(now + 3600 * ANYS_SECOND);
        else
            break;
    }
    watcher.manned = false;
}

static void start(anys_job *job) {
    lock();
    keep_watch();
    unlock();
}

static void stand_by(anys_job *job) {
    uint64_t rings;
    ssize_t ignored = read(watcher.alarm, &rings, sizeof rings);
    (void)ignored; /* waking early only hands the post over early */
    lock();
    close(watcher.alarm);
    watcher.standby = false;
    if (watcher.away) {
        take_post();
        keep_watch();
    }
    unlock();
}

/* Sees to it that the watcher will look soon. */
static anys_status call_watcher(bool at_once) {
    if (!watcher.start.run) {
        sem_init(&watcher.wake, 0, 0);
        watcher.start.run = start;
    }
    watcher.active_at = 0;
    if (watcher.sleeping) {
        watcher.sleeping = false;
        sem_post(&watcher.wake);
    } else if (!watcher.manned && (at_once || !watcher.away)) {
        ANYS_TRY(anys_workers_start(&watcher.start));
        take_post();
    }
    return ANYS_OK;
}

static anys_status add(anys_watch *watch, uint64_t timeout_ns) {
    bool timed = timeout_ns != ANYS_FOREVER;
    ANYS_TRY(call_watcher(timed || watch->holds_stream));
    if (timed) {
        uint64_t now = anys_now();
        ANYS_TRY(anys_heap_add(&watcher.deadlines, &watch->deadline,
                               now + anys_min(timeout_ns, UINT64_MAX - now)));
    }
    anys_status status =
        watch->tracked.recording ? anys_tracks_add(&watcher.tracks, &watch->tracked) : ANYS_OK;
    if (status < 0) {
        anys_heap_remove(&watcher.deadlines, &watch->deadline);
        return status;
    }
    watcher.watches++;
    watcher.holds += watch->holds_stream;
    return ANYS_OK;
}

anys_status anys_watcher_add(anys_watch *watch, uint64_t timeout_ns) {
    lock();
    anys_status status = watcher.watches < ANYS_MAX_WATCHES
                             ? add(watch, timeout_ns)
                             : ANYS_FAIL(ANYS_ERROR_OUT_OF_MEMORY,
                                         "the process is at the limit of %d pending notifications, "
                                         "port watches, holds and deadlines",
                                         ANYS_MAX_WATCHES);
    unlock();
    return status;
}

bool anys_watcher_cancel(anys_watch *watch) {
    lock();
    bool listed = watch->deadline.place;
    watcher.watches -= listed;
    anys_heap_remove(&watcher.deadlines, &watch->deadline);
    unlock();
    return listed;
}

void anys_watcher_call_in_order(const anys_watch *watch, anys_job *job) {
    anys_job *runner = anys_lane_add_unstarted(&watch->tracked.track->callbacks, job);
    if (runner) {
        lock();
        anys_job_list_push(&watcher.callbacks, runner);
        unlock();
    }
}

void anys_watcher_poke(void) {
    lock();
    if (watcher.manned)
        call_watcher(false);
    unlock();
}

typedef struct barrier {
    anys_watch watch;
    atomic_bool passed;
} barrier;

static void pass(anys_watch *watch, anys_status outcome) {
    atomic_store(&ANYS_OWNER(watch, barrier, watch)->passed, true);
}

anys_status anys_watcher_flush(void) {
    barrier after_sweep = {.watch.end = pass};
    lock();
    bool needed = !LIST_EMPTY(&watcher.tracks.all);
    anys_status status = needed ? add(&after_sweep.watch, 0) : ANYS_OK;
    unlock();
    if (needed && status == ANYS_OK)
        for (uint64_t start = anys_now(); !atomic_load(&after_sweep.passed); anys_back_off(start))
            anys_workers_retry();
    return status;
}

void anys_watcher_after_fork(void) {
    /* The alarm is left to close on exec, since its number may have been in mid-change. */
    watcher = (struct watcher){0};
}
