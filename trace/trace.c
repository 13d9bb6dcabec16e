/* The life of a trace: its start, its writer, and its end. */
#include "trace/trace.h"

#include "core/observer.h"
#include "core/process.h"
#include "trace/clock.h"
#include "trace/format.h"
#include "trace/mark.h"
#include "trace/timeline.h"
#include "trace/witness.h"

#include <anystream/trace.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each round takes the driver's locks from the program for a moment. */
#define BUSY_NAP_NS (4 * ANYS_MILLISECOND)
#define IDLE_NAP_NS (10 * ANYS_MILLISECOND)
#define IDLE_LIFE_NS (500 * ANYS_MILLISECOND)
#define STUCK_NS ANYS_SECOND

enum {
    IDLE,
    STARTING,
    RUNNING,
    DETACHING,
    ENDING /* the writer's last round is due */
};

/* Never freed, so that a writer that is stuck can outlast the trace's stop, and exit needs no lock.
 */
static struct {
    atomic_int state;
    atomic_bool drawing; /* false before the file is open, and after a failure */
    bool by_environment;
    uint64_t observer;
    _Atomic uint64_t flushes_asked, flushes_done;
    _Atomic anys_status failure;
    atomic_bool failure_told;
    atomic_bool exiting;
    atomic_uint ringing;
    atomic_uint enders; /* the writer and the caller of stop; the last to leave makes it IDLE */
    anys_job writer, detacher;
    anys_inbox inbox;
    anys_timeline timeline;
    anys_trace_file file;
} trace;

static void tell(const char *cause) {
    dprintf(STDERR_FILENO, "anystream: %s\n", cause);
}

static void publish_failure(void) {
    if (!trace.file.failure || atomic_load(&trace.failure))
        return;
    atomic_store(&trace.drawing, false);
    if (trace.by_environment && !atomic_exchange(&trace.failure_told, true))
        tell(trace.file.cause);
    atomic_store(&trace.failure, trace.file.failure);
}

/* Returns whether there were notes. */
static bool write_round(bool last) {
    uint64_t asked = atomic_load(&trace.flushes_asked), now = anys_now();
    bool flushing = last || asked != atomic_load(&trace.flushes_done);
    anys_clocks_collect();
    const anys_notes *notes = anys_inbox_take(&trace.inbox);
    /* A flush cannot wait to see whether a signal's note is still on its way. */
    anys_timeline_add(&trace.timeline, notes, flushing ? now + ANYS_MILLISECOND : now);
    bool exiting = flushing && atomic_load(&trace.exiting), whole = exiting || !anys_clocks_busy();
    if (exiting || (last && whole))
        anys_timeline_end(&trace.timeline);
    anys_trace_file_flush(&trace.file);
    publish_failure();
    if (whole)
        atomic_store(&trace.flushes_done, asked);
    return notes->used;
}

/* With no thread to be had, what the writer waits for needs its own. True if it is to return. */
static bool lend_thread(void) {
    return anys_workers_retry() && anys_workers_start(&trace.writer) == ANYS_OK;
}

static void leave_ending(void) {
    if (atomic_fetch_sub(&trace.enders, 1) == 1)
        atomic_store(&trace.state, IDLE);
}

static void finish(void) {
    for (write_round(true); anys_clocks_busy(); write_round(true)) {
        anys_inbox_sleep(&trace.inbox, BUSY_NAP_NS);
        if (lend_thread())
            return;
    }
    anys_trace_file_close(&trace.file);
    for (uint64_t start = anys_now(); atomic_load(&trace.ringing);)
        anys_back_off(start);
    anys_inbox_close(&trace.inbox);
    anys_marks_forget();
    leave_ending();
}

static void write_while_needed(anys_job *job) {
    for (uint64_t active = anys_now(); atomic_load(&trace.state) != ENDING;) {
        bool busy = write_round(false);
        if (busy || trace.timeline.lanes.waiting || anys_clocks_busy())
            active = anys_now();
        if (anys_now() - active < IDLE_LIFE_NS)
            anys_inbox_sleep(&trace.inbox, busy ? BUSY_NAP_NS : IDLE_NAP_NS);
        else if (anys_inbox_leave(&trace.inbox))
            return;
        if (lend_thread())
            return;
    }
    finish();
}

static bool is_answered(uint64_t ticket) {
    if (ticket == UINT64_MAX)
        return atomic_load(&trace.enders) == 1;
    return atomic_load(&trace.state) == IDLE || atomic_load(&trace.flushes_done) >= ticket;
}

/* Waits for flush number `ticket`, or with UINT64_MAX for the end, as long as the writer moves. */
static anys_status await_writer(uint64_t ticket) {
    uint64_t start = anys_now(), moved = start, steps = 0;
    while (!is_answered(ticket)) {
        anys_workers_retry();
        anys_back_off(start);
        uint64_t seen = atomic_load_explicit(&trace.timeline.lanes.steps, memory_order_relaxed);
        moved = seen == steps ? moved : anys_now();
        steps = seen;
        if (anys_now() - moved > STUCK_NS)
            return ANYS_FAIL(ANYS_ERROR_TIMEOUT, "the trace's disk or a driver is stuck");
    }
    return ANYS_OK;
}

static anys_status flush(void) {
    /* Counted, so that the inbox is not closed and opened again under this thread. */
    atomic_fetch_add(&trace.ringing, 1);
    int state = atomic_load(&trace.state);
    bool open = state == RUNNING || state == DETACHING;
    uint64_t ticket = open ? atomic_fetch_add(&trace.flushes_asked, 1) + 1 : 0;
    anys_status status = open ? anys_inbox_ring(&trace.inbox) : ANYS_OK;
    atomic_fetch_sub(&trace.ringing, 1);
    return status == ANYS_OK ? await_writer(ticket) : status;
}

static anys_status report_failure(anys_status status) {
    anys_status failure = atomic_load(&trace.failure);
    if (!failure)
        return status;
    atomic_store(&trace.failure_told, true);
    return ANYS_FAIL(failure, "%s", trace.file.cause);
}

static void before(const anys_action *action, void *unused) {
    if (atomic_load_explicit(&trace.drawing, memory_order_acquire))
        anys_witness_before(&trace.inbox, action);
}

static void after(const anys_action *action, anys_status result, void *unused) {
    if (atomic_load_explicit(&trace.drawing, memory_order_acquire))
        anys_witness_after(&trace.inbox, action, result);
    /* A reset may follow, so the writer must be done with the device. */
    if (action->kind == ANYS_ACTION_DEVICE_SYNCHRONIZE &&
        !anys_backend_has(action->device->backend, ANYS_BACKEND_DRIVERLESS))
        flush();
}

/* The inbox is open. */
static void begin(int descriptor) {
    anys_trace_file_start(&trace.file, descriptor);
    trace.timeline.lanes.file = &trace.file;
    trace.timeline.lanes.lost = trace.timeline.lost_written = 0;
    trace.writer.run = write_while_needed;
    atomic_store(&trace.failure, ANYS_OK);
    atomic_store(&trace.failure_told, false);
    atomic_store(&trace.drawing, true);
}

static anys_status open_file(const char *path, bool by_environment, int *descriptor) {
    anys_claim *claim = &trace.file.claim;
    ANYS_TRY(anys_claim_prepare(claim, path, by_environment));
    anys_status status = anys_claim_asked(claim, by_environment, descriptor);
    if (status == ANYS_PENDING && !by_environment)
        return ANYS_FAIL(ANYS_ERROR_IO, "another process is tracing to %.800s", claim->path);
    return status < 0 ? status : ANYS_OK;
}

/* The file comes last, so that one that is there is not emptied for nothing. */
static anys_status set_up(const char *path, bool by_environment) {
    static const anys_observer witness = {sizeof witness, before, after};
    int descriptor = -1;
    ANYS_TRY(anys_inbox_open(&trace.inbox, &trace.writer));
    anys_status status = anys_observer_attach_unreported(&witness, &trace.observer);
    if (status == ANYS_OK && (status = open_file(path, by_environment, &descriptor)) < 0)
        anys_observer_detach_unreported(trace.observer);
    if (status < 0) {
        anys_inbox_close(&trace.inbox);
        return status;
    }
    trace.by_environment = by_environment;
    begin(descriptor);
    return ANYS_OK;
}

/* A job, since a thread may be stuck in the driver inside the witness. */
static void detach_and_end(anys_job *job) {
    anys_observer_detach_unreported(trace.observer);
    atomic_store(&trace.drawing, false);
    atomic_fetch_add(&trace.ringing, 1);
    atomic_store(&trace.state, ENDING);
    anys_status status = anys_inbox_ring(&trace.inbox);
    atomic_fetch_sub(&trace.ringing, 1);
    if (status < 0)
        finish();
}

static anys_status refuse_in_observer(void) {
    return anys_observing() ? ANYS_FAIL(ANYS_ERROR_DEADLOCK,
                                        "an observer's function cannot start or stop a trace")
                            : ANYS_OK;
}

static anys_status stop(void) {
    ANYS_TRY(refuse_in_observer());
    if (!atomic_compare_exchange_strong(&trace.state, &(int){RUNNING}, DETACHING))
        return ANYS_OK;
    atomic_store(&trace.enders, 2);
    trace.detacher.run = detach_and_end;
    if (anys_workers_start(&trace.detacher) < 0)
        detach_and_end(NULL);
    anys_status status = report_failure(await_writer(UINT64_MAX));
    leave_ending();
    return status;
}

static anys_status refuse_start(int state) {
    if (state > RUNNING)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the last trace is still ending");
    return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "a trace is running already%s",
                     secure_getenv(ANYS_TRACE_VARIABLE) ? ", as " ANYS_TRACE_VARIABLE " asks" : "");
}

static anys_status start(const char *path, bool by_environment) {
    ANYS_REQUIRE(path);
    ANYS_TRY(refuse_in_observer());
    if (!*path)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the path is empty");
    int state = IDLE;
    if (!atomic_compare_exchange_strong(&trace.state, &state, STARTING))
        return refuse_start(state);
    anys_status status = set_up(path, by_environment);
    atomic_store(&trace.state, status < 0 ? IDLE : RUNNING);
    ANYS_TRY(status);
    /* The first line, which also shows whether the file can be written at all. */
    status = flush();
    if (status != ANYS_ERROR_OUT_OF_MEMORY && (by_environment || !atomic_load(&trace.failure)))
        return ANYS_OK;
    anys_status stopped = stop();
    return stopped < 0 ? stopped : status;
}

anys_status anys_trace_start(const char *path) {
    anys_first_use();
    return ANYS_REPORT(NULL, start(path, false));
}

anys_status anys_trace_flush(void) {
    bool running = atomic_load(&trace.state) == RUNNING;
    return running ? ANYS_REPORT(NULL, report_failure(flush())) : ANYS_OK;
}

anys_status anys_trace_stop(void) {
    anys_first_use(); /* so that the environment's trace does not start after this */
    bool running = atomic_load(&trace.state) == RUNNING;
    return running ? ANYS_REPORT(NULL, stop()) : ANYS_OK;
}

void anys_trace_start_by_environment(void) {
    const char *path = secure_getenv(ANYS_TRACE_VARIABLE);
    if (!path || !*path || strcmp(path, "0") == 0)
        return;
    if (start(strcmp(path, "1") == 0 ? "trace.json" : path, true) < 0)
        tell(anys_cause());
}

/* A signal's handler may call exit from inside the witness, which then holds the inbox. */
void anys_trace_before_drivers_end(void) {
    if (!anys_observing())
        flush();
}

/* After the program's own exit handlers, whose work is thus traced. Other threads may be stuck in
 * the witness, so it is not detached, and what they use is not freed. */
__attribute__((destructor)) static void end_with_process(void) {
    if (atomic_load(&trace.state) != RUNNING || anys_observing())
        return;
    atomic_store(&trace.drawing, false);
    atomic_store(&trace.exiting, true);
    anys_status status = flush();
    if (!atomic_load(&trace.failure_told) && report_failure(status) < 0)
        tell(anys_cause());
}

/* The parent's writer may be in mid-change, so all that it had is abandoned. */
void anys_trace_after_fork(void) {
    int state = atomic_load(&trace.state);
    anys_witness_after_fork();
    anys_clocks_after_fork();
    anys_marks_after_fork();
    atomic_store(&trace.ringing, 0);
    atomic_store(&trace.drawing, false);
    if (state == IDLE)
        return;
    trace.timeline = (anys_timeline){0};
    if (state != STARTING)
        anys_trace_file_close(&trace.file);
    if (state == RUNNING && anys_inbox_open(&trace.inbox, &trace.writer) == ANYS_OK) {
        begin(-1);
        return;
    }
    anys_observer_detach_unreported(trace.observer);
    atomic_store(&trace.state, IDLE);
}
