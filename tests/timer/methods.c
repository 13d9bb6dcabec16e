/* What is subtracted by each method, and the arguments that are refused. */
#include "tests/timer/script.h"

#include <string.h>

static void expect_method(const char *device, const char *method, double offset_us) {
    use_device(device);
    const anys_measurement *result = measure((script){normal, 5}, DEFAULTS);
    cr_assert_str_eq(anys_method_name(result->method), method);
    ASSERT_NEAR(result->offset_us, offset_us, offset_us ? ROUNDING_US : 0);
    ASSERT_NEAR(result->median_us, 5 + FAKE_OFFSET_US - offset_us, ROUNDING_US);
    ASSERT_NEAR(result->tick_us, FAKE_FINE_TICK_US, 1e-9);
}

Test(method, the_offset_is_recovered_and_subtracted) {
    expect_method("calibrated:0", "calibrated", FAKE_OFFSET_US);
}

Test(method, nothing_is_subtracted_without_empty_kernels) {
    expect_method("held:0", "held", 0);
}

Test(method, nothing_is_subtracted_without_holds) {
    expect_method("events:0", "events", 0);
}

Test(method, overwriting_the_cache_is_outside_the_span) {
    use_device("calibrated:0");
    anys_measure_options cold = {.flags = ANYS_MEASURE_COLD_CACHE};
    const anys_measurement *result = measure((script){normal, 5}, cold);
    cr_assert_eq(result->cold_cache, 1);
    ASSERT_NEAR(result->max_us, 5, ROUNDING_US);
    cr_assert_eq(measure((script){normal, 5}, DEFAULTS)->cold_cache, 0);
}

static anys_status work_natively(anys_stream *stream, void *us) {
    void *native;
    ANYS_TRY(anys_stream_native(stream, &native));
    **(double **)native += *(const double *)us;
    return ANYS_OK;
}

static anys_status measure_native(double us) {
    anys_measure_work work = {sizeof work, work_natively, .user = &us};
    anys_measurement *result = NULL;
    anys_status status = anys_measure(fake_stream(), &work, NULL, &result);
    anys_measurement_release(result);
    return status;
}

Test(method, native_work_is_told_from_nothing_by_its_time) {
    static const char *const devices[] = {"calibrated:0", "held:0"};
    for (size_t i = 0; i < ANYS_COUNT(devices); i++) {
        use_device(devices[i]);
        cr_assert_eq(measure_native(0), ANYS_ERROR_NO_WORK);
        cr_assert_eq(measure_native(FAKE_EMPTY_KERNEL_US), ANYS_OK);
    }
}

Test(method, unknown_values_have_no_name) {
    cr_assert_null(anys_method_name(ANYS_METHOD_FALLBACK + 1));
    cr_assert_null(anys_stop_name(ANYS_STOP_SPLIT + 1));
}

static void expect_refusal(anys_status status, const char *words) {
    cr_assert_eq(status, ANYS_ERROR_INVALID_ARGUMENT, "%s, for \"%s\"", anys_status_name(status),
                 words);
    cr_assert(strstr(anys_last_error(), words), "no \"%s\" in: %s", words, anys_last_error());
}

Test(refused, bad_options) {
    enum {
        SIZE = sizeof(anys_measure_options)
    };
    static const struct {
        anys_measure_options options;
        const char *words;
    } rows[] = {
        {{0}, "size"},
        {{SIZE, .precision = -0.01}, "precision"},
        {{SIZE, .precision = 1}, "0.01 for 1%"},
        {{SIZE, .precision = NAN}, "precision"},
        {{SIZE, .precision = INFINITY}, "precision"},
        {{SIZE, .flags = 4}, "0x4"},
        {{SIZE, .min_samples = 10, .max_samples = 9}, "above max_samples"},
        {{SIZE, .min_samples = ANYS_MAX_SAMPLES + 1}, "limit"},
        {{SIZE, .max_samples = ANYS_MAX_SAMPLES + 1}, "limit"},
    };
    script scripted = {normal, 5};
    anys_measure_work work = work_of(&scripted);
    anys_measurement *result = NULL;
    for (size_t i = 0; i < ANYS_COUNT(rows); i++)
        expect_refusal(anys_measure(fake_stream(), &work, &rows[i].options, &result),
                       rows[i].words);
    cr_assert(!result && scripted.calls == 0);
}

Test(refused, bad_work) {
    script scripted = {normal, 5};
    anys_measure_work work = work_of(&scripted), no_queue = {sizeof no_queue},
                      no_size = {0, work.queue};
    const anys_measure_work *pair[] = {&work, &no_queue};
    anys_measurement *results[2] = {NULL};
    anys_stream *stream = fake_stream();
    expect_refusal(anys_measure(NULL, &work, NULL, results), "stream");
    expect_refusal(anys_measure(stream, NULL, NULL, results), "work");
    expect_refusal(anys_measure(stream, &no_queue, NULL, results), "queue");
    expect_refusal(anys_measure(stream, &no_size, NULL, results), "size");
    expect_refusal(anys_measure(stream, &work, NULL, NULL), "measurement");
    expect_refusal(anys_measure_compare(stream, NULL, 1, NULL, results), "candidates");
    expect_refusal(anys_measure_compare(stream, pair, 0, NULL, results), "0 candidates");
    expect_refusal(anys_measure_compare(stream, pair, ANYS_MAX_CANDIDATES + 1, NULL, results),
                   "candidates");
    expect_refusal(anys_measure_compare(stream, pair, 2, NULL, results), "candidate 1");
    cr_assert(!results[0] && !results[1] && scripted.calls == 0);
}
