/* The trace's fit of a device's clock to the host's, over a simulated hour of noisy sightings. */
#include "trace/fit.h"

#include "tests/core/fixture.h"

#include <math.h>

#define STEP_NS ((int64_t)(10 * ANYS_MILLISECOND))
#define HOUR_NS ((int64_t)(3600 * ANYS_SECOND))
#define BOOT_NS ((int64_t)(1000 * ANYS_SECOND))

/* 60 parts in a million fast, and 20 more or less as it warms and cools: 0.2 s in the hour. */
static int64_t device_time(int64_t host_ns) {
    double t = (double)(host_ns - BOOT_NS);
    return (int64_t)(t * (1 + 60e-6) + 20e-6 * 3e10 * sin(t / 3e10));
}

/* Sightings are 6 to 8 us wide, with the device's reading anywhere in the middle half. */
static int64_t worst_error(double delayed_share, int64_t age_ns) {
    static anys_fit fit;
    fit = (anys_fit){0};
    unsigned short seed[3] = {1, 2, 3};
    int64_t worst = 0;
    for (int64_t now = BOOT_NS; now < BOOT_NS + HOUR_NS; now += STEP_NS) {
        double width = 6000 + 2000 * erand48(seed), share = 0.25 + 0.5 * erand48(seed);
        int64_t earliest = now - (int64_t)(width * share), latest = earliest + (int64_t)width;
        if (now > BOOT_NS + 2 * (int64_t)ANYS_SECOND && erand48(seed) < delayed_share)
            latest += (int64_t)(5e6 * erand48(seed));
        anys_fit_add(&fit, device_time(now), earliest, latest);
        int64_t then = now - age_ns > BOOT_NS ? now - age_ns : now;
        int64_t error = llabs(anys_fit_host_time(&fit, device_time(then)) - then);
        worst = error > worst ? error : worst;
    }
    return worst;
}

Test(fit, stays_within_5_us_for_an_hour) {
    int64_t ages[] = {-STEP_NS, 0, STEP_NS / 3, 200 * STEP_NS};
    for (size_t i = 0; i < ANYS_COUNT(ages); i++) {
        int64_t worst = worst_error(0, ages[i]);
        cr_expect_lt(worst, 5000, "%ld ns off for marks %ld ns old", (long)worst, (long)ages[i]);
    }
}

Test(fit, is_not_misled_when_most_sightings_are_delayed) {
    int64_t worst = worst_error(0.8, STEP_NS / 3);
    cr_expect_lt(worst, 5000, "%ld ns off", (long)worst);
}
