/* Streams: queues of work that runs in order.
 *
 * A stream fails when its device faults, one of its host functions returns an error, or an event
 * that it waits for fails. Queuing still succeeds and, short of a device fault, the work still
 * runs. Queries, waits and later recordings report the first error once they are reached. */
#ifndef ANYSTREAM_STREAM_H
#define ANYSTREAM_STREAM_H

#include <anystream/status.h>

#define ANYS_MAX_LABEL_BYTES 255
#define ANYS_MAX_SCOPES 4096 /* open on one thread; one more is ANYS_ERROR_INVALID_ARGUMENT */

typedef struct anys_stream_options {
    size_t size;
    const char *label; /* for messages; copied; at most ANYS_MAX_LABEL_BYTES */
    int64_t priority;  /* 0 is normal, lower is more urgent; clamped to the device's range */
} anys_stream_options;

/* A new stream, distinct from every live one and not ordered against the default stream.
 * `options` may be NULL. The caller releases the stream. ANYS_ERROR_INVALID_ARGUMENT if the label
 * is too long. */
ANYS_API anys_status anys_stream_create(anys_device *device, const anys_stream_options *options,
                                        anys_stream **stream);

/* Borrows a vendor's stream, which must stay valid until the last release and is never touched
 * after it. A handle that is already live, one of ours too, gives that same object. The caller
 * releases the stream.
 *
 * Handles 0 and 1 are the device's default stream. On CUDA and HIP, 2 is this thread's per-thread
 * stream, which other threads may only retain and release. Their other calls on it are
 * ANYS_ERROR_INVALID_ARGUMENT.
 *   ANYS_ERROR_DEVICE_MISMATCH  the handle belongs to another device or context
 *   ANYS_ERROR_UNSUPPORTED      the device cannot use such a handle */
ANYS_API anys_status anys_stream_wrap(anys_device *device, void *native, anys_stream **stream);

/* The vendor's handle; 0 for the default stream. Frameworks keep handles that they have seen, so
 * one that we made is never destroyed after this. Once released and idle, it may serve a new
 * stream. */
ANYS_API anys_status anys_stream_native(anys_stream *stream, void **native);

/* Adds a reference and returns `stream`. */
ANYS_API anys_stream *anys_stream_retain(anys_stream *stream);

/* Drops a reference. Accepts NULL, and neither waits for queued work nor loses it. The last
 * release of a wrapped stream only waits out a driver call that the library is making on that
 * handle in another thread, so that the owner can destroy it safely. */
ANYS_API void anys_stream_release(anys_stream *stream);

/* Nonzero, unique in the process and never reused. */
ANYS_API uint64_t anys_stream_id(const anys_stream *stream);
ANYS_API anys_device *anys_stream_device(const anys_stream *stream);
/* The priority after clamping. */
ANYS_API int32_t anys_stream_priority(const anys_stream *stream);
/* "" if there is none. Valid as long as the stream. */
ANYS_API const char *anys_stream_label(const anys_stream *stream);

/* This OS thread's current stream on `device`: a framework's as <anystream/interop.h> says, else
 * the innermost scope's, else the default stream. The caller releases it. */
ANYS_API anys_status anys_stream_current(anys_device *device, anys_stream **stream);

/* Opens a scope in which `stream` is this thread's current stream on its device, in other
 * frameworks too. PyTorch then also makes that device current, as its own stream blocks do. The
 * scope holds a reference until anys_stream_leave or the thread's end. ANYS_ERROR_UNSUPPORTED if a
 * framework cannot take the stream. */
ANYS_API anys_status anys_stream_enter(anys_stream *stream);

/* The same with no scope of its own: it lasts until the innermost one on the device ends,
 * else until the next such call or the thread's end. */
ANYS_API anys_status anys_stream_set_current(anys_stream *stream);

/* Closes this thread's innermost scope on the stream's device. ANYS_ERROR_INVALID_ARGUMENT unless
 * that scope is `stream`'s. If a framework cannot be restored, that is the result, but the scope is
 * closed. */
ANYS_API anys_status anys_stream_leave(anys_stream *stream);

/* Writes 1 if the stream is being captured into a vendor's graph, by anyone, and else 0. The
 * default stream gives ANYS_ERROR_CAPTURING while work on it would ruin another stream's capture.
 */
ANYS_API anys_status anys_stream_is_capturing(anys_stream *stream, uint32_t *capturing);

/* ANYS_PENDING while work is queued, through the native handle too; then ANYS_OK or the stream's
 * failure. ANYS_ERROR_CAPTURING during a capture. Another thread's free or device synchronize can
 * make an idle GPU stream pending for a moment. */
ANYS_API anys_status anys_stream_query(anys_stream *stream);

/* Blocks until the work queued before the call is done, and returns ANYS_OK or the stream's
 * failure. It polls briefly and then sleeps, so a long wait frees the core.
 *   ANYS_ERROR_CAPTURING  the stream is being captured
 *   ANYS_ERROR_DEADLOCK   called from one of this stream's host functions */
ANYS_API anys_status anys_stream_synchronize(anys_stream *stream);

/* The same, but gives up with ANYS_ERROR_TIMEOUT, even if the driver is stuck. For that, a library
 * thread asks a GPU's driver, and gets at least 1 ms to answer. A per-thread stream is out of that
 * thread's reach, so there a stuck driver delays the timeout. */
ANYS_API anys_status anys_stream_synchronize_for(anys_stream *stream, uint64_t timeout_ns);

/* Later work on `stream` waits for the event's current recording, and fails if that fails. The
 * caller does not wait for it. The event may be of any device or backend.
 *   ANYS_ERROR_UNSUPPORTED  it is manual or another backend's, and the device has no holds
 *   ANYS_ERROR_CAPTURING    the stream is being captured, and the event is pending outside that */
ANYS_API anys_status anys_stream_wait_event(anys_stream *stream, anys_event *event);

/* The same, for all work queued on `other` so far. */
ANYS_API anys_status anys_stream_wait_stream(anys_stream *stream, anys_stream *other);

/* Runs `call` in stream order on another thread, exactly once, and passes it the stream's status.
 * Any result but ANYS_OK fails the stream. If this call fails, `call` never runs.
 *
 * On the CPU a blocked function stalls no other stream, as long as the system gives a thread for
 * each; on a GPU it can stall the host functions of others. A function on a GPU's stream must not
 * call that GPU's driver: those of our calls that would are refused with ANYS_ERROR_DEADLOCK.
 * ANYS_ERROR_CAPTURING during a capture. */
ANYS_API anys_status anys_stream_call(anys_stream *stream,
                                      anys_status (*call)(anys_status status, void *user),
                                      void *user);

/* Frees work queued from now on from the failures of work queued so far, whether or not that has
 * run yet. Earlier recordings keep their outcome. A device fault cannot be cleared, and gives
 * ANYS_ERROR_DEVICE_FAULT. */
ANYS_API anys_status anys_stream_clear_error(anys_stream *stream);

#endif
