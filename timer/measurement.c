#include "timer/measurement.h"

#include "core/error.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static bool grow(double **values, size_t room) {
    double *grown = reallocarray(*values, room, sizeof *grown);
    if (grown)
        *values = grown;
    return grown;
}

anys_status anys_series_add(anys_series *series, double device_us, double host_us) {
    if (series->count == series->room) {
        size_t room = 2 * series->room + 16;
        if (!grow(&series->device_us, room) || !grow(&series->host_us, room) ||
            !grow(&series->scratch, room))
            return ANYS_FAIL_NO_MEMORY();
        series->room = room;
    }
    series->device_us[series->count] = device_us;
    series->host_us[series->count++] = host_us;
    return ANYS_OK;
}

void anys_series_free(anys_series *series) {
    free(series->device_us);
    free(series->host_us);
    free(series->scratch);
}

static double *corrected(const anys_series *series, double offset_us, double *values) {
    for (size_t i = 0; i < series->count; i++)
        values[i] = series->device_us[i] > offset_us ? series->device_us[i] - offset_us : 0;
    return values;
}

anys_estimate anys_series_estimate(anys_series *series, anys_scale *scale) {
    anys_sort(corrected(series, 0, series->scratch), series->count);
    double step = anys_smallest_step(series->scratch, series->count);
    /* A driver may round long times to floats, which makes steps a little less than a tick. */
    if (step > 0 && (scale->tick_us == 0 || step < 0.75 * scale->tick_us))
        scale->tick_us = step;
    return anys_estimate_median(corrected(series, scale->offset_us, series->scratch), series->count,
                                scale->tick_us);
}

/* The samples follow the struct, and the same again in ascending order. */
static const double *sorted_samples(const anys_measurement *measurement) {
    return measurement->samples_us + measurement->sample_count;
}

static double per_second(uint64_t amount, double us) {
    return us > 0 ? (double)amount / us * 1e6 : 0;
}

anys_status anys_measurement_create(anys_series *series, anys_scale scale,
                                    const anys_measure_work *work, double precision,
                                    anys_measurement **measurement) {
    size_t count = series->count;
    anys_measurement *made = malloc(sizeof *made + 2 * count * sizeof(double));
    if (!made)
        return ANYS_FAIL_NO_MEMORY();
    double *samples = corrected(series, scale.offset_us, (double *)(made + 1));
    double *sorted = corrected(series, scale.offset_us, samples + count), sum = 0;
    anys_estimate estimate = anys_estimate_median(sorted, count, scale.tick_us);
    for (size_t i = 0; i < count; i++)
        sum += sorted[i];
    *made = (anys_measurement){
        .size = sizeof *made,
        .median_us = estimate.median,
        .median_low_us = estimate.low,
        .median_high_us = estimate.high,
        .confidence = estimate.confidence,
        .mean_us = sum / (double)count,
        .min_us = anys_quantile(sorted, count, 0),
        .max_us = anys_quantile(sorted, count, 1),
        .host_us = anys_estimate_median(series->host_us, count, 0).median,
        .offset_us = scale.offset_us,
        .tick_us = scale.tick_us,
        .drift = anys_drift(corrected(series, scale.offset_us, series->scratch), count,
                            scale.tick_us, precision),
        .gigabytes_per_second = per_second(work->bytes, estimate.median) / 1e9,
        .operations_per_second = per_second(work->operations, estimate.median),
        .sample_count = (uint32_t)count,
        .samples_us = samples,
    };
    *measurement = made;
    return ANYS_OK;
}

/* Round by round, which cancels drift, and works where a median falls between two groups of times.
 */
anys_estimate anys_series_ratio(anys_series *series, const anys_series *first, anys_scale scale,
                                double *tick) {
    size_t rounds = series->count < first->count ? series->count : first->count;
    double least_us = scale.tick_us > 0 ? scale.tick_us : 0.001, total_us = 0;
    for (size_t i = 0; i < rounds; i++) {
        double a = series->device_us[i] - scale.offset_us,
               b = first->device_us[i] - scale.offset_us;
        b = b > least_us ? b : least_us;
        series->scratch[i] = (a > least_us ? a : least_us) / b;
        total_us += b;
    }
    /* Either time can be a tick out. */
    *tick = series == first ? 0 : 2 * scale.tick_us * (double)rounds / total_us;
    return anys_estimate_median(series->scratch, rounds, *tick);
}

double anys_measurement_quantile(const anys_measurement *measurement, double share) {
    if (!measurement || !(share >= 0 && share <= 1))
        return NAN;
    return anys_quantile(sorted_samples(measurement), measurement->sample_count, share);
}

void anys_measurement_release(anys_measurement *measurement) {
    free(measurement);
}

const char *anys_method_name(uint32_t method) {
    static const char *const names[] = {"calibrated", "held", "events", "fallback"};
    return method < ANYS_COUNT(names) ? names[method] : NULL;
}

const char *anys_stop_name(uint32_t stop) {
    static const char *const names[] = {"precision",   "resolution", "budget",
                                        "max_samples", "dropped",    "split"};
    return stop < ANYS_COUNT(names) ? names[stop] : NULL;
}
