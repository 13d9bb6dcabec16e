/* Notifications and watchdogs. */
#include "core/event.h"
#include "core/outcome.h"

#include <anystream/notify.h>

#include <stdlib.h>

typedef struct notification {
    anys_outcome outcome;
    anys_job job;
    void (*done)(anys_status status, void *user);
    void *user;
} notification;

static void deliver(anys_job *job) {
    notification *note = ANYS_OWNER(job, notification, job);
    bool timed = note->outcome.timeout_ns != ANYS_FOREVER;
    anys_status status = anys_outcome_report(&note->outcome, timed ? "anys_event_notify_within"
                                                                   : "anys_event_notify");
    /* At exit, what the function uses may be gone. */
    if (!anys_process_exiting())
        note->done(status, note->user);
    free(note);
}

static void schedule(anys_outcome *outcome) {
    notification *note = ANYS_OWNER(outcome, notification, outcome);
    /* A timeout does not queue behind the stream's other notifications, which may be stuck too. */
    if (outcome->watch.expired)
        anys_workers_start(&note->job);
    else
        anys_watcher_call_in_order(&outcome->watch, &note->job);
}

static anys_status notify(anys_event *event, uint64_t timeout_ns, void (*done)(anys_status, void *),
                          void *user) {
    ANYS_REQUIRE(done);
    notification *note = malloc(sizeof *note);
    if (!note)
        return ANYS_FAIL_NO_MEMORY();
    *note =
        (notification){.outcome.known = schedule, .job.run = deliver, .done = done, .user = user};
    anys_status status = anys_outcome_watch(&note->outcome, event, timeout_ns);
    if (status < 0)
        free(note);
    return status;
}

/* The device is read first, since the function may release the event before these return. */
anys_status anys_event_notify(anys_event *event, void (*done)(anys_status, void *), void *user) {
    const anys_device *device = anys_event_owner(event);
    return ANYS_REPORT(device, notify(event, ANYS_FOREVER, done, user));
}

anys_status anys_event_notify_within(anys_event *event, uint64_t timeout_ns,
                                     void (*done)(anys_status, void *), void *user) {
    const anys_device *device = anys_event_owner(event);
    return ANYS_REPORT(device, notify(event, timeout_ns, done, user));
}
