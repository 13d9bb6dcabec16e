/* The kernels of kernels.h for the CPU. */
#include "conformance/kernels/kernels.h"

#include <anystream/cpu_kernel.h>

#define ARGUMENT(type, index) (*(type const *)arguments[index])

ANYS_CPU_KERNEL(empty) {
}

ANYS_CPU_KERNEL(add_value) {
    uint32_t *data = ARGUMENT(uint32_t *, 0);
    uint32_t value = ARGUMENT(uint32_t, 1), count = ARGUMENT(uint32_t, 2);
    size_t first = (size_t)block->index[0] * block->threads[0];
    for (size_t i = first; i < first + block->threads[0] && i < count; i++)
        data[i] += value;
}

ANYS_CPU_KERNEL(write_place) {
    const uint32_t *index = block->index, *grid = block->grid, *threads = block->threads;
    size_t number = ((size_t)index[2] * grid[1] + index[1]) * grid[0] + index[0];
    uint32_t *place = ARGUMENT(uint32_t *, 0) + number * threads[0] * threads[1] * threads[2];
    for (uint32_t z = 0; z < threads[2]; z++)
        for (uint32_t y = 0; y < threads[1]; y++)
            for (uint32_t x = 0; x < threads[0]; x++)
                *place++ = TEST_PLACE(index[0], index[1], index[2], x, y, z);
}

ANYS_CPU_KERNEL(reverse_blocks) {
    size_t count = block->threads[0];
    uint32_t *data = ARGUMENT(uint32_t *, 0) + block->index[0] * count, *shared = block->shared;
    for (size_t i = 0; i < count; i++)
        shared[i] = data[i];
    for (size_t i = 0; i < count; i++)
        data[i] = shared[count - 1 - i];
}
