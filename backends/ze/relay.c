/* A relay with errands is either run by a job of its own or, while it has to wait, left with the
 * one watcher. So only functions that are running cost a thread, and none holds up another. */
#include "backends/ze/relay.h"

#include "backends/ze/exit.h"

#include <stdlib.h>

struct xpu_relay {
    anys_job job;
    anys_lock lock;
    xpu_errand *first, *last;
    bool released;
    xpu_relay *next_watched;
};

static void watch(anys_job *job);

static struct {
    anys_job job;
    anys_lock lock;
    xpu_relay *arrivals;
    bool running;
    /* The job's own. */
    xpu_relay *watched;
    uint64_t quiet_since;
} watcher = {.job.run = watch};

/* ANYS_PENDING for ever once the process is exiting. Short of a fault, a failed query says nothing
 * of the work ahead, so the errand goes on waiting. */
static anys_status query_first(const xpu_relay *relay) {
    if (!xpu_background_begin())
        return ANYS_PENDING;
    anys_status status = xpu_signal_query(relay->first->awaited);
    xpu_background_end();
    return status == ANYS_OK || status == ANYS_ERROR_DEVICE_FAULT ? status : ANYS_PENDING;
}

/* False if nothing is left to watch. */
static bool admit_arrivals(void) {
    anys_lock_acquire(&watcher.lock);
    for (xpu_relay *relay; (relay = watcher.arrivals);) {
        watcher.arrivals = relay->next_watched;
        relay->next_watched = watcher.watched;
        watcher.watched = relay;
        watcher.quiet_since = anys_now();
    }
    bool running = watcher.running = watcher.watched;
    anys_lock_release(&watcher.lock);
    return running;
}

/* On a library thread, starting a job cannot fail. */
static void watch(anys_job *job) {
    while (!xpu_exiting() && admit_arrivals()) {
        for (xpu_relay **link = &watcher.watched, *relay; (relay = *link);) {
            if (query_first(relay) == ANYS_PENDING) {
                link = &relay->next_watched;
                continue;
            }
            *link = relay->next_watched;
            anys_host->start(&relay->job);
            watcher.quiet_since = anys_now();
        }
        anys_back_off(watcher.quiet_since);
        if (anys_host->jobs_waiting()) {
            anys_host->start(job);
            return;
        }
    }
}

static void leave_with_watcher(xpu_relay *relay) {
    anys_lock_acquire(&watcher.lock);
    relay->next_watched = watcher.arrivals;
    watcher.arrivals = relay;
    bool was_running = watcher.running;
    watcher.running = true;
    anys_lock_release(&watcher.lock);
    if (!was_running)
        anys_host->start(&watcher.job);
}

static anys_status poll_briefly(const xpu_relay *relay) {
    anys_status status;
    for (uint64_t start = anys_now(); (status = query_first(relay)) == ANYS_PENDING;) {
        uint64_t waited = anys_now() - start;
        if (waited > ANYS_BRIEF_POLL_NS || anys_host->jobs_waiting())
            break;
        anys_spin(waited);
    }
    return status;
}

static void discard(xpu_errand *errand) {
    xpu_signal_release(errand->awaited);
    xpu_signal_release(errand->gate);
    free(errand);
}

/* False if it was the last, and the relay is no longer ours to touch. */
static bool finish_first(xpu_relay *relay) {
    xpu_errand *errand = relay->first;
    if (errand->gate)
        xpu_gate_open(errand->gate);
    anys_lock_acquire(&relay->lock);
    bool more = (relay->first = errand->next), released = relay->released;
    anys_lock_release(&relay->lock);
    discard(errand);
    if (!more && released)
        free(relay);
    return more;
}

static void run(anys_job *job) {
    xpu_relay *relay = ANYS_OWNER(job, xpu_relay, job);
    do {
        anys_status status = poll_briefly(relay);
        if (status == ANYS_PENDING) {
            leave_with_watcher(relay);
            return;
        }
        const anys_host_call *call = &relay->first->call;
        call->run(call, status);
    } while (finish_first(relay));
}

xpu_relay *xpu_relay_create(void) {
    xpu_relay *relay = malloc(sizeof *relay);
    if (relay)
        *relay = (xpu_relay){.job.run = run};
    return relay;
}

void xpu_relay_release(xpu_relay *relay) {
    anys_lock_acquire(&relay->lock);
    relay->released = true;
    bool idle = !relay->first;
    anys_lock_release(&relay->lock);
    if (idle)
        free(relay);
}

anys_status xpu_relay_add(xpu_relay *relay, const xpu_errand *errand) {
    xpu_errand *copy = malloc(sizeof *copy);
    if (!copy)
        return ANYS_HOST_NO_MEMORY();
    *copy = (xpu_errand){xpu_signal_retain(errand->awaited), errand->call,
                         errand->gate ? xpu_signal_retain(errand->gate) : NULL};
    anys_lock_acquire(&relay->lock);
    bool was_idle = !relay->first;
    *(was_idle ? &relay->first : &relay->last->next) = copy;
    relay->last = copy;
    anys_lock_release(&relay->lock);
    if (!was_idle)
        return ANYS_OK;
    anys_status status = anys_host->start(&relay->job);
    if (status < 0) {
        relay->first = NULL;
        discard(copy);
    }
    return status;
}
