/* What each note draws: spans, moments and the arrows between them. */
#ifndef ANYS_TRACE_TIMELINE_H
#define ANYS_TRACE_TIMELINE_H

#include "trace/inbox.h"
#include "trace/lanes.h"

/* Zero but for the lanes' file is an empty one. */
typedef struct anys_timeline {
    anys_lanes lanes;
    void *origins; /* a <search.h> tree of each event's latest */
    uint64_t arrows;
    uint64_t lost_written;
} anys_timeline;

/* Takes over the notes' marks, and writes all that can be written. No later note is from before
 * `now_ns`. */
void anys_timeline_add(anys_timeline *timeline, const anys_notes *notes, uint64_t now_ns);

/* What has not been written is counted as lost. */
void anys_timeline_end(anys_timeline *timeline);

#endif
