/* Each stated limit can be reached, and one more is refused with a message that gives it. */
#include "tests/core/fixture.h"

#include "support/refs.h"

#include <stdatomic.h>
#include <stdio.h>

TestSuite(stated, .fini = remove_plugins);

Test(stated, cpu_devices) {
    setenv("ANYS_CPU_DEVICES", "1024", 1);
    anys_stream *last = new_stream(device_named("cpu:1023"));
    assert_ok(anys_stream_synchronize(last));
    anys_stream_release(last);
}

Test(stated, cpu_devices_and_one_more) {
    anys_device *device;
    setenv("ANYS_CPU_DEVICES", "1025", 1);
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "1 to 1024", anys_device_get("cpu", &device));
}

Test(stated, devices) {
    enum {
        CROWDS = ANYS_MAX_DEVICES / 1024
    };
    char name[32];
    for (int i = 0; i < CROWDS; i++) {
        snprintf(name, sizeof name, "toy%d", i);
        add_toy(name, "1024_devices");
    }
    for (int i = 0; i < CROWDS; i++) {
        snprintf(name, sizeof name, "toy%d:1023", i);
        anys_event *event;
        assert_ok(anys_event_create(device_named(name), 0, &event));
        cr_assert_str_eq(anys_device_name(anys_event_device(event)), name);
        anys_event_release(event);
    }
    anys_device *device;
    assert_fails(ANYS_ERROR_DRIVER, "limit of 4096", anys_device_get("cpu", &device));
}

Test(stated, backends) {
    char name[32];
    for (int i = 0; i < ANYS_MAX_BACKENDS; i++) {
        snprintf(name, sizeof name, "toy%d", i);
        add_toy(name, "");
    }
    cr_assert_eq(anys_backend_count(), ANYS_MAX_BACKENDS);
    device_named("cpu");
    int left_out = 0;
    for (int i = 0; i < ANYS_MAX_BACKENDS; i++) {
        anys_device *device;
        snprintf(name, sizeof name, "toy%d", i);
        if (anys_device_get(name, &device) == ANYS_OK)
            continue;
        assert_fails(ANYS_ERROR_NO_DEVICE, "limit of 64", anys_device_get(name, &device));
        left_out++;
    }
    cr_assert_gt(left_out, 0);
}

Test(stated, backend_name_bytes) {
    char name[ANYS_MAX_BACKEND_NAME_BYTES + 2] = "";
    memset(name, 'x', ANYS_MAX_BACKEND_NAME_BYTES);
    add_toy(name, "");
    cr_assert_str_eq(anys_backend_name(anys_device_backend(device_named(name))), name);
    name[ANYS_MAX_BACKEND_NAME_BYTES] = 'x';
    anys_device *device;
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "no device name", anys_device_get(name, &device));
}

Test(stated, scopes) {
    anys_stream *stream = new_stream(device_named("cpu"));
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < ANYS_MAX_SCOPES; i++)
            assert_ok(anys_stream_enter(stream));
        assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "limit of 4096", anys_stream_enter(stream));
        for (int i = 0; i < ANYS_MAX_SCOPES; i++)
            assert_ok(anys_stream_leave(stream));
    }
    anys_stream_release(stream);
}

#define assert_too_many_watches(call) \
    assert_fails(ANYS_ERROR_OUT_OF_MEMORY, "limit of 1000000", call)

Test(stated, watches) {
    anys_device *cpu = device_named("cpu");
    anys_stream *stream = new_stream(cpu);
    anys_event *pending = manual_event(cpu, ANYS_FOREVER), *refused;
    anys_port *port;
    atomic_int runs = 0;
    assert_ok(anys_port_create(&port));

    /* One that has expired, and one that was cancelled, must have given their places back. */
    assert_ok(anys_event_notify_within(pending, 0, count_notice, &runs));
    assert_eventually(atomic_load(&runs) == 1);
    anys_event_release(manual_event(cpu, PATIENCE_NS));

    for (int i = 0; i < ANYS_MAX_WATCHES; i++)
        assert_ok(anys_event_notify(pending, count_notice, &runs));
    assert_too_many_watches(anys_event_notify(pending, count_notice, &runs));
    assert_too_many_watches(anys_port_watch(port, pending, ANYS_FOREVER, NULL));
    assert_too_many_watches(anys_event_create_manual(cpu, PATIENCE_NS, &refused));
    assert_too_many_watches(anys_stream_wait_event(stream, pending));
    assert_ok(anys_device_synchronize(cpu));

    assert_ok(anys_event_signal(pending, ANYS_OK));
    assert_eventually(atomic_load(&runs) == 1 + ANYS_MAX_WATCHES);
    assert_ok(anys_event_notify(pending, count_notice, &runs));
    assert_eventually(atomic_load(&runs) == 2 + ANYS_MAX_WATCHES);
    anys_port_release(port);
    anys_event_release(pending);
    anys_stream_release(stream);
}

/* Leaking this many through anys_event_retain would take minutes under a sanitizer. */
Test(stated, leaked_references_never_wrap) {
    anys_refs refs;
    anys_refs_start(&refs, UINT32_MAX);
    for (int i = 0; i < 3; i++)
        anys_refs_add(&refs);
    for (int i = 0; i < 3; i++)
        cr_assert_not(anys_refs_drop(&refs));
}

Test(stated, later_records_of_a_shared_event_end_no_wait) {
    anys_device *cpu = device_named("cpu");
    anys_stream *held = new_stream(cpu), *waiter = new_stream(cpu), *idle = new_stream(cpu);
    gate blocker;
    gate_block(&blocker, held);
    anys_event *shared = recorded_event(held, ANYS_EVENT_INTERPROCESS);
    assert_ok(anys_stream_wait_event(waiter, shared));
    for (int later = 1; later < 1024; later++)
        assert_ok(anys_event_record(shared, idle));
    assert_ok(anys_stream_synchronize(idle));
    assert_status(ANYS_ERROR_TIMEOUT, anys_stream_synchronize_for(waiter, 20 * ANYS_MILLISECOND));
    gate_open(&blocker, ANYS_OK);
    assert_ok(anys_device_synchronize(cpu));
    anys_event_release(shared);
    anys_stream_release(held);
    anys_stream_release(waiter);
    anys_stream_release(idle);
}
