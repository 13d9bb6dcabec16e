/* Notifications, ports and host-side events, for tests. */
#include "tests/cuda/rig.h"

#include <poll.h>
#include <stdio.h>

void take_notice(anys_status status, void *user) {
    notice *taken = user;
    taken->status = status;
    snprintf(taken->error, sizeof taken->error, "%s", status < 0 ? anys_last_error() : "");
    taken->runs++;
}

void expect_notice(const notice *awaited, anys_status status) {
    while (!awaited->runs)
        nap();
    cr_assert(awaited->runs == 1 && awaited->status == status, "it ran %d times, with %s: %s",
              awaited->runs, anys_status_name(awaited->status), awaited->error);
}

anys_port *new_port(void) {
    anys_port *port;
    OK(anys_port_create(&port));
    return port;
}

anys_status await_port(anys_port *port, void **user) {
    struct pollfd readable = {anys_port_descriptor(port), POLLIN};
    cr_assert(poll(&readable, 1, LONG_TIMEOUT / ANYS_MILLISECOND) == 1, "the port stayed empty");
    anys_status outcome;
    OK(anys_port_take(port, &outcome, user));
    return outcome;
}

anys_event *new_manual(uint64_t timeout_ns) {
    anys_event *event;
    OK(anys_event_create_manual(gpu, timeout_ns, &event));
    return event;
}

anys_stream *new_cpu_stream(void) {
    anys_device *cpu;
    OK(anys_device_get("cpu", &cpu));
    return new_stream(cpu);
}

static anys_status await_gate(anys_status status, void *closed) {
    while (!*(gate *)closed)
        nap();
    return ANYS_OK;
}

anys_event *gated_cpu_event(gate *closed) {
    anys_stream *stream = new_cpu_stream();
    OK(anys_stream_call(stream, await_gate, (void *)closed));
    anys_event *event = recorded(stream, 0);
    anys_stream_release(stream);
    return event;
}
