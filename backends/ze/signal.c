#include "backends/ze/signal.h"

#include "backends/ze/device.h"
#include "backends/ze/exit.h"

#include <stdlib.h>

#define SMALLEST_SWEEP 16
#define GATE_TRIES 100

anys_status xpu_counter_event_create(ze_context_handle_t context, ze_device_handle_t device,
                                     ze_event_handle_t *event) {
    xpu_counter_event_desc wanted = {
        XPU_TYPE_COUNTER_EVENT, .flags = XPU_COUNTER_IMMEDIATE | XPU_COUNTER_HOST_VISIBLE,
        .signal = ZE_EVENT_SCOPE_FLAG_HOST, .wait = ZE_EVENT_SCOPE_FLAG_DEVICE};
    return ZE_OPTIONAL(zeEventCounterBasedCreate, context, device, (const void *)&wanted, event);
}

anys_status xpu_pool_create(const xpu_context *context, const void *extension, uint32_t count,
                            ze_event_pool_handle_t *pool) {
    ze_event_pool_desc_t wanted = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, extension,
                                   ZE_EVENT_POOL_FLAG_HOST_VISIBLE, count};
    return ZE(zeEventPoolCreate, context->handle, &wanted, 1, &context->device->handle, pool);
}

/* Host scope both ways: what follows a wait may read what a host function wrote. */
anys_status xpu_pooled_event_create(ze_event_pool_handle_t pool, uint32_t index,
                                    ze_event_handle_t *event) {
    ze_event_desc_t wanted = {ZE_STRUCTURE_TYPE_EVENT_DESC, .index = index,
                              .signal = ZE_EVENT_SCOPE_FLAG_HOST, .wait = ZE_EVENT_SCOPE_FLAG_HOST};
    return ZE(zeEventCreate, pool, &wanted, event);
}

anys_status xpu_signal_query(const xpu_signal *signal) {
    return xpu_device_check(signal->context->device, ZE(zeEventQueryStatus, signal->event));
}

static void push(xpu_signal **list, xpu_signal *signal) {
    signal->next = *list;
    *list = signal;
}

static void shelve(xpu_signal *signal, bool spare) {
    xpu_stock *stock = &signal->context->stock;
    anys_lock_acquire(&stock->lock);
    push(spare ? &stock->spare[signal->kind] : &stock->retired, signal);
    stock->retired_count += !spare;
    anys_lock_release(&stock->lock);
}

void xpu_signal_release(xpu_signal *signal) {
    if (!signal || !anys_refs_drop(&signal->refs))
        return;
    bool holds_nothing = signal->counter_based && !signal->cell && !signal->awaited;
    shelve(signal, holds_nothing || !signal->used);
}

static bool renew(xpu_signal *signal) {
    if (xpu_signal_query(signal) != ANYS_OK)
        return false;
    xpu_signal_release(signal->awaited);
    signal->awaited = NULL;
    return signal->counter_based || ZE(zeEventHostReset, signal->event) == ANYS_OK;
}

/* Waiting for twice as many as were pending keeps the cost of a record constant. */
static void sweep(xpu_stock *stock) {
    anys_lock_acquire(&stock->lock);
    xpu_signal *retired = NULL;
    if (stock->retired_count >= stock->sweep_at + SMALLEST_SWEEP) {
        retired = stock->retired;
        stock->retired = NULL;
        stock->retired_count = 0;
    }
    anys_lock_release(&stock->lock);
    if (!retired)
        return;
    size_t pending = 0;
    for (xpu_signal *next; retired; retired = next) {
        next = retired->next;
        bool renewed = renew(retired);
        pending += !renewed;
        shelve(retired, renewed);
    }
    anys_lock_acquire(&stock->lock);
    stock->sweep_at = 2 * pending;
    anys_lock_release(&stock->lock);
}

/* Nothing can fail after the memory, whose free would wait for the device. */
static anys_status equip(xpu_context *context, xpu_signal_kind kind, xpu_batch *batch) {
    bool counter_based = kind != XPU_GATE && context->device->has_counter_events;
    if (!counter_based)
        ANYS_TRY(xpu_pool_create(context, NULL, XPU_BATCH, &batch->pool));
    for (uint32_t i = 0; batch->pool && i < XPU_BATCH; i++)
        ANYS_TRY(xpu_pooled_event_create(batch->pool, i, &batch->signals[i].event));
    void *memory = NULL;
    ze_host_mem_alloc_desc_t host = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    if (kind == XPU_STAMP)
        ANYS_TRY(ZE(zeMemAllocHost, context->handle, &host, XPU_BATCH * sizeof(uint64_t),
                    ANYS_CACHE_LINE, &memory));
    _Atomic uint64_t *cells = memory;
    for (size_t i = 0; i < XPU_BATCH; i++) {
        batch->signals[i] = (xpu_signal){.event = batch->signals[i].event,
                                         .context = context,
                                         .cell = cells ? &cells[i] : NULL,
                                         .kind = (uint8_t)kind,
                                         .counter_based = counter_based};
        if (cells)
            atomic_init(&cells[i], 0);
    }
    return ANYS_OK;
}

static anys_status grow(xpu_context *context, xpu_signal_kind kind) {
    xpu_batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return ANYS_HOST_NO_MEMORY();
    anys_status status = equip(context, kind, batch);
    if (status < 0) {
        for (size_t i = 0; i < XPU_BATCH && batch->signals[i].event; i++)
            loader.zeEventDestroy(batch->signals[i].event);
        if (batch->pool)
            loader.zeEventPoolDestroy(batch->pool);
        free(batch);
        return status;
    }
    xpu_stock *stock = &context->stock;
    anys_lock_acquire(&stock->lock);
    batch->next = atomic_load(&stock->batches[kind]);
    atomic_store(&stock->batches[kind], batch);
    for (size_t i = XPU_BATCH; i-- > 0;)
        push(&stock->spare[kind], &batch->signals[i]);
    anys_lock_release(&stock->lock);
    return ANYS_OK;
}

static xpu_signal *take_spare(xpu_stock *stock, xpu_signal_kind kind) {
    anys_lock_acquire(&stock->lock);
    xpu_signal *signal = stock->spare[kind];
    if (signal)
        stock->spare[kind] = signal->next;
    anys_lock_release(&stock->lock);
    return signal;
}

anys_status xpu_signal_take(xpu_context *context, xpu_signal_kind kind, xpu_signal **signal) {
    xpu_stock *stock = &context->stock;
    xpu_signal *taken = take_spare(stock, kind);
    /* Twice, since the first sweep frees the marks that kept the gates. */
    for (int sweeps = 0; !taken && sweeps < 2; sweeps++) {
        sweep(stock);
        taken = take_spare(stock, kind);
    }
    for (; !taken; taken = take_spare(stock, kind))
        ANYS_TRY(grow(context, kind));
    anys_refs_start(&taken->refs, 1);
    if (taken->exported) {
        loader.zeEventDestroy(taken->event);
        taken->event = NULL;
    }
    taken->used = taken->exported = false;
    anys_status status =
        taken->event
            ? ANYS_OK
            : xpu_counter_event_create(context->handle, context->device->handle, &taken->event);
    if (status < 0)
        xpu_signal_release(taken);
    else
        *signal = taken;
    return status;
}

/* Closed first, so that either exit finds the gate or we find that it has begun. */
anys_status xpu_gate_close(xpu_signal *gate) {
    gate->used = true;
    atomic_store(&gate->closed, true);
    return xpu_exiting() ? xpu_too_late() : ANYS_OK;
}

void xpu_gate_open(xpu_signal *gate) {
    if (!xpu_background_begin())
        return;
    /* A list would wait for ever, and there is nobody to tell. */
    int tries = atomic_exchange(&gate->closed, false) ? GATE_TRIES : 0;
    while (tries-- && loader.zeEventHostSignal(gate->event) != ZE_RESULT_SUCCESS)
        sched_yield();
    xpu_background_end();
}

void xpu_stock_open_gates(xpu_stock *stock) {
    for (xpu_batch *batch = atomic_load(&stock->batches[XPU_GATE]); batch; batch = batch->next)
        for (xpu_signal *gate = batch->signals; gate < batch->signals + XPU_BATCH; gate++)
            if (atomic_load(&gate->closed)) {
                xpu_exit_note_skip();
                loader.zeEventHostSignal(gate->event);
            }
}
