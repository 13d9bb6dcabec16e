/* The errors of HIP 7, as the library over CUDA plays them. */
#include "tests/hip/vendor.h"

#include "support/macros.h"

TestSuite(hip_7, .init = open_device, .fini = close_device, .timeout = TEST_SECONDS);

Test(hip_7, the_programs_last_error_stays) {
    static sem_t gate;
    cr_assert_eq(VENDOR(hipSetDevice)(99), hipErrorInvalidDevice);
    close_gate(stream, &gate);
    anys_event *event = recorded_on(stream);
    GIVES(ANYS_PENDING, anys_event_query(event));
    GIVES(ANYS_PENDING, anys_stream_query(stream));
    sem_post(&gate);
    OK(anys_device_synchronize(device));
    cr_assert_eq(VENDOR(hipGetLastError)(), hipErrorInvalidDevice);
}

Test(hip_7, an_exported_event_that_was_never_recorded_is_complete) {
    anys_event *event;
    void *native;
    OK(anys_event_create(device, 0, &event));
    OK(anys_event_export(event, &native));
    OK(anys_event_query(event));
    MUST_HIP(VENDOR(hipPeekAtLastError)());
    anys_event_release(event);
}

/* This library cannot edit a capture. */
Test(hip_7, external_events_need_their_symbols) {
    anys_event *event;
    GIVES(ANYS_ERROR_UNSUPPORTED, anys_event_create(device, ANYS_EVENT_EXTERNAL, &event));
}

static struct {
    sem_t ran;
    size_t count, places[4];
    anys_status statuses[4];
} calls;

static anys_status note_call(anys_status status, void *place) {
    calls.places[calls.count] = (size_t)place;
    calls.statuses[calls.count++] = status;
    sem_post(&calls.ran);
    return ANYS_OK;
}

Test(hip_7, host_functions_run_once_and_in_order_after_a_fault) {
    static sem_t gate;
    static const char ptx[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                              ".visible .entry stop() { trap; }\n";
    anys_module *module;
    anys_kernel *kernel;
    OK(anys_module_load(device, ptx, sizeof ptx, &module));
    OK(anys_module_kernel(module, "stop", &kernel));
    sem_init(&calls.ran, 0, 0);
    close_gate(stream, &gate);
    OK(anys_stream_launch(stream, kernel, &(anys_launch){sizeof(anys_launch)}));
    for (size_t place = 0; place < 3; place++)
        OK(anys_stream_call(stream, note_call, (void *)place));
    anys_event *event = recorded_on(stream);
    sem_post(&gate);
    /* With no call of ours that could notice the fault. */
    for (int i = 0; i < 3; i++)
        sem_wait(&calls.ran);
    OK(anys_stream_call(stream, note_call, (void *)3));
    sem_wait(&calls.ran);

    FAILS(ANYS_ERROR_DEVICE_FAULT, "faulted", anys_event_synchronize(event));
    GIVES(ANYS_ERROR_DEVICE_FAULT, anys_stream_query(stream));
    GIVES(ANYS_ERROR_DEVICE_FAULT, anys_device_synchronize(device));
    OK(anys_module_unload(module));
    cr_assert_eq(calls.count, ANYS_COUNT(calls.places));
    for (size_t i = 0; i < calls.count; i++)
        cr_assert(calls.places[i] == i && calls.statuses[i] == ANYS_ERROR_DEVICE_FAULT);
}
