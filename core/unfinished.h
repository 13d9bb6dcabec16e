/* Saying what unfinished work waits for. */
#ifndef ANYS_CORE_UNFINISHED_H
#define ANYS_CORE_UNFINISHED_H

#include "core/thread.h"

/* A place in a stream's order. The stream may be gone, and its id is 0 if we did not record. */
typedef struct anys_place {
    anys_context *context;
    uint64_t stream_id, position;
} anys_place;

/* Adds the chain of waits that holds `place` back to the noted cause. Calls the driver only to
 * query events. */
void anys_note_waits(anys_place place);

/* The same, and names the stream of `place` too. */
void anys_note_stream_and_waits(anys_place place);

#endif
