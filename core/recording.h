/* A recording is one record of an event: a native event and its outcome. Once it is published only
 * `reached` changes, and only away from ANYS_PENDING, so one seen complete needs no driver again.
 */
#ifndef ANYS_CORE_RECORDING_H
#define ANYS_CORE_RECORDING_H

#include "core/context.h"
#include "core/unfinished.h"
#include "core/verdict.h"

enum {
    ANYS_RECORDING_POOLED,
    ANYS_RECORDING_EXPORTED, /* others know its native event, which is destroyed and not reused */
    ANYS_RECORDING_BORROWED, /* its native event is not ours to destroy */
    ANYS_RECORDING_LOCAL,    /* destroying its native event involves no driver */
    ANYS_RECORDING_MANUAL,   /* it has none, and only its verdict is ever pending */
    ANYS_RECORDING_PINNED    /* shares, and keeps alive, the native event of another */
};

/* Kept small: a million live events are a million of these. */
struct anys_recording {
    anys_refs refs;
    /* ANYS_PENDING, ANYS_OK, ANYS_ERROR_CAPTURING or ANYS_ERROR_DEVICE_FAULT */
    _Atomic int16_t reached;
    _Atomic uint8_t kind;
    atomic_bool passed; /* its verdict was seen to be good, which a later fault does not change */
    anys_pool *pool;
    void *native; /* `storage`, unless it is pinned */
    union {
        anys_verdict *verdict;
        anys_recording *next; /* while it is spare */
    };
    uint64_t stream_id; /* 0 if we did not record it */
    uint64_t position;  /* grows from each record on a stream to the next */
    _Alignas(max_align_t) unsigned char storage[];
};

/* With one reference and zeroed storage. NULL when out of memory. */
anys_recording *anys_recording_allocate(anys_pool *pool, uint8_t kind);

/* A pinned recording of the same native event as `other`. NULL when out of memory. */
anys_recording *anys_recording_pin(anys_recording *other);

static inline anys_context *anys_recording_context(const anys_recording *recording) {
    return recording->pool->context;
}

static inline anys_place anys_recording_place(const anys_recording *recording) {
    return (anys_place){recording->pool ? anys_recording_context(recording) : NULL,
                        recording->stream_id, recording->position};
}

static inline anys_recording *anys_recording_retain(anys_recording *recording) {
    anys_refs_add(&recording->refs);
    return recording;
}

/* A spare recording, perhaps still pending from its last use. The thread must be adopted. */
static inline anys_status anys_recording_take(anys_pool *pool, anys_thread *self,
                                              anys_recording **taken) {
    anys_pool_cache *cache = &self->caches[pool->cache_index];
    if (cache->pool != pool || !cache->count)
        ANYS_TRY(anys_pool_refill(pool, self));
    anys_recording *recording = cache->first;
    cache->first = recording->next;
    cache->count--;
    anys_refs_start(&recording->refs, 1);
    recording->verdict = NULL;
    atomic_store_explicit(&recording->passed, false, memory_order_relaxed);
    *taken = recording;
    return ANYS_OK;
}

/* Accepts NULL. Neither blocks nor calls the driver. */
void anys_recording_release(anys_recording *recording);

/* The same, with the usual case inline. */
static inline void anys_recording_release_on(anys_thread *self, anys_recording *recording) {
    anys_pool_cache *cache = &self->caches[recording->pool->cache_index];
    if (atomic_load_explicit(&recording->refs, memory_order_acquire) != 1 || recording->verdict ||
        atomic_load_explicit(&recording->kind, memory_order_relaxed) != ANYS_RECORDING_POOLED ||
        cache->pool != recording->pool || cache->count == ANYS_MAX_CACHED) {
        anys_recording_release(recording);
        return;
    }
    recording->next = cache->first;
    cache->first = recording;
    cache->count++;
}

/* Caches that the device has reached it, unless someone else can record it again. */
static inline void anys_recording_set_reached(anys_recording *recording) {
    if (atomic_load_explicit(&recording->kind, memory_order_relaxed) != ANYS_RECORDING_PINNED)
        atomic_store_explicit(&recording->reached, ANYS_OK, memory_order_release);
}

/* For a recording that we kept unasked. Once its event is exported, anyone may record it in a
 * capture, which a query would ruin. False for NULL. */
static inline bool anys_recording_can_ask(const anys_recording *recording) {
    return recording && (atomic_load(&recording->kind) != ANYS_RECORDING_EXPORTED ||
                         atomic_load(&recording->reached) != ANYS_PENDING);
}

/* Notes the cause of a negative `reached`, and returns it. */
anys_status anys_recording_unreachable(anys_recording *recording, anys_status reached);

/* Whether the device has got there, whatever the verdict. Asks the driver only if it must. */
static inline anys_status anys_recording_reach(anys_recording *recording) {
    anys_status reached = atomic_load_explicit(&recording->reached, memory_order_acquire);
    if (reached != ANYS_PENDING)
        return reached == ANYS_OK ? ANYS_OK : anys_recording_unreachable(recording, reached);
    anys_context *context = anys_recording_context(recording);
    ANYS_TRY(anys_context_admit(context));
    reached = context->vtable->event_query(context->native, recording->native);
    /* Waiters take a failure for the end of the work, so it must not be a passing one. */
    if (reached < 0 && anys_may_pass(reached))
        reached = context->vtable->event_query(context->native, recording->native);
    if (reached == ANYS_OK)
        anys_recording_set_reached(recording);
    return anys_context_check(context, reached);
}

anys_status anys_recording_judge(anys_recording *recording);

/* ANYS_PENDING, ANYS_OK or its failure. */
static inline anys_status anys_recording_poll(anys_recording *recording) {
    anys_status reached = anys_recording_reach(recording);
    return reached == ANYS_OK && recording->verdict ? anys_recording_judge(recording) : reached;
}

#endif
