/* How a stream fails, how that travels, and how it ends. */
#define TOPIC "failure"
#include "conformance/topics.h"

#include <string.h>

static void is_reported_once_reached(anys_device *device) {
    anys_stream *stream = new_stream(device);
    gate *closed = close_gate(stream);
    queue_witness(stream, FIRST_FAILURE);
    anys_event *event = recorded_event(stream, 0);
    EXPECT_STREAM_HELD(stream);
    EXPECT_EVENT_HELD(event);
    open_gate(closed);
    for (int again = 0; again < 2; again++) {
        EXPECT_ERROR(anys_stream_synchronize(stream), FIRST_FAILURE, "host function");
        EXPECT_ERROR(anys_stream_synchronize_for(stream, ANYS_FOREVER - 1), FIRST_FAILURE,
                     "host function");
        EXPECT_ERROR(anys_stream_query(stream), FIRST_FAILURE, "host function");
        EXPECT_ERROR(anys_event_synchronize(event), FIRST_FAILURE, "host function");
        EXPECT_ERROR(anys_event_synchronize_for(event, 0), FIRST_FAILURE, "host function");
        EXPECT_ERROR(anys_event_query(event), FIRST_FAILURE, "host function");
    }
}

static void is_any_result_but_ok(anys_device *device) {
    anys_status results[] = {ANYS_PENDING, 42, -1000, ANYS_ERROR_TIMEOUT, ANYS_ERROR_CAPTURING};
    for (size_t i = 0; i < ANYS_COUNT(results); i++) {
        anys_stream *stream = new_stream(device), *waiter = new_stream(device);
        queue_witness(stream, results[i]);
        anys_event *event = recorded_event(stream, 0);
        anys_status failure = anys_stream_synchronize(stream);
        anys_status expected = results[i] == ANYS_ERROR_TIMEOUT ? ANYS_ERROR_EXPIRED : results[i];
        EXPECT(expected < 0 ? failure == expected : failure < 0);
        EXPECT_STATUS(anys_event_query(event), failure);
        EXPECT_OK(anys_stream_wait_event(waiter, event));
        EXPECT_STATUS(anys_stream_synchronize(waiter), failure);
    }
}

static void of_a_host_function_never_faults_the_device(anys_device *device) {
    anys_stream *stream = new_stream(device), *other = new_stream(device);
    queue_witness(stream, ANYS_ERROR_DEVICE_FAULT);
    EXPECT(anys_event_synchronize(recorded_event(stream, 0)) < 0);
    EXPECT(anys_stream_synchronize(stream) < 0);
    EXPECT_OK(anys_event_synchronize(recorded_event(other, 0)));
    EXPECT_OK(anys_stream_clear_error(stream));
    EXPECT_OK(anys_stream_synchronize(stream));
}

static void does_not_stop_later_work(anys_device *device) {
    uint32_t *word = new_memory(device, ANYS_MEMORY_DEVICE, sizeof *word);
    anys_stream *stream = new_stream(device);
    queue_witness(stream, FIRST_FAILURE);
    EXPECT_STATUS(anys_stream_synchronize(stream), FIRST_FAILURE);
    queue_fill(stream, word, 1, 5);
    const witness *seen = queue_witness(stream, ANYS_OK);
    EXPECT_STATUS(anys_stream_synchronize(stream), FIRST_FAILURE);
    EXPECT_EQUAL(seen->runs, 1);
    EXPECT_STATUS(seen->given, FIRST_FAILURE);
    expect_words(new_stream(device), word, 1, 5);
}

static void keeps_the_first_error(anys_device *device) {
    anys_stream *stream = new_stream(device);
    const witness *first = queue_witness(stream, FIRST_FAILURE);
    const witness *second = queue_witness(stream, SECOND_FAILURE);
    anys_event *between = recorded_event(stream, 0);
    const witness *third = queue_witness(stream, SECOND_FAILURE);
    EXPECT_STATUS(anys_stream_synchronize(stream), FIRST_FAILURE);
    EXPECT_STATUS(anys_event_query(between), FIRST_FAILURE);
    EXPECT_OK(first->given);
    EXPECT_STATUS(second->given, FIRST_FAILURE);
    EXPECT_STATUS(third->given, FIRST_FAILURE);
}

static void spares_earlier_recordings_and_other_streams(anys_device *device) {
    anys_stream *stream = new_stream(device), *waiter = new_stream(device);
    gate *closed = close_gate(stream);
    anys_event *earlier = recorded_event(stream, 0);
    queue_witness(stream, FIRST_FAILURE);
    open_gate(closed);
    EXPECT_STATUS(anys_stream_synchronize(stream), FIRST_FAILURE);
    EXPECT_OK(anys_stream_wait_event(waiter, earlier));
    EXPECT_OK(anys_stream_synchronize(waiter));
    EXPECT_OK(anys_event_query(earlier));
    EXPECT_OK(anys_device_synchronize(device));
    EXPECT_STATUS(anys_stream_query(stream), FIRST_FAILURE);
}

static void travels_through_waits(anys_device *device) {
    anys_stream *source = new_stream(device), *middle = new_stream(device);
    anys_stream *last = new_stream(device), *late = new_stream(device);
    gate *closed = close_gate(source);
    queue_witness(source, FIRST_FAILURE);
    anys_event *failed = recorded_event(source, 0), *before = recorded_event(middle, 0);
    EXPECT_OK(anys_stream_wait_event(middle, failed));
    EXPECT_OK(anys_stream_wait_stream(last, middle));
    const witness *seen = queue_witness(last, ANYS_OK);
    release_now(source);
    open_gate(closed);
    EXPECT_STATUS(anys_event_synchronize(recorded_event(last, 0)), FIRST_FAILURE);
    EXPECT_STATUS(seen->given, FIRST_FAILURE);
    EXPECT_STATUS(anys_stream_synchronize(middle), FIRST_FAILURE);
    EXPECT_OK(anys_event_query(before));

    EXPECT_STATUS(anys_event_query(failed), FIRST_FAILURE);
    EXPECT_OK(anys_stream_wait_event(late, failed));
    EXPECT_STATUS(anys_stream_synchronize(late), FIRST_FAILURE);
}

static void is_first_by_stream_order_not_by_time(anys_device *device) {
    anys_stream *stream = new_stream(device), *other = new_stream(device);
    queue_witness(other, SECOND_FAILURE);
    EXPECT_STATUS(anys_stream_synchronize(other), SECOND_FAILURE);
    gate *closed = close_gate(stream);
    queue_witness(stream, FIRST_FAILURE);
    EXPECT_OK(anys_stream_wait_stream(stream, other));
    open_gate(closed);
    EXPECT_STATUS(anys_stream_synchronize(stream), FIRST_FAILURE);
}

static void leaves_an_event_that_is_recorded_again(anys_device *device) {
    anys_stream *failing = new_stream(device);
    queue_witness(failing, FIRST_FAILURE);
    anys_event *event = recorded_event(failing, 0);
    EXPECT_STATUS(anys_event_synchronize(event), FIRST_FAILURE);
    EXPECT_OK(anys_event_record(event, new_stream(device)));
    EXPECT_OK(anys_event_synchronize(event));
    EXPECT_OK(anys_event_record(event, failing));
    EXPECT_STATUS(anys_event_synchronize(event), FIRST_FAILURE);
}

static void clear_error(void *stream) {
    anys_stream_clear_error(stream);
}

static void can_be_cleared(anys_device *device) {
    anys_stream *streams[] = {new_stream(device), current_stream(device)};
    for (size_t i = 0; i < ANYS_COUNT(streams); i++) {
        anys_stream *stream = streams[i];
        trial_defer(TRIAL_RELEASE, clear_error, stream);
        queue_witness(stream, FIRST_FAILURE);
        anys_event *earlier = recorded_event(stream, 0);
        EXPECT_STATUS(anys_stream_synchronize(stream), FIRST_FAILURE);
        EXPECT_OK(anys_stream_clear_error(stream));
        EXPECT_OK(anys_stream_query(stream));
        EXPECT_OK(anys_event_synchronize(recorded_event(stream, 0)));
        EXPECT_STATUS(anys_event_query(earlier), FIRST_FAILURE);
        queue_witness(stream, SECOND_FAILURE);
        EXPECT_STATUS(anys_stream_synchronize(stream), SECOND_FAILURE);
    }
}

static void can_be_cleared_before_it_happens(anys_device *device) {
    anys_stream *stream = new_stream(device);
    gate *closed = close_gate(stream);
    queue_witness(stream, FIRST_FAILURE);
    const witness *before = queue_witness(stream, ANYS_OK);
    anys_event *earlier = recorded_event(stream, 0);
    EXPECT_OK(anys_stream_clear_error(stream));
    const witness *after = queue_witness(stream, ANYS_OK);
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_STATUS(anys_event_query(earlier), FIRST_FAILURE);
    EXPECT_STATUS(before->given, FIRST_FAILURE);
    EXPECT_OK(after->given);
}

static void carries_the_functions_own_words(anys_device *device) {
    anys_stream *failing = new_stream(device), *waiting = new_stream(device);
    queue_failure(failing);
    anys_event *event = recorded_event(failing, 0);
    EXPECT_OK(anys_stream_wait_event(waiting, event));
    EXPECT_ERROR(anys_event_synchronize(event), FIRST_FAILURE, FAILURE_WORDS);
    EXPECT_ERROR(anys_stream_synchronize(waiting), FIRST_FAILURE, FAILURE_WORDS);

    /* The same thread may run the next function, whose failure has no words. */
    EXPECT_OK(anys_stream_clear_error(failing));
    queue_witness(failing, SECOND_FAILURE);
    EXPECT_STATUS(anys_stream_synchronize(failing), SECOND_FAILURE);
    EXPECT(!strstr(anys_last_error(), FAILURE_WORDS));
}

const conformance_case failure_cases[] = {
    {CASE(is_reported_once_reached)},
    {CASE(is_any_result_but_ok)},
    {CASE(of_a_host_function_never_faults_the_device)},
    {CASE(does_not_stop_later_work)},
    {CASE(keeps_the_first_error)},
    {CASE(spares_earlier_recordings_and_other_streams)},
    {CASE(travels_through_waits)},
    {CASE(is_first_by_stream_order_not_by_time)},
    {CASE(leaves_an_event_that_is_recorded_again)},
    {CASE(can_be_cleared)},
    {CASE(can_be_cleared_before_it_happens)},
    {CASE(carries_the_functions_own_words)},
    {0},
};
