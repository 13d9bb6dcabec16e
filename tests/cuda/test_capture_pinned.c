/* External events, and events that other code can record, under capture. */
#include "tests/cuda/capturing.h"

#include <stdlib.h>

TestSuite(capture_pinned, .init = prepare_capture, .fini = unload_kernels);

/* The first launch may upload the graph, so it is kept clear of any hold. */
static CUgraphExec end_capture_and_replay(void) {
    CUgraphExec executable = end_capture();
    CU(cuGraphLaunch, executable, native);
    OK(anys_stream_synchronize(stream));
    return executable;
}

static double elapsed(anys_event *start, anys_event *end) {
    double milliseconds;
    OK(anys_event_elapsed_time(start, end, &milliseconds));
    return milliseconds;
}

Test(capture_pinned, external_events_give_a_fresh_time_after_each_replay) {
    anys_event *origin = recorded(stream, ANYS_EVENT_TIMING);
    begin_capture();
    anys_event *start = recorded(stream, ANYS_EVENT_EXTERNAL | ANYS_EVENT_TIMING);
    OK(launch_add(stream, add, total, 10));
    anys_event *end = recorded(stream, ANYS_EVENT_EXTERNAL | ANYS_EVENT_TIMING);
    CUgraphExec executable = end_capture_and_replay();

    for (uint32_t replays = 2; replays <= 4; replays++) {
        double last_end = elapsed(origin, end);
        notice told = {0};
        gate *closed = hold(native);
        CU(cuGraphLaunch, executable, native);
        GIVES(ANYS_PENDING, anys_event_query(end));
        GIVES(ANYS_ERROR_NOT_READY, anys_event_elapsed_time(start, end, &(double){0}));
        OK(anys_event_notify(end, take_notice, &told));
        open_gate(closed);
        expect_notice(&told, ANYS_OK);
        OK(anys_event_synchronize(end));
        cr_assert_eq(*total, 11 * replays);
        cr_assert(elapsed(start, end) > 0 && elapsed(origin, start) > last_end);
    }
    CU(cuGraphExecDestroy, executable);
    anys_event_release(origin);
    anys_event_release(start);
    anys_event_release(end);
}

Test(capture_pinned, each_replay_waits_for_an_external_events_latest_record) {
    anys_event *ready = new_event(gpu, ANYS_EVENT_EXTERNAL);
    begin_capture();
    HARMLESS(anys_stream_wait_event(stream, ready));
    OK(launch_add(stream, add, total, 10));
    CUgraphExec executable = end_capture_and_replay();

    for (uint32_t replays = 2; replays <= 4; replays++) {
        gate *closed = hold(native_of(side));
        OK(anys_event_record(ready, side));
        CU(cuGraphLaunch, executable, native);
        GIVES(ANYS_ERROR_TIMEOUT, anys_stream_synchronize_for(stream, 10 * ANYS_MILLISECOND));
        open_gate(closed);
        OK(anys_stream_synchronize(stream));
        cr_assert_eq(*total, 11 * replays);
    }
    CU(cuGraphExecDestroy, executable);
    anys_event_release(ready);
}

Test(capture_pinned, an_external_record_is_no_edge_and_leaves_the_event_usable) {
    anys_event *external = recorded(side, ANYS_EVENT_EXTERNAL);
    OK(anys_event_synchronize(external));
    begin_capture();
    HARMLESS(anys_event_record(external, stream));
    HARMLESS(anys_event_query(external));
    HARMLESS(anys_stream_wait_event(side, external));
    HARMLESS(anys_stream_synchronize(side));
    expect_each_replay_to_add(1);
    anys_event_release(external);
}

static CUevent handle;

static anys_event *exported(void) {
    anys_event *event = recorded(side, 0);
    OK(anys_event_synchronize(event));
    OK(anys_event_export(event, (void **)&handle));
    return event;
}

static anys_event *imported(void) {
    anys_event *event;
    CU(cuEventCreate, &handle, CU_EVENT_DISABLE_TIMING);
    OK(anys_event_import(gpu, handle, 0, &event));
    return event;
}

static void expect_fork_and_join_through(anys_event *pinned) {
    begin_capture();
    CU(cuEventRecord, handle, native);
    HARMLESS(anys_stream_wait_event(side, pinned));
    REFUSED(anys_stream_query(side));
    OK(launch_add(side, add, total, 10));
    CU(cuEventRecord, handle, native_of(side));
    HARMLESS(anys_stream_wait_event(stream, pinned));
    expect_each_replay_to_add(11);
    anys_event_release(pinned);
}

Test(capture_pinned, an_exported_event_that_other_code_recorded_inside_is_an_edge) {
    expect_fork_and_join_through(exported());
}

Test(capture_pinned, an_imported_event_that_other_code_recorded_inside_is_an_edge) {
    expect_fork_and_join_through(imported());
}

Test(capture_pinned, one_recorded_outside_is_refused_until_complete_and_then_no_step) {
    anys_event *pinned = imported();
    begin_capture();
    HARMLESS(anys_stream_wait_event(stream, pinned));
    gate *closed = hold(native_of(side));
    CU(cuEventRecord, handle, native_of(side));
    REFUSED(anys_stream_wait_event(stream, pinned));
    open_gate(closed);
    HARMLESS(anys_event_synchronize(pinned));
    HARMLESS(anys_stream_wait_event(stream, pinned));
    expect_each_replay_to_add(1);
    anys_event_release(pinned);
}

/* The driver tells that an event is in a capture only by ruining that. */
Test(capture_pinned, a_query_of_one_that_other_code_recorded_inside_ruins_it) {
    anys_event *pinned = imported();
    begin_capture();
    CU(cuEventRecord, handle, native);
    GIVES(CAPTURING, anys_event_query(pinned));
    expect_ruined();
    anys_event_release(pinned);
}

Test(capture_pinned, the_default_streams_wait_for_such_a_one_ruins_it) {
    anys_event *pinned = imported();
    begin_capture();
    CU(cuEventRecord, handle, native);
    GIVES(CAPTURING, anys_stream_wait_event(wrap(NULL), pinned));
    expect_ruined();
    anys_event_release(pinned);
}

Test(capture_pinned, recording_one_inside_while_it_has_a_notification_ruins_it) {
    notice told = {0};
    anys_event *pinned = imported();
    gate *closed = hold(native_of(side));
    OK(anys_event_record(pinned, side));
    OK(anys_event_notify(pinned, take_notice, &told));
    begin_capture();
    OK(anys_event_record(pinned, stream));
    expect_notice(&told, CAPTURING);
    expect_ruined();
    open_gate(closed);
    anys_event_release(pinned);
}

Test(capture_pinned, an_event_that_was_awaited_before_its_export_is_not_asked_about) {
    anys_event *event = recorded(stream, 0);
    OK(anys_stream_wait_event(side, event));
    OK(anys_event_export(event, &(void *){NULL}));
    begin_capture();
    OK(anys_event_record(event, stream));

    char *text;
    HARMLESS(anys_dump_unfinished(&text));
    free(text);
    anys_stream *others[16];
    for (size_t i = 0; i < ANYS_COUNT(others); i++)
        HARMLESS(anys_stream_wait_stream(side, others[i] = new_stream(gpu)));
    expect_each_replay_to_add(1);
    for (size_t i = 0; i < ANYS_COUNT(others); i++)
        anys_stream_release(others[i]);
    anys_event_release(event);
}
