#include "tests/cuda/rig.h"

#include <time.h>

#define MAX_GATES 256

anys_device *gpu;
CUcontext primary;

static gate *gates;
static atomic_size_t gates_used;

void open_driver(void) {
    load_chosen_driver();
    CU(cuInit, 0);
    OK(anys_device_get("cuda:0", &gpu));
}

void open_gpu(void) {
    open_driver();
    CU(cuDevicePrimaryCtxRetain, &primary, 0);
    CU(cuCtxSetCurrent, primary);
    CU(cuMemHostAlloc, (void **)&gates, MAX_GATES * sizeof *gates, CU_MEMHOSTALLOC_DEVICEMAP);
}

anys_device *second_gpu(void) {
    int count;
    CU(cuDeviceGetCount, &count);
    if (count < 2)
        cr_skip_test("it needs two devices");
    anys_device *device;
    OK(anys_device_get("cuda:1", &device));
    return device;
}

CUcontext other_context(void) {
    CUcontext context;
    CU(cuCtxCreate_v2, &context, 0, 0);
    CU(cuCtxPopCurrent, &context);
    return context;
}

anys_stream *new_stream(anys_device *device) {
    anys_stream *stream;
    OK(anys_stream_create(device, NULL, &stream));
    return stream;
}

anys_stream *wrap(CUstream native) {
    anys_stream *stream;
    OK(anys_stream_wrap(gpu, native, &stream));
    return stream;
}

CUstream native_of(anys_stream *stream) {
    void *native;
    OK(anys_stream_native(stream, &native));
    return native;
}

CUstream foreign_stream(void) {
    CUstream stream;
    CU(cuStreamCreateWithPriority, &stream, CU_STREAM_NON_BLOCKING, 0);
    return stream;
}

anys_event *new_event(anys_device *device, uint32_t flags) {
    anys_event *event;
    OK(anys_event_create(device, flags, &event));
    return event;
}

anys_event *recorded(anys_stream *stream, uint32_t flags) {
    anys_event *event = new_event(anys_stream_device(stream), flags);
    OK(anys_event_record(event, stream));
    return event;
}

uint32_t *new_word(uint32_t kind) {
    void *word;
    OK(anys_memory_allocate(gpu, kind, sizeof(uint32_t), &word));
    if (kind == ANYS_MEMORY_PINNED)
        memset(word, 0, sizeof(uint32_t));
    return word;
}

anys_module *load_test_module(anys_device *device) {
    anys_module *module;
    OK(anys_module_load_file(device, beside_executable("../../conformance/kernels/cuda.module"),
                             &module));
    return module;
}

anys_kernel *kernel_of(anys_module *module, const char *name) {
    anys_kernel *kernel;
    OK(anys_module_kernel(module, name, &kernel));
    return kernel;
}

anys_status launch_add(anys_stream *stream, anys_kernel *add_value, uint32_t *word,
                       uint32_t value) {
    uint32_t count = 1;
    anys_launch launch = {sizeof launch, .argument_count = 3,
                          .arguments = (const void *[]){&word, &value, &count},
                          .argument_sizes = (size_t[]){sizeof word, sizeof value, sizeof count}};
    return anys_stream_launch(stream, add_value, &launch);
}

anys_status fill_word(anys_stream *stream, uint32_t *word, uint32_t value) {
    return anys_stream_fill(stream, word, &value, sizeof value, sizeof value);
}

anys_status count_call(anys_status status, void *counter) {
    atomic_fetch_add((atomic_int *)counter, 1);
    return ANYS_OK;
}

gate *hold(CUstream stream) {
    size_t index = atomic_fetch_add(&gates_used, 1);
    cr_assert(index < MAX_GATES);
    gate *closed = &gates[index];
    atomic_store(closed, 0);
    CUdeviceptr address;
    CU(cuMemHostGetDevicePointer, &address, (void *)closed, 0);
    CU(cuStreamWaitValue32, stream, address, 1, CU_STREAM_WAIT_VALUE_GEQ);
    return closed;
}

void open_gate(gate *closed) {
    atomic_store(closed, 1);
}

pthread_t start_thread(void *(*run)(void *), void *user) {
    pthread_t thread;
    cr_assert(pthread_create(&thread, NULL, run, user) == 0);
    return thread;
}

void join_thread(pthread_t thread) {
    cr_assert(pthread_join(thread, NULL) == 0);
}

void nap(void) {
    nanosleep(&(struct timespec){.tv_nsec = ANYS_MILLISECOND}, NULL);
}

void let_it_block(const atomic_bool *returned) {
    for (int naps = 0; naps < 300 && !*returned; naps++) {
        if (on_stand_in() && driver_counts().threads_waiting)
            return;
        nap();
    }
}

atomic_bool stuck_free_returned;
static atomic_bool stuck_free_started;

CUdeviceptr memory_to_free(void) {
    CUdeviceptr address;
    CU(cuMemAlloc, &address, 4 << 20);
    return address;
}

static void *free_in_the_driver(void *address) {
    CU(cuCtxSetCurrent, primary);
    stuck_free_started = true;
    CU(cuMemFree, (CUdeviceptr)address);
    stuck_free_returned = true;
    return NULL;
}

pthread_t start_stuck_free(CUdeviceptr address) {
    pthread_t thread = start_thread(free_in_the_driver, (void *)address);
    while (!stuck_free_started)
        nap();
    let_it_block(&stuck_free_returned);
    return thread;
}
