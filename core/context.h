/* A context is what a device's objects live in, from its first use until it is reset. A wrapped
 * stream can bring a foreign one, which hangs off the device's own: its *home*. */
#ifndef ANYS_CORE_CONTEXT_H
#define ANYS_CORE_CONTEXT_H

#include "core/device.h"
#include "core/lane.h"
#include "core/lent.h"
#include "core/pool.h"
#include "core/roster.h"

struct anys_context {
    const anys_backend_vtable *vtable;
    void *native;
    anys_backend *backend;
    anys_device *device;
    anys_context *home;
    _Atomic anys_status status;           /* ANYS_OK, or why it can no longer be used */
    _Atomic(anys_context *) next_foreign; /* a list that starts at the home */
    anys_context *before_reset;           /* kept, since old objects point to it */

    _Atomic(char *) fault;        /* the cause, once the device has faulted */
    anys_recording *faulted;      /* stands for every recording made after a fault */
    anys_pool pools[2];           /* without and with timing */
    anys_roster roster;           /* the home's serves all */
    void *allocations;            /* a <search.h> tree, under anys_process_lock */
    struct anys_disposal *strays; /* likewise; those that a failed free could not put back there */
    anys_lent lent;
    STAILQ_HEAD(, anys_hold) spare_holds; /* under anys_process_lock */
    struct anys_timer_state *timer;       /* likewise */

    anys_lane postponed; /* jobs that may wait for the device, or run user code */
    anys_job disposer;
    struct anys_disposal *disposals; /* waiting for `disposer`, under anys_process_lock */
    anys_lane chores;                /* only `tidy` */
    anys_job tidy;
    atomic_bool tidy_due;
};

/* The device's own context: opened at first use, and replaced if the device has been reset. */
anys_status anys_context_get(anys_device *device, anys_context **context);

/* The context for a backend's pointer that is not the home's own. */
anys_status anys_context_foreign(anys_context *home, const anys_backend_vtable *vtable,
                                 void *native, anys_context **context);

anys_status anys_context_refuse(const anys_context *context);

/* Fails unless this thread may call the driver on the context's objects. */
static inline anys_status anys_context_admit(const anys_context *context) {
    if (atomic_load_explicit(&context->status, memory_order_relaxed) == ANYS_OK &&
        !anys_backend_barred(context->backend))
        return ANYS_OK;
    return anys_context_refuse(context);
}

/* Asks the driver, unless the answer is known to be no. */
bool anys_context_alive(anys_context *context);

void anys_context_note_fault(anys_context *context);

/* Passes on a slot's result, remembering a fault. */
static inline anys_status anys_context_check(anys_context *context, anys_status status) {
    if (status == ANYS_ERROR_DEVICE_FAULT)
        anys_context_note_fault(context);
    return status;
}

/* The same for queuing, which succeeds on a faulted device: queries and waits report the fault. */
static inline anys_status anys_context_check_queued(anys_context *context, anys_status status) {
    return anys_context_check(context, status) == ANYS_ERROR_DEVICE_FAULT ? ANYS_OK : status;
}

/* ANYS_ERROR_DEVICE_FAULT with its cause if a fault has been seen, else ANYS_OK. */
anys_status anys_context_fault(const anys_context *context);

/* Has a library thread destroy the surplus of the pools. Never blocks. */
void anys_context_tidy_soon(anys_context *context);

/* The same for any surplus at all, and waits for it. */
void anys_context_tidy_now(anys_context *context);

void anys_context_after_fork(anys_context *home);

#endif
