/* Events that share a vendor's handle. An import of our own export plays the other code. */
#define TOPIC "native_event"
#include "conformance/topics.h"

static void *native_of(anys_event *event) {
    void *native = NULL;
    EXPECT_OK(anys_event_export(event, &native));
    EXPECT(native);
    return native;
}

static anys_event *twin_of(anys_event *event) {
    anys_event *twin;
    EXPECT_OK(anys_event_import(anys_event_device(event), native_of(event), anys_event_flags(event),
                                &twin));
    return own_event(twin);
}

static void handle_is_stable_and_its_own(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *event = new_event(device, 0);
    void *native = native_of(event);
    EXPECT_OK(anys_event_query(event));
    EXPECT_EQUAL(anys_event_id(event), 0);
    for (int round = 0; round < 5; round++) {
        EXPECT_OK(anys_event_record(event, stream));
        EXPECT_OK(anys_event_synchronize(event));
        EXPECT(native_of(event) == native);
        EXPECT(native_of(recorded_event(stream, 0)) != native);
    }
    EXPECT(native_of(twin_of(event)) == native);
}

static void handle_carries_the_current_recording(anys_device *device) {
    anys_stream *stream = new_stream(device), *waiter = new_stream(device);
    gate *closed = close_gate(stream);
    queue_witness(stream, FIRST_FAILURE);
    anys_event *event = recorded_event(stream, 0);
    uint64_t id = anys_event_id(event);
    anys_event *twin = twin_of(event);
    EXPECT_EQUAL(anys_event_id(event), id);
    EXPECT_EVENT_HELD(twin);
    EXPECT_OK(anys_stream_wait_event(waiter, twin));
    EXPECT_STREAM_HELD(waiter);
    open_gate(closed);
    EXPECT_STATUS(anys_event_synchronize(event), FIRST_FAILURE);
    /* The vendor's event knows nothing of a host function's result. */
    EXPECT_OK(anys_stream_synchronize(waiter));
}

static void completion_is_never_cached(anys_device *device) {
    anys_stream *stream = new_stream(device), *waiter = new_stream(device);
    anys_event *event = recorded_event(stream, 0);
    EXPECT_OK(anys_event_synchronize(event));
    anys_event *pair[] = {event, twin_of(event)};
    for (size_t round = 0; round < 4; round++) {
        anys_event *recorder = pair[round % 2], *observer = pair[!(round % 2)];
        EXPECT_OK(anys_event_query(observer));
        gate *closed = close_gate(stream);
        EXPECT_OK(anys_event_record(recorder, stream));
        EXPECT_EVENT_HELD(observer);
        EXPECT_OK(anys_stream_wait_event(waiter, observer));
        EXPECT_STREAM_HELD(waiter);
        open_gate(closed);
        EXPECT_OK(anys_event_synchronize(observer));
        EXPECT_OK(anys_stream_synchronize(waiter));
    }
}

static void an_import_is_only_borrowed(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *event = recorded_event(stream, 0);
    release_now(twin_of(event));
    EXPECT_OK(anys_device_synchronize(device));
    EXPECT(native_of(recorded_event(stream, 0)) != native_of(event));
    EXPECT_OK(anys_event_record(event, stream));
    EXPECT_OK(anys_event_synchronize(event));
}

static void can_be_timed(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *start = recorded_event(stream, ANYS_EVENT_TIMING);
    EXPECT_OK(anys_event_synchronize(start));
    void *native;
    if (anys_event_export(start, &native) == ANYS_ERROR_UNSUPPORTED)
        trial_skip("%s", anys_last_error());
    sleep_for(HELD_NS);
    anys_event *end = recorded_event(stream, ANYS_EVENT_TIMING);
    EXPECT_OK(anys_event_synchronize(end));
    double ours, theirs;
    EXPECT_OK(anys_event_elapsed_time(start, end, &ours));
    EXPECT_OK(anys_event_elapsed_time(twin_of(start), twin_of(end), &theirs));
    EXPECT(ours > 0 && theirs > 0.99 * ours && theirs < 1.01 * ours);
}

const conformance_case native_event_cases[] = {
    {CASE(handle_is_stable_and_its_own), .capabilities = ANYS_CAPABILITY_NATIVE_EVENTS},
    {CASE(handle_carries_the_current_recording), .capabilities = ANYS_CAPABILITY_NATIVE_EVENTS},
    {CASE(completion_is_never_cached), .capabilities = ANYS_CAPABILITY_NATIVE_EVENTS},
    {CASE(an_import_is_only_borrowed), .capabilities = ANYS_CAPABILITY_NATIVE_EVENTS},
    {CASE(can_be_timed), .capabilities = ANYS_CAPABILITY_NATIVE_EVENTS | ANYS_CAPABILITY_TIMING},
    {0},
};
