/* The kernel for the Level Zero backend. */
#include "advance.h"

kernel void advance(global uint *values, uint rounds) {
    uint value = values[get_global_id(0)];
    for (; rounds; rounds--)
        value = value * MULTIPLIER + INCREMENT;
    values[get_global_id(0)] = value;
}
