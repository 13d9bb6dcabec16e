/* Order statistics. Timings are skewed and have outliers, so nothing here assumes a distribution.
 */
#ifndef ANYS_TIMER_STATISTICS_H
#define ANYS_TIMER_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* The fewest samples whose extremes hold the median with 95% confidence. */
#define ANYS_FEWEST_FOR_INTERVAL 6

typedef struct anys_estimate {
    double median, low, high, confidence;
    bool split; /* most of the interval is one gap, which more samples would hardly narrow */
} anys_estimate;

void anys_sort(double *values, size_t count);

/* Here and below, `count` is not zero. */
double anys_quantile(const double *sorted, size_t count, double share);

/* Sorts `values`. The interval reaches at least `tick` to either side, but not below zero. */
anys_estimate anys_estimate_median(double *values, size_t count, double tick);

/* The smallest step between any two values, or from zero; 0 if there is none. */
double anys_smallest_step(const double *sorted, size_t count);

/* How much larger the later half of `values` is than the earlier, as a share of the median. Zero
 * unless their intervals are further apart than `tolerance` of it. Reorders `values`. */
double anys_drift(double *values, size_t count, double tick, double tolerance);

#endif
