/* When, on the host's clock, a device reached a timing mark. Only for the trace's writer. */
#ifndef ANYS_TRACE_CLOCK_H
#define ANYS_TRACE_CLOCK_H

#include "core/recording.h"

/* ANYS_PENDING until the time is known; a failure if it never will be. `now_ns` may lag by a few
 * milliseconds. */
anys_status anys_clock_read(anys_recording *mark, uint64_t now_ns, uint64_t *host_ns);

/* A reading may leave a job in the driver, with marks pending until its result is collected. */
bool anys_clocks_busy(void);
void anys_clocks_collect(void);

void anys_clocks_after_fork(void);

#endif
