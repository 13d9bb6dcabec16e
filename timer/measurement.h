/* One candidate's samples, and the measurement made of them. */
#ifndef ANYS_TIMER_MEASUREMENT_H
#define ANYS_TIMER_MEASUREMENT_H

#include "timer/statistics.h"

#include <anystream/timer.h>

typedef struct anys_series {
    size_t count, room;
    double *device_us; /* as the events read, in the order taken */
    double *host_us;
    double *scratch;
} anys_series;

/* How to read a series. */
typedef struct anys_scale {
    double offset_us, tick_us;
} anys_scale;

anys_status anys_series_add(anys_series *series, double device_us, double host_us);
void anys_series_free(anys_series *series);

/* The median, less the offset. Lowers the scale's tick if the series shows a smaller step. */
anys_estimate anys_series_estimate(anys_series *series, anys_scale *scale);

/* The ratio to `first`, and how large a tick is on that scale. */
anys_estimate anys_series_ratio(anys_series *series, const anys_series *first, anys_scale scale,
                                double *tick);

/* Fills in all that follows from the samples and the work. */
anys_status anys_measurement_create(anys_series *series, anys_scale scale,
                                    const anys_measure_work *work, double precision,
                                    anys_measurement **measurement);

#endif
