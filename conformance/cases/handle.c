/* Native stream handles: handing them out, wrapping them and reusing them. */
#define TOPIC "handle"
#include "conformance/topics.h"

#define LEGACY_HANDLE ((void *)1)
#define PER_THREAD_HANDLE ((void *)2)

/* Earlier cases in this process may have left this many spare streams. */
#define MAX_SPARES 1000

static void a_hundred_streams_have_a_hundred(anys_device *device) {
    void *handles[100];
    for (size_t i = 0; i < ANYS_COUNT(handles); i++) {
        handles[i] = handle_of(new_stream(device));
        EXPECT((uintptr_t)handles[i] > (uintptr_t)PER_THREAD_HANDLE);
        for (size_t earlier = 0; earlier < i; earlier++)
            EXPECT(handles[i] != handles[earlier]);
    }
}

static void zero_is_the_default_stream(anys_device *device) {
    anys_stream *stream = wrapped_stream(device, NULL);
    EXPECT(stream && handle_of(stream) == NULL);
    gate *closed = close_gate(stream);
    release_now(stream);

    stream = wrapped_stream(device, LEGACY_HANDLE);
    EXPECT(stream == current_stream(device) && handle_of(stream) == NULL);
    EXPECT_STREAM_HELD(stream);
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(stream));
}

static void use_another_threads_stream(void *stream) {
    anys_device *device = anys_stream_device(stream);
    EXPECT_ERROR(anys_stream_query(stream), ANYS_ERROR_INVALID_ARGUMENT, "another thread");
    EXPECT_ERROR(anys_event_record(new_event(device, 0), stream), ANYS_ERROR_INVALID_ARGUMENT,
                 "another thread");
    EXPECT(wrapped_stream(device, PER_THREAD_HANDLE) != stream);
    anys_stream_release(anys_stream_retain(stream));
}

static void two_is_refused_on_other_threads(anys_device *device) {
    anys_stream *stream;
    anys_status status = anys_stream_wrap(device, PER_THREAD_HANDLE, &stream);
    if (status == ANYS_ERROR_UNSUPPORTED)
        trial_skip("%s", anys_last_error());
    EXPECT_OK(status);
    EXPECT(handle_of(own_stream(stream)) == PER_THREAD_HANDLE);
    EXPECT(wrapped_stream(device, PER_THREAD_HANDLE) == stream);
    run_on_threads(1, use_another_threads_stream, stream);

    gate *closed = close_gate(stream);
    EXPECT_STREAM_HELD(stream);
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(stream));
}

static void wrapping_a_live_one_retains_its_stream(anys_device *device) {
    anys_stream *stream = new_stream_with(device, "first", 0);
    uint64_t id = anys_stream_id(stream);
    EXPECT(wrapped_stream(device, handle_of(stream)) == stream);
    release_now(stream);
    EXPECT_EQUAL(anys_stream_id(stream), id);
    EXPECT_TEXT(anys_stream_label(stream), "first");
}

static void outlives_its_stream_with_the_work(anys_device *device) {
    anys_stream *stream = new_stream(device);
    void *handle = handle_of(stream);
    uint64_t id = anys_stream_id(stream);
    gate *closed = close_gate(stream);
    release_now(stream);

    stream = wrapped_stream(device, handle);
    EXPECT(anys_stream_id(stream) != id && handle_of(stream) == handle);
    EXPECT_STREAM_HELD(stream);
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(stream));
}

/* Makes and keeps streams until one has one of the handles. */
static anys_stream *first_to_reuse(anys_device *device, int32_t priority, void *const *handles,
                                   size_t count) {
    for (int made = 0; made < MAX_SPARES; made++) {
        anys_stream *stream = new_stream_with(device, NULL, priority);
        for (size_t i = 0; i < count; i++)
            if (handle_of(stream) == handles[i])
                return stream;
    }
    trial_fail(HERE, "none of %d new streams reused a released handle", MAX_SPARES);
}

static void is_reused_in_order_of_release(anys_device *device) {
    anys_stream *streams[] = {new_stream(device), new_stream(device), new_stream(device)};
    size_t order[] = {1, 2, 0};
    void *handles[ANYS_COUNT(order)];
    for (size_t i = 0; i < ANYS_COUNT(order); i++) {
        handles[i] = handle_of(streams[order[i]]);
        release_now(streams[order[i]]);
    }
    for (size_t i = 0; i < ANYS_COUNT(order); i++)
        EXPECT(handle_of(first_to_reuse(device, 0, handles, ANYS_COUNT(handles))) == handles[i]);
}

/* Streams are reused in order of release, so `later` comes after `passed_over` had its turn. */
static void expect_passed_over(void *passed_over, anys_stream *later) {
    anys_device *device = anys_stream_device(later);
    void *handles[] = {passed_over, handle_of(later)};
    release_now(later);
    EXPECT(handle_of(first_to_reuse(device, 0, handles, ANYS_COUNT(handles))) != passed_over);
}

static void is_not_reused_until_idle(anys_device *device) {
    anys_stream *busy = new_stream(device), *idle = new_stream(device);
    void *handle = handle_of(busy);
    gate *closed = close_gate(busy);
    release_now(busy);
    expect_passed_over(handle, idle);
    open_gate(closed);
    EXPECT_OK(anys_device_synchronize(device));
    EXPECT_OK(anys_stream_query(first_to_reuse(device, 0, &handle, 1)));
}

static void is_not_reused_while_wrapped_again(anys_device *device) {
    anys_stream *stream = new_stream(device), *other = new_stream(device);
    void *handle = handle_of(stream);
    release_now(stream);
    wrapped_stream(device, handle);
    expect_passed_over(handle, other);
}

static void is_reused_only_at_its_priority(anys_device *device) {
    anys_stream *urgent = new_stream_with(device, NULL, -1), *normal = new_stream(device);
    if (anys_stream_priority(urgent) == 0)
        trial_skip("the device has no urgent priority");
    void *handle = handle_of(urgent);
    release_now(urgent);
    expect_passed_over(handle, normal);
    EXPECT_EQUAL(anys_stream_priority(first_to_reuse(device, -1, &handle, 1)), -1);
}

static void reuse_inherits_no_failure(anys_device *device) {
    anys_stream *stream = new_stream(device);
    void *handle = handle_of(stream);
    queue_witness(stream, FIRST_FAILURE);
    release_now(stream);
    EXPECT_OK(anys_device_synchronize(device));

    stream = first_to_reuse(device, 0, &handle, 1);
    const witness *seen = queue_witness(stream, ANYS_OK);
    EXPECT_OK(anys_event_synchronize(recorded_event(stream, 0)));
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_OK(seen->given);
}

const conformance_case handle_cases[] = {
    {CASE(a_hundred_streams_have_a_hundred)},
    {CASE(zero_is_the_default_stream)},
    {CASE(two_is_refused_on_other_threads)},
    {CASE(wrapping_a_live_one_retains_its_stream)},
    {CASE(outlives_its_stream_with_the_work)},
    {CASE(is_reused_in_order_of_release)},
    {CASE(is_not_reused_until_idle)},
    {CASE(is_not_reused_while_wrapped_again)},
    {CASE(is_reused_only_at_its_priority), .capabilities = ANYS_CAPABILITY_PRIORITIES},
    {CASE(reuse_inherits_no_failure)},
    {0},
};
