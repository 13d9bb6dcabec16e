/* Finding plugins, refusing bad ones, and making do with minimal ones. */
#include "tests/core/fixture.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

TestSuite(plugins, .fini = remove_plugins);

static unsigned times_listed(const char *name) {
    unsigned times = 0;
    for (uint32_t i = 0; i < anys_backend_count(); i++) {
        anys_backend *backend;
        assert_ok(anys_backend_at(i, &backend));
        times += strcmp(anys_backend_name(backend), name) == 0;
    }
    return times;
}

static uint64_t capabilities_of(const char *name) {
    anys_device_properties properties = {sizeof properties};
    assert_ok(anys_device_describe(device_named(name), &properties));
    return properties.capabilities;
}

/* The plugin named "bad" is listed with its fault, and spoils nothing else. */
static void assert_reported(const char *cause) {
    anys_device *device;
    add_toy("good", "");
    assert_fails(ANYS_ERROR_BAD_PLUGIN, cause, anys_device_get("bad", &device));
    assert_fails(ANYS_ERROR_BAD_PLUGIN, "/anystream-bad.so", anys_device_get("bad:0", &device));
    cr_assert_eq(times_listed("bad"), 1);
    cr_assert_str_eq(anys_device_name(device_named("good")), "good:0");
    cr_assert_str_eq(anys_device_name(device_named(NULL)), "cpu:0");
}

Test(plugins, a_foreign_library_is_reported) {
    add_plugin("bad", BUILD_FOLDER "/answer-1.so");
    assert_reported("does not export anys_backend_entry");
}

Test(plugins, a_text_file_is_reported) {
    add_plugin("bad", BUILD_FOLDER "/../../build.ninja");
    assert_reported("ELF");
}

Test(plugins, an_unloadable_one_is_reported) {
    add_plugin("bad", BUILD_FOLDER "/unloadable.so");
    assert_reported("function_that_is_nowhere");
}

Test(plugins, a_truncated_one_is_reported) {
    cr_assert_eq(truncate(add_toy("bad", ""), 5000), 0);
    assert_reported("truncated");
}

Test(plugins, an_empty_one_is_reported) {
    cr_assert_eq(truncate(add_toy("bad", ""), 0), 0);
    assert_reported("cannot be used");
}

Test(plugins, another_abi_is_reported) {
    add_toy("bad", "other_abi");
    assert_reported("plugin ABI");
}

Test(plugins, a_missing_slot_is_reported) {
    add_toy("bad", "no_event_query");
    assert_reported("lacks event_query");
}

Test(plugins, half_of_a_pair_of_slots_is_reported) {
    add_toy("bad", "half_of_registration");
    assert_reported("lacks memory_unregister");
}

Test(plugins, a_name_unlike_the_file_is_reported) {
    add_toy("bad", "impostor");
    assert_reported("calls itself \"other\"");
}

Test(plugins, none_replaces_the_cpu) {
    add_toy("cpu", "aborts_when_opened");
    cr_assert_eq(times_listed("cpu"), 1);
    cr_assert_str_empty(anys_backend_plugin(anys_device_backend(device_named("cpu"))));
}

Test(plugins, the_path_comes_before_the_installed_ones) {
    const char *file = add_toy("cuda", "");
    cr_assert_eq(times_listed("cuda"), 1);
    cr_assert_str_eq(anys_backend_plugin(anys_device_backend(device_named("cuda"))), file);
}

Test(plugins, the_path_may_have_empty_missing_and_repeated_folders) {
    add_toy("toy", "");
    char path[3 * PATH_MAX];
    const char *folder = getenv("ANYS_PLUGIN_PATH");
    snprintf(path, sizeof path, ":%s/missing::%s/:%s:", folder, folder, folder);
    setenv("ANYS_PLUGIN_PATH", path, 1);
    cr_assert_eq(times_listed("toy"), 1);
    cr_assert_str_eq(anys_device_name(device_named("toy")), "toy:0");
}

Test(plugins, other_files_in_the_folder_are_ignored) {
    add_toy("toy.so.old", "");
    cr_assert_eq(times_listed("toy"), 0);
}

Test(plugins, listing_them_and_opening_another_initialise_no_driver) {
    add_toy("toy", "gpu aborts_when_opened");
    cr_assert_eq(times_listed("toy"), 1);
    anys_stream_release(new_stream(device_named("cpu")));
}

Test(plugins, an_older_vtable_ends_at_its_size) {
    add_toy("toy", "older half_of_registration");
    cr_assert_eq(capabilities_of("toy"), 0);
}

Test(plugins, a_newer_vtable_works) {
    add_toy("toy", "newer clock");
    cr_assert_eq(capabilities_of("toy"), ANYS_CAPABILITY_TIMING);
}

Test(plugins, a_minimal_one_works) {
    add_toy("toy", "");
    anys_stream *stream = new_stream(device_named("toy:1"));
    char copy[5] = "";
    assert_ok(anys_stream_copy(stream, copy, "text", sizeof copy));
    anys_event *copied = recorded_event(stream, 0);
    assert_ok(anys_event_synchronize(copied));
    assert_ok(anys_device_synchronize(device_named("toy:1")));
    cr_assert_str_eq(copy, "text");
    anys_event_release(copied);
    anys_stream_release(stream);
}

Test(plugins, a_minimal_one_refuses_what_it_has_no_slot_for) {
    add_toy("toy", "");
    cr_assert_eq(capabilities_of("toy"), 0);
    anys_device *toy = device_named("toy");
    anys_event *event;
    anys_stream *stream;
    anys_module *module;
    void *native;
    uint64_t bytes;
    assert_status(ANYS_ERROR_UNSUPPORTED, anys_event_create(toy, ANYS_EVENT_TIMING, &event));
    assert_status(ANYS_ERROR_UNSUPPORTED, anys_event_import(toy, &bytes, 0, &event));
    assert_status(ANYS_ERROR_UNSUPPORTED, anys_stream_wrap(toy, &bytes, &stream));
    assert_status(ANYS_ERROR_UNSUPPORTED, anys_module_load(toy, "text", 4, &module));
    assert_status(ANYS_ERROR_UNSUPPORTED, anys_memory_register(toy, &bytes, sizeof bytes));
    assert_status(ANYS_ERROR_UNSUPPORTED, anys_memory_usage(toy, &bytes, &bytes));
    assert_status(ANYS_ERROR_UNSUPPORTED, anys_device_native(toy, ANYS_NATIVE_DEVICE, &native));
}

/* Records two events in order on one stream, and checks the time each way. */
static void assert_times(const char *quirks, double forward, double reversed) {
    add_toy("toy", quirks);
    anys_stream *stream = new_stream(device_named("toy"));
    anys_event *first = recorded_event(stream, ANYS_EVENT_TIMING);
    anys_event *second = recorded_event(stream, ANYS_EVENT_TIMING);
    double milliseconds;
    assert_ok(anys_event_elapsed_time(first, second, &milliseconds));
    cr_assert_float_eq(milliseconds, forward, 1e-9);
    assert_ok(anys_event_elapsed_time(second, first, &milliseconds));
    cr_assert_float_eq(milliseconds, reversed, 1e-9);
    anys_event_release(first);
    anys_event_release(second);
    anys_stream_release(stream);
}

Test(plugins, a_negative_time_for_an_ordered_pair_is_zero) {
    assert_times("backward_clock", 0, 1);
}

Test(plugins, a_reversed_pair_keeps_its_sign) {
    assert_times("clock", 1, -1);
}

Test(plugins, an_allocation_waits_for_the_frees_that_were_put_off) {
    add_toy("toy", "one_block");
    anys_device *toy = device_named("toy");
    void *memory;
    for (int i = 0; i < 100; i++) {
        assert_ok(anys_memory_allocate(toy, ANYS_MEMORY_DEVICE, 64, &memory));
        assert_ok(anys_memory_free_later(toy, memory));
    }
    assert_ok(anys_memory_allocate(toy, ANYS_MEMORY_DEVICE, 64, &memory));
    assert_fails(ANYS_ERROR_OUT_OF_MEMORY, "taken",
                 anys_memory_allocate(toy, ANYS_MEMORY_DEVICE, 64, &(void *){NULL}));
    assert_ok(anys_memory_free(toy, memory));
}
