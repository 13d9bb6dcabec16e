/* Learning that recordings have ended, without a thread for each.
 *
 * A recording *ends* when it completes or fails; its outcome is what anys_event_query then returns.
 * Every call here keeps the recording that is current when it is made, takes events of any mix of
 * backends, and refuses one that was recorded in a graph capture with ANYS_ERROR_CAPTURING.
 *
 * ANYS_ERROR_TIMEOUT is never an outcome: work that fails with it gives ANYS_ERROR_EXPIRED. */
#ifndef ANYSTREAM_NOTIFY_H
#define ANYSTREAM_NOTIFY_H

#include <anystream/status.h>

/* How many of these can be pending in a process: notifications, port watches, manual events with a
 * timeout, and stream waits that need a hold. One more is ANYS_ERROR_OUT_OF_MEMORY. */
#define ANYS_MAX_WATCHES 1000000

/* Runs `done` once with the outcome: never inline, on a library thread, in recording order within
 * a stream, and with anys_last_error set if it is a failure. If this call fails, `done` never runs,
 * and at exit it may not.
 *
 * It does not stall the stream, so it may run after a synchronize has returned. It may call this
 * API. A slow one holds up its own stream's later notifications; other streams' are handed to
 * another thread within about 1 ms. Those of pinned events are in no order. */
ANYS_API anys_status anys_event_notify(anys_event *event,
                                       void (*done)(anys_status status, void *user), void *user);

/* A watchdog: the same, but if the recording is still pending after `timeout_ns`, `done` runs then
 * instead, with ANYS_ERROR_TIMEOUT and a last error that names the stream and its label. Neither a
 * stuck driver nor a slow notification delays that. */
ANYS_API anys_status anys_event_notify_within(anys_event *event, uint64_t timeout_ns,
                                              void (*done)(anys_status status, void *user),
                                              void *user);

/* Blocks until one of `count` events, at least 1, has ended, and gives its index and outcome, with
 * anys_last_error set if that is a failure. Of several, it gives any one. ANYS_ERROR_TIMEOUT if
 * none ends in time, and ANYS_ERROR_INVALID_ARGUMENT if `count` is 0. */
ANYS_API anys_status anys_event_wait_any(anys_event *const *events, size_t count,
                                         uint64_t timeout_ns, size_t *index, anys_status *outcome);

/* Blocks until all have ended, and returns ANYS_OK or the failure of the first in the list that
 * failed. ANYS_ERROR_TIMEOUT if one does not end in time. `count` may be 0. Both give
 * ANYS_ERROR_DEADLOCK to a host function that would wait for its own stream. */
ANYS_API anys_status anys_event_wait_all(anys_event *const *events, size_t count,
                                         uint64_t timeout_ns);

/* Has this thread's host waits call `check` at least every 50 ms while they sleep, so that a
 * program can answer Ctrl-C. A failure from it, such as ANYS_ERROR_INTERRUPTED, ends the wait, and
 * changes nothing else. NULL removes it. */
ANYS_API void anys_thread_set_interrupt_check(anys_status (*check)(void *user), void *user);

/* Writes what this thread last set, or NULL, so that a library can put it back afterwards. */
ANYS_API anys_status anys_thread_interrupt_check(anys_status (**check)(void *user), void **user);

/* A port collects outcomes behind one file descriptor, for epoll, libuv or asyncio. */
typedef struct anys_port anys_port;

/* A new port, which the caller releases. */
ANYS_API anys_status anys_port_create(anys_port **port);

/* Accepts NULL. Closes the descriptor, and drops the outcomes not yet taken and those
 * still to come, so their `user` is never handed back. Never blocks. */
ANYS_API void anys_port_release(anys_port *port);

/* Readable while there is an outcome to take. The port owns it: poll it, but do not read or close
 * it. -1 for NULL. */
ANYS_API int32_t anys_port_descriptor(const anys_port *port);

/* Adds the recording's outcome to the port when it ends, or else ANYS_ERROR_TIMEOUT after
 * `timeout_ns`, which ends this watch and leaves the event to be watched again. Outcomes of one
 * stream arrive in recording order, but for timeouts and pinned events. */
ANYS_API anys_status anys_port_watch(anys_port *port, anys_event *event, uint64_t timeout_ns,
                                     void *user);

/* Takes the oldest outcome and its `user`, with anys_last_error set if it is a failure. Never
 * blocks: returns ANYS_PENDING if there is none. */
ANYS_API anys_status anys_port_take(anys_port *port, anys_status *outcome, void **user);

#endif
