/* A whole backend, whose "device" is a thread for each stream. docs/writing-a-backend.md explains
 * it. One lock guards everything, and no work runs under it, so queries always answer. */
#include <anystream/backend.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* One recording of an event. Each record makes a new one, so that earlier waits keep theirs. */
typedef struct mark {
    int references;
    bool reached;
    struct timespec time;
} mark;

/* Each of the three steps is optional. */
typedef struct task {
    mark *awaits;
    anys_host_call call;
    mark *reaches;
    struct task *next;
} task;

typedef struct queue {
    task *first, *last; /* a task stays here until it is done */
    bool destroyed;
    pthread_cond_t changed;
} queue;

static const anys_backend_host *host;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t mark_reached = PTHREAD_COND_INITIALIZER;

static anys_status no_memory(void) {
    return host->fail(ANYS_ERROR_OUT_OF_MEMORY, "the host is out of memory");
}

/* Needs the lock. */
static void drop(mark *held) {
    if (held && --held->references == 0)
        free(held);
}

/* Needs the lock. */
static void perform(const task *next) {
    while (next->awaits && !next->awaits->reached)
        pthread_cond_wait(&mark_reached, &lock);
    if (next->call.run) {
        pthread_mutex_unlock(&lock);
        next->call.run(&next->call, ANYS_OK);
        pthread_mutex_lock(&lock);
    }
    if (next->reaches) {
        clock_gettime(CLOCK_MONOTONIC, &next->reaches->time);
        next->reaches->reached = true;
        pthread_cond_broadcast(&mark_reached);
    }
    drop(next->awaits);
    drop(next->reaches);
}

static void *serve(void *stream) {
    queue *tasks = stream;
    pthread_mutex_lock(&lock);
    while (!tasks->destroyed) {
        task *next = tasks->first;
        if (next) {
            perform(next);
            tasks->first = next->next;
            free(next);
        } else {
            pthread_cond_wait(&tasks->changed, &lock);
        }
    }
    pthread_mutex_unlock(&lock);
    free(tasks);
    return NULL;
}

static anys_status enqueue(queue *tasks, task wanted) {
    task *added = malloc(sizeof *added);
    if (!added)
        return no_memory();
    *added = wanted;
    pthread_mutex_lock(&lock);
    if (added->awaits)
        added->awaits->references++;
    *(tasks->first ? &tasks->last->next : &tasks->first) = added;
    tasks->last = added;
    pthread_cond_signal(&tasks->changed);
    pthread_mutex_unlock(&lock);
    return ANYS_OK;
}

/* The device */

static anys_status open_driver(anys_backend_driver_info *driver) {
    driver->device_count = 1;
    snprintf(driver->description, sizeof driver->description, "POSIX threads");
    return ANYS_OK;
}

static anys_status device_describe(uint32_t device, anys_device_properties *properties) {
    snprintf(properties->model, sizeof properties->model, "A thread for each stream");
    return ANYS_OK;
}

static anys_status context_open(uint32_t device, void **context) {
    *context = NULL;
    return ANYS_OK;
}

static anys_status memory_allocate(void *context, uint32_t kind, size_t bytes, void **pointer) {
    return posix_memalign(pointer, 64, bytes) == 0 ? ANYS_OK : no_memory();
}

static anys_status memory_free(void *context, uint32_t kind, void *pointer) {
    free(pointer);
    return ANYS_OK;
}

/* Streams */

static anys_status stream_create(void *context, int32_t priority, void **stream) {
    queue *tasks = malloc(sizeof *tasks);
    if (!tasks)
        return no_memory();
    *tasks = (queue){.changed = PTHREAD_COND_INITIALIZER};
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, tasks) != 0) {
        free(tasks);
        return host->fail(ANYS_ERROR_OUT_OF_MEMORY, "cannot start the stream's thread");
    }
    pthread_detach(thread);
    *stream = tasks;
    return ANYS_OK;
}

static void stream_destroy(void *context, void *stream) {
    queue *tasks = stream;
    pthread_mutex_lock(&lock);
    tasks->destroyed = true;
    pthread_cond_signal(&tasks->changed);
    pthread_mutex_unlock(&lock);
}

static anys_status stream_query(void *context, void *stream) {
    pthread_mutex_lock(&lock);
    bool busy = ((queue *)stream)->first;
    pthread_mutex_unlock(&lock);
    return busy ? ANYS_PENDING : ANYS_OK;
}

static anys_status stream_wait(void *context, void *stream, void *event_context, void *event) {
    return enqueue(stream, (task){.awaits = *(mark **)event});
}

static anys_status stream_call(void *context, void *stream, const anys_host_call *call) {
    return enqueue(stream, (task){.call = *call});
}

static void copy(const anys_host_call *call, anys_status status) {
    memcpy(call->words[0].pointer, call->words[1].pointer, call->words[2].number);
}

static anys_status stream_copy(void *context, void *stream, void *to, const void *from,
                               size_t bytes) {
    return enqueue(stream, (task){.call = {copy, {{to}, {(void *)from}, {.number = bytes}}}});
}

static void fill(const anys_host_call *call, anys_status status) {
    char *to = call->words[0].pointer;
    const char *pattern = (const char *)&call->words[1];
    for (size_t i = 0; i < call->words[2].number; i++)
        to[i] = pattern[i % 4];
}

static anys_status stream_fill(void *context, void *stream, void *to, const void *pattern,
                               size_t pattern_bytes, size_t bytes) {
    anys_host_call call = {fill, {{to}, {NULL}, {.number = bytes}}};
    for (size_t at = 0; at < 4; at += pattern_bytes)
        memcpy((char *)&call.words[1] + at, pattern, pattern_bytes);
    return enqueue(stream, (task){.call = call});
}

/* Events: each is a pointer to its latest mark. */

static void event_destroy(void *context, void *event) {
    pthread_mutex_lock(&lock);
    drop(*(mark **)event);
    pthread_mutex_unlock(&lock);
}

static anys_status event_record(void *context, void *event, uint32_t flags, void *stream) {
    mark *latest = malloc(sizeof *latest);
    if (!latest)
        return no_memory();
    *latest = (mark){.references = 2}; /* the event's and the task's */
    anys_status status = enqueue(stream, (task){.reaches = latest});
    if (status != ANYS_OK) {
        free(latest);
        return status;
    }
    event_destroy(context, event);
    *(mark **)event = latest;
    return ANYS_OK;
}

static anys_status event_query(void *context, void *event) {
    pthread_mutex_lock(&lock);
    bool reached = (*(mark **)event)->reached;
    pthread_mutex_unlock(&lock);
    return reached ? ANYS_OK : ANYS_PENDING;
}

static anys_status event_elapsed(void *context, void *start, void *end, double *milliseconds) {
    if (event_query(context, start) != ANYS_OK || event_query(context, end) != ANYS_OK)
        return ANYS_PENDING;
    struct timespec from = (*(mark **)start)->time, to = (*(mark **)end)->time;
    *milliseconds =
        (double)(to.tv_sec - from.tv_sec) * 1e3 + (double)(to.tv_nsec - from.tv_nsec) / 1e6;
    return ANYS_OK;
}

const anys_backend_vtable *anys_backend_entry(uint32_t abi, const anys_backend_host *core) {
    static const anys_backend_vtable vtable = {
        .size = sizeof vtable,
        .name = "threads",
        .event_size = sizeof(mark *),
        .open = open_driver,
        .device_describe = device_describe,
        .context_open = context_open,
        .stream_create = stream_create,
        .stream_destroy = stream_destroy,
        .stream_query = stream_query,
        .stream_wait = stream_wait,
        .stream_call = stream_call,
        .stream_copy = stream_copy,
        .stream_fill = stream_fill,
        .event_destroy = event_destroy,
        .event_record = event_record,
        .event_query = event_query,
        .event_elapsed = event_elapsed,
        .memory_allocate = memory_allocate,
        .memory_free = memory_free,
    };
    host = core;
    return abi == ANYS_BACKEND_ABI ? &vtable : NULL;
}
