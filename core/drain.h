/* Waiting for all of a device's work. */
#ifndef ANYS_CORE_DRAIN_H
#define ANYS_CORE_DRAIN_H

#include "core/context.h"

/* Waits for the work queued so far on the streams that we know, but for those being captured.
 * `background` is for a library thread. */
anys_status anys_drain(anys_context *home, bool background);

#endif
