#include "tests/timer/script.h"

#include <stdlib.h>

#define MAX_SCRIPTS 8

static anys_stream *stream;
static anys_measurement *latest[MAX_SCRIPTS];

static double standard_normal(script *next) {
    double radius = sqrt(-2 * log(1 - erand48(next->random)));
    return radius * cos(2 * M_PI * erand48(next->random));
}

double normal(script *next) {
    return next->median_us * (1 + next->spread * standard_normal(next));
}

double log_normal(script *next) {
    return next->median_us * exp(next->spread * standard_normal(next));
}

double with_outliers(script *next) {
    double chance = erand48(next->random);
    return normal(next) * (chance < 0.1 ? 5 + 500 * chance : chance < 0.2 ? 0.5 : 1);
}

void use_device(const char *name) {
    anys_device *device;
    anys_stream_release(stream);
    cr_assert(anys_device_get(name, &device) == ANYS_OK, "%s", anys_last_error());
    cr_assert(anys_stream_create(device, NULL, &stream) == ANYS_OK);
}

anys_stream *fake_stream(void) {
    if (!stream)
        use_device("events:0");
    return stream;
}

static anys_status play(anys_stream *on, void *user) {
    script *next = user;
    double us = next->draw(next), unused;
    next->calls++;
    return anys_stream_copy(on, &unused, &us, sizeof us);
}

anys_measure_work work_of(script *scripted) {
    /* Neighbouring states would give related sequences. */
    uint64_t mixed = (scripted->seed + 1) * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 31) * UINT64_C(0xbf58476d1ce4e5b9);
    for (int i = 0; i < 3; i++)
        scripted->random[i] = (unsigned short)(mixed >> 16 * (i + 1));
    return (anys_measure_work){sizeof(anys_measure_work), play, NULL, scripted, scripted->bytes,
                               scripted->operations};
}

anys_measurement *const *compare(script *scripts, uint32_t count, anys_measure_options options) {
    anys_measure_work works[MAX_SCRIPTS];
    const anys_measure_work *candidates[MAX_SCRIPTS];
    for (uint32_t i = 0; i < count; i++) {
        works[i] = work_of(&scripts[i]);
        candidates[i] = &works[i];
        anys_measurement_release(latest[i]);
    }
    options.size = sizeof options;
    options.budget_ns = options.budget_ns ? options.budget_ns : ANYS_FOREVER;
    /* Criterion sends a message for each assertion, which is slow over thousands of runs. */
    if (anys_measure_compare(fake_stream(), candidates, count, &options, latest) != ANYS_OK)
        cr_assert_fail("%s", anys_last_error());
    return latest;
}

const anys_measurement *measure(script scripted, anys_measure_options options) {
    return *compare(&scripted, 1, options);
}
