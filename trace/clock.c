/* A backend tells only the time between two events, and CUDA's answer coarsens as that grows. So
 * marks are measured from a recent *sighting*: a record on an idle stream of our own, between two
 * readings of the host's clock. */
#include "trace/clock.h"

#include "core/process.h"
#include "support/backoff.h"
#include "trace/fit.h"

#include <stdlib.h>

#define SIGHTING_LIFE_NS (10 * ANYS_MILLISECOND)
#define SIGHTING_PATIENCE_NS (200 * ANYS_MICROSECOND)
/* Without one no mark can be read, and a flush or the exit may be waiting. */
#define FIRST_PATIENCE_NS (500 * ANYS_MILLISECOND)
/* A record blocks while the driver is stuck, so a job makes it, and the writer soon goes on. */
#define JOB_PATIENCE_NS (20 * ANYS_MILLISECOND)
/* The first wakes the device and the caches. */
#define TRIES 4

typedef struct sighting {
    anys_recording *recording;
    uint64_t earliest_ns, latest_ns;
} sighting;

/* Lives as long as the process, as its context does. */
typedef struct device_clock {
    struct device_clock *next;
    anys_context *context;
    anys_job job;
    bool job_out; /* until its result is collected; `latest` stays as it is meanwhile */
    atomic_bool job_done;

    /* The job's. */
    void *stream; /* the backend's, so that no call of the program's sees it */
    bool has_stream;
    sighting late; /* one that has not been reached yet */
    sighting best;
    int64_t best_passed_ns; /* since `latest` */
    anys_status status;

    uint64_t tried_ns;
    anys_recording *latest;
    int64_t latest_device_ns;
    anys_fit fit;
} device_clock;

static device_clock *clocks;

static anys_status find_clock(anys_context *context, device_clock **found) {
    device_clock *clock = clocks;
    while (clock && clock->context != context)
        clock = clock->next;
    if (!clock) {
        clock = calloc(1, sizeof *clock);
        if (!clock)
            return ANYS_ERROR_OUT_OF_MEMORY;
        clock->context = context;
        clock->next = clocks;
        clocks = clock;
    }
    *found = clock;
    return ANYS_OK;
}

static anys_status between(const anys_recording *start, const anys_recording *end, int64_t *ns) {
    anys_context *context = anys_recording_context(start);
    double milliseconds = 0;
    anys_status status =
        context->vtable->event_elapsed(context->native, start->native, end->native, &milliseconds);
    *ns = (int64_t)(milliseconds * (double)ANYS_MILLISECOND);
    return anys_context_check(context, status);
}

static anys_status begin_sighting(device_clock *clock) {
    anys_context *context = clock->context;
    /* The most urgent, which is least likely to share a hardware queue with a blocked stream. */
    if (!clock->has_stream)
        ANYS_TRY(context->vtable->stream_create(context->native, context->home->roster.most_urgent,
                                                &clock->stream));
    clock->has_stream = true;
    anys_thread *self = anys_thread_self();
    anys_recording *recording;
    ANYS_TRY(anys_thread_adopt(self));
    ANYS_TRY(anys_recording_take(&context->pools[ANYS_EVENT_TIMING], self, &recording));
    atomic_store_explicit(&recording->reached, ANYS_PENDING, memory_order_relaxed);
    uint64_t earliest = anys_now();
    anys_status status = context->vtable->event_record(context->native, recording->native,
                                                       ANYS_EVENT_TIMING, clock->stream);
    if (status < 0)
        anys_recording_release(recording);
    else
        clock->late = (sighting){recording, earliest};
    return status;
}

static anys_status sight(device_clock *clock, sighting *seen) {
    if (!clock->late.recording)
        ANYS_TRY(begin_sighting(clock));
    uint64_t patience = clock->latest ? SIGHTING_PATIENCE_NS : FIRST_PATIENCE_NS;
    anys_status status;
    for (;; anys_back_off(clock->late.earliest_ns)) {
        status = anys_recording_reach(clock->late.recording);
        clock->late.latest_ns = anys_now();
        if (status != ANYS_PENDING || clock->late.latest_ns - clock->late.earliest_ns >= patience)
            break;
    }
    if (status == ANYS_PENDING)
        return status;
    if (status == ANYS_OK)
        *seen = clock->late;
    else
        anys_recording_release(clock->late.recording);
    clock->late.recording = NULL;
    return status;
}

static uint64_t width(sighting seen) {
    return seen.recording ? seen.latest_ns - seen.earliest_ns : UINT64_MAX;
}

static anys_status find_best(device_clock *clock) {
    sighting best = {0};
    anys_status status = ANYS_OK;
    for (int i = 0; i < TRIES && status == ANYS_OK; i++) {
        sighting seen = {0};
        status = sight(clock, &seen);
        bool better = width(seen) < width(best);
        anys_recording_release(better ? best.recording : seen.recording);
        best = better ? seen : best;
    }
    int64_t *passed = &clock->best_passed_ns;
    if (best.recording &&
        (!clock->latest ||
         (between(clock->latest, best.recording, passed) == ANYS_OK && *passed > 0)))
        clock->best = best;
    else
        anys_recording_release(best.recording);
    return status;
}

static void run_job(anys_job *job) {
    device_clock *clock = ANYS_OWNER(job, device_clock, job);
    clock->status = ANYS_PENDING;
    if (anys_background_begin()) {
        clock->status = find_best(clock);
        anys_background_end();
    }
    atomic_store(&clock->job_done, true);
}

static void adopt_best(device_clock *clock) {
    sighting best = clock->best;
    clock->best.recording = NULL;
    clock->tried_ns = anys_now();
    if (!best.recording)
        return;
    anys_recording_release(clock->latest);
    clock->latest = best.recording;
    clock->latest_device_ns += clock->best_passed_ns;
    anys_fit_add(&clock->fit, clock->latest_device_ns, (int64_t)best.earliest_ns,
                 (int64_t)best.latest_ns);
}

static bool collect(device_clock *clock) {
    if (!atomic_exchange(&clock->job_done, false))
        return false;
    clock->job_out = false;
    adopt_best(clock);
    return true;
}

static anys_status renew(device_clock *clock) {
    if (anys_backend_has(clock->context->backend, ANYS_BACKEND_DRIVERLESS)) {
        anys_status status = find_best(clock);
        adopt_best(clock);
        return status;
    }
    if (clock->job_out)
        return ANYS_PENDING;
    clock->job.run = run_job;
    ANYS_TRY(anys_workers_start(&clock->job));
    clock->job_out = true;
    /* Napping, since a spin could take the core from the sighting. */
    for (uint64_t start = anys_now(); !collect(clock); anys_nap(anys_now() - start, UINT64_MAX))
        if (anys_now() - start > JOB_PATIENCE_NS)
            return ANYS_PENDING;
    return clock->status;
}

void anys_clocks_collect(void) {
    for (device_clock *clock = clocks; clock; clock = clock->next)
        collect(clock);
}

bool anys_clocks_busy(void) {
    const device_clock *clock = clocks;
    while (clock && !clock->job_out)
        clock = clock->next;
    return clock;
}

static anys_status read_mark(anys_recording *mark, uint64_t now_ns, uint64_t *host_ns) {
    anys_context *context = anys_recording_context(mark);
    device_clock *clock;
    ANYS_TRY(anys_context_admit(context));
    ANYS_TRY(find_clock(context, &clock));
    if (!clock->latest || now_ns > clock->tried_ns + SIGHTING_LIFE_NS) {
        anys_status status =
            anys_context_alive(context) ? anys_recording_reach(mark) : ANYS_ERROR_DEVICE_RESET;
        if (status != ANYS_OK)
            return status;
        status = renew(clock);
        if (!clock->latest)
            return status;
    }
    int64_t passed;
    anys_status status = between(clock->latest, mark, &passed);
    /* A measurement is no query: it may lag, and may take a fault for pending work. */
    if (status == ANYS_PENDING && (status = anys_recording_reach(mark)) == ANYS_OK)
        status = between(clock->latest, mark, &passed);
    if (status != ANYS_OK)
        return status;
    anys_recording_set_reached(mark); /* so that nobody asks about it after a reset */
    *host_ns = (uint64_t)anys_fit_host_time(&clock->fit, clock->latest_device_ns + passed);
    return ANYS_OK;
}

anys_status anys_clock_read(anys_recording *mark, uint64_t now_ns, uint64_t *host_ns) {
    if (anys_backend_has(anys_recording_context(mark)->backend, ANYS_BACKEND_DRIVERLESS))
        return read_mark(mark, now_ns, host_ns);
    if (!anys_background_begin())
        return ANYS_PENDING; /* the process is exiting, and this work was never seen to end */
    anys_status status = read_mark(mark, now_ns, host_ns);
    anys_background_end();
    return status;
}

void anys_clocks_after_fork(void) {
    clocks = NULL;
}
