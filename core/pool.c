#include "core/pool.h"

#include "core/process.h"
#include "core/recording.h"

#include <stdlib.h>

#define BATCH 32
#define MAX_SPARE 4096

void anys_pool_init(anys_pool *pool, anys_context *context, uint32_t flags) {
    static atomic_uint pools_made;
    *pool = (anys_pool){.context = context,
                        .flags = flags,
                        .cache_index = atomic_fetch_add(&pools_made, 1) % ANYS_POOL_CACHES};
}

static anys_recording *pop(anys_recording **list) {
    anys_recording *recording = *list;
    *list = recording->next;
    return recording;
}

static void push(anys_recording **list, anys_recording *recording) {
    recording->next = *list;
    *list = recording;
}

/* Returns whether the pool now has a surplus. */
static bool spill(anys_pool_cache *cache, uint32_t count) {
    if (!count)
        return false;
    anys_pool *pool = cache->pool;
    anys_lock_acquire(&pool->lock);
    for (uint32_t i = 0; i < count; i++) {
        bool room = pool->spare_count < MAX_SPARE;
        push(room ? &pool->spare : &pool->doomed, pop(&cache->first));
        pool->spare_count += room;
    }
    bool surplus = pool->doomed;
    anys_lock_release(&pool->lock);
    cache->count -= count;
    return surplus;
}

static anys_pool_cache *cache_for(anys_pool *pool, anys_thread *self) {
    anys_pool_cache *cache = &self->caches[pool->cache_index];
    if (cache->pool != pool) {
        spill(cache, cache->count);
        cache->pool = pool;
    }
    return cache;
}

anys_status anys_pool_create(anys_pool *pool, anys_recording **recording) {
    anys_context *context = pool->context;
    anys_recording *created = anys_recording_allocate(pool, ANYS_RECORDING_POOLED);
    if (!created)
        return ANYS_FAIL_NO_MEMORY();
    anys_status status = ANYS_OK;
    if (context->vtable->event_create)
        status = context->vtable->event_create(context->native, pool->flags, created->native);
    if (status < 0)
        free(created);
    else
        *recording = created;
    return anys_context_check(context, status);
}

anys_status anys_pool_refill(anys_pool *pool, anys_thread *self) {
    anys_pool_cache *cache = cache_for(pool, self);
    anys_lock_acquire(&pool->lock);
    for (; pool->spare && cache->count < BATCH; cache->count++, pool->spare_count--)
        push(&cache->first, pop(&pool->spare));
    anys_lock_release(&pool->lock);
    if (!cache->count) {
        anys_recording *created;
        ANYS_TRY(anys_pool_create(pool, &created));
        push(&cache->first, created);
        cache->count++;
    }
    return ANYS_OK;
}

void anys_pool_give(anys_recording *recording) {
    anys_pool *pool = recording->pool;
    anys_thread *self = anys_thread_self();
    /* Nothing would empty the cache of a thread that is not adopted. */
    anys_pool_cache passing = {.pool = pool};
    anys_pool_cache *cache = self->hazards ? cache_for(pool, self) : &passing;
    push(&cache->first, recording);
    if ((++cache->count > ANYS_MAX_CACHED || cache == &passing) &&
        spill(cache, (uint32_t)anys_min(cache->count, BATCH)))
        anys_context_tidy_soon(pool->context);
}

void anys_pool_doom(anys_recording *recording) {
    anys_pool *pool = recording->pool;
    anys_lock_acquire(&pool->lock);
    push(&pool->doomed, recording);
    /* Waking a thread for each would cost several times the event. */
    bool due = ++pool->doomed_singly >= BATCH;
    anys_lock_release(&pool->lock);
    if (due)
        anys_context_tidy_soon(pool->context);
}

bool anys_pool_has_surplus(anys_pool *pool) {
    anys_lock_acquire(&pool->lock);
    bool surplus = pool->doomed;
    anys_lock_release(&pool->lock);
    return surplus;
}

void anys_pool_trim(anys_pool *pool) {
    anys_context *context = pool->context;
    anys_lock_acquire(&pool->lock);
    for (; pool->spare && atomic_load(&context->status) != ANYS_OK; pool->spare_count--)
        push(&pool->doomed, pop(&pool->spare));
    anys_recording *doomed = pool->doomed;
    pool->doomed = NULL;
    pool->doomed_singly = 0;
    anys_lock_release(&pool->lock);

    while (doomed) {
        anys_recording *recording = pop(&doomed);
        if (anys_background_begin()) {
            if (anys_context_alive(context))
                context->vtable->event_destroy(context->native, recording->native);
            anys_background_end();
        }
        free(recording);
    }
}

/* Starts no clean-up: a thread's end is no call, so it must not touch a synchronized device. */
void anys_pool_caches_flush(anys_thread *self) {
    for (size_t i = 0; i < ANYS_POOL_CACHES; i++) {
        spill(&self->caches[i], self->caches[i].count);
        self->caches[i].pool = NULL;
    }
}
