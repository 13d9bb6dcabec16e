/* Graph capture by other code, on our streams and beside them. */
#include "tests/cuda/capturing.h"

TestSuite(capture, .init = prepare_capture, .fini = unload_kernels);

static void *exercise_beside_capture(void *unused) {
    exercise(gpu, check_intact);
    return NULL;
}

Test(capture, our_calls_on_another_thread_leave_it_intact) {
    begin_capture();
    join_thread(start_thread(exercise_beside_capture, NULL));
    expect_each_replay_to_add(1);
}

Test(capture, our_calls_on_other_streams_of_its_thread_leave_it_intact) {
    begin_capture();
    exercise_beside_capture(NULL);
    expect_each_replay_to_add(1);
}

Test(capture, the_clean_up_after_a_burst_leaves_it_intact) {
    static anys_event *events[6000];
    static anys_stream *streams[300];
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        events[i] = recorded(side, 0);
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        streams[i] = new_stream(gpu);
    begin_capture();
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        anys_event_release(events[i]);
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        anys_stream_release(streams[i]);
    for (int naps = 0; naps < 100; naps++)
        nap();
    while (on_stand_in() && driver_counts().device[0].streams > ANYS_COUNT(streams) / 2)
        nap();
    expect_each_replay_to_add(1);
}

Test(capture, our_events_fork_and_join) {
    uint32_t *scratch = new_word(ANYS_MEMORY_DEVICE), *copied = new_word(ANYS_MEMORY_PINNED);
    begin_capture();
    anys_event *edge = recorded(stream, 0);
    OK(anys_stream_wait_event(side, edge));
    OK(launch_add(side, add, total, 10));
    OK(fill_word(side, scratch, 7));
    OK(anys_event_record(edge, side));
    OK(anys_stream_wait_event(stream, edge));
    OK(anys_stream_wait_stream(side, stream));
    OK(launch_add(side, add, total, 100));
    OK(anys_stream_wait_stream(stream, side));
    OK(anys_stream_copy(stream, copied, scratch, sizeof *copied));
    expect_each_replay_to_add(111);
    cr_assert_eq(*copied, 7);

    GIVES(CAPTURING, anys_event_query(edge));
    OK(anys_event_record(edge, side));
    OK(anys_event_synchronize(edge));
    anys_event_release(edge);
}

static void make_refused_watches(anys_event *captured) {
    notice never = {0};
    anys_port *port = new_port();
    anys_event *pair[] = {new_event(gpu, 0), captured};
    size_t index;
    anys_status outcome;
    REFUSED(anys_event_notify(captured, take_notice, &never));
    REFUSED(anys_event_notify_within(captured, 0, take_notice, &never));
    REFUSED(anys_port_watch(port, captured, 0, NULL));
    REFUSED(anys_event_wait_any(pair, ANYS_COUNT(pair), LONG_TIMEOUT, &index, &outcome));
    REFUSED(anys_event_wait_all(pair, ANYS_COUNT(pair), LONG_TIMEOUT));
    GIVES(ANYS_PENDING, anys_port_take(port, &outcome, &(void *){NULL}));
    cr_assert_eq(never.runs, 0);
    anys_port_release(port);
    anys_event_release(pair[0]);
}

static void *make_refused_calls(void *captured) {
    atomic_int calls = 0;
    double milliseconds;
    REFUSED(anys_stream_query(stream));
    REFUSED(anys_stream_synchronize(stream));
    REFUSED(anys_stream_synchronize_for(stream, LONG_TIMEOUT));
    REFUSED(anys_stream_call(stream, count_call, &calls));
    REFUSED(anys_event_query(captured));
    REFUSED(anys_event_synchronize(captured));
    REFUSED(anys_event_synchronize_for(captured, LONG_TIMEOUT));
    REFUSED(anys_event_elapsed_time(captured, captured, &milliseconds));
    REFUSED(anys_device_synchronize(gpu));
    cr_assert_eq(calls, 0);
    make_refused_watches(captured);
    return NULL;
}

Test(capture, refused_calls_leave_it_intact) {
    begin_capture();
    anys_event *captured = recorded(stream, ANYS_EVENT_TIMING);
    make_refused_calls(captured);
    join_thread(start_thread(make_refused_calls, captured));
    void *handle;
    OK(anys_event_export(captured, &handle));
    make_refused_calls(captured);
    expect_each_replay_to_add(1);
    anys_event_release(captured);
}

Test(capture, it_can_wait_for_an_outside_event_only_if_that_is_complete) {
    gate *closed = hold(native_of(side));
    anys_event *outside = recorded(side, 0);
    begin_capture();
    REFUSED(anys_stream_wait_event(stream, outside));
    REFUSED(anys_stream_wait_stream(stream, side));
    open_gate(closed);
    /* Not through `outside`, which the library must not yet know to be complete. */
    OK(anys_stream_synchronize(side));
    OK(anys_stream_wait_event(stream, outside));
    expect_each_replay_to_add(1);
    anys_event_release(outside);
}

Test(capture, the_default_stream_cannot_join_it) {
    begin_capture();
    anys_event *captured = recorded(stream, 0);
    REFUSED(anys_stream_wait_event(wrap(NULL), captured));
    expect_each_replay_to_add(1);
    anys_event_release(captured);
}

Test(capture, the_default_stream_is_refused_while_a_blocking_stream_is_captured) {
    CU(cuStreamCreateWithPriority, &native, CU_STREAM_DEFAULT, 0);
    stream = wrap(native);
    anys_stream *legacy = wrap(NULL);
    atomic_int calls = 0;
    anys_event *event = new_event(gpu, 0);
    begin_capture();
    REFUSED(anys_stream_is_capturing(legacy, &(uint32_t){0}));
    REFUSED(anys_stream_query(legacy));
    REFUSED(anys_stream_synchronize(legacy));
    REFUSED(anys_event_record(event, legacy));
    REFUSED(anys_stream_wait_stream(legacy, side));
    REFUSED(anys_stream_wait_stream(side, legacy));
    REFUSED(anys_stream_call(legacy, count_call, &calls));
    REFUSED(anys_stream_copy(legacy, total, new_word(ANYS_MEMORY_DEVICE), sizeof *total));
    REFUSED(fill_word(legacy, total, 0));
    REFUSED(launch_add(legacy, add, total, 0));
    expect_each_replay_to_add(1);
    anys_event_release(event);
}
