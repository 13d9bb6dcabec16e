/* Telling a leak of native events from a pool that has met a new peak. */
#ifndef ANYS_TESTS_SOAK_POOLS_H
#define ANYS_TESTS_SOAK_POOLS_H

#include <anystream/anystream.h>

/* The device's native events that wait in its pools. Each thread has a cache in front of those, so
 * this first waits for the library's idle threads to end. Only within a case. */
int64_t count_pooled_events(anys_device *device);

#endif
