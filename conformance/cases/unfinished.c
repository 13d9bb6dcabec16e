/* The list of unfinished streams, and the chain of waits in a timeout's message. */
#define TOPIC "unfinished"
#include "conformance/topics.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 1, 2))) static const char *words(const char *format, ...) {
    char *text = new_scratch(512);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, 512, format, arguments);
    va_end(arguments);
    return text;
}

static const char *name_of(anys_stream *stream) {
    return words("%s stream %" PRIu64 " \"%s\"", anys_device_name(anys_stream_device(stream)),
                 anys_stream_id(stream), anys_stream_label(stream));
}

static const char *wait_of(anys_stream *stream, anys_event *event, anys_stream *source) {
    return words("%s waits for event %" PRIu64 " on %s", name_of(stream), anys_event_id(event),
                 name_of(source));
}

static const char *dump(void) {
    char *text;
    EXPECT_OK(anys_dump_unfinished(&text));
    trial_defer(TRIAL_RELEASE, free, text);
    return text;
}

static void lists_each_stream_with_what_it_waits_for(anys_device *device) {
    anys_stream *idle = new_stream_with(device, "idle", 0),
                *first = new_stream_with(device, "first", 0),
                *second = new_stream_with(device, "second", 0),
                *third = new_stream_with(device, "third", 0);
    EXPECT_OK(anys_stream_wait_stream(second, idle));
    EXPECT_OK(anys_stream_synchronize(second));
    gate *closed = close_gate(first);
    anys_event *event = recorded_event(first, 0);
    EXPECT_OK(anys_stream_wait_event(second, event));
    EXPECT_OK(anys_stream_wait_stream(third, second));

    const char *text = dump();
    EXPECT_WORDS(text, words("%s has a host function that has not returned\n", name_of(first)));
    EXPECT_WORDS(text, words("%s\n", wait_of(second, event, first)));
    EXPECT_WORDS(text, words("%s waits for %s\n", name_of(third), name_of(second)));
    EXPECT(!strstr(text, name_of(idle)));
    EXPECT_ERROR(anys_stream_synchronize_for(third, 0), ANYS_ERROR_TIMEOUT,
                 words("; %s has a host function", name_of(first)));

    open_gate(closed);
    EXPECT_OK(anys_device_synchronize(device));
    EXPECT(!strstr(dump(), words("%s ", anys_device_name(device))));
}

static void every_timeout_gives_its_chain(anys_device *device) {
    anys_stream *source = new_stream_with(the_cpu(), "decode", 0),
                *middle = new_stream_with(device, "upload", 0),
                *last = new_stream_with(device, "compute", 0);
    anys_event *manual = new_manual_event(the_cpu());
    EXPECT_OK(anys_stream_wait_event(source, manual));
    anys_event *decoded = recorded_event(source, 0);
    EXPECT_OK(anys_stream_wait_event(middle, decoded));
    anys_event *uploaded = recorded_event(middle, 0);
    EXPECT_OK(anys_stream_wait_event(last, uploaded));
    anys_event *done = recorded_event(last, 0);

    const char *chain =
        words("; %s; %s; %s waits for manual event %" PRIu64, wait_of(last, uploaded, middle),
              wait_of(middle, decoded, source), name_of(source), anys_event_id(manual));
    EXPECT_ERROR(anys_stream_synchronize_for(last, HELD_NS), ANYS_ERROR_TIMEOUT, chain);
    EXPECT_ERROR(anys_event_synchronize_for(done, 0), ANYS_ERROR_TIMEOUT, chain);
    EXPECT_ERROR(anys_event_wait_all(&done, 1, 0), ANYS_ERROR_TIMEOUT, chain);
    EXPECT_ERROR(anys_event_wait_any(&done, 1, 0, &(size_t){0}, &(anys_status){0}),
                 ANYS_ERROR_TIMEOUT, chain);
    const notice *watchdog = notice_within(done, 0);
    EXPECT_STATUS(await_notice(watchdog), ANYS_ERROR_TIMEOUT);
    EXPECT_WORDS(watchdog->error, chain);
}

static void a_chain_leaves_out_waits_behind_the_event(anys_device *device) {
    anys_stream *stream = new_stream_with(device, "stuck", 0),
                *other = new_stream_with(device, "later", 0);
    close_gate(stream);
    anys_event *event = recorded_event(stream, 0);
    EXPECT_OK(anys_stream_wait_event(other, event));
    EXPECT_OK(anys_stream_wait_stream(stream, other));
    EXPECT_ERROR(anys_event_synchronize_for(event, 0), ANYS_ERROR_TIMEOUT, "\"stuck\"");
    EXPECT(!strstr(anys_last_error(), "later"));
}

static void a_wait_outlasts_its_event_and_a_deep_queue(anys_device *device) {
    anys_stream *stream = new_stream_with(device, "waiter", 0),
                *stuck = new_stream_with(device, "stuck", 0), *others[20];
    for (size_t i = 0; i < ANYS_COUNT(others); i++)
        others[i] = new_stream(device);
    close_gate(stuck);
    anys_event *event = recorded_event(stuck, 0);
    const char *wait = words("event %" PRIu64 " on %s", anys_event_id(event), name_of(stuck));
    EXPECT_OK(anys_stream_wait_event(stream, event));
    release_now(event);
    for (size_t i = 0; i < 3 * ANYS_COUNT(others); i++)
        EXPECT_OK(anys_stream_wait_stream(stream, others[i % ANYS_COUNT(others)]));
    EXPECT_WORDS(dump(), wait);
}

static void a_released_stream_keeps_its_id_while_it_is_busy(anys_device *device) {
    anys_stream *stuck = new_stream(device);
    const char *line = words(" stream %" PRIu64 " is running", anys_stream_id(stuck));
    close_gate(stuck);
    release_now(stuck);
    for (int i = 0; i < 20; i++)
        new_stream(device);
    EXPECT_WORDS(dump(), line);
}

static void a_wait_for_a_pinned_event_is_never_ruled_out(anys_device *device) {
    anys_stream *stream = new_stream_with(device, "waiter", 0), *stuck = new_stream(device),
                *others[20];
    for (size_t i = 0; i < ANYS_COUNT(others); i++)
        others[i] = new_stream(device);
    anys_event *event = new_event(device, 0);
    EXPECT_OK(anys_event_export(event, &(void *){NULL}));
    close_gate(stuck);
    EXPECT_OK(anys_event_record(event, stuck));
    EXPECT_OK(anys_stream_wait_event(stream, event));
    EXPECT_WORDS(dump(),
                 words("%s may wait for event %" PRIu64, name_of(stream), anys_event_id(event)));
    for (size_t i = 0; i < ANYS_COUNT(others); i++)
        EXPECT_OK(anys_stream_wait_stream(stream, others[i]));
    EXPECT(!strstr(dump(), words("%s is running work of its own\n", name_of(stream))));
}

static void a_label_cannot_break_a_line(anys_device *device) {
    close_gate(new_stream_with(device, "two\nlines %s", 0));
    EXPECT_WORDS(dump(), "\"two lines %s\" has a host function");
    EXPECT_ERROR(anys_dump_unfinished(NULL), ANYS_ERROR_INVALID_ARGUMENT, "text");
}

const conformance_case unfinished_cases[] = {
    {CASE(lists_each_stream_with_what_it_waits_for)},
    {CASE(every_timeout_gives_its_chain), .capabilities = ANYS_CAPABILITY_HOLDS},
    {CASE(a_chain_leaves_out_waits_behind_the_event)},
    {CASE(a_wait_outlasts_its_event_and_a_deep_queue)},
    {CASE(a_released_stream_keeps_its_id_while_it_is_busy)},
    {CASE(a_wait_for_a_pinned_event_is_never_ruled_out),
     .capabilities = ANYS_CAPABILITY_NATIVE_EVENTS},
    {CASE(a_label_cannot_break_a_line)},
    {0},
};
