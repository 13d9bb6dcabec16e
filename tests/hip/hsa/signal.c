/* Signals, and the threads that watch them. */
#include "tests/hip/hsa/stand_in.h"

#include "support/backoff.h"

#include <sys/queue.h>

/* Some of HIP's queries wait this briefly, which a sleep would stretch several times over. */
#define LONGEST_SPIN_NS (50 * ANYS_MICROSECOND)

typedef struct signal {
    _Atomic hsa_signal_value_t value;
    _Atomic uint64_t started, ended;
    pthread_cond_t changed;
    unsigned watches[WATCHERS];
    struct signal *next_spare;
} signal;

typedef struct watch {
    TAILQ_ENTRY(watch) link;
    signal *watched;
    hsa_signal_condition_t condition;
    hsa_signal_value_t value;
    hsa_amd_signal_handler handler;
    void *user;
} watch;

typedef struct watcher {
    bool started;
    uint64_t handled;
    TAILQ_HEAD(, watch) watches;
    pthread_cond_t changed;
} watcher;

/* Held for every change of a value that someone may be waiting for. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static watcher watchers[WATCHERS];
/* Never freed: HIP destroys a signal as soon as it reads the value, while its writer wakes others.
 */
static signal *spare;

static signal *signal_of(hsa_signal_t handle) {
    return (signal *)handle.handle;
}

static bool meets(hsa_signal_value_t now, hsa_signal_condition_t condition,
                  hsa_signal_value_t value) {
    switch (condition) {
    case HSA_SIGNAL_CONDITION_EQ:
        return now == value;
    case HSA_SIGNAL_CONDITION_NE:
        return now != value;
    case HSA_SIGNAL_CONDITION_LT:
        return now < value;
    default:
        return now >= value;
    }
}

hsa_status_t hsa_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                               const hsa_agent_t *consumers, hsa_signal_t *created) {
    pthread_mutex_lock(&lock);
    signal *made = spare;
    if (made) {
        spare = made->next_spare;
    } else {
        made = zeroed(sizeof *made);
        pthread_cond_init(&made->changed, NULL);
    }
    made->value = initial_value;
    pthread_mutex_unlock(&lock);
    created->handle = (uint64_t)made;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                                   const hsa_agent_t *consumers, uint64_t attributes,
                                   hsa_signal_t *created) {
    return hsa_signal_create(initial_value, num_consumers, consumers, created);
}

/* One that is still watched is left as it is, as the real runtime keeps it alive. */
hsa_status_t hsa_signal_destroy(hsa_signal_t handle) {
    signal *destroyed = signal_of(handle);
    pthread_mutex_lock(&lock);
    if (!destroyed->watches[WATCHER_OF_HANDLERS] && !destroyed->watches[WATCHER_OF_COPIES]) {
        destroyed->next_spare = spare;
        spare = destroyed;
    }
    pthread_mutex_unlock(&lock);
    return HSA_STATUS_SUCCESS;
}

static void change(hsa_signal_t handle, hsa_signal_value_t value, bool relative) {
    signal *changed = signal_of(handle);
    bool watched[WATCHERS];
    pthread_mutex_lock(&lock);
    changed->value = relative ? changed->value + value : value;
    for (size_t i = 0; i < WATCHERS; i++)
        watched[i] = changed->watches[i];
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&changed->changed);
    for (size_t i = 0; i < WATCHERS; i++)
        if (watched[i])
            pthread_cond_signal(&watchers[i].changed);
}

hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t handle) {
    return signal_of(handle)->value;
}

void hsa_signal_silent_store_relaxed(hsa_signal_t handle, hsa_signal_value_t value) {
    signal_of(handle)->value = value;
}

void hsa_signal_store_relaxed(hsa_signal_t handle, hsa_signal_value_t value) {
    change(handle, value, false);
}

void hsa_signal_store_screlease(hsa_signal_t handle, hsa_signal_value_t value) {
    change(handle, value, false);
}

void hsa_signal_add_relaxed(hsa_signal_t handle, hsa_signal_value_t value) {
    change(handle, value, true);
}

void hsa_signal_subtract_relaxed(hsa_signal_t handle, hsa_signal_value_t value) {
    change(handle, -value, true);
}

static hsa_signal_value_t await(signal *awaited, hsa_signal_condition_t condition,
                                hsa_signal_value_t value, hsa_signal_value_t mask,
                                uint64_t timeout_ns) {
    struct timespec deadline =
        anys_timespec(anys_now() + (timeout_ns < INT64_MAX ? timeout_ns : INT64_MAX));
    hsa_signal_value_t now;
    pthread_mutex_lock(&lock);
    while (!meets((now = awaited->value) & mask, condition, value) &&
           !pthread_cond_clockwait(&awaited->changed, &lock, CLOCK_MONOTONIC, &deadline))
        continue;
    pthread_mutex_unlock(&lock);
    return now;
}

hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t handle, hsa_signal_condition_t condition,
                                             hsa_signal_value_t compare_value,
                                             uint64_t timeout_hint,
                                             hsa_wait_state_t wait_state_hint) {
    if (timeout_hint > LONGEST_SPIN_NS)
        return await(signal_of(handle), condition, compare_value, -1, timeout_hint);
    hsa_signal_value_t now;
    for (uint64_t start = anys_now();
         !meets(now = signal_of(handle)->value, condition, compare_value) &&
         anys_now() - start < timeout_hint;)
        continue;
    return now;
}

void signal_await(hsa_signal_t handle, hsa_signal_condition_t condition, hsa_signal_value_t value,
                  hsa_signal_value_t mask) {
    if (handle.handle)
        await(signal_of(handle), condition, value, mask, UINT64_MAX);
}

void signal_complete(hsa_signal_t handle, uint64_t started) {
    if (!handle.handle)
        return;
    signal_of(handle)->started = started;
    signal_of(handle)->ended = anys_now();
    change(handle, -1, true);
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t agent, hsa_signal_t handle,
                                                 hsa_amd_profiling_dispatch_time_t *time) {
    time->start = signal_of(handle)->started;
    time->end = signal_of(handle)->ended;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t handle,
                                                   hsa_amd_profiling_async_copy_time_t *time) {
    time->start = signal_of(handle)->started;
    time->end = signal_of(handle)->ended;
    return HSA_STATUS_SUCCESS;
}

/* Handlers run late and exit lingers, as on a busy machine. */
static bool lags(void) {
    return getenv("HSA_STAND_IN_LAGS");
}

static void dawdle(uint64_t nanoseconds) {
    struct timespec nap = anys_timespec(nanoseconds);
    nanosleep(&nap, NULL);
}

__attribute__((destructor)) static void linger(void) {
    if (lags())
        dawdle(100 * ANYS_MILLISECOND);
}

static watch *first_due(const watcher *self) {
    watch *due = TAILQ_FIRST(&self->watches);
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): TAILQ_REMOVE has unlinked what was freed
    while (due && !meets(due->watched->value, due->condition, due->value))
        due = TAILQ_NEXT(due, link);
    return due;
}

static void *keep_watch(void *user) {
    watcher *self = user;
    bool late = lags();
    pthread_mutex_lock(&lock);
    for (watch *due;;) {
        while (!(due = first_due(self)))
            pthread_cond_wait(&self->changed, &lock);
        pthread_mutex_unlock(&lock);
        if (late)
            dawdle(2 * ANYS_MILLISECOND);
        bool again = due->handler(due->watched->value, due->user);
        pthread_mutex_lock(&lock);
        self->handled++;
        if (!again) {
            TAILQ_REMOVE(&self->watches, due, link);
            due->watched->watches[self - watchers]--;
            free(due);
        }
    }
    return NULL;
}

/* HIP 6.3 destroys at exit what its handlers use. The plugin waits briefly for those that are due,
 * but HIP still crashes if other work ends just then. So that a test may leave work behind, exit
 * waits for all handlers, as long as they make progress. */
static void let_handlers_finish(void) {
    const watcher *handlers = &watchers[WATCHER_OF_HANDLERS];
    uint64_t handled = UINT64_MAX, since = 0;
    for (bool idle = false; !idle;) {
        pthread_mutex_lock(&lock);
        since = handlers->handled == handled ? since : anys_now();
        handled = handlers->handled;
        idle = TAILQ_EMPTY(&handlers->watches) || anys_now() - since > ANYS_SECOND;
        pthread_mutex_unlock(&lock);
        anys_back_off(since);
    }
}

void signal_watch(watcher_id id, hsa_signal_t handle, hsa_signal_condition_t condition,
                  hsa_signal_value_t value, hsa_amd_signal_handler handler, void *user) {
    watcher *chosen = &watchers[id];
    watch *added = zeroed(sizeof *added);
    *added = (watch){.watched = signal_of(handle), condition, value, handler, user};
    pthread_mutex_lock(&lock);
    if (!chosen->started) {
        chosen->started = true;
        TAILQ_INIT(&chosen->watches);
        pthread_cond_init(&chosen->changed, NULL);
        start_thread(keep_watch, chosen);
        if (id == WATCHER_OF_HANDLERS && !lags())
            atexit(let_handlers_finish);
    }
    TAILQ_INSERT_TAIL(&chosen->watches, added, link);
    added->watched->watches[id]++;
    if (meets(added->watched->value, condition, value))
        pthread_cond_signal(&chosen->changed);
    pthread_mutex_unlock(&lock);
}

/* As in the real runtime, one thread serves the process, so a handler that blocks stalls all. */
hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t handle, hsa_signal_condition_t cond,
                                          hsa_signal_value_t value, hsa_amd_signal_handler handler,
                                          void *arg) {
    signal_watch(WATCHER_OF_HANDLERS, handle, cond, value, handler, arg);
    return HSA_STATUS_SUCCESS;
}

typedef struct plain_call {
    void (*function)(void *);
    void *user;
} plain_call;

static bool run_plain_call(hsa_signal_value_t value, void *user) {
    plain_call call = *(plain_call *)user;
    free(user);
    call.function(call.user);
    return false;
}

hsa_status_t hsa_amd_async_function(void (*callback)(void *), void *arg) {
    static signal always_zero;
    plain_call *call = zeroed(sizeof *call);
    *call = (plain_call){callback, arg};
    signal_watch(WATCHER_OF_HANDLERS, (hsa_signal_t){(uint64_t)&always_zero},
                 HSA_SIGNAL_CONDITION_EQ, 0, run_plain_call, call);
    return HSA_STATUS_SUCCESS;
}
