#include "trace/lanes.h"

#include "trace/clock.h"
#include "trace/format.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Of points whose marks are pending. A lane's own limit leaves room for others if it is stuck. */
#define MAX_WAITING_BYTES ((size_t)44 << 20)
#define MAX_LANE_BYTES ((size_t)32 << 20)
#define MARK_BYTES 128

/* Two clocks cannot disagree by more, so an origin that much later is of another record. */
#define CLOCK_SLACK_NS (200 * ANYS_MICROSECOND)

typedef enum progress {
    WRITTEN,
    AWAITS_DEVICE,
    AWAITS_ORIGIN
} progress;

void anys_origin_release(anys_origin *origin) {
    if (origin && !--origin->refs)
        free(origin);
}

int anys_by_first_number(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static uint32_t number_of(const anys_trace_lane *lane) {
    return (int64_t)lane->key < 0
               ? (uint32_t)~lane->key
               : ANYS_FIRST_STREAM_LANE + (uint32_t)(lane->key % ANYS_FIRST_STREAM_LANE);
}

static anys_trace_lane **recent(anys_lanes *lanes, uint64_t key) {
    return &lanes->recent[key % ANYS_COUNT(lanes->recent)];
}

anys_trace_lane *anys_lanes_find(anys_lanes *lanes, uint64_t key) {
    anys_trace_lane **hint = recent(lanes, key);
    if (*hint && (*hint)->key == key)
        return *hint;
    anys_trace_lane **node = tfind(&key, &lanes->by_key, anys_by_first_number);
    return node ? *hint = *node : NULL;
}

anys_trace_lane *anys_lanes_open(anys_lanes *lanes, uint64_t key, anys_trace_event name) {
    anys_trace_lane *lane = calloc(1, sizeof *lane);
    if (!lane)
        return NULL;
    lane->key = key;
    STAILQ_INIT(&lane->waiting);
    if (!tsearch(lane, &lanes->by_key, anys_by_first_number)) {
        free(lane);
        return NULL;
    }
    name.lane = number_of(lane);
    anys_trace_file_add(lanes->file, &name);
    return lane;
}

static void free_lane(void *lane) {
    anys_origin_release(((anys_trace_lane *)lane)->awaited);
    free(lane);
}

static void remove_lane(anys_lanes *lanes, anys_trace_lane *lane) {
    *recent(lanes, lane->key) = NULL;
    tdelete(lane, &lanes->by_key, anys_by_first_number);
    free_lane(lane);
}

/* Times grow strictly within a lane, since viewers order equal ones as they please. */
static void write_event(anys_lanes *lanes, anys_trace_lane *lane, anys_trace_event *event) {
    event->lane = number_of(lane);
    event->ns = lane->last_ns = anys_max(event->ns, lane->last_ns + 1);
    anys_trace_file_add(lanes->file, event);
}

static void end_span(anys_lanes *lanes, anys_trace_lane *lane, const anys_point *point) {
    const anys_origin *origin = point->origin;
    anys_trace_event end = {'E', .ns = point->event.ns};
    bool arrow = origin && origin->ns && (!end.ns || origin->ns < end.ns + CLOCK_SLACK_NS);
    if (arrow && end.ns <= origin->ns)
        end.ns = origin->ns + 1;
    write_event(lanes, lane, &end);
    lane->open_spans--;
    /* Viewers point an arrow at the start of a span, which for a wait lies before the record. */
    if (arrow)
        write_event(lanes, lane,
                    &(anys_trace_event){'X', .category = "resume", .words = "resume",
                                        .arrow = origin->arrow, .arrow_ends = true});
}

static void write_point(anys_lanes *lanes, anys_trace_lane *lane, anys_point *point) {
    char phase = point->event.phase;
    if (phase == 'B' || phase == 'X') {
        write_event(lanes, lane, &point->event);
        lane->open_spans += phase == 'B';
        if (point->origin)
            point->origin->ns = point->event.ns;
    } else if (phase == 'E' && lane->open_spans) {
        end_span(lanes, lane, point);
    }
    while (phase == ANYS_CLOSE_ALL && lane->open_spans)
        end_span(lanes, lane, point);
    anys_origin_release(point->origin);
}

static void lose(anys_lanes *lanes, anys_point *point) {
    lanes->lost += point->event.phase != ANYS_CLOSE_ALL;
    if (point->origin && point->event.phase == 'X')
        point->origin->lost = true;
    anys_origin_release(point->origin);
    anys_recording_release(point->mark);
}

static progress try_to_write(anys_lanes *lanes, anys_trace_lane *lane, anys_point *point,
                             bool patient) {
    if (point->mark) {
        anys_status status = anys_clock_read(point->mark, lanes->now_ns, &point->event.ns);
        if (status == ANYS_PENDING)
            return AWAITS_DEVICE;
        lanes->lost += status < 0;
        anys_recording_release(point->mark);
        point->mark = NULL;
    }
    const anys_origin *origin = point->origin;
    if (point->event.phase == 'E' && origin && !origin->ns && !origin->lost &&
        ((patient && origin->placed) || point->event.ns + CLOCK_SLACK_NS > lanes->now_ns))
        return AWAITS_ORIGIN;
    write_point(lanes, lane, point);
    atomic_store_explicit(&lanes->steps,
                          atomic_load_explicit(&lanes->steps, memory_order_relaxed) + 1,
                          memory_order_relaxed);
    return WRITTEN;
}

static size_t cost_of(const anys_point *point) {
    return sizeof *point + point->event.name_bytes + MARK_BYTES;
}

static bool keep(anys_lanes *lanes, anys_trace_lane *lane, const anys_point *point) {
    anys_point *copy = malloc(sizeof *copy + point->event.name_bytes);
    if (!copy)
        return false;
    *copy = *point;
    if (point->event.name_bytes)
        copy->event.name = memcpy(copy + 1, point->event.name, point->event.name_bytes);
    STAILQ_INSERT_TAIL(&lane->waiting, copy, in_lane);
    lane->waiting_bytes += cost_of(copy);
    lanes->waiting_bytes += cost_of(copy);
    if (!lane->listed) {
        lane->listed = true;
        lane->next_waiting = lanes->waiting;
        lanes->waiting = lane;
    }
    return true;
}

static void drop_first(anys_lanes *lanes, anys_trace_lane *lane) {
    anys_point *point = STAILQ_FIRST(&lane->waiting);
    STAILQ_REMOVE_HEAD(&lane->waiting, in_lane);
    lane->waiting_bytes -= cost_of(point);
    lanes->waiting_bytes -= cost_of(point);
    free(point);
}

static bool write_or_keep(anys_lanes *lanes, anys_trace_lane *lane, anys_point *point) {
    if (STAILQ_EMPTY(&lane->waiting) && try_to_write(lanes, lane, point, true) == WRITTEN)
        return true;
    bool room = lane->waiting_bytes < MAX_LANE_BYTES && lanes->waiting_bytes < MAX_WAITING_BYTES;
    return (room || point->event.phase == ANYS_CLOSE_ALL) && keep(lanes, lane, point);
}

/* A lost point may have been a span's end, so the open ones are closed, once for each gap. */
static void mark_gap(anys_lanes *lanes, anys_trace_lane *lane) {
    if (!lane->overflowed)
        lane->overflowed = write_or_keep(lanes, lane, &(anys_point){.event.phase = ANYS_CLOSE_ALL});
}

void anys_lanes_add(anys_lanes *lanes, anys_trace_lane *lane, anys_point *point) {
    if (lane && write_or_keep(lanes, lane, point)) {
        lane->overflowed = false;
        return;
    }
    lose(lanes, point);
    if (lane)
        mark_gap(lanes, lane);
}

void anys_lanes_end(anys_lanes *lanes, anys_trace_lane *lane) {
    mark_gap(lanes, lane);
    lane->ended = true;
    if (!lane->listed)
        remove_lane(lanes, lane);
}

static void close_spans(const void *node, VISIT visit, void *lanes) {
    if (visit == postorder || visit == leaf)
        mark_gap(lanes, *(anys_trace_lane *const *)node);
}

void anys_lanes_close_spans(anys_lanes *lanes) {
    twalk_r(lanes->by_key, close_spans, lanes);
}

static void move(anys_trace_lane *lane, anys_trace_lane **list) {
    lane->next_waiting = *list;
    *list = lane;
}

/* Advances each lane of `due`, and leaves those there that await an origin. True if any moved. */
static bool advance_round(anys_lanes *lanes, anys_trace_lane **due, bool patient) {
    bool moved = false;
    anys_trace_lane *next = *due;
    *due = NULL;
    for (anys_trace_lane *lane; (lane = next);) {
        next = lane->next_waiting;
        progress state = WRITTEN;
        for (bool first = true; state == WRITTEN && !STAILQ_EMPTY(&lane->waiting); first = false) {
            state = try_to_write(lanes, lane, STAILQ_FIRST(&lane->waiting), patient || !first);
            if (state == WRITTEN)
                drop_first(lanes, lane);
            moved |= state == WRITTEN;
        }
        lane->listed = state != WRITTEN;
        if (lane->listed)
            move(lane, state == AWAITS_ORIGIN ? due : &lanes->waiting);
        else if (lane->ended)
            remove_lane(lanes, lane);
    }
    return moved;
}

/* A wait that has ended while its origin is still pending was for another record, as when threads
 * race to record one event. It gets no arrow, once every other lane has had its turn. */
void anys_lanes_advance(anys_lanes *lanes) {
    anys_trace_lane *due = lanes->waiting;
    lanes->waiting = NULL;
    while (advance_round(lanes, &due, true) || advance_round(lanes, &due, false))
        continue;
    for (anys_trace_lane *lane; (lane = due);) {
        due = lane->next_waiting;
        move(lane, &lanes->waiting);
    }
}

void anys_lanes_free(anys_lanes *lanes) {
    for (anys_trace_lane *lane = lanes->waiting; lane; lane = lane->next_waiting) {
        for (; !STAILQ_EMPTY(&lane->waiting); drop_first(lanes, lane))
            lose(lanes, STAILQ_FIRST(&lane->waiting));
    }
    tdestroy(lanes->by_key, free_lane);
    lanes->by_key = NULL;
    lanes->waiting = NULL;
    memset(lanes->recent, 0, sizeof lanes->recent);
}
