/* The slots that cuda.c takes from the plugin's other files. */
#ifndef ANYS_BACKENDS_CUDA_SLOTS_H
#define ANYS_BACKENDS_CUDA_SLOTS_H

#include "backends/cuda/driver.h"

anys_status cuda_describe(uint32_t index, anys_device_properties *properties);
anys_status cuda_current_device(uint32_t *index);
anys_status cuda_open_context(uint32_t index, void **context);
bool cuda_context_alive(void *context);
anys_status cuda_make_current(void *context);
anys_status cuda_priorities(void *context, int32_t *most_urgent, int32_t *least_urgent);
anys_status cuda_native(void *context, uint32_t kind, void **native);
anys_status cuda_synchronize(void *context);

anys_status cuda_allocate(void *context, uint32_t kind, size_t bytes, void **pointer);
anys_status cuda_free(void *context, uint32_t kind, void *pointer);
anys_status cuda_register(void *context, void *pointer, size_t bytes);
anys_status cuda_unregister(void *context, void *pointer);
anys_status cuda_usage(void *context, uint64_t *free_bytes, uint64_t *total_bytes);
anys_status cuda_copy(void *context, void *stream, void *to, const void *from, size_t bytes);
anys_status cuda_fill(void *context, void *stream, void *to, const void *pattern,
                      size_t pattern_bytes, size_t bytes);

anys_status cuda_load(void *context, const void *image, size_t bytes, void **module);
anys_status cuda_unload(void *context, void *module);
anys_status cuda_find_kernel(void *context, void *module, const char *name,
                             anys_backend_kernel_info *info);
anys_status cuda_launch(void *context, void *stream, void *kernel, const anys_launch *launch);
anys_status cuda_launch_empty(void *context, void *stream, bool batch);

#endif
