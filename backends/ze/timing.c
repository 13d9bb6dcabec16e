/* A 36-bit clock wraps about hourly, so the ticks alone give neither an interval's sign nor its
 * count of wraps. Both come from a rough host time of each stamp. A stamp can be queued long before
 * it is written and read long after, so a job looks in on the unwritten ones now and then. */
#include "backends/ze/timing.h"

#include "backends/ze/device.h"
#include "backends/ze/exit.h"

/* Far below half a wrap, which is 112 s even for 32 bits at 19.2 MHz. */
#define OBSERVER_NAP_NS (20 * ANYS_MILLISECOND)
#define NAPS_BETWEEN_LOOKS 10

enum {
    OBSERVER_OFF,
    OBSERVER_ON,
    OBSERVER_WANTED /* on, and a stamp is newer than its last look */
};

/* Level Zero's host clock. */
static uint64_t raw_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * ANYS_SECOND + (uint64_t)now.tv_nsec;
}

static bool note_unwritten(xpu_stock *stock) {
    bool any = false;
    uint64_t now = raw_now();
    for (xpu_batch *batch = atomic_load(&stock->batches[XPU_STAMP]); batch; batch = batch->next)
        for (xpu_signal *stamp = batch->signals; stamp < batch->signals + XPU_BATCH; stamp++)
            if (atomic_load(stamp->cell) == XPU_UNSTAMPED) {
                atomic_store(&stamp->not_before, now);
                any = true;
            }
    return any;
}

static void observe(anys_job *job) {
    xpu_context *context = ANYS_OWNER(job, xpu_context, stock.observer);
    xpu_stock *stock = &context->stock;
    struct timespec nap = anys_timespec(OBSERVER_NAP_NS);
    for (int naps = 0; naps < NAPS_BETWEEN_LOOKS && (!naps || !anys_host->jobs_waiting()); naps++)
        nanosleep(&nap, NULL);
    if (atomic_load(&context->device->lost) || !xpu_background_begin())
        return;
    unsigned state = OBSERVER_ON;
    atomic_store(&stock->observer_state, state);
    bool unwritten = note_unwritten(stock);
    xpu_background_end();
    if (unwritten || !atomic_compare_exchange_strong(&stock->observer_state, &state, OBSERVER_OFF))
        anys_host->start(job);
}

static anys_status want_observer(xpu_stock *stock) {
    if (atomic_load(&stock->observer_state) == OBSERVER_WANTED ||
        atomic_exchange(&stock->observer_state, OBSERVER_WANTED) != OBSERVER_OFF)
        return ANYS_OK;
    stock->observer.run = observe;
    anys_status status = anys_host->start(&stock->observer);
    if (status < 0)
        atomic_store(&stock->observer_state, OBSERVER_OFF);
    return status;
}

static bool wraps(const xpu_device *device) {
    return device->tick_mask != UINT64_MAX;
}

/* Not an event's kernel timestamp, which is undefined without a kernel and has fewer bits. */
anys_status xpu_append_stamp(ze_command_list_handle_t list, xpu_signal *stamp) {
    anys_status status = ANYS_OK;
    if (wraps(stamp->context->device)) {
        atomic_store_explicit(&stamp->not_before, raw_now(), memory_order_relaxed);
        atomic_store(stamp->cell, XPU_UNSTAMPED);
        status = want_observer(&stamp->context->stock);
    }
    if (status == ANYS_OK)
        status = ZE(zeCommandListAppendWriteGlobalTimestamp, list, (uint64_t *)stamp->cell,
                    stamp->event, 0, NULL);
    if (status < 0)
        atomic_store(stamp->cell, 0);
    return status;
}

double xpu_milliseconds_between(const xpu_signal *start, const xpu_signal *end) {
    const xpu_device *device = start->context->device;
    double rate = (double)device->ticks_per_second;
    int64_t ticks =
        (int64_t)((atomic_load(end->cell) - atomic_load(start->cell)) & device->tick_mask);
    if (wraps(device)) {
        int64_t host_ns =
            (int64_t)(atomic_load(&end->not_before) - atomic_load(&start->not_before));
        double period = (double)device->tick_mask + 1;
        double missed = ((double)host_ns / ANYS_SECOND * rate - (double)ticks) / period;
        int64_t nearest = (int64_t)(missed < 0 ? missed - 0.5 : missed + 0.5);
        ticks = (int64_t)((uint64_t)ticks + (uint64_t)nearest * (device->tick_mask + 1));
    }
    return (double)ticks * 1000 / rate;
}
