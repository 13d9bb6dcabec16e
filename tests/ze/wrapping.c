/* Lists that were made elsewhere, in our context or in their own. */
#include "conformance/kernels/kernels.h"
#include "tests/ze/rig.h"

#include <pthread.h>

TestSuite(wrapping, .init = open_rig, .timeout = 60);

static anys_stream *stream;

Test(wrapping, a_list_that_is_not_in_order_is_refused) {
    FAILS(ANYS_ERROR_UNSUPPORTED, "is not in order",
          anys_stream_wrap(device, new_list(new_context(), (ze_command_queue_desc_t){0}), &stream));
}

Test(wrapping, a_command_queue_is_refused) {
    ze_command_queue_desc_t wanted = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                      .flags = XPU_QUEUE_IN_ORDER};
    ze_command_queue_handle_t queue;
    ZE_OK(zeCommandQueueCreate(native_context, native_device, &wanted, &queue));
    FAILS(ANYS_ERROR_UNSUPPORTED, "is a command queue", anys_stream_wrap(device, queue, &stream));
    ZE_OK(zeCommandQueueDestroy(queue));
}

Test(wrapping, a_list_that_is_not_immediate_is_refused) {
    ze_command_list_handle_t list;
    ZE_OK(zeCommandListCreate(native_context, native_device,
                              &(ze_command_list_desc_t){ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC},
                              &list));
    FAILS(ANYS_ERROR_UNSUPPORTED, "is not immediate", anys_stream_wrap(device, list, &stream));
    ZE_OK(zeCommandListDestroy(list));
}

Test(wrapping, a_list_of_another_device_is_refused) {
    anys_device *other;
    OK(anys_device_get("ze:1", &other));
    FAILS(ANYS_ERROR_DEVICE_MISMATCH, "another device",
          anys_stream_wrap(other, new_list(native_context, IN_ORDER), &stream));
}

Test(wrapping, priority_and_mode_count_where_the_driver_tells_them) {
    ze_command_queue_desc_t wanted = {.flags = XPU_QUEUE_IN_ORDER,
                                      .priority = ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH};
    OK(anys_stream_wrap(device, new_list(native_context, wanted), &stream));
    cr_assert_eq(anys_stream_priority(stream), is_new_generation() ? -1 : 0);
    wanted.mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
    if (is_new_generation())
        FAILS(ANYS_ERROR_UNSUPPORTED, "is synchronous",
              anys_stream_wrap(device, new_list(native_context, wanted), &stream));
}

static void expect_wait(anys_stream *producer, anys_stream *consumer) {
    tally calls = {0};
    pause_stream(producer, true);
    anys_event *start = recorded(producer, ANYS_EVENT_TIMING),
               *end = recorded(producer, ANYS_EVENT_TIMING);
    OK(anys_stream_wait_event(consumer, end));
    OK(anys_stream_call(consumer, count_call, &calls));
    STAYS_PENDING(consumer);
    cr_assert_eq(calls.runs, 0);
    pause_stream(producer, false);
    OK(anys_stream_synchronize(consumer));
    cr_assert_eq(calls.runs, 1);
    OK(anys_event_elapsed_time(start, end, &(double){0}));
}

Test(wrapping, times_do_not_cross_contexts) {
    OK(anys_stream_wrap(device, new_list(new_context(), IN_ORDER), &stream));
    anys_event *theirs = recorded(stream, ANYS_EVENT_TIMING);
    anys_event *ours = recorded(new_stream(device), ANYS_EVENT_TIMING);
    OK(anys_device_synchronize(device));
    FAILS(ANYS_ERROR_DEVICE_MISMATCH, "two contexts",
          anys_event_elapsed_time(ours, theirs, &(double){0}));
}

Test(wrapping, events_and_waits_cross_contexts) {
    OK(anys_stream_wrap(device, new_list(new_context(), IN_ORDER), &stream));
    anys_stream *ours = new_stream(device);
    expect_wait(stream, ours);
    expect_wait(ours, stream);
}

Test(wrapping, memory_crosses_contexts_only_if_the_driver_allows) {
    OK(anys_stream_wrap(device, new_list(new_context(), IN_ORDER), &stream));
    uint32_t *on_device = new_words(ANYS_MEMORY_DEVICE, 1),
             *pinned = new_words(ANYS_MEMORY_PINNED, 2);
    anys_status expected = is_new_generation() ? ANYS_OK : ANYS_ERROR_DEVICE_MISMATCH;
    pinned[0] = 5;
    OK(anys_stream_copy(stream, &pinned[1], &pinned[0], sizeof *pinned));
    GIVES(expected, anys_stream_copy(stream, on_device, pinned, sizeof *pinned));
    GIVES(expected, anys_stream_fill(stream, pinned, "", 1, sizeof *pinned));
    OK(anys_stream_synchronize(stream));
    cr_assert_eq(pinned[1], 5);
    cr_assert_eq(*on_device, is_new_generation() ? 5 : 0);
}

Test(wrapping, a_kernel_is_built_again_in_the_lists_context) {
    anys_module *module;
    anys_kernel *add_value = test_kernel(TEST_KERNEL_ADD_VALUE, &module);
    ze_context_handle_t context = new_context();
    OK(anys_stream_wrap(device, new_list(context, IN_ORDER), &stream));
    uint32_t *theirs;
    ZE_OK(zeMemAllocHost(context,
                         &(ze_host_mem_alloc_desc_t){ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC},
                         sizeof *theirs, 0, (void **)&theirs));
    *theirs = 41;
    queue_add(stream, add_value, theirs, ANYS_OK);
    queue_add(stream, add_value, new_words(ANYS_MEMORY_DEVICE, 1),
              is_new_generation() ? ANYS_OK : ANYS_ERROR_DEVICE_MISMATCH);
    OK(anys_module_unload(module));
    cr_assert_eq(*theirs, 42);
}

static void *resume_once_blocked(void *list) {
    AWAIT(control->blocked_threads() == 1);
    control->pause(list, false);
    return NULL;
}

Test(wrapping, a_free_waits_for_a_list_that_was_never_wrapped) {
    ze_command_list_handle_t list = new_list(native_context, IN_ORDER);
    uint32_t *freed = new_words(ANYS_MEMORY_DEVICE, 1), *copy = new_words(ANYS_MEMORY_PINNED, 1);
    *freed = 9;
    control->pause(list, true);
    ZE_OK(zeCommandListAppendMemoryCopy(list, copy, freed, sizeof *copy, NULL, 0, NULL));
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, resume_once_blocked, list), 0);
    OK(anys_memory_free(device, freed));
    cr_assert_eq(*copy, 9);
    pthread_join(thread, NULL);
}

static void *unload(void *module) {
    return anys_module_unload(module) == ANYS_OK ? module : NULL;
}

Test(wrapping, an_unload_waits_for_a_list_that_was_released) {
    anys_module *module;
    anys_kernel *add_value = test_kernel(TEST_KERNEL_ADD_VALUE, &module);
    ze_command_list_handle_t list = new_list(native_context, IN_ORDER);
    uint32_t *word = new_words(ANYS_MEMORY_PINNED, 1);
    OK(anys_stream_wrap(device, list, &stream));
    control->pause(list, true);
    queue_add(stream, add_value, word, ANYS_OK);
    anys_stream_release(stream);

    pthread_t thread;
    void *unloaded;
    struct timespec soon;
    clock_gettime(CLOCK_REALTIME, &soon);
    soon.tv_sec++;
    cr_assert_eq(pthread_create(&thread, NULL, unload, module), 0);
    cr_assert_neq(pthread_timedjoin_np(thread, NULL, &soon), 0);
    control->pause(list, false);
    pthread_join(thread, &unloaded);
    cr_assert(unloaded && *word == 1);
}
