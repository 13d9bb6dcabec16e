/* Graph capture on AMD's runtimes. A ruined capture fails to end, or gives a wrong value. */
#include "tests/hip/vendor.h"

#define SEED 0x01020304

static uint32_t *seeded, *result; /* the graph fills the one, and brings that to the other */
static sem_t gate;

static uint32_t *device_word(void) {
    void *word;
    OK(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, sizeof(uint32_t), &word));
    return word;
}

static void prepare(void) {
    open_device();
    seeded = device_word();
    result = pinned_word();
    OK(anys_device_make_current(device));
}

TestSuite(capture, .init = prepare, .fini = close_device, .timeout = TEST_SECONDS);

static void begin_capture(void) {
    MUST_HIP(VENDOR(hipStreamBeginCapture)(handle_of(stream), hipStreamCaptureModeGlobal));
    OK(anys_stream_fill(stream, seeded, &(uint32_t){SEED}, sizeof *seeded, sizeof *seeded));
}

static hipGraphExec_t end_capture(void) {
    hipGraph_t graph;
    hipGraphExec_t runnable;
    OK(anys_stream_copy(stream, result, seeded, sizeof *result));
    MUST_HIP(VENDOR(hipStreamEndCapture)(handle_of(stream), &graph));
    MUST_HIP(VENDOR(hipGraphInstantiate)(&runnable, graph, NULL, NULL, 0));
    return runnable;
}

static void expect_graph_gives(uint32_t value) {
    hipGraphExec_t runnable = end_capture();
    OK(anys_stream_synchronize(stream));
    cr_assert_eq(*result, 0, "captured work has run");
    for (int replay = 0; replay < 2; replay++, *result = 0) {
        MUST_HIP(VENDOR(hipGraphLaunch)(runnable, handle_of(stream)));
        OK(anys_stream_synchronize(stream));
        cr_assert_eq(*result, value, "the graph gave %#x, not %#x", *result, value);
    }
}

Test(capture, records_and_waits_become_edges) {
    anys_stream *branch = new_stream();
    begin_capture();
    OK(anys_stream_wait_event(branch, recorded_on(stream)));
    OK(anys_stream_fill(branch, seeded, &(uint16_t){0x0a0b}, 2, 2));
    OK(anys_stream_wait_stream(stream, branch));
    OK(anys_stream_fill(stream, seeded, &(uint8_t){0x0c}, 1, 1));
    expect_graph_gives(0x01020a0c);
}

Test(capture, a_launch_is_captured_or_refused) {
    anys_kernel *kernel = find_kernel(TEST_KERNEL_ADD_VALUE);
    bool early = is_early_runtime();
    begin_capture();
    GIVES(early ? ANYS_ERROR_CAPTURING : ANYS_OK, add_value(stream, kernel, seeded, 1));
    expect_graph_gives(SEED + !early);
}

static anys_status never_runs(anys_status status, void *user) {
    return ANYS_ERROR_NOT_FOUND;
}

Test(capture, what_cannot_be_captured_is_refused) {
    begin_capture();
    anys_event *captured = recorded_on(stream);
    GIVES(ANYS_ERROR_CAPTURING, anys_event_query(captured));
    GIVES(ANYS_ERROR_CAPTURING, anys_event_synchronize(captured));
    GIVES(ANYS_ERROR_CAPTURING, anys_stream_query(stream));
    GIVES(ANYS_ERROR_CAPTURING, anys_stream_synchronize(stream));
    GIVES(ANYS_ERROR_CAPTURING, anys_stream_call(stream, never_runs, NULL));
    GIVES(ANYS_ERROR_CAPTURING, anys_device_synchronize(device));
    expect_graph_gives(SEED);
}

Test(capture, an_event_from_before_it_can_be_queried) {
    close_gate(stream, &gate);
    anys_event *earlier = recorded_on(stream);
    begin_capture();
    GIVES(ANYS_PENDING, anys_event_query(earlier));
    sem_post(&gate);
    OK(anys_event_synchronize(earlier));
    expect_graph_gives(SEED);
}

Test(capture, a_finished_event_from_before_it_can_be_waited_for) {
    anys_stream *other = new_stream();
    anys_event *earlier = recorded_on(stream);
    OK(anys_stream_synchronize(stream));
    begin_capture();
    OK(anys_stream_wait_event(other, earlier));
    OK(anys_stream_synchronize(other));
    MUST_HIP(VENDOR(hipPeekAtLastError)());
    expect_graph_gives(SEED);
}

Test(capture, a_pending_event_from_before_it_can_be_waited_for) {
    anys_stream *other = new_stream();
    close_gate(stream, &gate);
    anys_event *earlier = recorded_on(stream);
    begin_capture();
    OK(anys_stream_wait_event(other, earlier));
    GIVES(ANYS_ERROR_TIMEOUT, anys_stream_synchronize_for(other, 10 * ANYS_MILLISECOND));
    sem_post(&gate);
    OK(anys_stream_synchronize(other));
    expect_graph_gives(SEED);
}

static void *work_elsewhere(void *unused) {
    anys_stream *other = new_stream();
    void *memory;
    anys_module *module;
    static uint32_t registered[1024];
    size_t bytes;
    unsigned char *image = read_module(&bytes);
    OK(anys_module_load(device, image, bytes, &module));
    free(image);
    OK(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, sizeof(uint32_t), &memory));
    OK(anys_memory_register(device, registered, sizeof registered));
    OK(anys_stream_fill(other, memory, "", 1, sizeof(uint32_t)));
    OK(anys_stream_copy(other, pinned_word(), memory, sizeof(uint32_t)));
    close_gate(other, &gate);
    anys_event *event = recorded_on(other);
    GIVES(ANYS_PENDING, anys_event_query(event));
    GIVES(ANYS_PENDING, anys_stream_query(other));
    sem_post(&gate);
    OK(anys_stream_synchronize(other));
    OK(anys_memory_unregister(device, registered));
    OK(anys_memory_free(device, memory));
    OK(anys_module_unload(module));

    hipStreamCaptureMode mode = hipStreamCaptureModeGlobal;
    MUST_HIP(VENDOR(hipThreadExchangeStreamCaptureMode)(&mode));
    cr_assert_eq(mode, hipStreamCaptureModeGlobal, "the thread's mode was not restored");
    return NULL;
}

Test(capture, survives_work_on_another_thread) {
    begin_capture();
    on_new_thread(work_elsewhere);
    expect_graph_gives(SEED);
}

Test(capture, survives_work_on_its_own_thread) {
    begin_capture();
    work_elsewhere(NULL);
    expect_graph_gives(SEED);
}

/* HIP would make the branch a fork of itself, and recurse without end when the capture ends. */
Test(capture, a_branch_can_wait_for_its_own_event) {
    anys_stream *branch = new_stream();
    begin_capture();
    OK(anys_stream_wait_stream(branch, stream));
    OK(anys_stream_fill(branch, seeded, &(uint8_t){0x0c}, 1, 1));
    OK(anys_stream_wait_event(branch, recorded_on(branch)));
    OK(anys_stream_wait_stream(stream, branch));
    expect_graph_gives(0x0102030c);
}

Test(capture, branches_can_wait_for_each_other) {
    anys_stream *left = new_stream(), *right = new_stream();
    begin_capture();
    OK(anys_stream_wait_stream(left, stream));
    OK(anys_stream_fill(left, seeded, &(uint16_t){0x0a0b}, 2, 2));
    OK(anys_stream_wait_stream(right, left));
    OK(anys_stream_wait_stream(right, stream));
    OK(anys_stream_fill(right, seeded, &(uint8_t){0x0c}, 1, 1));
    OK(anys_stream_wait_stream(left, right));
    OK(anys_stream_wait_stream(stream, left));
    expect_graph_gives(0x01020a0c);
}

static void query_during_capture(anys_event *event, hipEvent_t native) {
    close_gate(stream, &gate);
    MUST_HIP(VENDOR(hipEventRecord)(native, handle_of(stream)));
    begin_capture();
    GIVES(ANYS_PENDING, anys_event_query(event));
    sem_post(&gate);
    OK(anys_event_synchronize(event));
    expect_graph_gives(SEED);
    anys_event_release(event);
}

Test(capture, an_exported_event_that_the_program_recorded_before_it_can_be_queried) {
    anys_event *event;
    void *native;
    OK(anys_event_create(device, 0, &event));
    OK(anys_event_export(event, &native));
    query_during_capture(event, native);
}

Test(capture, an_imported_timing_event_from_before_it_can_be_queried) {
    anys_event *event;
    hipEvent_t native;
    MUST_HIP(VENDOR(hipEventCreateWithFlags)(&native, hipEventDefault));
    OK(anys_event_import(device, native, ANYS_EVENT_TIMING, &event));
    OK(anys_event_query(event));
    query_during_capture(event, native);
}

static anys_event *external_event(void) {
    anys_event *event;
    anys_status status = anys_event_create(device, ANYS_EVENT_EXTERNAL | ANYS_EVENT_TIMING, &event);
    GIVES(is_early_runtime() ? ANYS_ERROR_UNSUPPORTED : ANYS_OK, status);
    return status == ANYS_OK ? event : NULL;
}

Test(capture, each_replay_records_external_events) {
    anys_event *start = external_event(), *end = external_event();
    if (!start)
        return;
    begin_capture();
    OK(anys_event_record(start, stream));
    OK(anys_stream_fill(stream, seeded, &(uint8_t){0x0c}, 1, 1));
    OK(anys_event_record(end, stream));
    OK(anys_event_query(end));
    hipGraphExec_t runnable = end_capture();
    for (int replay = 0; replay < 2; replay++) {
        double milliseconds;
        close_gate(stream, &gate);
        MUST_HIP(VENDOR(hipGraphLaunch)(runnable, handle_of(stream)));
        GIVES(ANYS_PENDING, anys_event_query(end));
        sem_post(&gate);
        OK(anys_stream_synchronize(stream));
        OK(anys_event_elapsed_time(start, end, &milliseconds));
        cr_assert(milliseconds > 0 && *result == 0x0102030c);
    }
    anys_event_release(start);
    anys_event_release(end);
}

Test(capture, each_replay_waits_for_an_external_event) {
    anys_event *filled = external_event();
    if (!filled)
        return;
    anys_stream *other = new_stream();
    OK(anys_stream_fill(stream, seeded, "", 1, sizeof *seeded));
    OK(anys_stream_synchronize(stream));
    uint32_t *unread = device_word();
    MUST_HIP(VENDOR(hipStreamBeginCapture)(handle_of(stream), hipStreamCaptureModeGlobal));
    OK(anys_stream_fill(stream, unread, "", 1,
                        sizeof *unread)); /* the wait is not the first node */
    OK(anys_stream_wait_event(stream, filled));
    hipGraphExec_t runnable = end_capture();
    for (uint32_t replay = 1; replay <= 2; replay++) {
        close_gate(other, &gate);
        OK(anys_stream_fill(other, seeded, &replay, sizeof replay, sizeof replay));
        OK(anys_event_record(filled, other));
        MUST_HIP(VENDOR(hipGraphLaunch)(runnable, handle_of(stream)));
        GIVES(ANYS_ERROR_TIMEOUT, anys_stream_synchronize_for(stream, 10 * ANYS_MILLISECOND));
        sem_post(&gate);
        OK(anys_stream_synchronize(stream));
        cr_assert_eq(*result, replay);
    }
    anys_event_release(filled);
}
