/* Deadlines and timing while other threads are stuck in AMD's runtimes. */
#include "tests/hip/vendor.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static sem_t gate;
static atomic_bool released;
static atomic_uint waits_queued;

/* ROCm 5.2's default pool of signals, and hardware queues that fill up quickly. */
static void open_with_short_queues(void) {
    unsetenv("ROC_SIGNAL_POOL_SIZE");
    setenv("ROC_AQL_QUEUE_SIZE", "256", 1);
    open_device();
}

TestSuite(stuck, .init = open_with_short_queues, .fini = close_device, .timeout = TEST_SECONDS);

static void *queue_waits(void *event) {
    anys_stream *waiting = new_stream();
    anys_status status = ANYS_OK;
    for (; status == ANYS_OK && !released; waits_queued++)
        status = anys_stream_wait_event(waiting, event);
    if (status == ANYS_OK)
        status = anys_stream_synchronize(waiting);
    return (void *)(intptr_t)status;
}

/* The thread that fills its queue is stuck with the event's lock. */
Test(stuck, a_stream_wait_delays_no_deadline_on_its_event) {
    close_gate(stream, &gate);
    anys_event *event = recorded_on(stream);
    pthread_t waiter;
    pthread_create(&waiter, NULL, queue_waits, event);
    for (unsigned before = 0; !before || before != waits_queued;) {
        before = waits_queued;
        GIVES(ANYS_ERROR_TIMEOUT, anys_event_synchronize_for(event, 200 * ANYS_MILLISECOND));
    }
    GIVES(ANYS_PENDING, anys_event_query(event));
    released = true;
    sem_post(&gate);
    void *status;
    pthread_join(waiter, &status);
    OK((anys_status)(intptr_t)status);
    OK(anys_event_query(event));
}

static anys_status block_the_callback_thread(anys_status status, void *started) {
    sem_post(started);
    while (sem_wait(&gate))
        continue;
    return ANYS_OK;
}

Test(stuck, a_host_function_delays_no_timing_on_another_stream) {
    anys_stream *other = new_stream();
    anys_event *pair[2];
    sem_t started;
    double milliseconds;
    sem_init(&started, 0, 0);
    sem_init(&gate, 0, 0);
    OK(anys_stream_call(stream, block_the_callback_thread, &started));
    sem_wait(&started);
    for (int i = 0; i < 2; i++) {
        OK(anys_event_create(device, ANYS_EVENT_TIMING, &pair[i]));
        OK(anys_event_record(pair[i], other));
    }
    OK(anys_event_synchronize(pair[1]));
    /* ROCm 5.2 measures only once its callback thread has seen both events. */
    if (is_early_runtime())
        sem_post(&gate);
    OK(anys_event_elapsed_time(pair[0], pair[1], &milliseconds));
    sem_post(&gate);
    OK(anys_stream_synchronize(stream));
    for (int i = 0; i < 2; i++)
        anys_event_release(pair[i]);
}
