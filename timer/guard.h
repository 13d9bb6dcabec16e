/* A hold with a watchdog. Work that synchronizes, frees memory, loads a module or overfills the
 * launch queue blocks behind a hold, so a library thread opens one that stays closed too long. */
#ifndef ANYS_TIMER_GUARD_H
#define ANYS_TIMER_GUARD_H

#include "core/stream.h"

typedef struct anys_guard anys_guard;

anys_status anys_guard_start(anys_stream *stream, anys_guard **guard);

/* The stream must have passed the last hold. */
anys_status anys_guard_close(anys_guard *guard);

/* False if the watchdog had to do it. */
bool anys_guard_open(anys_guard *guard);

/* The hold must be open. */
void anys_guard_stop(anys_guard *guard);

#endif
