/* Records of one event that overlap in time. */
#include "core/backend.h"
#include "tests/core/fixture.h"

/* Enough for every recording to come round again. */
#define MOST_RECORDS 200

static anys_stream *stream;
static anys_event *event;
static anys_backend_vtable real;

/* Another thread's turn comes after each of this thread's next few native records. */
static _Thread_local int interruptions;
static void *(*interloper)(void *);

static void run_on_another_thread(void *(*run)(void *)) {
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, run, NULL), 0);
    pthread_join(thread, NULL);
}

static anys_status record_and_pause(void *context, void *native, uint32_t flags, void *queue) {
    anys_status status = real.event_record(context, native, flags, queue);
    if (interruptions) {
        interruptions--;
        run_on_another_thread(interloper);
    }
    return status;
}

static void set_up(void) {
    anys_device *cpu = device_named("cpu");
    anys_backend_vtable *slots = &anys_device_backend(cpu)->vtable;
    real = *slots;
    slots->event_record = record_and_pause;
    stream = new_stream(cpu);
}

TestSuite(overlap, .init = set_up);

static gate blocker;
static int records;

static void *record_once(void *unused) {
    assert_ok(anys_event_record(event, stream));
    return NULL;
}

static void *block_and_record(void *unused) {
    gate_block(&blocker, stream);
    for (int i = 0; i < records; i++)
        record_once(NULL);
    return NULL;
}

/* The other thread's records cover the gate, so an older one of ours must not replace them. */
static void expect_no_step_back(void *(*record_first)(void *)) {
    interloper = block_and_record;
    for (records = 1; records <= MOST_RECORDS; records++) {
        assert_ok(anys_event_create(anys_stream_device(stream), 0, &event));
        record_first(NULL);
        /* So that this thread no longer names the event's recording, which can then be reused. */
        anys_event_release(recorded_event(stream, 0));
        interruptions = 1;
        record_once(NULL);
        assert_status(ANYS_PENDING, anys_event_query(event));
        gate_open(&blocker, ANYS_OK);
        assert_ok(anys_event_synchronize(event));
        anys_event_release(event);
    }
}

static void *record_never(void *unused) {
    return NULL;
}

static void *record_elsewhere(void *unused) {
    run_on_another_thread(record_once);
    return NULL;
}

Test(overlap, a_late_first_record_takes_no_step_back) {
    expect_no_step_back(record_never);
}

Test(overlap, nor_does_one_by_the_events_only_recorder_so_far) {
    expect_no_step_back(record_once);
}

Test(overlap, nor_does_one_by_another_thread) {
    expect_no_step_back(record_elsewhere);
}

Test(overlap, a_record_that_is_always_overtaken_tries_twice) {
    event = recorded_event(stream, 0);
    interloper = record_once;
    interruptions = 10;
    record_once(NULL);
    cr_assert_eq(interruptions, 8);
    assert_ok(anys_event_synchronize(event));
}
