#include "core/lent.h"

#include "core/recording.h"

#include <stdlib.h>

typedef struct anys_loan {
    STAILQ_ENTRY(anys_loan) among_loans;
    anys_recording *recording;
} anys_loan;

static _Atomic(anys_context *) lenders, last_faulted;
static _Atomic uint32_t faults;

uint32_t anys_lent_era(void) {
    return atomic_load(&faults) + 1;
}

/* Called locked. A fault shows in any query, so this stops at the first that is pending, and moves
 * it to the back so that it keeps no others listed. */
static void collect(anys_context *context) {
    anys_lent *lent = &context->lent;
    bool faulted = false;
    for (anys_loan *loan;
         !anys_backend_barred(context->backend) && (loan = STAILQ_FIRST(&lent->loans));) {
        STAILQ_REMOVE_HEAD(&lent->loans, among_loans);
        anys_status reached = anys_recording_can_ask(loan->recording)
                                  ? anys_recording_reach(loan->recording)
                                  : ANYS_OK;
        if (reached == ANYS_PENDING) {
            STAILQ_INSERT_TAIL(&lent->loans, loan, among_loans);
            break;
        }
        faulted |= reached == ANYS_ERROR_DEVICE_FAULT;
        anys_recording_release(loan->recording);
        free(loan);
    }
    if (faulted) {
        atomic_store(&last_faulted, context);
        atomic_fetch_add(&faults, 1);
    }
}

anys_status anys_lend(anys_recording *recording) {
    anys_context *context = anys_recording_context(recording);
    anys_lent *lent = &context->lent;
    anys_loan *loan = malloc(sizeof *loan);
    if (!loan)
        return ANYS_FAIL_NO_MEMORY();
    loan->recording = anys_recording_retain(recording);
    anys_lock_acquire(&lent->lock);
    if (!lent->listed) {
        lent->listed = true;
        STAILQ_INIT(&lent->loans);
        lent->next_lender = atomic_load(&lenders);
        while (!atomic_compare_exchange_weak(&lenders, &lent->next_lender, context))
            continue;
    }
    /* Now and then, so that the list stays short in a program that never asks. */
    if (++lent->loans_made % 16 == 0)
        collect(context);
    STAILQ_INSERT_TAIL(&lent->loans, loan, among_loans);
    anys_lock_release(&lent->lock);
    return ANYS_OK;
}

void anys_lent_settle(anys_context *context) {
    anys_lock_acquire(&context->lent.lock);
    collect(context);
    anys_lock_release(&context->lent.lock);
}

anys_status anys_lent_check(uint32_t era) {
    for (anys_context *context = atomic_load(&lenders); context;
         context = context->lent.next_lender)
        anys_lent_settle(context);
    if (era == anys_lent_era())
        return ANYS_OK;
    const anys_context *faulted = atomic_load(&last_faulted);
    anys_context_fault(faulted);
    return ANYS_FAIL(ANYS_ERROR_DEVICE_FAULT,
                     "the work waits on another device, and %s has faulted: %s",
                     faulted->device->name, anys_cause());
}

void anys_lent_after_fork(void) {
    atomic_store(&lenders, NULL);
}
