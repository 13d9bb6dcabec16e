/* Which devices there are, and why there are none. */
#include "tests/ze/rig.h"

TestSuite(opening, .timeout = 60);

static anys_device_properties describe(const char *name) {
    anys_device_properties properties = {sizeof properties};
    OK(anys_device_get(name, &device));
    OK(anys_device_describe(device, &properties));
    return properties;
}

Test(opening, no_driver_with_a_gpu) {
    setenv("ZE_TEST_DEVICES", "", 1);
    FAILS(ANYS_ERROR_NO_DEVICE, "finds no driver with a GPU", anys_device_get("ze", &device));
}

Test(opening, a_device_that_is_no_gpu) {
    setenv("ZE_TEST_DEVICES", "n", 1);
    FAILS(ANYS_ERROR_NO_DEVICE, "finds no", anys_device_get("ze", &device));
}

Test(opening, a_driver_too_old_to_keep_order) {
    setenv("ZE_TEST_GENERATION", "ancient", 1);
    FAILS(ANYS_ERROR_NO_DEVICE, "too old: it is build 24595", anys_device_get("ze", &device));
}

Test(opening, discrete_gpus_hide_integrated_ones_as_in_torch) {
    setenv("ZE_TEST_DEVICES", "idnd", 1);
    cr_assert_str_eq(describe("ze:0").model, "Test device 1");
    cr_assert_str_eq(describe("XPU:1").model, "Test device 3");
    GIVES(ANYS_ERROR_NO_DEVICE, anys_device_get("ze:2", &device));
}

Test(opening, integrated_gpus_serve_when_alone) {
    setenv("ZE_TEST_DEVICES", "ni", 1);
    cr_assert_str_eq(describe("xpu").model, "Test device 1");
}

Test(opening, properties) {
    anys_device_properties properties = describe("ze:1");
    cr_assert_str_eq(properties.architecture, "20.1.4");
    cr_assert_str_eq(properties.pci_address, "0000:3b:00.0");
    cr_assert_eq(properties.compute_units, 20);
    cr_assert_eq(properties.memory_bytes, 1 << 30);
    cr_assert_eq(!!(properties.capabilities & ANYS_CAPABILITY_NATIVE_EVENTS), is_new_generation());
}

Test(opening, the_default_context_is_used_where_there_is_one) {
    open_rig();
    ze_driver_handle_t driver;
    ZE_OK(zeDriverGet(&(uint32_t){1}, &driver));
    cr_assert(native_context);
    cr_assert(!is_new_generation() || native_context == zeDriverGetDefaultContext(driver));
}

Test(opening, a_gpu_whose_cache_needs_flushing_gets_pooled_events) {
    setenv("ZE_TEST_DEVICES", "i", 1);
    open_rig();
    anys_event *event = recorded(new_stream(device), 0);
    OK(anys_event_synchronize(event));
    FAILS(ANYS_ERROR_UNSUPPORTED, "native_events", anys_event_export(event, &(void *){NULL}));
}
