/* What the library asks of the driver, and when. */
#include "tests/cuda/rig.h"

#define BURST 20000
#define STREAM_BURST 1000

static void open_counted_gpu(void) {
    open_gpu();
    driver_counts();
}

TestSuite(pools, .init = open_counted_gpu);

Test(pools, a_complete_event_needs_no_driver_call) {
    anys_stream *stream = new_stream(gpu), *other = new_stream(gpu);
    anys_event *event = recorded(stream, 0);
    OK(anys_event_synchronize(event));
    size_t before = driver_counts().calls;
    OK(anys_event_query(event));
    OK(anys_event_synchronize(event));
    OK(anys_event_synchronize_for(event, 0));
    OK(anys_stream_wait_event(other, event));
    anys_event_release(event);
    anys_event_release(new_event(gpu, ANYS_EVENT_TIMING));
    cr_assert_eq(driver_counts().calls, before);
    anys_stream_release(stream);
    anys_stream_release(other);
}

Test(pools, native_objects_are_reused) {
    for (int round = 0; round < 1000; round++) {
        anys_stream *stream = new_stream(gpu);
        anys_event *event = recorded(stream, round % 2 ? ANYS_EVENT_TIMING : 0);
        OK(anys_event_record(event, stream));
        OK(anys_stream_synchronize(stream));
        anys_event_release(event);
        anys_stream_release(stream);
    }
    cr_assert_eq(driver_counts().device[0].streams_made, 1);
    cr_assert_lt(driver_counts().device[0].events_made, 200);
}

Test(pools, a_burst_is_destroyed_on_a_library_thread) {
    static anys_event *events[BURST];
    static anys_stream *streams[STREAM_BURST];
    for (size_t i = 0; i < STREAM_BURST; i++)
        streams[i] = new_stream(gpu);
    for (size_t i = 0; i < BURST; i++)
        events[i] = recorded(streams[i % 8], 0);
    void *native;
    OK(anys_event_export(events[0], &native));
    stand_in_counts peak = driver_counts();
    cr_assert(peak.device[0].events >= BURST && peak.device[0].streams >= STREAM_BURST);

    for (size_t i = 0; i < BURST; i++)
        anys_event_release(events[i]);
    for (size_t i = 0; i < STREAM_BURST; i++)
        anys_stream_release(streams[i]);
    cr_assert_eq(driver_counts().calls_here, peak.calls_here, "a release called the driver");
    while (driver_counts().device[0].events > BURST / 4 ||
           driver_counts().device[0].streams > STREAM_BURST / 4)
        nap();

    OK(anys_device_synchronize(gpu));
    stand_in_counts settled = driver_counts();
    cr_assert_eq(settled.destroyed_here, 0);
    for (int naps = 0; naps < 20; naps++)
        nap();
    cr_assert_eq(driver_counts().calls, settled.calls, "a call after the device was synchronized");
}

/* A marker would make them look busy, and new ones would be made that can never be destroyed. */
Test(pools, a_device_wait_only_checks_released_streams_for_a_capture) {
    anys_stream *streams[100];
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        native_of(streams[i] = new_stream(gpu));
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        anys_stream_release(streams[i]);
    OK(anys_device_synchronize(gpu));
    cr_assert_eq(driver_counts().device[0].events_made, 0);
    size_t before = driver_counts().calls;
    OK(anys_device_synchronize(gpu));
    cr_assert_lt(driver_counts().calls - before, ANYS_COUNT(streams) + 20);
}

Test(pools, devices_are_not_mixed) {
    anys_stream *streams[] = {new_stream(gpu), new_stream(second_gpu())};
    /* The driver refuses to record an event on a stream of another device. */
    for (int round = 0; round < 400; round++)
        anys_event_release(recorded(streams[round % 2], 0));
    for (size_t i = 0; i < ANYS_COUNT(streams); i++) {
        anys_device *device = anys_stream_device(streams[i]);
        OK(anys_stream_synchronize(streams[i]));
        anys_stream_release(streams[i]);
        anys_stream *other = new_stream(device == gpu ? second_gpu() : gpu);
        CUcontext context;
        CU(cuStreamGetCtx, native_of(other), &context);
        cr_assert((context == primary) == (device != gpu));
        cr_assert_gt(driver_counts().device[i].events_made, 0);
        anys_stream_release(other);
    }
}

Test(pools, memory_and_modules_go_back_to_the_driver) {
    exercise(gpu, NULL); /* the page of holds is kept */
    size_t ranges = driver_counts().device[0].ranges;
    exercise(gpu, NULL);
    cr_assert_eq(driver_counts().device[0].ranges, ranges);
    cr_assert_eq(driver_counts().device[0].modules, 0);
}
