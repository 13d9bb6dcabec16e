#include "timer/sampler.h"

#include "core/event.h"

#include <inttypes.h>

#define PROGRESS_NS (50 * ANYS_MILLISECOND)

/* The timer uses the public API, whose failures come with a whole message. */
static anys_status via_api(anys_status status) {
    return status < 0 ? ANYS_FAIL(status, "%s", anys_last_error()) : status;
}

static anys_status from_user(anys_status result, const char *function) {
    if (result == ANYS_OK)
        return ANYS_OK;
    return ANYS_FAIL(result < 0 ? result : ANYS_ERROR_INVALID_ARGUMENT,
                     "the %s function returned %" PRId32 " (%s)", function, result,
                     anys_status_name(result));
}

/* If one of our calls failed inside the function, that is the cause that its author wants. */
static anys_status call_user(anys_status (*function)(anys_stream *, void *), const char *name,
                             anys_stream *stream, void *user) {
    uint64_t errors = anys_thread_self()->errors;
    anys_status status = from_user(function(stream, user), name);
    if (status < 0)
        anys_note_user_failure(errors);
    return status;
}

static anys_status report_progress(anys_sampler *sampler) {
    const anys_measure_options *options = sampler->options;
    if (!options->progress || anys_now() < sampler->progress_due)
        return ANYS_OK;
    sampler->progress_due = anys_now() + PROGRESS_NS;
    return from_user(options->progress(sampler->samples, options->user), "progress");
}

static anys_status await_end(anys_sampler *sampler) {
    anys_status status;
    do {
        uint64_t patience = sampler->options->progress ? PROGRESS_NS : ANYS_FOREVER;
        status = anys_event_await(sampler->end, patience);
        if (status != ANYS_ERROR_TIMEOUT)
            ANYS_TRY(status);
        ANYS_TRY(report_progress(sampler));
    } while (status == ANYS_ERROR_TIMEOUT);
    return ANYS_OK;
}

anys_status anys_sampler_start(anys_sampler *sampler, anys_stream *stream,
                               const anys_measure_options *options) {
    *sampler = (anys_sampler){stream, options, .progress_due = anys_now() + PROGRESS_NS};
    ANYS_TRY(anys_stream_refuse_capturing(stream));
    ANYS_TRY(via_api(anys_event_create(stream->device, ANYS_EVENT_TIMING, &sampler->start)));
    ANYS_TRY(via_api(anys_event_create(stream->device, ANYS_EVENT_TIMING, &sampler->end)));
    ANYS_TRY(via_api(anys_event_record(sampler->end, stream)));
    ANYS_TRY(await_end(sampler));
    if (!(stream->device->properties.capabilities & ANYS_CAPABILITY_HOLDS))
        return ANYS_OK;
    return anys_guard_start(stream, &sampler->guard);
}

void anys_sampler_stop(anys_sampler *sampler) {
    if (sampler->guard)
        anys_guard_stop(sampler->guard);
    anys_event_release(sampler->start);
    anys_event_release(sampler->end);
}

static anys_status queue_timed(anys_sampler *sampler, const anys_measure_work *work,
                               anys_sample *sample) {
    anys_stream *stream = sampler->stream;
    ANYS_TRY(via_api(anys_event_record(sampler->start, stream)));
    atomic_store(&stream->worked, false);
    uint64_t position = atomic_load(&stream->position), began = anys_now();
    ANYS_TRY(call_user(work->queue, "queue", stream, work->user));
    sample->host_us = (double)(anys_now() - began) / (double)ANYS_MICROSECOND;
    sample->forked = atomic_load(&stream->position) != position;
    sample->worked = atomic_load(&stream->worked);
    return via_api(anys_event_record(sampler->end, stream));
}

anys_status anys_sampler_take(anys_sampler *sampler, const anys_measure_work *work, bool held,
                              anys_eviction eviction, anys_sample *sample) {
    /* Four different bytes, since zeros can be compressed and memset can bypass the cache. */
    static const uint32_t pattern = 0x1d5b93c7;
    anys_stream *stream = sampler->stream;
    *sample = (anys_sample){0};
    if (work->set_up)
        ANYS_TRY(call_user(work->set_up, "set_up", stream, work->user));
    if (eviction.memory)
        ANYS_TRY(via_api(
            anys_stream_fill(stream, eviction.memory, &pattern, sizeof pattern, eviction.bytes)));

    if (held)
        ANYS_TRY(anys_guard_close(sampler->guard));
    anys_status status = queue_timed(sampler, work, sample);
    sample->blocked = held && !anys_guard_open(sampler->guard);
    ANYS_TRY(status);

    double milliseconds;
    ANYS_TRY(await_end(sampler));
    ANYS_TRY(via_api(anys_event_elapsed_time(sampler->start, sampler->end, &milliseconds)));
    sample->device_us = milliseconds * 1e3;
    return ANYS_OK;
}
