/* Waiting on the host, for a stream or an event. */
#define TOPIC "host_wait"
#include "conformance/topics.h"

typedef struct marked_stream {
    anys_stream *stream;
    anys_event *event;
} marked_stream;

static marked_stream new_marked_stream(anys_device *device, uint32_t flags) {
    return (marked_stream){new_stream(device), new_event(device, flags)};
}

static void record(void *user) {
    const marked_stream *marked = user;
    EXPECT_OK(anys_event_record(marked->event, marked->stream));
}

static void await_stream(void *marked) {
    EXPECT_OK(anys_stream_synchronize(((marked_stream *)marked)->stream));
}

static void await_event(void *marked) {
    EXPECT_OK(anys_event_synchronize(((marked_stream *)marked)->event));
}

/* Just short of ANYS_FOREVER, where a deadline would overflow. */
static void await_stream_timed(void *marked) {
    EXPECT_OK(anys_stream_synchronize_for(((marked_stream *)marked)->stream, ANYS_FOREVER - 1));
}

static void await_event_timed(void *marked) {
    EXPECT_OK(anys_event_synchronize_for(((marked_stream *)marked)->event, ANYS_FOREVER - 1));
}

static void (*const waits[])(void *) = {await_stream, await_stream_timed, await_event,
                                        await_event_timed};

static void blocks_until_the_work_is_done(anys_device *device) {
    for (uint32_t flags = 0; flags <= ANYS_EVENT_BLOCKING; flags += ANYS_EVENT_BLOCKING) {
        marked_stream marked = new_marked_stream(device, flags);
        for (size_t i = 0; i < ANYS_COUNT(waits); i++) {
            gate *closed = close_gate(marked.stream);
            const witness *seen = queue_witness(marked.stream, ANYS_OK);
            record(&marked);
            expect_blocked_until_open(closed, waits[i], &marked);
            EXPECT_EQUAL(seen->runs, 1);
        }
    }
}

/* For an event, the later work is a new recording of it. */
static void leaves_out_later_work(anys_device *device) {
    marked_stream marked = new_marked_stream(device, 0);
    for (size_t i = 0; i < ANYS_COUNT(waits); i++)
        expect_wait_ignores_later_work(marked.stream, record, waits[i], &marked);
}

static void times_out_and_completes_later(anys_device *device) {
    marked_stream marked = new_marked_stream(device, 0);
    gate *closed = close_gate(marked.stream);
    record(&marked);
    uint64_t timeouts[] = {0, 1, 100 * ANYS_MILLISECOND};
    for (size_t i = 0; i < ANYS_COUNT(timeouts); i++) {
        uint64_t start = anys_now();
        EXPECT_ERROR(anys_event_synchronize_for(marked.event, timeouts[i]), ANYS_ERROR_TIMEOUT,
                     "still pending");
        uint64_t middle = anys_now();
        EXPECT_ERROR(anys_stream_synchronize_for(marked.stream, timeouts[i]), ANYS_ERROR_TIMEOUT,
                     "still pending");
        EXPECT(middle - start >= timeouts[i] && anys_now() - middle >= timeouts[i]);
    }
    open_gate(closed);
    await_event_timed(&marked);
    await_stream_timed(&marked);
    EXPECT_OK(anys_event_synchronize_for(marked.event, 0));
}

static void wakes_every_waiter(anys_device *device) {
    marked_stream marked = new_marked_stream(device, 0);
    gate *closed = close_gate(marked.stream);
    record(&marked);
    task *waiters[2 * ANYS_COUNT(waits)];
    for (size_t i = 0; i < ANYS_COUNT(waiters); i++)
        waiters[i] = start_task(waits[i % ANYS_COUNT(waits)], &marked);
    for (size_t i = 0; i < ANYS_COUNT(waiters); i++)
        EXPECT(!task_ends_within(waiters[i], HELD_NS));
    open_gate(closed);
    for (size_t i = 0; i < ANYS_COUNT(waiters); i++)
        finish_task(waiters[i]);
}

static uint64_t thread_time(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * ANYS_SECOND + (uint64_t)used.tv_nsec;
}

#define LONG_WAIT_NS (250 * ANYS_MILLISECOND)

static void open_after_a_long_wait(void *closed) {
    sleep_for(LONG_WAIT_NS);
    open_gate(closed);
}

/* Only tells sleeping from spinning: the benchmarks have the figure. */
static void a_long_one_frees_the_core(anys_device *device) {
    marked_stream marked = new_marked_stream(device, 0);
    for (size_t i = 0; i < ANYS_COUNT(waits); i++) {
        gate *closed = close_gate(marked.stream);
        record(&marked);
        start_task(open_after_a_long_wait, closed);
        uint64_t before = thread_time();
        waits[i](&marked);
        EXPECT(thread_time() - before < LONG_WAIT_NS / 4);
    }
}

const conformance_case host_wait_cases[] = {
    {CASE(blocks_until_the_work_is_done)},           {CASE(leaves_out_later_work)},
    {CASE(times_out_and_completes_later)},           {CASE(wakes_every_waiter)},
    {CASE(a_long_one_frees_the_core), .slow = true}, {0},
};
