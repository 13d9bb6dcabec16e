#include "timer/calibration.h"

#include "timer/statistics.h"

#include <stdlib.h>

#define ROUNDS 21
/* Clocks and load change, and measuring again takes only a few milliseconds. */
#define FRESH_NS (10 * ANYS_SECOND)
#define UNKNOWN_CACHE_BYTES ((size_t)128 << 20)

typedef struct anys_timer_state {
    anys_calibration calibration;
    uint64_t fresh_until;
    anys_eviction eviction;
} timer_state;

/* Returns with anys_process_lock held, unless it fails. */
static anys_status lock_state(anys_context *context, timer_state **state) {
    anys_process_lock();
    if (!context->timer)
        context->timer = calloc(1, sizeof *context->timer);
    *state = context->timer;
    if (*state)
        return ANYS_OK;
    anys_process_unlock();
    return ANYS_FAIL_NO_MEMORY();
}

enum {
    NOTHING,
    ONE_KERNEL,
    BATCH,
    PROBES
};

static anys_status queue_probe(anys_stream *stream, void *kind) {
    anys_context *context = stream->context;
    if (*(int *)kind == NOTHING)
        return ANYS_OK;
    return anys_context_check(context, context->vtable->stream_launch_empty(
                                           context->native, stream->native, *(int *)kind == BATCH));
}

/* The sampler takes it for a user's function, whose cause is in the last error. */
static anys_status queue_sampled_probe(anys_stream *stream, void *kind) {
    anys_status status = queue_probe(stream, kind);
    return status < 0 ? anys_fail(status, anys_cause()) : status;
}

/* Also loads the empty kernels. That takes a compiler, which a driver can be installed without. */
static bool can_calibrate(const anys_sampler *sampler) {
    return sampler->guard && sampler->stream->context->vtable->stream_launch_empty &&
           queue_probe(sampler->stream, &(int){ONE_KERNEL}) == ANYS_OK &&
           queue_probe(sampler->stream, &(int){BATCH}) == ANYS_OK;
}

/* Returns ANYS_PENDING if the device was too busy for the result to be worth keeping. */
static anys_status measure_device(anys_sampler *sampler, anys_calibration *calibration) {
    bool held = sampler->guard, calibrated = can_calibrate(sampler);
    int probes = calibrated ? PROBES : NOTHING + 1;
    double times[PROBES][ROUNDS], all[PROBES * ROUNDS];
    size_t count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int kind = 0; kind < probes; kind++) {
            anys_sample sample;
            anys_measure_work probe = {sizeof probe, queue_sampled_probe, .user = &kind};
            ANYS_TRY(anys_sampler_take(sampler, &probe, held, (anys_eviction){0}, &sample));
            all[count++] = times[kind][round] = sample.device_us;
        }
    }
    anys_sort(all, count);
    double tick = anys_smallest_step(all, count);
    anys_estimate nothing = anys_estimate_median(times[NOTHING], ROUNDS, tick);
    *calibration = (anys_calibration){.tick_us = tick,
                                      .nothing_us = 1.25 * nothing.high + tick,
                                      .method = held ? ANYS_METHOD_HELD : ANYS_METHOD_EVENTS};
    if (!calibrated)
        return ANYS_OK;

    /* One kernel reads offset + k, and the batch offset + ANYS_EMPTY_BATCH * k. */
    anys_estimate one = anys_estimate_median(times[ONE_KERNEL], ROUNDS, tick);
    anys_estimate batch = anys_estimate_median(times[BATCH], ROUNDS, tick);
    double offset = one.median - (batch.median - one.median) / (ANYS_EMPTY_BATCH - 1);
    if (offset <= 0 || offset >= one.median)
        return ANYS_PENDING;
    calibration->method = ANYS_METHOD_CALIBRATED;
    calibration->offset_us = offset;
    if (one.median > nothing.high)
        calibration->nothing_us = nothing.high + (one.median - nothing.high) / 4;
    return one.high - one.low > 2 * tick + one.median / 10 ? ANYS_PENDING : ANYS_OK;
}

anys_status anys_calibrate(anys_sampler *sampler, anys_calibration *calibration) {
    timer_state *state;
    ANYS_TRY(lock_state(sampler->stream->context, &state));
    bool fresh = anys_now() < state->fresh_until;
    *calibration = state->calibration;
    anys_process_unlock();
    anys_status status = fresh ? ANYS_PENDING : measure_device(sampler, calibration);
    if (status == ANYS_OK) {
        anys_process_lock();
        state->calibration = *calibration;
        state->fresh_until = anys_now() + FRESH_NS;
        anys_process_unlock();
    }
    return status < 0 ? status : ANYS_OK;
}

/* The memory is kept, since freeing it would wait for every other stream of the device. */
anys_status anys_eviction_for(anys_stream *stream, anys_eviction *eviction) {
    anys_context *context = stream->context;
    timer_state *state;
    ANYS_TRY(lock_state(context, &state));
    *eviction = state->eviction;
    anys_process_unlock();
    if (eviction->memory)
        return ANYS_OK;

    size_t cache = stream->device->properties.cache_bytes;
    anys_eviction made = {.bytes = 2 * ((cache ? cache : UNKNOWN_CACHE_BYTES) & ~(size_t)1)};
    ANYS_TRY(anys_context_check(
        context, context->vtable->memory_allocate(context->native, ANYS_MEMORY_DEVICE, made.bytes,
                                                  &made.memory)));
    anys_process_lock();
    if (!state->eviction.memory)
        state->eviction = made;
    *eviction = state->eviction;
    anys_process_unlock();
    if (eviction->memory != made.memory)
        context->vtable->memory_free(context->native, ANYS_MEMORY_DEVICE, made.memory);
    return ANYS_OK;
}
