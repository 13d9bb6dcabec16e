/* Measuring how long work takes on the device.
 *
 * Each sample queues the work between two events behind a hold, so that the host's time to queue it
 * does not count. Where the backend can measure what the events themselves add, that is subtracted.
 * Needs ANYS_CAPABILITY_TIMING. */
#ifndef ANYSTREAM_TIMER_H
#define ANYSTREAM_TIMER_H

#include <anystream/status.h>

#define ANYS_MAX_SAMPLES 10000000
#define ANYS_MAX_CANDIDATES 100000

/* The functions run on the caller's thread, many times. Any result but ANYS_OK ends the run. */
typedef struct anys_measure_work {
    size_t size;
    /* Queues the work on `stream`. Another stream's work counts only if that stream first waits for
     * `stream`, and `stream` then waits for it. */
    anys_status (*queue)(anys_stream *stream, void *user);
    /* Optional: runs before each `queue`, outside the timed span. */
    anys_status (*set_up)(anys_stream *stream, void *user);
    void *user;
    uint64_t bytes;      /* moved by one `queue`, for gigabytes_per_second */
    uint64_t operations; /* done by one `queue`, for operations_per_second */
} anys_measure_work;

enum {
    /* Overwrites the device's cache before each sample. The first use allocates twice the cache's
     * size, which the library keeps. */
    ANYS_MEASURE_COLD_CACHE = 1,
    /* Stops sampling a candidate once it is surely more than 5% slower than another. */
    ANYS_MEASURE_DROP_LOSERS = 2
};

typedef struct anys_measure_options {
    size_t size;
    double precision;     /* stop once the median is known to this share of itself; default 0.01 */
    uint64_t budget_ns;   /* or after sampling for this long; default 0.5 s for each candidate */
    uint32_t min_samples; /* before the precision counts; default 12 */
    uint32_t max_samples; /* default 100,000; at most ANYS_MAX_SAMPLES */
    uint64_t flags;       /* ANYS_MEASURE_* */
    /* Optional: called every 50 ms or so, also during a long sample, with the samples so far. Any
     * result but ANYS_OK, such as ANYS_ERROR_INTERRUPTED, ends the run. */
    anys_status (*progress)(uint64_t samples, void *user);
    void *user;
} anys_measure_options;

enum {
    ANYS_METHOD_CALIBRATED = 0, /* behind a hold, less the measured offset */
    ANYS_METHOD_HELD = 1,       /* behind a hold; the events' own cost is included */
    ANYS_METHOD_EVENTS = 2,     /* the device has no holds; launch latency is included too */
    ANYS_METHOD_FALLBACK = 3    /* the same, because the work blocked behind a hold for 80 ms */
};

enum {
    ANYS_STOP_PRECISION = 0,
    ANYS_STOP_RESOLUTION = 1, /* the median is known to a clock tick, which is coarser than asked */
    ANYS_STOP_BUDGET = 2,
    ANYS_STOP_MAX_SAMPLES = 3,
    ANYS_STOP_DROPPED = 4, /* by ANYS_MEASURE_DROP_LOSERS */
    ANYS_STOP_SPLIT = 5    /* the median lies in a gap between two groups of samples */
};

/* "calibrated", "budget" and so on; NULL for an unknown value. */
ANYS_API const char *anys_method_name(uint32_t method);
ANYS_API const char *anys_stop_name(uint32_t stop);

/* The library allocates this. Times are in microseconds, with the offset subtracted. */
typedef struct anys_measurement {
    size_t size;
    double median_us;
    /* The median's interval, which reaches at least a tick to either side. It covers the scatter of
     * the samples, not the method's own error. */
    double median_low_us, median_high_us;
    double confidence; /* of that interval: 0.95, or less with under 6 samples */
    double mean_us, min_us, max_us;
    double host_us;   /* the median time that `queue` took on the host */
    double offset_us; /* subtracted from each sample; 0 unless the method is calibrated */
    double tick_us;   /* the smallest step that the device's clock was seen to take */
    /* How much slower the later half of the samples is than the earlier, as a share of the median.
     * 0 unless that is both significant and beyond the precision; throttling makes it positive. */
    double drift;
    double gigabytes_per_second, operations_per_second; /* at the median; 0 unless asked for */
    /* The median of each round's time over the first candidate's, and its interval. The two differ
     * if it excludes 1. */
    double ratio, ratio_low, ratio_high;
    uint32_t method;     /* ANYS_METHOD_* */
    uint32_t stop;       /* ANYS_STOP_* */
    uint32_t cold_cache; /* 1 or 0 */
    uint32_t sample_count;
    const double *samples_us; /* in the order taken */
} anys_measurement;

/* Waits for `stream`, warms the work up, and samples it. `options` may be NULL. Blocks until done,
 * and never leaves the stream held. The caller releases the measurement.
 *   ANYS_ERROR_NO_WORK           `queue` queued nothing on the stream
 *   ANYS_ERROR_CAPTURING         the stream is being captured
 *   ANYS_ERROR_INVALID_ARGUMENT  an option is out of range, or there is no `queue`
 * It also fails with the result of a failing function, and with the stream's own failure. */
ANYS_API anys_status anys_measure(anys_stream *stream, const anys_measure_work *work,
                                  const anys_measure_options *options,
                                  anys_measurement **measurement);

/* The same for 1 to ANYS_MAX_CANDIDATES candidates, whose samples are interleaved and taken by one
 * method. Writes `count` measurements, each of which the caller releases. */
ANYS_API anys_status anys_measure_compare(anys_stream *stream,
                                          const anys_measure_work *const *candidates, size_t count,
                                          const anys_measure_options *options,
                                          anys_measurement **measurements);

/* The time below which `share` of the samples lie; NaN unless that is from 0 to 1. */
ANYS_API double anys_measurement_quantile(const anys_measurement *measurement, double share);

/* Frees it and its samples. Accepts NULL. */
ANYS_API void anys_measurement_release(anys_measurement *measurement);

#endif
