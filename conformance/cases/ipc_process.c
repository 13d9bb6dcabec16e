/* Interprocess events between two processes. Each case follows the role of its partner. */
#define TOPIC "ipc_process"
#include "conformance/shared_event.h"
#include "conformance/topics.h"

#define START(device, role) start_partner(device, TOPIC "/" #role)

/* One side of a record behind a gate. */
static void lead(partner *other, anys_event *event) {
    anys_stream *stream = new_stream(anys_event_device(event));
    gate *closed = close_gate(stream);
    EXPECT_OK(anys_event_record(event, stream));
    meet(other);
    meet(other);
    open_gate(closed);
    meet(other);
}

static void follow(partner *other, anys_event *event) {
    anys_stream *stream = new_stream(anys_event_device(event));
    meet(other);
    EXPECT_OK(anys_stream_wait_event(stream, event));
    const notice *seen = notice_of(event);
    EXPECT_EVENT_HELD(event);
    EXPECT_STREAM_HELD(stream);
    EXPECT_EQUAL(seen->runs, 0);
    meet(other);
    EXPECT_OK(anys_event_synchronize(event));
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_OK(await_notice(seen));
    meet(other);
}

static void follows_then_leads(anys_device *device) {
    anys_event *event = receive_event(own_starter(), device);
    for (int round = 0; round < 2; round++) {
        follow(own_starter(), event);
        lead(own_starter(), event);
    }
}

static void either_process_can_record(anys_device *device) {
    partner *other = START(device, follows_then_leads);
    anys_event *event = new_event(device, ANYS_EVENT_INTERPROCESS);
    send_event(other, event);
    for (int round = 0; round < 2; round++) {
        lead(other, event);
        follow(other, event);
    }
    finish_partner(other);
}

static void waits_for_the_first_record(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *event = receive_event(own_starter(), device);
    EXPECT_OK(anys_stream_wait_event(stream, event));
    EXPECT_STREAM_HELD(stream);
    meet(own_starter());
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_EVENT_HELD(event);
}

static void a_stream_wait_keeps_its_recording(anys_device *device) {
    partner *other = START(device, waits_for_the_first_record);
    anys_stream *stream = new_stream(device);
    anys_event *event = new_event(device, ANYS_EVENT_INTERPROCESS);
    gate *earlier = close_gate(stream);
    EXPECT_OK(anys_event_record(event, stream));
    send_event(other, event);
    meet(other);
    close_gate(stream);
    EXPECT_OK(anys_event_record(event, stream));
    open_gate(earlier);
    finish_partner(other);
}

/* A wait must come after the record that it means, so the hosts meet; the streams run behind. */
static const witness *rally(partner *other, anys_stream *stream, anys_event *mine,
                            anys_event *theirs, int parity) {
    for (int stroke = 0; stroke < 100; stroke++) {
        if (stroke % 2 == parity) {
            EXPECT_OK(anys_stream_wait_event(stream, theirs));
            EXPECT_OK(anys_event_record(mine, stream));
        }
        meet(other);
    }
    return queue_witness(stream, ANYS_OK);
}

static void returns_the_ball(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *pong = new_event(device, ANYS_EVENT_INTERPROCESS);
    send_event(own_starter(), pong);
    const witness *end =
        rally(own_starter(), stream, pong, receive_event(own_starter(), device), 1);
    EXPECT_STREAM_HELD(stream);
    EXPECT_EQUAL(end->runs, 0);
    meet(own_starter());
    EXPECT_OK(anys_stream_synchronize(stream));
    meet(own_starter());
}

static void two_events_play_ping_pong(anys_device *device) {
    partner *other = START(device, returns_the_ball);
    anys_stream *stream = new_stream(device);
    anys_event *ping = new_event(device, ANYS_EVENT_INTERPROCESS);
    anys_event *pong = receive_event(other, device);
    send_event(other, ping);
    gate *closed = close_gate(stream);
    rally(other, stream, ping, pong, 0);
    meet(other);
    open_gate(closed);
    EXPECT_OK(anys_event_synchronize(pong));
    EXPECT_OK(anys_stream_synchronize(stream));
    meet(other);
    finish_partner(other);
}

/* Records behind a gate, and releases the event when told to. */
static void exports_a_held_event(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *event = new_event(device, ANYS_EVENT_INTERPROCESS);
    gate *closed = close_gate(stream);
    EXPECT_OK(anys_event_record(event, stream));
    send_event(own_starter(), event);
    meet(own_starter());
    release_now(event);
    open_gate(closed);
    EXPECT_OK(anys_device_synchronize(device));
    meet(own_starter());
    meet(own_starter());
}

/* A vendor does not say what its event shows then; ours on the CPU is exact. */
static void expect_timed_wait_returns(anys_event *event, anys_status on_the_cpu) {
    anys_status status = anys_event_synchronize_for(event, 10 * HELD_NS);
    EXPECT(status != ANYS_PENDING);
    if (is_cpu(anys_event_device(event)))
        EXPECT_STATUS(status, on_the_cpu);
}

static void a_timed_wait_returns_after_the_exporters_release(anys_device *device) {
    partner *other = START(device, exports_a_held_event);
    ipc_handle handle = receive_handle(other);
    anys_event *event = opened_event(device, &handle);
    meet(other);
    meet(other);
    expect_timed_wait_returns(event, ANYS_OK);
    release_now(event);
    expect_refused(device, &handle, ANYS_ERROR_NOT_FOUND, "stale");
    meet(other);
    finish_partner(other);
}

static void a_timed_wait_returns_after_the_exporters_death(anys_device *device) {
    partner *other = START(device, exports_a_held_event);
    ipc_handle handle = receive_handle(other);
    anys_event *event = opened_event(device, &handle);
    EXPECT_EVENT_HELD(event);
    kill_partner(other);
    expect_timed_wait_returns(event, ANYS_ERROR_ABANDONED);
    release_now(event);
    expect_refused(device, &handle, ANYS_ERROR_NOT_FOUND, "stale");
}

static void records_a_held_event(anys_device *device) {
    lead(own_starter(), receive_event(own_starter(), device));
}

static void a_timed_wait_returns_after_an_importers_death(anys_device *device) {
    partner *other = START(device, records_a_held_event);
    anys_event *event = new_event(device, ANYS_EVENT_INTERPROCESS);
    send_event(other, event);
    meet(other);
    EXPECT_EVENT_HELD(event);
    kill_partner(other);
    expect_timed_wait_returns(event, ANYS_ERROR_ABANDONED);
}

const conformance_case partner_roles[] = {
    {CASE(follows_then_leads)},   {CASE(waits_for_the_first_record)}, {CASE(returns_the_ball)},
    {CASE(exports_a_held_event)}, {CASE(records_a_held_event)},       {0},
};

#define TWO_PROCESSES .capabilities = ANYS_CAPABILITY_IPC, .slow = true

const conformance_case ipc_process_cases[] = {
    {CASE(either_process_can_record), TWO_PROCESSES},
    {CASE(a_stream_wait_keeps_its_recording), TWO_PROCESSES},
    {CASE(two_events_play_ping_pong), TWO_PROCESSES},
    {CASE(a_timed_wait_returns_after_the_exporters_release), TWO_PROCESSES},
    {CASE(a_timed_wait_returns_after_the_exporters_death), TWO_PROCESSES},
    {CASE(a_timed_wait_returns_after_an_importers_death), TWO_PROCESSES},
    {0},
};
