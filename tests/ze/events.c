/* Reusing and sharing native events. The driver itself aborts on a reset that comes too early. */
#include "tests/ze/rig.h"

#include <pthread.h>

TestSuite(events, .init = open_rig, .timeout = 60);

static void churn(anys_stream *stream, anys_stream *waiter, anys_event *event, int rounds) {
    static tally calls;
    for (int round = 1; round <= rounds; round++) {
        OK(anys_event_record(event, stream));
        OK(anys_stream_wait_event(waiter, event));
        OK(anys_stream_call(waiter, count_call, &calls));
        if (round % 50 == 0)
            OK(anys_stream_synchronize(waiter));
    }
}

Test(events, one_is_not_reused_before_its_waiter_has_passed) {
    anys_stream *producer = new_stream(device), *slow = new_stream(device);
    pause_stream(producer, true);
    pause_stream(slow, true);
    anys_event *event = recorded(producer, 0);
    OK(anys_stream_wait_event(slow, event));
    pause_stream(producer, false);
    OK(anys_event_synchronize(event));

    churn(producer, new_stream(device), event, 1000);
    pause_stream(producer, true);
    for (int i = 0; i < 1000; i++)
        OK(anys_event_record(event, producer));
    pause_stream(slow, false);
    OK(anys_stream_synchronize(slow));
    pause_stream(producer, false);
}

Test(events, their_number_stays_flat_beside_a_stuck_stream) {
    anys_stream *stuck = new_stream(device), *stream = new_stream(device),
                *waiter = new_stream(device);
    pause_stream(stuck, true);
    anys_event *plain = recorded(stuck, 0), *timed = recorded(stuck, ANYS_EVENT_TIMING);
    for (int i = 0; i < 100; i++)
        OK(anys_event_record(timed, stuck));
    churn(stream, waiter, plain, 5000);
    churn(stream, waiter, timed, 5000);
    cr_assert_leq(control->live_events(), 2048);
    pause_stream(stuck, false);
}

typedef struct pageable_copy {
    anys_stream *stream;
    uint32_t *to;
    anys_status status;
} pageable_copy;

static void *copy_pageable(void *user) {
    pageable_copy *copy = user;
    copy->status = anys_stream_copy(copy->stream, copy->to, &(uint32_t){7}, sizeof(uint32_t));
    return NULL;
}

Test(events, queries_and_host_functions_go_on_while_an_append_is_stuck) {
    pageable_copy copy = {new_stream(device), new_words(ANYS_MEMORY_DEVICE, 1)};
    tally calls = {0};
    pause_stream(copy.stream, true);
    OK(anys_stream_call(copy.stream, count_call, &calls));
    anys_event *event = recorded(copy.stream, 0);
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, copy_pageable, &copy), 0);
    AWAIT(control->blocked_threads() == 1);

    GIVES(ANYS_PENDING, anys_event_query(event));
    GIVES(ANYS_PENDING, anys_stream_query(copy.stream));
    STAYS_PENDING(copy.stream);
    pause_stream(copy.stream, false);
    pthread_join(thread, NULL);
    OK(copy.status);
    cr_assert(calls.runs == 1 && *copy.to == 7);
}

static anys_stream *new_peer_stream(void) {
    anys_device *peer;
    OK(anys_device_get("ze:1", &peer));
    return new_stream(peer);
}

Test(events, a_wait_on_another_device_keeps_its_recording) {
    anys_stream *first = new_stream(device), *second = new_stream(device),
                *waiter = new_peer_stream();
    pause_stream(first, true);
    anys_event *event = recorded(first, 0);
    OK(anys_stream_wait_event(waiter, event));
    for (int i = 0; i < 200; i++)
        OK(anys_event_record(event, second));
    OK(anys_event_synchronize(event));
    STAYS_PENDING(waiter);
    pause_stream(first, false);
    OK(anys_stream_synchronize(waiter));
}

Test(events, a_wait_on_another_device_fails_with_that_device) {
    anys_stream *producer = new_stream(device), *waiter = new_peer_stream();
    pause_stream(producer, true);
    OK(anys_stream_wait_stream(waiter, producer));
    control->lose(native_device);
    GIVES(ANYS_ERROR_DEVICE_FAULT, anys_stream_synchronize(waiter));
}

Test(events, a_wait_on_another_device_ends_while_an_append_is_stuck_behind_it) {
    pageable_copy copy = {new_stream(device), new_words(ANYS_MEMORY_DEVICE, 1)};
    anys_stream *producer = new_peer_stream();
    pause_stream(producer, true);
    anys_event *event = recorded(producer, 0);
    if (is_new_generation())
        OK(anys_event_export(event, &(void *){NULL}));
    OK(anys_stream_wait_event(copy.stream, event));
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, copy_pageable, &copy), 0);
    AWAIT(control->blocked_threads() == 1);
    pause_stream(producer, false);
    pthread_join(thread, NULL);
    OK(copy.status);
    cr_assert_eq(*copy.to, 7);
}

Test(events, waiting_only_for_them_does_not_pile_up_fill_patterns) {
    anys_stream *stream = new_stream(device);
    uint32_t *word = new_words(ANYS_MEMORY_DEVICE, 1);
    for (uint32_t i = 0; i < 100; i++) {
        fill_word(stream, word, i);
        OK(anys_event_synchronize(recorded(stream, 0)));
    }
    void *list;
    OK(anys_stream_native(stream, &list));
    cr_assert_eq(control->patterns(list), 1);
}

Test(events, one_that_does_not_flush_for_the_host_is_not_imported) {
    if (!is_new_generation())
        cr_skip_test("no counter-based events");
    xpu_counter_event_desc wanted = {XPU_TYPE_COUNTER_EVENT,
                                     .flags = XPU_COUNTER_IMMEDIATE | XPU_COUNTER_HOST_VISIBLE,
                                     .signal = ZE_EVENT_SCOPE_FLAG_DEVICE};
    ze_event_handle_t native;
    ZE_OK(zeEventCounterBasedCreate(native_context, native_device, (void *)&wanted, &native));
    FAILS(ANYS_ERROR_UNSUPPORTED, "ZE_EVENT_SCOPE_FLAG_HOST",
          anys_event_import(device, native, 0, &(anys_event *){NULL}));
    ZE_OK(zeEventDestroy(native));
}

Test(events, only_untimed_counter_based_ones_are_shared) {
    anys_stream *stream = new_stream(device);
    anys_event *event;
    void *native;
    const char *reason = is_new_generation() ? "does not carry the time" : "native_events";
    FAILS(ANYS_ERROR_UNSUPPORTED, reason,
          anys_event_export(recorded(stream, ANYS_EVENT_TIMING), &native));

    ze_event_pool_desc_t one = {ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, NULL,
                                ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1};
    ze_event_pool_handle_t pool;
    ze_event_handle_t pooled;
    ZE_OK(zeEventPoolCreate(native_context, &one, 1, &native_device, &pool));
    ZE_OK(zeEventCreate(pool, &(ze_event_desc_t){ZE_STRUCTURE_TYPE_EVENT_DESC}, &pooled));
    reason = is_new_generation() ? "is from a pool" : "native_events";
    FAILS(ANYS_ERROR_UNSUPPORTED, reason, anys_event_import(device, pooled, 0, &event));
    ZE_OK(zeEventDestroy(pooled));
    ZE_OK(zeEventPoolDestroy(pool));
}
