/* Events: marks in a stream, to wait for and to time.
 *
 * An event is a handle to its latest recording. One never recorded is complete. A wait keeps the
 * recording that was current when it was made, whatever is recorded afterwards.
 *
 * An event that other code can record (exported, imported, external or interprocess) is *pinned*.
 * Every query of it asks the driver, so on a GPU its host waits, notifications and other backends'
 * waits may see a later recording. */
#ifndef ANYSTREAM_EVENT_H
#define ANYSTREAM_EVENT_H

#include <anystream/status.h>

enum {
    ANYS_EVENT_TIMING = 1,       /* for anys_event_elapsed_time; makes a record dearer */
    ANYS_EVENT_BLOCKING = 2,     /* host waits sleep at once instead of polling first */
    ANYS_EVENT_INTERPROCESS = 4, /* for <anystream/ipc.h>; excludes TIMING and EXTERNAL */
    /* In a graph capture, its records and waits are not edges of the graph but steps of each
     * replay, so it can be queried and timed after one. It is pinned, and must outlive the graph.
     */
    ANYS_EVENT_EXTERNAL = 8,
    ANYS_EVENT_MANUAL = 16 /* only reported: the event is from anys_event_create_manual */
};

/* A new event, which the caller releases. Only an interprocess or external one calls the driver.
 * Unknown flags are ANYS_ERROR_INVALID_ARGUMENT, and those that clash or that the device lacks
 * ANYS_ERROR_UNSUPPORTED. */
ANYS_API anys_status anys_event_create(anys_device *device, uint32_t flags, anys_event **event);

/* A pending event that the host ends with anys_event_signal, once, and that cannot be recorded.
 * Streams of any device can wait for it. The caller releases it.
 *
 * A held GPU stream can block its own signaller inside the driver, so after `timeout_ns` the event
 * fails with ANYS_ERROR_EXPIRED. Released unsignalled, it fails with ANYS_ERROR_ABANDONED. */
ANYS_API anys_status anys_event_create_manual(anys_device *device, uint64_t timeout_ns,
                                              anys_event **event);

/* Ends a manual event with `outcome`: ANYS_OK, or a failure for its waiters, who also see the
 * text if it comes straight from anys_fail. Never blocks.
 *   ANYS_ERROR_EXPIRED           its deadline came first
 *   ANYS_ERROR_INVALID_ARGUMENT  it was signalled before, it is not manual, or `outcome` > 0 */
ANYS_API anys_status anys_event_signal(anys_event *event, anys_status outcome);

/* Adds a reference and returns `event`. */
ANYS_API anys_event *anys_event_retain(anys_event *event);

/* Drops a reference. Accepts NULL and never blocks. It disturbs no stream wait or notification, but
 * for a manual event that was not signalled. */
ANYS_API void anys_event_release(anys_event *event);

/* 0 until the first record; from then on unique in the process, stable and never reused. */
ANYS_API uint64_t anys_event_id(const anys_event *event);
ANYS_API anys_device *anys_event_device(const anys_event *event);
ANYS_API uint32_t anys_event_flags(const anys_event *event);

/* Marks the work queued on `stream` so far. An event can be recorded again at any time, and
 * outlives its stream. Does not wait for that work.
 *   ANYS_ERROR_DEVICE_MISMATCH   the stream is of another device
 *   ANYS_ERROR_INVALID_ARGUMENT  the event is manual
 *   ANYS_ERROR_CAPTURING         the event is interprocess, and the stream is being captured */
ANYS_API anys_status anys_event_record(anys_event *event, anys_stream *stream);

/* ANYS_PENDING until the recording is reached; then ANYS_OK or the failure of its stream. Never
 * blocks. ANYS_ERROR_CAPTURING if it was recorded in a graph capture. */
ANYS_API anys_status anys_event_query(anys_event *event);

/* Blocks until the current recording is reached, and returns what a query then would. It polls
 * briefly and then sleeps, so a long wait frees the core. ANYS_ERROR_DEADLOCK if a host function
 * waits for a later recording of its own stream. */
ANYS_API anys_status anys_event_synchronize(anys_event *event);

/* The same, but gives up with ANYS_ERROR_TIMEOUT, even if the driver is stuck in another thread. */
ANYS_API anys_status anys_event_synchronize_for(anys_event *event, uint64_t timeout_ns);

/* The device's time from `start` to `end`; never negative if they were recorded in that order on
 * one stream. Does not wait. The failures, in the order they are checked:
 * ANYS_ERROR_DEVICE_MISMATCH, ANYS_ERROR_TIMING_DISABLED, ANYS_ERROR_NOT_RECORDED,
 * ANYS_ERROR_NOT_READY, then either event's own. */
ANYS_API anys_status anys_event_elapsed_time(anys_event *start, anys_event *end,
                                             double *milliseconds);

/* The vendor's handle, valid until the event's last release. This pins the event for good. A
 * failure, or a capture, of our own last record shows until our next one, whoever records in
 * between. Needs ANYS_CAPABILITY_NATIVE_EVENTS. Level Zero's events carry no time, so there this
 * and anys_event_import refuse ANYS_EVENT_TIMING. ANYS_ERROR_UNSUPPORTED for a manual event. */
ANYS_API anys_status anys_event_export(anys_event *event, void **native);

/* Borrows a vendor's event of `device` as a pinned event, which the caller releases. The handle
 * must stay valid until then, and until its notifications and other backends' waits have ended.
 * Pass ANYS_EVENT_TIMING if it was made with timing. Needs ANYS_CAPABILITY_NATIVE_EVENTS. Flags
 * fail as in anys_event_create, and ANYS_EVENT_INTERPROCESS is ANYS_ERROR_UNSUPPORTED. */
ANYS_API anys_status anys_event_import(anys_device *device, void *native, uint32_t flags,
                                       anys_event **event);

#endif
