/* The random steps of a program. */
#define TOPIC "model"
#include "tests/support/steps.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#define STEPS 150 /* in a turn */

/* The program must have room for it. */
static call *add_call(program *self) {
    static const anys_status results[16] = {FIRST_FAILURE, SECOND_FAILURE};
    call *added = &self->calls[self->call_count++];
    *added = (call){self, .result = results[choose(self, ANYS_COUNT(results))]};
    return added;
}

static point point_of(const call *only) {
    return (point){UINT64_C(1) << (only - only->owner->calls), only->result};
}

/* A manual event is left to its call, which may have yet to signal it. */
static void put_event(program *self, size_t event, anys_event *object, point mark) {
    anys_event *old = self->events[event].object;
    if (old && anys_event_flags(old) != ANYS_EVENT_MANUAL)
        release_now(old);
    self->events[event].object = object;
    self->events[event].mark = mark;
    self->events[event].id = anys_event_id(object);
}

static anys_device *device_of(const program *self, size_t stream) {
    return stream % 2 ? self->other : self->device;
}

/* The steps. Each may use the stream and the event that were chosen for it. */

static void queue_call(program *self, size_t stream, size_t event) {
    call *queued = add_call(self);
    queued->place = self->streams[stream].end;
    if (self->may_hold && choose(self, 3) == 0) {
        queued->ahead = close_gate(self->streams[stream].object);
        self->held |= point_of(queued).after;
    }
    extend(&self->streams[stream].end, point_of(queued));
    EXPECT_OK(anys_stream_call(self->streams[stream].object, run_call, queued));
}

static void make_manual(program *self, size_t stream, size_t event) {
    call *signal = add_call(self);
    signal->manual = new_manual_event(device_of(self, stream));
    put_event(self, event, signal->manual, point_of(signal));
    if (self->may_hold && has_capability(self->device, ANYS_CAPABILITY_HOLDS))
        self->held |= point_of(signal).after;
    else
        let_go(signal);
}

static void replace_event(program *self, size_t stream, size_t event) {
    uint32_t flags = choose(self, 2) ? ANYS_EVENT_BLOCKING : 0;
    if (choose(self, 2) && has_capability(self->device, ANYS_CAPABILITY_TIMING))
        flags |= ANYS_EVENT_TIMING;
    put_event(self, event, new_event(device_of(self, stream), flags), (point){0});
    EXPECT_EQUAL(self->events[event].id, 0);
}

static void open_one_gate(program *self, size_t stream, size_t event) {
    uint64_t later = self->held & UINT64_MAX << choose(self, self->call_count + 1) % CALLS;
    open_gates(self, later & -later);
}

static void record(program *self, size_t stream, size_t event) {
    if (anys_event_device(self->events[event].object) != device_of(self, stream) ||
        anys_event_flags(self->events[event].object) == ANYS_EVENT_MANUAL)
        replace_event(self, stream, event);
    anys_event *object = self->events[event].object;
    EXPECT_EQUAL(anys_event_id(object), self->events[event].id);
    EXPECT_OK(anys_event_record(object, self->streams[stream].object));
    self->events[event].mark = self->streams[stream].end;
    if (!self->events[event].id)
        self->events[event].id = anys_event_id(object);
    EXPECT(self->events[event].id != 0);
}

static void wait_event(program *self, size_t stream, size_t event) {
    EXPECT_OK(anys_stream_wait_event(self->streams[stream].object, self->events[event].object));
    extend(&self->streams[stream].end, self->events[event].mark);
}

static void wait_stream(program *self, size_t stream, size_t event) {
    size_t other = choose(self, STREAMS);
    EXPECT_OK(anys_stream_wait_stream(self->streams[stream].object, self->streams[other].object));
    extend(&self->streams[stream].end, self->streams[other].end);
}

static void query_event(program *self, size_t stream, size_t event) {
    bool timed = choose(self, 2);
    anys_event *object = self->events[event].object;
    anys_status status = timed ? anys_event_synchronize_for(object, 50 * ANYS_MICROSECOND)
                               : anys_event_query(object);
    if (status != (timed ? ANYS_ERROR_TIMEOUT : ANYS_PENDING) || !self->events[event].id)
        expect_reached(self, self->events[event].mark, status);
}

static void query_stream(program *self, size_t stream, size_t event) {
    bool timed = choose(self, 4) == 0;
    anys_stream *object = self->streams[stream].object;
    anys_status status = timed ? anys_stream_synchronize_for(object, 50 * ANYS_MICROSECOND)
                               : anys_stream_query(object);
    if (status != (timed ? ANYS_ERROR_TIMEOUT : ANYS_PENDING))
        expect_reached(self, self->streams[stream].end, status);
}

static void synchronize_event(program *self, size_t stream, size_t event) {
    point mark = self->events[event].mark;
    make_reachable(self, mark);
    expect_reached(self, mark, anys_event_synchronize(self->events[event].object));
    expect_reached(self, mark, anys_event_query(self->events[event].object));
}

static void synchronize_stream(program *self, size_t stream, size_t event) {
    synchronize_stream_at(self, stream);
}

static void clear_error(program *self, size_t stream, size_t event) {
    EXPECT_OK(anys_stream_clear_error(self->streams[stream].object));
    self->streams[stream].end.status = ANYS_OK;
}

static void replace_stream(program *self, size_t stream, size_t event) {
    if (self->streams[stream].object)
        release_now(self->streams[stream].object);
    self->streams[stream].object = new_stream(device_of(self, stream));
    self->streams[stream].end = (point){0};
}

static void note_done(notice *running) {
    watch *ended = running->user;
    ended->done = ended->owner->done;
}

static void watch_event(program *self, size_t stream, size_t event) {
    anys_event *object = self->events[event].object;
    watch *added = &self->watches[self->watch_count++];
    *added = (watch){self, self->events[event].mark};
    if (choose(self, 2))
        added->notified = notice_doing(object, note_done, added);
    else
        EXPECT_OK(anys_port_watch(self->port, object, ANYS_FOREVER - choose(self, 2), added));
    take_outcomes(self);
}

/* For `event` and those after it. Any must return though only one of them can be reached. */
static void wait_many(program *self, size_t stream, size_t event) {
    anys_event *objects[EVENTS];
    point all = {0};
    size_t count = 0, index;
    anys_status outcome;
    for (; event + count < EVENTS; count++) {
        objects[count] = self->events[event + count].object;
        extend(&all, self->events[event + count].mark);
    }
    make_reachable(self, self->events[event + choose(self, count)].mark);
    EXPECT_OK(anys_event_wait_any(objects, count, ANYS_FOREVER, &index, &outcome));
    EXPECT(index < count);
    expect_reached(self, self->events[event + index].mark, outcome);
    if (choose(self, 2)) {
        make_reachable(self, all);
        expect_reached(self, all, anys_event_wait_all(objects, count, ANYS_FOREVER));
    }
}

void take_turn(void *user) {
    static const struct {
        void (*run)(program *self, size_t stream, size_t event);
        size_t weight;
    } steps[] = {
        {queue_call, 20},       {open_one_gate, 5},      {record, 20},        {wait_event, 12},
        {wait_stream, 4},       {query_event, 15},       {query_stream, 8},   {clear_error, 6},
        {synchronize_event, 2}, {synchronize_stream, 2}, {replace_stream, 2}, {replace_event, 4},
        {make_manual, 4},       {watch_event, 10},       {wait_many, 2},
    };
    size_t total = 0;
    for (size_t i = 0; i < ANYS_COUNT(steps); i++)
        total += steps[i].weight;

    program *self = user;
    for (int count = 0; count < STEPS; count++) {
        if (self->call_count == CALLS || self->watch_count == WATCHES)
            drain(self);
        size_t step = 0;
        for (size_t ticket = choose(self, total); ticket >= steps[step].weight; step++)
            ticket -= steps[step].weight;
        size_t stream = choose(self, STREAMS), event = choose(self, EVENTS);
        steps[step].run(self, stream, event);
    }
}

uint64_t chosen_seed(void) {
    const char *text = getenv("ANYS_TEST_SEED");
    text = text && *text ? text : "1";
    char *end;
    uint64_t seed = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end)
        trial_fail(HERE, "ANYS_TEST_SEED is \"%s\", not a whole number", text);
    trial_annotate("ANYS_TEST_SEED=%" PRIu64, seed);
    return seed;
}

void start_program(program *self, anys_device *device, anys_device *other, uint64_t seed,
                   bool alone) {
    /* On a GPU, one program's gate would stall the waits of the others. */
    *self =
        (program){device, other, new_port(), .random = seed, .may_hold = alone || is_cpu(device)};
    for (size_t stream = 0; stream < STREAMS; stream++)
        replace_stream(self, stream, 0);
    for (size_t event = 0; event < EVENTS; event++)
        replace_event(self, 0, event);
}
