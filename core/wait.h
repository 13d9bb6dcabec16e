/* Host waits. */
#ifndef ANYS_CORE_WAIT_H
#define ANYS_CORE_WAIT_H

#include "core/recording.h"

/* A host wait's start and limit. The start is 0 until the wait first needs the clock. */
typedef struct anys_wait {
    uint64_t timeout_ns;
    uint64_t start;
    bool sleep_at_once;
    bool background;     /* a library thread's, which must leave the driver alone at exit */
    uint64_t checked_ns; /* how long it had waited at its last check for an interrupt */
} anys_wait;

/* Call between looks. Fails if the wait should end for a reason other than its timeout. */
anys_status anys_wait_check(anys_wait *wait, uint64_t waited_ns);

anys_status anys_wait_timed_out(const anys_wait *wait);

/* The same, with the chain of waits that holds `place` back. */
anys_status anys_wait_timed_out_at(const anys_wait *wait, anys_place place);

#define ANYS_FAIL_OWN_STREAM() \
    ANYS_FAIL(ANYS_ERROR_DEADLOCK, "a host function cannot wait for its own stream")

/* Blocks until the recording's outcome is known. Calls the driver only to query. */
anys_status anys_recording_wait(anys_recording *recording, const anys_thread *self, anys_wait wait);

#endif
