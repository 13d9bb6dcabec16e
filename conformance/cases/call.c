/* Host functions. */
#define TOPIC "call"
#include "conformance/topics.h"

#include <pthread.h>

#define CALLS 500

/* Not atomic: the stream's order is all that guards it. */
typedef struct journal {
    int entries[CALLS];
    int count;
} journal;

typedef struct entry {
    journal *log;
    int number;
} entry;

static anys_status write_entry(anys_status status, void *user) {
    const entry *written = user;
    journal *log = written->log;
    log->entries[log->count++ % CALLS] = status == ANYS_OK ? written->number : status;
    return ANYS_OK;
}

static void run_once_and_in_order(anys_device *device) {
    anys_stream *stream = new_stream(device);
    journal log = {0};
    entry entries[CALLS];
    gate *closed = close_gate(stream);
    for (int i = 0; i < CALLS; i++) {
        entries[i] = (entry){&log, i};
        EXPECT_OK(anys_stream_call(stream, write_entry, &entries[i]));
        if (i == CALLS / 5) {
            EXPECT_STREAM_HELD(stream);
            EXPECT_EQUAL(log.count, 0);
            open_gate(closed);
        }
    }
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_EQUAL(log.count, CALLS);
    for (int i = 0; i < CALLS; i++)
        EXPECT_EQUAL(log.entries[i], i);
}

static anys_status note_thread(anys_status status, void *thread) {
    *(pthread_t *)thread = pthread_self();
    return ANYS_OK;
}

static void run_on_another_thread(anys_device *device) {
    anys_stream *stream = new_stream(device);
    pthread_t runner = pthread_self();
    EXPECT_OK(anys_stream_call(stream, note_thread, &runner));
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT(!pthread_equal(runner, pthread_self()));
}

static anys_status double_word(anys_status status, void *word) {
    *(uint32_t *)word *= 2;
    return ANYS_OK;
}

static void are_ordered_with_the_devices_work(anys_device *device) {
    uint32_t *word = new_memory(device, ANYS_MEMORY_DEVICE, sizeof *word);
    uint32_t *staged = new_memory(device, ANYS_MEMORY_PINNED, sizeof *staged);
    anys_stream *stream = new_stream(device);
    queue_fill(stream, word, 1, 3);
    for (int round = 0; round < 10; round++) {
        EXPECT_OK(anys_stream_copy(stream, staged, word, sizeof *word));
        EXPECT_OK(anys_stream_call(stream, double_word, staged));
        EXPECT_OK(anys_stream_copy(stream, word, staged, sizeof *word));
    }
    expect_words(stream, word, 1, 3 << 10);
}

typedef struct own_waits {
    anys_stream *stream;
    anys_event *later;
    anys_status results[5];
} own_waits;

static anys_status wait_for_own_stream(anys_status status, void *user) {
    own_waits *tried = user;
    tried->results[0] = anys_stream_synchronize(tried->stream);
    tried->results[1] = anys_stream_synchronize_for(tried->stream, ANYS_SECOND);
    tried->results[2] = anys_event_synchronize(tried->later);
    tried->results[3] = anys_event_synchronize_for(tried->later, ANYS_SECOND);
    tried->results[4] = anys_device_synchronize(anys_stream_device(tried->stream));
    return ANYS_OK;
}

static void cannot_wait_for_their_own_stream(anys_device *device) {
    own_waits tried = {new_stream(device), new_event(device, 0)};
    gate *closed = close_gate(tried.stream);
    EXPECT_OK(anys_stream_call(tried.stream, wait_for_own_stream, &tried));
    EXPECT_OK(anys_event_record(tried.later, tried.stream));
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(tried.stream));
    for (size_t i = 0; i < ANYS_COUNT(tried.results); i++)
        EXPECT_STATUS(tried.results[i], ANYS_ERROR_DEADLOCK);
}

typedef struct nested {
    anys_stream *other;
    bool ran;
    anys_status queued, awaited;
} nested;

static anys_status set_flag(anys_status status, void *flag) {
    *(bool *)flag = true;
    return ANYS_OK;
}

static anys_status use_other_stream(anys_status status, void *user) {
    nested *inner = user;
    inner->queued = anys_stream_call(inner->other, set_flag, &inner->ran);
    inner->awaited = anys_stream_synchronize(inner->other);
    return ANYS_OK;
}

static void expect_nested_use(anys_device *device, anys_device *other, anys_status expected) {
    anys_stream *stream = new_stream(device);
    nested inner = {new_stream(other)};
    EXPECT_OK(anys_stream_call(stream, use_other_stream, &inner));
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_OK(anys_stream_synchronize(inner.other));
    EXPECT_STATUS(inner.queued, expected);
    EXPECT_STATUS(inner.awaited, expected);
    EXPECT_EQUAL(inner.ran, expected == ANYS_OK);
}

static void may_use_the_cpu(anys_device *device) {
    anys_device *cpu;
    EXPECT_OK(anys_device_get("cpu", &cpu));
    trial_use_device(cpu);
    expect_nested_use(device, cpu, ANYS_OK);
}

static void cannot_call_their_own_driver(anys_device *device) {
    void *native;
    if (anys_device_native(device, ANYS_NATIVE_DEVICE, &native) == ANYS_ERROR_UNSUPPORTED)
        trial_skip("the device has no vendor's driver");
    expect_nested_use(device, device, ANYS_ERROR_DEADLOCK);
}

static anys_status release_stream(anys_status status, void *stream) {
    anys_stream_release(stream);
    return ANYS_OK;
}

static anys_status release_event(anys_status status, void *event) {
    anys_event_release(event);
    return ANYS_OK;
}

static void may_make_the_last_release(anys_device *device) {
    anys_stream *stream = new_stream(device);
    gate *closed = close_gate(stream);
    anys_event *event = recorded_event(stream, 0);
    EXPECT_OK(anys_stream_call(stream, release_event, anys_event_retain(event)));
    EXPECT_OK(anys_stream_call(stream, release_stream, anys_stream_retain(stream)));
    const witness *seen = queue_witness(stream, ANYS_OK);
    release_now(event);
    release_now(stream);
    open_gate(closed);
    EXPECT_OK(anys_device_synchronize(device));
    EXPECT_EQUAL(seen->runs, 1);
}

static void blocked_ones_stall_no_other_stream(anys_device *device) {
    require_independent_streams(device);
    for (int i = 0; i < 40; i++)
        close_gate(new_stream(device));
    anys_stream *stream = new_stream(device);
    const witness *seen = queue_witness(stream, ANYS_OK);
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_EQUAL(seen->runs, 1);
}

const conformance_case call_cases[] = {
    {CASE(run_once_and_in_order)},
    {CASE(run_on_another_thread)},
    {CASE(are_ordered_with_the_devices_work)},
    {CASE(cannot_wait_for_their_own_stream)},
    {CASE(may_use_the_cpu)},
    {CASE(cannot_call_their_own_driver)},
    {CASE(may_make_the_last_release)},
    {CASE(blocked_ones_stall_no_other_stream)},
    {0},
};
