/* What the CPU backend promises beyond the conformance suite. */
#include "tests/core/fixture.h"

#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

Test(cpu, blocked_streams_hold_up_no_other) {
    static struct {
        anys_stream *stream;
        gate blocker;
    } blocked[300];
    anys_device *cpu = device_named("cpu");
    size_t at_rest = threads_at_rest();
    for (size_t i = 0; i < ANYS_COUNT(blocked); i++)
        gate_block(&blocked[i].blocker, blocked[i].stream = new_stream(cpu));

    for (size_t i = ANYS_COUNT(blocked); i-- > 0;) {
        assert_status(ANYS_PENDING, anys_stream_query(blocked[i].stream));
        gate_open(&blocked[i].blocker, ANYS_OK);
        assert_ok(anys_stream_synchronize_for(blocked[i].stream, PATIENCE_NS));
    }
    /* The workers end once idle, and new ones come for new work. */
    assert_eventually(thread_count() <= at_rest);
    atomic_int calls = 0;
    assert_ok(anys_stream_call(blocked[0].stream, count_call, &calls));
    assert_ok(anys_device_synchronize(cpu));
    cr_assert_eq(calls, 1);
    for (size_t i = 0; i < ANYS_COUNT(blocked); i++)
        anys_stream_release(blocked[i].stream);
}

Test(cpu, idle_and_waiting_streams_cost_no_threads) {
    static anys_stream *streams[10000];
    anys_device *cpu = device_named("cpu");
    size_t at_rest = threads_at_rest();
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        streams[i] = new_stream(cpu);
    cr_assert_leq(thread_count(), at_rest);

    gate blocker;
    atomic_int calls = 0;
    gate_block(&blocker, streams[0]);
    for (size_t i = 0; i < ANYS_COUNT(streams); i++) {
        assert_ok(anys_stream_wait_stream(streams[i], streams[0]));
        assert_ok(anys_stream_call(streams[i], count_call, &calls));
    }
    assert_eventually(thread_count() <= at_rest + 1);
    cr_assert_eq(calls, 0);

    gate_open(&blocker, ANYS_OK);
    assert_ok(anys_device_synchronize(cpu));
    cr_assert_eq(calls, (int)ANYS_COUNT(streams));
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        anys_stream_release(streams[i]);
}

static anys_status read_signal_mask(anys_status status, void *mask) {
    pthread_sigmask(SIG_BLOCK, NULL, mask);
    return ANYS_OK;
}

Test(cpu, library_threads_take_no_signals_but_crashes) {
    static const int for_the_program[] = {SIGINT,  SIGTERM, SIGHUP,  SIGALRM,
                                          SIGCHLD, SIGUSR1, SIGWINCH};
    sigset_t theirs, ours;
    sigemptyset(&ours);
    pthread_sigmask(SIG_SETMASK, &ours, NULL);
    anys_stream *stream = new_stream(device_named("cpu"));
    assert_ok(anys_stream_call(stream, read_signal_mask, &theirs));
    assert_ok(anys_stream_synchronize(stream));
    read_signal_mask(ANYS_OK, &ours);
    for (size_t i = 0; i < ANYS_COUNT(for_the_program); i++) {
        cr_assert(sigismember(&theirs, for_the_program[i]));
        cr_assert_not(sigismember(&ours, for_the_program[i]));
    }
    cr_assert_not(sigismember(&theirs, SIGSEGV));
    anys_stream_release(stream);
}

Test(cpu, a_failure_travels_down_a_long_chain_of_waits) {
    gate blocker;
    anys_device *cpu = device_named("cpu");
    anys_stream *last = new_stream(cpu);
    gate_block(&blocker, last);
    for (int i = 0; i < 100000; i++) {
        anys_stream *next = new_stream(cpu);
        assert_ok(anys_stream_wait_stream(next, last));
        anys_stream_release(last);
        last = next;
    }
    assert_status(ANYS_PENDING, anys_stream_query(last));
    gate_open(&blocker, ANYS_ERROR_NOT_FOUND);
    assert_status(ANYS_ERROR_NOT_FOUND, anys_stream_synchronize(last));
    anys_stream_release(last);
    assert_ok(anys_device_synchronize(cpu));
}

static anys_status take_a_second(anys_status status, void *unused) {
    nap(ANYS_SECOND);
    return ANYS_OK;
}

Test(cpu, a_long_wait_does_not_spin) {
    anys_stream *stream = new_stream(device_named("cpu"));
    clock_t before = clock();
    assert_ok(anys_stream_call(stream, take_a_second, NULL));
    assert_ok(anys_stream_synchronize(stream));
    cr_assert_lt(clock() - before, CLOCKS_PER_SEC / 4);
    anys_stream_release(stream);
}

static int answer_of(const char *file) {
    int answer = 0, *where = &answer;
    anys_device *cpu = device_named("cpu");
    anys_stream *stream = new_stream(cpu);
    anys_module *module;
    anys_kernel *kernel;
    anys_launch launch = {sizeof launch, .argument_count = 1, .arguments = (const void *[]){&where},
                          .argument_sizes = (size_t[]){sizeof where}};
    assert_ok(anys_module_load_file(cpu, file, &module));
    assert_ok(anys_module_kernel(module, "answer", &kernel));
    assert_ok(anys_stream_launch(stream, kernel, &launch));
    assert_ok(anys_module_unload(module));
    anys_stream_release(stream);
    return answer;
}

/* The second is linked so that it never leaves memory, as C++ modules often are. */
Test(cpu, a_module_loaded_after_an_unload_is_the_new_one) {
    cr_assert_eq(answer_of(BUILD_FOLDER "/answer-1.so"), 1);
    cr_assert_eq(answer_of(BUILD_FOLDER "/answer-2.so"), 2);
    cr_assert_eq(answer_of(BUILD_FOLDER "/answer-1.so"), 1);
}

Test(cpu, a_module_that_the_loader_refuses_comes_with_its_reason) {
    anys_module *module;
    assert_fails(
        ANYS_ERROR_BAD_MODULE, "function_that_is_nowhere",
        anys_module_load_file(device_named("cpu"), BUILD_FOLDER "/unloadable.so", &module));
}

static int names_self(struct dl_phdr_info *object, size_t size, void *unused) {
    return strstr(object->dlpi_name, "/self/") != NULL;
}

/* gdb opens that path itself, and would hang on a pipe of its own. */
Test(cpu, a_modules_path_means_the_same_to_a_debugger) {
    anys_module *module;
    assert_ok(anys_module_load_file(device_named("cpu"), BUILD_FOLDER "/answer-1.so", &module));
    cr_assert(!dl_iterate_phdr(names_self, NULL));
    assert_ok(anys_module_unload(module));
}
