/* Host functions, holds, and a device that is lost. */
#include "tests/ze/rig.h"

#include <anystream/timer.h>
#include <dirent.h>

TestSuite(calls, .init = open_rig, .timeout = 60);

static int thread_count(void) {
    DIR *tasks = opendir("/proc/self/task");
    cr_assert(tasks);
    int entries = 0;
    while (readdir(tasks))
        entries++;
    closedir(tasks);
    return entries - 2;
}

/* A burst can leave idle workers behind, which end within seconds. */
Test(calls, waiting_ones_cost_no_thread_each) {
    anys_stream *streams[100];
    tally calls = {0};
    for (size_t i = 0; i < 100; i++) {
        pause_stream(streams[i] = new_stream(device), true);
        for (int call = 0; call < 20; call++)
            OK(anys_stream_call(streams[i], count_call, &calls));
    }
    AWAIT(thread_count() <= 12);
    cr_assert_eq(calls.runs, 0);
    for (size_t i = 0; i < 100; i++)
        pause_stream(streams[i], false);
    OK(anys_device_synchronize(device));
    cr_assert_eq(calls.runs, 2000);
}

static anys_status await_tally(anys_status status, void *user) {
    AWAIT(((tally *)user)->runs);
    return ANYS_OK;
}

Test(calls, a_blocked_one_holds_up_no_other_stream) {
    anys_stream *blocked = new_stream(device);
    tally calls = {0};
    OK(anys_stream_call(blocked, await_tally, &calls));
    STAYS_PENDING(blocked);
    OK(anys_stream_call(new_stream(device), count_call, &calls));
    OK(anys_stream_synchronize(blocked));
}

/* The driver's queries say "not ready" for ever. */
Test(calls, a_hung_device_is_a_fault_and_each_call_runs_once) {
    anys_stream *stream = new_stream(device), *idle = new_stream(device);
    anys_event *before = recorded(stream, 0);
    OK(anys_event_synchronize(before));
    tally calls = {0};
    pause_stream(stream, true);
    for (int i = 0; i < 10; i++)
        OK(anys_stream_call(stream, count_call, &calls));
    anys_event *after = recorded(stream, ANYS_EVENT_TIMING);
    control->lose(native_device);

    FAILS(ANYS_ERROR_DEVICE_FAULT, "ZE_RESULT_ERROR_DEVICE_LOST", anys_event_synchronize(after));
    GIVES(ANYS_ERROR_DEVICE_FAULT, anys_event_query(after));
    GIVES(ANYS_ERROR_DEVICE_FAULT, anys_stream_query(stream));
    OK(anys_event_query(before));
    OK(anys_stream_call(stream, count_call, &calls));
    fill_word(idle, new_words(ANYS_MEMORY_PINNED, 1), 1);
    GIVES(ANYS_ERROR_DEVICE_FAULT, anys_stream_synchronize(idle));
    GIVES(ANYS_ERROR_DEVICE_FAULT, anys_device_synchronize(device));
    AWAIT(calls.runs >= 11);
    cr_assert(calls.runs == 11 && calls.faults == 11);

    anys_device *other;
    OK(anys_device_get("ze:1", &other));
    OK(anys_event_synchronize(recorded(new_stream(other), 0)));
}

Test(calls, a_hang_reaches_a_call_that_nobody_waits_for) {
    anys_stream *stream = new_stream(device);
    tally calls = {0};
    pause_stream(stream, true);
    OK(anys_stream_call(stream, count_call, &calls));
    control->lose(native_device);
    AWAIT(calls.runs);
    cr_assert_eq(calls.faults, 1);
}

static anys_status queue_fill(anys_stream *stream, void *words) {
    return anys_stream_fill(stream, words, "", 1, 4096);
}

static anys_status queue_fill_and_wait(anys_stream *stream, void *words) {
    anys_status status = queue_fill(stream, words);
    return status < 0 ? status : anys_stream_synchronize(stream);
}

static uint32_t method_for(anys_status (*queue)(anys_stream *, void *)) {
    anys_measure_work work = {sizeof work, queue, .user = new_words(ANYS_MEMORY_DEVICE, 1024)};
    anys_measure_options few = {sizeof few, .max_samples = 20};
    anys_measurement *measurement;
    OK(anys_measure(new_stream(device), &work, &few, &measurement));
    uint32_t method = measurement->method;
    anys_measurement_release(measurement);
    return method;
}

Test(calls, the_timer_holds_a_stream_and_opens_it_for_work_that_waits) {
    cr_assert_eq(method_for(queue_fill), ANYS_METHOD_HELD);
    cr_assert_eq(method_for(queue_fill_and_wait), ANYS_METHOD_FALLBACK);
}
