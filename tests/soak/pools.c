#include "tests/soak/pools.h"

#include "conformance/fixtures.h"
#include "core/device.h"
#include "core/recording.h"
#include "tests/soak/census.h"

#include <inttypes.h>
#include <stdio.h>

/* The library's threads return their caches when they end, after a second without work. */
#define PATIENCE_NS (30 * ANYS_SECOND)

static int64_t count_pooled(anys_context *context) {
    int64_t count = 0;
    for (size_t i = 0; i < ANYS_COUNT(context->pools); i++) {
        anys_pool *pool = &context->pools[i];
        anys_lock_acquire(&pool->lock);
        count += pool->spare_count;
        for (const anys_recording *doomed = pool->doomed; doomed; doomed = doomed->next)
            count++;
        anys_lock_release(&pool->lock);
    }
    return count;
}

/* Each hold keeps one. So do the trace's clock, and the few recordings that a thread had retired,
 * and another still named, as it ended. */
void expect_events_pooled(anys_device *device, size_t threads) {
    int64_t few = 4 + 2 * (int64_t)threads, pooled, holds, elsewhere;
    uint64_t start = anys_now();
    do {
        sleep_for(100 * ANYS_MILLISECOND);
        census left = take_census();
        pooled = count_pooled(device->context);
        holds = left.counts[NATIVE_HOLDS];
        elsewhere = left.counts[NATIVE_EVENTS] - pooled - holds;
    } while (elsewhere > few && anys_now() - start < PATIENCE_NS);
    printf("native events at the end: %" PRId64 " pooled, %" PRId64 " with holds, %" PRId64
           " elsewhere\n",
           pooled, holds, elsewhere);
    EXPECT(elsewhere <= few);
}
