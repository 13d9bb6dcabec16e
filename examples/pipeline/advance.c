/* The kernel for the CPU backend. */
#include "advance.h"

#include <anystream/cpu_kernel.h>

ANYS_CPU_KERNEL(advance) {
    uint32_t count = block->threads[0];
    uint32_t *values = *(uint32_t *const *)arguments[0] + (size_t)block->index[0] * count;
    for (uint32_t rounds = *(const uint32_t *)arguments[1]; rounds; rounds--)
        for (uint32_t i = 0; i < count; i++)
            values[i] = values[i] * MULTIPLIER + INCREMENT;
}
