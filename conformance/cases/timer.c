/* The timer's methods and refusals. Its statistics and accuracy are tested elsewhere. */
#define TOPIC "timer"
#include "conformance/kernels/kernels.h"
#include "conformance/topics.h"

#define SAMPLES 6
#define TIMED .capabilities = ANYS_CAPABILITY_TIMING
#define TIMED_KERNELS .capabilities = (ANYS_CAPABILITY_TIMING | ANYS_CAPABILITY_KERNELS)

typedef anys_status step(anys_stream *stream, void *user);

typedef struct bench {
    anys_stream *stream, *side;
    uint32_t *word;
    anys_kernel *kernel;
    anys_measure_work work;
    anys_measure_options options;
    int queued, set_up;
} bench;

static bench *new_bench(anys_device *device, step *queue) {
    bench *made = new_scratch(sizeof *made);
    *made = (bench){new_stream(device), new_stream(device),
                    new_memory(device, ANYS_MEMORY_DEVICE, sizeof *made->word),
                    .work = {sizeof made->work, queue, .user = made},
                    .options = {sizeof made->options, .budget_ns = 3600 * ANYS_SECOND,
                                .min_samples = SAMPLES, .max_samples = SAMPLES}};
    return made;
}

static void release_measurement(void *measurement) {
    anys_measurement_release(measurement);
}

static const anys_measurement *measured(bench *on) {
    anys_measurement *result;
    EXPECT_OK(anys_measure(on->stream, &on->work, &on->options, &result));
    trial_defer(TRIAL_RELEASE, release_measurement, result);
    EXPECT_EQUAL(result->sample_count, SAMPLES);
    return result;
}

static anys_status fill(anys_stream *stream, void *user) {
    bench *on = user;
    on->queued++;
    return anys_stream_fill(stream, on->word, &(uint32_t){7}, sizeof *on->word, sizeof *on->word);
}

/* The stream must be usable afterwards, and not held. */
static void expect_failure(bench *on, anys_status status, const char *words) {
    anys_measurement *result = NULL;
    EXPECT_ERROR(anys_measure(on->stream, &on->work, &on->options, &result), status, words);
    EXPECT(!result);
    EXPECT_OK(anys_stream_clear_error(on->stream));
    EXPECT_OK(anys_stream_synchronize(on->side));
    queue_fill(on->stream, on->word, 1, 9);
    EXPECT_OK(anys_stream_synchronize(on->stream));
    on->work = (anys_measure_work){sizeof on->work, fill, .user = on};
    on->options.progress = NULL;
    measured(on);
    expect_words(on->stream, on->word, 1, 7);
}

/* A host that stalls behind the hold looks like work that blocks, but does not do so every time. */
static const anys_measurement *measured_without_fallback(bench *on) {
    const anys_measurement *result = measured(on);
    for (int tries = 0; tries < 3 && result->method == ANYS_METHOD_FALLBACK; tries++)
        result = measured(on);
    return result;
}

static void uses_the_devices_best_method(anys_device *device) {
    bench *on = new_bench(device, fill);
    const anys_measurement *result = measured_without_fallback(on);
    if (has_capability(device, ANYS_CAPABILITY_HOLDS))
        EXPECT(result->method == ANYS_METHOD_CALIBRATED || result->method == ANYS_METHOD_HELD);
    else
        EXPECT_TEXT(anys_method_name(result->method), "events");
    EXPECT_EQUAL(result->offset_us > 0, result->method == ANYS_METHOD_CALIBRATED);
    EXPECT(0 <= result->min_us && result->min_us <= result->median_us);
    EXPECT(result->median_us <= result->max_us);
    EXPECT_EQUAL(result->cold_cache, 0);
    expect_words(on->stream, on->word, 1, 7);
}

#define PAUSE_NS (20 * ANYS_MILLISECOND)
#define PAUSE_US (PAUSE_NS / 1e3)

static anys_status pause_stream(anys_status status, void *user) {
    sleep_for(PAUSE_NS);
    return ANYS_OK;
}

static anys_status queue_pause(anys_stream *stream, void *user) {
    ((bench *)user)->set_up++;
    return anys_stream_call(stream, pause_stream, NULL);
}

static void leaves_set_up_out_of_the_span(anys_device *device) {
    bench *on = new_bench(device, fill);
    on->work.set_up = queue_pause;
    double quickest_us = measured(on)->min_us;
    /* Inside the span, it would be in every sample. */
    EXPECT(quickest_us < PAUSE_US);
    EXPECT_EQUAL(on->set_up, on->queued);
}

static void says_that_the_cache_was_cold(anys_device *device) {
    bench *on = new_bench(device, fill);
    on->options.flags = ANYS_MEASURE_COLD_CACHE;
    on->options.min_samples = on->options.max_samples = 1;
    anys_measurement *result;
    EXPECT_OK(anys_measure(on->stream, &on->work, &on->options, &result));
    trial_defer(TRIAL_RELEASE, release_measurement, result);
    EXPECT_EQUAL(result->cold_cache, 1);
    expect_words(on->stream, on->word, 1, 7);
}

static void expect_fallback(anys_device *device, step *queue) {
    const anys_measurement *result = measured(new_bench(device, queue));
    EXPECT_TEXT(anys_method_name(result->method),
                has_capability(device, ANYS_CAPABILITY_HOLDS) ? "fallback" : "events");
    EXPECT(result->offset_us == 0);
}

static anys_status fill_and_synchronize(anys_stream *stream, void *user) {
    ANYS_TRY(fill(stream, user));
    return anys_stream_synchronize(stream);
}

static void falls_back_for_work_that_synchronizes(anys_device *device) {
    expect_fallback(device, fill_and_synchronize);
}

static anys_status fill_and_free(anys_stream *stream, void *user) {
    anys_device *device = anys_stream_device(stream);
    void *memory;
    ANYS_TRY(fill(stream, user));
    ANYS_TRY(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, 64, &memory));
    return anys_memory_free(device, memory);
}

static void falls_back_for_work_that_frees_memory(anys_device *device) {
    expect_fallback(device, fill_and_free);
}

static anys_status do_nothing(anys_stream *stream, void *user) {
    return ANYS_OK;
}

static void refuses_nothing(anys_device *device) {
    bench *on = new_bench(device, do_nothing);
    on->work.set_up = fill;
    expect_failure(on, ANYS_ERROR_NO_WORK, "queued nothing");
}

static anys_status fill_aside(anys_stream *stream, void *user) {
    return fill(((bench *)user)->side, user);
}

static void refuses_work_on_another_stream(anys_device *device) {
    expect_failure(new_bench(device, fill_aside), ANYS_ERROR_NO_WORK, "another");
}

static anys_status fork_and_join(anys_stream *stream, void *user) {
    anys_stream *side = ((bench *)user)->side;
    ANYS_TRY(anys_stream_wait_stream(side, stream));
    ANYS_TRY(queue_pause(side, user));
    return anys_stream_wait_stream(stream, side);
}

static void counts_work_that_is_forked_and_joined(anys_device *device) {
    double quickest_us = measured(new_bench(device, fork_and_join))->min_us;
    /* The device's clock is not the host's. */
    EXPECT(quickest_us > 0.9 * PAUSE_US);
}

static anys_status launch(anys_stream *stream, void *user) {
    return anys_stream_launch(stream, ((bench *)user)->kernel, &(anys_launch){sizeof(anys_launch)});
}

static void counts_an_empty_kernel(anys_device *device) {
    bench *on = new_bench(device, launch);
    on->kernel = kernel_of(new_module(device), TEST_KERNEL_EMPTY);
    uint32_t method = measured_without_fallback(on)->method;
    EXPECT(method != ANYS_METHOD_FALLBACK);
}

/* Late enough to be past the warm-up, and so behind a hold. */
static bool is_time_to_fail(const bench *on) {
    return on->queued >= 3;
}

static anys_status fill_then_fail(anys_stream *stream, void *user) {
    ANYS_TRY(fill(stream, user));
    return is_time_to_fail(user) ? FIRST_FAILURE : ANYS_OK;
}

static void ends_with_a_failing_queue_function(anys_device *device) {
    expect_failure(new_bench(device, fill_then_fail), FIRST_FAILURE, "the queue function");
}

static void ends_with_a_failing_set_up_function(anys_device *device) {
    bench *on = new_bench(device, fill);
    on->work.set_up = fill_then_fail;
    expect_failure(on, FIRST_FAILURE, "the set_up function");
}

static anys_status interrupt(uint64_t samples, void *user) {
    return ANYS_ERROR_INTERRUPTED;
}

static void ends_with_a_failing_progress_function(anys_device *device) {
    bench *on = new_bench(device, queue_pause);
    on->options.progress = interrupt;
    expect_failure(on, ANYS_ERROR_INTERRUPTED, "the progress function");
}

static anys_status fail_stream(anys_status status, void *user) {
    return SECOND_FAILURE;
}

static anys_status fill_then_fail_stream(anys_stream *stream, void *user) {
    ANYS_TRY(fill(stream, user));
    return is_time_to_fail(user) ? anys_stream_call(stream, fail_stream, NULL) : ANYS_OK;
}

static void ends_with_a_failing_host_function(anys_device *device) {
    expect_failure(new_bench(device, fill_then_fail_stream), SECOND_FAILURE, "host function");
}

const conformance_case timer_cases[] = {
    {CASE(uses_the_devices_best_method), TIMED},
    {CASE(leaves_set_up_out_of_the_span), TIMED},
    {CASE(says_that_the_cache_was_cold), TIMED, .slow = true},
    {CASE(falls_back_for_work_that_synchronizes), TIMED},
    {CASE(falls_back_for_work_that_frees_memory), TIMED},
    {CASE(refuses_nothing), TIMED},
    {CASE(refuses_work_on_another_stream), TIMED},
    {CASE(counts_work_that_is_forked_and_joined), TIMED},
    {CASE(counts_an_empty_kernel), TIMED_KERNELS},
    {CASE(ends_with_a_failing_queue_function), TIMED},
    {CASE(ends_with_a_failing_set_up_function), TIMED},
    {CASE(ends_with_a_failing_progress_function), TIMED},
    {CASE(ends_with_a_failing_host_function), TIMED},
    {0},
};
