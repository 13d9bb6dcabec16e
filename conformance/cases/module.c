/* Loading modules and finding their kernels. */
#define TOPIC "module"
#include "conformance/kernels/kernels.h"
#include "conformance/topics.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct image {
    char *start;
    size_t bytes;
} image;

/* At an odd address and with no zero after it, as within a user's archive. */
static image read_module(const anys_device *device) {
    const char *path = module_path(device);
    struct stat facts;
    EXPECT(stat(path, &facts) == 0);
    size_t bytes = (size_t)facts.st_size;
    char *buffer = memset(new_scratch(bytes + 2), '?', bytes + 2);
    FILE *file = fopen(path, "rbe");
    EXPECT(file);
    size_t got = fread(buffer + 1, 1, bytes, file);
    fclose(file);
    EXPECT_EQUAL(got, bytes);
    return (image){buffer + 1, bytes};
}

static void expect_working(anys_device *device, anys_module *module) {
    uint32_t *word = new_memory(device, ANYS_MEMORY_DEVICE, sizeof *word);
    anys_stream *stream = new_stream(device);
    queue_add(stream, kernel_of(module, TEST_KERNEL_ADD_VALUE), word, 1, 6);
    expect_words(stream, word, 1, 6);
}

static void loads_from_bytes_that_it_copies(anys_device *device) {
    image bytes = read_module(device);
    anys_module *module;
    EXPECT_OK(anys_module_load(device, bytes.start, bytes.bytes, &module));
    memset(bytes.start, 0, bytes.bytes);
    expect_working(device, own_module(module));
}

static void loads_from_a_file_any_number_of_times(anys_device *device) {
    anys_module *first = new_module(device), *second = new_module(device);
    EXPECT(first != second);
    expect_working(device, first);
    release_now(first);
    expect_working(device, second);
    expect_working(device, new_module(device));
}

static void refuses_broken_bytes(anys_device *device) {
    static const char text[] = "This is no module.", zeros[256] = {0};
    anys_module *module = NULL;
    EXPECT_ERROR(anys_module_load(device, text, sizeof text - 1, &module), ANYS_ERROR_BAD_MODULE,
                 anys_device_name(device));
    EXPECT_STATUS(anys_module_load(device, zeros, sizeof zeros, &module), ANYS_ERROR_BAD_MODULE);
    EXPECT_ERROR(anys_module_load(device, text, 0, &module), ANYS_ERROR_BAD_MODULE, "empty");
    EXPECT_ERROR(anys_module_load(device, text, ANYS_MAX_MODULE_BYTES + 1, &module),
                 ANYS_ERROR_INVALID_ARGUMENT, "limit");
    EXPECT(!module);
    EXPECT_OK(anys_event_synchronize(recorded_event(new_stream(device), 0)));
}

static void refuses_a_truncated_one(anys_device *device) {
    image whole = read_module(device);
    size_t cuts[] = {4, 17, whole.bytes / 2, whole.bytes - 8};
    anys_module *module = NULL;
    for (size_t i = 0; i < ANYS_COUNT(cuts); i++)
        EXPECT_STATUS(anys_module_load(device, whole.start, cuts[i], &module),
                      ANYS_ERROR_BAD_MODULE);
    EXPECT(!module);
    expect_working(device, new_module(device));
}

static void names_a_file_that_it_cannot_read(anys_device *device) {
    const char *paths[] = {"/dev/null/missing.module", "/", "/dev/null", ""};
    anys_module *module = NULL;
    for (size_t i = 0; i < ANYS_COUNT(paths); i++)
        EXPECT_ERROR(anys_module_load_file(device, paths[i], &module), ANYS_ERROR_NOT_FOUND,
                     paths[i]);
    EXPECT(!module);
}

static void names_an_unknown_kernel(anys_device *device) {
    anys_module *module = new_module(device);
    /* The last is one that a loader would find in the C library. */
    const char *names[] = {"no_such_kernel", "", "add_valu", "malloc"};
    anys_kernel *kernel = NULL;
    for (size_t i = 0; i < ANYS_COUNT(names); i++)
        EXPECT_ERROR(anys_module_kernel(module, names[i], &kernel), ANYS_ERROR_NOT_FOUND, names[i]);
    EXPECT(!kernel);
    expect_working(device, module);
}

static void unload(void *module) {
    EXPECT_OK(anys_module_unload(module));
}

/* Loads a module whose kernel adds 1 to the word, and then 2 behind the gate that this returns. */
static gate *load_and_add_behind_gate(anys_stream *stream, uint32_t *word, anys_module **module) {
    anys_device *device = anys_stream_device(stream);
    EXPECT_OK(anys_module_load_file(device, module_path(device), module));
    anys_kernel *add = kernel_of(*module, TEST_KERNEL_ADD_VALUE);
    queue_add(stream, add, word, 1, 1);
    gate *closed = close_gate(stream);
    queue_add(stream, add, word, 1, 2);
    return closed;
}

static void unload_waits_for_queued_work(anys_device *device) {
    uint32_t *word = new_memory(device, ANYS_MEMORY_DEVICE, sizeof *word);
    anys_stream *stream = new_stream(device);
    anys_module *module;
    gate *closed = load_and_add_behind_gate(stream, word, &module);
    expect_blocked_until_open(closed, unload, module);
    expect_words(stream, word, 1, 3);
}

static void unload_later_waits_for_nothing_and_loses_nothing(anys_device *device) {
    uint32_t *word = new_memory(device, ANYS_MEMORY_DEVICE, sizeof *word);
    anys_stream *stream = new_stream(device);
    anys_module *module;
    gate *closed = load_and_add_behind_gate(stream, word, &module);
    EXPECT_OK(anys_module_unload_later(module));
    EXPECT_OK(anys_module_unload_later(NULL));
    open_gate(closed);
    expect_words(stream, word, 1, 3);
}

const conformance_case module_cases[] = {
    {CASE(loads_from_bytes_that_it_copies), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(loads_from_a_file_any_number_of_times), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(refuses_broken_bytes), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(refuses_a_truncated_one), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(names_a_file_that_it_cannot_read), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(names_an_unknown_kernel), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(unload_waits_for_queued_work), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(unload_later_waits_for_nothing_and_loses_nothing),
     .capabilities = ANYS_CAPABILITY_KERNELS},
    {0},
};
