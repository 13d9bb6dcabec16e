/* Modules, and launching their kernels. All of it needs ANYS_CAPABILITY_KERNELS.
 *
 * A module is what the device's own compiler makes: PTX, a cubin or a fatbin for CUDA, a code
 * object for HIP, SPIR-V for Level Zero, and for the CPU a shared object written against
 * <anystream/cpu_kernel.h>. */
#ifndef ANYSTREAM_KERNEL_H
#define ANYSTREAM_KERNEL_H

#include <anystream/status.h>

#define ANYS_MAX_MODULE_BYTES 2147483648U
#define ANYS_MAX_ARGUMENTS 1024
#define ANYS_MAX_ARGUMENT_BYTES 32764 /* of one launch, together */
#define ANYS_MAX_CPU_SHARED_BYTES (16U << 20)

/* Loads a module from bytes, which are copied. The caller unloads it. A GPU's driver may block
 * until the device is idle.
 *   ANYS_ERROR_BAD_MODULE        the device cannot load it; with the compiler's log, if any
 *   ANYS_ERROR_INVALID_ARGUMENT  it is past ANYS_MAX_MODULE_BYTES */
ANYS_API anys_status anys_module_load(anys_device *device, const void *image, size_t bytes,
                                      anys_module **module);

/* The same from a file. ANYS_ERROR_NOT_FOUND if there is none, ANYS_ERROR_IO if it cannot be read.
 */
ANYS_API anys_status anys_module_load_file(anys_device *device, const char *path,
                                           anys_module **module);

/* Waits for queued work as anys_memory_free does, then unloads the module and its kernels. Accepts
 * NULL. */
ANYS_API anys_status anys_module_unload(anys_module *module);

/* The same, but it returns at once, as anys_memory_free_later does. */
ANYS_API anys_status anys_module_unload_later(anys_module *module);

/* A kernel by its symbol's name, or ANYS_ERROR_NOT_FOUND. The module owns it. */
ANYS_API anys_status anys_module_kernel(anys_module *module, const char *name,
                                        anys_kernel **kernel);

typedef struct anys_launch {
    size_t size;
    uint32_t grid[3];      /* blocks along x, y and z; 0 means 1 */
    uint32_t block[3];     /* threads in a block; 0 means 1 */
    uint32_t shared_bytes; /* dynamic shared memory for each block */
    uint32_t argument_count;
    const void *const *arguments; /* the address of each value */
    const size_t *argument_sizes; /* the size of each value */
} anys_launch;

/* Queues a kernel. The arguments are copied before the call returns.
 *   ANYS_ERROR_DEVICE_MISMATCH   the kernel was loaded on another device
 *   ANYS_ERROR_INVALID_ARGUMENT  the shape is beyond the device, or the arguments do not match the
 *                                kernel's parameters (checked where the driver tells them) */
ANYS_API anys_status anys_stream_launch(anys_stream *stream, anys_kernel *kernel,
                                        const anys_launch *launch);

#endif
