/* HIP's events. */
#include "backends/hip/event.h"

#include "backends/hip/slots.h"

#include <stdlib.h>

/* HIP locks an event while it queues a record or a wait, which blocks on a stream that is full or
 * in a synchronous copy. So we take a lock of our own first, which a query can give up on. */

/* Queuing that takes this long is stuck, not just short of a core. */
#define STUCK_NS (100 * ANYS_MILLISECOND)

static void begin_queuing(hip_event *event) {
    anys_lock_acquire(&event->lock);
    atomic_store_explicit(&event->queuing_since, anys_now(), memory_order_relaxed);
}

static void end_queuing(hip_event *event) {
    atomic_store_explicit(&event->queuing_since, 0, memory_order_relaxed);
    anys_lock_release(&event->lock);
}

/* False if a thread is stuck with the event, which then counts as pending. */
__attribute__((cold)) static bool await_lock(hip_event *event) {
    for (uint64_t start = anys_now(); atomic_load(&event->lock.taken); anys_back_off(start)) {
        uint64_t since = atomic_load(&event->queuing_since);
        if (since && anys_now() > since + STUCK_NS)
            return false;
    }
    return true;
}

static bool is_stuck(hip_event *event) {
    return atomic_load_explicit(&event->queuing_since, memory_order_relaxed) && !await_lock(event);
}

/* Always with timing, for `ask`. HIP stamps every record anyway. */
anys_status hip_create_event(void *context, uint32_t flags, void *storage) {
    hip_event *event = storage;
    event->timed = true;
    HIP_RETURN(context, HIP_ON_DEVICE,
               HIP(hipEventCreateWithFlags, &event->handle, hipEventDefault));
}

void hip_destroy_event(void *context, void *storage) {
    hip_event *event = storage;
    HIP(hipEventDestroy, event->handle);
    free(event->place);
}

static anys_status queue_record(const hip_context *context, hip_event *event, hipStream_t stream) {
    if (atomic_load_explicit(&event->shared, memory_order_relaxed)) {
        begin_queuing(event);
        anys_status status = HIP(hipEventRecord, event->handle, stream);
        end_queuing(event);
        return status;
    }
    if (atomic_load_explicit(&context->has_captured, memory_order_relaxed)) {
        free(event->place);
        event->place = NULL;
        ANYS_TRY(hip_find_place(stream, &event->place));
    }
    return HIP(hipEventRecord, event->handle, stream);
}

anys_status hip_record_event(void *context, void *storage, uint32_t flags, void *stream) {
    HIP_RETURN(context, hip_needs_of(stream), queue_record(context, storage, stream));
}

/* hipEventQuery looks at the stream of the last record: it reads one that has been destroyed, and
 * ruins a capture that has begun there since. The time from an event to itself gives the same
 * answer from the event alone. */
static anys_status ask(const hip_context *context, const hip_event *event) {
    if (event->timed) {
        float zero;
        hipError_t result = runtime.hipEventElapsedTime(&zero, event->handle, event->handle);
        if (result != hipErrorInvalidHandle)
            return hip_status(result, "hipEventElapsedTime");
        /* It was never recorded, or was imported with a flag that it lacks. */
        (void)runtime.hipGetLastError();
        if (!event->imported)
            return ANYS_OK;
    }
    HIP_RETURN(context, HIP_RELAXED, HIP(hipEventQuery, event->handle));
}

anys_status hip_query_event(void *context, void *storage) {
    hip_event *event = storage;
    while (atomic_exchange_explicit(&event->lock.taken, true, memory_order_acquire))
        if (!await_lock(event))
            return ANYS_PENDING;
    anys_status status = ask(context, event);
    anys_lock_release(&event->lock);
    return status;
}

static anys_status queue_wait(void *context, hipStream_t stream, hip_event *event) {
    if (!atomic_load_explicit(&event->shared, memory_order_relaxed) && event->place) {
        bool followed;
        ANYS_TRY(hip_follow_place(stream, event->place, &followed));
        if (followed)
            return ANYS_OK;
    }
    begin_queuing(event);
    hipError_t result = runtime.hipStreamWaitEvent(stream, event->handle, 0);
    end_queuing(event);
    anys_status status = hip_status(result, "hipStreamWaitEvent");
    if (result != hipErrorStreamCaptureIsolation || !event->timed)
        return status;
    /* HIP refuses even a recording that is older than the capture on its stream, and long over. */
    status = hip_query_event(context, event);
    if (status != ANYS_PENDING)
        return status;
    /* The core then waits with a hold. */
    return ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED,
                          "HIP cannot wait for a pending event while the stream that recorded it "
                          "is being captured (hipErrorStreamCaptureIsolation, 905)");
}

anys_status hip_wait_event(void *context, void *stream, void *event_context, void *event) {
    HIP_RETURN(context, hip_needs_of(stream), queue_wait(event_context, stream, event));
}

anys_status hip_elapsed(void *context, void *start, void *end, double *milliseconds) {
    hip_event *first = start, *last = end;
    if (is_stuck(first) || is_stuck(last))
        return ANYS_PENDING;
    float between = 0;
    hipError_t result = runtime.hipEventElapsedTime(&between, first->handle, last->handle);
    anys_status status = hip_status(result, "hipEventElapsedTime");
    *milliseconds = between;
    if (result != hipErrorInvalidHandle)
        return status;
    return ANYS_HOST_FAIL(ANYS_ERROR_NOT_RECORDED,
                          "a native event was never recorded, lacks timing or is another device's "
                          "(hipErrorInvalidHandle, 400)");
}

anys_status hip_export_event(void *context, void *storage, void **native) {
    hip_event *event = storage;
    atomic_store(&event->shared, true);
    *native = event->handle;
    return ANYS_OK;
}

anys_status hip_import_event(void *context, void *native, uint32_t flags, void *storage) {
    *(hip_event *)storage = (hip_event){
        .handle = native, .shared = true, .imported = true, .timed = flags & ANYS_EVENT_TIMING};
    return ANYS_OK;
}
