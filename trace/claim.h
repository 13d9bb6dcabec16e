/* Choosing a trace's file, so that no process of a run overwrites another's. */
#ifndef ANYS_TRACE_CLAIM_H
#define ANYS_TRACE_CLAIM_H

#include <anystream/status.h>

#include <limits.h>
#include <stdbool.h>

typedef struct anys_claim {
    char asked[PATH_MAX]; /* absolute, since a child may start elsewhere */
    char path[PATH_MAX + 32];
    /* Names the processes that inherited one setting of the variable. It stands in the first line
     * of their files. */
    char run[48];
} anys_claim;

anys_status anys_claim_prepare(anys_claim *claim, const char *path, bool by_environment);

/* Locks and empties the file that was asked for. ANYS_PENDING if another process is writing it, or
 * with `spare_run`, if one of this run has. */
anys_status anys_claim_asked(anys_claim *claim, bool spare_run, int *descriptor);

/* The same for a file named after this process. */
anys_status anys_claim_own(anys_claim *claim, int *descriptor);

/* Notes errno as the reason why the file cannot be written. */
anys_status anys_claim_failure(const anys_claim *claim);

#endif
