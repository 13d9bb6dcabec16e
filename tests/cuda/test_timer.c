/* The timer over CUDA's holds and graphs. Its accuracy is the benchmarks' business. */
#include "tests/cuda/rig.h"

#include <anystream/timer.h>

TestSuite(timer, .init = open_gpu);

static anys_status fill(anys_stream *stream, void *word) {
    return fill_word(stream, word, 1);
}

static anys_status fill_and_wait(anys_stream *stream, void *word) {
    OK(fill(stream, word));
    return anys_stream_synchronize(stream);
}

static uint32_t method_for(anys_status (*queue)(anys_stream *, void *)) {
    anys_stream *stream = new_stream(gpu);
    anys_work work = {sizeof work, queue, .user = new_word(ANYS_MEMORY_DEVICE)};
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

/* On a busy device the calibration is tried, but its result may be unusable. */
Test(timer, a_fill_is_measured_behind_a_hold) {
    uint32_t method = method_for(fill);
    cr_assert(method == ANYS_METHOD_CALIBRATED || method == ANYS_METHOD_HELD, "the method is %s",
              anys_method_name(method));
    if (on_stand_in())
        cr_assert_eq(driver_counts().device[0].modules, 1, "no calibration kernel was loaded");
}

Test(timer, work_that_waits_for_its_stream_falls_back) {
    cr_assert_str_eq(anys_method_name(method_for(fill_and_wait)), "fallback");
}
