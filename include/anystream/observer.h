/* Watching what a program does with the library, for profilers and race checkers. */
#ifndef ANYSTREAM_OBSERVER_H
#define ANYSTREAM_OBSERVER_H

#include <anystream/status.h>

#define ANYS_MAX_OBSERVERS 16

/* What an action is, and the fields that it sets besides `device`. More kinds may be added. */
enum {
    ANYS_ACTION_STREAM_CREATE = 0,       /* stream, name: its label; also a first wrap */
    ANYS_ACTION_STREAM_RELEASE = 1,      /* stream_id; the last release only */
    ANYS_ACTION_EVENT_CREATE = 2,        /* event */
    ANYS_ACTION_EVENT_RELEASE = 3,       /* event_id; the last release only */
    ANYS_ACTION_RECORD = 4,              /* stream, event */
    ANYS_ACTION_SIGNAL = 5,              /* event; in `after`, only its id */
    ANYS_ACTION_WAIT_EVENT = 6,          /* stream, event */
    ANYS_ACTION_WAIT_STREAM = 7,         /* stream, other */
    ANYS_ACTION_EVENT_SYNCHRONIZE = 8,   /* event; also for each of anys_event_wait_all */
    ANYS_ACTION_WAIT_ANY = 9,            /* in `after`, the event that ended and its device */
    ANYS_ACTION_STREAM_SYNCHRONIZE = 10, /* stream */
    ANYS_ACTION_DEVICE_SYNCHRONIZE = 11,
    ANYS_ACTION_ALLOCATE = 12,    /* bytes; in `after`, to */
    ANYS_ACTION_FREE = 13,        /* to, bytes */
    ANYS_ACTION_COPY = 14,        /* stream, to, from, bytes */
    ANYS_ACTION_FILL = 15,        /* stream, to, bytes */
    ANYS_ACTION_LAUNCH = 16,      /* stream, name: the kernel's, launch */
    ANYS_ACTION_CALL = 17,        /* stream: a host function is queued */
    ANYS_ACTION_RANGE_BEGIN = 18, /* stream, name */
    ANYS_ACTION_RANGE_END = 19    /* stream */
};

/* "stream create", "copy" and so on; NULL for an unknown value. */
ANYS_API const char *anys_action_name(uint32_t kind);

enum {
    ANYS_ACTION_FLAG_CACHED =
        1, /* a wait for an event known to be complete, which queues nothing */
    ANYS_ACTION_FLAG_MEASURED =
        2 /* the timer is measuring it, so work added beside it would count */
};

/* The library fills this in. It and all that it points to are borrowed for the callback. */
typedef struct anys_action {
    size_t size;
    uint32_t kind;  /* ANYS_ACTION_STREAM_CREATE and so on */
    uint32_t flags; /* ANYS_ACTION_FLAG_* */
    anys_device *device;
    anys_stream *stream, *other;
    anys_event *event;
    /* Ids are never reused. An event's is the one that anys_event_id gives once it is recorded. */
    uint64_t stream_id, other_id, event_id;
    const char *name;
    const void *to, *from;
    size_t bytes;
    const struct anys_launch *launch;
} anys_action;

/* Both functions are optional, and run on the thread that acts, so on several at once. They may
 * call this API, and those calls are not observed.
 *
 * They enclose each action whose arguments are good, also when its answer comes from the cache. An
 * object's creation and last release have happened by `before`. `after` gets the action's result,
 * and comes only if the observer has been attached since `before`. Work that the library does for
 * itself is not observed, but for the timer's, and neither are copies and fills of no bytes. */
typedef struct anys_observer {
    size_t size;
    void (*before)(const anys_action *action, void *user);
    void (*after)(const anys_action *action, anys_status result, void *user);
    void *user;
} anys_observer;

/* Copies `observer`, and writes a nonzero id that is never reused. It stays attached in a forked
 * child. ANYS_ERROR_INVALID_ARGUMENT past ANYS_MAX_OBSERVERS, of which a trace takes one. */
ANYS_API anys_status anys_observer_attach(const anys_observer *observer, uint64_t *id);

/* Blocks until none of the observer's functions is running; none runs afterwards. It also waits
 * out other observers' running functions, so the caller must hold no lock that any of them takes.
 *   ANYS_ERROR_INVALID_ARGUMENT  no attached observer has that id
 *   ANYS_ERROR_DEADLOCK          called from an observer's function */
ANYS_API anys_status anys_observer_detach(uint64_t id);

#endif
