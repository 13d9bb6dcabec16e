/* The Level Zero plugin's vtable. */
#include "backends/ze/slots.h"

static const anys_backend_vtable vtable = {
    .size = sizeof vtable,
    .name = "ze",
    .alias = "xpu",
    .flags = ANYS_BACKEND_GPU,
    .event_size = sizeof(xpu_event),
    .open = xpu_open,
    .device_describe = xpu_describe,
    .context_open = xpu_open_context,
    .context_priorities = xpu_priorities,
    .context_native = xpu_native,
    .context_synchronize = xpu_synchronize,
    .stream_create = xpu_create_stream,
    .stream_destroy = xpu_destroy_stream,
    .stream_wrap = xpu_wrap_stream,
    .stream_unwrap = xpu_unwrap_stream,
    .stream_native = xpu_native_stream,
    .stream_query = xpu_query_stream,
    .stream_wait = xpu_wait_event,
    .stream_call = xpu_call_host,
    .stream_copy = xpu_copy,
    .stream_fill = xpu_fill,
    .event_create = xpu_create_event,
    .event_destroy = xpu_destroy_event,
    .event_record = xpu_record_event,
    .event_query = xpu_query_event,
    .event_elapsed = xpu_elapsed,
    .event_export = xpu_export_event,
    .event_import = xpu_import_event,
    .memory_allocate = xpu_allocate,
    .memory_free = xpu_free,
    .memory_register = xpu_register,
    .memory_unregister = xpu_unregister,
    .memory_usage = xpu_usage,
    .module_load = xpu_load,
    .module_unload = xpu_unload,
    .module_kernel = xpu_find_kernel,
    .stream_launch = xpu_launch,
    .hold_create = xpu_create_hold,
    .stream_hold = xpu_hold_stream,
    .hold_open = xpu_open_hold,
};

const anys_backend_vtable *anys_backend_entry(uint32_t abi, const anys_backend_host *host) {
    return anys_host_greet(abi, host, &vtable);
}
