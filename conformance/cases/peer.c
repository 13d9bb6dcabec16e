/* Two devices of one backend. */
#define TOPIC "peer"
#include "conformance/kernels/kernels.h"
#include "conformance/topics.h"

static anys_device *current_device(const anys_device *of_backend) {
    anys_device *current;
    EXPECT_OK(anys_device_get(anys_backend_name(anys_device_backend(of_backend)), &current));
    return current;
}

static void waits_and_failures_cross_over(anys_device *device) {
    anys_device *peer = peer_of(device);
    uint32_t *word = new_memory(device, ANYS_MEMORY_DEVICE, sizeof *word);
    anys_stream *ours = new_stream(device), *theirs = new_stream(peer), *back = new_stream(device);
    gate *closed = close_gate(ours);
    queue_fill(ours, word, 1, 4);
    EXPECT_OK(anys_stream_wait_event(theirs, recorded_event(ours, 0)));
    EXPECT_OK(anys_stream_wait_stream(back, theirs));
    EXPECT_STREAM_HELD(theirs);
    EXPECT_STREAM_HELD(back);
    open_gate(closed);
    expect_words(back, word, 1, 4);

    queue_witness(ours, FIRST_FAILURE);
    EXPECT_OK(anys_stream_wait_stream(theirs, ours));
    EXPECT_STATUS(anys_stream_synchronize(theirs), FIRST_FAILURE);
}

static void its_events_are_refused(anys_device *device) {
    anys_device *peer = peer_of(device);
    anys_event *theirs = new_event(peer, 0);
    EXPECT_ERROR(anys_event_record(theirs, new_stream(device)), ANYS_ERROR_DEVICE_MISMATCH,
                 anys_device_name(device));
    EXPECT_EQUAL(anys_event_id(theirs), 0);
    /* Neither has timing or a recording, which are checked later. */
    double milliseconds;
    EXPECT_ERROR(anys_event_elapsed_time(new_event(device, 0), theirs, &milliseconds),
                 ANYS_ERROR_DEVICE_MISMATCH, anys_device_name(peer));
    EXPECT_OK(anys_event_record(theirs, new_stream(peer)));
    EXPECT_OK(anys_event_synchronize(theirs));
}

static void its_handles_are_refused(anys_device *device) {
    anys_stream *theirs = new_stream(peer_of(device)), *wrapped = NULL;
    EXPECT_ERROR(anys_stream_wrap(device, handle_of(theirs), &wrapped), ANYS_ERROR_DEVICE_MISMATCH,
                 "stream");
    EXPECT(!wrapped);
    EXPECT_OK(anys_stream_synchronize(theirs));
}

static void its_memory_is_not_freed(anys_device *device) {
    anys_device *peer = peer_of(device);
    uint32_t *word = new_memory(peer, ANYS_MEMORY_DEVICE, sizeof *word);
    EXPECT_ERROR(anys_memory_free(device, word), ANYS_ERROR_INVALID_ARGUMENT, "on the device");
    expect_words(new_stream(peer), word, 1, 0);
}

static void its_kernels_are_refused(anys_device *device) {
    anys_device *peer = peer_of(device);
    anys_kernel *theirs = kernel_of(new_module(peer), TEST_KERNEL_EMPTY);
    anys_launch launch = {sizeof launch};
    EXPECT_ERROR(anys_stream_launch(new_stream(device), theirs, &launch),
                 ANYS_ERROR_DEVICE_MISMATCH, anys_device_name(peer));
    EXPECT_OK(anys_stream_launch(new_stream(peer), theirs, &launch));
}

static void shares_no_pool(anys_device *device) {
    anys_device *devices[] = {peer_of(device), device};
    void *handles[2] = {0};
    for (size_t round = 0; round < 10; round++) {
        anys_device *asked = devices[round % 2];
        anys_stream *stream = new_stream(asked);
        anys_event *event = recorded_event(stream, 0);
        EXPECT(anys_stream_device(stream) == asked && anys_event_device(event) == asked);
        handles[round % 2] = handle_of(stream);
        EXPECT(handles[0] != handles[1]);
        EXPECT_OK(anys_event_synchronize(event));
        release_now(event);
        release_now(stream);
    }
}

static void has_its_own_current_stream(anys_device *device) {
    anys_device *peer = peer_of(device);
    anys_stream *ours = new_stream(device), *theirs = new_stream(peer);
    EXPECT(current_stream(device) != current_stream(peer));
    EXPECT_OK(anys_stream_enter(ours));
    EXPECT(current_stream(peer) == wrapped_stream(peer, NULL));
    EXPECT_OK(anys_stream_enter(theirs));
    EXPECT(current_stream(device) == ours);
    EXPECT_OK(anys_stream_leave(ours));
    EXPECT(current_stream(peer) == theirs);
}

static void stays_current_while_we_work(anys_device *device) {
    anys_device *peer = peer_of(device);
    EXPECT_OK(anys_device_make_current(peer));
    uint32_t *word = new_memory(device, ANYS_MEMORY_DEVICE, sizeof *word);
    anys_stream *streams[] = {new_stream(device), current_stream(device)};
    for (uint32_t i = 0; i < ANYS_COUNT(streams); i++) {
        EXPECT_OK(anys_stream_enter(streams[i]));
        gate *closed = close_gate(streams[i]);
        queue_fill(streams[i], word, 1, i + 1);
        anys_event *event = recorded_event(streams[i], 0);
        EXPECT_EVENT_HELD(event);
        EXPECT_STREAM_HELD(streams[i]);
        open_gate(closed);
        expect_words(streams[i], word, 1, i + 1);
        EXPECT(current_device(device) == peer);
    }
    EXPECT_OK(anys_device_synchronize(device));
    EXPECT(current_device(device) == peer);
}

static void make_current(void *device) {
    EXPECT_OK(anys_device_make_current(device));
    EXPECT(current_device(device) == device);
}

static void is_current_only_on_its_thread(anys_device *device) {
    anys_device *peer = peer_of(device);
    make_current(device);
    run_on_threads(1, make_current, peer);
    EXPECT(current_device(device) == device);
}

const conformance_case peer_cases[] = {
    {CASE(waits_and_failures_cross_over)},
    {CASE(its_events_are_refused)},
    {CASE(its_handles_are_refused)},
    {CASE(its_memory_is_not_freed)},
    {CASE(its_kernels_are_refused), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(shares_no_pool)},
    {CASE(has_its_own_current_stream)},
    {CASE(stays_current_while_we_work)},
    {CASE(is_current_only_on_its_thread)},
    {0},
};
