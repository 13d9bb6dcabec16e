/* A loader that lacks a function which the plugin needs. */
#include "tests/ze/rig.h"

Test(old_loader, is_named_with_what_it_lacks) {
    anys_device *found;
    FAILS(ANYS_ERROR_NO_DEVICE, "zeCommandListHostSynchronize is missing",
          anys_device_get("ze", &found));
    cr_assert(strstr(anys_last_error(), "libze_loader.so.1 is too old"));
}

Test(old_loader, with_no_gpu_leaves_the_default_device_alone) {
    setenv("ZE_TEST_DEVICES", "", 1);
    anys_device *found;
    FAILS(ANYS_ERROR_NO_DEVICE, "the device is missing", anys_device_get("ze", &found));
    OK(anys_device_get(NULL, &found));
}
