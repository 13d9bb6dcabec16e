/* A CPU stream: an unbounded queue of host calls. It borrows a library thread only while it has
 * something to run, so an idle or waiting one costs none. */
#ifndef ANYS_BACKENDS_CPU_QUEUE_H
#define ANYS_BACKENDS_CPU_QUEUE_H

#include <anystream/backend.h>

typedef struct anys_cpu_queue anys_cpu_queue;

/* A place in a queue. It holds a reference to the queue; zero is no place. */
typedef struct anys_cpu_mark {
    anys_cpu_queue *queue;
    uint64_t position; /* reached once this many calls are complete */
    union {
        uint64_t stamp;          /* odd: twice the time at which it was reached, plus one */
        anys_host_call *stamper; /* even: the queued call that will set `stamp` */
    };
} anys_cpu_mark;

anys_cpu_queue *anys_cpu_queue_create(void);
void anys_cpu_queue_release(anys_cpu_queue *queue);
bool anys_cpu_queue_idle(anys_cpu_queue *queue);
anys_status anys_cpu_queue_add(anys_cpu_queue *queue, const anys_host_call *call);
anys_status anys_cpu_queue_wait(anys_cpu_queue *queue, const anys_cpu_mark *mark);

/* A hold is a queue that runs nothing, and whose one step the host completes. */
anys_status anys_cpu_queue_hold(anys_cpu_queue *queue, anys_cpu_queue *hold);
void anys_cpu_queue_open(anys_cpu_queue *hold);

/* Moves the mark to the queue's end. Without a stamp, that queues nothing. */
anys_status anys_cpu_mark_set(anys_cpu_mark *mark, anys_cpu_queue *queue, bool stamped);
void anys_cpu_mark_clear(anys_cpu_mark *mark);
bool anys_cpu_mark_reached(const anys_cpu_mark *mark);
void anys_cpu_mark_sleep(const anys_cpu_mark *mark, uint64_t timeout_ns);

static inline uint64_t anys_cpu_mark_time(const anys_cpu_mark *mark) {
    return mark->stamp / 2;
}

#endif
