/* One thread records an event again and again while others use it. Each round makes a recording
 * that is done at once and then one behind a gate, so an answer about the first can arrive late,
 * and must not be taken for the second's. */
#define TOPIC "race"
#include "conformance/topics.h"

#include <sched.h>

#define ROUNDS 1000
#define RIVALS 2

typedef struct race race;

/* Uses the event once, and tells whether it seemed complete. */
typedef bool race_probe(const race *running, anys_stream *own);

struct race {
    race_probe *probe;
    anys_stream *streams[RIVALS];
    anys_event *start, *event;
    atomic_uint phase; /* odd while the event's recording is behind a closed gate */
    atomic_uint seats, held_probes;
    atomic_bool over;
};

static bool is_complete(anys_status status, anys_status if_pending) {
    if (status != if_pending)
        EXPECT_OK(status);
    return status == ANYS_OK;
}

static bool query(const race *running, anys_stream *own) {
    return is_complete(anys_event_query(running->event), ANYS_PENDING);
}

static bool synchronize(const race *running, anys_stream *own) {
    return is_complete(anys_event_synchronize_for(running->event, 20 * ANYS_MICROSECOND),
                       ANYS_ERROR_TIMEOUT);
}

static bool elapse(const race *running, anys_stream *own) {
    double milliseconds = 0;
    anys_status status = anys_event_elapsed_time(running->start, running->event, &milliseconds);
    EXPECT(milliseconds >= 0);
    return is_complete(status, ANYS_ERROR_NOT_READY);
}

/* Queues a wait only on an idle stream, so that no queue fills up behind the gate. */
static bool wait_in_stream(const race *running, anys_stream *own) {
    if (!is_complete(anys_stream_query(own), ANYS_PENDING))
        return false;
    EXPECT_OK(anys_stream_wait_event(own, running->event));
    return is_complete(anys_stream_query(own), ANYS_PENDING);
}

static void rival(void *user) {
    race *running = user;
    anys_stream *own = running->streams[running->seats++];
    for (unsigned probes = 1; !running->over; probes++) {
        CHECKPOINT();
        unsigned phase = running->phase;
        bool complete = running->probe(running, own);
        if (phase % 2 && phase == running->phase) {
            EXPECT(!complete);
            running->held_probes++;
        }
        if (probes % 64 == 0)
            sched_yield();
    }
}

static void run_round(race *running, anys_stream *stream, unsigned round) {
    EXPECT_OK(anys_event_record(running->event, stream));
    /* Varies where the rivals are when the second record comes. */
    for (uint64_t until = anys_now() + round % 40 * ANYS_MICROSECOND; anys_now() < until;) {
    }
    gate *closed = close_gate(stream);
    EXPECT_OK(anys_event_record(running->event, stream));
    running->phase++;
    unsigned before = running->held_probes;
    do {
        sleep_for(20 * ANYS_MICROSECOND);
        EXPECT_STATUS(anys_event_query(running->event), ANYS_PENDING);
    } while (running->held_probes == before);
    running->phase++;
    open_gate(closed);
    if (round % 2)
        EXPECT_OK(anys_stream_synchronize(stream));
}

static void run_race(anys_device *device, uint32_t flags, race_probe *probe) {
    anys_stream *stream = new_stream(device);
    race running = {probe, .start = recorded_event(stream, flags)};
    running.event = recorded_event(stream, flags);
    for (size_t i = 0; i < RIVALS; i++)
        running.streams[i] = new_stream(device);
    task *rivals[RIVALS];
    for (size_t i = 0; i < RIVALS; i++)
        rivals[i] = start_task(rival, &running);
    for (unsigned round = 0; round < ROUNDS; round++)
        run_round(&running, stream, round);
    running.over = true;
    for (size_t i = 0; i < RIVALS; i++)
        finish_task(rivals[i]);
    EXPECT_OK(anys_event_synchronize(running.event));
}

static void record_against_query(anys_device *device) {
    run_race(device, 0, query);
}

static void record_against_synchronize(anys_device *device) {
    run_race(device, 0, synchronize);
}

static void record_against_stream_wait(anys_device *device) {
    run_race(device, 0, wait_in_stream);
}

static void record_against_elapsed_time(anys_device *device) {
    run_race(device, ANYS_EVENT_TIMING, elapse);
}

const conformance_case race_cases[] = {
    {CASE(record_against_query), .slow = true},
    {CASE(record_against_synchronize), .slow = true},
    {CASE(record_against_stream_wait), .slow = true},
    {CASE(record_against_elapsed_time), .capabilities = ANYS_CAPABILITY_TIMING, .slow = true},
    {0},
};
