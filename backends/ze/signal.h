/* A signal is a native event with counted references, from a context's stock.
 *
 * A pooled event is a flag that a queued wait reads when it runs, so resetting it early hangs that
 * wait or ties it to a later record. Hence a signal returns to the stock only once it is reached
 * and has no references, and each wait holds one until its own stream has passed it. */
#ifndef ANYS_BACKENDS_ZE_SIGNAL_H
#define ANYS_BACKENDS_ZE_SIGNAL_H

#include "backends/ze/loader.h"
#include "support/lock.h"
#include "support/refs.h"

#define XPU_BATCH 256
#define XPU_UNSTAMPED UINT64_MAX

typedef struct xpu_context xpu_context;

typedef enum xpu_signal_kind {
    XPU_MARK,  /* signalled by a list; counter-based where the driver can */
    XPU_STAMP, /* the same, with a cell for a timestamp */
    /* Signalled by the host, which Intel's driver refuses for one that a list ever signalled. */
    XPU_GATE,
    XPU_SIGNAL_KINDS
} xpu_signal_kind;

typedef struct xpu_signal {
    ze_event_handle_t event;
    xpu_context *context;
    struct xpu_signal *next;
    struct xpu_signal *awaited;  /* a reference, dropped once this one is reached */
    _Atomic uint64_t *cell;      /* host memory that the device writes */
    _Atomic uint64_t not_before; /* the latest host time at which the cell was still unstamped */
    anys_refs refs;
    uint8_t kind;
    bool counter_based;
    bool used;          /* it has been, or will be, signalled */
    bool exported;      /* its event is to be destroyed, not reused */
    atomic_bool closed; /* a gate that is yet to be opened */
} xpu_signal;

typedef struct xpu_batch {
    struct xpu_batch *next;
    ze_event_pool_handle_t pool; /* NULL if counter-based */
    xpu_signal signals[XPU_BATCH];
} xpu_batch;

/* Zero is empty. It keeps what it has made, which is at most about twice the peak in use. */
typedef struct xpu_stock {
    anys_lock lock;
    xpu_signal *spare[XPU_SIGNAL_KINDS];
    xpu_signal *retired; /* without references, but perhaps not reached */
    size_t retired_count, sweep_at;
    _Atomic(xpu_batch *) batches[XPU_SIGNAL_KINDS];

    anys_job observer; /* see timing.c */
    atomic_uint observer_state;
} xpu_stock;

anys_status xpu_counter_event_create(ze_context_handle_t context, ze_device_handle_t device,
                                     ze_event_handle_t *event);

/* `extension` is the pool's pNext. */
anys_status xpu_pool_create(const xpu_context *context, const void *extension, uint32_t count,
                            ze_event_pool_handle_t *pool);
anys_status xpu_pooled_event_create(ze_event_pool_handle_t pool, uint32_t index,
                                    ze_event_handle_t *event);

/* An unsignalled signal with one reference. */
anys_status xpu_signal_take(xpu_context *context, xpu_signal_kind kind, xpu_signal **signal);

/* Accepts NULL, and calls no driver. */
void xpu_signal_release(xpu_signal *signal);

static inline xpu_signal *xpu_signal_retain(xpu_signal *signal) {
    anys_refs_add(&signal->refs);
    return signal;
}

anys_status xpu_signal_query(const xpu_signal *signal);

/* Notes that a list is about to wait for an unsignalled gate. Fails once the process is exiting. */
anys_status xpu_gate_close(xpu_signal *gate);
/* Never waits. Does nothing unless the gate is closed. */
void xpu_gate_open(xpu_signal *gate);

/* At exit. */
void xpu_stock_open_gates(xpu_stock *stock);

#endif
