#define TOPIC "beyond"
#include "tests/faults/cases.h"

#include "conformance/kernels/kernels.h"
#include "conformance/notice.h"
#include "tests/faults/vendor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef WITH_LEVEL_ZERO
#include "backends/ze/api.h"
#endif

/* CUDA and HIP agree on these functions' parameters. */
#define VENDOR(name, ...) ((int (*)(__VA_ARGS__))required(name))
enum {
    NON_BLOCKING = 1,
    CAPTURE_GLOBAL = 0
};

const char *scratch_file(void) {
    static char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", memfd_create("scratch", MFD_CLOEXEC));
    return path;
}

static void (*required(const char *name))(void) {
    if (!vendor_function(name))
        trial_skip("the vendor's library lacks %s", name);
    return vendor_function(name);
}

#ifdef WITH_LEVEL_ZERO
static void *new_list(anys_device *device, void *context) {
    void *native, *list;
    ze_command_queue_desc_t wanted = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .ordinal = 1,
                                      .flags = XPU_QUEUE_IN_ORDER,
                                      .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    EXPECT_OK(anys_device_native(device, ANYS_NATIVE_DEVICE, &native));
    EXPECT(!VENDOR("CommandListCreateImmediate", void *, void *, void *, void **)(context, native,
                                                                                  &wanted, &list));
    return list;
}

static void a_list_of_another_context_copies_and_launches(anys_device *device) {
    void *driver, *context;
    ze_context_desc_t wanted = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    required("CommandListCreateImmediate");
    EXPECT(!VENDOR("DriverGet", uint32_t *, void **)(&(uint32_t){1}, &driver));
    EXPECT(!VENDOR("ContextCreate", void *, void *, void **)(driver, &wanted, &context));
    anys_stream *foreign = wrapped_stream(device, new_list(device, context)),
                *own = new_stream(device);
    anys_launch launch = {sizeof launch};
    EXPECT_OK(
        anys_stream_launch(foreign, kernel_of(new_module(device), TEST_KERNEL_EMPTY), &launch));
    expect_words(foreign, new_scratch(16 * sizeof(uint32_t)), 16, 0);
    gate *closed = close_gate(foreign);
    EXPECT_OK(anys_stream_wait_stream(own, foreign));
    EXPECT_STREAM_HELD(own);
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(own));
}
#endif

static void *foreign_handle(anys_device *device) {
    void *handle;
#ifdef WITH_LEVEL_ZERO
    if (vendor_function("CommandListCreateImmediate")) {
        EXPECT_OK(anys_device_native(device, ANYS_NATIVE_CONTEXT, &handle));
        return new_list(device, handle);
    }
#endif
    EXPECT_OK(anys_device_make_current(device));
    EXPECT(!VENDOR("StreamCreateWithPriority", void **, unsigned, int)(&handle, NON_BLOCKING, 0));
    return handle;
}

static void a_foreign_stream_is_released_while_busy(anys_device *device) {
    uint32_t *words = new_memory(device, ANYS_MEMORY_DEVICE, 16 * sizeof *words);
    anys_stream *foreign = wrapped_stream(device, foreign_handle(device)),
                *own = new_stream(device);
    gate *closed = close_gate(foreign);
    queue_fill(foreign, words, 16, 7);
    EXPECT_OK(anys_stream_wait_stream(own, foreign));
    release_now(foreign);
    EXPECT_STREAM_HELD(own);
    open_gate(closed);
    expect_words(own, words, 16, 7);
}

/* Ending it fails if anything has ruined it, or if a branch has not joined. */
static void a_capture_stays_intact(anys_device *device) {
    uint32_t *words = new_memory(device, ANYS_MEMORY_DEVICE, 16 * sizeof *words);
    anys_stream *stream = new_stream(device), *side = new_stream(device);
    anys_event *external = new_event(device, ANYS_EVENT_EXTERNAL), *exported = new_event(device, 0);
    void *native = handle_of(stream);
    EXPECT_OK(anys_event_export(exported, &(void *){0}));
    EXPECT_OK(anys_event_record(exported, side));
    EXPECT_OK(anys_event_synchronize(exported));
    const char *begin =
        vendor_function("StreamBeginCapture_v2") ? "StreamBeginCapture_v2" : "StreamBeginCapture";
    EXPECT(!VENDOR(begin, void *, int)(native, CAPTURE_GLOBAL));
    queue_fill(stream, words, 16, 1);
    EXPECT_OK(anys_stream_wait_event(side, recorded_event(stream, 0)));
    queue_fill(side, words, 16, 2);
    EXPECT_OK(anys_stream_wait_stream(stream, side));
    EXPECT_OK(anys_event_record(external, stream));
    EXPECT_OK(anys_stream_wait_event(stream, external));
    EXPECT_OK(anys_stream_wait_event(stream, exported));
    EXPECT_STATUS(anys_stream_synchronize(stream), ANYS_ERROR_CAPTURING);
    void *graph;
    EXPECT(!VENDOR("StreamEndCapture", void *, void **)(native, &graph));
    EXPECT(!VENDOR("GraphDestroy", void *)(graph));
    expect_words(stream, words, 16, 0);
}

static void stop_trace(void *unused) {
    anys_trace_stop();
}

static void a_trace_starts_and_stops(anys_device *device) {
    anys_stream *stream = new_stream(device);
    const char *path = scratch_file();
    char *text = new_scratch(1 << 16);
    EXPECT_OK(anys_trace_stop());
    EXPECT_OK(anys_trace_start(path));
    trial_defer(TRIAL_RELEASE, stop_trace, NULL);
    queue_witness(stream, ANYS_OK);
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_OK(anys_trace_flush());
    EXPECT_OK(anys_trace_stop());
    FILE *file = fopen(path, "re");
    EXPECT(file);
    size_t bytes = fread(text, 1, (1 << 16) - 1, file);
    fclose(file);
    EXPECT(bytes > 2 && strchr(text + bytes - 3, ']'));
}

static const conformance_case cases[] = {
    {CASE(a_foreign_stream_is_released_while_busy),
     .capabilities = ANYS_CAPABILITY_FOREIGN_STREAMS},
#ifdef WITH_LEVEL_ZERO
    {CASE(a_list_of_another_context_copies_and_launches),
     .capabilities = ANYS_CAPABILITY_FOREIGN_STREAMS},
#endif
    {CASE(a_capture_stays_intact), .capabilities = ANYS_CAPABILITY_EXTERNAL_EVENTS},
    {CASE(a_trace_starts_and_stops)},
};

const conformance_case *swept_case_at(size_t index) {
    return index < ANYS_COUNT(cases) ? &cases[index]
                                     : conformance_case_at(index - ANYS_COUNT(cases));
}
