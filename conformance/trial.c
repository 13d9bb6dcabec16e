#include "conformance/trial.h"

#include "support/clock.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POLL_NS (100 * ANYS_MICROSECOND)

typedef struct deferred {
    struct deferred *earlier;
    void (*chore)(void *);
    void *object;
} deferred;

typedef struct trial trial;

struct task {
    trial *owner;
    void (*run)(void *);
    void *user;
    pthread_t thread;
    jmp_buf exit;
    atomic_bool ended;
};

struct trial {
    const conformance_case *which;
    anys_device *device;
    conformance_settings settings;
    task main;
    /* Relaxed, since ordering the case's threads would hide their races from a sanitizer. */
    _Atomic(const char *) place;
    atomic_bool over;
    pthread_mutex_t lock; /* guards the rest */
    deferred *chores[TRIAL_RELEASE + 1];
    conformance_result result;
    char remark[128];
};

static _Thread_local task *self;

static void unblock(trial *run) {
    pthread_mutex_lock(&run->lock);
    for (const deferred *each = run->chores[TRIAL_UNBLOCK]; each; each = each->earlier)
        each->chore(each->object);
    pthread_mutex_unlock(&run->lock);
}

/* Takes the latest chore for `object`, or for any if that is NULL. */
static deferred *take_chore(trial *run, trial_stage stage, const void *object) {
    pthread_mutex_lock(&run->lock);
    deferred **link = &run->chores[stage];
    while (*link && object && (*link)->object != object)
        link = &(*link)->earlier;
    deferred *taken = *link;
    if (taken)
        *link = taken->earlier;
    pthread_mutex_unlock(&run->lock);
    return taken;
}

static bool run_chore(deferred *taken) {
    if (!taken)
        return false;
    taken->chore(taken->object);
    free(taken);
    return true;
}

static void run_stage(trial *run, trial_stage stage) {
    while (run_chore(take_chore(run, stage, NULL))) {
    }
}

static void clean_up(trial *run) {
    unblock(run);
    run_stage(run, TRIAL_AWAIT);
    run_stage(run, TRIAL_OUTLAST);
    run_stage(run, TRIAL_UNBLOCK);
    run_stage(run, TRIAL_RELEASE);
}

static _Noreturn void leave(void) {
    if (self == &self->owner->main)
        clean_up(self->owner);
    else
        unblock(self->owner);
    longjmp(self->exit, 1);
}

/* Keeps the first reason, unless the new outcome is a failure and that one was not. */
__attribute__((format(printf, 3, 4))) static void conclude(trial *run, conformance_outcome outcome,
                                                           const char *format, ...) {
    pthread_mutex_lock(&run->lock);
    if (outcome > run->result.outcome) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(run->result.reason, sizeof run->result.reason, format, arguments);
        va_end(arguments);
        size_t used = strlen(run->result.reason);
        if (run->remark[0])
            snprintf(run->result.reason + used, sizeof run->result.reason - used, " (%s)",
                     run->remark);
        run->result.outcome = outcome;
    }
    atomic_store_explicit(&run->over, true, memory_order_relaxed);
    pthread_mutex_unlock(&run->lock);
}

void trial_reach(const char *place) {
    if (atomic_load_explicit(&self->owner->over, memory_order_relaxed))
        leave();
    if (place && self == &self->owner->main)
        atomic_store_explicit(&self->owner->place, place, memory_order_relaxed);
}

/* The compiler names a file by its path from the build folder. */
static const char *without_folders(const char *place) {
    const char *slash = strrchr(place, '/');
    return slash ? slash + 1 : place;
}

static const char *progress(const trial *run) {
    return without_folders(atomic_load_explicit(&run->place, memory_order_relaxed));
}

void trial_fail(const char *place, const char *format, ...) {
    char text[sizeof self->owner->result.reason];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *here = without_folders(place), *reached = progress(self->owner);
    if (strcmp(here, reached) == 0)
        conclude(self->owner, CONFORMANCE_FAILED, "%s: %s", here, text);
    else
        conclude(self->owner, CONFORMANCE_FAILED, "%s, after %s: %s", here, reached, text);
    leave();
}

void trial_skip(const char *format, ...) {
    char text[sizeof self->owner->result.reason];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    conclude(self->owner, CONFORMANCE_SKIPPED, "%s", text);
    leave();
}

void trial_annotate(const char *format, ...) {
    trial *run = self->owner;
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&run->lock);
    vsnprintf(run->remark, sizeof run->remark, format, arguments);
    pthread_mutex_unlock(&run->lock);
    va_end(arguments);
}

const conformance_settings *trial_settings(void) {
    return &self->owner->settings;
}

void trial_defer(trial_stage stage, void (*chore)(void *), void *object) {
    trial *run = self->owner;
    deferred *added = malloc(sizeof *added);
    if (!added) {
        chore(object);
        trial_fail(HERE, "the host is out of memory");
    }
    pthread_mutex_lock(&run->lock);
    *added = (deferred){run->chores[stage], chore, object};
    run->chores[stage] = added;
    pthread_mutex_unlock(&run->lock);
}

void trial_hasten(trial_stage stage, const void *object) {
    if (!run_chore(take_chore(self->owner, stage, object)))
        trial_fail(HERE, "the case does not own the object at %p", object);
}

static void await_device(void *device) {
    if (anys_device_synchronize(device) != ANYS_OK)
        conclude(self->owner, CONFORMANCE_FAILED, "after the case: %s", anys_last_error());
}

void trial_use_device(anys_device *device) {
    trial_defer(TRIAL_AWAIT, await_device, device);
}

void *new_scratch(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory)
        trial_fail(HERE, "the host is out of memory");
    trial_defer(TRIAL_RELEASE, free, memory);
    return memory;
}

static void *run_task(void *started) {
    self = started;
    if (!setjmp(self->exit))
        self->run(self->user);
    atomic_store(&self->ended, true);
    return NULL;
}

static void join_task(void *started) {
    pthread_join(((task *)started)->thread, NULL);
}

task *start_task(void (*run)(void *), void *user) {
    task *started = new_scratch(sizeof *started);
    *started = (task){self->owner, run, user};
    int error = pthread_create(&started->thread, NULL, run_task, started);
    if (error)
        trial_fail(HERE, "cannot start a thread: %s", strerror(error));
    trial_defer(TRIAL_AWAIT, join_task, started);
    return started;
}

bool task_ends_within(task *started, uint64_t timeout_ns) {
    struct timespec pause = anys_timespec(POLL_NS);
    for (uint64_t start = anys_now(); !atomic_load(&started->ended); nanosleep(&pause, NULL))
        if (anys_now() - start >= timeout_ns)
            return false;
    return true;
}

void finish_task(task *started) {
    trial_hasten(TRIAL_AWAIT, started);
    CHECKPOINT();
}

static void run_case(void *user) {
    trial *run = user;
    anys_device_properties properties = {sizeof properties};
    EXPECT_OK(anys_device_describe(run->device, &properties));
    uint64_t missing = run->which->capabilities & ~properties.capabilities;
    if (missing)
        trial_skip("the device lacks the capability \"%s\"",
                   anys_capability_name(missing & -missing));
    trial_use_device(run->device);
    run->which->run(run->device);
    clean_up(run);
}

/* Open gates free a case that blocked behind one. */
static bool await_case(trial *run, uint64_t timeout_ns) {
    if (task_ends_within(&run->main, timeout_ns))
        return true;
    conclude(run, CONFORMANCE_FAILED, "the case did not end within %g s; it had passed %s",
             (double)timeout_ns / (double)ANYS_SECOND, progress(run));
    unblock(run);
    return task_ends_within(&run->main, timeout_ns);
}

conformance_result conformance_run(const conformance_case *which, anys_device *device,
                                   const conformance_settings *settings) {
    trial *run = malloc(sizeof *run);
    if (run)
        *run = (trial){.which = which,
                       .device = device,
                       .settings = *settings,
                       .main = {run, run_case, run},
                       .place = "its start",
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!run || pthread_create(&run->main.thread, NULL, run_task, &run->main)) {
        free(run);
        return (conformance_result){CONFORMANCE_FAILED, "cannot start the case's thread"};
    }
    bool ended = await_case(run, settings->timeout_ns);
    pthread_mutex_lock(&run->lock);
    conformance_result result = run->result;
    pthread_mutex_unlock(&run->lock);
    if (ended) {
        join_task(&run->main);
        free(run);
    } else {
        pthread_detach(run->main.thread);
        result.outcome = CONFORMANCE_STUCK;
    }
    return result;
}
