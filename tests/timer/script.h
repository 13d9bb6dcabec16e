/* Work whose times are drawn from a known distribution, on a device of fake.h. */
#ifndef ANYS_TESTS_TIMER_SCRIPT_H
#define ANYS_TESTS_TIMER_SCRIPT_H

#include "support/macros.h"
#include "tests/timer/fake.h"

#include <anystream/anystream.h>

#include <criterion/criterion.h>
#include <math.h>

/* How far a reading of device 0 can be from the truth, with the calibration's own rounding. */
#define ROUNDING_US (2.1 * FAKE_FINE_TICK_US)

#define ASSERT_NEAR(actual, expected, tolerance)                                           \
    cr_assert(fabs((actual) - (expected)) <= (tolerance), "%s is %.9g, not %.9g", #actual, \
              (double)(actual), (double)(expected))

typedef struct script {
    double (*draw)(struct script *next); /* the next time */
    double median_us, spread;            /* the spread is a share of the median */
    uint32_t seed;
    const void *data;
    uint64_t bytes, operations;
    int calls; /* before this one; the first is the warm-up */
    unsigned short random[3];
} script;

double normal(script *next);
double log_normal(script *next);
/* One in ten is many times longer, and as many are much shorter, which keeps the median. */
double with_outliers(script *next);

/* Picks the device, such as "held:1". The first is "events:0". */
void use_device(const char *name);
anys_stream *fake_stream(void);

anys_measure_work work_of(script *scripted);

/* These fill in the options' size, and a budget that never runs out. The measurements last until
 * the next call. */
const anys_measurement *measure(script scripted, anys_measure_options options);
anys_measurement *const *compare(script *scripts, uint32_t count, anys_measure_options options);

#define DEFAULTS ((anys_measure_options){0})
#define EXACTLY(count) ((anys_measure_options){.min_samples = (count), .max_samples = (count)})

#endif
