/* Stream waits between the device and the CPU, both ways. */
#define TOPIC "cross_backend"
#include "conformance/topics.h"

static void expect_wait_holds(anys_stream *producer, anys_stream *consumer) {
    gate *earlier = close_gate(producer);
    const witness *produced = queue_witness(producer, ANYS_OK);
    anys_event *event = recorded_event(producer, 0);
    EXPECT_OK(anys_stream_wait_event(consumer, event));
    const witness *consumed = queue_witness(consumer, ANYS_OK);
    anys_event *passed = recorded_event(consumer, 0);
    /* None of this is the wait's concern. */
    close_gate(producer);
    EXPECT_OK(anys_event_record(event, producer));
    release_now(event);
    release_now(producer);

    EXPECT_STREAM_HELD(consumer);
    release_now(consumer);
    EXPECT_EVENT_HELD(passed);
    EXPECT_EQUAL(consumed->runs, 0);
    open_gate(earlier);
    EXPECT_OK(anys_event_synchronize(passed));
    EXPECT_EQUAL(produced->runs, 1);
}

static void the_cpu_waits_for_the_device(anys_device *device) {
    expect_wait_holds(new_stream(device), new_stream(the_cpu()));
}

static void the_device_waits_for_the_cpu(anys_device *device) {
    expect_wait_holds(new_stream(the_cpu()), new_stream(device));
}

static void the_default_stream_waits_for_the_cpu(anys_device *device) {
    expect_wait_holds(new_stream(the_cpu()), current_stream(device));
}

static void needs_holds_only_for_a_pending_event(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *manual = new_manual_event(the_cpu());
    if (has_capability(device, ANYS_CAPABILITY_HOLDS))
        EXPECT_OK(anys_stream_wait_event(stream, manual));
    else
        EXPECT_ERROR(anys_stream_wait_event(stream, manual), ANYS_ERROR_UNSUPPORTED, "holds");
    EXPECT_OK(anys_event_signal(manual, ANYS_OK));
    EXPECT_OK(anys_stream_wait_event(stream, manual));
    EXPECT_OK(anys_stream_synchronize(stream));
}

/* Each number goes from the CPU to the device and back, through words that the next one reuses. */
static void a_thousand_round_trips_are_fresh(anys_device *device) {
    enum {
        ROUNDS = 1000
    };
    uint32_t *sent = new_memory(device, ANYS_MEMORY_PINNED, sizeof *sent);
    uint32_t *kept = new_memory(device, ANYS_MEMORY_DEVICE, sizeof *kept);
    uint32_t *returned = new_memory(device, ANYS_MEMORY_PINNED, sizeof *returned);
    uint32_t *reads = new_scratch(ROUNDS * sizeof *reads);
    anys_stream *host = new_stream(the_cpu()), *remote = new_stream(device);
    anys_event *written = new_event(anys_stream_device(host), 0);
    for (uint32_t i = 0; i < ROUNDS; i++) {
        queue_fill(host, sent, 1, i + 1);
        EXPECT_OK(anys_event_record(written, host));
        EXPECT_OK(anys_stream_wait_event(remote, written));
        EXPECT_OK(anys_stream_copy(remote, kept, sent, sizeof *kept));
        EXPECT_OK(anys_stream_copy(remote, returned, kept, sizeof *kept));
        EXPECT_OK(anys_stream_wait_stream(host, remote));
        EXPECT_OK(anys_stream_copy(host, &reads[i], returned, sizeof *reads));
    }
    EXPECT_OK(anys_stream_synchronize(host));
    for (uint32_t i = 0; i < ROUNDS; i++)
        EXPECT_EQUAL(reads[i], i + 1);
}

static void a_failure_travels_along_a_chain(anys_device *device) {
    anys_device *devices[] = {device, the_cpu()};
    for (size_t first = 0; first < 2; first++) {
        anys_stream *chain[5];
        const witness *seen[ANYS_COUNT(chain)];
        for (size_t i = 0; i < ANYS_COUNT(chain); i++)
            chain[i] = new_stream(devices[(first + i) % 2]);
        gate *closed = close_gate(chain[0]);
        queue_failure(chain[0]);
        for (size_t i = 1; i < ANYS_COUNT(chain); i++) {
            EXPECT_OK(anys_stream_wait_stream(chain[i], chain[i - 1]));
            seen[i] = queue_witness(chain[i], SECOND_FAILURE);
        }
        open_gate(closed);
        for (size_t i = ANYS_COUNT(chain) - 1; i > 0; i--) {
            EXPECT_ERROR(anys_stream_synchronize(chain[i]), FIRST_FAILURE, FAILURE_WORDS);
            EXPECT_STATUS(seen[i]->given, FIRST_FAILURE);
            EXPECT_OK(anys_stream_clear_error(chain[i]));
            EXPECT_OK(anys_stream_synchronize(chain[i]));
        }
    }
}

/* More streams than a GPU has hardware queues, so held ones share theirs with those they wait for.
 */
static void many_streams_do_not_deadlock(anys_device *device) {
    enum {
        STREAMS = 41,
        LAPS = 3,
        STRIDE = 17
    };
    anys_stream *remotes[STREAMS], *host = new_stream(the_cpu());
    const witness *seen = NULL;
    for (size_t i = 0; i < STREAMS; i++)
        remotes[i] = new_stream(device);
    gate *closed = close_gate(host);
    for (size_t hop = 0; hop < (size_t)LAPS * STREAMS; hop++) {
        anys_stream *remote = remotes[hop * STRIDE % STREAMS];
        EXPECT_OK(anys_stream_wait_stream(remote, host));
        EXPECT_OK(anys_stream_wait_stream(host, remote));
        seen = queue_witness(host, ANYS_OK);
    }
    EXPECT_STREAM_HELD(host);
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(host));
    EXPECT_EQUAL(seen->runs, 1);
}

/* A hold is opened before its stream gets there. Closing it again for another would trap that. */
static void holds_are_reused_only_once_passed(anys_device *device) {
    anys_device *cpu = the_cpu();
    anys_stream *stream = new_stream(device);
    for (int round = 0; round < 10; round++) {
        anys_event *first = new_manual_event(cpu), *early = new_manual_event(cpu);
        anys_event *last = new_manual_event(cpu);
        EXPECT_OK(anys_stream_wait_event(stream, first));
        EXPECT_OK(anys_stream_wait_event(stream, early));
        anys_event *between = recorded_event(stream, 0);
        EXPECT_OK(anys_event_signal(early, ANYS_OK));
        EXPECT_OK(await_notice(notice_of(early)));
        for (int i = 0; i < 4; i++)
            EXPECT_OK(anys_stream_wait_event(stream, last));
        const witness *seen = queue_witness(stream, ANYS_OK);
        EXPECT_OK(anys_event_signal(first, ANYS_OK));
        EXPECT_OK(anys_event_synchronize(between));
        EXPECT_STREAM_HELD(stream);
        EXPECT_EQUAL(seen->runs, 0);
        EXPECT_OK(anys_event_signal(last, ANYS_OK));
        EXPECT_OK(anys_stream_synchronize(stream));
    }
}

#define HOLDS .capabilities = ANYS_CAPABILITY_HOLDS

const conformance_case cross_backend_cases[] = {
    {CASE(the_cpu_waits_for_the_device)},
    {CASE(the_device_waits_for_the_cpu), HOLDS},
    {CASE(the_default_stream_waits_for_the_cpu), HOLDS},
    {CASE(needs_holds_only_for_a_pending_event)},
    {CASE(a_thousand_round_trips_are_fresh), HOLDS},
    {CASE(a_failure_travels_along_a_chain), HOLDS},
    {CASE(many_streams_do_not_deadlock), HOLDS},
    {CASE(holds_are_reused_only_once_passed), HOLDS},
    {0},
};
