/* A run of the timer: warming up, sampling in rounds, and deciding when to stop. */
#include "core/sized.h"
#include "timer/calibration.h"
#include "timer/measurement.h"

#include <inttypes.h>
#include <stdlib.h>

#define DEFAULT_PRECISION 0.01
#define DEFAULT_BUDGET_NS (500 * ANYS_MILLISECOND)
#define DEFAULT_MIN_SAMPLES (2 * ANYS_FEWEST_FOR_INTERVAL) /* the fewest that can show drift */
#define DEFAULT_MAX_SAMPLES 100000
#define LOSER_RATIO 1.05
#define SAMPLING UINT32_MAX

typedef struct candidate {
    anys_measure_work work;
    anys_series series;
    anys_estimate estimate;
    uint32_t stop; /* ANYS_STOP_*, or SAMPLING */
    uint32_t turn; /* which candidate goes at this one's index in the current round */
    bool worked, forked;
    anys_measurement *measurement;
} candidate;

typedef struct run {
    anys_measure_options options;
    anys_sampler sampler;
    anys_calibration calibration;
    anys_eviction eviction;
    anys_scale scale;
    uint32_t method, count;
    unsigned short random[3];
    candidate *candidates;
} run;

static anys_status read_options(const anys_measure_options *given, uint32_t candidates,
                                anys_measure_options *options) {
    if (given)
        ANYS_TRY(anys_sized_read(options, sizeof *options, given));
    uint64_t unknown =
        options->flags & ~(uint64_t)(ANYS_MEASURE_COLD_CACHE | ANYS_MEASURE_DROP_LOSERS);
    if (unknown)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "0x%" PRIx64 " is no flag of the timer",
                         unknown);
    if (!(options->precision >= 0 && options->precision < 1))
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                         "the precision is %g; it is a share of the median, like 0.01 for 1%%",
                         options->precision);
    if (options->max_samples > ANYS_MAX_SAMPLES || options->min_samples > ANYS_MAX_SAMPLES)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the limit is %d samples", ANYS_MAX_SAMPLES);
    if (options->max_samples && options->min_samples > options->max_samples)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "min_samples, %u, is above max_samples, %u",
                         options->min_samples, options->max_samples);

    if (options->precision == 0)
        options->precision = DEFAULT_PRECISION;
    if (!options->budget_ns)
        options->budget_ns = DEFAULT_BUDGET_NS * candidates;
    if (!options->min_samples)
        options->min_samples = DEFAULT_MIN_SAMPLES;
    if (!options->max_samples)
        options->max_samples =
            options->min_samples > DEFAULT_MAX_SAMPLES ? options->min_samples : DEFAULT_MAX_SAMPLES;
    return ANYS_OK;
}

static anys_status blame(const run *timing, const candidate *one, anys_status status) {
    if (status >= 0 || timing->count == 1)
        return status;
    return ANYS_FAIL(status, "candidate %td: %s", one - timing->candidates, anys_cause());
}

static bool is_held(const run *timing) {
    return timing->method == ANYS_METHOD_CALIBRATED || timing->method == ANYS_METHOD_HELD;
}

static anys_status take(run *timing, candidate *one, bool held, anys_sample *sample) {
    ANYS_TRY(
        blame(timing, one,
              anys_sampler_take(&timing->sampler, &one->work, held, timing->eviction, sample)));
    one->forked |= sample->forked;
    one->worked |= sample->worked;
    return ANYS_OK;
}

/* Work through a native handle or another stream can be told from nothing only by its time behind a
 * hold.
 */
static anys_status require_work(const run *timing, candidate *one) {
    if (one->worked)
        return ANYS_OK;
    const anys_stream *stream = timing->sampler.stream;
    bool known =
        atomic_load(stream->kind == ANYS_STREAM_OWNED ? &stream->handed_out : &stream->exposed);
    bool reachable = one->forked || (known && stream->context->vtable->stream_wrap);
    /* As the events read it, since nothing reads less than the offset. */
    double read_us = anys_series_estimate(&one->series, &(anys_scale){0}).median;
    if (reachable && (read_us > timing->calibration.nothing_us || !is_held(timing)))
        return ANYS_OK;
    return blame(
        timing, one,
        ANYS_FAIL(ANYS_ERROR_NO_WORK,
                  "the queue function queued nothing on this stream; work on another counts only "
                  "if that first waits for this one, and this one then for it"));
}

/* Why an estimate needs no more samples, or SAMPLING. */
static uint32_t judge_estimate(anys_estimate estimate, double precision, double tick) {
    double below = estimate.median - estimate.low, above = estimate.high - estimate.median;
    double reach = below > above ? below : above;
    if (reach <= precision * estimate.median)
        return ANYS_STOP_PRECISION;
    if (reach <= 1.01 * tick)
        return ANYS_STOP_RESOLUTION;
    return estimate.split ? ANYS_STOP_SPLIT : SAMPLING;
}

static uint32_t judge(const run *timing, candidate *one) {
    const candidate *first = timing->candidates;
    double precision = timing->options.precision, tick;
    if (one->series.count < timing->options.min_samples ||
        one->series.count < ANYS_FEWEST_FOR_INTERVAL)
        return SAMPLING;
    /* A ratio has the scatter of two times. */
    if (one != first && first->stop != ANYS_STOP_DROPPED) {
        anys_estimate ratio = anys_series_ratio(&one->series, &first->series, timing->scale, &tick);
        if (judge_estimate(ratio, 1.5 * precision, tick) == SAMPLING)
            return SAMPLING;
    }
    return judge_estimate(one->estimate, precision, timing->scale.tick_us);
}

/* True once every candidate is known well enough. Until then all go on, but for losers, so that
 * their samples stay interleaved. */
static bool review(run *timing) {
    candidate *end = timing->candidates + timing->count, *best = NULL;
    for (candidate *one = timing->candidates; one < end; one++) {
        if (one->stop == ANYS_STOP_DROPPED)
            continue;
        one->estimate = anys_series_estimate(&one->series, &timing->scale);
        if (!best || one->estimate.high < best->estimate.high)
            best = one;
    }
    bool done = true;
    for (candidate *one = timing->candidates; best && one < end; one++) {
        if (one->stop == ANYS_STOP_DROPPED)
            continue;
        bool loser = timing->options.flags & ANYS_MEASURE_DROP_LOSERS &&
                     one->series.count >= ANYS_FEWEST_FOR_INTERVAL &&
                     one->estimate.low > LOSER_RATIO * best->estimate.high;
        one->stop = loser ? ANYS_STOP_DROPPED : judge(timing, one);
        done &= one->stop != SAMPLING;
    }
    return done;
}

/* A device's times can repeat in a short cycle, which any fixed order would turn into a bias. */
static void shuffle(run *timing) {
    for (uint32_t i = 0; i < timing->count; i++) {
        uint32_t place = (uint32_t)nrand48(timing->random) % (i + 1);
        timing->candidates[i].turn = timing->candidates[place].turn;
        timing->candidates[place].turn = i;
    }
}

/* ANYS_PENDING if a candidate blocked behind the hold. */
static anys_status sample_round(run *timing) {
    shuffle(timing);
    for (uint32_t i = 0; i < timing->count; i++) {
        candidate *one = &timing->candidates[timing->candidates[i].turn];
        if (one->stop == ANYS_STOP_DROPPED)
            continue;
        anys_sample sample;
        ANYS_TRY(take(timing, one, is_held(timing), &sample));
        if (sample.blocked)
            return ANYS_PENDING;
        ANYS_TRY(anys_series_add(&one->series, sample.device_us, sample.host_us));
        timing->sampler.samples++;
    }
    return ANYS_OK;
}

/* Reviews grow rarer, which keeps their cost in proportion and gives chance few tries. */
static size_t next_review(const run *timing, size_t rounds) {
    size_t next = rounds + 1 + rounds / 3, least = timing->options.min_samples;
    return rounds < least && next > least ? least : next;
}

static anys_status sample_by(run *timing, uint32_t method) {
    candidate *end = timing->candidates + timing->count;
    timing->method = method;
    timing->scale =
        (anys_scale){method == ANYS_METHOD_CALIBRATED ? timing->calibration.offset_us : 0,
                     timing->calibration.tick_us};
    timing->sampler.samples = 0;
    for (candidate *one = timing->candidates; one < end; one++) {
        one->series.count = 0;
        one->stop = SAMPLING;
    }
    uint64_t start = anys_now();
    for (size_t rounds = 0, review_at = ANYS_FEWEST_FOR_INTERVAL;;) {
        anys_status status = sample_round(timing);
        rounds++;
        if (status != ANYS_OK)
            return status;
        bool full = rounds == timing->options.max_samples;
        bool last = full || anys_now() - start >= timing->options.budget_ns;
        if (rounds < review_at && !last)
            continue;
        review_at = next_review(timing, rounds);
        bool done = review(timing);
        for (candidate *one = timing->candidates; one < end; one++) {
            ANYS_TRY(require_work(timing, one));
            if (last && one->stop == SAMPLING)
                one->stop = full ? ANYS_STOP_MAX_SAMPLES : ANYS_STOP_BUDGET;
        }
        if (done || last)
            return ANYS_OK;
    }
}

static anys_status sample_all(run *timing) {
    if (timing->options.flags & ANYS_MEASURE_COLD_CACHE)
        ANYS_TRY(anys_eviction_for(timing->sampler.stream, &timing->eviction));
    ANYS_TRY(anys_calibrate(&timing->sampler, &timing->calibration));
    /* With no hold, so that lazy loading and compiling can finish. */
    for (uint32_t i = 0; i < timing->count; i++) {
        anys_sample warm_up;
        ANYS_TRY(take(timing, &timing->candidates[i], false, &warm_up));
    }
    anys_status status = sample_by(timing, timing->calibration.method);
    /* All start again, since times by two methods cannot be compared. */
    return status == ANYS_PENDING ? sample_by(timing, ANYS_METHOD_FALLBACK) : status;
}

static anys_status conclude(run *timing) {
    for (candidate *one = timing->candidates; one < timing->candidates + timing->count; one++) {
        ANYS_TRY(anys_measurement_create(&one->series, timing->scale, &one->work,
                                         timing->options.precision, &one->measurement));
        one->measurement->method = timing->method;
        one->measurement->stop = one->stop;
        one->measurement->cold_cache = timing->eviction.memory != NULL;
        anys_estimate ratio = anys_series_ratio(&one->series, &timing->candidates->series,
                                                timing->scale, &(double){0});
        one->measurement->ratio = ratio.median;
        one->measurement->ratio_low = ratio.low;
        one->measurement->ratio_high = ratio.high;
    }
    return ANYS_OK;
}

static anys_status read_work(const anys_measure_work *given, anys_measure_work *work) {
    if (!given)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "work is NULL");
    ANYS_TRY(anys_sized_read(work, sizeof *work, given));
    ANYS_REQUIRE(work->queue);
    return ANYS_OK;
}

static anys_status perform(run *timing, anys_stream *stream,
                           const anys_measure_work *const *candidates) {
    for (uint32_t i = 0; i < timing->count; i++)
        ANYS_TRY(blame(timing, &timing->candidates[i],
                       read_work(candidates[i], &timing->candidates[i].work)));
    anys_status status = anys_sampler_start(&timing->sampler, stream, &timing->options);
    if (status == ANYS_OK)
        status = sample_all(timing);
    char cause[ANYS_CAUSE_BYTES];
    memcpy(cause, anys_cause(), sizeof cause);
    anys_sampler_stop(&timing->sampler);
    return status < 0 ? ANYS_FAIL(status, "%s", cause) : conclude(timing);
}

static anys_status compare(anys_stream *stream, const anys_measure_work *const *candidates,
                           size_t count, const anys_measure_options *options,
                           anys_measurement **measurements) {
    ANYS_TRY(anys_stream_admit(stream));
    ANYS_REQUIRE(candidates);
    ANYS_REQUIRE(measurements);
    if (!count || count > ANYS_MAX_CANDIDATES)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "%zu candidates are not from 1 to %d", count,
                         ANYS_MAX_CANDIDATES);
    run timing = {.count = (uint32_t)count};
    memcpy(timing.random, &(uint64_t){anys_now()}, sizeof timing.random);
    ANYS_TRY(read_options(options, timing.count, &timing.options));
    timing.candidates = calloc(count, sizeof *timing.candidates);
    if (!timing.candidates)
        return ANYS_FAIL_NO_MEMORY();

    anys_thread *self = anys_thread_self();
    bool nested = self->measuring;
    self->measuring = true;
    anys_status status = perform(&timing, stream, candidates);
    self->measuring = nested;
    for (uint32_t i = 0; i < count; i++) {
        anys_series_free(&timing.candidates[i].series);
        if (status == ANYS_OK)
            measurements[i] = timing.candidates[i].measurement;
        else
            anys_measurement_release(timing.candidates[i].measurement);
    }
    free(timing.candidates);
    return status;
}

anys_status anys_measure_compare(anys_stream *stream, const anys_measure_work *const *candidates,
                                 size_t count, const anys_measure_options *options,
                                 anys_measurement **measurements) {
    return ANYS_REPORT_STREAM(stream, compare(stream, candidates, count, options, measurements));
}

anys_status anys_measure(anys_stream *stream, const anys_measure_work *work,
                         const anys_measure_options *options, anys_measurement **measurement) {
    return ANYS_REPORT_STREAM(stream, compare(stream, &work, 1, options, measurement));
}
