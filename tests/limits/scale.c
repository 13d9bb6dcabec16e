/* Each load at its usual size and at ten times that, where an item must take no more memory. Times
 * are not judged; to see them: test-limits --jobs 1 --verbose */
#include "tests/core/fixture.h"

#include <stdatomic.h>

#define MOST 100000
#define HOUR_NS (3600 * ANYS_SECOND)
/* Pools and threads, which do not grow with the load. */
#define FIXED_BYTES (64 << 10)

static anys_device *cpu;
static anys_stream *held, *other, *streams[MOST];
static anys_event *opener, *behind, *events[MOST];
static atomic_int runs;

static struct {
    size_t heap_before, heap_at_peak;
    uint64_t ns;
} cost;

/* Of all threads, and so hardly changed by other programs. */
static uint64_t processor_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * ANYS_SECOND + (uint64_t)now.tv_nsec;
}

static void open_at_peak(void) {
    cost.heap_at_peak = heap_now();
    cr_assert_eq(runs, 0, "work has passed a hold");
    assert_ok(anys_event_signal(opener, ANYS_OK));
}

static void await_runs(int count) {
    assert_eventually(runs == count);
}

/* Returns the bytes that the load took. It finds `held` closed, with `behind` recorded on it. */
static size_t measure(void (*load)(int count), int count) {
    held = new_stream(cpu);
    other = new_stream(cpu);
    opener = manual_event(cpu, ANYS_FOREVER);
    assert_ok(anys_stream_wait_event(held, opener));
    behind = recorded_event(held, 0);
    runs = 0;

    cost.heap_before = heap_now();
    uint64_t start = processor_ns();
    load(count);
    assert_ok(anys_device_synchronize(cpu));
    for (int i = 0; i < count; i++) {
        anys_stream_release(streams[i]);
        anys_event_release(events[i]);
        streams[i] = NULL;
        events[i] = NULL;
    }
    assert_ok(anys_device_synchronize(cpu));
    cost.ns = processor_ns() - start;

    anys_event_release(behind);
    anys_event_release(opener);
    anys_stream_release(other);
    anys_stream_release(held);
    return cost.heap_at_peak > cost.heap_before ? cost.heap_at_peak - cost.heap_before : 0;
}

static void check_scaling(const char *name, void (*load)(int count), int usual, size_t item_bytes) {
    cpu = device_named("cpu");
    for (int count = usual; count <= 10 * usual; count *= 10) {
        size_t bytes = measure(load, count);
        cr_log_info("%-22s %7d: %6.0f ns and %5zu bytes each", name, count, (double)cost.ns / count,
                    bytes / (size_t)count);
        /* A sanitizer's allocator hides the heap from mallinfo2, which then says 0. */
        cr_expect_leq(bytes, (size_t)count * item_bytes + FIXED_BYTES, "%d take %zu bytes", count,
                      bytes);
    }
}

#define LOAD(name, usual, item_bytes)                  \
    static void name(int count);                       \
    Test(scale, name) {                                \
        check_scaling(#name, name, usual, item_bytes); \
    }                                                  \
    static void name(int count)

#define FOR_EACH for (int i = 0; i < count; i++)

LOAD(live_streams, 1000, 1024) {
    FOR_EACH streams[i] = new_stream(cpu);
    open_at_peak();
    FOR_EACH assert_ok(anys_stream_query(streams[i]));
}

LOAD(pending_events, 10000, 256) {
    FOR_EACH events[i] = recorded_event(held, 0);
    FOR_EACH assert_status(ANYS_PENDING, anys_event_query(events[i]));
    open_at_peak();
    FOR_EACH assert_ok(anys_event_synchronize(events[i]));
}

LOAD(host_functions, 10000, 64) {
    FOR_EACH assert_ok(anys_stream_call(held, count_call, &runs));
    open_at_peak();
    await_runs(count);
}

static void check_that_other_waits(void) {
    assert_ok(anys_stream_call(other, count_call, &runs));
    open_at_peak();
}

LOAD(stream_waits, 10000, 64) {
    FOR_EACH assert_ok(anys_stream_wait_event(other, behind));
    check_that_other_waits();
    await_runs(1);
}

LOAD(waiting_streams, 1000, 3072) {
    FOR_EACH {
        assert_ok(anys_stream_wait_event(streams[i] = new_stream(cpu), behind));
        assert_ok(anys_stream_call(streams[i], count_call, &runs));
    }
    open_at_peak();
    await_runs(count);
}

LOAD(holds, 1000, 1536) {
    FOR_EACH assert_ok(anys_stream_wait_event(other, opener));
    check_that_other_waits();
    await_runs(1);
}

LOAD(manual_events, 1000, 1024) {
    FOR_EACH assert_ok(
        anys_event_notify(events[i] = manual_event(cpu, HOUR_NS), count_notice, &runs));
    open_at_peak();
    FOR_EACH assert_ok(anys_event_signal(events[i], ANYS_OK));
    await_runs(count);
}

LOAD(notifications, 10000, 256) {
    FOR_EACH assert_ok(anys_event_notify(behind, count_notice, &runs));
    open_at_peak();
    await_runs(count);
}

LOAD(expiring_watchdogs, 100, 3072) {
    FOR_EACH {
        assert_ok(anys_stream_wait_event(streams[i] = new_stream(cpu), behind));
        assert_ok(anys_event_notify_within(events[i] = recorded_event(streams[i], 0), 0,
                                           count_notice, &runs));
    }
    await_runs(count);
    runs = 0;
    open_at_peak();
}

LOAD(port_watches, 10000, 256) {
    anys_port *port;
    assert_ok(anys_port_create(&port));
    FOR_EACH assert_ok(anys_port_watch(port, behind, HOUR_NS, &events[i]));
    open_at_peak();
    FOR_EACH {
        anys_status outcome;
        void *user;
        assert_eventually(anys_port_take(port, &outcome, &user) == ANYS_OK);
        if (outcome != ANYS_OK || user != &events[i])
            cr_assert_fail("outcome %d is wrong or out of order", i);
    }
    anys_port_release(port);
}

LOAD(waits_for_any_and_all, 10000, 256) {
    FOR_EACH events[i] = recorded_event(i < count - 1 ? held : other, 0);
    size_t index;
    anys_status outcome;
    assert_ok(anys_event_wait_any(events, (size_t)count, PATIENCE_NS, &index, &outcome));
    cr_assert(index == (size_t)count - 1 && outcome == ANYS_OK);
    assert_status(ANYS_ERROR_TIMEOUT, anys_event_wait_all(events, (size_t)count, 0));
    open_at_peak();
    assert_ok(anys_event_wait_all(events, (size_t)count, PATIENCE_NS));
}

LOAD(scopes, 100, 512) {
    FOR_EACH assert_ok(anys_stream_enter(i % 2 ? other : held));
    open_at_peak();
    for (int i = count; i-- > 0;)
        assert_ok(anys_stream_leave(i % 2 ? other : held));
}

LOAD(allocations, 10000, 256) {
    static void *pointers[MOST];
    FOR_EACH assert_ok(anys_memory_allocate(cpu, ANYS_MEMORY_DEVICE, 64, &pointers[i]));
    open_at_peak();
    FOR_EACH assert_ok(anys_memory_free(cpu, pointers[i]));
}

/* Each takes a descriptor, of which a process often has 1,024. */
LOAD(shared_events, 50, 1024) {
    FOR_EACH events[i] = recorded_event(held, ANYS_EVENT_INTERPROCESS);
    open_at_peak();
    FOR_EACH {
        char handle[ANYS_IPC_HANDLE_BYTES];
        anys_event *opened;
        assert_ok(anys_event_ipc_handle(events[i], handle));
        assert_ok(anys_event_ipc_open(cpu, handle, sizeof handle, 0, &opened));
        assert_ok(anys_event_synchronize(opened));
        anys_event_release(opened);
    }
}

/* Each takes a thread. */
LOAD(blocked_functions, 30, 4096) {
    static gate gates[300];
    FOR_EACH gate_block(&gates[i], streams[i] = new_stream(cpu));
    open_at_peak();
    FOR_EACH gate_open(&gates[i], ANYS_OK);
}
