/* Resets of the test's own context. */
#include "tests/cuda/crash.h"

#include <stdlib.h>

static void expect_reset_to_work(bool after_fault, bool used_again_first) {
    exercise(gpu, NULL);
    anys_event *event = recorded(crash_stream, 0), *exported = recorded(crash_stream, 0);
    void *native;
    OK(anys_event_export(exported, &native));
    anys_stream *wrapped = wrap(foreign_stream());
    new_word(ANYS_MEMORY_DEVICE);
    if (after_fault)
        queue_crash();
    GIVES(after_fault ? FAULT : ANYS_OK, anys_device_synchronize(gpu));
    CU(cuDevicePrimaryCtxReset, 0);

    if (used_again_first) {
        exercise(gpu, NULL);
        GIVES(ANYS_ERROR_DEVICE_RESET, anys_stream_query(crash_stream));
        GIVES(ANYS_ERROR_DEVICE_RESET, anys_event_query(exported));
    }
    anys_event_release(event);
    anys_event_release(exported);
    anys_stream_release(wrapped);
    release_all();
    exercise(gpu, NULL);
    OK(anys_device_synchronize(gpu));
}

TestSuite(reset, .init = load_crash);

Test(reset, old_objects_release_then_new_ones_work) {
    expect_reset_to_work(false, false);
}

Test(reset, new_objects_work_then_old_ones_release) {
    expect_reset_to_work(false, true);
}

Test(reset, it_ends_a_fault_if_the_driver_recovers) {
    if (!on_stand_in())
        cr_skip_test("a real driver does not recover from a fault");
    setenv(STAND_IN_RECOVERS, "1", true);
    expect_reset_to_work(true, true);
}

Test(reset, after_a_fault_old_objects_release_and_the_device_stays_lost) {
    anys_event *event = recorded(crash_stream, 0);
    queue_crash();
    GIVES(FAULT, anys_device_synchronize(gpu));
    CU(cuDevicePrimaryCtxReset, 0);
    anys_event_release(event);
    release_all();
    void *pointer;
    cr_assert_lt(anys_memory_allocate(gpu, ANYS_MEMORY_DEVICE, 1, &pointer), 0);
    ERROR_SAYS("CUDA_ERROR_");
}

Test(reset, an_old_event_can_be_released_after_the_vendor_reopens_the_device) {
    anys_event *event = recorded(crash_stream, 0);
    void *native;
    OK(anys_event_export(event, &native));
    OK(anys_device_synchronize(gpu));
    CU(cuDevicePrimaryCtxReset, 0);
    CU(cuDevicePrimaryCtxRetain, &primary, 0);
    anys_event_release(event);
    release_all();
    OK(anys_device_synchronize(gpu));
    exercise(gpu, NULL);
}

static void reset_as_notifications_finish(void) {
    notice notices[32] = {0};
    anys_stream *held = new_stream(gpu), *on_cpu = new_cpu_stream();
    anys_event *manual = new_manual(LONG_TIMEOUT), *event = new_event(gpu, 0);
    OK(anys_stream_wait_event(held, manual));
    for (size_t i = 0; i < ANYS_COUNT(notices); i++) {
        OK(anys_event_record(event, held));
        OK(anys_event_notify(event, take_notice, &notices[i]));
    }
    OK(anys_stream_wait_event(on_cpu, event));
    anys_event_release(event);
    anys_stream_release(held);
    OK(anys_event_signal(manual, ANYS_OK));
    OK(anys_device_synchronize(gpu));
    size_t calls = calls_by_other_threads();
    CU(cuDevicePrimaryCtxReset, 0);

    for (size_t i = 0; i < ANYS_COUNT(notices); i++)
        expect_notice(&notices[i], ANYS_OK);
    OK(anys_stream_synchronize(on_cpu));
    cr_assert_eq(calls_by_other_threads(), calls);
    anys_event_release(manual);
    anys_stream_release(on_cpu);
}

Test(reset, it_can_follow_a_synchronize_that_finished_notifications) {
    release_all();
    for (int round = 0; round < (on_stand_in() ? 50 : 3); round++)
        reset_as_notifications_finish();
}

Test(reset, the_current_device_keeps_its_name) {
    release_all();
    int count;
    CU(cuDeviceGetCount, &count);
    anys_device *current = count > 1 ? second_gpu() : gpu, *found;
    OK(anys_device_make_current(current));
    OK(anys_device_synchronize(current));
    CU(cuDevicePrimaryCtxReset, (CUdevice)anys_device_index(current));
    OK(anys_device_get("cuda", &found));
    cr_assert_eq(found, current);
    exercise(found, NULL);
}
