/* What a wait costs, when it ends, and how fine times stay: all on the simulated clock. */
#include "tests/core/fixture.h"
#include "tests/reports/clock.h"

/* What waking up takes in a virtual machine, at worst. */
#define WAKING_NS (30 * ANYS_MICROSECOND)

static anys_stream *stream;
static gate blocker;

static void set_up(void) {
    stream = new_stream(device_named("cpu"));
    gate_block(&blocker, stream);
}

static void tear_down(void) {
    gate_open(&blocker, ANYS_OK);
    assert_ok(anys_stream_synchronize(stream));
    anys_stream_release(stream);
}

TestSuite(waiting, .init = set_up, .fini = tear_down);

typedef anys_status timed_wait(anys_event *event, uint64_t timeout_ns);

static anys_status wait_for_any(anys_event *event, uint64_t timeout_ns) {
    return anys_event_wait_any(&event, 1, timeout_ns, &(size_t){0}, &(anys_status){0});
}

static anys_status wait_for_all(anys_event *event, uint64_t timeout_ns) {
    return anys_event_wait_all(&event, 1, timeout_ns);
}

static anys_status wait_for_stream(anys_event *unused, uint64_t timeout_ns) {
    return anys_stream_synchronize_for(stream, timeout_ns);
}

static timed_wait *const event_waits[] = {anys_event_synchronize_for, wait_for_all, wait_for_any};

typedef struct spent {
    uint64_t total_ns, awake_ns, sleeps;
} spent;

static spent time_out(timed_wait *wait, anys_event *event, uint64_t timeout_ns) {
    uint64_t start = anys_now();
    simulated = (simulated_clock){start, .reading_ns = 100};
    anys_status status = wait(event, timeout_ns);
    simulated_clock end = simulated;
    simulated.now_ns = 0;
    assert_status(ANYS_ERROR_TIMEOUT, status);
    return (spent){end.now_ns - start, end.now_ns - start - end.asleep_ns, end.sleeps};
}

static void expect_under_2_percent(timed_wait *wait, anys_event *event) {
    spent second = time_out(wait, event, ANYS_SECOND);
    cr_expect_lt(second.awake_ns + second.sleeps * WAKING_NS, ANYS_SECOND / 50,
                 "awake for %g ms, and woken %g times", (double)second.awake_ns / 1e6,
                 (double)second.sleeps);
}

/* The CPU's own events wake their waiters. A manual one is polled, as a GPU's are. */
Test(waiting, a_second_takes_under_2_percent_of_a_core) {
    anys_event *events[] = {recorded_event(stream, 0),
                            manual_event(anys_stream_device(stream), ANYS_FOREVER)};
    for (size_t i = 0; i < ANYS_COUNT(events); i++) {
        for (size_t k = 0; k < ANYS_COUNT(event_waits); k++)
            expect_under_2_percent(event_waits[k], events[i]);
        anys_event_release(events[i]);
    }
    expect_under_2_percent(wait_for_stream, NULL);
}

static void expect_on_time(timed_wait *wait, anys_event *event) {
    uint64_t timeout_ns = 100 * ANYS_MILLISECOND,
             taken = time_out(wait, event, timeout_ns).total_ns;
    cr_expect(taken >= timeout_ns && taken < timeout_ns + 10 * ANYS_MICROSECOND, "it took %.3f ms",
              (double)taken / 1e6);
}

Test(waiting, a_timeout_comes_on_time) {
    anys_event *events[] = {recorded_event(stream, 0), recorded_event(stream, ANYS_EVENT_BLOCKING),
                            manual_event(anys_stream_device(stream), ANYS_FOREVER)};
    for (size_t i = 0; i < ANYS_COUNT(events); i++) {
        for (size_t k = 0; k < ANYS_COUNT(event_waits); k++)
            expect_on_time(event_waits[k], events[i]);
        anys_event_release(events[i]);
    }
    expect_on_time(wait_for_stream, NULL);
}

Test(waiting, only_a_blocking_event_sleeps_at_once) {
    static const uint32_t kinds[] = {0, ANYS_EVENT_TIMING, ANYS_EVENT_INTERPROCESS};
    uint64_t brief_ns = 20 * ANYS_MICROSECOND;
    for (size_t i = 0; i < ANYS_COUNT(kinds); i++) {
        anys_event *polling = recorded_event(stream, kinds[i]);
        anys_event *blocking = recorded_event(stream, kinds[i] | ANYS_EVENT_BLOCKING);
        for (size_t k = 0; k < ANYS_COUNT(event_waits); k++) {
            cr_expect_eq(time_out(event_waits[k], polling, brief_ns).sleeps, 0);
            cr_expect_lt(time_out(event_waits[k], blocking, brief_ns).awake_ns, brief_ns / 10);
        }
        anys_event_release(polling);
        anys_event_release(blocking);
    }
}

/* An idle stream's events are stamped by the thread that records them. */
Test(ageing, five_microseconds_read_the_same_after_a_day_and_a_year) {
    anys_stream *idle = new_stream(device_named("cpu"));
    for (const uint64_t *days = (uint64_t[]){1, 365, 0}; *days; days++) {
        simulated = (simulated_clock){anys_now() + *days * 24 * 3600 * ANYS_SECOND};
        anys_event *start = recorded_event(idle, ANYS_EVENT_TIMING);
        simulated.now_ns += 5 * ANYS_MICROSECOND;
        anys_event *end = recorded_event(idle, ANYS_EVENT_TIMING);
        simulated.now_ns = 0;
        double milliseconds;
        assert_ok(anys_event_elapsed_time(start, end, &milliseconds));
        cr_expect_eq(milliseconds, 0.005);
        anys_event_release(start);
        anys_event_release(end);
    }
    anys_stream_release(idle);
}
