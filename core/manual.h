/* Events that the host signals. The recording is reached from the start, and its verdict waits for
 * the signal. */
#ifndef ANYS_CORE_MANUAL_H
#define ANYS_CORE_MANUAL_H

#include "core/event.h"

/* For the event's last release. */
void anys_manual_abandon(anys_event *event);

#endif
