/* The current stream. */
#define TOPIC "scope"
#include "conformance/topics.h"

static void expect_default_stream(void *device) {
    EXPECT(current_stream(device) == wrapped_stream(device, NULL));
}

static void the_innermost_is_current(anys_device *device) {
    anys_stream *outer = new_stream(device), *inner = new_stream(device);
    expect_default_stream(device);
    EXPECT_OK(anys_stream_enter(outer));
    EXPECT(current_stream(device) == outer);
    EXPECT_OK(anys_stream_enter(inner));
    EXPECT_OK(anys_stream_enter(inner));
    EXPECT_OK(anys_stream_leave(inner));
    EXPECT(current_stream(device) == inner);
    EXPECT_OK(anys_stream_leave(inner));
    EXPECT(current_stream(device) == outer);
    EXPECT_OK(anys_stream_leave(outer));
    expect_default_stream(device);
}

static void only_the_innermost_can_be_left(anys_device *device) {
    anys_stream *outer = new_stream(device), *inner = new_stream(device);
    EXPECT_ERROR(anys_stream_leave(outer), ANYS_ERROR_INVALID_ARGUMENT, "no scope");
    EXPECT_OK(anys_stream_enter(outer));
    EXPECT_OK(anys_stream_enter(inner));
    EXPECT_ERROR(anys_stream_leave(outer), ANYS_ERROR_INVALID_ARGUMENT, "innermost");
    EXPECT(current_stream(device) == inner);
}

static void belongs_to_its_thread(anys_device *device) {
    anys_stream *stream = new_stream(device);
    EXPECT_OK(anys_stream_enter(stream));
    run_on_threads(1, expect_default_stream, device);
    EXPECT(current_stream(device) == stream);
}

static void keeps_its_stream_alive(anys_device *device) {
    anys_stream *stream = new_stream_with(device, "scoped", 0);
    EXPECT_OK(anys_stream_enter(stream));
    release_now(stream);
    EXPECT_TEXT(anys_stream_label(current_stream(device)), "scoped");
}

static void enter_and_end(void *stream) {
    EXPECT_OK(anys_stream_enter(stream));
}

/* A handle that is wrapped after its stream's last release gets a new id. */
static void ends_with_its_thread(anys_device *device) {
    anys_stream *stream = new_stream(device);
    void *handle = handle_of(stream);
    uint64_t id = anys_stream_id(stream);
    run_on_threads(1, enter_and_end, stream);
    release_now(stream);
    EXPECT(anys_stream_id(wrapped_stream(device, handle)) != id);
}

const conformance_case scope_cases[] = {
    {CASE(the_innermost_is_current)}, {CASE(only_the_innermost_can_be_left)},
    {CASE(belongs_to_its_thread)},    {CASE(keeps_its_stream_alive)},
    {CASE(ends_with_its_thread)},     {0},
};
