/* Where AMD's streams and events differ from CUDA's. */
#include "tests/hip/vendor.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

TestSuite(streams, .init = open_device, .fini = close_device, .timeout = TEST_SECONDS);

static sem_t gate;

Test(streams, priorities_lie_either_side_of_the_default) {
    int32_t most_urgent, least_urgent;
    OK(anys_device_priorities(device, &most_urgent, &least_urgent));
    cr_assert(most_urgent == -1 && least_urgent == 1);
    for (int64_t sign = -1; sign <= 1; sign++) {
        anys_stream_options options = {sizeof options, .priority = 99 * sign};
        anys_stream *made;
        int priority;
        OK(anys_stream_create(device, &options, &made));
        MUST_HIP(VENDOR(hipStreamGetPriority)(handle_of(made), &priority));
        cr_assert(priority == sign && anys_stream_priority(made) == sign);
        anys_stream_release(made);
    }
}

Test(streams, handle_1_is_the_default_stream) {
    anys_stream *legacy;
    OK(anys_stream_wrap(device, (void *)1, &legacy));
    cr_assert_null(handle_of(legacy));
    OK(anys_event_synchronize(recorded_on(legacy)));
}

Test(streams, handle_2_is_the_threads_own_stream) {
    anys_stream *ours;
    uint32_t *word = pinned_word();
    OK(anys_stream_wrap(device, hipStreamPerThread, &ours));
    anys_kernel *kernel = find_kernel(TEST_KERNEL_ADD_VALUE);
    bool early = is_early_runtime();
    close_gate(ours, &gate);
    OK(anys_stream_fill(ours, word, &(uint32_t){3}, sizeof *word, sizeof *word));
    GIVES(early ? ANYS_ERROR_UNSUPPORTED : ANYS_OK, add_value(ours, kernel, word, 1));
    OK(anys_stream_wait_stream(stream, ours));
    GIVES(ANYS_PENDING, anys_stream_query(ours));
    GIVES(ANYS_PENDING, anys_stream_query(stream));
    sem_post(&gate);
    OK(anys_stream_synchronize(stream));
    cr_assert_eq(*word, early ? 3 : 4);
    anys_stream_release(ours);
}

Test(streams, a_destroyed_handle_is_refused) {
    hipStream_t native;
    anys_stream *wrapped;
    MUST_HIP(VENDOR(hipSetDevice)(1));
    MUST_HIP(VENDOR(hipStreamCreate)(&native));
    MUST_HIP(VENDOR(hipStreamDestroy)(native));
    FAILS(ANYS_ERROR_INVALID_ARGUMENT, "no live", anys_stream_wrap(device, native, &wrapped));
}

/* Enough that the library destroys some, which in HIP waits for their work. */
Test(streams, releasing_held_streams_does_not_block) {
    close_gate(stream, &gate);
    for (int i = 0; i < 150; i++) {
        anys_stream *held;
        OK(anys_stream_create(device, NULL, &held));
        OK(anys_stream_wait_stream(held, stream));
        anys_stream_release(held);
    }
    sem_post(&gate);
    OK(anys_device_synchronize(device));
}

Test(streams, an_event_outlives_a_destroyed_stream) {
    hipStream_t native;
    anys_stream *wrapped;
    MUST_HIP(VENDOR(hipSetDevice)(1));
    MUST_HIP(VENDOR(hipStreamCreate)(&native));
    OK(anys_stream_wrap(device, native, &wrapped));
    anys_event *queried = recorded_on(wrapped), *awaited = recorded_on(wrapped);
    anys_stream_release(wrapped);
    MUST_HIP(VENDOR(hipStreamDestroy)(native));
    OK(anys_event_synchronize(queried));
    OK(anys_stream_wait_event(stream, awaited));
    OK(anys_stream_synchronize(stream));
}

static void *synchronize(void *event) {
    return (void *)(intptr_t)anys_event_synchronize(event);
}

/* hipEventSynchronize would hold the event's lock. */
Test(streams, a_wait_does_not_block_queries) {
    close_gate(stream, &gate);
    anys_event *event = recorded_on(stream);
    pthread_t waiter;
    void *status;
    pthread_create(&waiter, NULL, synchronize, event);
    GIVES(ANYS_ERROR_TIMEOUT, anys_event_synchronize_for(event, 50 * ANYS_MILLISECOND));
    GIVES(ANYS_PENDING, anys_event_query(event));
    sem_post(&gate);
    pthread_join(waiter, &status);
    OK((anys_status)(intptr_t)status);
}

Test(streams, an_imported_event_needs_no_timing) {
    hipEvent_t native;
    anys_event *event;
    MUST_HIP(VENDOR(hipSetDevice)(1));
    MUST_HIP(VENDOR(hipEventCreateWithFlags)(&native, hipEventDisableTiming));
    OK(anys_event_import(device, native, 0, &event));
    OK(anys_event_query(event));
    close_gate(stream, &gate);
    OK(anys_event_record(event, stream));
    GIVES(ANYS_PENDING, anys_event_query(event));
    sem_post(&gate);
    OK(anys_event_synchronize(event));
    anys_event_release(event);
}

Test(streams, a_fill_of_host_memory_does_not_block) {
    static _Alignas(4) char registered[16] = "...............";
    uint32_t *pinned = pinned_word();
    OK(anys_memory_register(device, registered, sizeof registered));
    close_gate(stream, &gate);
    OK(anys_stream_fill(stream, pinned, &(uint32_t){0x01020304}, 4, 4));
    OK(anys_stream_fill(stream, registered + 1, "a", 1, 5));
    OK(anys_stream_fill(stream, registered + 8, "bc", 2, 6));
    cr_assert_eq(*pinned, 0);
    sem_post(&gate);
    OK(anys_stream_synchronize(stream));
    cr_assert_eq(*pinned, 0x01020304);
    cr_assert_str_eq(registered, ".aaaaa..bcbcbc.");
    GIVES(ANYS_ERROR_INVALID_ARGUMENT, anys_stream_fill(stream, pinned, "x", 1, 1 << 20));
    OK(anys_memory_unregister(device, registered));
}

Test(streams, a_fill_inside_a_word_stays_there) {
    char *memory, seen[17] = "";
    OK(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, 16, (void **)&memory));
    OK(anys_stream_fill(stream, memory, ".", 1, 16));
    close_gate(stream, &gate);
    OK(anys_stream_fill(stream, memory + 1, "a", 1, 6));
    OK(anys_stream_fill(stream, memory + 10, "bc", 2, 4));
    sem_post(&gate);
    OK(anys_stream_copy(stream, seen, memory, 16));
    OK(anys_stream_synchronize(stream));
    cr_assert_str_eq(seen, ".aaaaaa...bcbc..");
}

Test(streams, interprocess_events_are_refused) {
    anys_event *event;
    GIVES(ANYS_ERROR_UNSUPPORTED, anys_event_create(device, ANYS_EVENT_INTERPROCESS, &event));
}

/* There are four hardware queues. A wait that came before its work would deadlock on them. */
Test(streams, a_chain_longer_than_the_hardware_queues_keeps_its_order) {
    anys_kernel *kernel = find_kernel(TEST_KERNEL_ADD_VALUE);
    uint32_t *word = pinned_word();
    anys_stream *last = stream;
    close_gate(stream, &gate);
    for (int i = 0; i < 12; i++) {
        anys_stream *next = new_stream();
        OK(anys_stream_wait_stream(next, last));
        OK(add_value(next, kernel, word, 1));
        last = next;
    }
    cr_assert_eq(*word, 0);
    sem_post(&gate);
    OK(anys_stream_synchronize(last));
    cr_assert_eq(*word, 12);
}

static unsigned uses_of_first_gpu(void) {
    unsigned (*uses)(unsigned);
    *(void **)&uses = dlsym(RTLD_DEFAULT, "hsa_stand_in_uses");
    cr_assert(uses);
    return uses(0);
}

static void *use_second_gpu(void *unused) {
    anys_stream *default_stream;
    void *memory;
    uint32_t *word = pinned_word();
    uint64_t free_bytes, total_bytes;
    OK(anys_stream_current(device, &default_stream));
    OK(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, sizeof *word, &memory));
    OK(anys_memory_usage(device, &free_bytes, &total_bytes));
    OK(anys_stream_fill(default_stream, memory, "", 1, sizeof *word));
    OK(anys_stream_wait_event(stream, recorded_on(default_stream)));
    OK(add_value(stream, find_kernel(TEST_KERNEL_ADD_VALUE), memory, 5));
    OK(anys_stream_copy(stream, word, memory, sizeof *word));
    close_gate(stream, &gate);
    sem_post(&gate);
    OK(anys_stream_synchronize_for(stream, TEST_SECONDS * ANYS_SECOND));
    cr_assert_eq(*word, 5);
    OK(anys_memory_free(device, memory));
    OK(anys_device_synchronize(device));
    return NULL;
}

Test(second_gpu, leaves_the_first_untouched, .timeout = TEST_SECONDS) {
    int count;
    MUST_HIP(VENDOR(hipGetDeviceCount)(&count));
    unsigned by_the_runtime = uses_of_first_gpu();
    open_device();
    on_new_thread(use_second_gpu);
    cr_assert_eq(uses_of_first_gpu(), by_the_runtime);
}

Test(streams, exit_does_not_wait_for_a_held_stream, .exit_code = 7) {
    close_gate(stream, &gate);
    recorded_on(stream);
    exit(7);
}

Test(settings, exit_is_clean_while_hip_retires_finished_work, .exit_code = 7,
     .timeout = TEST_SECONDS) {
    void *memory;
    setenv("HSA_STAND_IN_LAGS", "1", 1);
    open_device();
    OK(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, 64, &memory));
    anys_event *event = recorded_on(stream);
    for (int i = 0; i < 40; i++) {
        OK(anys_stream_fill(stream, memory, "", 1, 64));
        OK(anys_event_record(event, stream));
    }
    OK(anys_device_synchronize(device));
    exit(7);
}

Test(settings, holds_are_off_where_only_signal_memory_serves, .timeout = TEST_SECONDS) {
    anys_device_properties properties = {sizeof properties};
    setenv("GPU_STREAMOPS_CP_WAIT", "1", 1);
    open_device();
    OK(anys_device_describe(device, &properties));
    cr_assert_not(properties.capabilities & ANYS_CAPABILITY_HOLDS);
}

Test(streams, the_device_is_described) {
    anys_device_properties properties = {sizeof properties};
    OK(anys_device_describe(device, &properties));
    cr_assert_str_eq(properties.architecture, "gfx90a:sramecc+:xnack-");
    cr_assert_str_eq(properties.model, "HSA stand-in (no GPU)");
    cr_assert_str_eq(properties.pci_address, "0000:02:00.0");
    cr_assert_eq(properties.max_block_threads, 1024);
    cr_assert(properties.capabilities & ANYS_CAPABILITY_HOLDS);
}

Test(settings, a_runtime_with_no_gpu_is_no_device, .timeout = TEST_SECONDS) {
    setenv("HSA_STAND_IN_GPUS", "0", 1);
    FAILS(ANYS_ERROR_NO_DEVICE, "finds no GPU", anys_device_get("hip", &device));
    OK(anys_device_get(NULL, &device));
}
