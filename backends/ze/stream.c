#include "backends/ze/stream.h"

#include "backends/ze/exit.h"
#include "backends/ze/slots.h"

#include <stdlib.h>

anys_status xpu_list_create(const xpu_context *context, int32_t priority,
                            ze_command_list_handle_t *list) {
    static const ze_command_queue_priority_t levels[] = {ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH,
                                                         ZE_COMMAND_QUEUE_PRIORITY_NORMAL,
                                                         ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW};
    ze_command_queue_desc_t wanted = {
        ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .ordinal = context->device->compute_ordinal,
        .flags = XPU_QUEUE_IN_ORDER, .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
        .priority = levels[priority + 1]};
    return ZE(zeCommandListCreateImmediate, context->handle, context->device->handle, &wanted,
              list);
}

anys_status xpu_stream_around(xpu_context *context, ze_command_list_handle_t list, void **stream) {
    xpu_stream *created = malloc(sizeof *created);
    xpu_relay *relay = created ? xpu_relay_create() : NULL;
    if (!relay) {
        free(created);
        return ANYS_HOST_NO_MEMORY();
    }
    *created = (xpu_stream){list, context, relay};
    *stream = created;
    return ANYS_OK;
}

void xpu_stream_free(xpu_stream *stream) {
    xpu_relay_release(stream->relay);
    free(stream);
}

anys_status xpu_create_stream(void *context, int32_t priority, void **stream) {
    ze_command_list_handle_t list;
    ANYS_TRY(xpu_list_create(context, priority, &list));
    anys_status status = xpu_stream_around(context, list, stream);
    if (status < 0)
        loader.zeCommandListDestroy(list);
    return status;
}

void xpu_destroy_stream(void *context, void *stream) {
    loader.zeCommandListDestroy(((xpu_stream *)stream)->list);
    xpu_stream_free(stream);
}

void *xpu_native_stream(void *context, void *stream) {
    return ((xpu_stream *)stream)->list;
}

anys_status xpu_query_stream(void *context, void *stream) {
    xpu_stream *ours = stream;
    ANYS_TRY(xpu_device_refuse_lost(ours->context->device));
    anys_status status = ANYS_PENDING; /* if another thread is appending */
    if (xpu_guard_try_read(&ours->guard)) {
        anys_lock_acquire(&ours->querying);
        status = ZE(zeCommandListHostSynchronize, ours->list, 0);
        anys_lock_release(&ours->querying);
        xpu_guard_end_read(&ours->guard);
    }
    return xpu_exit_check(xpu_device_check(ours->context->device, status));
}

anys_status xpu_append_mark(xpu_stream *stream, ze_event_handle_t awaited, xpu_signal **mark) {
    ze_command_list_handle_t list = stream->list;
    xpu_signal *taken;
    ANYS_TRY(xpu_signal_take(stream->context, XPU_MARK, &taken));
    anys_status status = awaited ? ZE(zeCommandListAppendBarrier, list, taken->event, 1, &awaited)
                                 : ZE(zeCommandListAppendSignalEvent, list, taken->event);
    taken->used = status >= 0;
    if (taken->used)
        *mark = taken;
    else
        xpu_signal_release(taken);
    return status;
}

anys_status xpu_append_wait(xpu_stream *stream, xpu_signal *signal) {
    if (signal->counter_based)
        return ZE(zeCommandListAppendWaitOnEvents, stream->list, 1, &signal->event);
    xpu_signal *passed;
    ANYS_TRY(xpu_append_mark(stream, signal->event, &passed));
    passed->awaited = xpu_signal_retain(signal);
    xpu_signal_release(passed);
    return ANYS_OK;
}

static anys_status append_errand(xpu_stream *stream, xpu_errand *errand) {
    ANYS_TRY(xpu_append_mark(stream, NULL, &errand->awaited));
    ANYS_TRY(xpu_signal_take(stream->context, XPU_GATE, &errand->gate));
    ANYS_TRY(xpu_gate_close(errand->gate));
    ANYS_TRY(xpu_append_wait(stream, errand->gate));
    return xpu_relay_add(stream->relay, errand);
}

static anys_status append_call(xpu_stream *stream, const anys_host_call *call) {
    xpu_errand errand = {.call = *call};
    anys_status status = append_errand(stream, &errand);
    if (status < 0 && errand.gate)
        xpu_gate_open(errand.gate);
    xpu_signal_release(errand.gate);
    xpu_signal_release(errand.awaited);
    return status;
}

anys_status xpu_call_host(void *context, void *stream, const anys_host_call *call) {
    XPU_RETURN_APPEND(stream, append_call(stream, call));
}

anys_status xpu_create_hold(void *context, void **hold) {
    xpu_signal *gate;
    ANYS_TRY(xpu_signal_take(context, XPU_GATE, &gate));
    *hold = gate;
    return ANYS_OK;
}

anys_status xpu_hold_stream(void *context, void *stream, void *hold) {
    xpu_signal *gate = hold;
    ze_command_list_handle_t list = ((xpu_stream *)stream)->list;
    ANYS_TRY(ZE(zeEventHostReset, gate->event));
    ANYS_TRY(xpu_gate_close(gate));
    XPU_RETURN_APPEND(stream, ZE(zeCommandListAppendWaitOnEvents, list, 1, &gate->event));
}

void xpu_open_hold(void *context, void *hold) {
    xpu_gate_open(hold);
}
