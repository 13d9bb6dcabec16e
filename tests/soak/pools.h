/* Telling a leak of native events from a pool that has met a new peak. */
#ifndef ANYS_TESTS_SOAK_POOLS_H
#define ANYS_TESTS_SOAK_POOLS_H

#include <anystream/anystream.h>

/* Expects nearly every native event to come back to a pool, once all objects are released and the
 * device is synchronized. Only within a case. */
void expect_events_pooled(anys_device *device, size_t threads);

#endif
