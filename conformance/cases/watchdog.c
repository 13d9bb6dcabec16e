/* Notifications with a deadline. */
#define TOPIC "watchdog"
#include "conformance/topics.h"

static void reports_a_stuck_stream_once_by_its_label(anys_device *device) {
    anys_stream *stream = new_stream_with(device, "all-reduce %s", 0);
    gate *closed = close_gate(stream);
    anys_event *event = recorded_event(stream, 0);
    uint64_t start = anys_now();
    const notice *dog = notice_within(event, 5 * ANYS_MILLISECOND);
    EXPECT_STATUS(await_notice(dog), ANYS_ERROR_TIMEOUT);
    EXPECT(dog->time - start >= 5 * ANYS_MILLISECOND);
    EXPECT_WORDS(dog->error, "\"all-reduce %s\"");
    EXPECT_WORDS(dog->error, anys_device_name(device));
    EXPECT_WORDS(dog->error, "5 ms");
    EXPECT_WORDS(dog->error, "anys_event_notify_within");

    open_gate(closed);
    EXPECT_OK(await_notice(notice_of(event)));
    EXPECT_EQUAL(dog->runs, 1);
}

static void gives_the_outcome_of_work_that_is_in_time(anys_device *device) {
    anys_stream *stream = new_stream(device);
    gate *closed = close_gate(stream);
    const notice *passed = notice_within(recorded_event(stream, 0), 3600 * ANYS_SECOND);
    queue_failure(stream);
    const notice *failed = notice_within(recorded_event(stream, 0), ANYS_FOREVER - 1);
    EXPECT_NOTICE_HELD(failed);
    open_gate(closed);
    EXPECT_OK(await_notice(passed));
    EXPECT_STATUS(await_notice(failed), FIRST_FAILURE);
    EXPECT_WORDS(failed->error, FAILURE_WORDS);
}

static void a_timeout_of_zero_is_a_query(anys_device *device) {
    anys_stream *stream = new_stream(device);
    for (int round = 0; round < 100; round++) {
        anys_event *event = recorded_event(stream, 0);
        EXPECT_OK(anys_stream_synchronize(stream));
        EXPECT_OK(await_notice(notice_within(event, 0)));
    }
    EXPECT_OK(await_notice(notice_within(new_event(device, 0), 0)));
    close_gate(stream);
    EXPECT_STATUS(await_notice(notice_within(recorded_event(stream, 0), 0)), ANYS_ERROR_TIMEOUT);
}

static void a_short_deadline_passes_longer_ones(anys_device *device) {
    anys_stream *stream = new_stream(device);
    close_gate(stream);
    const notice *plain = notice_of(recorded_event(stream, 0));
    const notice *patient = notice_within(recorded_event(stream, 0), 3600 * ANYS_SECOND);
    anys_event *last = recorded_event(stream, 0);
    release_now(stream);
    EXPECT_STATUS(await_notice(notice_within(last, HELD_NS)), ANYS_ERROR_TIMEOUT);
    EXPECT_EQUAL(plain->runs + patient->runs, 0);
}

static void is_not_delayed_by_a_slow_notification(anys_device *device) {
    anys_stream *stream = new_stream(device);
    block_notifications(recorded_event(stream, 0));
    close_gate(stream);
    const notice *dog = notice_within(recorded_event(stream, 0), HELD_NS);
    EXPECT_STATUS(await_notice(dog), ANYS_ERROR_TIMEOUT);
    EXPECT_STATUS(anys_event_synchronize(new_manual_event_within(device, HELD_NS)),
                  ANYS_ERROR_EXPIRED);
}

static void runs_once_when_the_work_ends_at_the_deadline(anys_device *device) {
    const notice *dogs[200];
    anys_stream *stream = new_stream(device);
    for (size_t i = 0; i < ANYS_COUNT(dogs); i++) {
        queue_witness(stream, ANYS_OK);
        dogs[i] = notice_within(recorded_event(stream, 0), i % 50 * ANYS_MICROSECOND);
        anys_status given = await_notice(dogs[i]);
        EXPECT(given == ANYS_OK || given == ANYS_ERROR_TIMEOUT);
    }
    EXPECT_OK(await_notice(notice_of(recorded_event(stream, 0))));
    for (size_t i = 0; i < ANYS_COUNT(dogs); i++)
        EXPECT_EQUAL(dogs[i]->runs, 1);
}

const conformance_case watchdog_cases[] = {
    {CASE(reports_a_stuck_stream_once_by_its_label)},
    {CASE(gives_the_outcome_of_work_that_is_in_time)},
    {CASE(a_timeout_of_zero_is_a_query)},
    {CASE(a_short_deadline_passes_longer_ones)},
    {CASE(is_not_delayed_by_a_slow_notification)},
    {CASE(runs_once_when_the_work_ends_at_the_deadline)},
    {0},
};
