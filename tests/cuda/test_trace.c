/* The timeline under captures, across devices, and while the driver is stuck. */
#include "tests/cuda/capturing.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/anystream-trace-XXXXXX";

static void start_trace(void) {
    prepare_capture();
    close(mkstemp(path));
    OK(anys_trace_stop());
    OK(anys_trace_start(path));
}

static void remove_trace(void) {
    unlink(path);
    unload_kernels();
}

static int lines_with(const char *text) {
    FILE *file = fopen(path, "re");
    cr_assert_not_null(file);
    int count = 0;
    for (char line[1024]; fgets(line, sizeof line, file);)
        count += strstr(line, text) != NULL;
    (void)fclose(file);
    return count;
}

TestSuite(trace, .init = start_trace, .fini = remove_trace);

Test(trace, a_wait_that_joins_a_capture_has_an_end) {
    begin_capture();
    HARMLESS(anys_stream_wait_stream(side, stream));
    HARMLESS(anys_stream_wait_stream(stream, side));
    expect_each_replay_to_add(1);
    OK(anys_trace_stop());
    cr_assert_eq(lines_with("\"ph\":\"B\""), lines_with("\"ph\":\"E\""));
}

Test(trace, ranges_and_the_dump_leave_a_capture_intact) {
    char *text;
    OK(anys_stream_range_begin(stream, "around its start"));
    begin_capture();
    HARMLESS(anys_stream_range_end(stream));
    HARMLESS(anys_stream_range_begin(stream, "inside"));
    HARMLESS(anys_dump_unfinished(&text));
    HARMLESS(anys_trace_flush());
    HARMLESS(anys_stream_range_end(stream));
    cr_assert(strstr(text, "is being captured"), "%s", text);
    free(text);
    expect_each_replay_to_add(1);
    OK(anys_trace_stop());
    cr_assert_eq(lines_with("\"ph\":\"B\""), lines_with("\"ph\":\"E\""));
}

Test(trace, an_awaited_stream_is_named_after_its_own_device) {
    anys_stream *on_cpu = new_cpu_stream();
    OK(anys_stream_wait_stream(stream, on_cpu));
    OK(anys_stream_synchronize(stream));
    OK(anys_trace_stop());
    cr_assert_eq(lines_with("\"cpu:0 stream "), 1);
    anys_stream_release(on_cpu);
}

Test(trace, a_wait_for_the_stream_itself_has_no_arrow) {
    OK(anys_stream_wait_stream(stream, side));
    OK(anys_stream_wait_stream(stream, stream));
    OK(anys_stream_synchronize(stream));
    OK(anys_trace_stop());
    cr_assert_leq(lines_with("flow_in"), 1);
}

static uint32_t *warm_word(void) {
    uint32_t *target = new_word(ANYS_MEMORY_DEVICE);
    OK(fill_word(stream, target, 0));
    OK(anys_stream_synchronize(stream));
    return target;
}

/* With two marks each, these would not fit the driver's queue. */
static void fill_800_times(uint32_t *target) {
    for (int i = 0; i < 800; i++)
        OK(fill_word(stream, target, 1));
}

static void expect_32_to_be_drawn(void) {
    OK(anys_stream_synchronize(stream));
    OK(anys_trace_stop());
    cr_assert_eq(lines_with("\"cat\":\"fill\""), 1 + 32);
    cr_assert_eq(lines_with("\"count\":768}"), 1);
}

Test(trace, leaves_room_for_the_work_behind_a_manual_event) {
    uint32_t *target = warm_word();
    anys_event *manual = new_manual(LONG_TIMEOUT);
    OK(anys_stream_wait_event(stream, manual));
    fill_800_times(target);
    OK(anys_event_signal(manual, ANYS_OK));
    expect_32_to_be_drawn();
    anys_event_release(manual);
}

static atomic_bool blocked;

static anys_status block(anys_status status, void *unused) {
    for (blocked = true; blocked;)
        nap();
    return ANYS_OK;
}

Test(trace, leaves_room_for_the_work_behind_a_blocked_host_function) {
    uint32_t *target = warm_word();
    OK(anys_stream_call(stream, block, NULL));
    while (!blocked)
        nap();
    fill_800_times(target);
    blocked = false;
    expect_32_to_be_drawn();
}

/* A real driver takes any number in a row, but only 56 with records in between. */
Test(trace, leaves_room_for_host_functions_in_a_row) {
    atomic_int runs = 0;
    gate *closed = hold(native_of(stream));
    for (int i = 0; i < 200; i++)
        OK(anys_stream_call(stream, count_call, &runs));
    open_gate(closed);
    OK(anys_stream_synchronize(stream));
    OK(anys_trace_stop());
    cr_assert_eq(runs, 200);
    cr_assert_eq(lines_with("\"cat\":\"call\""), 1 + 32);
}

static void *begin_range(void *unused) {
    OK(anys_stream_range_begin(side, "stuck"));
    return NULL;
}

static atomic_bool witnessed;

static void note_range(const anys_action *action, void *unused) {
    if (action->kind == ANYS_ACTION_RANGE_BEGIN)
        witnessed = true;
}

Test(trace, a_stop_gives_up_on_a_thread_that_is_stuck_in_the_driver) {
    driver_counts();
    /* Attached ahead of the trace, so that it tells of a thread on its way into that. */
    OK(anys_trace_stop());
    OK(anys_observer_attach(&(anys_observer){sizeof(anys_observer), note_range}, &(uint64_t){0}));
    OK(anys_trace_start(path));
    CUdeviceptr memory = memory_to_free();
    gate *closed = hold(native);
    pthread_t freeing = start_stuck_free(memory), ranging = start_thread(begin_range, NULL);
    while (!witnessed)
        nap();
    GIVES(ANYS_ERROR_TIMEOUT, anys_trace_stop());
    GIVES(ANYS_ERROR_INVALID_ARGUMENT, anys_trace_start(path));
    ERROR_SAYS("still ending");

    open_gate(closed);
    join_thread(freeing);
    join_thread(ranging);
    while (anys_trace_start(path) == ANYS_ERROR_INVALID_ARGUMENT)
        nap();
    OK(anys_trace_stop());
}

Test(trace, the_file_grows_while_the_driver_is_stuck) {
    driver_counts();
    anys_stream *on_cpu = new_cpu_stream();
    CUdeviceptr memory = memory_to_free();
    gate *closed = hold(native), *ahead = hold(native_of(side));
    OK(fill_word(side, total, 1));
    pthread_t freeing = start_stuck_free(memory);
    open_gate(ahead);
    while (cu.cuStreamQuery(native_of(side)) != CUDA_SUCCESS)
        nap();
    /* The fill's times need a record of the trace's own, which now blocks. */
    GIVES(ANYS_ERROR_TIMEOUT, anys_trace_flush());
    OK(anys_stream_range_begin(on_cpu, "later"));
    for (int naps = 0; !lines_with("later"); naps++, nap())
        cr_assert_lt(naps, 15000, "the writer is stuck");

    open_gate(closed);
    join_thread(freeing);
    OK(anys_trace_stop());
    cr_assert_eq(lines_with("\"cat\":\"fill\""), 1);
    anys_stream_release(on_cpu);
}
