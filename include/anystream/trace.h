/* Seeing what waits for what: a timeline of the process, and a list of what is unfinished now. */
#ifndef ANYSTREAM_TRACE_H
#define ANYSTREAM_TRACE_H

#include <anystream/status.h>

/* Starts writing a timeline to `path`, replacing that file, as Chrome trace JSON that Perfetto
 * opens. $ANYS_TRACE does the same at the library's first use. The trace ends with anys_trace_stop
 * or the process. A forked child goes on in a file of its own: "run.json" gives "run.PID.json".
 *
 * A trace adds two records to each piece of work, so a GPU's queue fills up to three times as soon.
 * Behind manual events and blocked host functions it therefore draws 32 spans at most, and counts
 * the rest as lost. If the disk falls behind, any observed call can stall for 0.25 s.
 *   ANYS_ERROR_INVALID_ARGUMENT  a trace is running, or still ending
 *   ANYS_ERROR_IO                the file cannot be written, or another process is tracing to it */
ANYS_API anys_status anys_trace_start(const char *path);

/* Blocks until all that has finished by now is in the file, as it otherwise is within about 10 ms.
 * It does not wait for queued work. Does nothing if no trace is running.
 *   ANYS_ERROR_IO       a write has failed, as on a full disk; the file is whole up to there
 *   ANYS_ERROR_TIMEOUT  the disk or a driver has been stuck for a second */
ANYS_API anys_status anys_trace_flush(void);

/* The same, and ends the trace, even if it fails. Work that is still queued counts as lost. After
 * ANYS_ERROR_TIMEOUT, no new trace can start until what was stuck has moved on.
 * Both this and anys_trace_start give ANYS_ERROR_DEADLOCK to an observer's function. */
ANYS_API anys_status anys_trace_stop(void);

/* Opens a named range over the work queued on `stream` from now on, through its native handle too.
 * Ranges nest. `name` is copied, and has at most ANYS_MAX_LABEL_BYTES. A range only tells
 * observers, but in a trace its ends are records, so an idle stream can be busy for a moment. */
ANYS_API anys_status anys_stream_range_begin(anys_stream *stream, const char *name);

/* Closes the stream's innermost range. ANYS_ERROR_INVALID_ARGUMENT if none is open. */
ANYS_API anys_status anys_stream_range_end(anys_stream *stream);

/* Writes a text, which the caller frees with free(): a line for each unfinished stream of every
 * device in use, with what it waits for. It is "" if all are idle. Needs no trace, and waits for a
 * stuck driver for at most 0.1 s for each device. */
ANYS_API anys_status anys_dump_unfinished(char **text);

#endif
