/* Querying a stream, and waiting for it on the host. */
#include "core/observer.h"
#include "core/record.h"
#include "core/wait.h"

#include <stdlib.h>
#include <string.h>

/* Waking a helper takes longer than the shortest timeouts, which an idle stream must not hit. */
#define HELPER_GRACE_NS ANYS_MILLISECOND

/* Combines the device's answer with the verdict taken before it, and releases that. */
static anys_status conclude(anys_status status, anys_verdict *verdict) {
    if (verdict) {
        status = status == ANYS_OK ? anys_verdict_status(verdict) : status;
        anys_verdict_release(verdict);
    }
    return status;
}

static anys_status query(anys_stream *stream) {
    ANYS_TRY(anys_stream_admit(stream));
    anys_verdict *verdict = anys_stream_verdict(stream);
    return conclude(anys_stream_native_query(stream), verdict);
}

anys_status anys_stream_query(anys_stream *stream) {
    return ANYS_REPORT_STREAM(stream, query(stream));
}

static anys_status is_capturing(const anys_stream *stream, uint32_t *capturing) {
    ANYS_TRY(anys_stream_admit(stream));
    ANYS_REQUIRE(capturing);
    bool answer;
    ANYS_TRY(anys_stream_capturing(stream, &answer));
    *capturing = answer;
    return ANYS_OK;
}

anys_status anys_stream_is_capturing(anys_stream *stream, uint32_t *capturing) {
    return ANYS_REPORT_STREAM(stream, is_capturing(stream, capturing));
}

/* Where a stream's work ends for now. Waiting for a marker there, and not for idleness, leaves out
 * what other threads queue later. */
typedef struct stream_end {
    anys_verdict *verdict;
    anys_recording *marker; /* NULL if the stream was idle */
} stream_end;

/* Touches only what stays valid while the stream is released and revived. */
static anys_status find_end(anys_stream *stream, stream_end *end) {
    end->verdict = anys_stream_verdict(stream);
    anys_status status = anys_stream_native_query(stream);
    return status == ANYS_PENDING ? anys_record_marker(stream, 0, &end->marker) : status;
}

static anys_status only_ask(anys_stream *stream, stream_end *end) {
    return anys_stream_native_query(stream);
}

typedef anys_status question(anys_stream *stream, stream_end *end);

/* A question for a helper thread, which may stay stuck in the driver after the caller has left. */
typedef struct request {
    anys_job job;
    anys_refs refs;
    atomic_bool answered;
    question *ask;
    anys_stream *stream;
    anys_status status;
    stream_end end;
    char cause[ANYS_CAUSE_BYTES];
} request;

static void release_request(request *asked) {
    if (anys_refs_drop(&asked->refs)) {
        anys_verdict_release(asked->end.verdict);
        anys_recording_release(asked->end.marker);
        free(asked);
    }
}

static void answer(anys_job *job) {
    request *asked = ANYS_OWNER(job, request, job);
    if (anys_background_begin()) {
        asked->status = asked->ask(asked->stream, &asked->end);
        anys_background_end();
    } else {
        asked->status = ANYS_FAIL_EXITING();
    }
    if (asked->status < 0)
        memcpy(asked->cause, anys_cause(), sizeof asked->cause);
    atomic_store(&asked->answered, true);
    release_request(asked);
}

static anys_status await_answer(request *asked, anys_wait *wait, stream_end *end) {
    uint64_t patience = anys_max(wait->timeout_ns, HELPER_GRACE_NS);
    while (!atomic_load(&asked->answered)) {
        uint64_t waited = anys_now() - wait->start;
        anys_status status =
            waited < patience ? anys_wait_check(wait, waited) : anys_wait_timed_out(wait);
        if (status < 0) {
            if (anys_lane_cancel(&asked->stream->markers, &asked->job))
                atomic_fetch_sub(&asked->refs, 1);
            return status;
        }
        if (waited < HELPER_GRACE_NS)
            anys_spin(waited);
        else
            anys_nap(waited, patience - waited);
    }
    *end = asked->end;
    asked->end = (stream_end){0};
    return asked->status < 0 ? ANYS_FAIL(asked->status, "%s", asked->cause) : asked->status;
}

static anys_status ask_by_helper(question *ask, anys_stream *stream, anys_wait *wait,
                                 stream_end *end) {
    wait->start = anys_now();
    request *asked = malloc(sizeof *asked);
    if (!asked)
        return ANYS_FAIL_NO_MEMORY();
    *asked = (request){.job.run = answer, .refs = 2, .ask = ask, .stream = stream};
    atomic_store(&stream->helped, true);
    anys_status status = anys_lane_add(&stream->markers, &asked->job);
    if (status < 0) {
        free(asked);
        return status;
    }
    status = await_answer(asked, wait, end);
    release_request(asked);
    return status;
}

/* Asks so that a stuck driver cannot delay the timeout, wherever a helper can see to that. */
static inline anys_status ask_within(question *ask, anys_stream *stream, anys_wait *wait,
                                     stream_end *end) {
    bool direct = wait->timeout_ns == ANYS_FOREVER || stream->key.thread_serial ||
                  anys_process_exiting() ||
                  anys_backend_has(stream->context->backend, ANYS_BACKEND_DRIVERLESS);
    return direct ? ask(stream, end) : ask_by_helper(ask, stream, wait, end);
}

anys_status anys_stream_probe(anys_stream *stream, uint64_t timeout_ns) {
    if (anys_stream_is_another_threads(stream))
        return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED, "it is another thread's per-thread stream");
    if (stream->key.thread_serial)
        ANYS_TRY(anys_context_admit(stream->context));
    return ask_within(only_ask, stream, &(anys_wait){timeout_ns}, &(stream_end){0});
}

/* A wait for a pinned event can pass with someone else's record, ahead of the verdict of ours. */
static anys_status await_verdict(anys_verdict *verdict, anys_wait *wait) {
    for (; anys_verdict_status(verdict) == ANYS_PENDING; anys_back_off(wait->start)) {
        uint64_t waited = anys_now() - wait->start;
        ANYS_TRY(anys_wait_check(wait, waited));
        if (waited >= wait->timeout_ns)
            return anys_wait_timed_out(wait);
    }
    return ANYS_OK;
}

static anys_status await_end(anys_stream *stream, const anys_thread *self, uint64_t timeout_ns) {
    anys_wait wait = {.timeout_ns = timeout_ns};
    stream_end end = {0};
    anys_status status = ask_within(find_end, stream, &wait, &end);
    if (end.verdict && !wait.start)
        wait.start = anys_now();
    if (end.marker) {
        status = anys_recording_wait(end.marker, self, wait);
        anys_recording_release(end.marker);
    }
    if (end.verdict && status == ANYS_OK)
        status = await_verdict(end.verdict, &wait);
    if (status == ANYS_ERROR_TIMEOUT)
        anys_note_waits((anys_place){stream->context, stream->id, UINT64_MAX});
    return conclude(status, end.verdict);
}

static anys_status synchronize(anys_stream *stream, uint64_t timeout_ns) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_stream_admit(stream));
    if (self->calling.stream_id == stream->id)
        return ANYS_FAIL_OWN_STREAM();
    ANYS_RETURN_OBSERVED(await_end(stream, self, timeout_ns),
                         .kind = ANYS_ACTION_STREAM_SYNCHRONIZE, .stream = stream);
}

anys_status anys_stream_synchronize(anys_stream *stream) {
    return ANYS_REPORT_STREAM(stream, synchronize(stream, ANYS_FOREVER));
}

anys_status anys_stream_synchronize_for(anys_stream *stream, uint64_t timeout_ns) {
    return ANYS_REPORT_STREAM(stream, synchronize(stream, timeout_ns));
}
