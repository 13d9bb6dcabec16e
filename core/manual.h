/* Events that the host signals. The recording is reached from the start, and its verdict waits for
 * the signal. */
#ifndef ANYS_CORE_MANUAL_H
#define ANYS_CORE_MANUAL_H

#include "core/event.h"

/* For the event's last release. */
void anys_manual_abandon(anys_event *event);

/* A driver's free waits for held streams and blocks records meanwhile, the signaller's too. So a
 * library thread frees only between these, which wait for a moment with no manual event pending. */
void anys_manual_exclude(void);
void anys_manual_allow(void);

bool anys_manual_any_pending(void);

void anys_manual_after_fork(void);

#endif
