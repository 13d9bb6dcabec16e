/* Memory that the library keeps. */
#include "tests/core/fixture.h"

#include <malloc.h>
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
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

Test(heap, stays_flat_over_event_cycles) {
    size_t before = heap_in_use();
    for (int i = 0; i < 10000000; i++)
        anys_event_release(recorded_event(stream, 0));
    cr_assert_lt(heap_in_use(), before + MIB);
}

/* Pooled recordings keep their last queues alive: up to 11 MiB. The least leak here would be 30. */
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
    assert_eventually(heap_in_use() < before + 16 * MIB);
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
