/* The kernels of kernels.h for AMD GPUs. Clang's built-ins stand in for ROCm's headers. */
#include "conformance/kernels/kernels.h"

#define KERNEL extern "C" __attribute__((global)) void
#define THREAD(axis) __builtin_amdgcn_workitem_id_##axis()
#define THREADS(axis) __builtin_amdgcn_workgroup_size_##axis()
#define BLOCK(axis) __builtin_amdgcn_workgroup_id_##axis()
#define BLOCKS(axis) (__builtin_amdgcn_grid_size_##axis() / THREADS(axis))

KERNEL empty() {
}

KERNEL add_value(unsigned *data, unsigned value, unsigned count) {
    unsigned i = BLOCK(x) * THREADS(x) + THREAD(x);
    if (i < count)
        data[i] += value;
}

KERNEL write_place(unsigned *places) {
    unsigned block = (BLOCK(z) * BLOCKS(y) + BLOCK(y)) * BLOCKS(x) + BLOCK(x);
    unsigned thread = (THREAD(z) * THREADS(y) + THREAD(y)) * THREADS(x) + THREAD(x);
    places[block * THREADS(x) * THREADS(y) * THREADS(z) + thread] =
        TEST_PLACE(BLOCK(x), BLOCK(y), BLOCK(z), THREAD(x), THREAD(y), THREAD(z));
}

KERNEL reverse_blocks(unsigned *data) {
    extern __attribute__((shared)) unsigned values[];
    data += BLOCK(x) * THREADS(x);
    values[THREAD(x)] = data[THREAD(x)];
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
    data[THREAD(x)] = values[THREADS(x) - 1 - THREAD(x)];
}

/* Not one of kernels.h: it is only ever refused. */
KERNEL __attribute__((amdgpu_flat_work_group_size(1, 64))) at_most_64_threads() {
}
