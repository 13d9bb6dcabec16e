/* Ranking candidates. */
#include "tests/timer/script.h"

#define RUNS 3000

typedef struct verdicts {
    int slower, faster, covered; /* of the second candidate, in RUNS */
} verdicts;

static verdicts compare_many(script first, double factor) {
    double truth = (first.median_us * factor + FAKE_OFFSET_US) / (first.median_us + FAKE_OFFSET_US);
    verdicts counted = {0};
    for (uint32_t run = 0; run < RUNS; run++) {
        script pair[] = {first, first};
        pair[0].seed = 2 * run;
        pair[1].seed = 2 * run + 1;
        pair[1].median_us *= factor;
        const anys_measurement *second = compare(pair, 2, DEFAULTS)[1];
        counted.slower += second->ratio_low > 1;
        counted.faster += second->ratio_high < 1;
        counted.covered += second->ratio_low <= truth && truth <= second->ratio_high;
    }
    return counted;
}

Test(compare, three_percent_apart_are_ranked_rightly) {
    verdicts slower = compare_many((script){with_outliers, 100, 0.02}, 1.03);
    verdicts faster = compare_many((script){normal, 100, 0.02}, 1 / 1.03);
    cr_assert(slower.slower >= 0.99 * RUNS && slower.faster == 0, "%d", slower.slower);
    cr_assert(faster.faster >= 0.99 * RUNS && faster.slower == 0, "%d", faster.faster);
    cr_assert(slower.covered >= 0.95 * RUNS && faster.covered >= 0.95 * RUNS);
}

static void expect_rarely_different(script both) {
    verdicts counted = compare_many(both, 1);
    cr_assert_leq(counted.slower + counted.faster, 0.05 * RUNS, "%d slower and %d faster of %d",
                  counted.slower, counted.faster, RUNS);
}

Test(compare, equal_ones_are_rarely_called_different) {
    expect_rarely_different((script){with_outliers, 100, 0.02});
}

/* The device's own rhythm, whichever candidate runs. */
static double cyclic(script *next) {
    static int beat;
    int period = *(const int *)next->data;
    return normal(next) + 4.0 * (beat++ % period) / (period - 1);
}

Test(compare, a_cycle_in_the_device_favours_neither) {
    for (int period = 2; period <= 4; period++)
        expect_rarely_different((script){cyclic, 100, 0.002, .data = &period});
}

static double slowing(script *next) {
    static int beat;
    return normal(next) + beat++;
}

Test(compare, a_slowing_device_favours_neither) {
    script pair[] = {{slowing, 1000}, {slowing, 1000}};
    ASSERT_NEAR(compare(pair, 2, EXACTLY(200))[1]->ratio, 1, 0.002);
}

Test(compare, ratios_are_to_the_first_and_all_get_as_many_samples) {
    use_device("calibrated:0");
    script three[] = {{normal, 100}, {normal, 50, 0.05}, {normal, 300}};
    anys_measurement *const *results = compare(three, 3, DEFAULTS);
    cr_assert(results[0]->ratio == 1 && results[0]->ratio_low == 1 && results[0]->ratio_high == 1);
    ASSERT_NEAR(results[1]->ratio, 0.5, 0.01);
    ASSERT_NEAR(results[2]->ratio, 3, 0.001);
    for (int i = 0; i < 3; i++) {
        cr_assert_eq(results[i]->stop, ANYS_STOP_PRECISION);
        cr_assert_eq(results[i]->sample_count, results[1]->sample_count);
    }
}

Test(compare, only_clear_losers_are_dropped_and_early) {
    script field[] = {{normal, 200, 0.03, 1},
                      {normal, 100, 0.03, 2},
                      {normal, 103, 0.03, 3},
                      {normal, 130, 0.03, 4}};
    anys_measure_options options = {.precision = 0.003, .flags = ANYS_MEASURE_DROP_LOSERS};
    anys_measurement *const *results = compare(field, 4, options);
    for (int i = 0; i < 4; i++) {
        bool loser = field[i].median_us > 105;
        cr_assert_str_eq(anys_stop_name(results[i]->stop), loser ? "dropped" : "precision");
        cr_assert(loser ? results[i]->sample_count <= 12 : results[i]->sample_count > 200);
        cr_assert_eq(field[i].calls, (int)results[i]->sample_count + 1);
        ASSERT_NEAR(results[i]->median_us / (field[i].median_us + FAKE_OFFSET_US), 1, 0.05);
    }
}
