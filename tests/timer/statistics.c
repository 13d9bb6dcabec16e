/* The figures of one measurement, and why its sampling stops. */
#include "tests/timer/script.h"

#define ASSERT_STOP(result, name) cr_assert_str_eq(anys_stop_name((result)->stop), name)

static double listed(script *next) {
    return ((const double *)next->data)[next->calls];
}

Test(figures, follow_from_the_samples_without_the_warm_up) {
    static const double times[] = {9000, 30, 10, 80, 20, 70, 50, 40, 500, 60, 45};
    use_device("calibrated:0");
    const anys_measurement *result = measure((script){listed, .data = times}, EXACTLY(10));
    cr_assert_eq(result->sample_count, 10);
    for (int i = 0; i < 10; i++)
        ASSERT_NEAR(result->samples_us[i], times[i + 1], ROUNDING_US);
    ASSERT_NEAR(result->median_us, 47.5, ROUNDING_US);
    ASSERT_NEAR(result->mean_us, 90.5, ROUNDING_US);
    ASSERT_NEAR(result->min_us, 10, ROUNDING_US);
    ASSERT_NEAR(result->max_us, 500, ROUNDING_US);
    /* Of ten, the second and the ninth hold the median with 98%, and the next pair with 89%. */
    ASSERT_NEAR(result->median_low_us, 20, ROUNDING_US);
    ASSERT_NEAR(result->median_high_us, 80, ROUNDING_US);
    cr_assert_eq(result->confidence, 0.95);

    static const double quantiles[][2] = {
        {0, 10}, {0.25, 32.5}, {0.5, 47.5}, {0.95, 311}, {1, 500}};
    for (size_t i = 0; i < ANYS_COUNT(quantiles); i++)
        ASSERT_NEAR(anys_measurement_quantile(result, quantiles[i][0]), quantiles[i][1],
                    ROUNDING_US);
    cr_assert(isnan(anys_measurement_quantile(result, -0.01)));
    cr_assert(isnan(anys_measurement_quantile(result, 50)));
    cr_assert(isnan(anys_measurement_quantile(result, NAN)));
    cr_assert(isnan(anys_measurement_quantile(NULL, 0.5)));
}

Test(figures, few_samples_claim_less_confidence) {
    for (uint32_t count = 1; count <= 6; count++) {
        const anys_measurement *result = measure((script){normal, 100, 0.1}, EXACTLY(count));
        /* The extremes miss the median only if all samples fall on one side of it. */
        ASSERT_NEAR(result->confidence, fmin(1 - 2 / pow(2, count), 0.95), 1e-9);
        cr_assert(result->median_low_us <= result->min_us &&
                  result->max_us <= result->median_high_us);
    }
}

Test(figures, rates_are_at_the_median_and_only_if_asked_for) {
    use_device("calibrated:0");
    script scripted = {with_outliers, 100, .bytes = 1000000, .operations = 3000000};
    const anys_measurement *result = measure(scripted, DEFAULTS);
    ASSERT_NEAR(result->gigabytes_per_second, 10, 1e-3);
    ASSERT_NEAR(result->operations_per_second, 3e10, 3e6);
    result = measure((script){normal, 100}, DEFAULTS);
    cr_assert(result->gigabytes_per_second == 0 && result->operations_per_second == 0);
}

Test(figures, work_that_takes_no_time_has_none_negative_or_infinite) {
    use_device("calibrated:1");
    const anys_measurement *result = measure((script){normal, 0, .bytes = 1}, DEFAULTS);
    cr_assert(result->min_us >= 0 && result->median_low_us >= 0);
    cr_assert(isfinite(result->gigabytes_per_second) && isfinite(result->drift));
    cr_assert_eq(result->ratio, 1);
}

/* Stopping at the first narrow interval favours lucky ones, which may cost a little coverage. */
static void expect_coverage(script scripted, anys_measure_options options) {
    enum {
        RUNS = 1000
    };
    double truth = scripted.median_us + FAKE_OFFSET_US;
    int covered = 0;
    for (scripted.seed = 0; scripted.seed < RUNS; scripted.seed++) {
        const anys_measurement *result = measure(scripted, options);
        covered += result->median_low_us <= truth && truth <= result->median_high_us;
    }
    cr_assert(covered >= 0.93 * RUNS && covered <= 0.99 * RUNS, "%d of %d", covered, RUNS);
}

Test(coverage, of_a_fixed_number_of_samples) {
    expect_coverage((script){log_normal, 100, 0.5}, EXACTLY(44));
}

Test(coverage, of_normal_times_that_stop_early) {
    expect_coverage((script){normal, 100, 0.015}, DEFAULTS);
}

Test(coverage, of_normal_times) {
    expect_coverage((script){normal, 100, 0.04}, DEFAULTS);
}

Test(coverage, of_log_normal_times) {
    expect_coverage((script){log_normal, 100, 0.4}, (anys_measure_options){.precision = 0.1});
}

Test(coverage, of_times_with_outliers) {
    expect_coverage((script){with_outliers, 100, 0.03}, DEFAULTS);
}

Test(stop, at_the_precision_asked_for) {
    uint32_t fewer = 0;
    static const double precisions[] = {0.03, 0.01, 0.003};
    for (size_t i = 0; i < ANYS_COUNT(precisions); i++) {
        anys_measure_options options = {.precision = precisions[i]};
        const anys_measurement *result = measure((script){normal, 100, 0.05}, options);
        ASSERT_STOP(result, "precision");
        ASSERT_NEAR(result->median_low_us / result->median_us, 1, precisions[i]);
        ASSERT_NEAR(result->median_high_us / result->median_us, 1, precisions[i]);
        cr_assert_gt(result->sample_count, fewer);
        fewer = result->sample_count;
    }
    /* Theory asks for (1.96 * 1.253 * 5 / 0.3)^2 = 1,676. */
    cr_assert_lt(fewer, 2 * 1676);
}

Test(stop, not_before_min_samples) {
    script steady = {normal, 100};
    cr_assert_eq(measure(steady, DEFAULTS)->sample_count, 12);
    cr_assert_eq(measure(steady, (anys_measure_options){.min_samples = 77})->sample_count, 77);
}

Test(stop, at_the_clocks_resolution_and_never_finer) {
    use_device("events:1");
    const anys_measurement *result = measure((script){normal, 10, 0.01}, DEFAULTS);
    ASSERT_STOP(result, "resolution");
    ASSERT_NEAR(result->tick_us, FAKE_COARSE_TICK_US, 1e-9);
    result = measure((script){normal, 10, 0.01}, EXACTLY(5000));
    ASSERT_NEAR(result->median_us - result->median_low_us, FAKE_COARSE_TICK_US, 1e-9);
    ASSERT_NEAR(result->median_high_us - result->median_us, FAKE_COARSE_TICK_US, 1e-9);
}

Test(stop, at_the_budget_with_at_least_one_sample) {
    const anys_measurement *result =
        measure((script){normal, 100}, (anys_measure_options){.budget_ns = 1});
    ASSERT_STOP(result, "budget");
    cr_assert_eq(result->sample_count, 1);
}

Test(stop, at_max_samples) {
    const anys_measurement *result =
        measure((script){normal, 100, 0.2}, (anys_measure_options){.max_samples = 50});
    ASSERT_STOP(result, "max_samples");
    cr_assert_eq(result->sample_count, 50);
}

static double alternating(script *next) {
    return normal(next) * (next->calls % 2 ? 1 : 2);
}

Test(stop, when_the_median_lies_between_two_groups) {
    const anys_measurement *result = measure((script){alternating, 100, 0.01}, DEFAULTS);
    ASSERT_STOP(result, "split");
    cr_assert_lt(result->sample_count, 200);
    cr_assert(result->median_low_us < 110 && result->median_high_us > 190);
}

Test(stop, smooth_times_are_rarely_called_split) {
    int split = 0;
    for (uint32_t seed = 0; seed < 300; seed++)
        split += measure((script){log_normal, 100, 0.08, seed}, DEFAULTS)->stop == ANYS_STOP_SPLIT;
    cr_assert_leq(split, 2);
}

static double ramp(script *next) {
    return normal(next) * (1 + *(const double *)next->data * (next->calls - 50) / 50);
}

static double step(script *next) {
    return normal(next) * (1 + *(const double *)next->data * (next->calls > 50 ? 0.5 : -0.5));
}

Test(drift, is_flagged_with_its_sign_and_size) {
    use_device("calibrated:0");
    static const double changes[] = {0.1, -0.1};
    for (size_t i = 0; i < ANYS_COUNT(changes); i++) {
        double of_ramp =
            measure((script){ramp, 100, 0.005, .data = &changes[i]}, EXACTLY(100))->drift;
        double of_step =
            measure((script){step, 100, 0.005, .data = &changes[i]}, EXACTLY(100))->drift;
        ASSERT_NEAR(of_ramp, changes[i], 0.01);
        ASSERT_NEAR(of_step, changes[i], 0.01);
    }
}

Test(drift, within_the_precision_is_not_flagged) {
    cr_assert_eq(measure((script){step, 100, .data = &(double){0.005}}, EXACTLY(100))->drift, 0);
}

Test(drift, is_rarely_seen_in_steady_times) {
    int flagged = 0;
    for (uint32_t seed = 0; seed < 500; seed++) {
        flagged += measure((script){with_outliers, 100, 0.03, seed}, DEFAULTS)->drift != 0;
        flagged += measure((script){log_normal, 100, 0.5, seed}, EXACTLY(40))->drift != 0;
    }
    cr_assert_leq(flagged, 10, "%d of 1000", flagged);
}
