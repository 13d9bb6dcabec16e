/* Holds, which stop a stream until the host opens them. Needs ANYS_CAPABILITY_HOLDS. */
#ifndef ANYS_CORE_HOLD_H
#define ANYS_CORE_HOLD_H

#include "core/stream.h"

typedef struct anys_hold anys_hold;

/* A hold for the streams of one context. */
anys_status anys_hold_take(anys_context *context, anys_hold **hold);

/* Later work on the stream waits until the hold is opened. The last stream that it held must have
 * passed it. */
anys_status anys_hold_close(anys_hold *hold, anys_stream *stream);

/* Works even while other threads are stuck in the driver. */
void anys_hold_open(anys_hold *hold);

/* A hold is reused once both of these have been called, in either order. The first notes how to
 * tell that `stream` has passed it, and can block in the driver; the second is for an open hold. */
void anys_hold_mark(anys_hold *hold, anys_stream *stream);
void anys_hold_give(anys_hold *hold);

#endif
