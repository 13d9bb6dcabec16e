/* Spare recordings, with their native events. Each thread has a small cache in front of a pool. */
#ifndef ANYS_CORE_POOL_H
#define ANYS_CORE_POOL_H

#include "core/thread.h"
#include "support/lock.h"

/* Twice what a thread retires at a time, so that re-recording stays within the cache. */
#define ANYS_MAX_CACHED 64

typedef struct anys_pool {
    anys_context *context;
    uint32_t flags;       /* of its native events */
    uint32_t cache_index; /* in each thread's caches */
    anys_lock lock;
    uint32_t spare_count;
    anys_recording *spare;
    anys_recording *doomed; /* waiting for anys_pool_trim */
    uint32_t doomed_singly; /* of those, by anys_pool_doom */
} anys_pool;

void anys_pool_init(anys_pool *pool, anys_context *context, uint32_t flags);

/* A recording whose native event has never been recorded. */
anys_status anys_pool_create(anys_pool *pool, anys_recording **recording);

/* The slow halves of anys_recording_take and anys_recording_release. */
anys_status anys_pool_refill(anys_pool *pool, anys_thread *self);
void anys_pool_give(anys_recording *recording);

/* Neither blocks nor calls the driver. */
void anys_pool_doom(anys_recording *recording);

bool anys_pool_has_surplus(anys_pool *pool);

/* Destroys the surplus. For library threads. */
void anys_pool_trim(anys_pool *pool);

void anys_pool_caches_flush(anys_thread *self);

#endif
