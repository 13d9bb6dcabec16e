/* Random programs of streams and events, checked against a model.
 *
 * In the model, a point in a stream is the set of host functions that come before it, through waits
 * too, and the first error among them. ANYS_TEST_SEED chooses the programs. */
#define TOPIC "model"
#include "conformance/fixtures.h"
#include "tests/support/suite.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    STREAMS = 4,
    EVENTS = 5,
    CALLS = 64,   /* one bit each; when they are used up, the program drains and starts over */
    THREADS = 12, /* that take turns running a program */
    STEPS = 150   /* in a turn */
};

typedef struct point {
    uint64_t after;
    anys_status status;
} point;

typedef struct program program;

typedef struct call {
    program *owner;
    point place;
    anys_status result;
    gate *ahead; /* or NULL */
    /* What it saw when it ran. */
    int runs;
    point seen;
} call;

struct program {
    anys_device *device;
    uint64_t random;
    bool may_hold;
    struct {
        anys_stream *object;
        point end;
    } streams[STREAMS];
    struct {
        anys_event *object;
        point mark;
        uint64_t id;
    } events[EVENTS];
    call calls[CALLS];
    size_t call_count;
    uint64_t held;         /* the calls that are right behind a closed gate */
    _Atomic uint64_t done; /* the calls that have run */
};

static size_t choose(program *self, size_t count) {
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    return (self->random >> 33) % count;
}

static void extend(point *end, point awaited) {
    end->after |= awaited.after;
    end->status = end->status ? end->status : awaited.status;
}

static anys_status run_call(anys_status status, void *user) {
    call *running = user;
    program *owner = running->owner;
    anys_status result = running->result;
    running->seen = (point){owner->done, status};
    running->runs++;
    owner->done |= UINT64_C(1) << (running - owner->calls);
    return result;
}

static void open_gates(program *self, uint64_t calls) {
    for (size_t i = 0; i < self->call_count; i++)
        if ((calls & self->held) >> i & 1)
            open_gate(self->calls[i].ahead);
    self->held &= ~calls;
}

/* On a GPU any closed gate may be in the way. */
static void make_reachable(program *self, point place) {
    open_gates(self, is_cpu(self->device) ? place.after : UINT64_MAX);
}

static void expect_reached(program *self, point place, anys_status status) {
    EXPECT_STATUS(status, place.status);
    EXPECT_EQUAL(place.after & ~self->done, 0);
}

static void synchronize_stream_at(program *self, size_t index) {
    anys_stream *stream = self->streams[index].object;
    point end = self->streams[index].end;
    make_reachable(self, end);
    expect_reached(self, end, anys_stream_synchronize_for(stream, ANYS_FOREVER - choose(self, 2)));
    expect_reached(self, end, anys_stream_query(stream));
}

/* Released streams leave calls that no live stream comes after, so this waits for the calls. */
static void drain(program *self) {
    open_gates(self, UINT64_MAX);
    for (size_t i = 0; i < self->call_count; i++) {
        for (; !(self->done >> i & 1); sleep_for(50 * ANYS_MICROSECOND))
            CHECKPOINT();
        const call *ran = &self->calls[i];
        EXPECT_EQUAL(ran->runs, 1);
        EXPECT_STATUS(ran->seen.status, ran->place.status);
        EXPECT_EQUAL(ran->place.after & ~ran->seen.after, 0);
    }
    for (size_t i = 0; i < STREAMS; i++) {
        synchronize_stream_at(self, i);
        self->streams[i].end.after = 0;
    }
    for (size_t i = 0; i < EVENTS; i++)
        self->events[i].mark.after = 0;
    self->call_count = 0;
    self->done = 0;
}

/* The steps. Each may use the stream and the event that were chosen for it. */

static void queue_call(program *self, size_t stream, size_t event) {
    static const anys_status results[16] = {FIRST_FAILURE, SECOND_FAILURE};
    if (self->call_count == CALLS)
        drain(self);
    uint64_t bit = UINT64_C(1) << self->call_count;
    call *queued = &self->calls[self->call_count++];
    *queued = (call){self, self->streams[stream].end, results[choose(self, ANYS_COUNT(results))]};
    if (self->may_hold && choose(self, 3) == 0) {
        queued->ahead = close_gate(self->streams[stream].object);
        self->held |= bit;
    }
    extend(&self->streams[stream].end, (point){bit, queued->result});
    EXPECT_OK(anys_stream_call(self->streams[stream].object, run_call, queued));
}

static void open_one_gate(program *self, size_t stream, size_t event) {
    uint64_t later = self->held & UINT64_MAX << choose(self, self->call_count + 1) % CALLS;
    open_gates(self, later & -later);
}

static void record(program *self, size_t stream, size_t event) {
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
    self->streams[stream].object = new_stream(self->device);
    self->streams[stream].end = (point){0};
}

static void replace_event(program *self, size_t stream, size_t event) {
    uint32_t flags = choose(self, 2) ? ANYS_EVENT_BLOCKING : 0;
    if (choose(self, 2) && has_capability(self->device, ANYS_CAPABILITY_TIMING))
        flags |= ANYS_EVENT_TIMING;
    if (self->events[event].object)
        release_now(self->events[event].object);
    self->events[event].object = new_event(self->device, flags);
    self->events[event].mark = (point){0};
    self->events[event].id = 0;
}

static void take_turn(void *user) {
    static const struct {
        void (*run)(program *self, size_t stream, size_t event);
        size_t weight;
    } steps[] = {
        {queue_call, 20},       {open_one_gate, 5},      {record, 20},        {wait_event, 12},
        {wait_stream, 4},       {query_event, 15},       {query_stream, 8},   {clear_error, 6},
        {synchronize_event, 2}, {synchronize_stream, 2}, {replace_stream, 2}, {replace_event, 4},
    };
    size_t total = 0;
    for (size_t i = 0; i < ANYS_COUNT(steps); i++)
        total += steps[i].weight;

    program *self = user;
    for (int count = 0; count < STEPS; count++) {
        size_t step = 0;
        for (size_t ticket = choose(self, total); ticket >= steps[step].weight; step++)
            ticket -= steps[step].weight;
        size_t stream = choose(self, STREAMS), event = choose(self, EVENTS);
        steps[step].run(self, stream, event);
    }
}

static uint64_t chosen_seed(void) {
    const char *text = getenv("ANYS_TEST_SEED");
    if (!text || !*text)
        return 1;
    char *end;
    uint64_t seed = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end)
        trial_fail(HERE, "ANYS_TEST_SEED is \"%s\", not a whole number", text);
    return seed;
}

/* Programs that run at once have their own objects, but share the device's pools and threads. */
static void run_programs(anys_device *device, size_t count, uint64_t variant) {
    program *programs = new_scratch(count * sizeof *programs);
    task **turns = new_scratch(count * sizeof(task *));
    uint64_t seed = chosen_seed();
    trial_annotate("ANYS_TEST_SEED=%" PRIu64, seed);
    for (size_t i = 0; i < count; i++) {
        /* On a GPU, one program's gate would stall the waits of the others. */
        programs[i] = (program){device, .random = seed * 1000 + variant * count + i,
                                .may_hold = count == 1 || is_cpu(device)};
        for (size_t stream = 0; stream < STREAMS; stream++)
            replace_stream(&programs[i], stream, 0);
        for (size_t event = 0; event < EVENTS; event++)
            replace_event(&programs[i], 0, event);
    }
    for (int turn = 0; turn < THREADS; turn++) {
        for (size_t i = 0; i < count; i++)
            turns[i] = start_task(take_turn, &programs[i]);
        for (size_t i = 0; i < count; i++)
            finish_task(turns[i]);
    }
    for (size_t i = 0; i < count; i++)
        drain(&programs[i]);
}

static void one_program_at_a_time(anys_device *device) {
    for (uint64_t variant = 0; variant < 8; variant++)
        run_programs(device, 1, variant);
}

static void four_programs_at_once(anys_device *device) {
    for (uint64_t variant = 2; variant < 5; variant++)
        run_programs(device, 4, variant);
}

const conformance_case *suite_case_at(size_t index) {
    static const conformance_case cases[] = {{CASE(one_program_at_a_time)},
                                             {CASE(four_programs_at_once)}};
    return index < ANYS_COUNT(cases) ? &cases[index] : NULL;
}
