/* Kernel faults. */
#include "tests/cuda/crash.h"

#include <stdlib.h>

TestSuite(faults, .init = load_crash);

/* Faults the device without the library's noticing. */
static void crash_unseen(void) {
    CUstream native = native_of(crash_stream);
    queue_crash();
    cr_assert(cu.cuStreamSynchronize(native) != CUDA_SUCCESS);
}

Test(faults, queries_and_waits_report_it) {
    anys_stream *waiter = new_stream(gpu);
    anys_event *before = recorded(crash_stream, ANYS_EVENT_TIMING);
    OK(anys_event_synchronize(before));
    gate *closed = hold(native_of(crash_stream));
    queue_crash();
    anys_event *after = recorded(crash_stream, ANYS_EVENT_TIMING);
    OK(anys_stream_wait_event(waiter, after));
    GIVES(ANYS_PENDING, anys_event_query(after));
    open_gate(closed);

    double milliseconds;
    GIVES(FAULT, anys_event_synchronize(after));
    ERROR_SAYS("CUDA_ERROR_");
    GIVES(FAULT, anys_event_query(after));
    GIVES(FAULT, anys_event_synchronize_for(after, LONG_TIMEOUT));
    GIVES(FAULT, anys_event_elapsed_time(before, after, &milliseconds));
    anys_stream *streams[] = {crash_stream, waiter};
    for (size_t i = 0; i < ANYS_COUNT(streams); i++) {
        GIVES(FAULT, anys_stream_query(streams[i]));
        GIVES(FAULT, anys_stream_synchronize(streams[i]));
        GIVES(FAULT, anys_stream_synchronize_for(streams[i], LONG_TIMEOUT));
        GIVES(FAULT, anys_stream_clear_error(streams[i]));
    }
    GIVES(FAULT, anys_device_synchronize(gpu));
    OK(anys_event_query(before));
    anys_event_release(before);
    anys_event_release(after);
    anys_stream_release(waiter);
    release_all();
}

Test(faults, queuing_and_freeing_still_succeed) {
    anys_stream *other = new_stream(gpu);
    uint32_t *word = new_word(ANYS_MEMORY_DEVICE), *pinned = new_word(ANYS_MEMORY_PINNED);
    crash_unseen();
    anys_event *event = recorded(crash_stream, 0);
    queue_crash();
    OK(fill_word(crash_stream, word, 1));
    OK(anys_stream_copy(crash_stream, pinned, word, sizeof *word));
    OK(anys_stream_wait_event(other, event));
    OK(anys_stream_wait_stream(other, crash_stream));
    GIVES(FAULT, anys_event_query(event));
    GIVES(FAULT, anys_stream_synchronize(other));
    OK(anys_memory_free(gpu, word));
    OK(anys_memory_free(gpu, pinned));
    anys_event_release(event);
    anys_stream_release(other);
    release_all();
}

Test(faults, clear_error_hides_no_fault_that_is_yet_to_be_reported) {
    crash_unseen();
    anys_status cleared = anys_stream_clear_error(crash_stream);
    cr_assert(cleared == ANYS_OK || cleared == FAULT);
    GIVES(FAULT, anys_stream_query(crash_stream));
    GIVES(FAULT, anys_stream_clear_error(crash_stream));
    release_all();
}

typedef struct call_record {
    atomic_int runs;
    int place;
    anys_status status;
} call_record;

static atomic_int calls_begun, calls_ended;

static anys_status note_call(anys_status status, void *user) {
    call_record *record = user;
    record->runs++;
    record->place = calls_begun++;
    record->status = status;
    calls_ended++;
    return ANYS_OK;
}

Test(faults, host_functions_run_once_in_order_with_the_fault) {
    static call_record records[7];
    CUstream native = native_of(crash_stream);
    OK(anys_stream_call(crash_stream, note_call, &records[0]));
    OK(anys_stream_synchronize(crash_stream));
    gate *closed = hold(native);
    queue_crash();
    for (size_t i = 1; i < 4; i++)
        OK(anys_stream_call(crash_stream, note_call, &records[i]));
    open_gate(closed);
    cr_assert(cu.cuStreamSynchronize(native) != CUDA_SUCCESS);
    for (size_t i = 4; i < ANYS_COUNT(records); i++)
        OK(anys_stream_call(crash_stream, note_call, &records[i]));

    while (calls_ended < (int)ANYS_COUNT(records))
        nap();
    GIVES(FAULT, anys_device_synchronize(gpu));
    for (int i = 0; i < (int)ANYS_COUNT(records); i++) {
        cr_assert(records[i].runs == 1 && records[i].place == i, "call %d", i);
        cr_assert(records[i].status == (i ? FAULT : ANYS_OK), "call %d", i);
    }
    release_all();
}

/* Events behind the crash on its own stream, and on one that waits for that; the last is pinned. */
static gate *queue_doomed_events(anys_event **events, size_t count) {
    anys_stream *bystander = new_stream(gpu);
    gate *closed = hold(native_of(crash_stream));
    queue_crash();
    OK(anys_stream_wait_stream(bystander, crash_stream));
    for (size_t i = 0; i < count; i++)
        events[i] = recorded(i % 2 ? crash_stream : bystander, i % 3 ? 0 : ANYS_EVENT_TIMING);
    OK(anys_event_export(events[count - 1], &(void *){NULL}));
    anys_stream_release(bystander);
    return closed;
}

static void release_events(anys_event **events, size_t count) {
    for (size_t i = 0; i < count; i++)
        anys_event_release(events[i]);
}

Test(faults, each_notification_fires_once_with_it) {
    static anys_event *events[40];
    static notice notices[ANYS_COUNT(events)], earlier, later;
    anys_event *before = recorded(crash_stream, 0);
    OK(anys_event_synchronize(before));
    gate *closed = queue_doomed_events(events, ANYS_COUNT(events));
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        OK(anys_event_notify_within(events[i], i % 4 ? ANYS_FOREVER : LONG_TIMEOUT, take_notice,
                                    &notices[i]));
    release_events(events, ANYS_COUNT(events));
    open_gate(closed);
    for (size_t i = 0; i < ANYS_COUNT(notices); i++) {
        expect_notice(&notices[i], FAULT);
        cr_assert(strstr(notices[i].error, "CUDA_ERROR_"), "%s", notices[i].error);
    }

    OK(anys_event_notify(before, take_notice, &earlier));
    OK(anys_event_record(before, crash_stream));
    OK(anys_event_notify(before, take_notice, &later));
    expect_notice(&earlier, ANYS_OK);
    expect_notice(&later, FAULT);
    GIVES(FAULT, anys_device_synchronize(gpu));
    for (size_t i = 0; i < ANYS_COUNT(notices); i++)
        expect_notice(&notices[i], FAULT);
    anys_event_release(before);
    release_all();
}

Test(faults, a_port_reports_it_once_for_each_watch) {
    anys_event *events[10];
    int taken[ANYS_COUNT(events)] = {0};
    anys_port *port = new_port();
    gate *closed = queue_doomed_events(events, ANYS_COUNT(events));
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        OK(anys_port_watch(port, events[i], ANYS_FOREVER, &taken[i]));
    open_gate(closed);
    void *user;
    for (size_t i = 0; i < ANYS_COUNT(events); i++) {
        GIVES(FAULT, await_port(port, &user));
        ERROR_SAYS("CUDA_ERROR_");
        cr_assert_eq(++*(int *)user, 1);
    }
    GIVES(FAULT, anys_device_synchronize(gpu));
    GIVES(ANYS_PENDING, anys_port_take(port, &(anys_status){0}, &user));
    anys_port_release(port);
    release_events(events, ANYS_COUNT(events));
    release_all();
}

Test(faults, waits_for_any_and_all_report_it) {
    anys_event *events[5] = {new_manual(ANYS_FOREVER)};
    open_gate(queue_doomed_events(events + 1, ANYS_COUNT(events) - 1));
    size_t index;
    anys_status outcome;
    OK(anys_event_wait_any(events, ANYS_COUNT(events), LONG_TIMEOUT, &index, &outcome));
    GIVES(FAULT, outcome);
    ERROR_SAYS("CUDA_ERROR_");
    cr_assert_gt(index, 0);
    OK(anys_event_signal(events[0], ANYS_OK));
    GIVES(FAULT, anys_event_wait_all(events, ANYS_COUNT(events), LONG_TIMEOUT));
    ERROR_SAYS("event 1");
    release_events(events, ANYS_COUNT(events));
    release_all();
}

Test(faults, cpu_streams_that_waited_fail_and_can_be_cleared) {
    anys_event *events[2];
    anys_stream *waiters[] = {new_cpu_stream(), new_cpu_stream(), new_cpu_stream()};
    call_record calls[ANYS_COUNT(waiters)] = {0};
    gate *closed = queue_doomed_events(events, ANYS_COUNT(events));
    OK(anys_stream_wait_event(waiters[0], events[0]));
    OK(anys_stream_wait_stream(waiters[1], waiters[0]));
    open_gate(closed);
    GIVES(FAULT, anys_event_synchronize(events[1]));
    OK(anys_stream_wait_stream(waiters[2], crash_stream));
    for (size_t i = 0; i < ANYS_COUNT(waiters); i++) {
        OK(anys_stream_call(waiters[i], note_call, &calls[i]));
        GIVES(FAULT, anys_stream_synchronize_for(waiters[i], LONG_TIMEOUT));
        ERROR_SAYS("CUDA_ERROR_");
        GIVES(FAULT, calls[i].status);
        OK(anys_stream_clear_error(waiters[i]));
        OK(anys_stream_synchronize(waiters[i]));
        anys_stream_release(waiters[i]);
    }
    release_events(events, ANYS_COUNT(events));
    release_all();
}

Test(faults, a_stream_held_for_the_host_reports_it) {
    anys_stream *held = new_stream(gpu);
    anys_event *manual = new_manual(ANYS_FOREVER);
    OK(anys_stream_wait_event(held, manual));
    crash_unseen();
    GIVES(FAULT, anys_stream_synchronize_for(held, LONG_TIMEOUT));
    OK(anys_stream_wait_event(crash_stream, manual));
    OK(anys_event_signal(manual, ANYS_OK));
    OK(anys_event_query(manual));
    GIVES(FAULT, anys_device_synchronize(gpu));
    anys_event_release(manual);
    anys_stream_release(held);
    release_all();
}

Test(faults, a_waiter_on_another_device_fails_but_that_device_works) {
    if (!on_stand_in())
        cr_skip_test("a real fault can end every context of the process");
    anys_stream *waiter = new_stream(second_gpu()), *bystander = new_stream(second_gpu());
    gate *closed = hold(native_of(crash_stream));
    queue_crash();
    OK(anys_stream_wait_stream(waiter, crash_stream));
    open_gate(closed);
    GIVES(FAULT, anys_stream_synchronize(crash_stream));
    GIVES(FAULT, anys_stream_synchronize(waiter));
    OK(anys_stream_synchronize(bystander));
    anys_stream_release(waiter);
    anys_stream_release(bystander);
    release_all();
}
