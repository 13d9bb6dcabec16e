/* Host functions, and the failures that a stream carries. */
#include "core/observer.h"
#include "core/stream.h"

#include <stdlib.h>

/* These are called with the stream's `order` lock held. */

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

static anys_status join_run(anys_stream *stream, anys_status (*call)(anys_status, void *),
                            void *user) {
    const anys_context *context = stream->context;
    if (!stream->run_open) {
        ANYS_TRY(advance(stream, anys_verdict_open(seal(stream), stream)));
        stream->run_open = true;
        stream->run_calls = 0;
    }
    anys_host_call host_call = anys_verdict_call(latest(stream), call, user);
    ANYS_TRY(context->vtable->stream_call(context->native, stream->native, &host_call));
    stream->run_calls++;
    return ANYS_OK;
}

/* The rest are called unlocked. */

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

static anys_status queue_late(anys_context *context, anys_verdict *earlier,
                              const anys_host_call *call) {
    late_call *late = malloc(sizeof *late);
    if (!late)
        return ANYS_FAIL_NO_MEMORY();
    *late = (late_call){{.run = run_late}, context, anys_verdict_retain(earlier), *call};
    anys_status status = anys_lane_add(&context->postponed, &late->job);
    if (status < 0) {
        anys_verdict_release(earlier);
        free(late);
    }
    return status;
}

static anys_status queue_in_driver(anys_stream *stream, anys_verdict *earlier,
                                   const anys_host_call *call) {
    anys_context *context = stream->context;
    anys_status status = atomic_load(&context->fault) ? ANYS_ERROR_DEVICE_FAULT
                                                      : anys_stream_refuse_capturing(stream);
    if (status == ANYS_OK)
        status = anys_context_check(
            context, context->vtable->stream_call(context->native, stream->native, call));
    return status == ANYS_ERROR_DEVICE_FAULT ? queue_late(context, earlier, call) : status;
}

/* A driver can block, so the call is queued unlocked, as a run of its own that joins afterwards. */
static anys_status call_alone(anys_stream *stream, anys_status (*call)(anys_status, void *),
                              void *user) {
    anys_verdict *earlier = anys_stream_verdict(stream);
    anys_verdict *run = anys_verdict_open(earlier, stream);
    anys_status status = run ? ANYS_OK : ANYS_FAIL_NO_MEMORY();
    if (run) {
        anys_host_call host_call = anys_verdict_call(run, call, user);
        status = queue_in_driver(stream, earlier, &host_call);
        anys_verdict_seal(run, status == ANYS_OK);
    }
    if (status == ANYS_OK) {
        anys_lock_acquire(&stream->order);
        anys_verdict *joined =
            seal(stream) == earlier ? NULL : anys_verdict_join(latest(stream), run);
        replace(stream, joined ? joined : anys_verdict_retain(run));
        anys_lock_release(&stream->order);
    }
    anys_verdict_release(run);
    anys_verdict_release(earlier);
    return status;
}

anys_status anys_stream_queue_call(anys_stream *stream, anys_status (*call)(anys_status, void *),
                                   void *user) {
    anys_stream_add_work(stream);
    if (!anys_backend_has(stream->context->backend, ANYS_BACKEND_DRIVERLESS))
        return call_alone(stream, call, user);
    anys_lock_acquire(&stream->order);
    anys_status status = join_run(stream, call, user);
    anys_lock_release(&stream->order);
    return status;
}

static anys_status queue_call(anys_stream *stream, anys_status (*call)(anys_status, void *),
                              void *user) {
    ANYS_TRY(anys_stream_admit(stream));
    ANYS_REQUIRE(call);
    ANYS_RETURN_OBSERVED(anys_stream_queue_call(stream, call, user), .kind = ANYS_ACTION_CALL,
                         .stream = stream);
}

anys_status anys_stream_call(anys_stream *stream, anys_status (*call)(anys_status, void *),
                             void *user) {
    return ANYS_REPORT_STREAM(stream, queue_call(stream, call, user));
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

anys_status anys_stream_cross(anys_stream *stream) {
    anys_lock_acquire(&stream->order);
    anys_status status = advance(stream, anys_verdict_cross(seal(stream)));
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
    ANYS_TRY(anys_stream_admit_here(stream));
    ANYS_TRY(anys_context_fault(stream->context));
    anys_stream_drop_verdict(stream);
    return ANYS_OK;
}

anys_status anys_stream_clear_error(anys_stream *stream) {
    return ANYS_REPORT_STREAM(stream, clear_error(stream));
}
