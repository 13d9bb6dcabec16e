/* The kernel of advance.h for HIP. With Clang's built-ins for blockIdx and the like, it needs no
 * ROCm installation to compile. */
#include "advance.h"

extern "C" __attribute__((global)) void advance(unsigned *values, unsigned rounds) {
    values += __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() +
              __builtin_amdgcn_workitem_id_x();
    unsigned value = *values;
    for (; rounds; rounds--)
        value = value * MULTIPLIER + INCREMENT;
    *values = value;
}
