/* Timing marks: the records that a trace adds to the program's streams. */
#ifndef ANYS_TRACE_MARK_H
#define ANYS_TRACE_MARK_H

#include "core/recording.h"

/* ANYS_ERROR_CAPTURING during a capture, and another failure if the mark has to be left out. `must`
 * is for the end of a span that has begun. */
anys_status anys_mark(anys_stream *stream, bool must, anys_recording **mark);

/* For a trace's end. */
void anys_marks_forget(void);
void anys_marks_after_fork(void);

#endif
