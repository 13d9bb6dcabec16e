/* Bad modules and launches, which AMD's runtimes would crash on. */
#include "tests/hip/vendor.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

static unsigned char *image;
static size_t bytes;
static anys_module *module;

static void prepare(void) {
    open_device();
    image = read_module(&bytes);
}

TestSuite(modules, .init = prepare, .fini = close_device, .timeout = TEST_SECONDS);

static unsigned char *find(const char *text) {
    unsigned char *found = memmem(image, bytes, text, strlen(text));
    cr_assert(found);
    return found;
}

/* The bundle's one code object comes last. */
static unsigned char *code_object(size_t *code_bytes) {
    unsigned char *code = find(ELFMAG);
    *code_bytes = bytes - (size_t)(code - image);
    return code;
}

Test(modules, a_bare_code_object_loads) {
    size_t code_bytes;
    const unsigned char *code = code_object(&code_bytes);
    anys_kernel *kernel;
    uint32_t *word = pinned_word();
    OK(anys_module_load(device, code, code_bytes, &module));
    memset(image, 0, bytes);
    OK(anys_module_kernel(module, TEST_KERNEL_ADD_VALUE, &kernel));
    OK(add_value(stream, kernel, word, 4));
    OK(anys_module_unload(module));
    cr_assert_eq(*word, 4);
}

Test(modules, every_truncation_is_refused) {
    size_t code_bytes;
    const unsigned char *code = code_object(&code_bytes);
    /* The bundler may pad the end. */
    for (size_t kept = 1; kept < bytes - 64; kept += 1 + kept / 64)
        GIVES(ANYS_ERROR_BAD_MODULE, anys_module_load(device, image, kept, &module));
    FAILS(ANYS_ERROR_BAD_MODULE, "truncated", anys_module_load(device, image, bytes / 2, &module));
    FAILS(ANYS_ERROR_BAD_MODULE, "truncated",
          anys_module_load(device, code, code_bytes / 2, &module));

    static const unsigned char compressed[32] = {'C', 'C', 'O', 'B', 2, 0, 1, 0, 33};
    FAILS(ANYS_ERROR_BAD_MODULE, "truncated",
          anys_module_load(device, compressed, sizeof compressed, &module));
}

Test(modules, a_bundle_for_another_gpu_is_refused) {
    find("gfx90a")[5] = '8';
    FAILS(ANYS_ERROR_BAD_MODULE, "built for gfx908, not for gfx90a",
          anys_module_load(device, image, bytes, &module));
}

Test(modules, a_code_object_for_another_machine_is_refused) {
    enum {
        GFX908 = 0x30
    };
    size_t code_bytes;
    unsigned char *code = code_object(&code_bytes);
    code[offsetof(Elf64_Ehdr, e_flags)] = GFX908;
    FAILS(ANYS_ERROR_BAD_MODULE, "gfx90a", anys_module_load(device, code, code_bytes, &module));
    GIVES(ANYS_ERROR_BAD_MODULE,
          anys_module_load_file(device, getenv("HSA_STAND_IN_KERNELS"), &module));
}

Test(modules, arguments_are_checked_against_the_metadata) {
    anys_kernel *kernel = find_kernel(TEST_KERNEL_ADD_VALUE);
    uint64_t wide = 0;
    anys_launch launch = {.size = sizeof launch,
                          .argument_count = 2,
                          .arguments = (const void *[]){&wide, &wide, &wide},
                          .argument_sizes = (size_t[]){8, 4, 8}};
    GIVES(ANYS_ERROR_INVALID_ARGUMENT, anys_stream_launch(stream, kernel, &launch));
    launch.argument_count = 3;
    GIVES(ANYS_ERROR_INVALID_ARGUMENT, anys_stream_launch(stream, kernel, &launch));
}

Test(modules, a_shape_beyond_the_device_is_no_fault) {
    anys_kernel *kernel = find_kernel(TEST_KERNEL_EMPTY);
    anys_launch wraps = {sizeof wraps, .grid = {(1 << 24) + 1}, .block = {256}};
    FAILS(ANYS_ERROR_INVALID_ARGUMENT, "along x", anys_stream_launch(stream, kernel, &wraps));
    anys_launch past_bounds = {sizeof past_bounds, .block = {128}};
    GIVES(ANYS_ERROR_INVALID_ARGUMENT,
          anys_stream_launch(stream, find_kernel("at_most_64_threads"), &past_bounds));
    OK(anys_stream_synchronize(stream));
}
