/* Streams. */
#include "driver.h"

#define MAX_QUEUED 1024 /* beyond this, work and callbacks block their caller */

CUstream stream_create(CUcontext context, unsigned flags, int priority) {
    CUstream stream = object_create(STREAM, sizeof *stream, context);
    stream->flags = flags;
    stream->priority = priority;
    STAILQ_INIT(&stream->queue);
    return stream;
}

static CUstream per_thread_stream(CUcontext context) {
    static _Thread_local CUstream streams[STAND_IN_DEVICES];
    CUstream *stream = &streams[context->device];
    if (!*stream || (*stream)->object.context_id != context->id)
        *stream = stream_create(context, CU_STREAM_DEFAULT, 0);
    return *stream;
}

static bool is_default(CUstream stream) {
    return !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
}

CUresult stream_resolve(CUstream *stream) {
    if (is_default(*stream)) {
        CUcontext context;
        TRY(context_current(&context));
        *stream = *stream == CU_STREAM_PER_THREAD ? per_thread_stream(context) : context->legacy;
    }
    return object_check(*stream, STREAM);
}

CUresult stream_submit(CUstream stream, const operation *model, const void *data) {
    if (stream->capture.graph)
        return capture_node(stream, model, data);
    TRY(capture_refuse_implicit(stream));
    counts.threads_queuing++;
    while ((model->kind == WORK || model->kind == CALLBACK) && stream->length >= MAX_QUEUED)
        pthread_cond_wait(&progress, &driver_lock);
    counts.threads_queuing--;
    engine_queue(stream, model, data);
    return CUDA_SUCCESS;
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
    ENTER();
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(stream && flags <= CU_STREAM_NON_BLOCKING);
    priority = priority < MOST_URGENT ? MOST_URGENT : priority;
    *stream = stream_create(context, flags, priority > 0 ? 0 : priority);
    counts.device[context->device].streams_made++;
    return CUDA_SUCCESS;
}

/* Queued work still runs. */
CUresult cuStreamDestroy(CUstream stream) {
    ENTER();
    return is_default(stream) ? CUDA_ERROR_INVALID_HANDLE : object_destroy(stream, STREAM);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
    ENTER();
    TRY(stream_resolve(&stream));
    *context = stream->object.context;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetPriority(CUstream stream, int *priority) {
    ENTER();
    TRY(stream_resolve(&stream));
    *priority = stream->priority;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetFlags(CUstream stream, unsigned *flags) {
    ENTER();
    TRY(stream_resolve(&stream));
    *flags = stream->flags;
    return CUDA_SUCCESS;
}

static CUresult resolve_for_host(CUstream *stream) {
    TRY(stream_resolve(stream));
    if ((*stream)->capture.graph)
        return capture_refuse((*stream)->capture.graph, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    TRY(capture_refuse_implicit(*stream));
    return capture_refuse_unsafe_call();
}

CUresult cuStreamQuery(CUstream stream) {
    ENTER();
    TRY(resolve_for_host(&stream));
    return stream->last ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    ENTER();
    TRY(resolve_for_host(&stream));
    engine_await(stream->last);
    return stream->object.context->fault;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    ENTER();
    TRY(stream_resolve(&stream));
    TRY(object_check(event, EVENT));
    REQUIRE(flags <= CU_EVENT_WAIT_EXTERNAL);
    if (flags)
        return capture_external(stream, &(operation){WAIT, .external = event});
    if (stream->capture.graph || event->capture.graph)
        return capture_wait(stream, event);
    return event_wait(event, stream);
}

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address, cuuint32_t value,
                             unsigned flags) {
    ENTER();
    TRY(stream_resolve(&stream));
    REQUIRE(memory_is_mapped(address, sizeof value) && address % sizeof value == 0);
    if (flags != CU_STREAM_WAIT_VALUE_GEQ)
        die("only CU_STREAM_WAIT_VALUE_GEQ is modelled");
    return stream_submit(
        stream, &(operation){WAIT_VALUE, .address = (uint32_t *)address, .value = value}, NULL);
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *user,
                             unsigned flags) {
    ENTER();
    TRY(stream_resolve(&stream));
    REQUIRE(callback && !flags);
    if (stream->capture.graph)
        return capture_refuse(stream->capture.graph, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    return stream_submit(stream, &(operation){CALLBACK, .callback = callback, .user = user}, NULL);
}
