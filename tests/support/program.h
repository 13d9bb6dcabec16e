/* A program of streams and events, beside the model of what it must do.
 *
 * In the model, a point in a stream is the set of calls that come before it, through waits too, and
 * the first error among them. A call is a host function, or the signal of a manual event. */
#ifndef ANYS_TESTS_PROGRAM_H
#define ANYS_TESTS_PROGRAM_H

#include "conformance/notice.h"

enum {
    STREAMS = 4,
    EVENTS = 5,
    /* When either is used up, the program drains and starts over. */
    WATCHES = 32,
    CALLS = 64 /* one bit each */
};

typedef struct point {
    uint64_t after;
    anys_status status;
} point;

typedef struct program program;

typedef struct call {
    program *owner;
    point place;
    anys_status result;
    gate *ahead;        /* or NULL */
    anys_event *manual; /* if it is a signal */
    /* What it saw when it ran. */
    int runs;
    point seen;
} call;

/* A notification, or else a watch of the program's port. */
typedef struct watch {
    program *owner;
    point mark;
    const notice *notified;
    bool taken;
    uint64_t done; /* when the notification ran */
} watch;

struct program {
    anys_device *device;
    anys_device *other; /* that of the odd streams: the CPU, or the same */
    anys_port *port;
    uint64_t random;
    bool may_hold;
    /* Others' frees, dumps and traces queue records on its streams, even on one just synchronized.
     */
    bool gets_markers;
    struct {
        anys_stream *object;
        point end;
    } streams[STREAMS];
    struct {
        anys_event *object;
        point mark;
        uint64_t id;
    } events[EVENTS];
    call calls[CALLS];
    size_t call_count;
    watch watches[WATCHES];
    size_t watch_count;
    uint64_t held;         /* the calls that are right behind a closed gate, or not yet signalled */
    _Atomic uint64_t done; /* the calls that have run */
};

/* A random number below `count`. */
size_t choose(program *self, size_t count);

/* Puts `awaited` before `end`. */
void extend(point *end, point awaited);

/* The host function of a call. */
anys_status run_call(anys_status status, void *user);

/* Opens its gate, or signals its event. */
void let_go(call *held);

/* Lets go those of `calls` that are held. */
void open_gates(program *self, uint64_t calls);

void make_reachable(program *self, point place);

/* Checks that `status` is the point's, and that the calls before it have run. */
void expect_reached(program *self, point place, anys_status status);

void synchronize_stream_at(program *self, size_t index);

/* Checks what the port has by now. */
void take_outcomes(program *self);

/* Lets everything finish, checks it, and frees the calls and watches for reuse. */
void drain(program *self);

#endif
