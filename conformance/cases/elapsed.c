/* The time between two events. */
#define TOPIC "elapsed"
#include "conformance/topics.h"

#define UNTOUCHED (-12345.0)

static double elapsed_ms(anys_event *start, anys_event *end) {
    double milliseconds = UNTOUCHED;
    EXPECT_OK(anys_event_elapsed_time(start, end, &milliseconds));
    return milliseconds;
}

static double as_milliseconds(uint64_t ns) {
    return (double)ns / (double)ANYS_MILLISECOND;
}

/* The host's clock brackets the true time, however loaded the machine is. */
static void agrees_with_the_hosts_clock(anys_device *device) {
    anys_stream *stream = new_stream(device);
    uint64_t before_start = anys_now();
    anys_event *start = recorded_event(stream, ANYS_EVENT_TIMING);
    EXPECT_OK(anys_event_synchronize(start));
    uint64_t after_start = anys_now();
    gate *closed = close_gate(stream);
    anys_event *end = recorded_event(stream, ANYS_EVENT_TIMING);
    sleep_for(20 * ANYS_MILLISECOND);
    double least = as_milliseconds(anys_now() - after_start);
    open_gate(closed);
    EXPECT_OK(anys_event_synchronize(end));
    double most = as_milliseconds(anys_now() - before_start);

    /* The slack is for the drift between two clocks. */
    double measured = elapsed_ms(start, end);
    if (measured < 0.99 * least || measured > 1.01 * most)
        trial_fail(HERE, "the device measured %g ms, and the host from %g to %g ms", measured,
                   least, most);
    sleep_for(HELD_NS);
    EXPECT(elapsed_ms(start, end) == measured);
}

static void of_a_reversed_pair_keeps_its_sign(anys_device *device) {
    anys_stream *streams[] = {new_stream(device), new_stream(device)};
    for (size_t i = 0; i < ANYS_COUNT(streams); i++) {
        anys_event *first = recorded_event(streams[0], ANYS_EVENT_TIMING);
        EXPECT_OK(anys_event_synchronize(first));
        sleep_for(HELD_NS);
        anys_event *second = recorded_event(streams[i], ANYS_EVENT_TIMING);
        EXPECT_OK(anys_event_synchronize(second));
        EXPECT(elapsed_ms(first, second) > 0 && elapsed_ms(second, first) < 0);
        EXPECT(elapsed_ms(first, first) == 0);

        sleep_for(HELD_NS);
        EXPECT_OK(anys_event_record(first, streams[0]));
        EXPECT_OK(anys_event_synchronize(first));
        EXPECT(elapsed_ms(first, second) < 0);
    }
}

static void of_neighbours_is_never_negative(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *events[200];
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        events[i] = recorded_event(stream, ANYS_EVENT_TIMING);
    EXPECT_OK(anys_stream_synchronize(stream));
    for (size_t i = 1; i < ANYS_COUNT(events); i++)
        EXPECT(elapsed_ms(events[i - 1], events[i]) >= 0);
}

/* In both directions. */
static void expect_refused(anys_event *a, anys_event *b, anys_status expected, const char *words) {
    double milliseconds = UNTOUCHED;
    EXPECT_ERROR(anys_event_elapsed_time(a, b, &milliseconds), expected, words);
    EXPECT_ERROR(anys_event_elapsed_time(b, a, &milliseconds), expected, words);
    EXPECT(milliseconds == UNTOUCHED);
}

static void fails_in_a_fixed_order(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *done = recorded_event(stream, ANYS_EVENT_TIMING);
    queue_witness(stream, FIRST_FAILURE);
    anys_event *failed = recorded_event(stream, ANYS_EVENT_TIMING);
    EXPECT_STATUS(anys_event_synchronize(failed), FIRST_FAILURE);
    EXPECT_OK(anys_stream_clear_error(stream));
    gate *closed = close_gate(stream);
    anys_event *pending = recorded_event(stream, ANYS_EVENT_TIMING);
    anys_event *unrecorded = new_event(device, ANYS_EVENT_TIMING);

    expect_refused(new_event(device, 0), unrecorded, ANYS_ERROR_TIMING_DISABLED,
                   "ANYS_EVENT_TIMING");
    expect_refused(unrecorded, pending, ANYS_ERROR_NOT_RECORDED, "never recorded");
    expect_refused(pending, failed, ANYS_ERROR_NOT_READY, "pending");
    expect_refused(pending, done, ANYS_ERROR_NOT_READY, "pending");
    expect_refused(failed, done, FIRST_FAILURE, "host function");
    open_gate(closed);
    EXPECT_OK(anys_event_synchronize(pending));
    EXPECT(elapsed_ms(done, pending) >= 0);
}

const conformance_case elapsed_cases[] = {
    {CASE(agrees_with_the_hosts_clock), .capabilities = ANYS_CAPABILITY_TIMING},
    {CASE(of_a_reversed_pair_keeps_its_sign), .capabilities = ANYS_CAPABILITY_TIMING},
    {CASE(of_neighbours_is_never_negative), .capabilities = ANYS_CAPABILITY_TIMING},
    {CASE(fails_in_a_fixed_order), .capabilities = ANYS_CAPABILITY_TIMING},
    {0},
};
