/* Notifications. */
#define TOPIC "notify"
#include "conformance/topics.h"

static void runs_once_after_the_work_on_another_thread(anys_device *device) {
    anys_stream *stream = new_stream(device);
    gate *closed = close_gate(stream);
    const witness *work = queue_witness(stream, ANYS_OK);
    anys_event *event = recorded_event(stream, 0);
    const notice *seen = notice_of(event);
    EXPECT_NOTICE_HELD(seen);
    open_gate(closed);
    EXPECT_OK(await_notice(seen));
    EXPECT_EQUAL(work->runs, 1);
    EXPECT(!pthread_equal(seen->thread, pthread_self()));
    EXPECT_OK(await_notice(notice_of(event)));
    EXPECT_EQUAL(seen->runs, 1);
}

static void is_not_inline_for_a_complete_event(anys_device *device) {
    anys_event *events[] = {new_event(device, 0), recorded_event(new_stream(device), 0)};
    for (size_t i = 0; i < ANYS_COUNT(events); i++) {
        EXPECT_OK(anys_event_synchronize(events[i]));
        const notice *seen = notice_of(events[i]);
        EXPECT_OK(await_notice(seen));
        EXPECT(!pthread_equal(seen->thread, pthread_self()));
    }
}

/* Notifications that must run in the order of their places. */
typedef struct procession {
    atomic_size_t runs, misplaced;
    size_t asked;
} procession;

typedef struct marcher {
    procession *all;
    size_t place;
} marcher;

static void march(anys_status status, void *user) {
    const marcher *self = user;
    self->all->misplaced += status != ANYS_OK || self->all->runs != self->place;
    self->all->runs++;
}

static void outlast_procession(void *object) {
    const procession *all = object;
    while (all->runs < all->asked)
        sleep_for(GLANCE_NS);
}

/* Records a row of events, and asks for each one's notifications, `stride` events apart. */
static const procession *notify_in_strides(anys_stream *stream, size_t stride, size_t each) {
    enum {
        EVENTS = 101
    };
    anys_event *events[EVENTS];
    procession *all = new_scratch(sizeof *all);
    marcher *marchers = new_scratch(EVENTS * each * sizeof *marchers);
    trial_defer(TRIAL_OUTLAST, outlast_procession, all);
    for (size_t i = 0; i < EVENTS; i++)
        events[i] = recorded_event(stream, 0);
    for (; all->asked < EVENTS * each; all->asked++) {
        size_t event = (all->asked + 1) * stride % EVENTS;
        marchers[all->asked] = (marcher){all, event * each + all->asked / EVENTS};
        EXPECT_OK(anys_event_notify(events[event], march, &marchers[all->asked]));
    }
    return all;
}

static void expect_in_order(const procession *all) {
    AWAIT(all->runs >= all->asked);
    EXPECT_EQUAL(all->runs, all->asked);
    EXPECT_EQUAL(all->misplaced, 0);
}

static void come_in_recording_order_however_they_were_asked_for(anys_device *device) {
    static const size_t forwards_backwards_shuffled[] = {1, 100, 37};
    anys_stream *stream = new_stream(device);
    for (size_t i = 0; i < ANYS_COUNT(forwards_backwards_shuffled); i++) {
        gate *closed = close_gate(stream);
        const procession *all = notify_in_strides(stream, forwards_backwards_shuffled[i], 1);
        open_gate(closed);
        expect_in_order(all);
    }
}

static void thousands_can_be_outstanding(anys_device *device) {
    enum {
        STREAMS = 4
    };
    anys_stream *streams[STREAMS];
    gate *gates[STREAMS];
    const procession *rows[STREAMS];
    for (size_t i = 0; i < STREAMS; i++)
        streams[i] = new_stream(device);
    for (size_t i = 0; i < STREAMS; i++) {
        gates[i] = close_gate(streams[i]);
        rows[i] = notify_in_strides(streams[i], 37, 50);
    }
    for (size_t i = 0; i < STREAMS; i++) {
        EXPECT_EQUAL(rows[i]->runs, 0);
        open_gate(gates[i]);
    }
    for (size_t i = 0; i < STREAMS; i++)
        expect_in_order(rows[i]);
}

static void keeps_its_recording(anys_device *device) {
    anys_stream *stream = new_stream(device);
    gate *earlier = close_gate(stream);
    anys_event *event = recorded_event(stream, 0);
    const notice *first = notice_of(event);
    gate *later = close_gate(stream);
    queue_witness(stream, FIRST_FAILURE);
    EXPECT_OK(anys_event_record(event, stream));
    const notice *second = notice_of(event);
    release_now(event);
    /* These would take over a native event that went back to its pool too soon. */
    for (int i = 0; i < 50; i++)
        release_now(recorded_event(stream, 0));
    release_now(stream);
    EXPECT_NOTICE_HELD(first);
    open_gate(earlier);
    EXPECT_OK(await_notice(first));
    EXPECT_NOTICE_HELD(second);
    open_gate(later);
    EXPECT_STATUS(await_notice(second), FIRST_FAILURE);
}

static void gives_a_failure_with_its_cause(anys_device *device) {
    anys_stream *stream = new_stream_with(device, "loader", 0);
    gate *closed = close_gate(stream);
    const notice *before = notice_of(recorded_event(stream, 0));
    queue_failure(stream);
    anys_event *event = recorded_event(stream, 0);
    const notice *early = notice_of(event);
    open_gate(closed);
    EXPECT_OK(await_notice(before));
    EXPECT_STATUS(await_notice(early), FIRST_FAILURE);
    EXPECT_WORDS(early->error, FAILURE_WORDS);
    EXPECT_WORDS(early->error, "loader");
    EXPECT_WORDS(early->error, anys_device_name(device));
    const notice *late = notice_of(event);
    EXPECT_STATUS(await_notice(late), FIRST_FAILURE);
    EXPECT_TEXT(late->error, early->error);
}

static void a_slow_one_holds_up_only_its_streams_later_ones(anys_device *device) {
    anys_stream *stream = new_stream(device), *other = new_stream(device);
    gate *slow = block_notifications(recorded_event(stream, 0));
    const witness *work = queue_witness(stream, ANYS_OK);
    const notice *later = notice_of(recorded_event(stream, 0));
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_EQUAL(work->runs, 1);
    EXPECT_OK(await_notice(notice_of(recorded_event(other, 0))));
    EXPECT_OK(anys_device_synchronize(device));
    EXPECT_NOTICE_HELD(later);
    open_gate(slow);
    EXPECT_OK(await_notice(later));
}

/* They end together, so one thread finds them all. */
static void slow_ones_of_many_streams_run_at_once(anys_device *device) {
    enum {
        STREAMS = 6
    };
    anys_stream *streams[STREAMS];
    gate *slow[STREAMS];
    for (size_t i = 0; i < STREAMS; i++)
        streams[i] = new_stream(device);
    gate *closed = close_gate(streams[0]);
    for (size_t i = 0; i < STREAMS; i++) {
        EXPECT_OK(anys_stream_wait_stream(streams[i], streams[0]));
        slow[i] = slow_notice_of(recorded_event(streams[i], 0));
    }
    open_gate(closed);
    for (size_t i = 0; i < STREAMS; i++)
        AWAIT(is_reached(slow[i]));
}

static void a_slow_one_delays_no_hold(anys_device *device) {
    anys_stream *notified = new_stream(device), *held = new_stream(device);
    anys_event *slow[] = {recorded_event(notified, 0), recorded_event(held, 0)};
    EXPECT_OK(anys_event_wait_all(slow, ANYS_COUNT(slow), ANYS_FOREVER));
    /* One begins before the hold, and one during it. */
    block_notifications(slow[0]);
    anys_event *manual = new_manual_event(device);
    EXPECT_OK(anys_stream_wait_event(held, manual));
    block_notifications(slow[1]);
    EXPECT_OK(anys_event_signal(manual, ANYS_OK));
    EXPECT_OK(anys_stream_synchronize(held));
}

typedef struct relay {
    anys_stream *stream;
    anys_event *event;
    int legs_left;
    anys_status status;
    atomic_bool over;
} relay;

static void run_leg(anys_status status, void *user) {
    relay *race = user;
    anys_device *device = anys_stream_device(race->stream);
    anys_event_release(race->event);
    race->event = NULL;
    status = status ? status : anys_stream_synchronize(race->stream);
    status = status ? status : anys_device_synchronize(device);
    if (status == ANYS_OK && race->legs_left--) {
        status = anys_event_create(device, 0, &race->event);
        status = status ? status : anys_event_record(race->event, race->stream);
        status = status ? status : anys_event_notify(race->event, run_leg, race);
        if (status == ANYS_OK)
            return;
    }
    race->status = status;
    race->over = true;
}

static void outlast_relay(void *race) {
    while (!((relay *)race)->over)
        sleep_for(GLANCE_NS);
}

static void may_record_notify_release_and_synchronize(anys_device *device) {
    relay *race = new_scratch(sizeof *race);
    *race = (relay){new_stream(device), .legs_left = 100};
    EXPECT_OK(anys_event_notify(new_event(device, 0), run_leg, race));
    trial_defer(TRIAL_OUTLAST, outlast_relay, race);
    AWAIT(race->over);
    EXPECT_OK(race->status);
    EXPECT_EQUAL(race->legs_left, -1);
}

const conformance_case notify_cases[] = {
    {CASE(runs_once_after_the_work_on_another_thread)},
    {CASE(is_not_inline_for_a_complete_event)},
    {CASE(come_in_recording_order_however_they_were_asked_for)},
    {CASE(thousands_can_be_outstanding), .slow = true},
    {CASE(keeps_its_recording)},
    {CASE(gives_a_failure_with_its_cause)},
    {CASE(a_slow_one_holds_up_only_its_streams_later_ones)},
    {CASE(slow_ones_of_many_streams_run_at_once)},
    {CASE(a_slow_one_delays_no_hold), .capabilities = ANYS_CAPABILITY_HOLDS},
    {CASE(may_record_notify_release_and_synchronize)},
    {0},
};
