/* What the plugin's files take from each other: a few helpers, then the slots. */
#ifndef ANYS_BACKENDS_HIP_SLOTS_H
#define ANYS_BACKENDS_HIP_SLOTS_H

#include "backends/hip/runtime.h"

#define HIP_TARGET_BYTES 256

/* The device's target ID, such as "gfx90a:sramecc+:xnack-". */
anys_status hip_target(int device, char target[HIP_TARGET_BYTES]);

/* Waits for every stream of the current device, without ruining a capture. */
anys_status hip_await_all_streams(void);

/* Refuses a launch or a hold that an early runtime would get wrong. */
anys_status hip_admit_kernel(void *context, hipStream_t stream);

/* An allocation's id is never reused, where its address is. */
anys_status hip_allocation_id(void *memory, uint64_t *id);

anys_status hip_describe(uint32_t index, anys_device_properties *properties);
anys_status hip_current_device(uint32_t *index);
anys_status hip_open_context(uint32_t index, void **context);
bool hip_context_alive(void *context);
anys_status hip_make_current(void *context);
anys_status hip_priorities(void *context, int32_t *most_urgent, int32_t *least_urgent);
anys_status hip_native(void *context, uint32_t kind, void **native);
anys_status hip_synchronize(void *context);

anys_status hip_call_host(void *context, void *stream, const anys_host_call *call);

anys_status hip_create_event(void *context, uint32_t flags, void *storage);
void hip_destroy_event(void *context, void *storage);
anys_status hip_record_event(void *context, void *storage, uint32_t flags, void *stream);
anys_status hip_query_event(void *context, void *storage);
anys_status hip_wait_event(void *context, void *stream, void *event_context, void *event);
anys_status hip_elapsed(void *context, void *start, void *end, double *milliseconds);
anys_status hip_export_event(void *context, void *storage, void **native);
anys_status hip_import_event(void *context, void *native, uint32_t flags, void *storage);

anys_status hip_is_capturing(void *context, void *stream, bool *capturing);
anys_status hip_record_external(void *context, void *event, void *stream);
anys_status hip_wait_external(void *context, void *stream, void *event);

anys_status hip_allocate(void *context, uint32_t kind, size_t bytes, void **pointer);
anys_status hip_free(void *context, uint32_t kind, void *pointer);
anys_status hip_register(void *context, void *pointer, size_t bytes);
anys_status hip_unregister(void *context, void *pointer);
anys_status hip_usage(void *context, uint64_t *free_bytes, uint64_t *total_bytes);
anys_status hip_copy(void *context, void *stream, void *to, const void *from, size_t bytes);
anys_status hip_fill(void *context, void *stream, void *to, const void *pattern,
                     size_t pattern_bytes, size_t bytes);

anys_status hip_load(void *context, const void *image, size_t bytes, void **module);
anys_status hip_unload(void *context, void *module);
anys_status hip_find_kernel(void *context, void *module, const char *name,
                            anys_backend_kernel_info *info);
anys_status hip_launch(void *context, void *stream, void *kernel, const anys_launch *launch);

#endif
