/* What the timer learns about a device, and keeps between runs. */
#ifndef ANYS_TIMER_CALIBRATION_H
#define ANYS_TIMER_CALIBRATION_H

#include "timer/sampler.h"

typedef struct anys_calibration {
    double tick_us;
    double offset_us;  /* what the events add to held work; 0 unless `method` is calibrated */
    double nothing_us; /* held work that reads no longer than this is none */
    uint32_t method;   /* the best that the device allows */
} anys_calibration;

/* Measures the device, unless that was done a moment ago. */
anys_status anys_calibrate(anys_sampler *sampler, anys_calibration *calibration);

anys_status anys_eviction_for(anys_stream *stream, anys_eviction *eviction);

#endif
