/* Host functions. After a fault HIP never runs the callbacks that are still queued, so we list
 * them, and a library thread looks for a fault while there are any. */
#include "backends/hip/slots.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

#define WATCH_INTERVAL_NS (20 * ANYS_MILLISECOND)

typedef struct queued_call {
    TAILQ_ENTRY(queued_call) link;
    anys_host_call call;
    bool rescued; /* by the watcher; it is then kept, as HIP still has its address */
} queued_call;

static void watch(anys_job *job);

static struct {
    pthread_mutex_t lock;
    TAILQ_HEAD(, queued_call) waiting, rescued;
    unsigned running; /* on HIP's threads */
    bool watching, faulted, exiting;
    anys_job watcher;
    pid_t process;
} calls = {PTHREAD_MUTEX_INITIALIZER, TAILQ_HEAD_INITIALIZER(calls.waiting),
           TAILQ_HEAD_INITIALIZER(calls.rescued), .watcher.run = watch};

static anys_status fault(void) {
    return ANYS_HOST_FAIL(ANYS_ERROR_DEVICE_FAULT, "the device has faulted");
}

static void run_callback(hipStream_t stream, hipError_t result, void *user) {
    queued_call *queued = user;
    pthread_mutex_lock(&calls.lock);
    bool ours = !calls.faulted;
    if (ours) {
        TAILQ_REMOVE(&calls.waiting, queued, link);
        calls.running++;
    }
    pthread_mutex_unlock(&calls.lock);
    if (!ours)
        return;
    queued->call.run(&queued->call, result == hipSuccess ? ANYS_OK : fault());
    free(queued);
    pthread_mutex_lock(&calls.lock);
    calls.running--;
    pthread_mutex_unlock(&calls.lock);
}

static void watch(anys_job *job) {
    pthread_mutex_lock(&calls.lock);
    for (queued_call *first; !calls.exiting && (first = TAILQ_FIRST(&calls.waiting));) {
        /* Locked, so that exit cannot take the runtime down meanwhile. */
        calls.faulted = calls.faulted || hip_has_faulted();
        /* To keep the order, a function that HIP has started must end first. */
        bool rescue = calls.faulted && !calls.running;
        if (rescue) {
            TAILQ_REMOVE(&calls.waiting, first, link);
            TAILQ_INSERT_TAIL(&calls.rescued, first, link);
            first->rescued = true;
        }
        pthread_mutex_unlock(&calls.lock);
        struct timespec interval = anys_timespec(WATCH_INTERVAL_NS);
        if (rescue)
            first->call.run(&first->call, fault());
        else
            nanosleep(&interval, NULL);
        pthread_mutex_lock(&calls.lock);
    }
    calls.watching = false;
    pthread_mutex_unlock(&calls.lock);
}

static void stop_watching(void) {
    /* A forked child has no watcher, and may have inherited the lock closed. */
    if (getpid() != calls.process)
        return;
    pthread_mutex_lock(&calls.lock);
    calls.exiting = true;
    pthread_mutex_unlock(&calls.lock);
}

static anys_status enlist(queued_call *queued) {
    pthread_mutex_lock(&calls.lock);
    if (!calls.process) {
        calls.process = getpid();
        atexit(stop_watching);
    }
    anys_status status = calls.watching ? ANYS_OK : anys_host->start(&calls.watcher);
    if (status == ANYS_OK) {
        calls.watching = true;
        TAILQ_INSERT_TAIL(&calls.waiting, queued, link);
    }
    pthread_mutex_unlock(&calls.lock);
    return status;
}

/* False if it is too late. */
static bool withdraw(queued_call *queued) {
    pthread_mutex_lock(&calls.lock);
    bool listed = !queued->rescued;
    if (listed)
        TAILQ_REMOVE(&calls.waiting, queued, link);
    pthread_mutex_unlock(&calls.lock);
    return listed;
}

/* Not hipLaunchHostFunc, which ROCm 5.2 lacks. */
static anys_status add_callback(void *context, hipStream_t stream, queued_call *queued) {
    HIP_RETURN(context, hip_needs_of(stream) | HIP_RELAXED,
               HIP(hipStreamAddCallback, stream, run_callback, queued, 0));
}

anys_status hip_call_host(void *context, void *stream, const anys_host_call *call) {
    queued_call *queued = malloc(sizeof *queued);
    if (!queued)
        return ANYS_HOST_NO_MEMORY();
    *queued = (queued_call){.call = *call};
    anys_status status = enlist(queued);
    if (status == ANYS_OK &&
        ((status = add_callback(context, stream, queued)) == ANYS_OK || !withdraw(queued)))
        return ANYS_OK;
    free(queued);
    return status;
}
