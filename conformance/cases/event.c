/* Making, recording and querying events. */
#define TOPIC "event"
#include "conformance/topics.h"

static void never_recorded_is_complete(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *event = new_event(device, 0);
    EXPECT(anys_event_device(event) == device);
    EXPECT_OK(anys_event_query(event));
    EXPECT_OK(anys_event_synchronize(event));
    EXPECT_OK(anys_event_synchronize_for(event, 0));
    EXPECT_OK(anys_stream_wait_event(stream, event));
    EXPECT_OK(anys_stream_query(stream));
    EXPECT_EQUAL(anys_event_id(event), 0);
}

static void id_is_stable_and_never_reused(anys_device *device) {
    anys_stream *stream = new_stream(device), *other = new_stream(device);
    uint64_t ids[50] = {0};
    for (size_t i = 1; i < ANYS_COUNT(ids); i++) {
        anys_event *event = recorded_event(stream, 0);
        ids[i] = anys_event_id(event);
        EXPECT_OK(anys_event_synchronize(event));
        EXPECT_EQUAL(anys_event_id(event), ids[i]);
        EXPECT_OK(anys_event_record(event, other));
        EXPECT_EQUAL(anys_event_id(event), ids[i]);
        release_now(event);
        for (size_t earlier = 0; earlier < i; earlier++)
            EXPECT(ids[i] != ids[earlier]);
    }
}

static void is_pending_again_after_each_record(anys_device *device) {
    anys_stream *streams[] = {new_stream(device), new_stream(device), current_stream(device)};
    anys_event *event = new_event(device, 0);
    for (size_t round = 0; round < 2 * ANYS_COUNT(streams); round++) {
        gate *closed = close_gate(streams[round / 2]);
        EXPECT_OK(anys_event_record(event, streams[round / 2]));
        EXPECT_STATUS(anys_event_query(event), ANYS_PENDING);
        open_gate(closed);
        EXPECT_OK(anys_event_synchronize(event));
        EXPECT_OK(anys_event_query(event));
    }
    EXPECT_TEXT(anys_last_error(), "");
}

static void marks_only_the_work_before_it(anys_device *device) {
    anys_stream *stream = new_stream(device);
    gate *earlier = close_gate(stream);
    const witness *seen = queue_witness(stream, ANYS_OK);
    anys_event *event = recorded_event(stream, 0);
    close_gate(stream);
    open_gate(earlier);
    anys_status status;
    while ((status = anys_event_query(event)) == ANYS_PENDING)
        CHECKPOINT();
    EXPECT_OK(status);
    EXPECT_EQUAL(seen->runs, 1);
    EXPECT_STREAM_HELD(stream);
}

static void follows_its_latest_recording(anys_device *device) {
    anys_stream *stream = new_stream(device);
    gate *earlier = close_gate(stream);
    anys_event *event = recorded_event(stream, 0), *between = recorded_event(stream, 0);
    gate *later = close_gate(stream);
    EXPECT_OK(anys_event_record(event, stream));
    open_gate(earlier);
    EXPECT_OK(anys_event_synchronize(between));
    EXPECT_EVENT_HELD(event);
    open_gate(later);
    EXPECT_OK(anys_event_synchronize(event));
}

static void can_move_from_a_held_stream_to_an_idle_one(anys_device *device) {
    require_independent_streams(device);
    anys_stream *held = new_stream(device);
    close_gate(held);
    anys_event *event = recorded_event(held, 0);
    EXPECT_OK(anys_event_record(event, new_stream(device)));
    EXPECT_OK(anys_event_synchronize(event));
}

/* Their native events come back from the pool while the old records are still queued. */
static void released_ones_do_not_complete_new_ones(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *events[50];
    gate *earlier = close_gate(stream);
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        release_now(recorded_event(stream, 0));
    anys_event *between = recorded_event(stream, 0);
    gate *later = close_gate(stream);
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        events[i] = recorded_event(stream, 0);
    open_gate(earlier);
    EXPECT_OK(anys_event_synchronize(between));
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        EXPECT_STATUS(anys_event_query(events[i]), ANYS_PENDING);
    open_gate(later);
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        EXPECT_OK(anys_event_synchronize(events[i]));
}

static void outlives_its_stream_and_other_references(anys_device *device) {
    anys_stream *stream = new_stream(device), *next = new_stream(device);
    gate *closed = close_gate(stream);
    anys_event *event = recorded_event(stream, 0);
    EXPECT(anys_event_retain(event) == event);
    anys_event_release(event);
    release_now(stream);
    EXPECT_EVENT_HELD(event);
    open_gate(closed);
    EXPECT_OK(anys_event_synchronize(event));
    EXPECT_OK(anys_event_record(event, next));
    EXPECT_OK(anys_event_synchronize(event));
}

/* A word of the refusal, or NULL if the device must honour the flags. */
static const char *objection_to(anys_device *device, uint32_t flags) {
    if (flags & ANYS_EVENT_INTERPROCESS && flags & (ANYS_EVENT_TIMING | ANYS_EVENT_EXTERNAL))
        return "interprocess";
    if (flags & ANYS_EVENT_INTERPROCESS && !has_capability(device, ANYS_CAPABILITY_IPC))
        return "ipc";
    if (flags & ANYS_EVENT_EXTERNAL && !has_capability(device, ANYS_CAPABILITY_EXTERNAL_EVENTS))
        return "external";
    return flags & ANYS_EVENT_TIMING && !has_capability(device, ANYS_CAPABILITY_TIMING) ? "timing"
                                                                                        : NULL;
}

static void flags_are_honoured_or_refused(anys_device *device) {
    anys_stream *stream = new_stream(device);
    for (uint32_t flags = 0; flags < 2 * ANYS_EVENT_EXTERNAL; flags++) {
        anys_event *event = NULL;
        const char *objection = objection_to(device, flags);
        if (objection) {
            EXPECT_ERROR(anys_event_create(device, flags, &event), ANYS_ERROR_UNSUPPORTED,
                         objection);
            EXPECT(!event);
            continue;
        }
        event = recorded_event(stream, flags);
        EXPECT_EQUAL(anys_event_flags(event), flags);
        EXPECT_OK(anys_event_synchronize(event));
        double milliseconds;
        EXPECT_STATUS(anys_event_elapsed_time(event, event, &milliseconds),
                      flags & ANYS_EVENT_TIMING ? ANYS_OK : ANYS_ERROR_TIMING_DISABLED);
    }
}

static void unknown_flags_are_refused(anys_device *device) {
    anys_event *event = NULL;
    for (uint32_t flag = 2 * ANYS_EVENT_EXTERNAL; flag; flag <<= 1)
        EXPECT_ERROR(anys_event_create(device, flag | ANYS_EVENT_BLOCKING, &event),
                     ANYS_ERROR_INVALID_ARGUMENT, "no event flag");
    EXPECT(!event);
}

/* More than a pool would keep, so that some are destroyed. */
static void thousands_can_be_live(anys_device *device) {
    enum {
        EVENTS = 5000
    };
    anys_stream *stream = new_stream(device);
    anys_event **events = new_scratch(EVENTS * sizeof(anys_event *));
    for (int burst = 0; burst < 2; burst++) {
        for (size_t i = 0; i < EVENTS; i++)
            events[i] = recorded_event(stream, 0);
        EXPECT_OK(anys_event_synchronize(events[EVENTS - 1]));
        for (size_t i = EVENTS; i-- > 0;) {
            EXPECT_OK(anys_event_query(events[i]));
            release_now(events[i]);
        }
    }
}

const conformance_case event_cases[] = {
    {CASE(never_recorded_is_complete)},
    {CASE(id_is_stable_and_never_reused)},
    {CASE(is_pending_again_after_each_record)},
    {CASE(marks_only_the_work_before_it)},
    {CASE(follows_its_latest_recording)},
    {CASE(can_move_from_a_held_stream_to_an_idle_one)},
    {CASE(released_ones_do_not_complete_new_ones)},
    {CASE(outlives_its_stream_and_other_references)},
    {CASE(flags_are_honoured_or_refused)},
    {CASE(unknown_flags_are_refused)},
    {CASE(thousands_can_be_live), .slow = true},
    {0},
};
