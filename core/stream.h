/* Streams. */
#ifndef ANYS_CORE_STREAM_H
#define ANYS_CORE_STREAM_H

#include "core/awaited.h"
#include "core/context.h"
#include "core/process.h"
#include "core/verdict.h"

#include <anystream/stream.h>

typedef enum anys_stream_kind {
    ANYS_STREAM_OWNED,   /* becomes spare when released, and is revived under a new id */
    ANYS_STREAM_WRAPPED, /* freed when released */
    ANYS_STREAM_DEFAULT  /* never freed, so not counted */
} anys_stream_kind;

#define ANYS_KEEPER (UINT64_C(1) << 32)

struct anys_stream {
    anys_context *context;
    void *native;
    anys_device *device;
    uint64_t id;
    anys_stream_key key;
    atomic_bool touched; /* we may have queued work since it was last found idle */
    atomic_bool
        worked; /* we have queued more than records and waits since the timer cleared this */
    atomic_bool exposed;    /* other code knows the handle */
    atomic_bool handed_out; /* the same, since it was last revived */
    atomic_bool capturable; /* it is exposed, or has waited for what may be in a capture */
    atomic_bool announced;  /* a user has had it under this id, so observers may know it */
    atomic_bool left_idle;  /* it has been found idle since its last release */
    anys_stream_kind kind;
    int32_t priority;
    _Atomic uint64_t refs; /* its users', plus ANYS_KEEPER for each that is only kept */
    char *label;
    _Atomic uint64_t position; /* of its latest record */

    _Atomic uint64_t open_ranges;
    anys_awaited awaited;

    anys_lock order; /* guards the verdict; never held across a call that can block */
    _Atomic(anys_verdict *) verdict;
    bool run_open; /* the verdict is a run of calls that more can join */
    uint64_t run_calls;

    anys_lane markers; /* records for timed waits */

    /* Under the roster's lock. */
    LIST_ENTRY(anys_stream) among_all, in_id_bucket;
    TAILQ_ENTRY(anys_stream) among_spare;
    atomic_uint borrowers; /* also read without it */
    atomic_bool helped;    /* `markers` has been used */
};

static inline bool anys_stream_is_another_threads(const anys_stream *stream) {
    return stream->key.thread_serial && stream->key.thread_serial != anys_thread_self()->serial;
}

static inline anys_status anys_stream_admit_here(const anys_stream *stream) {
    ANYS_REQUIRE(stream);
    if (stream->id <= anys_stream_ids.inherited)
        return ANYS_FAIL_INHERITED("stream");
    if (anys_stream_is_another_threads(stream))
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "it is another thread's per-thread stream");
    return ANYS_OK;
}

/* Fails unless this thread may call the driver on the stream. */
static inline anys_status anys_stream_admit(const anys_stream *stream) {
    ANYS_TRY(anys_stream_admit_here(stream));
    return anys_context_admit(stream->context);
}

static inline bool anys_stream_may_have_work(const anys_stream *stream) {
    return atomic_load_explicit(&stream->exposed, memory_order_relaxed) ||
           atomic_load_explicit(&stream->touched, memory_order_relaxed);
}

/* Call before queuing anything. */
static inline void anys_stream_touch(anys_stream *stream) {
    if (!atomic_load_explicit(&stream->touched, memory_order_relaxed))
        atomic_store_explicit(&stream->touched, true, memory_order_relaxed);
}

/* The same, for anything but a record or a wait. */
static inline void anys_stream_add_work(anys_stream *stream) {
    anys_stream_touch(stream);
    if (!atomic_load_explicit(&stream->worked, memory_order_relaxed))
        atomic_store_explicit(&stream->worked, true, memory_order_relaxed);
}

static inline anys_status anys_stream_capturing(const anys_stream *stream, bool *capturing) {
    anys_context *context = stream->context;
    *capturing = false;
    if (!atomic_load_explicit(&stream->capturable, memory_order_relaxed) ||
        !context->vtable->stream_capturing)
        return ANYS_OK;
    return anys_context_check(
        context, context->vtable->stream_capturing(context->native, stream->native, capturing));
}

/* Call before queuing what a capture can hold. The default stream is never captured, but work on it
 * can ruin the capture of another stream, which the backend then reports. */
static inline anys_status anys_stream_prepare_work(anys_stream *stream) {
    bool capturing;
    if (stream->kind == ANYS_STREAM_DEFAULT)
        ANYS_TRY(
            anys_context_check_queued(stream->context, anys_stream_capturing(stream, &capturing)));
    anys_stream_add_work(stream);
    return ANYS_OK;
}

static inline anys_status anys_stream_refuse_capturing(const anys_stream *stream) {
    bool capturing;
    ANYS_TRY(anys_stream_capturing(stream, &capturing));
    return capturing ? ANYS_FAIL(ANYS_ERROR_CAPTURING, "the stream is being captured into a graph")
                     : ANYS_OK;
}

/* The driver's own answer: ANYS_OK if idle, ANYS_PENDING, or a failure. Safe during a capture. */
static inline anys_status anys_stream_native_query(const anys_stream *stream) {
    anys_context *context = stream->context;
    ANYS_TRY(anys_stream_refuse_capturing(stream));
    return anys_context_check(context,
                              context->vtable->stream_query(context->native, stream->native));
}

/* The same for a stream that may only be borrowed, or ANYS_ERROR_TIMEOUT if the driver is stuck. */
anys_status anys_stream_probe(anys_stream *stream, uint64_t timeout_ns);

/* Fails if `text`, which is the caller's `what`, is too long for a label. */
anys_status anys_check_label(const char *text, const char *what);

anys_verdict *anys_stream_seal_verdict(anys_stream *stream);

/* A reference to the verdict on the work queued so far, or NULL if none of it can fail. */
static inline anys_verdict *anys_stream_verdict(anys_stream *stream) {
    return atomic_load_explicit(&stream->verdict, memory_order_relaxed)
               ? anys_stream_seal_verdict(stream)
               : NULL;
}

/* Whether the work queued so far still rests on a host function or a signal. */
static inline bool anys_stream_verdict_pending(anys_stream *stream) {
    anys_verdict *verdict = anys_stream_verdict(stream);
    if (!verdict)
        return false;
    bool pending = anys_verdict_status(verdict) == ANYS_PENDING;
    anys_verdict_release(verdict);
    return pending;
}

/* Later work fails if `awaited` does. */
anys_status anys_stream_inherit(anys_stream *stream, anys_verdict *awaited);

/* Later work is downstream of a wait for another device. */
anys_status anys_stream_cross(anys_stream *stream);

/* A reference that only spares a thread wrapping the stream again. With none but these, a wrapped
 * stream has been given back, and its handle may be dead. The second accepts NULL. */
anys_stream *anys_stream_keep(anys_stream *stream);
void anys_stream_unkeep(anys_stream *stream);

/* The public calls, leaving the last error alone. */
anys_status anys_stream_wrap_unreported(anys_device *device, void *native, anys_stream **stream);
anys_status anys_stream_native_unreported(anys_stream *stream, void **native);
anys_status anys_stream_create_unreported(anys_device *device, const anys_stream_options *given,
                                          anys_stream **stream);

/* anys_stream_call on an admitted stream, unobserved. */
anys_status anys_stream_queue_call(anys_stream *stream, anys_status (*call)(anys_status, void *),
                                   void *user);

/* Later work fails with `failure` and this thread's noted cause. */
anys_status anys_stream_fail(anys_stream *stream, anys_status failure);

void anys_stream_drop_verdict(anys_stream *stream);

/* Forgets the label and failure of a stream that has lost its last reference. */
void anys_stream_clear(anys_stream *stream);

/* Frees a stream that is not listed. An owned one's native stream is the caller's to destroy. */
void anys_stream_free(anys_stream *stream);

anys_status anys_stream_default(anys_context *context, anys_stream **stream);

#endif
