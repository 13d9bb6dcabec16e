/* What the process holds, counted while it is at rest. */
#ifndef ANYS_TESTS_SOAK_CENSUS_H
#define ANYS_TESTS_SOAK_CENSUS_H

#include <anystream/anystream.h>

#include <stdbool.h>

typedef enum holding {
    NATIVE_STREAMS,
    NATIVE_EVENTS,
    NATIVE_HOLDS,
    NATIVE_MEMORY,
    NATIVE_MODULES,
    DESCRIPTORS,
    HEAP_KIB,
    RESIDENT_KIB,
    HOLDINGS
} holding;

typedef struct census {
    int64_t counts[HOLDINGS];
} census;

/* Counts what the device's backend makes and destroys from now on, over any driver. Call it before
 * the device's first use. */
void count_native_objects(anys_device *device);

/* Only within a case. */
census take_census(void);

void print_census_heading(void);
void print_census(double seconds, const census *taken);

/* Prints each count that has grown from `warm` by more than pools and caches explain. */
bool stayed_flat(const census *warm, const census *last, size_t threads);

#endif
