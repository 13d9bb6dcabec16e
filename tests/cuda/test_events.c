/* Events that cross between anystream and other CUDA code. */
#include "tests/cuda/rig.h"

TestSuite(events, .init = open_gpu);

static CUevent native_event(anys_event *event) {
    void *native;
    OK(anys_event_export(event, &native));
    return native;
}

/* Twice, since a remembered answer would be wrong the second time. */
static void expect_foreign_records_to_show(anys_event *event, CUevent native) {
    CUstream foreign = foreign_stream();
    anys_stream *waiter = new_stream(gpu);
    for (int round = 0; round < 2; round++) {
        gate *closed = hold(foreign);
        CU(cuEventRecord, native, foreign);
        GIVES(ANYS_PENDING, anys_event_query(event));
        GIVES(ANYS_ERROR_TIMEOUT, anys_event_synchronize_for(event, ANYS_MILLISECOND));
        OK(anys_stream_wait_event(waiter, event));
        GIVES(ANYS_ERROR_TIMEOUT, anys_stream_synchronize_for(waiter, 5 * ANYS_MILLISECOND));
        open_gate(closed);
        OK(anys_event_synchronize(event));
        OK(anys_event_query(event));
        OK(anys_stream_synchronize(waiter));
    }
    anys_stream_release(waiter);
}

static void expect_our_record_to_show(anys_event *event, CUevent native) {
    anys_stream *stream = new_stream(gpu);
    gate *closed = hold(native_of(stream));
    OK(anys_event_record(event, stream));
    cr_assert(native_event(event) == native);
    CU_GIVES(CUDA_ERROR_NOT_READY, cuEventQuery, native);
    open_gate(closed);
    CU(cuEventSynchronize, native);
    OK(anys_event_query(event));
    anys_stream_release(stream);
}

Test(events, a_new_event_is_shared_through_its_handle) {
    anys_event *event = new_event(gpu, 0);
    CUevent native = native_event(event);
    expect_foreign_records_to_show(event, native);
    expect_our_record_to_show(event, native);
    anys_event_release(event);
}

Test(events, an_event_seen_complete_is_shared_through_its_handle) {
    anys_event *event = recorded(wrap(NULL), 0);
    OK(anys_event_synchronize(event));
    expect_foreign_records_to_show(event, native_event(event));
    anys_event_release(event);
}

Test(events, the_handle_of_a_pending_event_marks_its_recording) {
    gate *closed = hold(NULL);
    anys_event *event = recorded(wrap(NULL), 0);
    CU_GIVES(CUDA_ERROR_NOT_READY, cuEventQuery, native_event(event));
    open_gate(closed);
    CU(cuEventSynchronize, native_event(event));
    anys_event_release(event);
}

Test(events, an_imported_event_is_borrowed) {
    CUevent native;
    anys_event *event;
    CU(cuEventCreate, &native, CU_EVENT_DISABLE_TIMING);
    OK(anys_event_import(gpu, native, 0, &event));
    OK(anys_event_query(event));
    expect_foreign_records_to_show(event, native);
    expect_our_record_to_show(event, native);
    anys_event_release(event);
    OK(anys_device_synchronize(gpu));
    CU(cuEventQuery, native);
    CU(cuEventDestroy, native);
}

Test(events, an_imported_event_can_be_timed_against_ours) {
    CUevent native;
    anys_event *start, *end = recorded(wrap(NULL), ANYS_EVENT_TIMING);
    double milliseconds = -1;
    CU(cuEventCreate, &native, CU_EVENT_DEFAULT);
    OK(anys_event_import(gpu, native, ANYS_EVENT_TIMING, &start));
    OK(anys_event_synchronize(end));
    GIVES(ANYS_ERROR_NOT_RECORDED, anys_event_elapsed_time(start, end, &milliseconds));

    CU(cuEventRecord, native, NULL);
    gate *closed = hold(NULL);
    OK(anys_event_record(end, wrap(NULL)));
    GIVES(ANYS_ERROR_NOT_READY, anys_event_elapsed_time(start, end, &milliseconds));
    open_gate(closed);
    OK(anys_event_synchronize(end));
    OK(anys_event_elapsed_time(start, end, &milliseconds));
    cr_assert(milliseconds > 0);
    anys_event_release(start);
    anys_event_release(end);
}

static anys_status wait_for_gate(anys_status status, void *closed) {
    while (!*(gate *)closed)
        nap();
    return ANYS_OK;
}

/* The stream waits for the other code's record, and takes its outcome from ours, which is later. */
Test(events, a_synchronize_outlasts_our_record_of_an_event_that_other_code_has_recorded) {
    static gate closed;
    anys_stream *held = new_stream(gpu), *waiter = new_stream(gpu);
    anys_event *event = new_event(gpu, 0);
    CUstream idle = foreign_stream();
    void *native;
    OK(anys_event_export(event, &native));
    OK(anys_stream_call(held, wait_for_gate, &closed));
    OK(anys_event_record(event, held));
    CU(cuEventRecord, native, idle);
    OK(anys_stream_wait_event(waiter, event));

    anys_status early = anys_stream_synchronize_for(waiter, 50 * ANYS_MILLISECOND);
    open_gate(&closed);
    GIVES(ANYS_ERROR_TIMEOUT, early);
    OK(anys_stream_synchronize(waiter));
    anys_event_release(event);
    anys_stream_release(held);
    anys_stream_release(waiter);
}
