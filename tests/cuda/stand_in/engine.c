/* Runs what is queued: callbacks on one thread for all streams, the rest on as many as it takes. */
#include "driver.h"

#include <time.h>

#define SECOND_NS 1000000000U
#define VALUE_POLL_NS 100000U

/* The modelled clock, with about an H100's figures. */
#define TICK_NS 32U
#define WORK_NS (26 * TICK_NS)
#define OTHER_NS (41 * TICK_NS)

static bool modelled_clock;

static TAILQ_HEAD(, CUstream_st) busy = TAILQ_HEAD_INITIALIZER(busy);

typedef struct crew {
    pthread_cond_t wake;
    size_t available; /* threads that are not in the middle of an operation */
} crew;

static crew device_crew = {PTHREAD_COND_INITIALIZER}, callback_crew = {PTHREAD_COND_INITIALIZER};

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND_NS + (uint64_t)now.tv_nsec;
}

operation *operation_create(const operation *model, const void *data) {
    operation *created = allocate(sizeof *created + model->data_bytes);
    *created = *model;
    created->refs = 1;
    operation_retain(created->awaited);
    if (data)
        memcpy(created->data, data, model->data_bytes);
    return created;
}

operation *operation_retain(operation *retained) {
    if (retained)
        retained->refs++;
    return retained;
}

void operation_release(operation *released) {
    if (released && !--released->refs)
        free(released);
}

static crew *crew_for(CUstream stream) {
    return STAILQ_FIRST(&stream->queue)->kind == CALLBACK ? &callback_crew : &device_crew;
}

bool engine_value_reached(const operation *wait) {
    return (int32_t)(__atomic_load_n(wait->address, __ATOMIC_ACQUIRE) - wait->value) >= 0;
}

/* After a fault, the device's operations end at once and without effect. */
static bool can_start(CUstream stream) {
    const operation *first = STAILQ_FIRST(&stream->queue);
    if (stream->object.context->fault)
        return true;
    if (first->kind == WAIT_VALUE)
        return engine_value_reached(first);
    return first->kind != WAIT || first->awaited->done;
}

static uint64_t advance_clock(CUstream stream, const operation *ended) {
    if (ended->awaited && ended->awaited->done_ns > stream->clock_ns)
        stream->clock_ns = ended->awaited->done_ns;
    uint64_t scatter = stream->steps++ % 7 % 2 * TICK_NS;
    return stream->clock_ns += (ended->kind == WORK ? WORK_NS : OTHER_NS) + scatter;
}

static void finish(CUstream stream, operation *first) {
    first->done = true;
    first->done_ns = modelled_clock ? advance_clock(stream, first) : now_ns();
    if (first->kind == MARK && first->address && !engine_value_reached(first))
        __atomic_store_n(first->address, first->value, __ATOMIC_RELEASE);
    STAILQ_REMOVE_HEAD(&stream->queue, in_order);
    operation_release(first->awaited);
    operation_release(first);
    TAILQ_REMOVE(&busy, stream, among_busy);
    if (--stream->length) {
        TAILQ_INSERT_TAIL(&busy, stream, among_busy);
        pthread_cond_signal(&crew_for(stream)->wake);
    } else {
        stream->last = NULL;
    }
    pthread_cond_broadcast(&progress);
}

static void *serve(void *own_crew);

static void hire(crew *hiring) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, serve, hiring) != 0)
        die("cannot start a thread");
    pthread_detach(thread);
    hiring->available++;
}

static void run_callback(CUstream stream, const operation *first) {
    CUresult fault = stream->object.context->fault;
    pthread_mutex_unlock(&driver_lock);
    first->callback(stream, fault, first->user);
    pthread_mutex_lock(&driver_lock);
}

/* A kernel may run for long, so another thread takes over the other streams. */
static void run_work(CUstream stream, operation *first) {
    if (!--device_crew.available)
        hire(&device_crew);
    if (TAILQ_FIRST(&busy) != stream || TAILQ_NEXT(stream, among_busy))
        pthread_cond_signal(&device_crew.wake);
    pthread_mutex_unlock(&driver_lock);
    CUresult fault = first->run(first->data);
    pthread_mutex_lock(&driver_lock);
    device_crew.available++;
    if (fault)
        stream->object.context->fault = fault;
}

static void step(CUstream stream) {
    operation *first = STAILQ_FIRST(&stream->queue);
    stream->running = true;
    if (first->kind == CALLBACK)
        run_callback(stream, first);
    else if (first->kind == WORK && !stream->object.context->fault)
        run_work(stream, first);
    stream->running = false;
    if (first->kind == CALLBACK && first->refs > 1)
        pthread_cond_signal(&device_crew.wake);
    finish(stream, first);
}

static CUstream find_ready(const crew *own, bool *must_poll) {
    for (CUstream stream = TAILQ_FIRST(&busy); stream; stream = TAILQ_NEXT(stream, among_busy)) {
        if (stream->running || crew_for(stream) != own)
            continue;
        if (can_start(stream))
            return stream;
        *must_poll |= STAILQ_FIRST(&stream->queue)->kind == WAIT_VALUE;
    }
    return NULL;
}

static void *serve(void *own_crew) {
    crew *own = own_crew;
    in_callback = true;
    pthread_mutex_lock(&driver_lock);
    for (;;) {
        bool must_poll = false;
        CUstream ready = find_ready(own, &must_poll);
        if (ready) {
            step(ready);
        } else if (must_poll) {
            uint64_t end = now_ns() + VALUE_POLL_NS;
            struct timespec deadline = {(time_t)(end / SECOND_NS), (long)(end % SECOND_NS)};
            pthread_cond_clockwait(&own->wake, &driver_lock, CLOCK_MONOTONIC, &deadline);
        } else {
            pthread_cond_wait(&own->wake, &driver_lock);
        }
    }
    return NULL;
}

static void append(CUstream stream, const operation *model, const void *data) {
    if (!callback_crew.available) {
        modelled_clock = getenv(STAND_IN_MODELLED_CLOCK);
        hire(&callback_crew);
        hire(&device_crew);
    }
    stream->last = operation_create(model, data);
    STAILQ_INSERT_TAIL(&stream->queue, stream->last, in_order);
    if (!stream->length++) {
        TAILQ_INSERT_TAIL(&busy, stream, among_busy);
        pthread_cond_signal(&crew_for(stream)->wake);
    }
}

static void follow(CUstream stream, CUstream other) {
    if (other != stream && other->last && other->object.context == stream->object.context &&
        !((stream->flags | other->flags) & CU_STREAM_NON_BLOCKING))
        append(stream, &(operation){WAIT, .awaited = other->last}, NULL);
}

/* The legacy stream and the blocking streams of its context wait for each other. */
void engine_queue(CUstream stream, const operation *model, const void *data) {
    CUstream legacy = stream->object.context->legacy;
    follow(stream, legacy);
    if (stream == legacy)
        for (CUstream other = TAILQ_FIRST(&busy); other; other = TAILQ_NEXT(other, among_busy))
            follow(stream, other);
    append(stream, model, data);
}

static void await_and_release(operation *awaited) {
    while (awaited && !awaited->done)
        pthread_cond_wait(&progress, &driver_lock);
    operation_release(awaited);
}

void engine_await(operation *awaited) {
    await_and_release(operation_retain(awaited));
}

void engine_await_context(CUcontext context) {
    size_t count = 0;
    for (CUstream stream = TAILQ_FIRST(&busy); stream; stream = TAILQ_NEXT(stream, among_busy))
        count++;
    operation **ends = allocate((count + 1) * sizeof(operation *)), **end = ends;
    for (CUstream stream = TAILQ_FIRST(&busy); stream; stream = TAILQ_NEXT(stream, among_busy))
        if (stream->object.context == context)
            *end++ = operation_retain(stream->last);
    for (end = ends; *end; end++)
        await_and_release(*end);
    free(ends);
}

void engine_await_context_exclusively(CUcontext context) {
    counts.threads_waiting++;
    engine_await_context(context);
    counts.threads_waiting--;
    pthread_cond_broadcast(&progress);
}

void engine_await_turn(void) {
    while (counts.threads_waiting)
        pthread_cond_wait(&progress, &driver_lock);
}
