/* Lanes are interleaved in no order, so the file is read twice. The first pass finds how early the
 * rest of it can be from each block on, which lets the second settle the overlap as it goes. */
#include "summary.h"

#include "cli/command.h"
#include "reader.h"
#include "support/macros.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_EVENTS 4096

typedef struct reading {
    summary *result;
    void *lanes_by_id;
    uint64_t event_count;  /* in the first pass; a running program adds more */
    uint64_t *earliest_ns; /* for each block, of the streams' spans in it and after it */
    uint64_t first_span_ns, last_span_ns;
} reading;

static void set_text(char **copy, const char *text) {
    size_t bytes = strlen(text) + 1;
    *copy = memcpy(resized(*copy, bytes, 1), text, bytes);
}

static void survey(reading *state, trace_reader *reader) {
    size_t blocks = 0;
    for (trace_event event; reader_next(reader, &event); state->event_count++) {
        if (state->event_count % BLOCK_EVENTS == 0) {
            state->earliest_ns = grown(state->earliest_ns, blocks, sizeof(uint64_t));
            state->earliest_ns[blocks++] = UINT64_MAX;
        }
        if (is_stream_lane(event.lane) && (event.phase == 'B' || event.phase == 'E'))
            state->earliest_ns[blocks - 1] = anys_min(state->earliest_ns[blocks - 1], event.ns);
    }
    for (; blocks > 1; blocks--)
        state->earliest_ns[blocks - 2] =
            anys_min(state->earliest_ns[blocks - 2], state->earliest_ns[blocks - 1]);
    state->first_span_ns = blocks ? state->earliest_ns[0] : UINT64_MAX;
}

static int by_id(const void *a, const void *b) {
    uint64_t first = ((const lane *)a)->id, second = ((const lane *)b)->id;
    return (first > second) - (first < second);
}

static lane *lane_of(reading *state, uint64_t id) {
    lane **known = tfind(&(lane){.id = id}, &state->lanes_by_id, by_id);
    if (known)
        return *known;
    summary *result = state->result;
    lane *made = resized(NULL, 1, sizeof *made);
    *made = (lane){.id = id};
    set_text(&made->name, "unnamed");
    result->lanes = grown(result->lanes, result->lane_count, sizeof(lane *));
    result->lanes[result->lane_count++] = made;
    result->stream_count += is_stream_lane(id);
    tsearch(made, &state->lanes_by_id, by_id);
    return made;
}

/* Gives the time since the lane's last change to its innermost span. */
static void advance(reading *state, lane *which, uint64_t ns) {
    uint64_t since = which->latest_ns;
    which->latest_ns = anys_max(since, ns);
    if (!which->depth || !is_stream_lane(which->id))
        return;
    state->last_span_ns = anys_max(state->last_span_ns, ns);
    if (which->open[which->depth - 1].kind == SPAN_WAIT)
        which->waiting_ns += which->latest_ns - since;
    else
        which->busy_ns += which->latest_ns - since;
}

static bool is_busy(const lane *which) {
    return is_stream_lane(which->id) && which->depth &&
           which->open[which->depth - 1].kind != SPAN_WAIT;
}

static void rank_wait(summary *result, const span *wait) {
    size_t place = result->wait_count;
    while (place && result->waits[place - 1].length_ns < wait->length_ns)
        place--;
    if (place == LONGEST_WAITS)
        return;
    result->wait_count += result->wait_count < LONGEST_WAITS;
    span *entry = &result->waits[place], *last = &result->waits[result->wait_count - 1];
    free(last->name);
    memmove(entry + 1, entry, (size_t)(last - entry) * sizeof *entry);
    *entry = *wait;
    entry->name = NULL;
    set_text(&entry->name, wait->name);
}

static void begin_span(lane *which, const trace_event *event) {
    if (which->depth == which->capacity) {
        which->open = grown(which->open, which->capacity, sizeof(span));
        which->open[which->capacity++] = (span){.lane = which};
    }
    span *begun = &which->open[which->depth++];
    bool waits = !strcmp(event->category, "wait") || !strcmp(event->category, "blocked");
    begun->kind = waits ? SPAN_WAIT : !strcmp(event->category, "range") ? SPAN_RANGE : SPAN_WORK;
    begun->start_ns = which->latest_ns;
    set_text(&begun->name, event->name);
    which->operations += begun->kind == SPAN_WORK;
}

static void measure_span(summary *result, span *which) {
    which->length_ns = which->lane->latest_ns - which->start_ns;
    if (which->kind == SPAN_WAIT)
        rank_wait(result, which);
}

static void add_edge(reading *state, const trace_event *event) {
    lane *which = lane_of(state, event->lane);
    bool was_busy = is_busy(which);
    advance(state, which, event->ns);
    if (event->phase == 'B')
        begin_span(which, event);
    else if (which->depth)
        measure_span(state->result, &which->open[--which->depth]);
    if (is_busy(which) != was_busy)
        overlap_add(&state->result->overlap, which->latest_ns, !was_busy);
}

static void add_event(reading *state, const trace_event *event) {
    summary *result = state->result;
    result->process = event->process;
    if (event->phase == 'M') {
        if (strcmp(event->name, "process_name") == 0)
            set_text(&result->program, event->value_text);
        else if (strcmp(event->name, "thread_name") == 0)
            set_text(&lane_of(state, event->lane)->name, event->value_text);
        return;
    }
    result->start_ns = anys_min(result->start_ns, event->ns);
    result->end_ns = anys_max(result->end_ns, event->ns);
    if (event->phase == 'C' && strcmp(event->name, ANYS_LOSS_COUNTER) == 0)
        result->lost_records = anys_max(result->lost_records, event->value);
    if (event->phase == 'B' || event->phase == 'E')
        add_edge(state, event);
}

static int in_report_order(const void *a, const void *b) {
    const lane *first = *(lane *const *)a, *second = *(lane *const *)b;
    if (is_stream_lane(first->id) && is_stream_lane(second->id) &&
        first->busy_ns != second->busy_ns)
        return first->busy_ns > second->busy_ns ? -1 : 1;
    return by_id(first, second);
}

static void finish(reading *state) {
    summary *result = state->result;
    for (size_t i = 0; i < result->lane_count; i++) {
        lane *which = result->lanes[i];
        advance(state, which, result->end_ns);
        result->busy_ns += which->busy_ns;
        if (is_busy(which))
            overlap_add(&result->overlap, result->end_ns, false);
        for (size_t level = 0; level < which->depth; level++)
            measure_span(result, &which->open[level]);
    }
    overlap_finish(&result->overlap);
    result->active_ns = state->last_span_ns - anys_min(state->first_span_ns, state->last_span_ns);
    if (result->lanes)
        qsort(result->lanes, result->lane_count, sizeof(lane *), in_report_order);
}

static void keep(void *unused) {
}

bool summary_read(summary *self, const char *path, uint64_t ended_ns) {
    *self = (summary){.start_ns = UINT64_MAX};
    reading state = {self};
    trace_reader reader;
    if (reader_open(&reader, path))
        survey(&state, &reader);
    if (!reader.failed) {
        reader_rewind(&reader);
        trace_event event;
        for (uint64_t i = 0; i < state.event_count && reader_next(&reader, &event); i++) {
            if (i % BLOCK_EVENTS == 0)
                overlap_settle(&self->overlap, state.earliest_ns[i / BLOCK_EVENTS]);
            add_event(&state, &event);
        }
        self->end_ns = anys_max(self->end_ns, ended_ns);
        finish(&state);
    }
    tdestroy(state.lanes_by_id, keep);
    free(state.earliest_ns);
    return reader_close(&reader);
}

void summary_free(summary *self) {
    for (size_t i = 0; i < self->lane_count; i++) {
        for (size_t level = 0; level < self->lanes[i]->capacity; level++)
            free(self->lanes[i]->open[level].name);
        free(self->lanes[i]->open);
        free(self->lanes[i]->name);
        free(self->lanes[i]);
    }
    for (size_t i = 0; i < self->wait_count; i++)
        free(self->waits[i].name);
    free(self->lanes);
    free(self->program);
}
