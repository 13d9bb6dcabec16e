/* What must hold on every runtime: the last error, the current device, holds and resets. */
#include "tests/hip/vendor.h"

#include <stdlib.h>
#include <string.h>

TestSuite(any_runtime, .init = open_device, .fini = close_device, .timeout = TEST_SECONDS);

Test(any_runtime, pending_work_is_not_the_last_error) {
    static sem_t gate;
    close_gate(stream, &gate);
    anys_event *event = recorded_on(stream);
    GIVES(ANYS_PENDING, anys_event_query(event));
    MUST_HIP(VENDOR(hipPeekAtLastError)());
    GIVES(ANYS_PENDING, anys_stream_query(stream));
    MUST_HIP(VENDOR(hipPeekAtLastError)());
    GIVES(ANYS_ERROR_TIMEOUT, anys_event_synchronize_for(event, ANYS_MILLISECOND));
    MUST_HIP(VENDOR(hipPeekAtLastError)());
    sem_post(&gate);
    OK(anys_stream_synchronize(stream));
}

Test(any_runtime, our_failure_is_not_the_last_error) {
    void *memory;
    OK(anys_device_make_current(device));
    GIVES(ANYS_ERROR_OUT_OF_MEMORY,
          anys_memory_allocate(device, ANYS_MEMORY_DEVICE, (size_t)1 << 50, &memory));
    MUST_HIP(VENDOR(hipPeekAtLastError)());
}

Test(any_runtime, the_current_device_is_followed_and_kept) {
    anys_stream *default_stream;
    anys_device *named;
    int current;
    OK(anys_stream_current(device, &default_stream));
    OK(anys_stream_fill(default_stream, pinned_word(), "x", 1, 1));
    OK(anys_event_synchronize(recorded_on(default_stream)));
    MUST_HIP(VENDOR(hipGetDevice)(&current));
    cr_assert_eq(current, 0);

    MUST_HIP(VENDOR(hipSetDevice)(1));
    OK(anys_device_get("ROCm", &named));
    cr_assert_eq(named, device);
}

Test(any_runtime, a_foreign_stream_keeps_its_device_and_priority) {
    hipStream_t native;
    anys_stream *wrapped;
    anys_device *first;
    MUST_HIP(VENDOR(hipStreamCreateWithPriority)(&native, hipStreamNonBlocking, -1));
    FAILS(ANYS_ERROR_DEVICE_MISMATCH, "of hip:0", anys_stream_wrap(device, native, &wrapped));
    OK(anys_device_get("hip:0", &first));
    OK(anys_stream_wrap(first, native, &wrapped));
    cr_assert_eq(anys_stream_priority(wrapped), -1);
    anys_stream_release(wrapped);
    MUST_HIP(VENDOR(hipStreamDestroy)(native));
}

static anys_status queue_fill(anys_stream *on, void *memory) {
    return anys_stream_fill(on, memory, "x", 1, 1 << 20);
}

static anys_status queue_fill_and_wait(anys_stream *on, void *memory) {
    anys_status status = queue_fill(on, memory);
    return status < 0 ? status : anys_stream_synchronize(on);
}

static uint32_t method_for(anys_status (*queue)(anys_stream *, void *)) {
    anys_measure_work work = {sizeof work, queue};
    anys_measure_options options = {sizeof options, .max_samples = 12};
    anys_measurement *measurement;
    OK(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, 1 << 20, &work.user));
    OK(anys_measure(stream, &work, &options, &measurement));
    uint32_t method = measurement->method;
    cr_assert(measurement->median_us > 0);
    anys_measurement_release(measurement);
    OK(anys_memory_free(device, work.user));
    return method;
}

/* Work that waits for its stream is stuck only if the hold really holds. */
Test(any_runtime, the_timer_holds_the_stream) {
    cr_assert_eq(method_for(queue_fill), ANYS_METHOD_HELD);
    cr_assert_eq(method_for(queue_fill_and_wait), ANYS_METHOD_FALLBACK);
}

Test(any_runtime, after_a_reset_old_objects_are_refused_and_new_ones_work) {
    OK(anys_stream_fill(stream, pinned_word(), "x", 1, 1));
    OK(anys_device_synchronize(device));
    MUST_HIP(VENDOR(hipSetDevice)(1));
    MUST_HIP(VENDOR(hipDeviceReset)());
    /* This may take the address of what the plugin had there. */
    void *memory;
    MUST_HIP(VENDOR(hipMalloc)(&memory, 1));

    anys_stream *fresh = new_stream();
    uint32_t *word = pinned_word();
    OK(anys_stream_fill(fresh, word, &(uint32_t){7}, sizeof *word, sizeof *word));
    OK(anys_event_synchronize(recorded_on(fresh)));
    cr_assert_eq(*word, 7);
    GIVES(ANYS_ERROR_DEVICE_RESET, anys_stream_query(stream));
}

Test(any_runtime, a_reset_spares_other_devices) {
    MUST_HIP(VENDOR(hipDeviceReset)());
    OK(anys_event_synchronize(recorded_on(new_stream())));
    OK(anys_event_synchronize(recorded_on(stream)));
}

Test(any_runtime, its_path_is_reported) {
    const char *driver = anys_backend_driver(anys_device_backend(device));
    const char *chosen = getenv("ANYS_HIP_LIBRARY");
    cr_assert(chosen && strstr(driver, chosen), "the driver is \"%s\"", driver);
}
