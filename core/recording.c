#include "core/recording.h"

#include <stdlib.h>

anys_recording *anys_recording_allocate(anys_pool *pool, uint8_t kind) {
    size_t storage = kind == ANYS_RECORDING_PINNED ? 0 : pool->context->vtable->event_size;
    anys_recording *recording = calloc(1, sizeof *recording + storage);
    if (recording)
        *recording = (anys_recording){.refs = 1,
                                      .reached = ANYS_PENDING,
                                      .kind = kind,
                                      .pool = pool,
                                      .native = recording->storage};
    return recording;
}

static anys_recording *native_owner(const anys_recording *recording) {
    return ANYS_OWNER(recording->native, anys_recording, storage);
}

anys_recording *anys_recording_pin(anys_recording *other) {
    anys_recording *pinned = anys_recording_allocate(other->pool, ANYS_RECORDING_PINNED);
    if (pinned)
        pinned->native = anys_recording_retain(native_owner(other))->native;
    return pinned;
}

void anys_recording_release(anys_recording *recording) {
    while (recording && anys_refs_drop(&recording->refs)) {
        if (recording->verdict)
            anys_verdict_release(recording->verdict);
        uint8_t kind = atomic_load_explicit(&recording->kind, memory_order_relaxed);
        anys_recording *owner = kind == ANYS_RECORDING_PINNED ? native_owner(recording) : NULL;
        if (kind == ANYS_RECORDING_LOCAL)
            anys_recording_context(recording)->vtable->event_destroy(NULL, recording->native);
        if (kind == ANYS_RECORDING_POOLED)
            anys_pool_give(recording);
        else if (kind == ANYS_RECORDING_EXPORTED)
            anys_pool_doom(recording);
        else
            free(recording);
        recording = owner;
    }
}

anys_status anys_recording_judge(anys_recording *recording) {
    if (atomic_load_explicit(&recording->passed, memory_order_acquire))
        return ANYS_OK;
    anys_status status = anys_verdict_status(recording->verdict);
    if (status == ANYS_OK)
        atomic_store_explicit(&recording->passed, true, memory_order_release);
    return status;
}

anys_status anys_recording_unreachable(anys_recording *recording, anys_status reached) {
    if (reached == ANYS_ERROR_CAPTURING)
        return ANYS_FAIL(reached, "the event was recorded in a graph capture, so it marks no work");
    return anys_context_fault(anys_recording_context(recording));
}
