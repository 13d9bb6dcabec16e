/* Kernel faults, and resets of the test's own context. */
#include "tests/cuda/rig.h"

#include <stdlib.h>

#define FAULT ANYS_ERROR_DEVICE_FAULT

static anys_module *module;
static anys_kernel *crash;
static anys_stream *stream;

static void load_crash(void) {
    static const char ptx[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                              ".visible .entry crash() { trap; }\n";
    open_gpu();
    OK(anys_module_load(gpu, ptx, sizeof ptx, &module));
    crash = kernel_of(module, "crash");
    stream = new_stream(gpu);
}

static void release_all(void) {
    anys_stream_release(stream);
    OK(anys_module_unload(module));
}

TestSuite(faults, .init = load_crash);

static void queue_crash(void) {
    OK(anys_stream_launch(stream, crash, &(anys_launch){sizeof(anys_launch)}));
}

/* Faults the device without the library's noticing. */
static void crash_unseen(void) {
    CUstream native = native_of(stream);
    queue_crash();
    cr_assert(cu.cuStreamSynchronize(native) != CUDA_SUCCESS);
}

Test(faults, queries_and_waits_report_it) {
    anys_stream *waiter = new_stream(gpu);
    anys_event *before = recorded(stream, ANYS_EVENT_TIMING);
    OK(anys_event_synchronize(before));
    gate *closed = hold(native_of(stream));
    queue_crash();
    anys_event *after = recorded(stream, ANYS_EVENT_TIMING);
    OK(anys_stream_wait_event(waiter, after));
    GIVES(ANYS_PENDING, anys_event_query(after));
    open_gate(closed);

    double milliseconds;
    GIVES(FAULT, anys_event_synchronize(after));
    ERROR_SAYS("CUDA_ERROR_");
    GIVES(FAULT, anys_event_query(after));
    GIVES(FAULT, anys_event_synchronize_for(after, LONG_TIMEOUT));
    GIVES(FAULT, anys_event_elapsed_time(before, after, &milliseconds));
    anys_stream *streams[] = {stream, waiter};
    for (size_t i = 0; i < COUNT(streams); i++) {
        GIVES(FAULT, anys_stream_query(streams[i]));
        GIVES(FAULT, anys_stream_synchronize(streams[i]));
        GIVES(FAULT, anys_stream_synchronize_for(streams[i], LONG_TIMEOUT));
        GIVES(FAULT, anys_stream_clear_error(streams[i]));
    }
    GIVES(FAULT, anys_device_synchronize(gpu));
    OK(anys_event_query(before));
    anys_event_release(before);
    anys_event_release(after);
    anys_stream_release(waiter);
    release_all();
}

Test(faults, queuing_and_freeing_still_succeed) {
    anys_stream *other = new_stream(gpu);
    uint32_t *word = new_word(ANYS_MEMORY_DEVICE), *pinned = new_word(ANYS_MEMORY_PINNED);
    crash_unseen();
    anys_event *event = recorded(stream, 0);
    queue_crash();
    OK(fill_word(stream, word, 1));
    OK(anys_stream_copy(stream, pinned, word, sizeof *word));
    OK(anys_stream_wait_event(other, event));
    OK(anys_stream_wait_stream(other, stream));
    GIVES(FAULT, anys_event_query(event));
    GIVES(FAULT, anys_stream_synchronize(other));
    OK(anys_memory_free(gpu, word));
    OK(anys_memory_free(gpu, pinned));
    anys_event_release(event);
    anys_stream_release(other);
    release_all();
}

Test(faults, clear_error_hides_no_fault_that_is_yet_to_be_reported) {
    crash_unseen();
    anys_status cleared = anys_stream_clear_error(stream);
    cr_assert(cleared == ANYS_OK || cleared == FAULT);
    GIVES(FAULT, anys_stream_query(stream));
    GIVES(FAULT, anys_stream_clear_error(stream));
    release_all();
}

typedef struct call_record {
    atomic_int runs;
    int place;
    anys_status status;
} call_record;

static atomic_int calls_begun, calls_ended;

static anys_status note_call(anys_status status, void *user) {
    call_record *record = user;
    record->runs++;
    record->place = calls_begun++;
    record->status = status;
    calls_ended++;
    return ANYS_OK;
}

Test(faults, host_functions_run_once_in_order_with_the_fault) {
    static call_record records[7];
    CUstream native = native_of(stream);
    OK(anys_stream_call(stream, note_call, &records[0]));
    OK(anys_stream_synchronize(stream));
    gate *closed = hold(native);
    queue_crash();
    for (size_t i = 1; i < 4; i++)
        OK(anys_stream_call(stream, note_call, &records[i]));
    open_gate(closed);
    cr_assert(cu.cuStreamSynchronize(native) != CUDA_SUCCESS);
    for (size_t i = 4; i < COUNT(records); i++)
        OK(anys_stream_call(stream, note_call, &records[i]));

    while (calls_ended < (int)COUNT(records))
        nap();
    GIVES(FAULT, anys_device_synchronize(gpu));
    for (int i = 0; i < (int)COUNT(records); i++) {
        cr_assert(records[i].runs == 1 && records[i].place == i, "call %d", i);
        cr_assert(records[i].status == (i ? FAULT : ANYS_OK), "call %d", i);
    }
    release_all();
}

Test(faults, a_waiter_on_another_device_fails_but_that_device_works) {
    if (!on_stand_in())
        cr_skip_test("a real fault can end every context of the process");
    anys_stream *waiter = new_stream(second_gpu()), *bystander = new_stream(second_gpu());
    gate *closed = hold(native_of(stream));
    queue_crash();
    OK(anys_stream_wait_stream(waiter, stream));
    open_gate(closed);
    GIVES(FAULT, anys_stream_synchronize(stream));
    GIVES(FAULT, anys_stream_synchronize(waiter));
    OK(anys_stream_synchronize(bystander));
    anys_stream_release(waiter);
    anys_stream_release(bystander);
    release_all();
}

static void expect_reset_to_work(bool after_fault, bool used_again_first) {
    exercise(gpu, NULL);
    anys_event *event = recorded(stream, 0), *exported = recorded(stream, 0);
    void *native;
    OK(anys_event_native(exported, &native));
    anys_stream *wrapped = wrap(foreign_stream());
    new_word(ANYS_MEMORY_DEVICE);
    if (after_fault)
        queue_crash();
    GIVES(after_fault ? FAULT : ANYS_OK, anys_device_synchronize(gpu));
    CU(cuDevicePrimaryCtxReset, 0);

    if (used_again_first) {
        exercise(gpu, NULL);
        GIVES(ANYS_ERROR_DEVICE_RESET, anys_stream_query(stream));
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
    anys_event *event = recorded(stream, 0);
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
    anys_event *event = recorded(stream, 0);
    void *native;
    OK(anys_event_native(event, &native));
    OK(anys_device_synchronize(gpu));
    CU(cuDevicePrimaryCtxReset, 0);
    CU(cuDevicePrimaryCtxRetain, &primary, 0);
    anys_event_release(event);
    release_all();
    OK(anys_device_synchronize(gpu));
    exercise(gpu, NULL);
}
