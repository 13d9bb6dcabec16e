/* What observers are shown. */
#define TOPIC "observer"
#include "conformance/topics.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define MAX_SEEN 64

typedef struct seen {
    anys_action action; /* as `after` had it */
    anys_status result;
    char name[64];
} seen;

/* Other cases may still be cleaning up, so it notes only the case's own thread. */
typedef struct diary {
    uint64_t id;
    pthread_t thread;
    size_t befores, afters, read;
    seen items[MAX_SEEN];
} diary;

static void note_before(const anys_action *action, void *user) {
    diary *notes = user;
    if (pthread_equal(notes->thread, pthread_self()))
        notes->befores++;
}

static void note_after(const anys_action *action, anys_status result, void *user) {
    diary *notes = user;
    if (!pthread_equal(notes->thread, pthread_self()) || notes->afters == MAX_SEEN)
        return;
    seen *item = &notes->items[notes->afters++];
    *item = (seen){*action, result};
    snprintf(item->name, sizeof item->name, "%s", action->name ? action->name : "");
    /* Neither observed, nor allowed to replace the action's own failure. */
    anys_event *own = NULL;
    anys_event_create(action->device, 0, &own);
    anys_event_release(own);
    anys_event_query(NULL);
}

static void detach(void *notes) {
    anys_observer_detach(((diary *)notes)->id);
}

static diary *observe(void) {
    diary *notes = new_scratch(sizeof *notes);
    notes->thread = pthread_self();
    anys_observer observer = {sizeof observer, note_before, note_after, notes};
    EXPECT_OK(anys_observer_attach(&observer, &notes->id));
    trial_defer(TRIAL_RELEASE, detach, notes);
    return notes;
}

static const seen *next(diary *notes, uint32_t kind, uint64_t stream_id, uint64_t event_id) {
    trial_annotate("action %zu, %s", notes->read, anys_action_name(kind));
    EXPECT(notes->read < notes->afters);
    const seen *item = &notes->items[notes->read++];
    EXPECT_TEXT(anys_action_name(item->action.kind), anys_action_name(kind));
    EXPECT_EQUAL(item->action.size, sizeof item->action);
    EXPECT_EQUAL(item->action.stream_id, stream_id);
    EXPECT_EQUAL(item->action.event_id, event_id);
    return item;
}

static void expect_no_more(const diary *notes) {
    EXPECT_EQUAL(notes->afters, notes->read);
    EXPECT_EQUAL(notes->befores, notes->afters);
}

static void sees_objects_come_and_go_under_stable_ids(anys_device *device) {
    diary *notes = observe();
    anys_stream *stream = new_stream_with(device, "upload", 0);
    anys_event *event = recorded_event(stream, 0),
               *manual = new_manual_event_within(device, ANYS_FOREVER);
    uint64_t stream_id = anys_stream_id(stream), event_id = anys_event_id(event),
             manual_id = anys_event_id(manual);
    anys_event_release(anys_event_retain(event));
    anys_stream_release(anys_stream_retain(stream));
    EXPECT_OK(anys_event_signal(manual, ANYS_OK));
    release_now(event);
    release_now(stream);

    const seen *created = next(notes, ANYS_ACTION_STREAM_CREATE, stream_id, 0);
    EXPECT_TEXT(created->name, "upload");
    EXPECT(created->action.device == device);
    next(notes, ANYS_ACTION_EVENT_CREATE, 0, event_id);
    next(notes, ANYS_ACTION_RECORD, stream_id, event_id);
    next(notes, ANYS_ACTION_EVENT_CREATE, 0, manual_id);
    next(notes, ANYS_ACTION_SIGNAL, 0, manual_id);
    EXPECT(next(notes, ANYS_ACTION_EVENT_RELEASE, 0, event_id)->action.device == device);
    EXPECT(next(notes, ANYS_ACTION_STREAM_RELEASE, stream_id, 0)->action.device == device);
    expect_no_more(notes);
}

static void sees_a_wrapped_stream_created_once(anys_device *device) {
    anys_stream *ours = new_stream(device);
    void *handle = handle_of(ours);
    release_now(ours);
    diary *notes = observe();
    anys_stream *revived = wrapped_stream(device, handle);
    EXPECT(wrapped_stream(device, handle) == revived);
    next(notes, ANYS_ACTION_STREAM_CREATE, anys_stream_id(revived), 0);
    expect_no_more(notes);
}

static void sees_waits_that_the_cache_answers(anys_device *device) {
    anys_stream *stream = new_stream(device), *other = new_stream(device);
    anys_event *event = recorded_event(other, 0);
    uint64_t stream_id = anys_stream_id(stream), event_id = anys_event_id(event);
    EXPECT_OK(anys_event_synchronize(event));
    diary *notes = observe();
    EXPECT_OK(anys_event_synchronize(event));
    EXPECT_OK(anys_event_synchronize_for(event, 0));
    EXPECT_OK(anys_event_wait_all(&event, 1, 0));
    EXPECT_OK(anys_stream_wait_event(stream, event));
    EXPECT_OK(anys_event_wait_any(&event, 1, 0, &(size_t){0}, &(anys_status){0}));
    EXPECT_OK(anys_stream_wait_stream(stream, other));
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_OK(anys_device_synchronize(device));

    for (int i = 0; i < 3; i++)
        EXPECT_EQUAL(next(notes, ANYS_ACTION_EVENT_SYNCHRONIZE, 0, event_id)->action.flags,
                     ANYS_ACTION_FLAG_CACHED);
    EXPECT_EQUAL(next(notes, ANYS_ACTION_WAIT_EVENT, stream_id, event_id)->action.flags,
                 ANYS_ACTION_FLAG_CACHED);
    next(notes, ANYS_ACTION_WAIT_ANY, 0, event_id);
    EXPECT_EQUAL(next(notes, ANYS_ACTION_WAIT_STREAM, stream_id, 0)->action.other_id,
                 anys_stream_id(other));
    next(notes, ANYS_ACTION_STREAM_SYNCHRONIZE, stream_id, 0);
    EXPECT(next(notes, ANYS_ACTION_DEVICE_SYNCHRONIZE, 0, 0)->action.device == device);
    expect_no_more(notes);
}

static void sees_memory_and_work(anys_device *device) {
    anys_stream *stream = new_stream(device);
    uint64_t id = anys_stream_id(stream);
    uint32_t *from = new_memory(device, ANYS_MEMORY_PINNED, 64);
    diary *notes = observe();
    void *to;
    EXPECT_OK(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, 64, &to));
    EXPECT_OK(anys_stream_range_begin(stream, "step"));
    queue_fill(stream, from, 4, 1);
    EXPECT_OK(anys_stream_copy(stream, to, from, 32));
    queue_witness(stream, ANYS_OK);
    EXPECT_OK(anys_stream_range_end(stream));
    EXPECT_OK(anys_memory_free(device, to));

    const anys_action *action = &next(notes, ANYS_ACTION_ALLOCATE, 0, 0)->action;
    EXPECT(action->to == to && action->bytes == 64 && action->device == device);
    EXPECT_TEXT(next(notes, ANYS_ACTION_RANGE_BEGIN, id, 0)->name, "step");
    action = &next(notes, ANYS_ACTION_FILL, id, 0)->action;
    EXPECT(action->to == from && action->bytes == 16);
    action = &next(notes, ANYS_ACTION_COPY, id, 0)->action;
    EXPECT(action->to == to && action->from == from && action->bytes == 32);
    next(notes, ANYS_ACTION_CALL, id, 0);
    next(notes, ANYS_ACTION_RANGE_END, id, 0);
    action = &next(notes, ANYS_ACTION_FREE, 0, 0)->action;
    EXPECT(action->to == to && action->bytes == 64);
    expect_no_more(notes);
}

static void sees_a_launch_by_its_kernels_name(anys_device *device) {
    anys_stream *stream = new_stream(device);
    anys_kernel *add = kernel_of(new_module(device), "add_value");
    uint32_t *words = new_memory(device, ANYS_MEMORY_DEVICE, 64);
    diary *notes = observe();
    queue_add(stream, add, words, 16, 1);
    EXPECT_TEXT(next(notes, ANYS_ACTION_LAUNCH, anys_stream_id(stream), 0)->name, "add_value");
    expect_no_more(notes);
}

static void gets_a_failure_and_leaves_its_message(anys_device *device) {
    anys_stream *stream = new_stream(device);
    queue_failure(stream);
    diary *notes = observe();
    EXPECT_ERROR(anys_stream_synchronize(stream), FIRST_FAILURE, FAILURE_WORDS);
    EXPECT_STATUS(anys_stream_copy(stream, NULL, NULL, 1), ANYS_ERROR_INVALID_ARGUMENT);
    EXPECT_STATUS(next(notes, ANYS_ACTION_STREAM_SYNCHRONIZE, anys_stream_id(stream), 0)->result,
                  FIRST_FAILURE);
    expect_no_more(notes);
}

static void ranges_nest_and_refuse_bad_input(anys_device *device) {
    anys_stream *stream = new_stream(device);
    char name[ANYS_MAX_LABEL_BYTES + 2] = "";
    memset(name, 'x', ANYS_MAX_LABEL_BYTES + 1);
    EXPECT_ERROR(anys_stream_range_begin(stream, name), ANYS_ERROR_INVALID_ARGUMENT, "255 bytes");
    EXPECT_ERROR(anys_stream_range_begin(stream, NULL), ANYS_ERROR_INVALID_ARGUMENT, "name");
    EXPECT_OK(anys_stream_range_begin(stream, name + 1));
    EXPECT_OK(anys_stream_range_begin(stream, ""));
    EXPECT_OK(anys_stream_range_end(stream));
    EXPECT_OK(anys_stream_range_end(stream));
    EXPECT_ERROR(anys_stream_range_end(stream), ANYS_ERROR_INVALID_ARGUMENT, "no open range");

    EXPECT_OK(anys_stream_range_begin(stream, "left open"));
    void *handle = handle_of(stream);
    release_now(stream);
    EXPECT_STATUS(anys_stream_range_end(wrapped_stream(device, handle)),
                  ANYS_ERROR_INVALID_ARGUMENT);
}

const conformance_case observer_cases[] = {
    {CASE(sees_objects_come_and_go_under_stable_ids)},
    {CASE(sees_a_wrapped_stream_created_once)},
    {CASE(sees_waits_that_the_cache_answers)},
    {CASE(sees_memory_and_work)},
    {CASE(sees_a_launch_by_its_kernels_name), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(gets_a_failure_and_leaves_its_message)},
    {CASE(ranges_nest_and_refuse_bad_input)},
    {0},
};
