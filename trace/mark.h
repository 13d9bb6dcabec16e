/* Timing marks: the records that a trace adds to the program's streams. */
#ifndef ANYS_TRACE_MARK_H
#define ANYS_TRACE_MARK_H

#include "core/recording.h"

typedef enum anys_mark_kind {
    ANYS_MARK_PLAIN,
    ANYS_MARK_BETWEEN_CALLS, /* it would part two host functions */
    ANYS_MARK_END            /* of a span that has begun, so it is never left out */
} anys_mark_kind;

/* ANYS_ERROR_CAPTURING during a capture, and another failure if the mark has to be left out. */
anys_status anys_mark(anys_stream *stream, anys_mark_kind kind, anys_recording **mark);

/* For a trace's end. */
void anys_marks_forget(void);
void anys_marks_after_fork(void);

#endif
