#include "tests/ze/rig.h"

anys_device *device;
ze_device_handle_t native_device;
ze_context_handle_t native_context;
const ze_test_control *control;
static ze_driver_handle_t native_driver;

/* Keeps the leak checker from counting what the tests leave. */
static void *keep(void *object) {
    static void *volatile kept[4096];
    static size_t count;
    cr_assert(count < sizeof kept / sizeof *kept);
    return kept[count++] = object;
}

void open_rig(void) {
    OK(anys_device_get("ze:0", &device));
    OK(anys_device_native(device, ANYS_NATIVE_DEVICE, (void **)&native_device));
    OK(anys_device_native(device, ANYS_NATIVE_CONTEXT, (void **)&native_context));
    ZE_OK(zeDriverGet(&(uint32_t){1}, &native_driver));
    ZE_OK(zeDriverGetExtensionFunctionAddress(native_driver, "zeTestControl", (void **)&control));
}

bool is_new_generation(void) {
    const char *generation = getenv("ZE_TEST_GENERATION");
    return !generation || strcmp(generation, "new") == 0;
}

anys_stream *new_stream(anys_device *owner) {
    anys_stream *stream;
    OK(anys_stream_create(owner, NULL, &stream));
    return keep(stream);
}

anys_event *recorded(anys_stream *stream, uint32_t flags) {
    anys_event *event;
    OK(anys_event_create(anys_stream_device(stream), flags, &event));
    OK(anys_event_record(event, stream));
    return keep(event);
}

uint32_t *new_words(uint32_t kind, size_t count) {
    void *memory;
    OK(anys_memory_allocate(device, kind, count * sizeof(uint32_t), &memory));
    return memset(memory, 0, count * sizeof(uint32_t));
}

ze_context_handle_t new_context(void) {
    ze_context_handle_t context;
    ZE_OK(zeContextCreate(native_driver, &(ze_context_desc_t){ZE_STRUCTURE_TYPE_CONTEXT_DESC},
                          &context));
    return context;
}

ze_command_list_handle_t new_list(ze_context_handle_t context, ze_command_queue_desc_t wanted) {
    ze_command_list_handle_t list;
    wanted.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC;
    wanted.ordinal = 1;
    ZE_OK(zeCommandListCreateImmediate(context, native_device, &wanted, &list));
    return keep(list);
}

anys_kernel *test_kernel(const char *name, anys_module **module) {
    if (!*ZE_MODULE)
        cr_skip_test("no SPIR-V: it takes clang and llvm-spirv of one version");
    anys_kernel *kernel;
    OK(anys_module_load_file(device, ZE_MODULE, module));
    OK(anys_module_kernel(keep(*module), name, &kernel));
    return kernel;
}

void pause_stream(anys_stream *stream, bool paused) {
    void *list;
    OK(anys_stream_native(stream, &list));
    control->pause(list, paused);
}

void fill_word(anys_stream *stream, uint32_t *word, uint32_t value) {
    OK(anys_stream_fill(stream, word, &value, sizeof value, sizeof value));
}

void queue_add(anys_stream *stream, anys_kernel *add_value, uint32_t *word, anys_status expected) {
    uint32_t one = 1;
    anys_launch launch = {sizeof launch, .argument_count = 3,
                          .arguments = (const void *[]){&word, &one, &one},
                          .argument_sizes = (size_t[]){sizeof word, sizeof one, sizeof one}};
    GIVES(expected, anys_stream_launch(stream, add_value, &launch));
}

anys_status count_call(anys_status status, void *user) {
    tally *counts = user;
    counts->faults += status == ANYS_ERROR_DEVICE_FAULT;
    counts->runs++;
    return ANYS_OK;
}
