#include "tests/hip/vendor.h"

#include "support/macros.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

anys_device *device;
anys_stream *stream;

/* What a test has made, for close_device. */
static anys_stream *streams[16];
static anys_event *events[16];
static size_t stream_count, event_count;
static anys_module *module;

void *vendor_symbol(const char *name) {
    void *library = dlopen(getenv("ANYS_HIP_LIBRARY"), RTLD_NOW);
    void *symbol = library ? dlsym(library, name) : NULL;
    cr_assert(symbol, "%s", dlerror());
    return symbol;
}

bool is_early_runtime(void) {
    int version;
    MUST_HIP(VENDOR(hipRuntimeGetVersion)(&version));
    return version < 50300000;
}

void expect_message(const char *words) {
    cr_assert(strstr(anys_last_error(), words), "no \"%s\" in: %s", words, anys_last_error());
}

void open_device(void) {
    OK(anys_device_get(getenv("ANYS_TEST_BACKEND"), &device));
    stream = new_stream();
}

void close_device(void) {
    while (event_count)
        anys_event_release(events[--event_count]);
    while (stream_count)
        anys_stream_release(streams[--stream_count]);
    anys_module_unload(module);
}

anys_stream *new_stream(void) {
    cr_assert(stream_count < ANYS_COUNT(streams));
    OK(anys_stream_create(device, NULL, &streams[stream_count]));
    return streams[stream_count++];
}

hipStream_t handle_of(anys_stream *of) {
    void *native;
    OK(anys_stream_native(of, &native));
    return native;
}

anys_event *recorded_on(anys_stream *on) {
    cr_assert(event_count < ANYS_COUNT(events));
    OK(anys_event_create(device, 0, &events[event_count]));
    OK(anys_event_record(events[event_count], on));
    return events[event_count++];
}

uint32_t *pinned_word(void) {
    void *word;
    OK(anys_memory_allocate(device, ANYS_MEMORY_PINNED, sizeof(uint32_t), &word));
    return memset(word, 0, sizeof(uint32_t));
}

unsigned char *read_module(size_t *bytes) {
    enum {
        ROOM = 1 << 20
    };
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/hip.module", getenv("ANYS_TEST_MODULES"));
    FILE *file = fopen(path, "rb");
    cr_assert(file, "cannot read %s", path);
    unsigned char *image = malloc(ROOM);
    *bytes = fread(image, 1, ROOM, file);
    fclose(file);
    return image;
}

anys_kernel *find_kernel(const char *name) {
    if (!module) {
        size_t bytes;
        unsigned char *image = read_module(&bytes);
        OK(anys_module_load(device, image, bytes, &module));
        free(image);
    }
    anys_kernel *kernel;
    OK(anys_module_kernel(module, name, &kernel));
    return kernel;
}

anys_status add_value(anys_stream *on, anys_kernel *kernel, uint32_t *word, uint32_t value) {
    uint32_t count = 1;
    anys_launch launch = {.size = sizeof launch,
                          .argument_count = 3,
                          .arguments = (const void *[]){&word, &value, &count},
                          .argument_sizes = (size_t[]){sizeof word, sizeof value, sizeof count}};
    return anys_stream_launch(on, kernel, &launch);
}

static anys_status await_post(anys_status status, void *gate) {
    while (sem_wait(gate))
        continue;
    return ANYS_OK;
}

void close_gate(anys_stream *on, sem_t *gate) {
    sem_init(gate, 0, 0);
    OK(anys_stream_call(on, await_post, gate));
}

void on_new_thread(void *(*run)(void *)) {
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, run, NULL), 0);
    pthread_join(thread, NULL);
}
