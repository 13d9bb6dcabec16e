/* The figures of one timeline. */
#ifndef ANYS_CLI_TRACE_SUMMARY_H
#define ANYS_CLI_TRACE_SUMMARY_H

#include "overlap.h"

#define LONGEST_WAITS 5

typedef enum span_kind {
    SPAN_WORK,
    SPAN_RANGE,
    SPAN_WAIT /* a stream's wait, or a thread blocked */
} span_kind;

typedef struct span {
    const struct lane *lane;
    char *name;
    span_kind kind;
    uint64_t start_ns, length_ns;
} span;

/* A stream or a host thread. Its innermost open span says whether it is busy or waiting. */
typedef struct lane {
    uint64_t id;
    char *name;
    uint64_t busy_ns, waiting_ns, operations, latest_ns;
    span *open; /* outermost first; in the end, those that never ended */
    size_t depth, capacity;
} lane;

typedef struct summary {
    uint64_t process, lost_records;
    char *program;
    uint64_t start_ns, end_ns; /* of the whole file */
    /* From the first span on any stream to the end of the last: what shares are shares of. */
    uint64_t active_ns;
    uint64_t busy_ns; /* of all streams together */
    overlap overlap;
    lane **lanes; /* threads, and then streams with the busiest first */
    size_t lane_count, stream_count;
    span waits[LONGEST_WAITS]; /* longest first */
    size_t wait_count;
} summary;

/* A span that never ended lasts to the end of the file, or to `ended_ns` if that is later. A
 * failure is explained. Call summary_free in any case. */
bool summary_read(summary *self, const char *path, uint64_t ended_ns);
void summary_free(summary *self);

#endif
