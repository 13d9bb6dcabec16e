#include "tests/support/program.h"

size_t choose(program *self, size_t count) {
    self->random = self->random * 6364136223846793005U + 1442695040888963407U;
    return (self->random >> 33) % count;
}

void extend(point *end, point awaited) {
    end->after |= awaited.after;
    end->status = end->status ? end->status : awaited.status;
}

anys_status run_call(anys_status status, void *user) {
    call *running = user;
    program *owner = running->owner;
    anys_status result = running->result;
    running->seen = (point){owner->done, status};
    running->runs++;
    owner->done |= UINT64_C(1) << (running - owner->calls);
    return result;
}

void let_go(call *held) {
    if (held->manual)
        EXPECT_OK(anys_event_signal(held->manual, run_call(ANYS_OK, held)));
    else
        open_gate(held->ahead);
}

void open_gates(program *self, uint64_t calls) {
    for (size_t i = 0; i < self->call_count; i++)
        if ((calls & self->held) >> i & 1)
            let_go(&self->calls[i]);
    self->held &= ~calls;
}

/* On a GPU any closed gate may be in the way. */
void make_reachable(program *self, point place) {
    open_gates(self, is_cpu(self->device) ? place.after : UINT64_MAX);
}

void expect_reached(program *self, point place, anys_status status) {
    EXPECT_STATUS(status, place.status);
    EXPECT_EQUAL(place.after & ~self->done, 0);
}

void synchronize_stream_at(program *self, size_t index) {
    anys_stream *stream = self->streams[index].object;
    point end = self->streams[index].end;
    make_reachable(self, end);
    expect_reached(self, end, anys_stream_synchronize_for(stream, ANYS_FOREVER - choose(self, 2)));
    anys_status status;
    AWAIT((status = anys_stream_query(stream)) != ANYS_PENDING || !self->gets_markers);
    expect_reached(self, end, status);
}

void take_outcomes(program *self) {
    while (is_readable(self->port, 0)) {
        void *user;
        anys_status outcome = await_outcome(self->port, &user);
        watch *ended = user;
        EXPECT(!ended->taken);
        ended->taken = true;
        expect_reached(self, ended->mark, outcome);
    }
}

static void await_watch(program *self, const watch *awaited) {
    if (awaited->notified) {
        EXPECT_STATUS(await_notice(awaited->notified), awaited->mark.status);
        EXPECT_EQUAL(awaited->mark.after & ~awaited->done, 0);
    } else {
        AWAIT((take_outcomes(self), awaited->taken));
    }
}

/* Released streams leave calls that no live stream comes after, so this waits for the calls. */
void drain(program *self) {
    open_gates(self, UINT64_MAX);
    for (size_t i = 0; i < self->call_count; i++) {
        AWAIT(self->done >> i & 1);
        const call *ran = &self->calls[i];
        EXPECT_EQUAL(ran->runs, 1);
        EXPECT_STATUS(ran->seen.status, ran->place.status);
        EXPECT_EQUAL(ran->place.after & ~ran->seen.after, 0);
    }
    for (size_t i = 0; i < self->watch_count; i++)
        await_watch(self, &self->watches[i]);
    for (size_t i = 0; i < STREAMS; i++) {
        synchronize_stream_at(self, i);
        self->streams[i].end.after = 0;
    }
    for (size_t i = 0; i < EVENTS; i++)
        self->events[i].mark.after = 0;
    self->call_count = self->watch_count = 0;
    self->done = 0;
}
