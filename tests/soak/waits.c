/* Every way to wait. None of the work fails, so each must give ANYS_OK. */
#define TOPIC "soak"
#include "tests/soak/soak.h"

#define BRIEF_NS (200 * ANYS_MICROSECOND)

anys_stream *any_stream(worker *self) {
    return pick(self, 2) ? self->streams[pick(self, ANYS_COUNT(self->streams))]
                         : self->shared->streams[pick(self, SHARED)];
}

/* Takes whoever's outcome is next, and passes it on. */
static void serve_port(anys_port *port) {
    anys_status outcome;
    void *arrivals;
    if (anys_port_take(port, &outcome, &arrivals) == ANYS_PENDING)
        return;
    EXPECT_OK(outcome);
    EXPECT_EQUAL(++*(atomic_int *)arrivals, 1);
}

static void await_at_port(anys_port *port, anys_event *event) {
    atomic_int *arrivals = new_scratch(sizeof *arrivals);
    EXPECT_OK(anys_port_watch(port, event, ANYS_FOREVER, arrivals));
    AWAIT((serve_port(port), *arrivals));
}

void await_event(worker *self, anys_event *event) {
    anys_status status = ANYS_OK;
    switch (pick(self, 8)) {
    case 0:
        AWAIT((status = anys_event_query(event)) != ANYS_PENDING);
        break;
    case 1:
        AWAIT((status = anys_event_synchronize_for(event, pick(self, BRIEF_NS))) !=
              ANYS_ERROR_TIMEOUT);
        break;
    case 2:
        status = await_notice(notice_of(event));
        break;
    case 3:
        status = await_notice(notice_within(event, BRIEF_NS));
        status = status == ANYS_ERROR_TIMEOUT ? anys_event_synchronize(event) : status;
        break;
    case 4:
        await_at_port(self->shared->port, event);
        break;
    case 5:
        EXPECT_OK(anys_event_wait_any(&event, 1, ANYS_FOREVER, &(size_t){0}, &status));
        break;
    case 6:
        status = anys_event_wait_all(
            (anys_event *[]){self->shared->contended[pick(self, SHARED)], event}, 2, ANYS_FOREVER);
        break;
    default:
        status = anys_event_synchronize(event);
    }
    EXPECT_OK(status);
}

/* Not the case's to release: its list of objects has a lock, which would order the threads. */
static anys_event *mark(worker *self, anys_stream *stream) {
    uint32_t flags = pick(self, 2) ? ANYS_EVENT_BLOCKING : 0;
    if (can(self->shared, ANYS_CAPABILITY_TIMING) && pick(self, 2))
        flags |= ANYS_EVENT_TIMING;
    anys_event *event;
    EXPECT_OK(anys_event_create(anys_stream_device(stream), flags, &event));
    EXPECT_OK(anys_event_record(event, stream));
    return event;
}

static void await_marks(worker *self, anys_stream *stream) {
    anys_event *start = mark(self, stream), *end = mark(self, stream);
    await_event(self, end);
    EXPECT_OK(anys_event_query(start));
    if (anys_event_flags(start) & anys_event_flags(end) & ANYS_EVENT_TIMING) {
        double milliseconds;
        EXPECT_OK(anys_event_elapsed_time(start, end, &milliseconds));
        EXPECT(milliseconds >= 0);
    }
    anys_event_release(start);
    anys_event_release(end);
}

void await_stream(worker *self, anys_stream *stream) {
    size_t way = pick(self, 200);
    if (way == 0) {
        EXPECT_OK(anys_device_synchronize(anys_stream_device(stream)));
    } else if (way < 40) {
        EXPECT_OK(anys_stream_synchronize(stream));
    } else if (way < 80) {
        anys_status status = anys_stream_synchronize_for(stream, pick(self, BRIEF_NS));
        if (status == ANYS_ERROR_TIMEOUT)
            status = anys_stream_synchronize_for(stream, ANYS_FOREVER - 1);
        EXPECT_OK(status);
    } else {
        await_marks(self, stream);
    }
}

static anys_status signal_and_release(anys_status status, void *manual) {
    status = anys_event_signal(manual, status);
    anys_event_release(manual);
    return status;
}

static void pass_on(anys_status status, void *manual) {
    signal_and_release(status, manual);
}

/* The signal is on its way before the stream is held, and needs no driver. */
static void wait_through_host(worker *self, anys_event *event, anys_stream *next) {
    anys_event *manual;
    EXPECT_OK(anys_event_create_manual(anys_stream_device(next), ANYS_FOREVER, &manual));
    if (event)
        EXPECT_OK(anys_event_notify(event, pass_on, anys_event_retain(manual)));
    else
        EXPECT_OK(anys_stream_call(self->shared->signaller, signal_and_release,
                                   anys_event_retain(manual)));
    EXPECT_OK(anys_stream_wait_event(next, manual));
    anys_event_release(manual);
}

anys_stream *hand_over(worker *self, anys_stream *stream, anys_stream *next) {
    size_t way = pick(self, can(self->shared, ANYS_CAPABILITY_HOLDS) ? 8 : 6);
    if (way == 7)
        wait_through_host(self, NULL, next);
    if (way < 2) {
        EXPECT_OK(anys_stream_wait_stream(next, stream));
        return next;
    }
    anys_event *event = mark(self, stream);
    if (way == 6)
        wait_through_host(self, event, next);
    else
        EXPECT_OK(anys_stream_wait_event(next, event));
    /* The wait must keep the recording that it was made for. */
    if (way == 2 && anys_stream_device(stream) == self->shared->device)
        EXPECT_OK(anys_event_record(event, any_stream(self)));
    anys_event_release(event);
    return next;
}
