/* Command lists, and what orders them. */
#include "support/clock.h"
#include "tests/ze/driver/state.h"

#define CHECK_LIST(list) REQUIRE(has_class(list, LIST), "the handle is no command list")

ze_result_t zeCommandQueueCreate(ze_context_handle_t context, ze_device_handle_t device,
                                 const ze_command_queue_desc_t *wanted,
                                 ze_command_queue_handle_t *queue) {
    *queue = new_object(QUEUE, sizeof(uintptr_t));
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueDestroy(ze_command_queue_handle_t queue) {
    free_object(queue);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListCreate(ze_context_handle_t context, ze_device_handle_t device,
                                const ze_command_list_desc_t *wanted,
                                ze_command_list_handle_t *list) {
    *list = new_object(LIST, sizeof **list);
    **list = (struct _ze_command_list_handle_t){context, device};
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
                                         const ze_command_queue_desc_t *wanted,
                                         ze_command_list_handle_t *list) {
    REFUSE_IF(wanted->ordinal > 1 || wanted->index > 0, INVALID_ARGUMENT);
    *list = new_object(LIST, sizeof **list);
    **list = (struct _ze_command_list_handle_t){context, device, *wanted, .immediate = true};
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListDestroy(ze_command_list_handle_t list) {
    LOCKED;
    CHECK_LIST(list);
    await_list(list);
    abandon(list);
    free_object(list);
    return ZE_RESULT_SUCCESS;
}

/* With no timeout to outlast, Intel's never looks for a hang. */
ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t list, uint64_t timeout) {
    LOCKED;
    CHECK_LIST(list);
    REQUIRE(!list->appending, "another thread is appending to the list");
    ze_result_t result = timeout ? await_list(list) : ZE_RESULT_NOT_READY;
    if (list->first)
        return result;
    list->patterns = 0;
    return ZE_RESULT_SUCCESS;
}

#define TELL(list, output, value) \
    CHECK_LIST(list);             \
    *(output) = (value);          \
    return ZE_RESULT_SUCCESS

ze_result_t zeCommandListIsImmediate(ze_command_list_handle_t list, ze_bool_t *immediate) {
    TELL(list, immediate, list->immediate);
}

ze_result_t zeCommandListGetContextHandle(ze_command_list_handle_t list,
                                          ze_context_handle_t *context) {
    TELL(list, context, list->context);
}

ze_result_t zeCommandListGetDeviceHandle(ze_command_list_handle_t list,
                                         ze_device_handle_t *device) {
    TELL(list, device, list->device);
}

ze_result_t zeCommandListImmediateGetFlags(ze_command_list_handle_t list,
                                           ze_command_queue_flags_t *flags) {
    ONLY_IF_NEW();
    TELL(list, flags, list->made_as.flags);
}

ze_result_t zeCommandListImmediateGetMode(ze_command_list_handle_t list,
                                          ze_command_queue_mode_t *mode) {
    ONLY_IF_NEW();
    TELL(list, mode, list->made_as.mode);
}

ze_result_t zeCommandListImmediateGetPriority(ze_command_list_handle_t list,
                                              ze_command_queue_priority_t *priority) {
    ONLY_IF_NEW();
    TELL(list, priority, list->made_as.priority);
}

static void check_event(ze_command_list_handle_t list, ze_event_handle_t event) {
    REQUIRE(has_class(event, EVENT), "the handle is no event");
    REQUIRE(event->context == list->context, "the event is of another context");
    REQUIRE(event->device == list->device, "the event is of another device");
}

static flag *flag_to_set(ze_event_handle_t event) {
    if (event->counter_based) {
        release_flag(event->flag);
        event->flag = retain_flag(new_object(PLAIN, sizeof(flag)));
    } else {
        REQUIRE(!event->flag->set, "the event is signalled again without a reset");
    }
    event->signalled_by_list = true;
    return retain_flag(event->flag);
}

ze_result_t append(ze_command_list_handle_t list, command queued, ze_event_handle_t signal,
                   uint32_t wait_count, ze_event_handle_t *waits) {
    CHECK_LIST(list);
    REQUIRE(list->immediate, "only immediate lists run here");
    REQUIRE(!list->appending, "another thread is appending to the list");
    /* Lets another thread in, so that a missing lock shows. */
    list->appending = true;
    pthread_mutex_unlock(&state.mutex);
    pthread_mutex_lock(&state.mutex);
    list->appending = false;

    if (signal) {
        check_event(list, signal);
        REFUSE_IF(signal->counter_based && !(list->made_as.flags & XPU_QUEUE_IN_ORDER),
                  INVALID_ARGUMENT);
    }
    for (uint32_t i = 0; i < wait_count; i++) {
        check_event(list, waits[i]);
        REFUSE_IF(!waits[i]->flag, INVALID_ARGUMENT);
    }
    for (uint32_t i = 0; i < wait_count; i++)
        submit(list, (command){.wait = retain_flag(waits[i]->flag)});
    queued.signal = signal ? flag_to_set(signal) : NULL;
    if (queued.run || queued.signal)
        submit(list, queued);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListAppendBarrier(ze_command_list_handle_t list, ze_event_handle_t signal,
                                       uint32_t wait_count, ze_event_handle_t *waits) {
    LOCKED;
    return append(list, (command){0}, signal, wait_count, waits);
}

ze_result_t zeCommandListAppendSignalEvent(ze_command_list_handle_t list, ze_event_handle_t event) {
    return zeCommandListAppendBarrier(list, event, 0, NULL);
}

ze_result_t zeCommandListAppendWaitOnEvents(ze_command_list_handle_t list, uint32_t count,
                                            ze_event_handle_t *events) {
    return zeCommandListAppendBarrier(list, NULL, count, events);
}

static uint64_t read_clock(void) {
    LOCKED;
    return state.clock_stopped ? state.stopped_at
                               : anys_now() * (ZE_TEST_TICKS_PER_SECOND / 100000) / 10000;
}

/* The invalid bits are noise. */
static void write_timestamp(const command *queued) {
    uint64_t ticks = read_clock();
    if (state.clock_bits < 64)
        ticks = (ticks & ((UINT64_C(1) << state.clock_bits) - 1)) | (queued->serial % 251)
                                                                        << state.clock_bits;
    atomic_store((_Atomic uint64_t *)queued->to, ticks);
}

ze_result_t zeCommandListAppendWriteGlobalTimestamp(ze_command_list_handle_t list, uint64_t *to,
                                                    ze_event_handle_t signal, uint32_t wait_count,
                                                    ze_event_handle_t *waits) {
    LOCKED;
    allocation *target = find_allocation(list->context, to);
    REQUIRE(target && (uintptr_t)to % sizeof *to == 0, "the device cannot write there");
    return append(list, (command){.run = write_timestamp, .uses = {&target->queued_uses}, .to = to},
                  signal, wait_count, waits);
}
