#include "core/disposal.h"

#include "core/drain.h"
#include "core/manual.h"

#define RETRY_NAP_NS ANYS_MILLISECOND
#define MAX_RETRIES 1000

/* A fault has ended all work, and the driver's refusal after one is of no use to the caller. */
static anys_status dispose(anys_disposal *disposal) {
    return anys_context_check_queued(disposal->context, disposal->dispose(disposal));
}

static anys_status drain_in_background(anys_disposal *first) {
    return anys_context_check_queued(first->context, anys_drain(first->context, true));
}

/* There is nobody to tell, so only a failure that lasts may cost the memory. */
static bool persist(anys_status (*step)(anys_disposal *), anys_disposal *disposal,
                    unsigned *retries) {
    for (; !anys_process_exiting(); --*retries) {
        anys_status status = step(disposal);
        if (!anys_may_pass(status) || !*retries)
            return status == ANYS_OK;
        anys_nap(ANYS_SECOND, RETRY_NAP_NS);
    }
    return false;
}

/* One wait serves all that are due. A wait for each would fall further behind a busy device. */
static void dispose_in_background(anys_job *job) {
    anys_context *context = ANYS_OWNER(job, anys_context, disposer);
    anys_process_lock();
    anys_disposal *due = context->disposals;
    context->disposals = NULL;
    anys_process_unlock();

    bool began = anys_background_begin();
    unsigned retries = MAX_RETRIES;
    bool drained =
        began && anys_context_alive(context) && persist(drain_in_background, due, &retries);
    bool excluding = drained && !anys_backend_has(context->backend, ANYS_BACKEND_DRIVERLESS);
    if (excluding)
        anys_manual_exclude();
    for (anys_disposal *disposal = due; disposal; disposal = due) {
        due = disposal->next;
        if (drained)
            persist(dispose, disposal, &retries);
        disposal->forget(disposal);
    }
    if (excluding)
        anys_manual_allow();
    if (began)
        anys_background_end();
}

static anys_status postpone(anys_disposal *disposal) {
    anys_context *context = disposal->context;
    anys_status status = ANYS_OK;
    anys_process_lock();
    if (!context->disposals) {
        context->disposer.run = dispose_in_background;
        status = anys_lane_add(&context->postponed, &context->disposer);
    }
    if (status == ANYS_OK) {
        disposal->next = context->disposals;
        context->disposals = disposal;
    }
    anys_process_unlock();
    return status;
}

anys_status anys_dispose_after_work(anys_disposal *disposal, bool later) {
    anys_context *context = disposal->context;
    if (later || anys_thread_self()->calling.device)
        return postpone(disposal);
    if (anys_context_alive(context)) {
        ANYS_TRY(anys_context_check_queued(context, anys_drain(context, false)));
        ANYS_TRY(dispose(disposal));
    }
    disposal->forget(disposal);
    return ANYS_OK;
}
