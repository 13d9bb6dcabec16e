/* HIP's streams, and the plugin's vtable. */
#include "backends/hip/event.h"
#include "backends/hip/slots.h"

static anys_status create_stream(void *context, int32_t priority, void **stream) {
    HIP_RETURN(
        context, HIP_BOTH,
        HIP(hipStreamCreateWithPriority, (hipStream_t *)stream, hipStreamNonBlocking, priority));
}

/* This blocks until the stream drains, which the core has waited for. */
static void destroy_stream(void *context, void *stream) {
    hip_visit visit;
    hip_arrive(context, HIP_BOTH, &visit); /* nobody will ask again, so try even if it fails */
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
    .stream_wait = hip_wait_event,
    .stream_call = hip_call_host,
    .stream_copy = hip_copy,
    .stream_fill = hip_fill,
    .event_create = hip_create_event,
    .event_destroy = hip_destroy_event,
    .event_record = hip_record_event,
    .event_query = hip_query_event,
    .event_elapsed = hip_elapsed,
    .event_export = hip_export_event,
    .event_import = hip_import_event,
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
    .event_record_external = hip_record_external,
    .stream_wait_external = hip_wait_external,
};

const anys_backend_vtable *anys_backend_entry(uint32_t abi, const anys_backend_host *host) {
    return anys_host_greet(abi, host, &vtable);
}
