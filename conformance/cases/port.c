/* Ports: outcomes behind a file descriptor. */
#define TOPIC "port"
#include "conformance/topics.h"

#include <fcntl.h>

static void expect_empty(anys_port *port) {
    anys_status outcome = 9;
    void *user = port;
    EXPECT(!is_readable(port, HELD_NS));
    EXPECT_STATUS(anys_port_take(port, &outcome, &user), ANYS_PENDING);
    EXPECT(outcome == 9 && user == port);
}

static void expect_next(anys_port *port, const void *expected, anys_status outcome) {
    void *user;
    EXPECT_STATUS(await_outcome(port, &user), outcome);
    EXPECT(user == expected);
}

static void is_readable_while_there_is_an_outcome(anys_device *device) {
    anys_port *port = new_port();
    anys_stream *stream = new_stream(device);
    for (int round = 0; round < 2; round++) {
        gate *closed = close_gate(stream);
        anys_event *event = recorded_event(stream, 0);
        EXPECT_OK(anys_port_watch(port, event, ANYS_FOREVER, stream));
        EXPECT_OK(anys_port_watch(port, event, ANYS_FOREVER, NULL));
        const notice *after_both = notice_of(event);
        release_now(event);
        expect_empty(port);
        open_gate(closed);
        EXPECT_OK(await_notice(after_both));
        EXPECT(is_readable(port, 0));
        expect_next(port, stream, ANYS_OK);
        EXPECT(is_readable(port, 0));
        expect_next(port, NULL, ANYS_OK);
        expect_empty(port);
    }
}

static void serves_many_events_in_each_streams_order(anys_device *device) {
    enum {
        EACH = 200
    };
    anys_event *events[2][EACH];
    anys_port *port = new_port();
    anys_stream *streams[] = {new_stream(device), new_stream(the_cpu())};
    gate *gates[] = {close_gate(streams[0]), close_gate(streams[1])};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < EACH; i++)
            events[side][i] = recorded_event(streams[side], 0);
        for (size_t i = EACH; i-- > 0;)
            EXPECT_OK(anys_port_watch(port, events[side][i], ANYS_FOREVER, events[side][i]));
    }
    open_gate(gates[0]);
    open_gate(gates[1]);
    for (size_t taken[2] = {0}; taken[0] < EACH || taken[1] < EACH;) {
        void *user;
        EXPECT_OK(await_outcome(port, &user));
        size_t side = taken[0] == EACH || user != events[0][taken[0]];
        EXPECT(taken[side] < EACH && user == events[side][taken[side]++]);
    }
    expect_empty(port);
}

static void gives_failures_and_timeouts_with_their_causes(anys_device *device) {
    anys_port *port = new_port();
    anys_stream *stream = new_stream_with(device, "decoder", 0);
    gate *closed = close_gate(stream);
    queue_failure(stream);
    anys_event *event = recorded_event(stream, 0);
    EXPECT_OK(anys_port_watch(port, event, 3600 * ANYS_SECOND, event));
    EXPECT_OK(anys_port_watch(port, event, HELD_NS, stream));
    expect_next(port, stream, ANYS_ERROR_TIMEOUT);
    EXPECT_WORDS(anys_last_error(), "\"decoder\"");
    open_gate(closed);
    expect_next(port, event, FIRST_FAILURE);
    EXPECT_WORDS(anys_last_error(), FAILURE_WORDS);
    expect_empty(port);
}

static void is_not_held_up_by_a_slow_notification(anys_device *device) {
    anys_port *port = new_port();
    anys_stream *stream = new_stream(device);
    block_notifications(recorded_event(stream, 0));
    EXPECT_OK(anys_port_watch(port, recorded_event(stream, 0), ANYS_FOREVER, stream));
    expect_next(port, stream, ANYS_OK);
}

/* The next port gets the same descriptor, on which a late outcome would show. */
static void can_be_released_with_watches_outstanding(anys_device *device) {
    anys_port *port = new_port();
    anys_stream *stream = new_stream(device);
    queue_failure(stream);
    EXPECT_OK(anys_port_watch(port, recorded_event(stream, 0), ANYS_FOREVER, NULL));
    AWAIT(is_readable(port, HELD_NS));
    gate *closed = close_gate(stream);
    anys_event *event = recorded_event(stream, 0);
    EXPECT_OK(anys_port_watch(port, event, ANYS_FOREVER, NULL));
    EXPECT_OK(anys_port_watch(port, event, HELD_NS, NULL));
    release_now(port);
    anys_port *next = new_port();
    expect_empty(next);
    open_gate(closed);
    EXPECT_STATUS(await_notice(notice_of(event)), FIRST_FAILURE);
    expect_empty(next);
}

static void leaks_no_descriptor(anys_device *device) {
    anys_event *pending = new_manual_event(device);
    size_t before = open_descriptors();
    for (int i = 0; i < 50; i++) {
        anys_port *port = new_port();
        EXPECT_EQUAL(fcntl(anys_port_descriptor(port), F_GETFD), FD_CLOEXEC);
        EXPECT_OK(anys_port_watch(port, pending, ANYS_FOREVER, NULL));
        release_now(port);
    }
    /* Other threads open files for a moment too. */
    AWAIT(open_descriptors() <= before);
}

const conformance_case port_cases[] = {
    {CASE(is_readable_while_there_is_an_outcome)},
    {CASE(serves_many_events_in_each_streams_order)},
    {CASE(gives_failures_and_timeouts_with_their_causes)},
    {CASE(is_not_held_up_by_a_slow_notification)},
    {CASE(can_be_released_with_watches_outstanding)},
    {CASE(leaks_no_descriptor)},
    {0},
};
