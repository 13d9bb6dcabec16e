/* Waiting for any or all of many events. */
#define TOPIC "wait_many"
#include "conformance/topics.h"

static void expect_any(anys_event *const *events, size_t count, size_t expected,
                       anys_status expected_outcome) {
    size_t index;
    anys_status outcome;
    EXPECT_OK(anys_event_wait_any(events, count, ANYS_FOREVER, &index, &outcome));
    EXPECT_EQUAL(index, expected);
    EXPECT_STATUS(outcome, expected_outcome);
}

static void any_gives_the_one_that_ended_on_either_backend(anys_device *device) {
    anys_stream *streams[] = {new_stream(device), new_stream(the_cpu())};
    for (size_t ending = 0; ending < 2; ending++) {
        gate *gates[] = {close_gate(streams[0]), close_gate(streams[1])};
        anys_event *events[] = {new_manual_event(device), recorded_event(streams[0], 0),
                                recorded_event(streams[1], ANYS_EVENT_BLOCKING)};
        open_gate(gates[ending]);
        expect_any(events, ANYS_COUNT(events), 1 + ending, ANYS_OK);
        open_gate(gates[!ending]);
        EXPECT_OK(anys_event_wait_all(events + 1, 2, ANYS_FOREVER));
    }
}

static void any_finds_a_streams_earliest_wherever_it_is_listed(anys_device *device) {
    anys_event *events[100];
    anys_stream *stream = new_stream(device);
    gate *earlier = close_gate(stream);
    events[61] = recorded_event(stream, 0);
    close_gate(stream);
    for (size_t i = ANYS_COUNT(events); i-- > 0;)
        if (i != 61)
            events[i] = recorded_event(stream, 0);
    open_gate(earlier);
    expect_any(events, ANYS_COUNT(events), 61, ANYS_OK);
}

static void any_gives_a_failure_as_the_outcome(anys_device *device) {
    anys_stream *stream = new_stream(device);
    queue_failure(stream);
    anys_event *events[] = {new_manual_event(device), recorded_event(stream, 0)};
    expect_any(events, 2, 1, FIRST_FAILURE);
    EXPECT_WORDS(anys_last_error(), FAILURE_WORDS);

    events[1] = new_manual_event_within(device, HELD_NS);
    expect_any(events, 2, 1, ANYS_ERROR_EXPIRED);
}

static void all_gives_the_first_failure_in_the_list(anys_device *device) {
    anys_stream *stream = new_stream(device);
    queue_witness(stream, SECOND_FAILURE);
    anys_event *failed_first = recorded_event(stream, 0);
    EXPECT_OK(anys_stream_clear_error(stream));
    queue_failure(stream);
    anys_event *events[] = {new_event(device, 0), recorded_event(stream, 0), failed_first,
                            new_manual_event(the_cpu())};
    EXPECT_ERROR(anys_event_wait_all(events, 3, ANYS_FOREVER), FIRST_FAILURE, FAILURE_WORDS);
    EXPECT_WORDS(anys_last_error(), "event 1");
    EXPECT_ERROR(anys_event_wait_all(events, 4, HELD_NS), ANYS_ERROR_TIMEOUT, "event 3");
}

static void wait_for_three(void *events) {
    EXPECT_OK(anys_event_wait_all(events, 3, ANYS_FOREVER));
}

static void all_waits_for_the_last_on_either_backend(anys_device *device) {
    anys_stream *streams[] = {new_stream(device), new_stream(the_cpu())};
    for (size_t last = 0; last < 2; last++) {
        gate *closed = close_gate(streams[last]);
        anys_event *events[] = {recorded_event(streams[0], 0), new_event(device, 0),
                                recorded_event(streams[1], 0)};
        expect_blocked_until_open(closed, wait_for_three, events);
    }
}

static void both_time_out_and_can_be_repeated(anys_device *device) {
    anys_stream *stream = new_stream(device);
    gate *closed = close_gate(stream);
    anys_event *event = recorded_event(stream, 0), *twice[] = {event, event};
    size_t index = 9;
    anys_status outcome = ANYS_PENDING;
    for (uint64_t timeout = 0; timeout <= 2 * HELD_NS; timeout += 2 * HELD_NS) {
        uint64_t start = anys_now();
        EXPECT_ERROR(anys_event_wait_any(twice, 2, timeout, &index, &outcome), ANYS_ERROR_TIMEOUT,
                     "still pending");
        EXPECT_ERROR(anys_event_wait_all(twice, 2, timeout), ANYS_ERROR_TIMEOUT, "still pending");
        EXPECT(anys_now() - start >= 2 * timeout);
    }
    EXPECT(index == 9 && outcome == ANYS_PENDING);
    open_gate(closed);
    EXPECT_OK(anys_event_wait_all(twice, 2, ANYS_FOREVER));
    EXPECT_OK(anys_event_wait_any(twice, 2, 0, &index, &outcome));
    EXPECT(index < 2 && outcome == ANYS_OK);
}

static void none_and_never_recorded_ones(anys_device *device) {
    anys_event *events[] = {new_manual_event(device), new_event(device, 0)};
    size_t index;
    anys_status outcome;
    expect_any(events, 2, 1, ANYS_OK);
    EXPECT_OK(anys_event_wait_all(events + 1, 1, 0));
    EXPECT_OK(anys_event_wait_all(NULL, 0, 0));
    EXPECT_ERROR(anys_event_wait_any(events, 0, ANYS_FOREVER, &index, &outcome),
                 ANYS_ERROR_INVALID_ARGUMENT, "count is 0");
}

typedef struct subject {
    anys_stream *stream;
    anys_event *event;
    anys_status any, all;
} subject;

static void record_again(void *user) {
    const subject *on = user;
    EXPECT_OK(anys_event_record(on->event, on->stream));
}

static void wait_for_any(void *user) {
    expect_any(&((subject *)user)->event, 1, 0, ANYS_OK);
}

static void wait_for_all(void *user) {
    EXPECT_OK(anys_event_wait_all(&((subject *)user)->event, 1, ANYS_FOREVER));
}

static void both_keep_their_recordings(anys_device *device) {
    subject on = {new_stream(device), new_event(device, 0)};
    expect_wait_ignores_later_work(on.stream, record_again, wait_for_any, &on);
    expect_wait_ignores_later_work(on.stream, record_again, wait_for_all, &on);
}

static anys_status wait_from_inside(anys_status status, void *user) {
    subject *on = user;
    on->any = anys_event_wait_any(&on->event, 1, ANYS_FOREVER, &(size_t){0}, &(anys_status){0});
    on->all = anys_event_wait_all(&on->event, 1, ANYS_FOREVER);
    return ANYS_OK;
}

static void a_host_function_cannot_wait_for_its_own_stream(anys_device *device) {
    subject on = {new_stream(device), new_event(device, 0)};
    gate *closed = close_gate(on.stream);
    EXPECT_OK(anys_stream_call(on.stream, wait_from_inside, &on));
    record_again(&on);
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(on.stream));
    EXPECT_STATUS(on.any, ANYS_ERROR_DEADLOCK);
    EXPECT_STATUS(on.all, ANYS_ERROR_DEADLOCK);
}

const conformance_case wait_many_cases[] = {
    {CASE(any_gives_the_one_that_ended_on_either_backend)},
    {CASE(any_finds_a_streams_earliest_wherever_it_is_listed)},
    {CASE(any_gives_a_failure_as_the_outcome)},
    {CASE(all_gives_the_first_failure_in_the_list)},
    {CASE(all_waits_for_the_last_on_either_backend)},
    {CASE(both_time_out_and_can_be_repeated)},
    {CASE(none_and_never_recorded_ones)},
    {CASE(both_keep_their_recordings)},
    {CASE(a_host_function_cannot_wait_for_its_own_stream)},
    {0},
};
