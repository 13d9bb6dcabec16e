#include "timer/statistics.h"

#include <stdlib.h>

#define CONFIDENCE 0.95
/* Stopping when an interval is narrow favours lucky ones, so each is made wider than it claims. */
#define WIDENED 0.975
/* Half a nanosecond, in microseconds: anything less is rounding. */
#define LEAST_STEP 0.0005

static int ascending(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void anys_sort(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
}

double anys_quantile(const double *sorted, size_t count, double share) {
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    if (below + 1 == count)
        return sorted[below];
    return sorted[below] + (place - (double)below) * (sorted[below + 1] - sorted[below]);
}

/* The number of samples below the true median is binomial. Returns the index of the interval's
 * lower end, found by widening it from the middle. Weights are relative to the middle one, so that
 * none underflows while it matters. */
static size_t lower_rank(size_t count, double *confidence) {
    size_t middle = count / 2;
    double total = count % 2 ? 0 : -1, weight = 1;
    for (size_t below = middle + 1; below-- > 0 && weight > 1e-12;) {
        total += 2 * weight;
        weight *= (double)below / (double)(count - below + 1);
    }
    double covered = count % 2 ? 0 : -1;
    size_t below = middle;
    for (weight = 1; below > 0 && covered < WIDENED * total; below--) {
        covered += 2 * weight;
        weight *= (double)below / (double)(count - below + 1);
    }
    *confidence = covered < CONFIDENCE * total ? covered / total : CONFIDENCE;
    return below;
}

/* Fifteen values of a smooth distribution leave such a gap about once in ten thousand times. */
static bool is_split(const double *sorted, size_t count) {
    for (size_t i = 1; count >= 15 && i < count; i++)
        if (sorted[i] - sorted[i - 1] > 0.6 * (sorted[count - 1] - sorted[0]))
            return true;
    return false;
}

anys_estimate anys_estimate_median(double *values, size_t count, double tick) {
    anys_sort(values, count);
    anys_estimate estimate = {.median = anys_quantile(values, count, 0.5)};
    size_t rank = lower_rank(count, &estimate.confidence);
    double low = estimate.median > tick ? estimate.median - tick : 0, high = estimate.median + tick;
    estimate.low = values[rank] < low ? values[rank] : low;
    estimate.high = values[count - 1 - rank] > high ? values[count - 1 - rank] : high;
    estimate.split = is_split(values + rank, count - 2 * rank);
    return estimate;
}

double anys_smallest_step(const double *sorted, size_t count) {
    double smallest = 0;
    for (size_t i = 0; i < count; i++) {
        double step = sorted[i] - (i ? sorted[i - 1] : 0);
        if (step > LEAST_STEP && (smallest == 0 || step < smallest))
            smallest = step;
    }
    return smallest;
}

double anys_drift(double *values, size_t count, double tick, double tolerance) {
    size_t half = count / 2;
    if (half < ANYS_FEWEST_FOR_INTERVAL)
        return 0;
    anys_estimate early = anys_estimate_median(values, half, tick);
    anys_estimate late = anys_estimate_median(values + count - half, half, tick);
    double median = anys_estimate_median(values, count, tick).median, gap = tolerance * median;
    if (median <= 0 || (late.low - early.high <= gap && early.low - late.high <= gap))
        return 0;
    return (late.median - early.median) / median;
}
