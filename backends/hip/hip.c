/* HIP's streams and events, and the plugin's vtable. */
#include "backends/hip/slots.h"

typedef struct hip_event {
    hipEvent_t handle;
    bool imported;
    atomic_bool stamped; /* we made it, with timing, and have recorded it */
} hip_event;

static anys_status create_stream(void *context, int32_t priority, void **stream) {
    HIP_RETURN(
        context, HIP_BOTH,
        HIP(hipStreamCreateWithPriority, (hipStream_t *)stream, hipStreamNonBlocking, priority));
}

/* This blocks until the stream drains, which the core has waited for. */
static void destroy_stream(void *context, void *stream) {
    hip_visit visit;
    if (hip_arrive(context, HIP_BOTH, &visit) == ANYS_OK)
        hip_depart(&visit, HIP(hipStreamDestroy, stream));
}

static anys_status wrap_stream(void *context, void *native, anys_backend_wrapped *wrapped) {
    if (hip_needs_of(native))
        return ANYS_OK;
    int priority, device = runtime.hipGetStreamDeviceId(native);
    if (device < 0) {
        (void)runtime.hipGetLastError();
        return ANYS_HOST_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "%p is no live HIP stream", native);
    }
    if (device != ((hip_context *)context)->device)
        return ANYS_HOST_FAIL(ANYS_ERROR_DEVICE_MISMATCH, "the stream %p is of hip:%d", native,
                              device);
    ANYS_TRY(HIP(hipStreamGetPriority, native, &priority));
    wrapped->priority = priority;
    return ANYS_OK;
}

anys_status hip_is_capturing(void *context, void *stream, bool *capturing) {
    hipStreamCaptureStatus state = hipStreamCaptureStatusNone;
    hip_visit visit;
    *capturing = false;
    ANYS_TRY(hip_arrive(context, hip_needs_of(stream), &visit));
    ANYS_TRY(hip_depart(&visit, HIP(hipStreamIsCapturing, stream, &state)));
    *capturing = state != hipStreamCaptureStatusNone;
    return ANYS_OK;
}

/* ROCm 5.2 crashes on the per-thread stream, and runs a kernel instead of capturing it. */
anys_status hip_admit_kernel(void *context, hipStream_t stream) {
    bool capturing;
    if (runtime.since_5_6)
        return ANYS_OK;
    if (stream == hipStreamPerThread)
        return ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED,
                              "launches and holds on the per-thread stream need ROCm 5.6");
    ANYS_TRY(hip_is_capturing(context, stream, &capturing));
    return capturing ? ANYS_HOST_FAIL(ANYS_ERROR_CAPTURING, "capturing a launch needs ROCm 5.6")
                     : ANYS_OK;
}

static anys_status query_stream(void *context, void *stream) {
    HIP_RETURN(context, hip_needs_of(stream) | HIP_RELAXED, HIP(hipStreamQuery, stream));
}

/* Always with timing, for query_event. HIP stamps every record anyway. */
static anys_status create_event(void *context, uint32_t flags, void *storage) {
    hip_event *event = storage;
    HIP_RETURN(context, HIP_ON_DEVICE,
               HIP(hipEventCreateWithFlags, &event->handle, hipEventDefault));
}

static void destroy_event(void *context, void *event) {
    HIP(hipEventDestroy, ((hip_event *)event)->handle);
}

static anys_status record_event(void *context, void *storage, uint32_t flags, void *stream) {
    hip_event *event = storage;
    hip_visit visit;
    ANYS_TRY(hip_arrive(context, hip_needs_of(stream), &visit));
    ANYS_TRY(hip_depart(&visit, HIP(hipEventRecord, event->handle, stream)));
    atomic_store_explicit(&event->stamped, !event->imported, memory_order_release);
    return ANYS_OK;
}

/* hipEventQuery looks at the stream of the last record: it reads one that has been destroyed, and
 * ruins a capture that has begun there since. The time from an event to itself gives the same
 * answer from the event alone. */
static anys_status query_event(void *context, void *storage) {
    hip_event *event = storage;
    float zero;
    if (atomic_load_explicit(&event->stamped, memory_order_acquire))
        return HIP(hipEventElapsedTime, &zero, event->handle, event->handle);
    HIP_RETURN(context, HIP_RELAXED, HIP(hipEventQuery, event->handle));
}

static anys_status queue_wait(void *context, hipStream_t stream, hip_event *event) {
    hipError_t result = runtime.hipStreamWaitEvent(stream, event->handle, 0);
    anys_status status = hip_status(result, "hipStreamWaitEvent");
    if (result != hipErrorStreamCaptureIsolation || !atomic_load(&event->stamped))
        return status;
    /* HIP refuses even a recording that is older than the capture on its stream, and long over. */
    status = query_event(context, event);
    if (status != ANYS_PENDING)
        return status;
    /* The core then waits with a hold. */
    return ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED,
                          "HIP cannot wait for a pending event while the stream that recorded it "
                          "is being captured (hipErrorStreamCaptureIsolation, 905)");
}

static anys_status wait_event(void *context, void *stream, void *event_context, void *event) {
    HIP_RETURN(context, hip_needs_of(stream), queue_wait(event_context, stream, event));
}

static anys_status elapsed(void *context, void *start, void *end, double *milliseconds) {
    const hip_event *first = start, *last = end;
    float between = 0;
    hipError_t result = runtime.hipEventElapsedTime(&between, first->handle, last->handle);
    anys_status status = hip_status(result, "hipEventElapsedTime");
    *milliseconds = between;
    if (result != hipErrorInvalidHandle)
        return status;
    return ANYS_HOST_FAIL(ANYS_ERROR_NOT_RECORDED,
                          "a native event was never recorded, lacks timing or is another device's "
                          "(hipErrorInvalidHandle, 400)");
}

static anys_status export_event(void *context, void *event, void **native) {
    *native = ((hip_event *)event)->handle;
    return ANYS_OK;
}

static anys_status import_event(void *context, void *native, uint32_t flags, void *storage) {
    hip_event *event = storage;
    event->handle = native;
    event->imported = true;
    return ANYS_OK;
}

static anys_status create_hold(void *context, void **hold) {
    return anys_hold_word_take(&((hip_context *)context)->holds, hip_allocate, context, hold);
}

static anys_status hold_stream(void *context, void *stream, void *hold) {
    ANYS_TRY(hip_admit_kernel(context, stream));
    anys_hold_word_close(hold);
    HIP_RETURN(
        context, HIP_ON_DEVICE,
        HIP(hipStreamWaitValue32, stream, hold, ANYS_HOLD_OPEN, hipStreamWaitValueGte, UINT32_MAX));
}

static const anys_backend_vtable vtable = {
    .size = sizeof vtable,
    .name = "hip",
    .alias = "rocm",
    .flags = ANYS_BACKEND_GPU | ANYS_BACKEND_DEFAULT_STREAMS,
    .event_size = sizeof(hip_event),
    .open = hip_open,
    .device_describe = hip_describe,
    .device_current = hip_current_device,
    .context_open = hip_open_context,
    .context_alive = hip_context_alive,
    .context_make_current = hip_make_current,
    .context_priorities = hip_priorities,
    .context_native = hip_native,
    .context_synchronize = hip_synchronize,
    .stream_create = create_stream,
    .stream_destroy = destroy_stream,
    .stream_wrap = wrap_stream,
    .stream_capturing = hip_is_capturing,
    .stream_query = query_stream,
    .stream_wait = wait_event,
    .stream_call = hip_call_host,
    .stream_copy = hip_copy,
    .stream_fill = hip_fill,
    .event_create = create_event,
    .event_destroy = destroy_event,
    .event_record = record_event,
    .event_query = query_event,
    .event_elapsed = elapsed,
    .event_export = export_event,
    .event_import = import_event,
    .memory_allocate = hip_allocate,
    .memory_free = hip_free,
    .memory_register = hip_register,
    .memory_unregister = hip_unregister,
    .memory_usage = hip_usage,
    .module_load = hip_load,
    .module_unload = hip_unload,
    .module_kernel = hip_find_kernel,
    .stream_launch = hip_launch,
    .hold_create = create_hold,
    .stream_hold = hold_stream,
    .hold_open = anys_hold_word_open,
};

const anys_backend_vtable *anys_backend_entry(uint32_t abi, const anys_backend_host *host) {
    return anys_host_greet(abi, host, &vtable);
}
