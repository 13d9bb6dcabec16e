/* Reads a timeline as the library writes it: one event a line, with its keys in a fixed order. */
#ifndef ANYS_CLI_TRACE_READER_H
#define ANYS_CLI_TRACE_READER_H

#include "trace/format.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct trace_event {
    char phase; /* 'B', 'E', 'M' and so on */
    uint64_t process, lane, ns;
    const char *category, *name; /* "" if it has none; they last until the next read */
    const char *value_text;      /* a lane's or process's name */
    uint64_t value;              /* a counter's */
} trace_event;

typedef struct trace_reader {
    const char *path;
    FILE *file;
    char *line;
    size_t capacity;
    uint64_t line_number;
    bool failed; /* it has been explained */
} trace_reader;

bool reader_open(trace_reader *reader, const char *path);

/* False at the end, which may be a torn line, or on failure. */
bool reader_next(trace_reader *reader, trace_event *event);
void reader_rewind(trace_reader *reader);

/* Returns whether all went well. Call it even if opening failed. */
bool reader_close(trace_reader *reader);

static inline bool is_stream_lane(uint64_t id) {
    return id >= ANYS_FIRST_STREAM_LANE;
}

#endif
