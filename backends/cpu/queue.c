#include "backends/cpu/queue.h"

#include "backends/common/host.h"
#include "support/lock.h"
#include "support/refs.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#define CHUNK_CALLS 31 /* under 1 KiB: a larger request makes malloc tidy the whole heap first */
#define LINGER_NS (20 * ANYS_MICROSECOND)
#define GLANCE_NS (2 * ANYS_MICROSECOND)
#define NOBODY UINT64_MAX

typedef struct chunk {
    anys_host_call calls[CHUNK_CALLS];
    struct chunk *next;
} chunk;

/* Processors fetch cache lines in pairs. */
#define APART (2 * ANYS_CACHE_LINE)

/* Adders and the runner keep to their own cache lines. A runner that watched `added` would take
 * that line from the adder at every call, so it only glances at it, and watches `wanted`. */
struct anys_cpu_queue {
    _Alignas(APART) anys_lock lock;
    bool running; /* it has a thread, is about to, or waits for another queue */
    uint32_t tail_used;
    chunk *tail, *spare;
    anys_refs refs;
    _Atomic uint64_t added;

    _Alignas(APART) _Atomic uint64_t wanted; /* a position that someone has marked or asked about */

    _Alignas(APART) _Atomic uint64_t completed;
    _Atomic uint64_t wake_at; /* the earliest position that someone sleeps for */

    _Alignas(ANYS_CACHE_LINE) anys_job job;
    uint32_t head_used;
    chunk *head;
    _Atomic(chunk *) spent; /* on their way back to the adders */
    uint64_t awaited;       /* a position in the queue that this one waits for */
    TAILQ_ENTRY(anys_cpu_queue) among_waiting;

    pthread_mutex_t waking;
    pthread_cond_t woken;
    TAILQ_HEAD(waiting_queues, anys_cpu_queue) waiting; /* in order of `awaited` */
};

static void run(anys_job *job);

anys_cpu_queue *anys_cpu_queue_create(void) {
    anys_cpu_queue *queue = aligned_alloc(_Alignof(anys_cpu_queue), sizeof *queue);
    if (queue) {
        *queue = (anys_cpu_queue){.tail_used = CHUNK_CALLS,
                                  .refs = 1,
                                  .wake_at = NOBODY,
                                  .job.run = run,
                                  .waking = PTHREAD_MUTEX_INITIALIZER,
                                  .woken = PTHREAD_COND_INITIALIZER};
        TAILQ_INIT(&queue->waiting);
    }
    return queue;
}

void anys_cpu_queue_release(anys_cpu_queue *queue) {
    if (!anys_refs_drop(&queue->refs))
        return;
    free(queue->tail); /* NULL, unless the last call to be added found no thread */
    free(queue);
}

static bool has_reached(const anys_cpu_queue *queue, uint64_t position) {
    return atomic_load(&queue->completed) >= position;
}

static uint64_t end_of(const anys_cpu_queue *queue) {
    return atomic_load_explicit(&queue->added, memory_order_acquire);
}

/* The end, which the runner should now hurry to. */
static uint64_t want_end(anys_cpu_queue *queue) {
    uint64_t end = end_of(queue);
    if (atomic_load_explicit(&queue->wanted, memory_order_relaxed) != end)
        atomic_store_explicit(&queue->wanted, end, memory_order_release);
    return end;
}

bool anys_cpu_queue_idle(anys_cpu_queue *queue) {
    return has_reached(queue, want_end(queue));
}

/* Called locked. */
static chunk *take_chunk(anys_cpu_queue *queue) {
    if (!queue->spare)
        queue->spare = atomic_exchange(&queue->spent, NULL);
    chunk *taken = queue->spare;
    if (!taken)
        return malloc(sizeof *taken);
    queue->spare = taken->next;
    /* This takes all its cache lines from the runner at once, and not one at every other call. */
    return memset(taken, 0, sizeof *taken);
}

static void free_chunks(chunk *list) {
    for (chunk *next; list; list = next) {
        next = list->next;
        free(list);
    }
}

/* Called locked. The call's place is `queue->tail->calls[queue->tail_used - 1]`. */
static anys_status append(anys_cpu_queue *queue, const anys_host_call *call) {
    if (queue->tail_used == CHUNK_CALLS) {
        chunk *fresh = take_chunk(queue);
        if (!fresh)
            return ANYS_HOST_NO_MEMORY();
        *(queue->tail ? &queue->tail->next : &queue->head) = fresh;
        queue->tail = fresh;
        queue->tail_used = 0;
    }
    if (!queue->running) {
        /* The runner drops this reference only after it has had the lock. */
        ANYS_TRY(anys_host->start(&queue->job));
        anys_refs_add(&queue->refs);
        queue->running = true;
    }
    queue->tail->calls[queue->tail_used++] = *call;
    atomic_store_explicit(&queue->added, end_of(queue) + 1, memory_order_release);
    return ANYS_OK;
}

anys_status anys_cpu_queue_add(anys_cpu_queue *queue, const anys_host_call *call) {
    anys_lock_acquire(&queue->lock);
    anys_status status = append(queue, call);
    anys_lock_release(&queue->lock);
    return status;
}

/* Called with `waking` held. True if the queue will wake its sleepers at `position`, and false if
 * it is there already. Each side writes before it reads, so one of them sees the other. */
static bool set_alarm(anys_cpu_queue *queue, uint64_t position) {
    atomic_store(&queue->wake_at, anys_min(position, atomic_load(&queue->wake_at)));
    return !has_reached(queue, position);
}

static void wake(anys_cpu_queue *queue) {
    pthread_mutex_lock(&queue->waking);
    anys_cpu_queue *first;
    while ((first = TAILQ_FIRST(&queue->waiting)) && has_reached(queue, first->awaited)) {
        TAILQ_REMOVE(&queue->waiting, first, among_waiting);
        /* Fails only when the host opens a hold, no library thread is left and none can start. */
        for (uint64_t start = 0; anys_host->start(&first->job) < 0; anys_back_off(start))
            continue;
    }
    atomic_store(&queue->wake_at, first ? first->awaited : NOBODY);
    pthread_mutex_unlock(&queue->waking);
    pthread_cond_broadcast(&queue->woken);
}

/* True if `queue` now waits for `other`, and so may already be running on another thread. */
static bool suspend(anys_cpu_queue *queue, anys_cpu_queue *other, uint64_t position) {
    if (has_reached(other, position))
        return false;
    pthread_mutex_lock(&other->waking);
    bool waits = set_alarm(other, position);
    if (waits) {
        queue->awaited = position;
        anys_cpu_queue *before = TAILQ_LAST(&other->waiting, waiting_queues);
        while (before && before->awaited > position)
            before = TAILQ_PREV(before, waiting_queues, among_waiting);
        if (before)
            TAILQ_INSERT_AFTER(&other->waiting, before, queue, among_waiting);
        else
            TAILQ_INSERT_HEAD(&other->waiting, queue, among_waiting);
    }
    pthread_mutex_unlock(&other->waking);
    return waits;
}

/* The call that stands for a wait. The runner suspends the queue before it. */
static void end_wait(const anys_host_call *call, anys_status status) {
    anys_cpu_queue_release(call->words[0].pointer);
}

anys_status anys_cpu_queue_wait(anys_cpu_queue *queue, const anys_cpu_mark *mark) {
    if (mark->queue == queue || anys_cpu_mark_reached(mark))
        return ANYS_OK;
    anys_refs_add(&mark->queue->refs);
    anys_host_call wait = {end_wait, {{.pointer = mark->queue}, {.number = mark->position}}};
    anys_status status = anys_cpu_queue_add(queue, &wait);
    if (status < 0)
        anys_cpu_queue_release(mark->queue);
    return status;
}

anys_status anys_cpu_queue_hold(anys_cpu_queue *queue, anys_cpu_queue *hold) {
    atomic_store(&hold->completed, 0);
    return anys_cpu_queue_wait(queue, &(anys_cpu_mark){hold, .position = 1});
}

void anys_cpu_queue_open(anys_cpu_queue *hold) {
    atomic_store(&hold->completed, 1);
    wake(hold);
}

/* Returns the queue's end, which is `completed` unless it must go on after all. */
static uint64_t give_up_thread(anys_cpu_queue *queue, uint64_t completed) {
    free_chunks(atomic_exchange(&queue->spent, NULL));
    anys_lock_acquire(&queue->lock);
    uint64_t end = end_of(queue);
    queue->running = end > completed;
    chunk *unused = NULL;
    if (!queue->running) {
        unused = queue->tail;
        unused->next = queue->spare;
        queue->head = queue->tail = queue->spare = NULL;
        queue->head_used = 0;
        queue->tail_used = CHUNK_CALLS;
    }
    anys_lock_release(&queue->lock);
    free_chunks(unused);
    if (end == completed)
        anys_cpu_queue_release(queue);
    return end;
}

/* Returns the position to run to, which is `completed` once the queue has given up its thread. Work
 * tends to come in bursts, so the thread stays a moment unless another job needs it. */
static uint64_t await_work(anys_cpu_queue *queue, uint64_t completed) {
    uint64_t start = anys_now(), end;
    for (uint64_t waited = 0, glanced = 0; waited < LINGER_NS && !anys_host->jobs_waiting();
         waited = anys_now() - start) {
        end = atomic_load_explicit(&queue->wanted, memory_order_acquire);
        if (end <= completed && waited - glanced >= GLANCE_NS) {
            end = end_of(queue);
            glanced = waited;
        }
        if (end > completed)
            return end;
        anys_spin(waited);
    }
    return give_up_thread(queue, completed);
}

static const anys_host_call *next_call(anys_cpu_queue *queue) {
    if (queue->head_used == CHUNK_CALLS) {
        chunk *spent = queue->head;
        queue->head = spent->next;
        queue->head_used = 0;
        spent->next = atomic_load(&queue->spent);
        while (!atomic_compare_exchange_weak(&queue->spent, &spent->next, spent))
            continue;
    }
    return &queue->head->calls[queue->head_used];
}

static void run(anys_job *job) {
    anys_cpu_queue *queue = ANYS_OWNER(job, anys_cpu_queue, job);
    uint64_t completed = atomic_load(&queue->completed);
    uint64_t end = end_of(queue);
    do {
        while (completed != end) {
            const anys_host_call *call = next_call(queue);
            if (call->run == end_wait &&
                suspend(queue, call->words[0].pointer, call->words[1].number))
                return;
            call->run(call, ANYS_OK);
            queue->head_used++;
            atomic_store(&queue->completed, ++completed);
            if (completed >= atomic_load(&queue->wake_at))
                wake(queue);
        }
        end = await_work(queue, completed);
    } while (end != completed);
}

static uint64_t stamp_of_now(void) {
    return 2 * anys_now() + 1;
}

/* Locked, because a mark that is moved or cleared takes its stamp away from a queued call. */
static void stamp(const anys_host_call *call, anys_status status) {
    uint64_t now = stamp_of_now();
    anys_cpu_queue *queue = call->words[0].pointer;
    anys_lock_acquire(&queue->lock);
    anys_cpu_mark *mark = call->words[1].pointer;
    if (mark)
        mark->stamp = now;
    anys_lock_release(&queue->lock);
}

static void cancel_stamp(anys_cpu_mark *mark) {
    if (anys_cpu_mark_reached(mark))
        return;
    anys_lock_acquire(&mark->queue->lock);
    if (mark->stamp && mark->stamp % 2 == 0)
        mark->stamper->words[1].pointer = NULL;
    mark->stamp = 0;
    anys_lock_release(&mark->queue->lock);
}

static anys_status request_stamp(anys_cpu_mark *mark, anys_cpu_queue *queue) {
    anys_status status = ANYS_OK;
    anys_host_call call = {stamp, {{.pointer = queue}, {.pointer = mark}}};
    anys_lock_acquire(&queue->lock);
    if (has_reached(queue, end_of(queue)))
        mark->stamp = stamp_of_now();
    else if ((status = append(queue, &call)) == ANYS_OK)
        mark->stamper = &queue->tail->calls[queue->tail_used - 1];
    mark->position = status == ANYS_OK ? want_end(queue) : 0;
    anys_lock_release(&queue->lock);
    return status;
}

anys_status anys_cpu_mark_set(anys_cpu_mark *mark, anys_cpu_queue *queue, bool stamped) {
    if (mark->queue != queue) {
        anys_cpu_mark_clear(mark);
        anys_refs_add(&queue->refs);
        mark->queue = queue;
    } else if (stamped) {
        cancel_stamp(mark);
    }
    if (stamped)
        return request_stamp(mark, queue);
    mark->position = want_end(queue);
    return ANYS_OK;
}

void anys_cpu_mark_clear(anys_cpu_mark *mark) {
    if (!mark->queue)
        return;
    cancel_stamp(mark);
    anys_cpu_queue_release(mark->queue);
    *mark = (anys_cpu_mark){0};
}

bool anys_cpu_mark_reached(const anys_cpu_mark *mark) {
    return has_reached(mark->queue, mark->position);
}

void anys_cpu_mark_sleep(const anys_cpu_mark *mark, uint64_t timeout_ns) {
    anys_cpu_queue *queue = mark->queue;
    struct timespec until = anys_timespec(anys_now() + anys_min(timeout_ns, 3600 * ANYS_SECOND));
    pthread_mutex_lock(&queue->waking);
    if (set_alarm(queue, mark->position))
        pthread_cond_clockwait(&queue->woken, &queue->waking, CLOCK_MONOTONIC, &until);
    pthread_mutex_unlock(&queue->waking);
}
