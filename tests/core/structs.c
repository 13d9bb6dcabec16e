/* Structs that cross the ABI: their layouts, and callers built with other versions of them. */
#include "tests/core/fixture.h"

#include <anystream/backend.h>
#include <anystream/cpu_kernel.h>

Test(structs, layouts_are_pinned) {
    if (sizeof(void *) != 8)
        cr_skip_test("the sizes are those of a 64-bit machine");
    cr_expect_eq(sizeof(anys_stream_options), 24);
    cr_expect_eq(offsetof(anys_stream_options, priority), 16);
    cr_expect_eq(sizeof(anys_device_properties), 408);
    cr_expect_eq(offsetof(anys_device_properties, capabilities), 376);
    cr_expect_eq(sizeof(anys_launch), 56);
    cr_expect_eq(offsetof(anys_launch, arguments), 40);
    cr_expect_eq(sizeof(anys_measure_work), 48);
    cr_expect_eq(sizeof(anys_measure_options), 56);
    cr_expect_eq(sizeof(anys_measurement), 160);
    cr_expect_eq(sizeof(anys_cpu_block), 56);
    cr_expect_eq(offsetof(anys_cpu_block, shared), 48);
    cr_expect_eq(sizeof(anys_job), 16);
    cr_expect_eq(sizeof(anys_host_call), 32);
    cr_expect_eq(sizeof(anys_backend_driver_info), 520);
    cr_expect_eq(sizeof(anys_backend_kernel_info), 32);
    cr_expect_eq(sizeof(anys_backend_wrapped), 32);
    /* These two may grow at the end. */
    cr_expect_eq(offsetof(anys_backend_host, jobs_waiting), 24);
    cr_expect_eq(offsetof(anys_backend_vtable, stream_launch), 320);
}

Test(structs, an_older_callers_options_end_at_their_size) {
    anys_stream_options options = {offsetof(anys_stream_options, label), .label = "past the end"};
    anys_stream *stream;
    assert_ok(anys_stream_create(device_named("cpu"), &options, &stream));
    cr_assert_str_empty(anys_stream_label(stream));
    anys_stream_release(stream);
}

Test(structs, a_newer_callers_options_work_unless_they_ask_for_something_new) {
    struct {
        anys_stream_options known;
        uint64_t later;
    } options = {{sizeof options, .label = "known"}};
    anys_stream *stream;
    assert_ok(anys_stream_create(device_named("cpu"), &options.known, &stream));
    cr_assert_str_eq(anys_stream_label(stream), "known");
    anys_stream_release(stream);
    options.later = 1;
    assert_fails(ANYS_ERROR_UNSUPPORTED, "lacks",
                 anys_stream_create(device_named("cpu"), &options.known, &stream));
}

Test(structs, an_older_callers_output_is_not_overrun) {
    size_t size = offsetof(anys_device_properties, capabilities);
    anys_device_properties properties = {size, .capabilities = UINT64_MAX};
    assert_ok(anys_device_describe(device_named("cpu"), &properties));
    cr_assert_eq(properties.size, size);
    cr_assert_str_not_empty(properties.model);
    cr_assert_eq(properties.capabilities, UINT64_MAX);
    cr_assert_eq(properties.memory_bytes, 0);
}

Test(structs, a_newer_callers_output_ends_in_zeros) {
    struct {
        anys_device_properties known;
        uint64_t later;
    } properties = {{sizeof properties}, UINT64_MAX};
    assert_ok(anys_device_describe(device_named("cpu"), &properties.known));
    cr_assert_eq(properties.known.size, sizeof properties);
    cr_assert_gt(properties.known.memory_bytes, 0);
    cr_assert_eq(properties.later, 0);
}

Test(structs, a_size_that_was_never_set_is_refused) {
    static const size_t sizes[] = {0, 1, 13, SIZE_MAX - 7};
    for (size_t i = 0; i < ANYS_COUNT(sizes); i++) {
        anys_stream *stream;
        anys_stream_options options = {sizes[i]};
        anys_device_properties properties = {sizes[i]};
        assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "sizeof",
                     anys_stream_create(device_named("cpu"), &options, &stream));
        assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "sizeof",
                     anys_device_describe(device_named("cpu"), &properties));
    }
}
