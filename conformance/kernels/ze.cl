/* The kernels of kernels.h for Level Zero, and two whose parameters the plugin's tests look at. */
#include "conformance/kernels/kernels.h"

kernel void empty(void) {
}

kernel void add_value(global uint *data, uint value, uint count) {
    size_t i = get_global_id(0);
    if (i < count)
        data[i] += value;
}

kernel void write_place(global uint *places) {
    size_t block = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
                   get_group_id(0);
    size_t threads = get_local_size(0) * get_local_size(1) * get_local_size(2);
    places[block * threads + get_local_linear_id()] =
        TEST_PLACE(get_group_id(0), get_group_id(1), get_group_id(2), get_local_id(0),
                   get_local_id(1), get_local_id(2));
}

kernel void reverse_blocks(global uint *data, local uint *shared) {
    shared[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = shared[get_local_size(0) - 1 - get_local_id(0)];
}

typedef struct pair {
    long first, second;
} pair;

kernel void mixed_parameters(global long *out, short small, float3 vector, pair both) {
    *out = small + (long)vector.z + both.second;
}

kernel void local_first(local uint *shared, global uint *data) {
    *data = atomic_inc(shared);
}
