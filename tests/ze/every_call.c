/* Makes every call of the plugin, for scripts/ze-no-hardware. There Intel's driver checks each call
 * and compiles the kernels, but runs nothing. So this looks only at what is accepted and refused,
 * waits for nothing with no deadline, and ends without tearing down. Prints TAP. */
#include "backends/ze/signal.h"
#include "conformance/kernels/kernels.h"
#include "support/clock.h"

#include <anystream/anystream.h>
#include <anystream/backend.h>

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE (20 * ANYS_MILLISECOND)

static int checks, failures;

static void report(bool passed, const char *code, anys_status status) {
    printf("%s %d - %s\n", passed ? "ok" : "not ok", ++checks, code);
    if (!passed)
        printf("# %s: %s\n", anys_status_name(status), anys_last_error());
    failures += !passed;
}

static void check(anys_status status, anys_status one, anys_status other, const char *words,
                  const char *code) {
    report((status == one || status == other) && strstr(anys_last_error(), words), code, status);
}

#define ACCEPTED(call) check(call, ANYS_OK, ANYS_OK, "", #call)
#define ANSWERED(call, not_yet) check(call, ANYS_OK, not_yet, "", #call)
#define FAILS(call, status, words) check(call, status, status, words, #call)
/* The loader's own function, from the copy that the plugin has loaded. */
#define NATIVE(name, ...)                                                                        \
    report(((__typeof__(name) *)(uintptr_t)dlsym(dlopen("libze_loader.so.1", RTLD_NOW), #name))( \
               __VA_ARGS__) == ZE_RESULT_SUCCESS,                                                \
           #name, ANYS_OK)

static anys_device *device;
static anys_device_properties properties = {sizeof properties};
static void *on_device, *pinned;
static anys_module *module;

static anys_status do_nothing(anys_status status, void *user) {
    return ANYS_OK;
}

static void use_memory(void) {
    static char pageable[10000];
    uint64_t unused, total;
    ACCEPTED(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, 1 << 20, &on_device));
    ACCEPTED(anys_memory_allocate(device, ANYS_MEMORY_PINNED, 1 << 20, &pinned));
    FAILS(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, (size_t)1 << 50, &(void *){NULL}),
          ANYS_ERROR_OUT_OF_MEMORY, "");
    ACCEPTED(anys_memory_usage(device, &unused, &total));
    ACCEPTED(anys_memory_register(device, pageable + 1, 9000));
    ACCEPTED(anys_memory_unregister(device, pageable + 1));
    void *brief;
    for (uint32_t kind = ANYS_MEMORY_DEVICE; kind <= ANYS_MEMORY_PINNED; kind++) {
        ACCEPTED(anys_memory_allocate(device, kind, 100, &brief));
        ACCEPTED(anys_memory_free(device, brief));
    }
}

static void use_modules(void) {
    static uint32_t image[1 << 14];
    anys_kernel *kernel;
    FILE *file = fopen(ZE_MODULE, "rb");
    size_t bytes = file ? fread(image, 1, sizeof image, file) : 0;
    if (file)
        fclose(file);
    ACCEPTED(anys_module_load(device, image, bytes, &module));
    ACCEPTED(anys_module_kernel(module, TEST_KERNEL_WRITE_PLACE, &kernel));
    FAILS(anys_module_kernel(module, "absent", &kernel), ANYS_ERROR_NOT_FOUND, "absent");
    ACCEPTED(anys_module_unload(module));
    FAILS(anys_module_load(device, "!<arch>\nnothing", 15, &module), ANYS_ERROR_BAD_MODULE,
          "zeModuleCreate");
    ACCEPTED(anys_module_load(device, image, bytes, &module));
}

static anys_status launch(anys_stream *stream, const char *name, uint32_t count,
                          const size_t *sizes, uint32_t shared_bytes) {
    static const uint64_t zeros[2];
    anys_launch shape = {sizeof shape, {2, 2, 2}, {64},
                         shared_bytes, count,     (const void *[]){&on_device, zeros, zeros, zeros},
                         sizes};
    anys_kernel *kernel;
    anys_status status = anys_module_kernel(module, name, &kernel);
    return status < 0 ? status : anys_stream_launch(stream, kernel, &shape);
}

static void use_stream(anys_stream *stream) {
    static const size_t three[] = {8, 4, 4}, four[] = {8, 2, 16, 16};
    ACCEPTED(anys_stream_copy(stream, on_device, pinned, 1 << 20));
    ACCEPTED(anys_stream_copy(stream, pinned, on_device, 1 << 20));
    for (size_t pattern_bytes = 1; pattern_bytes <= 4; pattern_bytes *= 2)
        ACCEPTED(anys_stream_fill(stream, on_device, "fill", pattern_bytes, 4096));
    ACCEPTED(launch(stream, TEST_KERNEL_EMPTY, 0, NULL, 0));
    ACCEPTED(launch(stream, TEST_KERNEL_ADD_VALUE, 3, three, 0));
    ACCEPTED(launch(stream, TEST_KERNEL_REVERSE_BLOCKS, 1, three, 256));
    ACCEPTED(launch(stream, "mixed_parameters", 4, four, 0));
    ANSWERED(anys_stream_query(stream), ANYS_PENDING);
    ANSWERED(anys_stream_synchronize_for(stream, PATIENCE), ANYS_ERROR_TIMEOUT);
}

static anys_status record_often(anys_event *event, anys_stream *stream, anys_stream *waiter) {
    anys_status status = ANYS_OK;
    for (int i = 0; i < 300 && status == ANYS_OK; i++)
        if ((status = anys_event_record(event, stream)) == ANYS_OK)
            status = anys_stream_wait_event(waiter, event);
    return status;
}

static void use_events(anys_stream *stream, anys_stream *waiter) {
    for (uint32_t flags = 0; flags <= ANYS_EVENT_TIMING; flags++) {
        anys_event *event;
        ACCEPTED(anys_event_create(device, flags, &event));
        ACCEPTED(record_often(event, stream, waiter));
        ANSWERED(anys_event_query(event), ANYS_PENDING);
        if (flags)
            ANSWERED(anys_event_elapsed_time(event, event, &(double){0}), ANYS_ERROR_NOT_READY);
        anys_event_release(event);
    }
    ACCEPTED(anys_stream_call(stream, do_nothing, NULL));
}

static void share_events(anys_stream *stream, anys_stream *waiter) {
    anys_event *event, *imported;
    void *native;
    ACCEPTED(anys_event_create(device, 0, &event));
    ACCEPTED(anys_event_export(event, &native));
    ACCEPTED(anys_event_import(device, native, 0, &imported));
    ACCEPTED(anys_stream_wait_event(waiter, imported));
    ACCEPTED(anys_event_record(imported, stream));
    ACCEPTED(anys_stream_wait_event(waiter, event));
}

static anys_stream *wrap_lists(void) {
    ze_driver_handle_t driver;
    ze_device_handle_t native;
    ze_context_handle_t context;
    ze_command_queue_handle_t queue;
    ze_command_list_handle_t list;
    anys_stream *stream = NULL;
    ACCEPTED(anys_device_native(device, ANYS_NATIVE_DEVICE, (void **)&native));
    NATIVE(zeDriverGet, &(uint32_t){1}, &driver);
    NATIVE(zeContextCreate, driver, &(ze_context_desc_t){ZE_STRUCTURE_TYPE_CONTEXT_DESC}, &context);
    NATIVE(zeCommandListCreate, context, native,
           &(ze_command_list_desc_t){ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC}, &list);
    FAILS(anys_stream_wrap(device, list, &stream), ANYS_ERROR_UNSUPPORTED, "not immediate");
    ze_command_queue_desc_t wanted = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
    NATIVE(zeCommandListCreateImmediate, context, native, &wanted, &list);
    FAILS(anys_stream_wrap(device, list, &stream), ANYS_ERROR_UNSUPPORTED, "not in order");
    wanted.flags = XPU_QUEUE_IN_ORDER;
    NATIVE(zeCommandQueueCreate, context, native, &wanted, &queue);
    FAILS(anys_stream_wrap(device, queue, &stream), ANYS_ERROR_UNSUPPORTED, "command queue");
    NATIVE(zeCommandListCreateImmediate, context, native, &wanted, &list);
    ACCEPTED(anys_stream_wrap(device, list, &stream));
    return stream;
}

static anys_status note_failure(anys_status status, const char *cause) {
    printf("# %s\n", cause);
    return status;
}

static anys_status start_nothing(anys_job *job) {
    return ANYS_OK;
}

static bool no_jobs(void) {
    return false;
}

/* The library gets to these slots only after work has finished, so they are called directly. That
 * takes the plugin away from the library. */
static void use_slots(void) {
    static const anys_backend_host host = {sizeof host, note_failure, start_nothing, no_jobs};
    void *plugin = dlopen(anys_backend_plugin(anys_device_backend(device)), RTLD_NOW);
    const anys_backend_vtable *slots = ((__typeof__(anys_backend_entry) *)(uintptr_t)dlsym(
        plugin, "anys_backend_entry"))(ANYS_BACKEND_ABI, &host);
    void *context, *stream, *hold;
    ACCEPTED(slots->context_open(0, &context));
    ACCEPTED(slots->stream_create(context, 0, &stream));
    ACCEPTED(slots->hold_create(context, &hold));
    for (int round = 0; round < 2; round++) {
        ACCEPTED(slots->stream_hold(context, stream, hold));
        slots->hold_open(context, hold);
        NATIVE(zeEventQueryStatus, ((xpu_signal *)hold)->event);
    }
    slots->stream_destroy(context, stream);
}

int main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    ACCEPTED(anys_device_get("xpu", &device));
    if (failures)
        return EXIT_FAILURE;
    ACCEPTED(anys_device_describe(device, &properties));
    printf("# %s, architecture %s; %s\n", properties.model, properties.architecture,
           anys_backend_driver(anys_device_backend(device)));
    use_memory();
    use_modules();
    ACCEPTED(anys_device_synchronize(device));

    anys_stream *streams[3];
    for (int i = 0; i < 3; i++) {
        anys_stream_options options = {sizeof options, .priority = i - 1};
        ACCEPTED(anys_stream_create(device, &options, &streams[i]));
    }
    anys_stream *foreign = wrap_lists();
    use_stream(streams[0]);
    use_stream(foreign);
    use_events(streams[0], streams[1]);
    use_events(foreign, streams[2]);
    if (properties.capabilities & ANYS_CAPABILITY_NATIVE_EVENTS) {
        share_events(streams[0], streams[1]);
        share_events(streams[0], foreign);
    }
    anys_stream_release(foreign);
    use_slots();
    printf("1..%d\n", checks);
    _exit(failures ? EXIT_FAILURE : EXIT_SUCCESS);
}
