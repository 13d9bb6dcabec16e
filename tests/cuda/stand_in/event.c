/* Events. Each record queues a new mark, so a wait keeps the one that it found. */
#include "driver.h"

#include <unistd.h>

#define POLL_US 100

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    ENTER();
    engine_await_turn();
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(event &&
            flags <= (CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS));
    REQUIRE(!(flags & CU_EVENT_INTERPROCESS) || flags & CU_EVENT_DISABLE_TIMING);
    *event = object_create(EVENT, sizeof **event, context);
    (*event)->flags = flags;
    if (flags & CU_EVENT_INTERPROCESS)
        ipc_create(*event);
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
    if (event->page && event->descriptor >= 0)
        close(event->descriptor);
    return CUDA_SUCCESS;
}

CUresult event_record(CUevent event, CUstream stream) {
    forget_record(event);
    TRY(capture_refuse_implicit(stream));
    operation mark = event->page ? ipc_next_mark(event) : (operation){MARK};
    engine_queue(stream, &mark, NULL);
    event->mark = event->page ? NULL : operation_retain(stream->last);
    return CUDA_SUCCESS;
}

CUresult event_wait(CUevent event, CUstream stream) {
    if (!event->page && !event->mark)
        return CUDA_SUCCESS;
    operation wait =
        event->page ? ipc_latest_wait(event) : (operation){WAIT, .awaited = event->mark};
    return stream_submit(stream, &wait, NULL);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags) {
    ENTER();
    engine_await_turn();
    TRY(stream_resolve(&stream));
    TRY(object_check(event, EVENT));
    if (event->object.context != stream->object.context)
        return CUDA_ERROR_INVALID_HANDLE;
    REQUIRE(flags <= CU_EVENT_RECORD_EXTERNAL);
    if (flags)
        return capture_external(stream, &(operation){MARK, .external = event});
    if (!stream->capture.graph)
        return event_record(event, stream);
    forget_record(event);
    return capture_record(event, stream);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    return cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_DEFAULT);
}

static CUresult check_readable(CUevent event) {
    TRY(object_check(event, EVENT));
    return capture_refuse_event(event);
}

CUresult cuEventQuery(CUevent event) {
    ENTER();
    TRY(check_readable(event));
    TRY(capture_refuse_unsafe_call());
    if (event->page) {
        operation wait = ipc_latest_wait(event);
        return engine_value_reached(&wait) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
    }
    return !event->mark || event->mark->done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

static void await_shared(CUevent event) {
    operation wait = ipc_latest_wait(event);
    pthread_mutex_unlock(&driver_lock);
    while (!engine_value_reached(&wait))
        usleep(POLL_US);
    pthread_mutex_lock(&driver_lock);
}

CUresult cuEventSynchronize(CUevent event) {
    ENTER();
    TRY(check_readable(event));
    TRY(capture_refuse_unsafe_call());
    if (event->page)
        await_shared(event);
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
