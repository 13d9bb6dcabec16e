/* A GPU's driver blocks whoever queues on a full stream, which is a deadlock if the stream is
 * waiting for that thread. So only a few marks may lie behind manual events and blocked host
 * functions at any time. */
#include "trace/mark.h"

#include "core/manual.h"
#include "core/record.h"
#include "support/prefetch.h"

/* A CUDA queue holds 1,024 operations, but only 56 changes between host functions and other work.
 */
#define MAX_HELD 32

static struct held {
    anys_lock lock; /* held across queries, which never block */
    size_t next;
    anys_recording *marks[MAX_HELD];
} held;

static bool may_await_the_host(anys_stream *stream, anys_mark_kind kind) {
    const anys_backend *backend = stream->context->backend;
    if (kind == ANYS_MARK_END || anys_backend_has(backend, ANYS_BACKEND_DRIVERLESS))
        return false;
    /* A host function that is merely queued will most likely return at once. */
    if (kind == ANYS_MARK_PLAIN && !anys_manual_any_pending() && !atomic_load(&backend->calling))
        return false;
    return anys_stream_verdict_pending(stream);
}

/* One whose mark has been reached, or NULL. Places are tried in turn, so that the marks of a stream
 * that is stuck keep only their own. */
static anys_recording **find_place(void) {
    anys_lock_acquire(&held.lock);
    anys_recording **place = &held.marks[held.next++ % MAX_HELD];
    bool taken = *place && anys_recording_reach(*place) == ANYS_PENDING;
    anys_lock_release(&held.lock);
    return taken ? NULL : place;
}

static void replace(anys_recording **place, anys_recording *mark) {
    anys_lock_acquire(&held.lock);
    anys_recording *replaced = *place;
    *place = mark;
    anys_lock_release(&held.lock);
    anys_recording_release(replaced);
}

anys_status anys_mark(anys_stream *stream, anys_mark_kind kind, anys_recording **mark) {
    ANYS_TRY(anys_stream_refuse_capturing(stream));
    anys_recording **place = NULL;
    if (may_await_the_host(stream, kind) && !(place = find_place()))
        return ANYS_ERROR_OUT_OF_MEMORY;
    ANYS_TRY(anys_record_marker(stream, ANYS_EVENT_TIMING, mark));
    /* The writer had the next one last. */
    anys_prefetch_to_write(anys_thread_self()->caches[(*mark)->pool->cache_index].first);
    if (place)
        replace(place, anys_recording_retain(*mark));
    return ANYS_OK;
}

void anys_marks_forget(void) {
    for (size_t i = 0; i < MAX_HELD; i++)
        replace(&held.marks[i], NULL);
}

void anys_marks_after_fork(void) {
    held = (struct held){0};
}
