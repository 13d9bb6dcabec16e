/* A child process that runs conformance cases, so that no crash or stuck driver can stop the
 * command. The parent must not have touched a driver. */
#ifndef ANYS_CLI_EXAMINER_H
#define ANYS_CLI_EXAMINER_H

#include "conformance/conformance.h"

#include <sys/types.h>

typedef struct examiner {
    const char *device;                  /* its name, or NULL for the default */
    uint64_t timeout_ns;                 /* for one case */
    void (*opened)(anys_device *device); /* optional; runs in the child */
    pid_t child;                         /* 0 if there is none */
    int channel;
} examiner;

/* Each of these returns in bounded time. A failure ends the child, whose device may be ruined. */

/* Starts a child, which opens the device. */
conformance_result examiner_start(examiner *exam);
conformance_result examiner_run(examiner *exam, const conformance_case *which);
/* Lets the child exit, which it must do cleanly. */
conformance_result examiner_finish(examiner *exam);

#endif
