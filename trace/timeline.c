#include "trace/timeline.h"

#include "trace/format.h"

#include <anystream/observer.h>

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct style {
    const char *on_host, *on_stream; /* categories; NULL where it has no span */
    const char *words;               /* begin its name */
    bool numbered;                   /* by the note's subject */
} style;

static const style styles[] = {
    [ANYS_ACTION_RECORD] = {"queue", NULL, "record event", true},
    [ANYS_ACTION_SIGNAL] = {NULL, NULL, "signal event", true},
    [ANYS_ACTION_WAIT_EVENT] = {"queue", "wait", "wait for event", true},
    [ANYS_ACTION_WAIT_STREAM] = {"queue", "wait", "wait for stream", true},
    [ANYS_ACTION_EVENT_SYNCHRONIZE] = {"blocked", NULL, "synchronize event", true},
    [ANYS_ACTION_WAIT_ANY] = {"blocked", NULL, "wait for any event"},
    [ANYS_ACTION_STREAM_SYNCHRONIZE] = {"blocked", NULL, "synchronize stream", true},
    [ANYS_ACTION_DEVICE_SYNCHRONIZE] = {"blocked", NULL, "synchronize device"},
    [ANYS_ACTION_ALLOCATE] = {"queue", NULL, "allocate"},
    [ANYS_ACTION_FREE] = {"blocked", NULL, "free"},
    [ANYS_ACTION_COPY] = {"queue", "copy", "copy"},
    [ANYS_ACTION_FILL] = {"queue", "fill", "fill"},
    [ANYS_ACTION_LAUNCH] = {"queue", "launch"},
    [ANYS_ACTION_CALL] = {"queue", "call", "host function"},
    [ANYS_ACTION_RANGE_BEGIN] = {NULL, "range"},
    [ANYS_ACTION_RANGE_END] = {NULL, "range"},
};

static anys_trace_lane *host_lane(anys_timeline *timeline, const anys_note *note) {
    uint64_t key = ~(uint64_t)note->thread;
    anys_trace_lane *lane = anys_lanes_find(&timeline->lanes, key);
    return lane ? lane
                : anys_lanes_open(
                      &timeline->lanes, key,
                      (anys_trace_event){'M', .words = "thread", .number = note->thread});
}

static anys_trace_lane *stream_lane(anys_timeline *timeline, const anys_note *note) {
    anys_trace_lane *lane = anys_lanes_find(&timeline->lanes, note->stream_id);
    if (lane)
        return lane;
    char label[UINT8_MAX + 1], name[2 * sizeof label];
    snprintf(label, sizeof label, "%.*s", note->label_bytes,
             anys_note_text(note) + note->name_bytes);
    int bytes = snprintf(name, sizeof name, "%s " ANYS_STREAM_FORMAT, note->device->name,
                         ANYS_STREAM_ARGUMENTS(note->stream_id, label));
    return anys_lanes_open(&timeline->lanes, note->stream_id,
                           (anys_trace_event){'M', .name = name, .name_bytes = (size_t)bytes});
}

/* A wait for a stream records on it as if by an event of the thread's own. */
static uint64_t origin_key(const anys_note *note) {
    return note->kind == ANYS_ACTION_WAIT_STREAM ? ~(uint64_t)note->thread : note->subject;
}

static void release_origin(void *origin) {
    anys_origin_release(origin);
}

static void forget_origin(anys_timeline *timeline, uint64_t key) {
    anys_origin **node = tfind(&key, &timeline->origins, anys_by_first_number);
    anys_origin *origin = node ? *node : NULL;
    if (origin)
        tdelete(origin, &timeline->origins, anys_by_first_number);
    anys_origin_release(origin);
}

/* A reference to the latest, or to one that a signal may place later. NULL when out of memory. */
static anys_origin *find_origin(anys_timeline *timeline, uint64_t key) {
    anys_origin **node = tfind(&key, &timeline->origins, anys_by_first_number);
    anys_origin *origin = node ? *node : malloc(sizeof *origin);
    if (origin && !node) {
        *origin = (anys_origin){key, ++timeline->arrows, .refs = 1};
        if (!tsearch(origin, &timeline->origins, anys_by_first_number)) {
            free(origin);
            return NULL;
        }
    }
    if (origin)
        origin->refs++;
    return origin;
}

static anys_trace_event beginning(const anys_note *note, const char *category) {
    const style *how = &styles[note->kind];
    return (anys_trace_event){'B',
                              .ns = note->host_ns,
                              .category = category,
                              .words = how->words,
                              .number = how->numbered ? note->subject : 0,
                              .name = anys_note_text(note),
                              .name_bytes = note->name_bytes,
                              .amount = note->bytes};
}

static void add_moment(anys_timeline *timeline, anys_trace_lane *lane, const anys_note *note) {
    anys_point moment = {.event = beginning(note, "record"),
                         .mark = note->mark,
                         .origin = find_origin(timeline, origin_key(note))};
    moment.event.phase = 'X';
    if (note->of_other) {
        moment.event.words = "record";
        moment.event.number = 0;
    }
    if (moment.origin) {
        moment.origin->placed = true;
        moment.event.arrow = moment.origin->arrow;
    }
    anys_lanes_add(&timeline->lanes, lane, &moment);
}

/* A wait keeps the record that was the latest as it began, so its thread's lane holds that. */
static anys_origin *awaited_by(anys_timeline *timeline, anys_trace_lane *host,
                               const anys_note *note) {
    uint8_t kind = note->kind;
    if (kind == ANYS_ACTION_WAIT_ANY && note->after && !note->failed)
        return find_origin(timeline, note->subject);
    if (!host || (kind != ANYS_ACTION_WAIT_EVENT && kind != ANYS_ACTION_WAIT_STREAM &&
                  kind != ANYS_ACTION_EVENT_SYNCHRONIZE))
        return NULL;
    anys_origin *origin = host->awaited;
    host->awaited = note->after ? NULL : find_origin(timeline, origin_key(note));
    if (note->after && !note->failed)
        return origin;
    anys_origin_release(origin);
    return NULL;
}

static void add_spans(anys_timeline *timeline, const anys_note *note) {
    const style *how = &styles[note->kind];
    bool ends = note->after || note->kind == ANYS_ACTION_RANGE_END;
    bool on_stream = how->on_stream && note->stream_id;
    anys_trace_lane *host = how->on_host ? host_lane(timeline, note) : NULL;
    anys_origin *origin = awaited_by(timeline, host, note);
    if (how->on_host) {
        anys_point point = {.event = ends ? (anys_trace_event){'E', .ns = note->host_ns}
                                          : beginning(note, how->on_host),
                            .origin = how->on_stream ? NULL : origin};
        anys_lanes_add(&timeline->lanes, host, &point);
    }
    if (on_stream) {
        anys_point point = {.event =
                                ends ? (anys_trace_event){'E'} : beginning(note, how->on_stream),
                            .mark = note->mark,
                            .origin = origin};
        anys_lanes_add(&timeline->lanes, stream_lane(timeline, note), &point);
    } else if (how->on_stream) {
        anys_origin_release(origin);
    }
}

static void add_note(anys_timeline *timeline, const anys_note *note) {
    timeline->lanes.lost += note->mark_lost;
    if (note->kind == ANYS_ACTION_STREAM_RELEASE) {
        anys_trace_lane *lane = anys_lanes_find(&timeline->lanes, note->subject);
        if (lane)
            anys_lanes_end(&timeline->lanes, lane);
    } else if (note->kind == ANYS_ACTION_EVENT_RELEASE) {
        forget_origin(timeline, note->subject);
    } else if (note->kind == ANYS_ACTION_SIGNAL) {
        add_moment(timeline, host_lane(timeline, note), note);
    } else {
        if (note->of_other || (note->kind == ANYS_ACTION_RECORD && !note->after)) {
            forget_origin(timeline, origin_key(note));
            if (note->mark)
                add_moment(timeline, stream_lane(timeline, note), note);
        }
        if (!note->of_other)
            add_spans(timeline, note);
        if (note->whole) {
            anys_note end = *note;
            end.after = true;
            end.name_bytes = end.label_bytes = 0;
            add_spans(timeline, &end);
        }
    }
}

static void write_losses(anys_timeline *timeline) {
    anys_lanes *lanes = &timeline->lanes;
    if (lanes->lost != timeline->lost_written)
        anys_trace_file_add(lanes->file,
                            &(anys_trace_event){'C', .ns = anys_now(), .words = ANYS_LOSS_COUNTER,
                                                .amount = lanes->lost});
    timeline->lost_written = lanes->lost;
}

static void forget_origins(anys_timeline *timeline) {
    tdestroy(timeline->origins, release_origin);
    timeline->origins = NULL;
}

void anys_timeline_add(anys_timeline *timeline, const anys_notes *notes, uint64_t now_ns) {
    anys_lanes *lanes = &timeline->lanes;
    /* First, so that fewer of the new points have to queue. */
    anys_lanes_advance(lanes);
    for (size_t at = 0; at < notes->used;) {
        const anys_note *note = (const anys_note *)(notes->bytes + at);
        lanes->now_ns = anys_max(note->host_ns, lanes->now_ns);
        add_note(timeline, note);
        at += anys_note_size(note);
    }
    if (notes->lost) {
        lanes->lost += notes->lost;
        anys_lanes_close_spans(lanes);
        forget_origins(timeline);
    }
    lanes->now_ns = now_ns;
    anys_lanes_advance(lanes);
    write_losses(timeline);
}

void anys_timeline_end(anys_timeline *timeline) {
    anys_lanes_free(&timeline->lanes);
    forget_origins(timeline);
    write_losses(timeline);
}
