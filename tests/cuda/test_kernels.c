/* What CUDA can tell about modules and launches. */
#include "conformance/kernels/kernels.h"
#include "tests/cuda/rig.h"

static anys_module *module;
static anys_stream *stream;

static void load_module(void) {
    module = load_test_module(gpu);
    stream = new_stream(gpu);
}

static void prepare(void) {
    open_gpu();
    load_module();
}

TestSuite(kernels, .init = prepare);

/* Launches add_value with a count of 0, so that it touches no memory. */
static anys_status launch_with(uint32_t argument_count, size_t value_bytes) {
    static const uint64_t zero;
    anys_launch launch = {sizeof launch, .argument_count = argument_count,
                          .arguments = (const void *[]){&zero, &zero, &zero, &zero},
                          .argument_sizes = (size_t[]){8, value_bytes, 4, 4}};
    return anys_stream_launch(stream, kernel_of(module, TEST_KERNEL_ADD_VALUE), &launch);
}

Test(kernels, arguments_are_checked_against_the_parameters) {
    GIVES(ANYS_ERROR_INVALID_ARGUMENT, launch_with(2, 4));
    ERROR_SAYS("takes 3 arguments, not 2");
    GIVES(ANYS_ERROR_INVALID_ARGUMENT, launch_with(4, 4));
    ERROR_SAYS("takes 3 arguments, not 4");
    GIVES(ANYS_ERROR_INVALID_ARGUMENT, launch_with(3, 8));
    ERROR_SAYS("has 4 bytes, not 8");
    OK(launch_with(3, 4));
    OK(anys_stream_synchronize(stream));
}

Test(kernels, shared_memory_goes_past_48_KiB_up_to_the_devices_limit) {
    anys_kernel *empty = kernel_of(module, TEST_KERNEL_EMPTY);
    anys_launch launch = {sizeof launch, .shared_bytes = 60 << 10};
    OK(anys_stream_launch(stream, empty, &launch));
    launch.shared_bytes = 16 << 20;
    GIVES(ANYS_ERROR_INVALID_ARGUMENT, anys_stream_launch(stream, empty, &launch));
    OK(anys_stream_synchronize(stream));
}

Test(kernels, broken_ptx_comes_with_the_compilers_log) {
    static const char ptx[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                              ".visible .entry cut_short() {\n";
    anys_module *broken = NULL;
    GIVES(ANYS_ERROR_BAD_MODULE, anys_module_load(gpu, ptx, sizeof ptx - 1, &broken));
    ERROR_SAYS("ptxas");
    cr_assert_null(broken);
}

Test(kernels, a_truncated_fatbin_is_refused) {
    static const uint32_t header[] = {0xBA55ED50, 0x00100001, 1 << 20, 0};
    anys_module *broken;
    GIVES(ANYS_ERROR_BAD_MODULE, anys_module_load(gpu, header, sizeof header, &broken));
    ERROR_SAYS("truncated");
}

Test(older_driver, without_parameter_information_only_the_argument_check_is_lost) {
    load_driver(beside_executable("stand_in/libcuda.so.without-cuFuncGetParamInfo.so"));
    OK(anys_device_get("cuda:0", &gpu));
    load_module();
    OK(launch_with(4, 8));
    exercise(gpu, NULL);
}
