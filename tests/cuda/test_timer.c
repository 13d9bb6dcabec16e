/* The timer over CUDA's holds and graphs. Its accuracy is the benchmarks' business. */
#include "conformance/kernels/kernels.h"
#include "tests/cuda/rig.h"

#include <anystream/timer.h>

#include <stdlib.h>

static void prepare(void) {
    setenv(STAND_IN_MODELLED_CLOCK, "1", true);
    open_gpu();
}

TestSuite(timer, .init = prepare);

static anys_status fill(anys_stream *stream, void *word) {
    return fill_word(stream, word, 1);
}

static anys_status fill_and_wait(anys_stream *stream, void *word) {
    OK(fill(stream, word));
    return anys_stream_synchronize(stream);
}

static uint32_t method_for(anys_status (*queue)(anys_stream *, void *)) {
    anys_stream *stream = new_stream(gpu);
    anys_measure_work work = {sizeof work, queue, .user = new_word(ANYS_MEMORY_DEVICE)};
    anys_measure_options options = {sizeof options, .min_samples = 12, .max_samples = 12};
    anys_measurement *measurement;
    OK(anys_measure(stream, &work, &options, &measurement));
    OK(anys_stream_synchronize_for(stream, LONG_TIMEOUT));
    uint32_t method = measurement->method;
    cr_assert_gt(measurement->sample_count, 0);
    anys_measurement_release(measurement);
    anys_stream_release(stream);
    return method;
}

/* On a busy GPU the calibration is tried, but its result may be unusable. */
Test(timer, a_fill_is_measured_behind_a_hold) {
    uint32_t method = method_for(fill);
    cr_assert(method == ANYS_METHOD_CALIBRATED || (method == ANYS_METHOD_HELD && !on_stand_in()),
              "the method is %s", anys_method_name(method));
    if (on_stand_in())
        cr_assert_eq(driver_counts().device[0].modules, 1, "no calibration kernel was loaded");
}

Test(timer, work_that_waits_for_its_stream_falls_back) {
    cr_assert_str_eq(anys_method_name(method_for(fill_and_wait)), "fallback");
}

static anys_status measure(anys_stream *stream, anys_status (*queue)(anys_stream *, void *),
                           void *user) {
    anys_measure_work work = {sizeof work, queue, .user = user};
    anys_measure_options options = {sizeof options, .min_samples = 12, .max_samples = 12};
    anys_measurement *measurement = NULL;
    anys_status status = anys_measure(stream, &work, &options, &measurement);
    anys_measurement_release(measurement);
    return status;
}

#define NATIVE_WORDS (1 << 20)

static anys_status fill_natively(anys_stream *stream, void *words) {
    CU(cuMemsetD32Async, (CUdeviceptr)words, 1, NATIVE_WORDS, native_of(stream));
    return ANYS_OK;
}

Test(timer, work_through_the_native_handle_counts) {
    void *words;
    OK(anys_memory_allocate(gpu, ANYS_MEMORY_DEVICE, NATIVE_WORDS * sizeof(uint32_t), &words));
    anys_stream *stream = new_stream(gpu);
    OK(measure(stream, fill_natively, words));
    anys_stream_release(stream);
}

static anys_status only_take_the_handle(anys_stream *stream, void *user) {
    native_of(stream);
    return ANYS_OK;
}

Test(timer, nothing_through_the_native_handle_is_no_work) {
    anys_stream *stream = new_stream(gpu);
    GIVES(ANYS_ERROR_NO_WORK, measure(stream, only_take_the_handle, NULL));
    anys_stream_release(stream);
}

static anys_module *loaded[32];
static size_t loaded_count;

static anys_status load_and_launch(anys_stream *stream, void *word) {
    cr_assert_lt(loaded_count, ANYS_COUNT(loaded));
    anys_module *module = loaded[loaded_count++] = load_test_module(gpu);
    return launch_add(stream, kernel_of(module, TEST_KERNEL_ADD_VALUE), word, 1);
}

Test(timer, work_that_loads_a_module_falls_back) {
    cr_assert_str_eq(anys_method_name(method_for(load_and_launch)), "fallback");
    while (loaded_count)
        OK(anys_module_unload(loaded[--loaded_count]));
}

static anys_status overfill_the_queue(anys_stream *stream, void *word) {
    anys_status status = ANYS_OK;
    for (int i = 0; i < 3000 && status == ANYS_OK; i++)
        status = fill(stream, word);
    return status;
}

Test(timer, work_that_overfills_the_launch_queue_falls_back) {
    cr_assert_str_eq(anys_method_name(method_for(overfill_the_queue)), "fallback");
}

/* Only after the warm-up, and so behind the hold. */
static anys_status crash_later(anys_stream *stream, void *module) {
    static int calls;
    anys_kernel *kernel = kernel_of(module, ++calls < 3 ? "empty" : "crash");
    return anys_stream_launch(stream, kernel, &(anys_launch){sizeof(anys_launch)});
}

Test(timer, a_device_fault_ends_the_run) {
    static const char ptx[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                              ".visible .entry empty() { ret; }\n"
                              ".visible .entry crash() { trap; }\n";
    anys_module *module;
    OK(anys_module_load(gpu, ptx, sizeof ptx, &module));
    kernel_of(module, "crash");
    anys_stream *stream = new_stream(gpu);
    GIVES(ANYS_ERROR_DEVICE_FAULT, measure(stream, crash_later, module));
    ERROR_SAYS("CUDA_ERROR_");
    GIVES(ANYS_ERROR_DEVICE_FAULT, anys_stream_synchronize_for(stream, LONG_TIMEOUT));
    anys_stream_release(stream);
    OK(anys_module_unload(module));
}

Test(timer, a_capturing_stream_is_refused_and_its_capture_kept) {
    anys_stream *stream = new_stream(gpu);
    uint32_t *word = new_word(ANYS_MEMORY_DEVICE);
    CU(cuStreamBeginCapture, native_of(stream), CU_STREAM_CAPTURE_MODE_GLOBAL);
    GIVES(ANYS_ERROR_CAPTURING, measure(stream, fill, word));
    CUgraph graph;
    CU(cuStreamEndCapture, native_of(stream), &graph);
    CU(cuGraphDestroy, graph);
    OK(measure(stream, fill, word));
    anys_stream_release(stream);
}
