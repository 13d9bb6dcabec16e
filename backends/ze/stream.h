/* A stream is an in-order immediate command list. */
#ifndef ANYS_BACKENDS_ZE_STREAM_H
#define ANYS_BACKENDS_ZE_STREAM_H

#include "backends/ze/device.h"
#include "backends/ze/guard.h"
#include "backends/ze/relay.h"

typedef struct xpu_stream {
    ze_command_list_handle_t list;
    xpu_context *context;
    xpu_relay *relay;
    xpu_guard guard;    /* appends write, since a list has no lock of its own; queries read */
    anys_lock querying; /* Intel's query changes the list too */
    bool touched;       /* we have appended to it */
} xpu_stream;

/* Returns the status of `call`, made with the sole right to append to the stream. */
#define XPU_RETURN_APPEND(stream, call)                               \
    do {                                                              \
        xpu_stream *appending = (stream);                             \
        ANYS_TRY(xpu_device_refuse_lost(appending->context->device)); \
        xpu_guard_write(&appending->guard);                           \
        appending->touched = true;                                    \
        anys_status appended = (call);                                \
        xpu_guard_end_write(&appending->guard);                       \
        return appended;                                              \
    } while (0)

anys_status xpu_list_create(const xpu_context *context, int32_t priority,
                            ze_command_list_handle_t *list);
anys_status xpu_stream_around(xpu_context *context, ze_command_list_handle_t list, void **stream);
/* Leaves the list alone. */
void xpu_stream_free(xpu_stream *stream);

/* These two need the right to append. */

/* Queues a fresh signal, after a wait for `awaited` unless that is NULL. */
anys_status xpu_append_mark(xpu_stream *stream, ze_event_handle_t awaited, xpu_signal **mark);
/* For a signal of the stream's own context. */
anys_status xpu_append_wait(xpu_stream *stream, xpu_signal *signal);

#endif
