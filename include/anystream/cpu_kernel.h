/* For writing the CPU backend's kernels. Build them into a shared object, which needs no link to
 * the library:
 *
 *     ANYS_CPU_KERNEL(twice) {
 *         float *values = *(float *const *)arguments[0];
 *         size_t first = (size_t)block->index[0] * block->threads[0];
 *         for (size_t i = first; i < first + block->threads[0]; i++)
 *             values[i] *= 2;
 *     }
 */
#ifndef ANYSTREAM_CPU_KERNEL_H
#define ANYSTREAM_CPU_KERNEL_H

#include <anystream/base.h>

/* A kernel is called once for each block, in no promised order, and does all its threads' work. */
typedef struct anys_cpu_block {
    size_t size;
    uint32_t index[3];   /* this block's place in the grid */
    uint32_t grid[3];    /* the launch's blocks */
    uint32_t threads[3]; /* the launch's threads in a block */
    uint32_t shared_bytes;
    void *shared; /* uninitialised scratch memory */
} anys_cpu_block;

/* `arguments` holds the address of each value. */
typedef void anys_cpu_kernel(const anys_cpu_block *block, const void *const *arguments);

#define ANYS_CPU_KERNEL(name)      \
    ANYS_API anys_cpu_kernel name; \
    void name(const anys_cpu_block *block, const void *const *arguments)

#endif
