/* Fixtures for what ends later than the call that began it: notifications, ports, manual events. */
#ifndef ANYS_CONFORMANCE_NOTICE_H
#define ANYS_CONFORMANCE_NOTICE_H

#include "conformance/fixtures.h"

#include <pthread.h>

/* A notification that notes its runs. The case's clean-up waits for it. */
typedef struct notice {
    void (*also)(struct notice *self); /* runs inside it, unless NULL */
    void *user;
    /* What it saw, to be read after await_notice. */
    anys_status given;
    char error[512];
    pthread_t thread;
    uint64_t time;
    atomic_int runs;
} notice;

notice *notice_of(anys_event *event);
notice *notice_within(anys_event *event, uint64_t timeout_ns);
notice *notice_doing(anys_event *event, void (*also)(notice *self), void *user);

/* Waits for its run, checks that there was only one, and returns the status that it was given. */
anys_status await_notice(const notice *awaited);

/* A notification that blocks until the gate opens. The second returns once it is running. */
gate *slow_notice_of(anys_event *event);
gate *block_notifications(anys_event *event);

#define EXPECT_NOTICE_HELD(held) (sleep_for(HELD_NS), EXPECT_EQUAL((held)->runs, 0))

/* A manual event with no deadline, which the clean-up signals. It is not for release_now. */
anys_event *new_manual_event(anys_device *device);
/* One that ends at its deadline, or at its release. */
anys_event *new_manual_event_within(anys_device *device, uint64_t timeout_ns);

anys_port *new_port(void);
bool is_readable(const anys_port *port, uint64_t timeout_ns);

/* Polls the descriptor, takes an outcome and returns it. */
anys_status await_outcome(anys_port *port, void **user);

size_t open_descriptors(void);

#endif
