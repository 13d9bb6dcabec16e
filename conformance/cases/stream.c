/* Making, querying and releasing streams. */
#define TOPIC "stream"
#include "conformance/topics.h"

#include <string.h>

static void starts_idle_with_defaults(anys_device *device) {
    anys_stream *streams[] = {new_stream(device), new_stream_with(device, NULL, 0)};
    for (size_t i = 0; i < ANYS_COUNT(streams); i++) {
        EXPECT(anys_stream_device(streams[i]) == device);
        EXPECT_EQUAL(anys_stream_priority(streams[i]), 0);
        EXPECT_TEXT(anys_stream_label(streams[i]), "");
        EXPECT_OK(anys_stream_query(streams[i]));
        EXPECT_OK(anys_stream_synchronize(streams[i]));
    }
}

static void ids_are_never_reused(anys_device *device) {
    uint64_t ids[50] = {0, anys_stream_id(current_stream(device))};
    EXPECT(ids[1] != 0);
    for (size_t i = 2; i < ANYS_COUNT(ids); i++) {
        anys_stream *stream = new_stream(device);
        ids[i] = anys_stream_id(stream);
        release_now(stream);
        for (size_t earlier = 0; earlier < i; earlier++)
            EXPECT(ids[i] != ids[earlier]);
    }
}

static void priority_is_clamped(anys_device *device) {
    int32_t most, least;
    EXPECT_OK(anys_device_priorities(device, &most, &least));
    EXPECT(most <= 0 && 0 <= least);
    EXPECT(most == least || has_capability(device, ANYS_CAPABILITY_PRIORITIES));
    for (int32_t priority = most; priority <= least; priority++)
        EXPECT_EQUAL(anys_stream_priority(new_stream_with(device, NULL, priority)), priority);

    int64_t too_urgent[] = {most - 1, -(INT64_C(1) << 32), INT64_MIN};
    int64_t too_lax[] = {least + 1, UINT32_MAX, INT64_MAX};
    for (size_t i = 0; i < ANYS_COUNT(too_urgent); i++) {
        EXPECT_EQUAL(anys_stream_priority(new_stream_with(device, NULL, too_urgent[i])), most);
        EXPECT_EQUAL(anys_stream_priority(new_stream_with(device, NULL, too_lax[i])), least);
    }
}

static void label_is_copied_and_shown(anys_device *device) {
    char label[] = "upload \"100%s\"";
    anys_stream *stream = new_stream_with(device, label, 0);
    memset(label, 'x', strlen(label));
    EXPECT_TEXT(anys_stream_label(stream), "upload \"100%s\"");
    EXPECT_ERROR(anys_stream_call(stream, NULL, NULL), ANYS_ERROR_INVALID_ARGUMENT,
                 "upload \"100%s\"");
    EXPECT(strstr(anys_last_error(), anys_device_name(device)));

    release_now(stream);
    EXPECT_TEXT(anys_stream_label(new_stream(device)), "");
}

static void label_has_a_limit(anys_device *device) {
    char label[ANYS_MAX_LABEL_BYTES + 2] = "";
    memset(label, 'x', ANYS_MAX_LABEL_BYTES);
    EXPECT_TEXT(anys_stream_label(new_stream_with(device, label, 0)), label);

    label[ANYS_MAX_LABEL_BYTES] = 'x';
    anys_stream_options options = {sizeof options, label};
    anys_stream *stream = NULL;
    EXPECT_ERROR(anys_stream_create(device, &options, &stream), ANYS_ERROR_INVALID_ARGUMENT, "255");
    EXPECT(!stream);
}

static void options_may_be_older_or_newer(anys_device *device) {
    anys_stream *stream;
    anys_stream_options older = {offsetof(anys_stream_options, priority), "older", -1};
    EXPECT_OK(anys_stream_create(device, &older, &stream));
    EXPECT_TEXT(anys_stream_label(own_stream(stream)), "older");
    EXPECT_EQUAL(anys_stream_priority(stream), 0);

    struct {
        anys_stream_options known;
        uint64_t unknown;
    } newer = {{sizeof newer, "newer"}};
    EXPECT_OK(anys_stream_create(device, &newer.known, &stream));
    EXPECT_TEXT(anys_stream_label(own_stream(stream)), "newer");
    newer.unknown = 1;
    EXPECT_ERROR(anys_stream_create(device, &newer.known, &stream), ANYS_ERROR_UNSUPPORTED,
                 "field");
}

static void is_pending_while_work_is_queued(anys_device *device) {
    anys_stream *stream = new_stream(device);
    for (int round = 0; round < 3; round++) {
        gate *closed = close_gate(stream);
        EXPECT_STATUS(anys_stream_query(stream), ANYS_PENDING);
        open_gate(closed);
        EXPECT_OK(anys_stream_synchronize(stream));
        EXPECT_OK(anys_stream_query(stream));
    }
    EXPECT_TEXT(anys_last_error(), "");
}

static void queries_alone_see_work_finish(anys_device *device) {
    anys_stream *stream = new_stream(device);
    const witness *seen = queue_witness(stream, ANYS_OK);
    anys_status status;
    while ((status = anys_stream_query(stream)) == ANYS_PENDING)
        CHECKPOINT();
    EXPECT_OK(status);
    EXPECT_EQUAL(seen->runs, 1);
}

static void is_not_ordered_against_the_default_stream(anys_device *device) {
    require_independent_streams(device);
    anys_stream *streams[] = {current_stream(device), new_stream(device)};
    for (size_t held = 0; held < 2; held++) {
        gate *closed = close_gate(streams[held]);
        const witness *seen = queue_witness(streams[!held], ANYS_OK);
        EXPECT_OK(anys_stream_synchronize(streams[!held]));
        EXPECT_EQUAL(seen->runs, 1);
        open_gate(closed);
    }
}

static void lives_until_the_last_release(anys_device *device) {
    anys_stream *stream = new_stream_with(device, "kept", 0);
    uint64_t id = anys_stream_id(stream);
    EXPECT(anys_stream_retain(stream) == stream);
    anys_stream_release(stream);
    EXPECT(new_stream(device) != stream);
    EXPECT_EQUAL(anys_stream_id(stream), id);
    EXPECT_TEXT(anys_stream_label(stream), "kept");
    EXPECT_OK(anys_stream_synchronize(stream));
}

static void release_neither_waits_nor_loses_work(anys_device *device) {
    uint32_t *word = new_memory(device, ANYS_MEMORY_DEVICE, sizeof *word);
    anys_stream *stream = new_stream(device);
    gate *closed = close_gate(stream);
    queue_fill(stream, word, 1, 7);
    const witness *seen = queue_witness(stream, ANYS_OK);
    anys_event *done = recorded_event(stream, 0);
    release_now(stream);
    EXPECT_EVENT_HELD(done);
    open_gate(closed);
    EXPECT_OK(anys_event_synchronize(done));
    EXPECT_EQUAL(seen->runs, 1);
    expect_words(new_stream(device), word, 1, 7);
}

/* More streams than a pool would keep, so that some are destroyed. */
static void a_burst_of_releases_loses_no_work(anys_device *device) {
    anys_stream *streams[200];
    uint32_t *words = new_memory(device, ANYS_MEMORY_DEVICE, ANYS_COUNT(streams) * sizeof *words);
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        streams[i] = new_stream(device);
    /* No host functions: NVIDIA's driver blocks the queuing of this many on held streams. */
    anys_event *go;
    EXPECT_OK(anys_event_create_manual(device, 10 * ANYS_SECOND, &go));
    EXPECT_OK(anys_stream_wait_event(streams[0], go));
    anys_event *start = recorded_event(streams[0], 0);
    for (size_t i = 0; i < ANYS_COUNT(streams); i++) {
        EXPECT_OK(anys_stream_wait_event(streams[i], start));
        queue_fill(streams[i], &words[i], 1, 7);
        release_now(streams[i]);
    }
    EXPECT_OK(anys_event_signal(go, ANYS_OK));
    anys_event_release(go);
    EXPECT_OK(anys_device_synchronize(device));
    expect_words(new_stream(device), words, ANYS_COUNT(streams), 7);
}

static void is_not_capturing_by_itself(anys_device *device) {
    anys_stream *streams[] = {new_stream(device), current_stream(device), new_stream(device)};
    handle_of(streams[2]);
    close_gate(streams[2]);
    for (size_t i = 0; i < ANYS_COUNT(streams); i++) {
        uint32_t capturing = 9;
        EXPECT_OK(anys_stream_is_capturing(streams[i], &capturing));
        EXPECT_EQUAL(capturing, 0);
    }
}

const conformance_case stream_cases[] = {
    {CASE(starts_idle_with_defaults)},
    {CASE(ids_are_never_reused)},
    {CASE(priority_is_clamped)},
    {CASE(label_is_copied_and_shown)},
    {CASE(label_has_a_limit)},
    {CASE(options_may_be_older_or_newer)},
    {CASE(is_pending_while_work_is_queued)},
    {CASE(queries_alone_see_work_finish)},
    {CASE(is_not_ordered_against_the_default_stream)},
    {CASE(lives_until_the_last_release)},
    {CASE(release_neither_waits_nor_loses_work)},
    {CASE(a_burst_of_releases_loses_no_work), .capabilities = ANYS_CAPABILITY_HOLDS, .slow = true},
    {CASE(is_not_capturing_by_itself)},
    {0},
};
