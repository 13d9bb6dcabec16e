/* The library's own threads: when they end, and when they cannot start. */
#include "tests/core/fixture.h"

#include <pthread.h>
#include <stdatomic.h>

static anys_device *cpu;
static anys_stream *stream;
static anys_event *event;
static atomic_int calls;

static void set_up(void) {
    cpu = device_named("cpu");
    stream = new_stream(cpu);
    event = recorded_event(stream, 0);
}

TestSuite(threads, .init = set_up);

Test(threads, none_is_left_when_nothing_is_outstanding) {
    size_t at_rest = threads_at_rest();
    anys_port *port;
    assert_ok(anys_port_create(&port));
    assert_ok(anys_event_notify(event, count_notice, &calls));
    assert_eventually(calls == 1);

    /* Deadlines that are far off, and met. */
    anys_event *manual = manual_event(cpu, 100 * PATIENCE_NS);
    assert_ok(anys_stream_wait_event(stream, manual));
    assert_ok(anys_event_record(event, stream));
    assert_ok(anys_event_notify_within(event, 100 * PATIENCE_NS, count_notice, &calls));
    assert_ok(anys_port_watch(port, event, 100 * PATIENCE_NS, NULL));
    assert_ok(anys_event_signal(manual, ANYS_OK));
    assert_eventually(calls == 2);
    anys_event *lone = manual_event(cpu, 100 * PATIENCE_NS);
    assert_status(ANYS_ERROR_TIMEOUT, anys_event_synchronize_for(lone, 5 * ANYS_MILLISECOND));
    anys_event_release(lone);
    /* With no deadline and no waiter, there is nothing to watch. */
    anys_event *unwatched = manual_event(cpu, ANYS_FOREVER);
    assert_eventually(thread_count() <= at_rest);

    assert_ok(anys_event_notify(unwatched, count_notice, &calls));
    anys_event_release(unwatched);
    assert_eventually(calls == 3);
    anys_event_release(manual);
    anys_port_release(port);
}

/* No address space has room for such a stack. */
static void allow_threads(bool allowed) {
    pthread_attr_t defaults;
    pthread_attr_init(&defaults);
    pthread_attr_setstacksize(&defaults, allowed ? (size_t)8 << 20 : SIZE_MAX / 4 + 1);
    cr_assert_eq(pthread_setattr_default_np(&defaults), 0);
    pthread_attr_destroy(&defaults);
}

Test(threads, a_call_that_cannot_start_one_fails_and_leaves_nothing) {
    anys_event *manual = manual_event(cpu, ANYS_FOREVER), *timed = NULL;
    allow_threads(false);
    assert_fails(ANYS_ERROR_OUT_OF_MEMORY, "thread", anys_stream_call(stream, count_call, &calls));
    assert_fails(ANYS_ERROR_OUT_OF_MEMORY, "thread",
                 anys_event_notify(event, count_notice, &calls));
    assert_fails(ANYS_ERROR_OUT_OF_MEMORY, "thread", anys_stream_wait_event(stream, manual));
    assert_fails(ANYS_ERROR_OUT_OF_MEMORY, "thread", anys_event_create_manual(cpu, 1, &timed));
    allow_threads(true);
    cr_assert_null(timed);
    assert_ok(anys_stream_synchronize(stream));
    assert_ok(anys_event_notify(event, count_notice, &calls));
    assert_eventually(calls > 0);
    assert_ok(anys_device_synchronize(cpu));
    cr_assert_eq(calls, 1);
    anys_event_release(manual);
}

static anys_status wait_for_stream(void) {
    return anys_stream_synchronize_for(stream, PATIENCE_NS);
}

static anys_status wait_for_event(void) {
    return anys_event_synchronize_for(event, PATIENCE_NS);
}

static anys_status wait_for_any(void) {
    return anys_event_wait_any(&event, 1, PATIENCE_NS, &(size_t){0}, &(anys_status){0});
}

static anys_status wait_for_all(void) {
    return anys_event_wait_all(&event, 1, PATIENCE_NS);
}

/* The only worker is blocked, so nothing else would come round to the work. */
static void expect_retry(anys_status (*wait)(void)) {
    gate blocker;
    anys_stream *blocked = new_stream(cpu);
    gate_block(&blocker, blocked);
    allow_threads(false);
    assert_ok(anys_stream_call(stream, count_call, &calls));
    assert_ok(anys_event_record(event, stream));
    assert_status(ANYS_ERROR_TIMEOUT, anys_event_synchronize_for(event, 5 * ANYS_MILLISECOND));
    allow_threads(true);
    assert_ok(wait());
    cr_assert_eq(calls, 1);
    gate_open(&blocker, ANYS_OK);
    assert_ok(anys_stream_synchronize(blocked));
    anys_stream_release(blocked);
}

Test(threads, a_failed_start_is_retried_by_a_stream_synchronize) {
    expect_retry(wait_for_stream);
}

Test(threads, a_failed_start_is_retried_by_an_event_synchronize) {
    expect_retry(wait_for_event);
}

Test(threads, a_failed_start_is_retried_by_a_wait_for_any) {
    expect_retry(wait_for_any);
}

Test(threads, a_failed_start_is_retried_by_a_wait_for_all) {
    expect_retry(wait_for_all);
}
