/* Memory that the library keeps. */
#include "tests/core/fixture.h"

#include <stdatomic.h>

#define MIB ((size_t)1 << 20)

static anys_device *cpu;
static anys_stream *stream;

static void set_up(void) {
    if (strstr(SANITIZERS, "address") || strstr(SANITIZERS, "thread"))
        cr_skip_test("the sanitizer's allocator hides the heap from mallinfo2");
    cpu = device_named("cpu");
    stream = new_stream(cpu);
}

TestSuite(heap, .init = set_up);

static size_t heap_in_use(void) {
    assert_ok(anys_device_synchronize(cpu));
    return heap_now();
}

Test(heap, stays_flat_over_event_cycles) {
    size_t before = heap_in_use();
    for (int i = 0; i < 10000000; i++)
        anys_event_release(recorded_event(stream, 0));
    cr_assert_lt(heap_in_use(), before + MIB);
}

/* Pooled recordings keep their last queues alive, about 1 MiB. The least leak here would be 30. */
Test(heap, stays_bounded_over_stream_cycles) {
    atomic_int calls = 0;
    size_t before = heap_in_use();
    for (int i = 0; i < 1000000; i++) {
        anys_stream *passing = new_stream(cpu);
        assert_ok(anys_stream_call(passing, count_call, &calls));
        assert_ok(anys_stream_wait_stream(stream, passing));
        anys_stream_release(passing);
    }
    /* Workers hold a little more, until they end. */
    assert_eventually(heap_in_use() < before + 4 * MIB);
}

Test(heap, a_million_events_are_small_and_the_pool_shrinks_after_them) {
    static anys_event *events[1000000];
    size_t before = heap_in_use();
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        events[i] = recorded_event(stream, 0);
    cr_assert_gt(heap_in_use(), before + 8 * MIB, "mallinfo2 does not see the events");
    cr_assert_lt(heap_in_use(), before + 128000000);
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        anys_event_release(events[i]);
    cr_assert_lt(heap_in_use(), before + MIB);
}

Test(heap, shrinks_after_a_burst_of_streams) {
    static anys_stream *streams[20000];
    size_t before = heap_in_use();
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        streams[i] = new_stream(cpu);
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        anys_stream_release(streams[i]);
    cr_assert_lt(heap_in_use(), before + MIB);
}

Test(heap, stays_flat_over_holds_and_notifications) {
    enum {
        ROUNDS = 30000,
        AT_ONCE = 50
    };
    atomic_int notices = 0;
    size_t before = heap_in_use();
    for (int round = 1; round <= ROUNDS; round++) {
        anys_event *manual = manual_event(cpu, PATIENCE_NS);
        assert_ok(anys_stream_wait_event(stream, manual));
        assert_ok(anys_event_notify(manual, count_notice, &notices));
        assert_ok(anys_event_signal(manual, ANYS_OK));
        anys_event_release(manual);
        if (round % AT_ONCE == 0)
            assert_ok(anys_stream_synchronize(stream));
    }
    assert_eventually(notices == ROUNDS && heap_in_use() < before + MIB);
}

static anys_status work_and_free(anys_status status, void *memory) {
    nap(10 * ANYS_MICROSECOND);
    return memory ? anys_memory_free(cpu, memory) : ANYS_OK;
}

/* A free waits for the work queued before it. One such wait for each would take BUFFERS * DEPTH
 * functions to catch up. */
Test(heap, frees_from_host_functions_keep_up_with_a_busy_stream) {
    enum {
        BUFFERS = 1000,
        DEPTH = 64
    };
    static void *buffers[BUFFERS];
    anys_event *behind[DEPTH] = {0};
    size_t before = heap_in_use();
    for (size_t i = 0; i < BUFFERS; i++)
        assert_ok(anys_memory_allocate(cpu, ANYS_MEMORY_DEVICE, MIB / 16, &buffers[i]));
    cr_assert_gt(heap_now(), before + 32 * MIB, "mallinfo2 does not see the buffers");
    for (size_t i = 0; i < BUFFERS || heap_now() > before + 4 * MIB; i++) {
        if (i == BUFFERS * DEPTH / 8)
            cr_assert_fail("%zu MiB are still to be freed", (heap_now() - before) / MIB);
        if (i >= DEPTH)
            assert_ok(anys_event_synchronize(behind[i % DEPTH]));
        anys_event_release(behind[i % DEPTH]);
        assert_ok(anys_stream_call(stream, work_and_free, i < BUFFERS ? buffers[i] : NULL));
        behind[i % DEPTH] = recorded_event(stream, ANYS_EVENT_BLOCKING);
    }
    assert_ok(anys_stream_synchronize(stream));
}
