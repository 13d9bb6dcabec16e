/* Events that the host signals. */
#define TOPIC "manual"
#include "conformance/topics.h"

static void is_pending_until_signalled_once(anys_device *device) {
    anys_event *event = new_manual_event(device);
    const notice *seen = notice_of(event);
    EXPECT(anys_event_device(event) == device && anys_event_id(event) != 0);
    EXPECT_EQUAL(anys_event_flags(event), ANYS_EVENT_MANUAL);
    EXPECT_ERROR(anys_event_signal(event, ANYS_PENDING), ANYS_ERROR_INVALID_ARGUMENT, "neither");
    EXPECT_EVENT_HELD(event);
    EXPECT_EQUAL(seen->runs, 0);
    EXPECT_OK(anys_event_signal(event, ANYS_OK));
    EXPECT_OK(anys_event_query(event));
    EXPECT_ERROR(anys_event_signal(event, FIRST_FAILURE), ANYS_ERROR_INVALID_ARGUMENT, "already");
    EXPECT_OK(anys_event_synchronize(event));
    EXPECT_OK(await_notice(seen));
}

static void is_not_an_ordinary_event(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *event = new_manual_event(device), *ordinary = recorded_event(stream, 0);
    double milliseconds;
    void *native = NULL;
    EXPECT_ERROR(anys_event_signal(ordinary, ANYS_OK), ANYS_ERROR_INVALID_ARGUMENT, "manual");
    for (int signalled = 0; signalled < 2; signalled++) {
        EXPECT_ERROR(anys_event_record(event, stream), ANYS_ERROR_INVALID_ARGUMENT, "manual");
        EXPECT_STATUS(anys_event_elapsed_time(event, event, &milliseconds),
                      ANYS_ERROR_TIMING_DISABLED);
        EXPECT(anys_event_export(event, &native) < 0 && !native);
        EXPECT_STATUS(anys_event_query(event), signalled ? ANYS_OK : ANYS_PENDING);
        anys_event_signal(event, ANYS_OK);
        EXPECT_OK(anys_event_synchronize(event));
    }
}

static anys_status signal_it(anys_status status, void *event) {
    return anys_event_signal(event, status);
}

static void synchronize_it(void *event) {
    EXPECT_OK(anys_event_synchronize(event));
}

static void a_host_function_can_wake_a_host_wait(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *event = new_manual_event(device);
    gate *closed = close_gate(stream);
    EXPECT_OK(anys_stream_call(stream, signal_it, event));
    expect_blocked_until_open(closed, synchronize_it, event);
    EXPECT_OK(anys_stream_synchronize(stream));
}

static void a_host_function_can_free_a_stream(anys_device *device) {
    anys_stream *signaller = new_stream(device), *waiter = new_stream(device);
    anys_event *event = new_manual_event(device);
    gate *closed = close_gate(signaller);
    EXPECT_OK(anys_stream_call(signaller, signal_it, event));
    EXPECT_OK(anys_stream_wait_event(waiter, event));
    EXPECT_STREAM_HELD(waiter);
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(waiter));
    EXPECT_OK(anys_stream_synchronize(signaller));
}

/* Streams of both backends and a notification, which all wait for one event. */
typedef struct audience {
    anys_stream *streams[3];
    const witness *behind[3];
    const notice *seen;
} audience;

static audience gather(anys_event *event, anys_device *device) {
    audience all = {{new_stream(device), new_stream(device), new_stream(the_cpu())}};
    for (size_t i = 0; i < ANYS_COUNT(all.streams); i++) {
        EXPECT_OK(anys_stream_wait_event(all.streams[i], event));
        all.behind[i] = queue_witness(all.streams[i], ANYS_OK);
    }
    all.seen = notice_of(event);
    return all;
}

static void expect_held(const audience *all) {
    for (size_t i = 0; i < ANYS_COUNT(all->streams); i++) {
        EXPECT_STREAM_HELD(all->streams[i]);
        EXPECT_EQUAL(all->behind[i]->runs, 0);
    }
    EXPECT_EQUAL(all->seen->runs, 0);
}

static void expect_told(const audience *all, anys_status outcome, const char *words) {
    for (size_t i = 0; i < ANYS_COUNT(all->streams); i++) {
        EXPECT_STATUS(anys_stream_synchronize(all->streams[i]), outcome);
        EXPECT_WORDS(anys_last_error(), words);
        EXPECT_EQUAL(all->behind[i]->runs, 1);
        EXPECT_STATUS(all->behind[i]->given, outcome);
    }
    EXPECT_STATUS(await_notice(all->seen), outcome);
    EXPECT_WORDS(all->seen->error, words);
}

static void holds_streams_of_several_devices(anys_device *device) {
    anys_event *event = new_manual_event(device);
    audience all = gather(event, device);
    expect_held(&all);
    EXPECT_OK(anys_event_signal(event, ANYS_OK));
    expect_told(&all, ANYS_OK, "");
}

static void a_failure_reaches_early_and_late_waiters(anys_device *device) {
    anys_event *event = new_manual_event(device);
    audience early = gather(event, device);
    EXPECT_OK(anys_event_signal(event, FIRST_FAILURE));
    EXPECT_ERROR(anys_event_query(event), FIRST_FAILURE, "the host failed the event");
    expect_told(&early, FIRST_FAILURE, "the host failed the event");
    audience late = gather(event, device);
    expect_told(&late, FIRST_FAILURE, "the host failed the event");
}

/* The host's word for it must not be taken for the device's own. */
static void a_signalled_fault_does_not_lose_the_device(anys_device *device) {
    anys_event *event = new_manual_event(device);
    audience all = gather(event, device);
    EXPECT_OK(anys_event_signal(event, ANYS_ERROR_DEVICE_FAULT));
    expect_told(&all, ANYS_ERROR_DEVICE_FAULT, "the host failed the event");
    EXPECT_OK(anys_stream_synchronize(new_stream(device)));
}

static void fails_at_its_deadline(anys_device *device) {
    uint64_t start = anys_now();
    anys_event *event = new_manual_event_within(device, 20 * ANYS_MILLISECOND);
    audience all = gather(event, device);
    expect_told(&all, ANYS_ERROR_EXPIRED, "within 20 ms");
    EXPECT(all.seen->time - start >= 20 * ANYS_MILLISECOND);
    EXPECT_ERROR(anys_event_signal(event, ANYS_OK), ANYS_ERROR_EXPIRED, "within 20 ms");
    EXPECT_STATUS(anys_event_query(event), ANYS_ERROR_EXPIRED);
}

static void a_signalled_timeout_is_not_its_deadline(anys_device *device) {
    anys_event *event = new_manual_event(device);
    EXPECT_OK(anys_event_signal(event, ANYS_ERROR_TIMEOUT));
    EXPECT_STATUS(anys_event_synchronize_for(event, 0), ANYS_ERROR_EXPIRED);
    EXPECT_ERROR(anys_event_signal(event, ANYS_OK), ANYS_ERROR_INVALID_ARGUMENT, "already");
}

static void either_the_signal_or_the_deadline_wins(anys_device *device) {
    for (uint64_t round = 0; round < 500; round++) {
        anys_event *event = new_manual_event_within(device, round % 20 * ANYS_MICROSECOND);
        if (round % 3 == 0)
            sleep_for(1);
        if (round % 2) {
            anys_status signalled = anys_event_signal(event, ANYS_OK);
            EXPECT(signalled == ANYS_OK || signalled == ANYS_ERROR_EXPIRED);
            EXPECT_STATUS(anys_event_query(event), signalled);
        }
        release_now(event);
    }
}

static void fails_its_waiters_when_abandoned(anys_device *device) {
    anys_event *event = new_manual_event_within(device, trial_settings()->timeout_ns);
    audience all = gather(event, device);
    anys_event_release(anys_event_retain(event));
    expect_held(&all);
    release_now(event);
    expect_told(&all, ANYS_ERROR_ABANDONED, "released without being signalled");
}

#define HOLDS .capabilities = ANYS_CAPABILITY_HOLDS

const conformance_case manual_cases[] = {
    {CASE(is_pending_until_signalled_once)},
    {CASE(is_not_an_ordinary_event)},
    {CASE(a_host_function_can_wake_a_host_wait)},
    {CASE(a_host_function_can_free_a_stream), HOLDS},
    {CASE(holds_streams_of_several_devices), HOLDS},
    {CASE(a_failure_reaches_early_and_late_waiters), HOLDS},
    {CASE(a_signalled_fault_does_not_lose_the_device), HOLDS},
    {CASE(fails_at_its_deadline), HOLDS},
    {CASE(a_signalled_timeout_is_not_its_deadline)},
    {CASE(either_the_signal_or_the_deadline_wins)},
    {CASE(fails_its_waiters_when_abandoned), HOLDS},
    {0},
};
