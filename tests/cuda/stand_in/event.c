/* Events. Each record queues a new mark, so a wait keeps the one that it found. */
#include "driver.h"

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    ENTER();
    engine_await_turn();
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(event && !(flags & ~(unsigned)(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)));
    *event = object_create(EVENT, sizeof **event, context);
    (*event)->flags = flags;
    counts.device[context->device].events_made++;
    return CUDA_SUCCESS;
}

static void forget_record(CUevent event) {
    operation_release(event->mark);
    event->mark = NULL;
    event->capture.graph = NULL;
}

CUresult cuEventDestroy(CUevent event) {
    ENTER();
    engine_await_turn();
    TRY(object_destroy(event, EVENT));
    forget_record(event);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    ENTER();
    engine_await_turn();
    TRY(stream_resolve(&stream));
    TRY(object_check(event, EVENT));
    if (event->object.context != stream->object.context)
        return CUDA_ERROR_INVALID_HANDLE;
    forget_record(event);
    if (stream->capture.graph)
        return capture_record(event, stream);
    TRY(stream_submit(stream, &(operation){MARK}, NULL));
    event->mark = operation_retain(stream->last);
    return CUDA_SUCCESS;
}

static CUresult check_readable(CUevent event) {
    TRY(object_check(event, EVENT));
    return capture_refuse_event(event);
}

CUresult cuEventQuery(CUevent event) {
    ENTER();
    TRY(check_readable(event));
    TRY(capture_refuse_unsafe_call());
    return !event->mark || event->mark->done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent event) {
    ENTER();
    TRY(check_readable(event));
    TRY(capture_refuse_unsafe_call());
    engine_await(event->mark);
    return event->object.context->fault;
}

CUresult cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end) {
    ENTER();
    TRY(check_readable(start));
    TRY(check_readable(end));
    if (!start->mark || !end->mark || (start->flags | end->flags) & CU_EVENT_DISABLE_TIMING ||
        start->object.context != end->object.context)
        return CUDA_ERROR_INVALID_HANDLE;
    if (!start->mark->done || !end->mark->done)
        return CUDA_ERROR_NOT_READY;
    *milliseconds = (float)(int64_t)(end->mark->done_ns - start->mark->done_ns) / 1e6F;
    return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    return cuEventElapsedTime_v2(milliseconds, start, end);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
    return flags ? CUDA_ERROR_NOT_SUPPORTED : cuEventRecord(event, stream);
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle) {
    return CUDA_ERROR_NOT_SUPPORTED;
}
