/* The driver alone. These show that the stand-in sets the traps that the other tests rely on; where
 * one fails on a GPU, the stand-in is wrong. */
#include "tests/cuda/rig.h"

static CUstream stream, other;
static CUevent event;

static void prepare(void) {
    open_gpu();
    stream = foreign_stream();
    other = foreign_stream();
    CU(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING);
}

TestSuite(driver, .init = prepare);

Test(driver, only_some_calls_need_a_current_context) {
    CUevent created;
    CU(cuCtxSetCurrent, NULL);
    CU_GIVES(CUDA_ERROR_INVALID_CONTEXT, cuEventCreate, &created, 0);
    CU_GIVES(CUDA_ERROR_INVALID_CONTEXT, cuEventRecord, event, NULL);
    CU(cuEventRecord, event, stream);
    CU(cuStreamWaitEvent, other, event, 0);
    CU(cuEventSynchronize, event);
}

Test(driver, an_event_is_recorded_only_in_its_own_context) {
    CU(cuCtxSetCurrent, other_context());
    CU_GIVES(CUDA_ERROR_INVALID_HANDLE, cuEventRecord, event, foreign_stream());
}

Test(driver, a_wait_takes_a_snapshot) {
    gate *closed = hold(stream);
    CU(cuEventRecord, event, stream);
    CU(cuStreamWaitEvent, other, event, 0);
    CU(cuEventRecord, event, foreign_stream());
    CU(cuEventSynchronize, event);
    CU(cuEventRecord, event, other);
    CU_GIVES(CUDA_ERROR_NOT_READY, cuEventQuery, event);
    open_gate(closed);
    CU(cuEventSynchronize, event);
}

Test(driver, the_legacy_stream_waits_for_blocking_streams) {
    CU(cuStreamCreateWithPriority, &stream, CU_STREAM_DEFAULT, 0);
    gate *closed = hold(stream);
    CU(cuEventRecord, event, NULL);
    CU_GIVES(CUDA_ERROR_NOT_READY, cuEventQuery, event);
    open_gate(closed);
    CU(cuEventSynchronize, event);
}

Test(driver, a_shared_event_cannot_be_opened_by_its_exporter) {
    CUipcEventHandle handle;
    CU(cuEventCreate, &event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
    CU(cuIpcGetEventHandle, &handle, event);
    CU_GIVES(CUDA_ERROR_INVALID_CONTEXT, cuIpcOpenEventHandle, &event, handle);
}

static void begin_capture(void) {
    CU(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

static void expect_ruined(void) {
    CUgraph graph;
    CU_GIVES(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture, stream, &graph);
}

static void *query_unrelated_event(void *unused) {
    CU_GIVES(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, cuEventQuery, event);
    return NULL;
}

Test(driver, another_threads_query_ruins_a_global_capture) {
    CU(cuEventRecord, event, other);
    begin_capture();
    join_thread(start_thread(query_unrelated_event, NULL));
    expect_ruined();
}

Test(driver, a_query_of_a_captured_stream_ruins_the_capture) {
    begin_capture();
    CU_GIVES(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, cuStreamQuery, stream);
    expect_ruined();
}

Test(driver, a_query_of_a_captured_event_ruins_even_a_relaxed_capture) {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    CU(cuThreadExchangeStreamCaptureMode, &mode);
    begin_capture();
    CU(cuEventRecord, event, stream);
    CU_GIVES(CUDA_ERROR_CAPTURED_EVENT, cuEventQuery, event);
    expect_ruined();
}

Test(driver, a_wait_for_an_outside_event_ruins_a_capture) {
    gate *closed = hold(other);
    CU(cuEventRecord, event, other);
    begin_capture();
    CUresult result = cu.cuStreamWaitEvent(stream, event, 0);
    open_gate(closed);
    cr_assert(result == CUDA_ERROR_STREAM_CAPTURE_ISOLATION, "it gave %d", (int)result);
    expect_ruined();
}

Test(driver, the_legacy_stream_ruins_a_capture_by_joining_it) {
    begin_capture();
    CU(cuEventRecord, event, stream);
    CU_GIVES(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, cuStreamWaitEvent, NULL, event, 0);
    expect_ruined();
}

Test(driver, a_capture_must_join_what_it_forked) {
    CUdeviceptr address;
    CUgraph graph;
    CU(cuMemAlloc, &address, sizeof(uint32_t));
    begin_capture();
    CU(cuEventRecord, event, stream);
    CU(cuStreamWaitEvent, other, event, 0);
    CU(cuMemsetD32Async, address, 0, 1, other);
    CU_GIVES(CUDA_ERROR_STREAM_CAPTURE_UNJOINED, cuStreamEndCapture, stream, &graph);
}
