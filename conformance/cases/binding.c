/* What a language's binding needs: a lasting current stream, Ctrl-C, and frees in finalisers. */
#define TOPIC "binding"
#include "conformance/topics.h"

static void set_outside_any_scope(void *user) {
    anys_stream **streams = user, *found;
    for (size_t i = 0; i < 2; i++) {
        EXPECT_OK(anys_stream_set_current(streams[i]));
        EXPECT_OK(anys_stream_current(anys_stream_device(streams[i]), &found));
        anys_stream_release(found);
        EXPECT(found == streams[i]);
    }
    EXPECT_ERROR(anys_stream_leave(streams[1]), ANYS_ERROR_INVALID_ARGUMENT, "no scope");
}

static void set_current_lasts_as_long_as_its_thread(anys_device *device) {
    anys_stream *streams[] = {new_stream(device), new_stream(device)};
    run_on_threads(1, set_outside_any_scope, streams);
    EXPECT(current_stream(device) == wrapped_stream(device, NULL));
    EXPECT_ERROR(anys_stream_set_current(NULL), ANYS_ERROR_INVALID_ARGUMENT, "NULL");
}

static void set_current_ends_with_the_innermost_scope(anys_device *device) {
    anys_stream *outer = new_stream(device), *inner = new_stream(device);
    anys_stream *replacement = new_stream_with(device, "replacement", 0);
    EXPECT_OK(anys_stream_enter(outer));
    EXPECT_OK(anys_stream_enter(inner));
    EXPECT_OK(anys_stream_set_current(replacement));
    release_now(replacement);
    EXPECT_TEXT(anys_stream_label(current_stream(device)), "replacement");
    EXPECT_OK(anys_stream_leave(inner));
    EXPECT(current_stream(device) == outer);
    EXPECT_OK(anys_stream_leave(outer));
}

/* Lets every other check pass, so that each wait must ask again. */
static anys_status interrupt_second_check(void *count) {
    return ++*(int *)count % 2 ? ANYS_OK : ANYS_ERROR_INTERRUPTED;
}

static void interrupt_every_wait(void *user) {
    anys_event *event = ((void **)user)[0];
    anys_stream *stream = ((void **)user)[1];
    const anys_status stopped = ANYS_ERROR_INTERRUPTED;
    int checks = 0;
    anys_thread_set_interrupt_check(interrupt_second_check, &checks);
    EXPECT_ERROR(anys_event_synchronize(event), stopped, "interrupted");
    EXPECT_STATUS(anys_event_synchronize_for(event, 3600 * ANYS_SECOND), stopped);
    EXPECT_STATUS(anys_stream_synchronize(stream), stopped);
    EXPECT_STATUS(anys_stream_synchronize_for(stream, 3600 * ANYS_SECOND), stopped);
    EXPECT_STATUS(anys_event_wait_all(&event, 1, ANYS_FOREVER), stopped);
    EXPECT_STATUS(anys_event_wait_any(&event, 1, ANYS_FOREVER, &(size_t){0}, &(anys_status){0}),
                  stopped);
    EXPECT_STATUS(anys_device_synchronize(anys_stream_device(stream)), stopped);
    anys_thread_set_interrupt_check(NULL, NULL);
    EXPECT_STATUS(anys_event_synchronize_for(event, 60 * ANYS_MILLISECOND), ANYS_ERROR_TIMEOUT);
    EXPECT_EQUAL(checks, 14);
}

static void an_interrupt_ends_a_wait_and_changes_nothing_else(anys_device *device) {
    anys_stream *stream = new_stream(device);
    gate *closed = close_gate(stream);
    anys_event *event = recorded_event(stream, 0);
    run_on_threads(1, interrupt_every_wait, (void *[]){event, stream});
    EXPECT_EVENT_HELD(event);
    open_gate(closed);
    EXPECT_OK(anys_event_synchronize(event));
    EXPECT_OK(anys_stream_synchronize(stream));
}

static void free_later_returns_at_once_and_spares_queued_work(anys_device *device) {
    uint32_t *outcome = new_memory(device, ANYS_MEMORY_PINNED, sizeof *outcome);
    anys_stream *stream = new_stream(device);
    void *doomed;
    EXPECT_OK(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, 1 << 20, &doomed));
    gate *closed = close_gate(stream);
    queue_fill(stream, doomed, 1, 11);
    EXPECT_OK(anys_stream_copy(stream, outcome, doomed, sizeof *outcome));
    EXPECT_OK(anys_memory_free_later(device, doomed));
    EXPECT_STATUS(anys_memory_free_later(device, doomed), ANYS_ERROR_INVALID_ARGUMENT);
    EXPECT_OK(anys_memory_free_later(device, NULL));
    EXPECT_STREAM_HELD(stream);
    open_gate(closed);
    EXPECT_OK(anys_device_synchronize(device));
    EXPECT_EQUAL(*outcome, 11);
}

/* A GPU's free would wait for the held stream, and block the record that precedes the signal. */
static void free_later_does_not_block_a_signaller(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_event *ready = new_manual_event(device);
    void *doomed;
    EXPECT_OK(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, 1 << 20, &doomed));
    gate *closed = close_gate(stream);
    EXPECT_OK(anys_memory_free_later(device, doomed));
    EXPECT_STREAM_HELD(stream);
    EXPECT_OK(anys_stream_wait_event(stream, ready));
    open_gate(closed);
    EXPECT_STREAM_HELD(stream);
    anys_event *done = recorded_event(stream, 0);
    EXPECT_OK(anys_event_signal(ready, ANYS_OK));
    EXPECT_OK(anys_event_synchronize(done));
}

const conformance_case binding_cases[] = {
    {CASE(set_current_lasts_as_long_as_its_thread)},
    {CASE(set_current_ends_with_the_innermost_scope)},
    {CASE(an_interrupt_ends_a_wait_and_changes_nothing_else)},
    {CASE(free_later_returns_at_once_and_spares_queued_work)},
    {CASE(free_later_does_not_block_a_signaller), .capabilities = ANYS_CAPABILITY_HOLDS},
    {0},
};
