/* The framework calls under capture, and captures that the library cannot see. */
#include "tests/cuda/capturing.h"

#include <anystream/timer.h>

TestSuite(capture_calls, .init = prepare_capture, .fini = unload_kernels);

static bool is_capturing(anys_stream *asked) {
    uint32_t capturing = 2;
    OK(anys_stream_is_capturing(asked, &capturing));
    cr_assert_leq(capturing, 1);
    return capturing;
}

Test(capture_calls, is_capturing_follows_the_begin_a_fork_and_the_end) {
    anys_stream *on_cpu = new_cpu_stream();
    cr_assert_not(is_capturing(stream));
    begin_capture();
    cr_assert(is_capturing(stream));
    cr_assert_not(is_capturing(side) || is_capturing(wrap(NULL)) || is_capturing(on_cpu));
    OK(anys_stream_wait_stream(side, stream));
    cr_assert(is_capturing(side));
    OK(anys_stream_wait_stream(stream, side));
    expect_each_replay_to_add(1);
    cr_assert_not(is_capturing(stream) || is_capturing(side));
    anys_stream_release(on_cpu);
}

Test(capture_calls, a_ruined_capture_is_one_until_it_is_ended) {
    begin_capture();
    CU_GIVES(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, cuStreamQuery, native);
    cr_assert(is_capturing(stream));
    GIVES(CAPTURING, launch_add(stream, add, total, 1));
    expect_ruined();
    cr_assert_not(is_capturing(stream));
    OK(anys_stream_synchronize(stream));
}

Test(capture_calls, a_stream_can_be_wrapped_and_released_in_mid_capture) {
    anys_stream *wrapped, *current;
    native = foreign_stream();
    CU(cuStreamBeginCapture, native, CU_STREAM_CAPTURE_MODE_GLOBAL);
    HARMLESS(anys_stream_wrap(gpu, native, &wrapped));
    cr_assert(is_capturing(wrapped) && native_of(wrapped) == native);
    HARMLESS(anys_stream_enter(wrapped));
    HARMLESS(anys_stream_current(gpu, &current));
    HARMLESS(launch_add(current, add, total, 5));
    HARMLESS(anys_stream_clear_error(wrapped));
    HARMLESS(anys_stream_leave(wrapped));
    anys_stream_release(current);
    anys_stream_release(wrapped);
    expect_each_replay_to_add(5);
}

Test(capture_calls, a_stream_released_in_mid_capture_serves_no_new_one) {
    begin_capture();
    anys_stream_release(stream);
    stream = new_stream(gpu);
    cr_assert_neq(native_of(stream), native);
    expect_each_replay_to_add(1);
}

Test(capture_calls, a_forked_stream_released_in_mid_capture_serves_no_new_one) {
    begin_capture();
    for (int forks = 0; forks < 8; forks++) {
        anys_stream *forked = new_stream(gpu);
        cr_assert_not(is_capturing(forked));
        OK(anys_stream_wait_stream(forked, stream));
        OK(launch_add(forked, add, total, 10));
        OK(anys_stream_wait_stream(stream, forked));
        anys_stream_release(forked);
    }
    expect_each_replay_to_add(81);
}

Test(capture_calls, a_wait_for_an_event_of_an_ended_capture_fails_and_the_stream_goes_on) {
    begin_capture();
    anys_event *captured = recorded(stream, 0);
    expect_each_replay_to_add(1);
    cr_assert_lt(anys_stream_wait_event(side, captured), 0);
    cr_assert_not(is_capturing(side));
    OK(anys_stream_synchronize(side));
    anys_event_release(captured);
}

Test(capture_calls, a_wait_between_two_captures_ruins_the_waiters) {
    CUstream other = native_of(side);
    begin_capture();
    CU(cuStreamBeginCapture, other, CU_STREAM_CAPTURE_MODE_GLOBAL);
    GIVES(CAPTURING, anys_stream_wait_stream(stream, side));
    expect_ruined();
    cu.cuStreamEndCapture(other, &(CUgraph){NULL});
}

Test(capture_calls, it_can_wait_for_the_host_only_once_that_is_done) {
    static gate closed;
    anys_event *manual = new_manual(ANYS_FOREVER), *on_cpu = gated_cpu_event(&closed);
    anys_stream *cpu_stream = new_cpu_stream();
    OK(anys_stream_wait_event(cpu_stream, on_cpu));
    begin_capture();
    REFUSED(anys_stream_wait_event(stream, manual));
    REFUSED(anys_stream_wait_event(stream, on_cpu));
    REFUSED(anys_stream_wait_stream(stream, cpu_stream));
    HARMLESS(anys_event_signal(manual, ANYS_OK));
    open_gate(&closed);
    OK(anys_stream_synchronize(cpu_stream));
    HARMLESS(anys_stream_wait_event(stream, manual));
    HARMLESS(anys_stream_wait_event(stream, on_cpu));
    HARMLESS(anys_stream_wait_stream(stream, cpu_stream));
    expect_each_replay_to_add(1);
    anys_event_release(manual);
    anys_event_release(on_cpu);
    anys_stream_release(cpu_stream);
}

Test(capture_calls, a_wait_for_a_failed_event_fails_the_stream_and_not_the_capture) {
    anys_event *failed = new_manual(ANYS_FOREVER);
    OK(anys_event_signal(failed, ANYS_ERROR_INTERRUPTED));
    begin_capture();
    HARMLESS(anys_stream_wait_event(stream, failed));
    CUgraphExec executable = end_capture();
    CU(cuGraphLaunch, executable, native);
    GIVES(ANYS_ERROR_INTERRUPTED, anys_stream_synchronize(stream));
    cr_assert_eq(*total, 1);
    CU(cuGraphExecDestroy, executable);
    anys_event_release(failed);
}

Test(capture_calls, another_backend_cannot_wait_for_it) {
    anys_stream *on_cpu = new_cpu_stream();
    begin_capture();
    anys_event *captured = recorded(stream, 0);
    REFUSED(anys_stream_wait_event(on_cpu, captured));
    REFUSED(anys_stream_wait_stream(on_cpu, stream));
    OK(anys_stream_synchronize(on_cpu));
    expect_each_replay_to_add(1);
    anys_event_release(captured);
    anys_stream_release(on_cpu);
}

Test(capture_calls, a_shared_event_cannot_enter_it) {
    gate *closed = hold(native_of(side));
    anys_event *shared = recorded(side, ANYS_EVENT_INTERPROCESS);
    begin_capture();
    REFUSED(anys_event_record(shared, stream));
    REFUSED(anys_stream_wait_event(stream, shared));
    open_gate(closed);
    HARMLESS(anys_event_synchronize(shared));
    HARMLESS(anys_stream_wait_event(stream, shared));
    expect_each_replay_to_add(1);
    anys_event_release(shared);
}

static anys_status fill(anys_stream *timed, void *word) {
    return fill_word(timed, word, 1);
}

Test(capture_calls, the_timer_refuses_it_and_works_beside_it) {
    anys_measure_work work = {sizeof work, fill, .user = new_word(ANYS_MEMORY_DEVICE)};
    anys_measure_options options = {sizeof options, .max_samples = 12,
                                    .flags = ANYS_MEASURE_COLD_CACHE};
    anys_measurement *measurements[2];
    begin_capture();
    REFUSED(anys_measure(stream, &work, &options, measurements));
    REFUSED(anys_measure_compare(stream, (const anys_measure_work *[]){&work, &work}, 2, &options,
                                 measurements));
    HARMLESS(anys_measure(side, &work, &options, measurements));
    anys_measurement_release(measurements[0]);
    expect_each_replay_to_add(1);
}

#define CHAIN_LENGTH 50

static atomic_int links;

static void extend_chain(anys_status status, void *unused) {
    OK(status);
    anys_stream *fresh = new_stream(gpu);
    anys_event *event = recorded(fresh, 0);
    OK(anys_event_synchronize(event));
    OK(anys_event_record(event, side));
    if (links + 1 < CHAIN_LENGTH)
        OK(anys_event_notify(event, extend_chain, NULL));
    anys_event_release(event);
    anys_stream_release(fresh);
    links++;
}

Test(capture_calls, the_watcher_and_its_callbacks_leave_it_intact) {
    notice watchdog = {0}, earlier_work = {0};
    gate *closed = hold(native);
    anys_event *before = recorded(stream, 0);
    OK(anys_event_notify(before, extend_chain, NULL));
    begin_capture();
    HARMLESS(anys_event_notify(before, take_notice, &earlier_work));
    HARMLESS(anys_event_notify_within(before, 5 * ANYS_MILLISECOND, take_notice, &watchdog));
    expect_notice(&watchdog, ANYS_ERROR_TIMEOUT);
    open_gate(closed);
    expect_notice(&earlier_work, ANYS_OK);
    while (links < CHAIN_LENGTH)
        nap();
    expect_each_replay_to_add(1);
    anys_event_release(before);
}

static void begin_unseen_capture(unsigned flags) {
    CU(cuStreamCreateWithPriority, &native, flags, 0);
    CU(cuStreamBeginCapture, native, CU_STREAM_CAPTURE_MODE_GLOBAL);
    CU(cuMemsetD32Async, (CUdeviceptr)total, 1, 1, native);
}

static void expect_frees_to_spare_a_capture(unsigned flags) {
    static _Alignas(4096) char page[4096];
    uint32_t *on_device = new_word(ANYS_MEMORY_DEVICE), *pinned = new_word(ANYS_MEMORY_PINNED);
    anys_module *module = load_test_module(gpu);
    OK(anys_memory_register(gpu, page, sizeof page));
    OK(fill_word(wrap(NULL), on_device, 0));
    begin_unseen_capture(flags);
    HARMLESS(anys_memory_free(gpu, on_device));
    HARMLESS(anys_memory_free(gpu, pinned));
    HARMLESS(anys_memory_unregister(gpu, page));
    HARMLESS(anys_module_unload(module));
    CU(cuGraphExecDestroy, end_capture());
}

Test(capture_calls, frees_spare_the_capture_of_an_unseen_stream) {
    expect_frees_to_spare_a_capture(CU_STREAM_NON_BLOCKING);
}

Test(capture_calls, frees_spare_the_capture_of_an_unseen_blocking_stream) {
    expect_frees_to_spare_a_capture(CU_STREAM_DEFAULT);
}

/* The driver cannot be asked whether any stream is being captured. */
Test(capture_calls, a_device_synchronize_ruins_the_capture_of_an_unseen_stream) {
    begin_unseen_capture(CU_STREAM_NON_BLOCKING);
    GIVES(CAPTURING, anys_device_synchronize(gpu));
    expect_ruined();
    OK(anys_device_synchronize(gpu));
}
