/* Pooled and counter-based events. */
#include "tests/ze/driver/state.h"

#define CHECK_EVENT(event) REQUIRE(has_class(event, EVENT), "the handle is no event")

ze_result_t zeEventPoolCreate(ze_context_handle_t context, const ze_event_pool_desc_t *wanted,
                              uint32_t device_count, ze_device_handle_t *devices,
                              ze_event_pool_handle_t *pool) {
    REQUIRE(device_count == 1, "a pool for all devices would allocate on each");
    REQUIRE(wanted->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE, "the host cannot see the pool");
    const ze_base_desc_t *more = wanted->pNext;
    *pool = new_object(POOL, sizeof **pool);
    **pool = (struct _ze_event_pool_handle_t){context, devices[0], wanted->count,
                                              .counter_based =
                                                  more && more->stype == XPU_TYPE_COUNTER_POOL};
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventPoolDestroy(ze_event_pool_handle_t pool) {
    LOCKED;
    REQUIRE(!pool->events, "the pool still has events");
    free_object(pool);
    return ZE_RESULT_SUCCESS;
}

static ze_event_handle_t new_event(struct _ze_event_handle_t made) {
    if (!made.counter_based)
        made.flag = retain_flag(new_object(PLAIN, sizeof(flag)));
    state.live_events++;
    return memcpy(new_object(EVENT, sizeof made), &made, sizeof made);
}

ze_result_t zeEventCreate(ze_event_pool_handle_t pool, const ze_event_desc_t *wanted,
                          ze_event_handle_t *event) {
    LOCKED;
    REFUSE_IF(wanted->index >= pool->size, INVALID_ARGUMENT);
    pool->events++;
    *event = new_event((struct _ze_event_handle_t){pool->context, pool->device, pool,
                                                   .scope = wanted->signal,
                                                   .counter_based = pool->counter_based});
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventCounterBasedCreate(ze_context_handle_t context, ze_device_handle_t device,
                                      const struct _ze_event_counter_based_desc_t *wanted,
                                      ze_event_handle_t *event) {
    ONLY_IF_NEW();
    LOCKED;
    *event = new_event((struct _ze_event_handle_t){
        context, device, .scope = ((const xpu_counter_event_desc *)wanted)->signal,
        .counter_based = true});
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventGetCounterBasedFlags(ze_event_handle_t event, uint32_t *flags) {
    ONLY_IF_NEW();
    CHECK_EVENT(event);
    *flags = event->counter_based ? XPU_COUNTER_IMMEDIATE : 0;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventGetSignalScope(ze_event_handle_t event, ze_event_scope_flags_t *scope) {
    CHECK_EVENT(event);
    *scope = event->scope;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventDestroy(ze_event_handle_t event) {
    LOCKED;
    CHECK_EVENT(event);
    REQUIRE(event->counter_based || !event->flag->queued_uses, "a list still uses the event");
    if (event->pool)
        event->pool->events--;
    state.live_events--;
    release_flag(event->flag);
    free_object(event);
    return ZE_RESULT_SUCCESS;
}

/* Like Intel's, it only reads memory, and so never reports a lost device. */
ze_result_t zeEventQueryStatus(ze_event_handle_t event) {
    LOCKED;
    CHECK_EVENT(event);
    REQUIRE(!event->counter_based || event->device->letter != 'i',
            "this GPU's cache is not flushed for a counter-based event's query");
    return !event->flag || event->flag->set ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

ze_result_t zeEventHostSignal(ze_event_handle_t event) {
    LOCKED;
    CHECK_EVENT(event);
    REFUSE_IF(event->counter_based || event->signalled_by_list, UNSUPPORTED_FEATURE);
    event->flag->set = true;
    pthread_cond_broadcast(&state.changed);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventHostReset(ze_event_handle_t event) {
    LOCKED;
    CHECK_EVENT(event);
    REFUSE_IF(event->counter_based, UNSUPPORTED_FEATURE);
    REQUIRE(!event->flag->queued_uses, "a list still uses the event");
    event->flag->set = false;
    return ZE_RESULT_SUCCESS;
}
