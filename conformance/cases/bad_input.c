/* NULL arguments, and values that mean nothing. Each topic has the bad input particular to it. */
#define TOPIC "bad_input"
#include "conformance/topics.h"

#include <stdio.h>

#define EXPECT_NULL_REFUSED(call, parameter) \
    EXPECT_ERROR(call, ANYS_ERROR_INVALID_ARGUMENT, #parameter " is NULL")

static void null_for_a_device(anys_device *device) {
    anys_backend *backend = anys_device_backend(device);
    anys_device_properties properties = {sizeof properties};
    anys_device *found = NULL;
    uint32_t count = 0;
    int32_t priority = 1;
    void *native = NULL;
    EXPECT_NULL_REFUSED(anys_backend_at(0, NULL), backend);
    EXPECT_NULL_REFUSED(anys_backend_device_count(NULL, &count), backend);
    EXPECT_NULL_REFUSED(anys_backend_device_count(backend, NULL), count);
    EXPECT_NULL_REFUSED(anys_backend_device(NULL, 0, &found), backend);
    EXPECT_NULL_REFUSED(anys_backend_device(backend, 0, NULL), device);
    EXPECT_NULL_REFUSED(anys_device_get(anys_device_name(device), NULL), device);
    EXPECT_NULL_REFUSED(anys_device_describe(NULL, &properties), device);
    EXPECT_NULL_REFUSED(anys_device_describe(device, NULL), properties);
    EXPECT_NULL_REFUSED(anys_device_priorities(NULL, &priority, &priority), device);
    EXPECT_NULL_REFUSED(anys_device_priorities(device, NULL, &priority), most_urgent);
    EXPECT_NULL_REFUSED(anys_device_priorities(device, &priority, NULL), least_urgent);
    EXPECT_NULL_REFUSED(anys_device_native(NULL, ANYS_NATIVE_DEVICE, &native), device);
    EXPECT_NULL_REFUSED(anys_device_native(device, ANYS_NATIVE_DEVICE, NULL), native);
    EXPECT_NULL_REFUSED(anys_device_make_current(NULL), device);
    EXPECT_NULL_REFUSED(anys_device_synchronize(NULL), device);
    EXPECT(!found && !count && priority == 1 && !native);
    EXPECT(!anys_backend_name(NULL) && !anys_backend_plugin(NULL) && !anys_backend_driver(NULL));
    EXPECT(!anys_device_name(NULL) && !anys_device_backend(NULL) && !anys_device_index(NULL));
}

static anys_status fail_if_run(anys_status status, void *user) {
    return FIRST_FAILURE;
}

static void null_for_a_stream(anys_device *device) {
    anys_stream *stream = new_stream(device), *made = NULL;
    void *native = NULL;
    EXPECT_NULL_REFUSED(anys_stream_create(NULL, NULL, &made), device);
    EXPECT_NULL_REFUSED(anys_stream_create(device, NULL, NULL), stream);
    EXPECT_NULL_REFUSED(anys_stream_wrap(NULL, NULL, &made), device);
    EXPECT_NULL_REFUSED(anys_stream_wrap(device, NULL, NULL), stream);
    EXPECT_NULL_REFUSED(anys_stream_current(NULL, &made), device);
    EXPECT_NULL_REFUSED(anys_stream_current(device, NULL), stream);
    EXPECT_NULL_REFUSED(anys_stream_native(NULL, &native), stream);
    EXPECT_NULL_REFUSED(anys_stream_native(stream, NULL), native);
    EXPECT_NULL_REFUSED(anys_stream_enter(NULL), stream);
    EXPECT_NULL_REFUSED(anys_stream_leave(NULL), stream);
    EXPECT_NULL_REFUSED(anys_stream_is_capturing(NULL, &(uint32_t){0}), stream);
    EXPECT_NULL_REFUSED(anys_stream_is_capturing(stream, NULL), capturing);
    EXPECT_NULL_REFUSED(anys_stream_query(NULL), stream);
    EXPECT_NULL_REFUSED(anys_stream_synchronize(NULL), stream);
    EXPECT_NULL_REFUSED(anys_stream_synchronize_for(NULL, 0), stream);
    EXPECT_NULL_REFUSED(anys_stream_wait_event(NULL, new_event(device, 0)), stream);
    EXPECT_NULL_REFUSED(anys_stream_wait_event(stream, NULL), event);
    EXPECT_NULL_REFUSED(anys_stream_wait_stream(NULL, stream), stream);
    EXPECT_NULL_REFUSED(anys_stream_wait_stream(stream, NULL), other);
    EXPECT_NULL_REFUSED(anys_stream_call(NULL, fail_if_run, NULL), stream);
    EXPECT_NULL_REFUSED(anys_stream_call(stream, NULL, NULL), call);
    EXPECT_NULL_REFUSED(anys_stream_clear_error(NULL), stream);
    EXPECT(!made && !native);
    EXPECT(!anys_stream_id(NULL) && !anys_stream_device(NULL) && !anys_stream_priority(NULL));
    EXPECT(!anys_stream_label(NULL) && !anys_stream_retain(NULL));
    anys_stream_release(NULL);
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_OK(anys_stream_synchronize(current_stream(device)));
}

static void null_for_an_event(anys_device *device) {
    anys_event *event = new_event(device, 0), *made = NULL;
    double milliseconds;
    void *native = NULL;
    EXPECT_NULL_REFUSED(anys_event_create(NULL, 0, &made), device);
    EXPECT_NULL_REFUSED(anys_event_create(device, 0, NULL), event);
    EXPECT_NULL_REFUSED(anys_event_create_manual(NULL, 0, &made), device);
    EXPECT_NULL_REFUSED(anys_event_create_manual(device, 0, NULL), event);
    EXPECT_NULL_REFUSED(anys_event_signal(NULL, ANYS_OK), event);
    EXPECT_NULL_REFUSED(anys_event_record(NULL, new_stream(device)), event);
    EXPECT_NULL_REFUSED(anys_event_record(event, NULL), stream);
    EXPECT_NULL_REFUSED(anys_event_query(NULL), event);
    EXPECT_NULL_REFUSED(anys_event_synchronize(NULL), event);
    EXPECT_NULL_REFUSED(anys_event_synchronize_for(NULL, 0), event);
    EXPECT_NULL_REFUSED(anys_event_elapsed_time(NULL, event, &milliseconds), start);
    EXPECT_NULL_REFUSED(anys_event_elapsed_time(event, NULL, &milliseconds), end);
    EXPECT_NULL_REFUSED(anys_event_elapsed_time(event, event, NULL), milliseconds);
    EXPECT_NULL_REFUSED(anys_event_export(NULL, &native), event);
    EXPECT_NULL_REFUSED(anys_event_export(event, NULL), native);
    EXPECT_NULL_REFUSED(anys_event_import(NULL, &native, 0, &made), device);
    EXPECT_NULL_REFUSED(anys_event_import(device, NULL, 0, &made), native);
    EXPECT_NULL_REFUSED(anys_event_import(device, &native, 0, NULL), event);
    EXPECT(!made && !native && !anys_event_id(event));
    EXPECT(!anys_event_id(NULL) && !anys_event_device(NULL) && !anys_event_flags(NULL));
    EXPECT(!anys_event_retain(NULL));
    anys_event_release(NULL);
}

static void ignore(anys_status status, void *user) {
}

static void null_for_a_notification(anys_device *device) {
    anys_event *events[] = {new_event(device, 0), NULL};
    anys_status outcome = ANYS_PENDING;
    size_t index = 9;
    EXPECT_NULL_REFUSED(anys_event_notify(NULL, ignore, NULL), event);
    EXPECT_NULL_REFUSED(anys_event_notify(events[0], NULL, NULL), done);
    EXPECT_NULL_REFUSED(anys_event_notify_within(NULL, 0, ignore, NULL), event);
    EXPECT_NULL_REFUSED(anys_event_notify_within(events[0], 0, NULL, NULL), done);
    EXPECT_NULL_REFUSED(anys_event_wait_any(NULL, 1, 0, &index, &outcome), events);
    EXPECT_NULL_REFUSED(anys_event_wait_any(events, 1, 0, NULL, &outcome), index);
    EXPECT_NULL_REFUSED(anys_event_wait_any(events, 1, 0, &index, NULL), outcome);
    EXPECT_ERROR(anys_event_wait_any(events, 2, 0, &index, &outcome), ANYS_ERROR_INVALID_ARGUMENT,
                 "event 1: event is NULL");
    EXPECT_NULL_REFUSED(anys_event_wait_all(NULL, 1, 0), events);
    EXPECT_ERROR(anys_event_wait_all(events, 2, 0), ANYS_ERROR_INVALID_ARGUMENT,
                 "event 1: event is NULL");
    EXPECT(index == 9 && outcome == ANYS_PENDING);
}

static void null_for_a_port(anys_device *device) {
    anys_port *port = new_port();
    anys_status outcome;
    void *user;
    EXPECT_NULL_REFUSED(anys_port_create(NULL), port);
    EXPECT_NULL_REFUSED(anys_port_watch(NULL, new_event(device, 0), 0, NULL), port);
    EXPECT_NULL_REFUSED(anys_port_watch(port, NULL, 0, NULL), event);
    EXPECT_NULL_REFUSED(anys_port_take(NULL, &outcome, &user), port);
    EXPECT_NULL_REFUSED(anys_port_take(port, NULL, &user), outcome);
    EXPECT_NULL_REFUSED(anys_port_take(port, &outcome, NULL), user);
    EXPECT_EQUAL(anys_port_descriptor(NULL), -1);
    anys_port_release(NULL);
    EXPECT(!is_readable(port, HELD_NS));
}

static void null_for_a_shared_event(anys_device *device) {
    anys_event *event = new_event(device, ANYS_EVENT_INTERPROCESS), *made = NULL;
    char handle[ANYS_IPC_HANDLE_BYTES];
    EXPECT_NULL_REFUSED(anys_event_create(device, ANYS_EVENT_INTERPROCESS, NULL), event);
    EXPECT_NULL_REFUSED(anys_event_ipc_handle(NULL, handle), event);
    EXPECT_NULL_REFUSED(anys_event_ipc_handle(event, NULL), handle);
    EXPECT_OK(anys_event_ipc_handle(event, handle));
    EXPECT_NULL_REFUSED(anys_event_ipc_open(NULL, handle, sizeof handle, 0, &made), device);
    EXPECT_NULL_REFUSED(anys_event_ipc_open(device, NULL, sizeof handle, 0, &made), handle);
    EXPECT_NULL_REFUSED(anys_event_ipc_open(device, handle, sizeof handle, 0, NULL), event);
    EXPECT(!made);
}

static void null_for_memory(anys_device *device) {
    anys_stream *stream = new_stream(device);
    uint32_t *word = new_memory(device, ANYS_MEMORY_DEVICE, sizeof *word), host = 1;
    uint64_t bytes = 0;
    void *made = NULL;
    EXPECT_NULL_REFUSED(anys_memory_allocate(NULL, ANYS_MEMORY_DEVICE, 1, &made), device);
    EXPECT_NULL_REFUSED(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, 1, NULL), pointer);
    EXPECT_NULL_REFUSED(anys_memory_free(NULL, word), device);
    EXPECT_NULL_REFUSED(anys_memory_register(NULL, &host, 4), device);
    EXPECT_NULL_REFUSED(anys_memory_register(device, NULL, 4), pointer);
    EXPECT_NULL_REFUSED(anys_memory_unregister(NULL, &host), device);
    EXPECT_NULL_REFUSED(anys_memory_unregister(device, NULL), pointer);
    EXPECT_NULL_REFUSED(anys_memory_usage(NULL, &bytes, &bytes), device);
    EXPECT_NULL_REFUSED(anys_memory_usage(device, NULL, &bytes), free_bytes);
    EXPECT_NULL_REFUSED(anys_memory_usage(device, &bytes, NULL), total_bytes);
    EXPECT_NULL_REFUSED(anys_stream_copy(NULL, word, &host, 4), stream);
    EXPECT_NULL_REFUSED(anys_stream_copy(stream, NULL, &host, 4), to);
    EXPECT_NULL_REFUSED(anys_stream_copy(stream, word, NULL, 4), from);
    EXPECT_NULL_REFUSED(anys_stream_fill(NULL, word, &host, 4, 4), stream);
    EXPECT_NULL_REFUSED(anys_stream_fill(stream, NULL, &host, 4, 4), to);
    EXPECT_NULL_REFUSED(anys_stream_fill(stream, word, NULL, 4, 4), pattern);
    EXPECT(!made && !bytes);
    expect_words(stream, word, 1, 0);
}

static void null_for_a_module(anys_device *device) {
    anys_module *made = NULL;
    anys_kernel *kernel = NULL;
    anys_launch launch = {sizeof launch};
    EXPECT_NULL_REFUSED(anys_module_load(NULL, "?", 1, &made), device);
    EXPECT_NULL_REFUSED(anys_module_load(device, NULL, 1, &made), image);
    EXPECT_NULL_REFUSED(anys_module_load(device, "?", 1, NULL), module);
    EXPECT_NULL_REFUSED(anys_module_load_file(NULL, "?", &made), device);
    EXPECT_NULL_REFUSED(anys_module_load_file(device, NULL, &made), path);
    EXPECT_NULL_REFUSED(anys_module_load_file(device, "?", NULL), module);
    EXPECT_NULL_REFUSED(anys_module_kernel(NULL, "?", &kernel), module);
    EXPECT_NULL_REFUSED(anys_stream_launch(NULL, NULL, &launch), stream);
    EXPECT_NULL_REFUSED(anys_stream_launch(new_stream(device), NULL, &launch), kernel);
    EXPECT_OK(anys_module_unload(NULL));
    anys_module *module = new_module(device);
    EXPECT_NULL_REFUSED(anys_module_kernel(module, NULL, &kernel), name);
    EXPECT_NULL_REFUSED(anys_module_kernel(module, "?", NULL), kernel);
    EXPECT(!made && !kernel);
}

static void an_index_past_the_last(anys_device *device) {
    anys_backend *backend = anys_device_backend(device), *other = NULL;
    anys_device *found = NULL;
    uint32_t count;
    EXPECT_OK(anys_backend_device_count(backend, &count));
    char name[64];
    snprintf(name, sizeof name, "%s:%u", anys_backend_name(backend), count);
    EXPECT_ERROR(anys_backend_device(backend, count, &found), ANYS_ERROR_NO_DEVICE, name);
    EXPECT_ERROR(anys_device_get(name, &found), ANYS_ERROR_NO_DEVICE, name);
    snprintf(name, sizeof name, "%s:4294967296", anys_backend_name(backend));
    EXPECT_ERROR(anys_device_get(name, &found), ANYS_ERROR_NO_DEVICE, "the last one");
    EXPECT_ERROR(anys_backend_at(anys_backend_count(), &other), ANYS_ERROR_INVALID_ARGUMENT,
                 "past the last");
    EXPECT(!found && !other);
}

static void a_malformed_name(anys_device *device) {
    const char *endings[] = {":", ":-1", ":one", ":0:0", ":0x", "/0"};
    anys_device *found = NULL;
    for (size_t i = 0; i < ANYS_COUNT(endings); i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s", anys_backend_name(anys_device_backend(device)),
                 endings[i]);
        EXPECT_ERROR(anys_device_get(name, &found), ANYS_ERROR_INVALID_ARGUMENT, name);
    }
    EXPECT(!found);
}

static void an_unknown_kind(anys_device *device) {
    void *pointer = NULL;
    EXPECT_ERROR(anys_memory_allocate(device, 99, 1, &pointer), ANYS_ERROR_INVALID_ARGUMENT,
                 "99 is no kind");
    EXPECT_ERROR(anys_device_native(device, 99, &pointer), ANYS_ERROR_INVALID_ARGUMENT,
                 "99 is no kind");
    EXPECT(!pointer);
}

static void a_struct_without_its_size(anys_device *device) {
    size_t sizes[] = {0, 1, SIZE_MAX};
    anys_stream *stream = NULL;
    for (size_t i = 0; i < ANYS_COUNT(sizes); i++) {
        anys_stream_options options = {sizes[i]};
        anys_device_properties properties = {sizes[i]};
        EXPECT_ERROR(anys_stream_create(device, &options, &stream), ANYS_ERROR_INVALID_ARGUMENT,
                     "size field");
        EXPECT_ERROR(anys_device_describe(device, &properties), ANYS_ERROR_INVALID_ARGUMENT,
                     "size field");
        EXPECT(!stream && !properties.model[0]);
    }
}

const conformance_case bad_input_cases[] = {
    {CASE(null_for_a_device)},
    {CASE(null_for_a_stream)},
    {CASE(null_for_an_event)},
    {CASE(null_for_a_notification)},
    {CASE(null_for_a_port)},
    {CASE(null_for_a_shared_event), .capabilities = ANYS_CAPABILITY_IPC},
    {CASE(null_for_memory)},
    {CASE(null_for_a_module), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(an_index_past_the_last)},
    {CASE(a_malformed_name)},
    {CASE(an_unknown_kind)},
    {CASE(a_struct_without_its_size)},
    {0},
};
