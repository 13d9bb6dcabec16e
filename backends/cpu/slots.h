/* The slots that cpu.c takes from the backend's other files. */
#ifndef ANYS_BACKENDS_CPU_SLOTS_H
#define ANYS_BACKENDS_CPU_SLOTS_H

#include "backends/common/host.h"

uint64_t anys_cpu_memory_bytes(void);
anys_status anys_cpu_allocate(void *context, uint32_t kind, size_t bytes, void **pointer);
anys_status anys_cpu_free(void *context, uint32_t kind, void *pointer);
anys_status anys_cpu_register(void *context, void *pointer, size_t bytes);
anys_status anys_cpu_unregister(void *context, void *pointer);
anys_status anys_cpu_usage(void *context, uint64_t *free_bytes, uint64_t *total_bytes);
anys_status anys_cpu_copy(void *context, void *stream, void *to, const void *from, size_t bytes);
anys_status anys_cpu_fill(void *context, void *stream, void *to, const void *pattern,
                          size_t pattern_bytes, size_t bytes);

anys_status anys_cpu_load(void *context, const void *image, size_t bytes, void **module);
anys_status anys_cpu_unload(void *context, void *module);
anys_status anys_cpu_find_kernel(void *context, void *module, const char *name,
                                 anys_backend_kernel_info *info);
anys_status anys_cpu_launch(void *context, void *stream, void *kernel, const anys_launch *launch);

#endif
