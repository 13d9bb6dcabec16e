/* A watch that keeps its outcome for another thread to report. */
#ifndef ANYS_CORE_OUTCOME_H
#define ANYS_CORE_OUTCOME_H

#include "core/watcher.h"

typedef struct anys_outcome {
    anys_watch watch;
    /* Runs on the watcher once the outcome is known. */
    void (*known)(struct anys_outcome *outcome);
    anys_status status;
    char *cause;
    anys_place place; /* with no context if the event was never recorded */
    uint64_t timeout_ns;
} anys_outcome;

/* `outcome` is zero but for `known`. */
anys_status anys_outcome_watch(anys_outcome *outcome, anys_event *event, uint64_t timeout_ns);

/* Returns the status, as this thread's last error if it is a failure. Only once. */
anys_status anys_outcome_report(anys_outcome *outcome, const char *call);

/* Instead of reporting it. */
void anys_outcome_discard(anys_outcome *outcome);

#endif
