#include "report.h"

#include "cli/duration.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#define MAX_ROWS 16

static double us(uint64_t ns) {
    return (double)ns / 1e3;
}

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0;
}

static lane *const *streams_of(const summary *self) {
    return self->lanes + (self->lane_count - self->stream_count);
}

/* Labels are the program's, and must not break a row or steer the terminal. */
static void print_text(const char *text, const char *then) {
    for (const unsigned char *rest = (const unsigned char *)text; *rest; rest++)
        printf(iscntrl(*rest) ? "\\x%02x" : "%c", *rest);
    fputs(then, stdout);
}

static void print_rows_left_out(size_t rows) {
    if (rows > MAX_ROWS)
        printf("  and %zu more, which --json lists\n", rows - MAX_ROWS);
}

static void print_streams(const summary *self) {
    printf("\nStreams, over the %s from their first work to their last:\n"
           "    busy  waiting   busy for  operations\n",
           duration(us(self->active_ns)).text);
    for (size_t i = 0; i < self->stream_count && i < MAX_ROWS; i++) {
        const lane *stream = streams_of(self)[i];
        printf("  %5.1f%%   %5.1f%%  %9s  %10" PRIu64 "  ",
               100 * ratio(stream->busy_ns, self->active_ns),
               100 * ratio(stream->waiting_ns, self->active_ns), duration(us(stream->busy_ns)).text,
               stream->operations);
        print_text(stream->name, "\n");
    }
    print_rows_left_out(self->stream_count);
}

static void print_overlap(const summary *self) {
    const overlap *found = &self->overlap;
    if (found->peak > 1)
        printf("\nOverlap: %.2fx, as %s of work took %s; up to %" PRIu64 " streams at once.\n",
               ratio(self->busy_ns, found->any_ns), duration(us(self->busy_ns)).text,
               duration(us(found->any_ns)).text, found->peak);
    else
        printf("\nOverlap: none.\n");
    printf("Several streams were busy %.1f%% of the time, one %.1f%% and none %.1f%%.\n",
           100 * ratio(found->several_ns, self->active_ns),
           100 * ratio(found->any_ns - found->several_ns, self->active_ns),
           100 * ratio(self->active_ns - found->any_ns, self->active_ns));
}

static void print_span(const summary *self, const span *which) {
    printf("  %9s  from %9s  ", duration(us(which->length_ns)).text,
           duration(us(which->start_ns - self->start_ns)).text);
    print_text(which->lane->name, ": ");
    print_text(which->name, "\n");
}

static void print_unfinished(const summary *self) {
    size_t rows = 0;
    for (size_t i = 0; i < self->lane_count; i++) {
        for (size_t level = 0; level < self->lanes[i]->depth; level++, rows++) {
            if (!rows)
                puts("\nUnfinished when the timeline ends:");
            if (rows < MAX_ROWS)
                print_span(self, &self->lanes[i]->open[level]);
        }
    }
    print_rows_left_out(rows);
}

void print_summary(const summary *self, const char *path) {
    fputs("\nTimeline of ", stdout);
    print_text(self->program ? self->program : "a program", "");
    printf(" (process %" PRIu64 "): ", self->process);
    print_text(path, "\n");
    if (self->active_ns) {
        print_streams(self);
        print_overlap(self);
    } else {
        puts("\nNo stream had work. Put what is queued through a native handle in a range.");
    }
    if (self->wait_count)
        puts("\nLongest waits:");
    for (size_t i = 0; i < self->wait_count; i++)
        print_span(self, &self->waits[i]);
    print_unfinished(self);
    if (self->lost_records)
        printf("\nLost records: %" PRIu64 ". The figures leave them out.\n", self->lost_records);
}

static void write_streams(json_writer *json, const summary *self) {
    json_begin_array(json, "streams");
    for (size_t i = 0; i < self->stream_count; i++) {
        const lane *stream = streams_of(self)[i];
        json_begin_object(json, NULL);
        json_string(json, "name", stream->name);
        json_unsigned(json, "operations", stream->operations);
        json_number(json, "busy_us", us(stream->busy_ns));
        json_number(json, "waiting_us", us(stream->waiting_ns));
        json_number(json, "busy_share", ratio(stream->busy_ns, self->active_ns));
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_overlap(json_writer *json, const summary *self) {
    json_begin_object(json, "overlap");
    json_number(json, "factor", ratio(self->busy_ns, self->overlap.any_ns));
    json_unsigned(json, "peak_streams", self->overlap.peak);
    json_number(json, "any_busy_us", us(self->overlap.any_ns));
    json_number(json, "several_busy_us", us(self->overlap.several_ns));
    json_end_object(json);
}

static void write_spans(json_writer *json, const summary *self, const span *spans, size_t count) {
    for (size_t i = 0; i < count; i++) {
        json_begin_object(json, NULL);
        json_string(json, "lane", spans[i].lane->name);
        json_string(json, "name", spans[i].name);
        json_number(json, "start_us", us(spans[i].start_ns - self->start_ns));
        json_number(json, "duration_us", us(spans[i].length_ns));
        json_end_object(json);
    }
}

void write_summary(json_writer *json, const summary *self, const char *path) {
    json_begin_object(json, NULL);
    json_string(json, "file", path);
    json_string(json, "program", self->program);
    json_unsigned(json, "pid", self->process);
    json_number(json, "active_us", us(self->active_ns));
    write_streams(json, self);
    write_overlap(json, self);
    json_begin_array(json, "longest_waits");
    write_spans(json, self, self->waits, self->wait_count);
    json_end_array(json);
    json_begin_array(json, "unfinished");
    for (size_t i = 0; i < self->lane_count; i++)
        write_spans(json, self, self->lanes[i]->open, self->lanes[i]->depth);
    json_end_array(json);
    json_unsigned(json, "lost_records", self->lost_records);
    json_end_object(json);
}
