/* Holding a stream, and the checks that are built on that. */
#include "conformance/fixtures.h"

#include <semaphore.h>

struct gate {
    sem_t opened;
    atomic_bool reached;
};

void pass_gate(gate *closed) {
    closed->reached = true;
    while (sem_wait(&closed->opened) != 0) {
    }
}

bool is_reached(const gate *closed) {
    return closed->reached;
}

static anys_status block(anys_status status, void *closed) {
    pass_gate(closed);
    return ANYS_OK;
}

void open_gate(gate *closed) {
    sem_post(&closed->opened);
}

static void force_open(void *closed) {
    open_gate(closed);
}

gate *new_gate(void) {
    gate *closed = new_scratch(sizeof *closed);
    sem_init(&closed->opened, 0, 0);
    trial_defer(TRIAL_UNBLOCK, force_open, closed);
    return closed;
}

gate *close_gate(anys_stream *stream) {
    gate *closed = new_gate();
    EXPECT_OK(anys_stream_call(stream, block, closed));
    return closed;
}

void require_independent_streams(const anys_device *device) {
    if (!is_cpu(device))
        trial_skip("only the CPU promises that a blocked host function stalls no other stream");
}

void expect_blocked_until_open(gate *closed, void (*call)(void *), void *user) {
    task *caller = start_task(call, user);
    EXPECT(!task_ends_within(caller, 5 * HELD_NS));
    open_gate(closed);
    finish_task(caller);
}

static bool wait_ends_between_gates(anys_stream *stream, void (*queue)(void *),
                                    void (*call)(void *), void *user, uint64_t head_start_ns) {
    gate *earlier = close_gate(stream);
    queue(user);
    task *caller = start_task(call, user);
    EXPECT(!task_ends_within(caller, head_start_ns));
    gate *later = close_gate(stream);
    queue(user);
    open_gate(earlier);
    bool ended = task_ends_within(caller, 4 * head_start_ns);
    open_gate(later);
    finish_task(caller);
    EXPECT_OK(anys_stream_synchronize(stream));
    return ended;
}

/* Nothing shows that a thread has begun its wait. One that began late rightly waits for the later
 * work, so it gets a longer head start; a wrong wait fails every attempt. */
void expect_wait_ignores_later_work(anys_stream *stream, void (*queue)(void *),
                                    void (*call)(void *), void *user) {
    for (uint64_t head_start_ns = HELD_NS; head_start_ns < ANYS_SECOND; head_start_ns *= 4)
        if (wait_ends_between_gates(stream, queue, call, user, head_start_ns))
            return;
    trial_fail(HERE, "the wait did not end until work queued after it was done");
}
