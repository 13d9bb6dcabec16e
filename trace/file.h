/* Chrome trace JSON: an array with an event on each line, closed again by every write. */
#ifndef ANYS_TRACE_FILE_H
#define ANYS_TRACE_FILE_H

#include "core/error.h"
#include "trace/claim.h"

#include <sys/types.h>

#define ANYS_MAX_NAME_BYTES 1024

typedef struct anys_trace_file {
    anys_claim claim;
    int descriptor; /* -1 until the first write, for a file named after this process */
    int process;
    off_t end; /* where the closing bracket stands */
    anys_status failure;
    char cause[ANYS_CAUSE_BYTES];
    size_t used;
    char buffer[256 << 10];
} anys_trace_file;

typedef struct anys_trace_event {
    char phase; /* 'B' begins a span, 'E' ends one, 'X' is a moment, 'M' names a lane, 'C' counts */
    bool arrow_ends;
    uint32_t lane;
    uint64_t ns;
    const char *category;
    const char *words; /* ours, which begin the name */
    uint64_t number;   /* follows them, unless it is 0 */
    const char *name;  /* the user's, which ends it */
    size_t name_bytes; /* at most ANYS_MAX_NAME_BYTES */
    uint64_t amount;   /* the bytes of a span, or the count */
    uint64_t arrow;    /* the id of one that begins or ends at a moment */
} anys_trace_event;

/* `claim` is prepared. */
void anys_trace_file_start(anys_trace_file *file, int descriptor);

/* After a failure these do nothing, and the file is whole up to there. */
void anys_trace_file_add(anys_trace_file *file, const anys_trace_event *event);
void anys_trace_file_flush(anys_trace_file *file);

void anys_trace_file_close(anys_trace_file *file);

#endif
