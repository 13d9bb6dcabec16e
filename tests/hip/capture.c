/* Graph capture on AMD's runtimes. A ruined capture fails to end, or gives a wrong value. */
#include "tests/hip/vendor.h"

#define SEED 0x01020304

static uint32_t *seeded, *result; /* the graph fills the one, and brings that to the other */
static sem_t gate;

static uint32_t *device_word(void) {
    void *word;
    MUST(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, sizeof(uint32_t), &word));
    return word;
}

static void prepare(void) {
    open_device();
    seeded = device_word();
    result = pinned_word();
    MUST(anys_device_make_current(device));
}

TestSuite(capture, .init = prepare, .fini = close_device, .timeout = TEST_SECONDS);

static void begin_capture(void) {
    MUST_HIP(VENDOR(hipStreamBeginCapture)(handle_of(stream), hipStreamCaptureModeGlobal));
    MUST(anys_stream_fill(stream, seeded, &(uint32_t){SEED}, sizeof *seeded, sizeof *seeded));
}

static void expect_graph_gives(uint32_t value) {
    hipGraph_t graph;
    hipGraphExec_t runnable;
    MUST(anys_stream_copy(stream, result, seeded, sizeof *result));
    MUST_HIP(VENDOR(hipStreamEndCapture)(handle_of(stream), &graph));
    MUST_HIP(VENDOR(hipGraphInstantiate)(&runnable, graph, NULL, NULL, 0));
    MUST(anys_stream_synchronize(stream));
    cr_assert_eq(*result, 0, "captured work has run");
    for (int replay = 0; replay < 2; replay++, *result = 0) {
        MUST_HIP(VENDOR(hipGraphLaunch)(runnable, handle_of(stream)));
        MUST(anys_stream_synchronize(stream));
        cr_assert_eq(*result, value, "the graph gave %#x, not %#x", *result, value);
    }
}

Test(capture, records_and_waits_become_edges) {
    anys_stream *branch = new_stream();
    begin_capture();
    MUST(anys_stream_wait_event(branch, recorded_on(stream)));
    MUST(anys_stream_fill(branch, seeded, &(uint16_t){0x0a0b}, 2, 2));
    MUST(anys_stream_wait_stream(stream, branch));
    MUST(anys_stream_fill(stream, seeded, &(uint8_t){0x0c}, 1, 1));
    expect_graph_gives(0x01020a0c);
}

Test(capture, a_launch_is_captured_or_refused) {
    anys_kernel *kernel = find_kernel(TEST_KERNEL_ADD_VALUE);
    bool early = is_early_runtime();
    begin_capture();
    GIVES(add_value(stream, kernel, seeded, 1), early ? ANYS_ERROR_CAPTURING : ANYS_OK);
    expect_graph_gives(SEED + !early);
}

static anys_status never_runs(anys_status status, void *user) {
    return ANYS_ERROR_NOT_FOUND;
}

Test(capture, what_cannot_be_captured_is_refused) {
    begin_capture();
    anys_event *captured = recorded_on(stream);
    GIVES(anys_event_query(captured), ANYS_ERROR_CAPTURING);
    GIVES(anys_event_synchronize(captured), ANYS_ERROR_CAPTURING);
    GIVES(anys_stream_query(stream), ANYS_ERROR_CAPTURING);
    GIVES(anys_stream_synchronize(stream), ANYS_ERROR_CAPTURING);
    GIVES(anys_stream_call(stream, never_runs, NULL), ANYS_ERROR_CAPTURING);
    GIVES(anys_device_synchronize(device), ANYS_ERROR_CAPTURING);
    expect_graph_gives(SEED);
}

Test(capture, an_event_from_before_it_can_be_queried) {
    close_gate(stream, &gate);
    anys_event *earlier = recorded_on(stream);
    begin_capture();
    GIVES(anys_event_query(earlier), ANYS_PENDING);
    sem_post(&gate);
    MUST(anys_event_synchronize(earlier));
    expect_graph_gives(SEED);
}

Test(capture, a_finished_event_from_before_it_can_be_waited_for) {
    anys_stream *other = new_stream();
    anys_event *earlier = recorded_on(stream);
    MUST(anys_stream_synchronize(stream));
    begin_capture();
    MUST(anys_stream_wait_event(other, earlier));
    MUST(anys_stream_synchronize(other));
    MUST_HIP(VENDOR(hipPeekAtLastError)());
    expect_graph_gives(SEED);
}

Test(capture, a_pending_event_from_before_it_can_be_waited_for) {
    anys_stream *other = new_stream();
    close_gate(stream, &gate);
    anys_event *earlier = recorded_on(stream);
    begin_capture();
    MUST(anys_stream_wait_event(other, earlier));
    GIVES(anys_stream_synchronize_for(other, 10 * ANYS_MILLISECOND), ANYS_ERROR_TIMEOUT);
    sem_post(&gate);
    MUST(anys_stream_synchronize(other));
    expect_graph_gives(SEED);
}

static void *work_elsewhere(void *unused) {
    anys_stream *other = new_stream();
    void *memory;
    anys_module *module;
    static uint32_t registered[1024];
    size_t bytes;
    unsigned char *image = read_module(&bytes);
    MUST(anys_module_load(device, image, bytes, &module));
    free(image);
    MUST(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, sizeof(uint32_t), &memory));
    MUST(anys_memory_register(device, registered, sizeof registered));
    MUST(anys_stream_fill(other, memory, "", 1, sizeof(uint32_t)));
    MUST(anys_stream_copy(other, pinned_word(), memory, sizeof(uint32_t)));
    close_gate(other, &gate);
    anys_event *event = recorded_on(other);
    GIVES(anys_event_query(event), ANYS_PENDING);
    GIVES(anys_stream_query(other), ANYS_PENDING);
    sem_post(&gate);
    MUST(anys_stream_synchronize(other));
    MUST(anys_memory_unregister(device, registered));
    MUST(anys_memory_free(device, memory));
    MUST(anys_module_unload(module));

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
