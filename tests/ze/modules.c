/* What SPIR-V says of a kernel, and what is no SPIR-V. */
#include "conformance/kernels/kernels.h"
#include "tests/ze/rig.h"

#include <stdio.h>

TestSuite(modules, .init = open_rig, .timeout = 60);

static anys_module *module;
static uint32_t image[1 << 14];

static size_t read_image(void) {
    test_kernel(TEST_KERNEL_EMPTY, &module);
    FILE *file = fopen(ZE_MODULE, "rb");
    cr_assert(file);
    size_t bytes = fread(image, 1, sizeof image, file);
    cr_assert(feof(file));
    fclose(file);
    return bytes;
}

Test(modules, source_text_is_refused) {
    static const char text[] = "kernel void empty(void) {}";
    FAILS(ANYS_ERROR_BAD_MODULE, "neither SPIR-V nor",
          anys_module_load(device, text, sizeof text, &module));
}

Test(modules, no_truncation_reaches_the_compiler) {
    for (size_t bytes = read_image() - 1; bytes >= sizeof *image; bytes--)
        FAILS(ANYS_ERROR_BAD_MODULE, "truncated", anys_module_load(device, image, bytes, &module));
}

Test(modules, a_failure_comes_with_the_build_log) {
    size_t bytes = read_image();
    image[1] = 0x00090900;
    FAILS(ANYS_ERROR_BAD_MODULE, "unsupported SPIR-V version number",
          anys_module_load(device, image, bytes, &module));
}

Test(modules, only_the_last_parameter_can_be_local_memory) {
    anys_kernel *kernel = test_kernel(TEST_KERNEL_REVERSE_BLOCKS, &module);
    FAILS(ANYS_ERROR_UNSUPPORTED, "parameter 0 of local_first is local memory",
          anys_module_kernel(module, "local_first", &kernel));
}

/* The struct's size is not known, so the core checks nothing here. */
Test(modules, arguments_beside_a_struct_are_checked) {
    anys_kernel *kernel = test_kernel("mixed_parameters", &module);
    anys_stream *stream = new_stream(device);
    static const uint64_t zeros[2];
    size_t sizes[] = {8, 2, 12, 16};
    anys_launch launch = {sizeof launch, .argument_count = 3,
                          .arguments = (const void *[]){zeros, zeros, zeros, zeros},
                          .argument_sizes = sizes};
    FAILS(ANYS_ERROR_INVALID_ARGUMENT, "takes 4 arguments, not 3",
          anys_stream_launch(stream, kernel, &launch));
    launch.argument_count = 4;
    FAILS(ANYS_ERROR_INVALID_ARGUMENT, "argument 2 of mixed_parameters has 16 bytes, not 12",
          anys_stream_launch(stream, kernel, &launch));
}
