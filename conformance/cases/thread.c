/* Many threads at once, on one object too. */
#define TOPIC "thread"
#include "conformance/topics.h"

enum {
    THREADS = 4,
    ROUNDS = 100,
    TURNS = THREADS * ROUNDS
};

typedef struct shared {
    anys_stream *stream;
    anys_event *event;
    int calls; /* not atomic: the stream's order guards it */
    atomic_size_t turn;
    uint64_t stream_ids[TURNS], event_ids[TURNS];
} shared;

static shared *new_shared(anys_device *device) {
    shared *all = new_scratch(sizeof *all);
    all->stream = new_stream(device);
    all->event = new_event(device, 0);
    return all;
}

static anys_status count(anys_status status, void *counter) {
    ++*(int *)counter;
    return ANYS_OK;
}

static void use_one_stream(void *user) {
    shared *all = user;
    int *mine = new_scratch(sizeof *mine);
    for (int round = 1; round <= ROUNDS; round++) {
        anys_stream *stream = own_stream(anys_stream_retain(all->stream));
        EXPECT_OK(anys_stream_call(stream, count, &all->calls));
        EXPECT_OK(anys_stream_call(stream, count, mine));
        EXPECT_OK(anys_event_record(all->event, stream));
        EXPECT(anys_event_query(all->event) >= 0 && anys_stream_query(stream) >= 0);
        EXPECT_OK(anys_stream_synchronize_for(stream, ANYS_FOREVER - (uint64_t)round % 2));
        EXPECT_EQUAL(*mine, round);
        release_now(stream);
    }
}

static void share_one_stream_and_event(anys_device *device) {
    shared *all = new_shared(device);
    run_on_threads(THREADS, use_one_stream, all);
    EXPECT_EQUAL(all->calls, TURNS);
    EXPECT_OK(anys_event_query(all->event));
}

static void make_objects(void *user) {
    shared *all = user;
    for (int round = 0; round < ROUNDS; round++) {
        anys_stream *stream = new_stream(anys_stream_device(all->stream));
        anys_event *event = recorded_event(stream, 0);
        size_t turn = atomic_fetch_add_explicit(&all->turn, 1, memory_order_relaxed);
        all->stream_ids[turn] = anys_stream_id(stream);
        all->event_ids[turn] = anys_event_id(event);
        EXPECT_OK(anys_stream_wait_event(all->stream, event));
        release_now(stream);
        EXPECT_OK(anys_event_synchronize(event));
        release_now(event);
    }
}

static void get_distinct_ids(anys_device *device) {
    shared *all = new_shared(device);
    run_on_threads(THREADS, make_objects, all);
    for (size_t i = 0; i < TURNS; i++)
        for (size_t j = 0; j < i; j++)
            EXPECT(all->stream_ids[i] != all->stream_ids[j] &&
                   all->event_ids[i] != all->event_ids[j]);
}

static void wrap_and_release(void *user) {
    void *const *device_and_handle = user;
    for (int round = 0; round < ROUNDS; round++) {
        anys_stream *stream = wrapped_stream(device_and_handle[0], device_and_handle[1]);
        EXPECT(wrapped_stream(device_and_handle[0], device_and_handle[1]) == stream);
        EXPECT(handle_of(stream) == device_and_handle[1]);
        EXPECT_OK(anys_stream_synchronize(stream));
        release_now(stream);
        release_now(stream);
    }
}

static void wrap_and_release_one_handle(anys_device *device) {
    anys_stream *stream = new_stream(device);
    void *device_and_handle[] = {device, handle_of(stream)};
    release_now(stream);
    run_on_threads(THREADS, wrap_and_release, device_and_handle);
}

static void record_anew(void *user) {
    shared *all = user;
    all->event = recorded_event(all->stream, 0);
}

static void leave_their_objects_usable(anys_device *device) {
    shared *all = new_shared(device);
    gate *closed = close_gate(all->stream);
    run_on_threads(1, record_anew, all);
    EXPECT_EVENT_HELD(all->event);
    open_gate(closed);
    EXPECT_OK(anys_event_synchronize(all->event));
}

static void allocate_and_free(void *device) {
    anys_stream *stream = new_stream(device);
    for (uint32_t round = 0; round < 10; round++) {
        void *words;
        EXPECT_OK(anys_memory_allocate(device, round % 2, 64 * sizeof(uint32_t), &words));
        uint32_t value = (uint32_t)anys_stream_id(stream) * 10 + round;
        queue_fill(stream, words, 64, value);
        expect_words(stream, words, 64, value);
        EXPECT_OK(anys_memory_free(device, words));
    }
}

static void allocate_and_free_at_once(anys_device *device) {
    run_on_threads(THREADS, allocate_and_free, device);
}

static void fail_differently(void *unused) {
    EXPECT_TEXT(anys_last_error(), "");
    EXPECT_ERROR(anys_event_query(NULL), ANYS_ERROR_INVALID_ARGUMENT, "event is NULL");
}

static void each_has_its_own_last_error(anys_device *device) {
    EXPECT_STATUS(anys_stream_query(NULL), ANYS_ERROR_INVALID_ARGUMENT);
    const char *message = anys_last_error();
    run_on_threads(1, fail_differently, NULL);
    EXPECT_OK(anys_event_synchronize(recorded_event(new_stream(device), 0)));
    EXPECT_TEXT(message, "anys_stream_query: stream is NULL");
}

const conformance_case thread_cases[] = {
    {CASE(share_one_stream_and_event)},
    {CASE(get_distinct_ids)},
    {CASE(wrap_and_release_one_handle)},
    {CASE(leave_their_objects_usable)},
    {CASE(allocate_and_free_at_once)},
    {CASE(each_has_its_own_last_error)},
    {0},
};
