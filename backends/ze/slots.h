/* The slots that ze.c takes from the plugin's other files, besides those of device.h. */
#ifndef ANYS_BACKENDS_ZE_SLOTS_H
#define ANYS_BACKENDS_ZE_SLOTS_H

#include "backends/ze/device.h"
#include "backends/ze/guard.h"

typedef struct xpu_event {
    xpu_signal *signal;                /* its latest record, until it is shared */
    _Atomic(ze_event_handle_t) shared; /* counter-based, and known to other code */
    xpu_guard guard;                   /* for `shared`: records write */
    bool timed;
} xpu_event;

anys_status xpu_create_stream(void *context, int32_t priority, void **stream);
void xpu_destroy_stream(void *context, void *stream);
anys_status xpu_wrap_stream(void *context, void *native, anys_backend_wrapped *wrapped);
void xpu_unwrap_stream(void *context, void *stream);
void *xpu_native_stream(void *context, void *stream);
anys_status xpu_query_stream(void *context, void *stream);
anys_status xpu_call_host(void *context, void *stream, const anys_host_call *call);
anys_status xpu_create_hold(void *context, void **hold);
anys_status xpu_hold_stream(void *context, void *stream, void *hold);
void xpu_open_hold(void *context, void *hold);

anys_status xpu_create_event(void *context, uint32_t flags, void *event);
void xpu_destroy_event(void *context, void *event);
anys_status xpu_record_event(void *context, void *event, uint32_t flags, void *stream);
anys_status xpu_query_event(void *context, void *event);
anys_status xpu_wait_event(void *context, void *stream, void *event_context, void *event);
anys_status xpu_elapsed(void *context, void *start, void *end, double *milliseconds);
anys_status xpu_export_event(void *context, void *event, void **native);
anys_status xpu_import_event(void *context, void *native, uint32_t flags, void *event);

anys_status xpu_allocate(void *context, uint32_t kind, size_t bytes, void **pointer);
anys_status xpu_free(void *context, uint32_t kind, void *pointer);
anys_status xpu_register(void *context, void *pointer, size_t bytes);
anys_status xpu_unregister(void *context, void *pointer);
anys_status xpu_usage(void *context, uint64_t *free_bytes, uint64_t *total_bytes);
anys_status xpu_copy(void *context, void *stream, void *to, const void *from, size_t bytes);
anys_status xpu_fill(void *context, void *stream, void *to, const void *pattern,
                     size_t pattern_bytes, size_t bytes);

/* Refuses memory that the driver knows only in another of the device's contexts. With
 * `host_will_do`, that context's host memory passes, as any host memory does for a copy. */
anys_status xpu_check_reach(const xpu_context *context, const void *pointer, bool host_will_do);

anys_status xpu_load(void *context, const void *image, size_t bytes, void **module);
anys_status xpu_unload(void *context, void *module);
anys_status xpu_find_kernel(void *context, void *module, const char *name,
                            anys_backend_kernel_info *info);
anys_status xpu_launch(void *context, void *stream, void *kernel, const anys_launch *launch);

#endif
