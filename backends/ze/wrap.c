/* Borrowing a command list that was made elsewhere. */
#include "backends/ze/exit.h"
#include "backends/ze/slots.h"
#include "backends/ze/stream.h"

#include <string.h>

#define REFUSE(...) ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED, __VA_ARGS__)

/* SYCL hands out a command queue where other devices have a list. Level Zero has no call that tells
 * them apart, and Intel's driver would run a list's methods on the queue. Its objects are C++ ones,
 * though, whose class shows in the word at the handle or, in later drivers, the word before. */
typedef struct class_words {
    uintptr_t words[2];
} class_words;

static class_words class_of(int kind, void *handle) {
    class_words read;
    memcpy(&read, (char *)xpu_unwrapped(kind, handle) - sizeof(uintptr_t), sizeof read);
    return read;
}

/* Leaves zero for a word that queues share with lists. */
static anys_status learn_queue_class(const xpu_context *home, class_words *learnt) {
    ze_command_queue_desc_t wanted = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                      .ordinal = home->device->compute_ordinal};
    ze_command_queue_handle_t queue;
    ze_command_list_handle_t list;
    ANYS_TRY(ZE(zeCommandQueueCreate, home->handle, home->device->handle, &wanted, &queue));
    class_words of_queue = class_of(XPU_HANDLE_QUEUE, queue);
    loader.zeCommandQueueDestroy(queue);
    ANYS_TRY(xpu_list_create(home, 0, &list));
    class_words of_list = class_of(XPU_HANDLE_LIST, list);
    loader.zeCommandListDestroy(list);
    for (size_t i = 0; i < ANYS_COUNT(learnt->words); i++)
        learnt->words[i] = of_queue.words[i] == of_list.words[i] ? 0 : of_queue.words[i];
    return ANYS_OK;
}

static anys_status refuse_queue(const xpu_context *home, void *native) {
    static pthread_mutex_t learning = PTHREAD_MUTEX_INITIALIZER;
    static const xpu_context *learnt_on;
    static class_words learnt;
    pthread_mutex_lock(&learning);
    anys_status status = learnt_on == home ? ANYS_OK : learn_queue_class(home, &learnt);
    learnt_on = status == ANYS_OK ? home : NULL;
    class_words queue = learnt;
    pthread_mutex_unlock(&learning);
    ANYS_TRY(status);
    class_words given = class_of(XPU_HANDLE_LIST, native);
    for (size_t i = 0; i < ANYS_COUNT(queue.words); i++)
        if (queue.words[i] && queue.words[i] == given.words[i])
            return REFUSE(
                "%p is a command queue; only an in-order immediate command list can be a stream",
                native);
    return ANYS_OK;
}

/* For a question that an older driver cannot answer. */
static anys_status if_told(anys_status status) {
    return status == ANYS_ERROR_UNSUPPORTED ? ANYS_OK : status;
}

static anys_status refuse_unsuitable(const xpu_context *home, ze_command_list_handle_t list) {
    if (driver.is_intel)
        ANYS_TRY(refuse_queue(home, list));
    ze_bool_t immediate = false;
    ANYS_TRY(ZE(zeCommandListIsImmediate, list, &immediate));
    if (!immediate)
        return REFUSE("the command list %p is not immediate, so appending to it runs nothing",
                      (void *)list);
    ze_device_handle_t owner;
    ANYS_TRY(ZE(zeCommandListGetDeviceHandle, list, &owner));
    if (owner != home->device->handle)
        return ANYS_HOST_FAIL(
            ANYS_ERROR_DEVICE_MISMATCH,
            "the command list %p is of another device, or of one tile of this one", (void *)list);
    ze_command_queue_mode_t mode = ZE_COMMAND_QUEUE_MODE_DEFAULT;
    ANYS_TRY(if_told(ZE_OPTIONAL(zeCommandListImmediateGetMode, list, &mode)));
    if (mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS)
        return REFUSE("the command list %p is synchronous, so queuing a wait on it would block",
                      (void *)list);
    return ANYS_OK;
}

static anys_status create_order_probe(xpu_context *context) {
    if (context->device->has_counter_events)
        return xpu_counter_event_create(context->handle, context->device->handle,
                                        &context->order_probe);
    if (!driver.has_counter_pools)
        return REFUSE("the driver cannot tell whether a command list is in order");
    xpu_counter_pool_desc counting = {XPU_TYPE_COUNTER_POOL, .flags = XPU_COUNTER_IMMEDIATE};
    if (!context->order_pool)
        ANYS_TRY(xpu_pool_create(context, &counting, 1, &context->order_pool));
    return xpu_pooled_event_create(context->order_pool, 0, &context->order_probe);
}

/* Before specification 1.17 a list does not tell its flags, but only one that is in order agrees to
 * signal a counter-based event. */
static anys_status probe_order(xpu_context *context, ze_command_list_handle_t list,
                               bool *in_order) {
    pthread_mutex_lock(&context->device->adding);
    anys_status status = context->order_probe ? ANYS_OK : create_order_probe(context);
    if (status == ANYS_OK) {
        ze_result_t result = loader.zeCommandListAppendSignalEvent(list, context->order_probe);
        *in_order = result != ZE_RESULT_ERROR_INVALID_ARGUMENT;
        status = *in_order ? xpu_status(result, "zeCommandListAppendSignalEvent") : ANYS_OK;
    }
    pthread_mutex_unlock(&context->device->adding);
    return status;
}

static anys_status refuse_unordered(xpu_context *context, ze_command_list_handle_t list) {
    ze_command_queue_flags_t flags = 0;
    anys_status status = ZE_OPTIONAL(zeCommandListImmediateGetFlags, list, &flags);
    bool in_order = flags & XPU_QUEUE_IN_ORDER;
    ANYS_TRY(status == ANYS_ERROR_UNSUPPORTED ? probe_order(context, list, &in_order) : status);
    if (in_order)
        return ANYS_OK;
    return REFUSE(
        "the command list %p is not in order: make it with ZE_COMMAND_QUEUE_FLAG_IN_ORDER, "
        "or run SYCL with UR_L0_USE_DRIVER_INORDER_LISTS=1",
        (void *)list);
}

anys_status xpu_wrap_stream(void *context, void *native, anys_backend_wrapped *wrapped) {
    const xpu_context *home = context;
    ze_command_list_handle_t list = native;
    ANYS_TRY(refuse_unsuitable(home, list));
    ze_context_handle_t handle;
    xpu_context *owner;
    ANYS_TRY(ZE(zeCommandListGetContextHandle, list, &handle));
    ANYS_TRY(xpu_context_of(home->device, handle, &owner));
    ANYS_TRY(refuse_unordered(owner, list));

    ze_command_queue_priority_t level = ZE_COMMAND_QUEUE_PRIORITY_NORMAL;
    ANYS_TRY(if_told(ZE_OPTIONAL(zeCommandListImmediateGetPriority, list, &level)));
    wrapped->priority = (level == ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW) -
                        (level == ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH);
    wrapped->context = owner;
    return xpu_stream_around(owner, list, &wrapped->stream);
}

static void note_departed(const anys_host_call *call, anys_status status) {
    atomic_fetch_sub(&((xpu_device *)call->words[0].pointer)->departing, 1);
}

/* What we queued may still use memory or a module that is about to be freed, and an older driver
 * cannot wait for a whole device. */
static anys_status track_departure(xpu_stream *stream) {
    xpu_device *device = stream->context->device;
    xpu_errand errand = {.call = {note_departed, {{.pointer = device}}}};
    ANYS_TRY(xpu_append_mark(stream, NULL, &errand.awaited));
    atomic_fetch_add(&device->departing, 1);
    anys_status status = xpu_relay_add(stream->relay, &errand);
    if (status < 0)
        atomic_fetch_sub(&device->departing, 1);
    xpu_signal_release(errand.awaited);
    return status;
}

/* A release can neither fail nor wait, so it gets one more try. */
void xpu_unwrap_stream(void *context, void *stream) {
    xpu_stream *ours = stream;
    anys_status status =
        ours->touched && !xpu_exiting() ? xpu_query_stream(context, stream) : ANYS_OK;
    if (status != ANYS_OK && status != ANYS_ERROR_DEVICE_FAULT && track_departure(ours) < 0)
        track_departure(ours);
    xpu_stream_free(ours);
}
