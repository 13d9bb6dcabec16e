/* Faults across devices. A driver's own wait says nothing of a fault on the other device, and
 * watching each such wait would slow them all. So a device keeps the recordings that it has *lent*
 * until they are seen reached, and work downstream of any such wait asks about them once it is
 * reached itself. If one has faulted, all that work fails, whichever it waited for. */
#ifndef ANYS_CORE_LENT_H
#define ANYS_CORE_LENT_H

#include "core/thread.h"
#include "support/lock.h"

#include <sys/queue.h>

typedef struct anys_lent {
    anys_lock lock; /* held across queries, which never block */
    STAILQ_HEAD(, anys_loan) loans;
    anys_context *next_lender;
    uint32_t loans_made;
    bool listed;
} anys_lent;

/* Grows with each fault of a lent recording. Never 0. */
uint32_t anys_lent_era(void);

anys_status anys_lend(anys_recording *recording);

/* ANYS_ERROR_DEVICE_FAULT if a lent recording has faulted since `era`. */
anys_status anys_lent_check(uint32_t era);

/* For a device that is idle, so that nothing asks about its recordings after a reset. */
void anys_lent_settle(anys_context *context);

void anys_lent_after_fork(void);

#endif
