/* CUDA's streams and events, and the plugin's vtable. */
#include "backends/cuda/slots.h"

#include <stdlib.h>

static CUevent handle_of(const void *event) {
    return *(const CUevent *)event;
}

static anys_status create_stream(void *context, int32_t priority, void **stream) {
    CUDA_RETURN(
        context, CUDA_BOTH,
        CU(cuStreamCreateWithPriority, (CUstream *)stream, CU_STREAM_NON_BLOCKING, priority));
}

/* Nobody will ask again, so this and destroy_event try even if the context cannot be entered. */
static void destroy_stream(void *context, void *stream) {
    cuda_scope scope;
    cuda_enter(context, CUDA_BOTH, &scope);
    cuda_leave(&scope, CU(cuStreamDestroy, stream));
}

static anys_status inspect_stream(const cuda_context *context, CUstream stream, int64_t *priority) {
    CUcontext owner;
    int level;
    ANYS_TRY(CU(cuStreamGetCtx, stream, &owner));
    if (owner != context->primary)
        return ANYS_HOST_FAIL(
            ANYS_ERROR_DEVICE_MISMATCH,
            "the stream %p is of another device, or of a context that is not this "
            "one's primary context",
            (void *)stream);
    ANYS_TRY(CU(cuStreamGetPriority, stream, &level));
    *priority = level;
    return ANYS_OK;
}

static anys_status wrap_stream(void *context, void *native, anys_backend_wrapped *wrapped) {
    if (cuda_needs_of(native))
        return ANYS_OK;
    CUDA_RETURN(context, CUDA_CURRENT, inspect_stream(context, native, &wrapped->priority));
}

/* On the default stream this fails harmlessly while a blocking stream is being captured, which any
 * other call on it would ruin. */
static anys_status ask_capturing(CUstream stream, bool *capturing) {
    CUstreamCaptureStatus state = CU_STREAM_CAPTURE_STATUS_NONE;
    CUresult result = driver.cuStreamIsCapturing(stream, &state);
    *capturing = state != CU_STREAM_CAPTURE_STATUS_NONE;
    return cuda_status(result, "cuStreamIsCapturing");
}

static anys_status is_capturing(void *context, void *stream, bool *capturing) {
    CUDA_RETURN(context, cuda_needs_of(stream), ask_capturing(stream, capturing));
}

static anys_status query_stream(void *context, void *stream) {
    CUDA_RETURN(context, cuda_needs_of(stream) | CUDA_RELAXED, CU(cuStreamQuery, stream));
}

static anys_status wait_event(void *context, void *stream, void *event_context, void *event) {
    CUDA_RETURN(context, cuda_needs_of(stream), CU(cuStreamWaitEvent, stream, handle_of(event), 0));
}

static void CUDA_CB run_callback(CUstream stream, CUresult result, void *user) {
    anys_host_call call = *(anys_host_call *)user;
    free(user);
    /* Not cuda_fail, which calls the driver. */
    call.run(&call, result == CUDA_SUCCESS
                        ? ANYS_OK
                        : ANYS_HOST_FAIL(ANYS_ERROR_DEVICE_FAULT,
                                         "the device has faulted (CUresult %d)", (int)result));
}

/* Not cuLaunchHostFunc, whose function is dropped after a fault. */
static anys_status add_callback(const cuda_context *context, CUstream stream,
                                anys_host_call *copy) {
    CUDA_RETURN(context, CUDA_BOTH, CU(cuStreamAddCallback, stream, run_callback, copy, 0));
}

static anys_status call_host(void *context, void *stream, const anys_host_call *call) {
    anys_host_call *copy = malloc(sizeof *copy);
    if (!copy)
        return ANYS_HOST_NO_MEMORY();
    *copy = *call;
    anys_status status = add_callback(context, stream, copy);
    if (status < 0)
        free(copy);
    return status;
}

/* Never CU_EVENT_BLOCKING_SYNC: the core does the sleeping, and that flag makes a record dearer. */
static anys_status create_event(void *context, uint32_t flags, void *event) {
    CUDA_RETURN(context, CUDA_BOTH,
                CU(cuEventCreate, event, flags & ANYS_EVENT_TIMING ? 0 : CU_EVENT_DISABLE_TIMING));
}

static void destroy_event(void *context, void *event) {
    cuda_scope scope;
    cuda_enter(context, CUDA_BOTH, &scope);
    cuda_leave(&scope, CU(cuEventDestroy, handle_of(event)));
}

static anys_status record_event(void *context, void *event, uint32_t flags, void *stream) {
    CUDA_RETURN(context, cuda_needs_of(stream), CU(cuEventRecord, handle_of(event), stream));
}

static anys_status query_event(void *context, void *event) {
    CUDA_RETURN(context, CUDA_RELAXED, CU(cuEventQuery, handle_of(event)));
}

static anys_status elapsed(void *context, void *start, void *end, double *milliseconds) {
    float narrow = 0;
    CUresult result = driver.cuEventElapsedTime(&narrow, handle_of(start), handle_of(end));
    *milliseconds = narrow;
    /* The core has ruled this out, unless other code made or records the events. */
    if (result == CUDA_ERROR_INVALID_HANDLE)
        return ANYS_HOST_FAIL(ANYS_ERROR_NOT_RECORDED,
                              "a native event was never recorded, or was made without timing "
                              "(CUDA_ERROR_INVALID_HANDLE, 400)");
    return cuda_status(result, "cuEventElapsedTime");
}

static anys_status export_event(void *context, void *event, void **native) {
    *native = handle_of(event);
    return ANYS_OK;
}

static anys_status import_event(void *context, void *native, uint32_t flags, void *event) {
    *(CUevent *)event = native;
    return ANYS_OK;
}

static anys_status record_external(void *context, void *event, void *stream) {
    CUDA_RETURN(context, CUDA_CURRENT,
                CU(cuEventRecordWithFlags, handle_of(event), stream, CU_EVENT_RECORD_EXTERNAL));
}

static anys_status wait_external(void *context, void *stream, void *event) {
    CUDA_RETURN(context, CUDA_CURRENT,
                CU(cuStreamWaitEvent, stream, handle_of(event), CU_EVENT_WAIT_EXTERNAL));
}

static anys_status create_shared(CUevent *event, CUipcEventHandle *handle) {
    ANYS_TRY(CU(cuEventCreate, event, CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS));
    anys_status status = CU(cuIpcGetEventHandle, handle, *event);
    if (status < 0)
        driver.cuEventDestroy(*event);
    return status;
}

static anys_status share_event(void *context, void *event, void *handle) {
    CUDA_RETURN(context, CUDA_BOTH, create_shared(event, handle));
}

static anys_status open_event(void *context, void *event, void *handle) {
    CUDA_RETURN(context, CUDA_BOTH, CU(cuIpcOpenEventHandle, event, *(CUipcEventHandle *)handle));
}

static anys_status create_hold(void *context, void **hold) {
    return anys_hold_word_take(&((cuda_context *)context)->holds, cuda_allocate, context, hold);
}

static anys_status hold_stream(void *context, void *stream, void *hold) {
    anys_hold_word_close(hold);
    CUDA_RETURN(context, CUDA_CURRENT,
                CU(cuStreamWaitValue32, stream, (CUdeviceptr)hold, ANYS_HOLD_OPEN,
                   CU_STREAM_WAIT_VALUE_GEQ));
}

static const anys_backend_vtable vtable = {
    .size = sizeof vtable,
    .name = "cuda",
    .flags = ANYS_BACKEND_GPU | ANYS_BACKEND_DEFAULT_STREAMS,
    .event_size = sizeof(CUevent),
    .open = cuda_open,
    .device_describe = cuda_describe,
    .device_current = cuda_current_device,
    .context_open = cuda_open_context,
    .context_alive = cuda_context_alive,
    .context_make_current = cuda_make_current,
    .context_priorities = cuda_priorities,
    .context_native = cuda_native,
    .context_synchronize = cuda_synchronize,
    .stream_create = create_stream,
    .stream_destroy = destroy_stream,
    .stream_wrap = wrap_stream,
    .stream_capturing = is_capturing,
    .stream_query = query_stream,
    .stream_wait = wait_event,
    .stream_call = call_host,
    .stream_copy = cuda_copy,
    .stream_fill = cuda_fill,
    .event_create = create_event,
    .event_destroy = destroy_event,
    .event_record = record_event,
    .event_query = query_event,
    .event_elapsed = elapsed,
    .event_export = export_event,
    .event_import = import_event,
    .memory_allocate = cuda_allocate,
    .memory_free = cuda_free,
    .memory_register = cuda_register,
    .memory_unregister = cuda_unregister,
    .memory_usage = cuda_usage,
    .module_load = cuda_load,
    .module_unload = cuda_unload,
    .module_kernel = cuda_find_kernel,
    .stream_launch = cuda_launch,
    .hold_create = create_hold,
    .stream_hold = hold_stream,
    .hold_open = anys_hold_word_open,
    .stream_launch_empty = cuda_launch_empty,
    .event_record_external = record_external,
    .stream_wait_external = wait_external,
    .event_share = share_event,
    .event_open = open_event,
};

const anys_backend_vtable *anys_backend_entry(uint32_t abi, const anys_backend_host *host) {
    return anys_host_greet(abi, host, &vtable);
}
