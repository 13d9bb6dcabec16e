/* Lanes: the points of one stream or thread, written in order as their times become known. */
#ifndef ANYS_TRACE_LANES_H
#define ANYS_TRACE_LANES_H

#include "core/recording.h"
#include "trace/file.h"

#include <sys/queue.h>

/* Where arrows begin: one record, or the signal of a manual event. */
typedef struct anys_origin {
    uint64_t key; /* the timeline's */
    uint64_t arrow;
    uint64_t ns; /* 0 until it is written */
    uint32_t refs;
    bool placed, lost;
} anys_origin;

/* Accepts NULL. */
void anys_origin_release(anys_origin *origin);

#define ANYS_CLOSE_ALL '!' /* as a phase: ends every open span */

typedef struct anys_point {
    STAILQ_ENTRY(anys_point) in_lane;
    anys_trace_event event; /* with a time of 0, it comes right after the point before it */
    anys_recording *mark;   /* gives the time */
    anys_origin *origin;    /* the one that a moment is, or that an ending wait was for */
} anys_point;

typedef struct anys_trace_lane {
    uint64_t key; /* a stream's id, or the complement of a thread's */
    STAILQ_HEAD(, anys_point) waiting;
    size_t waiting_bytes;
    struct anys_trace_lane *next_waiting;
    bool listed, overflowed, ended;
    uint64_t open_spans, last_ns;
    anys_origin *awaited; /* the timeline's: what the open wait is for */
} anys_trace_lane;

/* Zero but for `file` is one with no lanes. */
typedef struct anys_lanes {
    anys_trace_file *file;
    void *by_key; /* a <search.h> tree */
    anys_trace_lane *recent[64];
    anys_trace_lane *waiting; /* those that have points to write */
    size_t waiting_bytes;
    uint64_t now_ns; /* every note from before this is in */
    uint64_t lost;
    _Atomic uint64_t steps; /* shows other threads that the writer is not stuck */
} anys_lanes;

/* Orders the nodes of a <search.h> tree that begin with a uint64_t. */
int anys_by_first_number(const void *first, const void *second);

/* NULL if there is none. */
anys_trace_lane *anys_lanes_find(anys_lanes *lanes, uint64_t key);

/* `name` is an 'M' event but for its lane. NULL when out of memory. */
anys_trace_lane *anys_lanes_open(anys_lanes *lanes, uint64_t key, anys_trace_event name);

/* Takes over the point's mark and origin. `lane` may be NULL, and the point is then lost. */
void anys_lanes_add(anys_lanes *lanes, anys_trace_lane *lane, anys_point *point);

/* Nothing more will be added. */
void anys_lanes_end(anys_lanes *lanes, anys_trace_lane *lane);

/* After lost notes, which may have been the ends of spans. */
void anys_lanes_close_spans(anys_lanes *lanes);

/* Writes all that can be written now. */
void anys_lanes_advance(anys_lanes *lanes);

/* What has not been written is lost. */
void anys_lanes_free(anys_lanes *lanes);

#endif
