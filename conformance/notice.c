#include "conformance/notice.h"

#include <dirent.h>
#include <poll.h>
#include <stdio.h>

static void take_note(anys_status status, void *user) {
    notice *seen = user;
    seen->given = status;
    snprintf(seen->error, sizeof seen->error, "%s", anys_last_error());
    seen->thread = pthread_self();
    seen->time = anys_now();
    if (seen->also)
        seen->also(seen);
    seen->runs++;
}

static void outlast(void *object) {
    while (!((notice *)object)->runs)
        sleep_for(GLANCE_NS);
}

notice *notice_doing(anys_event *event, void (*also)(notice *), void *user) {
    notice *seen = new_scratch(sizeof *seen);
    *seen = (notice){also, user};
    EXPECT_OK(anys_event_notify(event, take_note, seen));
    trial_defer(TRIAL_OUTLAST, outlast, seen);
    return seen;
}

notice *notice_of(anys_event *event) {
    return notice_doing(event, NULL, NULL);
}

notice *notice_within(anys_event *event, uint64_t timeout_ns) {
    notice *seen = new_scratch(sizeof *seen);
    EXPECT_OK(anys_event_notify_within(event, timeout_ns, take_note, seen));
    trial_defer(TRIAL_OUTLAST, outlast, seen);
    return seen;
}

anys_status await_notice(const notice *awaited) {
    AWAIT(awaited->runs);
    EXPECT_EQUAL(awaited->runs, 1);
    return awaited->given;
}

static void stop_at_gate(notice *self) {
    pass_gate(self->user);
}

gate *slow_notice_of(anys_event *event) {
    gate *closed = new_gate();
    notice_doing(event, stop_at_gate, closed);
    return closed;
}

gate *block_notifications(anys_event *event) {
    gate *closed = slow_notice_of(event);
    AWAIT(is_reached(closed));
    return closed;
}

anys_event *new_manual_event_within(anys_device *device, uint64_t timeout_ns) {
    anys_event *event;
    EXPECT_OK(anys_event_create_manual(device, timeout_ns, &event));
    return own_event(event);
}

static void force_signal(void *event) {
    anys_event_signal(event, ANYS_OK);
}

anys_event *new_manual_event(anys_device *device) {
    anys_event *event = new_manual_event_within(device, ANYS_FOREVER);
    trial_defer(TRIAL_UNBLOCK, force_signal, event);
    return event;
}

static void release_port(void *port) {
    anys_port_release(port);
}

anys_port *new_port(void) {
    anys_port *port;
    EXPECT_OK(anys_port_create(&port));
    trial_defer(TRIAL_RELEASE, release_port, port);
    return port;
}

bool is_readable(const anys_port *port, uint64_t timeout_ns) {
    struct pollfd watched = {anys_port_descriptor(port), POLLIN};
    struct timespec timeout = anys_timespec(timeout_ns);
    return ppoll(&watched, 1, &timeout, NULL) == 1 && watched.revents == POLLIN;
}

anys_status await_outcome(anys_port *port, void **user) {
    anys_status outcome;
    AWAIT(is_readable(port, HELD_NS));
    EXPECT_OK(anys_port_take(port, &outcome, user));
    return outcome;
}

size_t open_descriptors(void) {
    /* If a trace is running, a child process opens its file at the first write. */
    EXPECT_OK(anys_trace_flush());
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        trial_skip("/proc is not mounted");
    size_t count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}
