/* Elapsed time on narrow clocks. The device's clock and the host's raw clock move only by hand. */
#include "tests/ze/rig.h"

#include <math.h>
#include <sys/syscall.h>
#include <unistd.h>

#define RATE ZE_TEST_TICKS_PER_SECOND
#define HOUR (3600 * RATE)

static _Atomic uint64_t raw_ns, raw_readings;
static uint64_t ticks;
static anys_stream *stream;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int clock_gettime(clockid_t clock, struct timespec *now) {
    if (clock != CLOCK_MONOTONIC_RAW || !raw_ns)
        return (int)syscall(SYS_clock_gettime, clock, now);
    *now = anys_timespec(raw_ns);
    raw_readings++;
    return 0;
}

TestSuite(clock, .timeout = 60);

static void start_at(const char *bits, uint64_t reading) {
    setenv("ZE_TEST_CLOCK_BITS", bits, 1);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    raw_ns = ((uint64_t)now.tv_sec + 1) * ANYS_SECOND;
    open_rig();
    stream = new_stream(device);
    control->set_clock(ticks = reading);
}

/* The host's clock gains 100 parts in a million. */
static void pass(uint64_t more) {
    control->set_clock(ticks += more);
    raw_ns += (uint64_t)((double)more / RATE * ANYS_SECOND * 1.0001);
}

static anys_event *stamp(void) {
    anys_event *event = recorded(stream, ANYS_EVENT_TIMING);
    OK(anys_event_synchronize(event));
    return event;
}

static void expect_apart(anys_event *start, anys_event *end, uint64_t apart) {
    double forward, backward, expected = (double)apart * 1000 / RATE;
    OK(anys_event_elapsed_time(start, end, &forward));
    OK(anys_event_elapsed_time(end, start, &backward));
    cr_assert(fabs(forward - expected) <= expected * 1e-12, "%.9f ms, not %.9f", forward, expected);
    cr_assert_eq(backward, -forward);
}

static void expect_interval(uint64_t length) {
    anys_event *start = stamp();
    pass(length);
    expect_apart(start, stamp(), length);
}

Test(clock, ten_ticks_either_side_of_a_32_bit_wrap) {
    start_at("32", UINT32_MAX - 9);
    expect_interval(20);
}

Test(clock, ten_ticks_either_side_of_a_36_bit_wrap) {
    start_at("36", (UINT64_C(1) << 36) - 10);
    expect_interval(20);
}

Test(clock, ten_ticks_either_side_of_a_64_bit_wrap) {
    start_at("64", UINT64_MAX - 9);
    expect_interval(20);
}

Test(clock, the_tick_is_not_rounded_to_nanoseconds) {
    start_at("36", 0);
    anys_event *start = stamp();
    pass(19200000);
    double milliseconds;
    OK(anys_event_elapsed_time(start, stamp(), &milliseconds));
    cr_assert_eq(milliseconds, 1000);
}

Test(clock, wraps_are_counted) {
    start_at("32", 12345);
    for (uint64_t quarters = 1; quarters <= 21; quarters++)
        expect_interval(quarters << 30);
    expect_interval(24 * HOUR + 7);
}

Test(clock, five_microseconds_after_a_day) {
    start_at("36", 0);
    expect_interval(24 * HOUR);
    expect_interval(96);
}

Test(clock, reading_late_changes_nothing) {
    start_at("32", 0);
    anys_event *start = recorded(stream, ANYS_EVENT_TIMING);
    OK(anys_stream_synchronize(stream));
    pass(500);
    anys_event *end = recorded(stream, ANYS_EVENT_TIMING);
    OK(anys_stream_synchronize(stream));
    pass(5 * HOUR);
    expect_apart(start, end, 500);
}

/* Both are queued at once, and nobody asks about them until it is all over. */
Test(clock, work_that_outlasts_several_wraps) {
    start_at("32", 0);
    anys_event *start = stamp();
    pause_stream(stream, true);
    anys_event *end = recorded(stream, ANYS_EVENT_TIMING);
    pass(HOUR);
    uint64_t before = raw_readings;
    AWAIT(raw_readings >= before + 3);
    pause_stream(stream, false);
    OK(anys_stream_synchronize(stream));
    expect_apart(start, end, HOUR);
}

Test(clock, a_pending_stamp_does_not_overwrite_a_later_record) {
    start_at("64", 0);
    anys_event *start = stamp();
    anys_stream *slow = new_stream(device);
    pause_stream(slow, true);
    anys_event *end = recorded(slow, ANYS_EVENT_TIMING);
    pass(100);
    for (int i = 0; i < 1000; i++)
        OK(anys_event_record(end, stream));
    OK(anys_event_synchronize(end));
    anys_event *others[200];
    for (size_t i = 0; i < 200; i++)
        others[i] = stamp();
    pass(900);
    pause_stream(slow, false);
    OK(anys_stream_synchronize(slow));
    expect_apart(start, end, 100);
    for (size_t i = 0; i < 200; i++)
        expect_apart(start, others[i], 100);
}
