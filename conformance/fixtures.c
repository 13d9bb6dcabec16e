#include "conformance/fixtures.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *backend_name(const anys_device *device) {
    return anys_backend_name(anys_device_backend(device));
}

bool is_cpu(const anys_device *device) {
    return strcmp(backend_name(device), "cpu") == 0;
}

bool has_capability(anys_device *device, uint64_t capability) {
    anys_device_properties properties = {sizeof properties};
    EXPECT_OK(anys_device_describe(device, &properties));
    return properties.capabilities & capability;
}

anys_device *peer_of(anys_device *device) {
    anys_backend *backend = anys_device_backend(device);
    uint32_t count;
    EXPECT_OK(anys_backend_device_count(backend, &count));
    if (count < 2)
        trial_skip("the backend has no second device");
    anys_device *peer;
    EXPECT_OK(anys_backend_device(backend, (anys_device_index(device) + 1) % count, &peer));
    trial_use_device(peer);
    return peer;
}

anys_device *the_cpu(void) {
    anys_device *cpu;
    EXPECT_OK(anys_device_get("cpu:0", &cpu));
    trial_use_device(cpu);
    return cpu;
}

static void release_stream(void *stream) {
    anys_stream_release(stream);
}

anys_stream *own_stream(anys_stream *stream) {
    trial_defer(TRIAL_RELEASE, release_stream, stream);
    return stream;
}

anys_stream *new_stream(anys_device *device) {
    anys_stream *stream;
    EXPECT_OK(anys_stream_create(device, NULL, &stream));
    return own_stream(stream);
}

anys_stream *new_stream_with(anys_device *device, const char *label, int64_t priority) {
    anys_stream_options options = {sizeof options, label, priority};
    anys_stream *stream;
    EXPECT_OK(anys_stream_create(device, &options, &stream));
    return own_stream(stream);
}

anys_stream *wrapped_stream(anys_device *device, void *native) {
    anys_stream *stream;
    EXPECT_OK(anys_stream_wrap(device, native, &stream));
    return own_stream(stream);
}

anys_stream *current_stream(anys_device *device) {
    anys_stream *stream;
    EXPECT_OK(anys_stream_current(device, &stream));
    return own_stream(stream);
}

void *handle_of(anys_stream *stream) {
    void *native = stream;
    EXPECT_OK(anys_stream_native(stream, &native));
    return native;
}

static void release_event(void *event) {
    anys_event_release(event);
}

anys_event *own_event(anys_event *event) {
    trial_defer(TRIAL_RELEASE, release_event, event);
    return event;
}

anys_event *new_event(anys_device *device, uint32_t flags) {
    anys_event *event;
    EXPECT_OK(anys_event_create(device, flags, &event));
    return own_event(event);
}

anys_event *recorded_event(anys_stream *stream, uint32_t flags) {
    anys_event *event = new_event(anys_stream_device(stream), flags);
    EXPECT_OK(anys_event_record(event, stream));
    return event;
}

void release_now(const void *object) {
    trial_hasten(TRIAL_RELEASE, object);
}

typedef struct allocation {
    anys_device *device;
    void *pointer;
} allocation;

static void free_allocation(void *object) {
    const allocation *made = object;
    anys_memory_free(made->device, made->pointer);
}

void *new_memory(anys_device *device, uint32_t kind, size_t bytes) {
    allocation *made = new_scratch(sizeof *made);
    made->device = device;
    trial_defer(TRIAL_RELEASE, free_allocation, made);
    EXPECT_OK(anys_memory_allocate(device, kind, bytes, &made->pointer));
    anys_stream *stream = current_stream(device);
    queue_fill(stream, made->pointer, bytes / sizeof(uint32_t), 0);
    EXPECT_OK(anys_stream_synchronize(stream));
    return made->pointer;
}

void queue_fill(anys_stream *stream, uint32_t *words, size_t count, uint32_t value) {
    EXPECT_OK(anys_stream_fill(stream, words, &value, sizeof value, count * sizeof value));
}

void expect_words(anys_stream *stream, const uint32_t *words, size_t count, uint32_t value) {
    uint32_t *copy = new_scratch(count * sizeof *copy);
    EXPECT_OK(anys_stream_copy(stream, copy, words, count * sizeof *copy));
    EXPECT_OK(anys_stream_synchronize(stream));
    for (size_t i = 0; i < count; i++)
        if (copy[i] != value)
            trial_fail(HERE, "word %zu of %zu is %u, not %u", i, count, copy[i], value);
}

const char *module_path(const anys_device *device) {
    const char *folder = trial_settings()->module_folder;
    if (!folder)
        trial_skip("no folder of test kernels was given");
    char *path = new_scratch(PATH_MAX);
    snprintf(path, PATH_MAX, "%s/%s.module", folder, backend_name(device));
    if (access(path, F_OK) != 0)
        trial_skip("there are no test kernels at %s", path);
    return path;
}

static void unload_module(void *module) {
    anys_module_unload(module);
}

anys_module *own_module(anys_module *module) {
    trial_defer(TRIAL_RELEASE, unload_module, module);
    return module;
}

anys_module *new_module(anys_device *device) {
    anys_module *module;
    EXPECT_OK(anys_module_load_file(device, module_path(device), &module));
    return own_module(module);
}

anys_kernel *kernel_of(anys_module *module, const char *name) {
    anys_kernel *kernel;
    EXPECT_OK(anys_module_kernel(module, name, &kernel));
    return kernel;
}

void queue_add(anys_stream *stream, anys_kernel *add, uint32_t *words, uint32_t count,
               uint32_t value) {
    enum {
        THREADS = 64
    };
    anys_launch launch = {sizeof launch,
                          .grid = {(count + THREADS - 1) / THREADS},
                          .block = {THREADS},
                          .argument_count = 3,
                          .arguments = (const void *[]){&words, &value, &count},
                          .argument_sizes = (size_t[]){sizeof words, sizeof value, sizeof count}};
    EXPECT_OK(anys_stream_launch(stream, add, &launch));
}

static anys_status testify(anys_status status, void *user) {
    witness *seen = user;
    anys_status result = seen->result;
    seen->given = status;
    seen->runs++;
    return result;
}

witness *queue_witness(anys_stream *stream, anys_status result) {
    witness *seen = new_scratch(sizeof *seen);
    seen->result = result;
    EXPECT_OK(anys_stream_call(stream, testify, seen));
    return seen;
}

static anys_status fail_in_words(anys_status status, void *unused) {
    return anys_fail(FIRST_FAILURE, FAILURE_WORDS);
}

void queue_failure(anys_stream *stream) {
    EXPECT_OK(anys_stream_call(stream, fail_in_words, NULL));
}

void run_on_threads(size_t count, void (*run)(void *), void *user) {
    task **tasks = new_scratch(count * sizeof(task *));
    for (size_t i = 0; i < count; i++)
        tasks[i] = start_task(run, user);
    for (size_t i = 0; i < count; i++)
        finish_task(tasks[i]);
}

void sleep_for(uint64_t ns) {
    struct timespec left = anys_timespec(ns);
    while (nanosleep(&left, &left) != 0) {
    }
}
