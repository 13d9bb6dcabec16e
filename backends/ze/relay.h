/* Runs a stream's host functions in its order. Level Zero's own host functions are not used, since
 * they must not block and are never told that the device is lost. */
#ifndef ANYS_BACKENDS_ZE_RELAY_H
#define ANYS_BACKENDS_ZE_RELAY_H

#include "backends/ze/signal.h"

/* Once `awaited` is reached or its device is lost: runs `call`, then opens `gate`. */
typedef struct xpu_errand {
    xpu_signal *awaited;
    anys_host_call call;
    xpu_signal *gate; /* optional */
    struct xpu_errand *next;
} xpu_errand;

typedef struct xpu_relay xpu_relay;

/* NULL when out of memory. */
xpu_relay *xpu_relay_create(void);

/* Its errands are still done. */
void xpu_relay_release(xpu_relay *relay);

/* Copies the errand and retains its signals. Calls on one relay must not overlap. */
anys_status xpu_relay_add(xpu_relay *relay, const xpu_errand *errand);

#endif
