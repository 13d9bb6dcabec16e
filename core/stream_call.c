/* Host functions, and the failures that a stream carries. */
#include "core/stream.h"

#include <stdlib.h>

/* The functions up to the public ones are called with the stream's `order` lock held. */

static anys_verdict *latest(const anys_stream *stream) {
    return atomic_load_explicit(&stream->verdict, memory_order_relaxed);
}

static void replace(anys_stream *stream, anys_verdict *verdict) {
    anys_verdict_release(latest(stream));
    atomic_store_explicit(&stream->verdict, verdict, memory_order_relaxed);
}

/* Ends an open run, and forgets a verdict that has turned out well. */
static anys_verdict *seal(anys_stream *stream) {
    if (stream->run_open)
        anys_verdict_seal(latest(stream), stream->run_calls);
    stream->run_open = false;
    if (anys_verdict_passed(latest(stream)))
        replace(stream, NULL);
    return latest(stream);
}

static anys_status advance(anys_stream *stream, anys_verdict *next) {
    if (!next)
        return ANYS_FAIL_NO_MEMORY();
    replace(stream, next);
    return ANYS_OK;
}

static anys_status queue_call(anys_stream *stream, anys_status (*call)(anys_status, void *),
                              void *user) {
    anys_context *context = stream->context;
    if (!stream->run_open) {
        ANYS_TRY(advance(stream, anys_verdict_open(seal(stream), stream)));
        stream->run_open = true;
        stream->run_calls = 0;
    }
    anys_host_call host_call = anys_verdict_call(latest(stream), call, user);
    anys_stream_add_work(stream);
    ANYS_TRY(anys_context_check(
        context, context->vtable->stream_call(context->native, stream->native, &host_call)));
    stream->run_calls++;
    return ANYS_OK;
}

/* A faulted device takes no more host functions, so a library thread keeps their promise. */
typedef struct late_call {
    anys_job job;
    anys_context *context;
    anys_verdict *earlier;
    anys_host_call call;
} late_call;

static void run_late(anys_job *job) {
    late_call *late = ANYS_OWNER(job, late_call, job);
    for (uint64_t start = anys_now(); anys_verdict_status(late->earlier) == ANYS_PENDING;)
        anys_back_off(start);
    late->call.run(&late->call, anys_context_fault(late->context));
    anys_verdict_release(late->earlier);
    free(late);
}

static anys_status queue_late(anys_stream *stream, anys_status (*call)(anys_status, void *),
                              void *user) {
    anys_verdict *earlier = anys_verdict_retain(seal(stream));
    late_call *late = malloc(sizeof *late);
    anys_status status = advance(stream, late ? anys_verdict_open(earlier, stream) : NULL);
    if (status == ANYS_OK) {
        *late = (late_call){.job.run = run_late,
                            .context = stream->context,
                            .earlier = earlier,
                            .call = anys_verdict_call(latest(stream), call, user)};
        status = anys_lane_add(&stream->context->postponed, &late->job);
        anys_verdict_seal(latest(stream), status == ANYS_OK);
    }
    if (status < 0) {
        anys_verdict_release(earlier);
        free(late);
    }
    return status;
}

static anys_status call_in_order(anys_stream *stream, anys_status (*call)(anys_status, void *),
                                 void *user) {
    ANYS_TRY(anys_stream_admit(stream, anys_thread_self()));
    ANYS_REQUIRE(call);
    anys_status status = atomic_load_explicit(&stream->context->fault, memory_order_relaxed)
                             ? ANYS_ERROR_DEVICE_FAULT
                             : anys_stream_refuse_capturing(stream);
    anys_lock_acquire(&stream->order);
    if (status == ANYS_OK)
        status = queue_call(stream, call, user);
    if (status == ANYS_ERROR_DEVICE_FAULT)
        status = queue_late(stream, call, user);
    anys_lock_release(&stream->order);
    return status;
}

anys_status anys_stream_call(anys_stream *stream, anys_status (*call)(anys_status, void *),
                             void *user) {
    return ANYS_REPORT_STREAM(stream, call_in_order(stream, call, user));
}

anys_verdict *anys_stream_seal_verdict(anys_stream *stream) {
    anys_lock_acquire(&stream->order);
    anys_verdict *verdict = anys_verdict_retain(seal(stream));
    anys_lock_release(&stream->order);
    return verdict;
}

anys_status anys_stream_inherit(anys_stream *stream, anys_verdict *awaited) {
    anys_lock_acquire(&stream->order);
    anys_status status = advance(stream, anys_verdict_join(seal(stream), awaited));
    anys_lock_release(&stream->order);
    return status;
}

anys_status anys_stream_fail(anys_stream *stream, anys_status failure) {
    anys_lock_acquire(&stream->order);
    anys_status status = advance(stream, anys_verdict_failure(seal(stream), failure));
    anys_lock_release(&stream->order);
    return status;
}

void anys_stream_drop_verdict(anys_stream *stream) {
    anys_lock_acquire(&stream->order);
    seal(stream);
    replace(stream, NULL);
    anys_lock_release(&stream->order);
}

static anys_status clear_error(anys_stream *stream) {
    ANYS_TRY(anys_stream_admit_here(stream, anys_thread_self()));
    ANYS_TRY(anys_context_fault(stream->context));
    anys_stream_drop_verdict(stream);
    return ANYS_OK;
}

anys_status anys_stream_clear_error(anys_stream *stream) {
    return ANYS_REPORT_STREAM(stream, clear_error(stream));
}
