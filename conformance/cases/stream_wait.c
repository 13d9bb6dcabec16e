/* Making a stream wait for an event, or for another stream. */
#define TOPIC "stream_wait"
#include "conformance/topics.h"

#define WORDS 256

static void holds_back_later_work(anys_device *device) {
    uint32_t *words = new_memory(device, ANYS_MEMORY_DEVICE, WORDS * sizeof *words);
    anys_stream *producer = new_stream(device), *consumer = new_stream(device);
    for (uint32_t round = 1; round <= 2; round++) {
        gate *closed = close_gate(producer);
        queue_fill(producer, words, WORDS, round);
        EXPECT_OK(round == 1 ? anys_stream_wait_event(consumer, recorded_event(producer, 0))
                             : anys_stream_wait_stream(consumer, producer));
        anys_event *passed = recorded_event(consumer, 0);
        EXPECT_STREAM_HELD(consumer);
        EXPECT_EVENT_HELD(passed);
        open_gate(closed);
        expect_words(consumer, words, WORDS, round);
    }
}

static void a_thousand_reads_are_fresh(anys_device *device) {
    enum {
        READS = 1000
    };
    uint32_t *words = new_memory(device, ANYS_MEMORY_DEVICE, WORDS * sizeof *words);
    uint32_t *reads = new_memory(device, ANYS_MEMORY_PINNED, READS * sizeof *reads);
    anys_stream *producer = new_stream(device), *consumer = new_stream(device);
    anys_event *written = new_event(device, 0);
    for (uint32_t i = 0; i < READS; i++) {
        queue_fill(producer, words, WORDS, i + 1);
        EXPECT_OK(anys_event_record(written, producer));
        EXPECT_OK(anys_stream_wait_event(consumer, written));
        EXPECT_OK(anys_stream_copy(consumer, &reads[i], &words[WORDS - 1], sizeof *reads));
        EXPECT_OK(anys_stream_wait_stream(producer, consumer));
    }
    EXPECT_OK(anys_stream_synchronize(consumer));
    for (uint32_t i = 0; i < READS; i++)
        EXPECT_EQUAL(reads[i], i + 1);
}

/* The control, which shows that the waits are what makes reads fresh. */
static void without_one_a_read_is_stale(anys_device *device) {
    require_independent_streams(device);
    uint32_t *words = new_memory(device, ANYS_MEMORY_DEVICE, WORDS * sizeof *words);
    anys_stream *producer = new_stream(device), *consumer = new_stream(device);
    close_gate(producer);
    queue_fill(producer, words, WORDS, 1);
    expect_words(consumer, words, WORDS, 0);
}

static void leaves_out_later_work(anys_device *device) {
    require_independent_streams(device);
    anys_stream *producer = new_stream(device), *consumer = new_stream(device);
    gate *earlier = close_gate(producer);
    anys_event *event = recorded_event(producer, 0);
    EXPECT_OK(anys_stream_wait_event(consumer, event));
    EXPECT_OK(anys_stream_wait_stream(consumer, producer));
    close_gate(producer);
    EXPECT_OK(anys_event_record(event, producer));
    open_gate(earlier);
    EXPECT_OK(anys_stream_synchronize(consumer));
    EXPECT_EVENT_HELD(event);
}

static void survives_a_record_on_the_waiting_stream(anys_device *device) {
    anys_stream *first = new_stream(device), *second = new_stream(device);
    gate *closed = close_gate(first);
    const witness *seen = queue_witness(first, ANYS_OK);
    anys_event *event = recorded_event(first, 0);
    EXPECT_OK(anys_stream_wait_event(second, event));
    EXPECT_OK(anys_event_record(event, second));
    EXPECT_STREAM_HELD(second);
    EXPECT_EVENT_HELD(event);
    open_gate(closed);
    EXPECT_OK(anys_event_synchronize(event));
    EXPECT_EQUAL(seen->runs, 1);
}

/* The records that follow would take over a native event that went back to its pool too soon. */
static void survives_the_events_release(anys_device *device) {
    anys_stream *producer = new_stream(device), *consumer = new_stream(device);
    anys_stream *idle = new_stream(device);
    gate *closed = close_gate(producer);
    anys_event *event = recorded_event(producer, 0);
    EXPECT_OK(anys_stream_wait_event(consumer, event));
    EXPECT_OK(anys_event_record(event, idle));
    release_now(event);
    for (int i = 0; i < 100; i++)
        release_now(recorded_event(idle, 0));
    EXPECT_STREAM_HELD(consumer);
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(consumer));
}

static void passes_along_a_chain(anys_device *device) {
    anys_stream *streams[] = {new_stream(device), current_stream(device), new_stream(device),
                              new_stream(device)};
    anys_stream *last = streams[ANYS_COUNT(streams) - 1];
    gate *closed = close_gate(streams[0]);
    for (size_t i = 1; i < ANYS_COUNT(streams); i++)
        EXPECT_OK(anys_stream_wait_stream(streams[i], streams[i - 1]));
    EXPECT_STREAM_HELD(last);
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(last));
}

static void cannot_form_a_cycle(anys_device *device) {
    anys_stream *first = new_stream(device), *second = new_stream(device);
    gate *closed = close_gate(first);
    EXPECT_OK(anys_stream_wait_stream(first, first));
    EXPECT_OK(anys_stream_wait_event(first, recorded_event(first, 0)));
    EXPECT_OK(anys_stream_wait_stream(second, first));
    EXPECT_OK(anys_stream_wait_stream(first, second));
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(first));
    EXPECT_OK(anys_stream_synchronize(second));
}

static void takes_a_finished_event_of_another_backend(anys_device *device) {
    if (is_cpu(device))
        trial_skip("the other backend would be the CPU too");
    anys_stream *streams[] = {new_stream(device), new_stream(the_cpu())};
    for (size_t source = 0; source < 2; source++) {
        anys_event *event = recorded_event(streams[source], 0);
        EXPECT_OK(anys_stream_synchronize(streams[source]));
        EXPECT_OK(anys_stream_wait_event(streams[!source], event));
        EXPECT_OK(anys_stream_synchronize(streams[!source]));
    }
    queue_witness(streams[1], FIRST_FAILURE);
    anys_event *failed = recorded_event(streams[1], 0);
    EXPECT_STATUS(anys_event_synchronize(failed), FIRST_FAILURE);
    EXPECT_OK(anys_stream_wait_event(streams[0], failed));
    EXPECT_STATUS(anys_stream_synchronize(streams[0]), FIRST_FAILURE);
}

const conformance_case stream_wait_cases[] = {
    {CASE(holds_back_later_work)},
    {CASE(a_thousand_reads_are_fresh)},
    {CASE(without_one_a_read_is_stale)},
    {CASE(leaves_out_later_work)},
    {CASE(survives_a_record_on_the_waiting_stream)},
    {CASE(survives_the_events_release)},
    {CASE(passes_along_a_chain)},
    {CASE(cannot_form_a_cycle)},
    {CASE(takes_a_finished_event_of_another_backend)},
    {0},
};
