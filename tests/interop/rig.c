#include "tests/interop/rig.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

anys_device *gpu, *second_gpu;
const char *torch_file;

void open_devices(void) {
    const char *backend = getenv("ANYS_TEST_BACKEND");
    cr_assert(backend);
    OK(anys_device_get(backend, &gpu));
    OK(anys_backend_device(anys_device_backend(gpu), 1, &second_gpu));
    torch_file = strcmp(backend, "hip") == 0 ? "libtorch_hip.so" : "libtorch_cuda.so";
}

static void *open_mock(const char *file, int flags) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", MOCK_FOLDER, file);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL | flags);
}

mock *load(const char *file) {
    void *library = open_mock(file, 0);
    cr_assert(library, "cannot load %s", file);
    __typeof__(mock_state) *state;
    *(void **)&state = dlsym(library, "mock_state");
    return state();
}

bool is_loaded(const char *file) {
    return open_mock(file, RTLD_NOLOAD);
}

anys_stream *new_stream(anys_device *device) {
    anys_stream *stream;
    OK(anys_stream_create(device, NULL, &stream));
    return stream;
}

void *handle_of(anys_stream *stream) {
    void *handle;
    OK(anys_stream_native(stream, &handle));
    return handle;
}

const anys_stream *current(anys_device *device) {
    anys_stream *stream;
    OK(anys_stream_current(device, &stream));
    anys_stream_release(stream);
    return stream;
}

void *current_handle(anys_device *device) {
    anys_stream *stream;
    OK(anys_stream_current(device, &stream));
    cr_assert(anys_stream_device(stream) == device);
    void *handle = handle_of(stream);
    anys_stream_release(stream);
    return handle;
}

void run_on_thread(void *(*run)(void *), void *user) {
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, run, user), 0);
    cr_assert_eq(pthread_join(thread, NULL), 0);
}
