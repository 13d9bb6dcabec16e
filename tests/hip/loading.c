/* Finding the runtime. FIRST_COPY and SECOND_COPY are builds of bare_runtime.c. */
#include "tests/hip/vendor.h"

#include <dlfcn.h>
#include <stdlib.h>

static void unset_choice(void) {
    unsetenv("ANYS_HIP_LIBRARY");
}

TestSuite(loading, .init = unset_choice, .timeout = TEST_SECONDS);

static void load_as_a_framework_would(const char *path) {
    cr_assert(dlopen(path, RTLD_NOW | RTLD_LOCAL), "%s", dlerror());
}

static void expect_too_old(const char *path) {
    FAILS(ANYS_ERROR_NO_DEVICE, "is too old", anys_device_get("hip", &device));
    expect_message("the symbol hip");
    expect_message(path);
}

Test(loading, a_loaded_copy_is_used) {
    load_as_a_framework_would(FIRST_COPY);
    expect_too_old(FIRST_COPY);
}

Test(loading, two_copies_are_both_named) {
    load_as_a_framework_would(FIRST_COPY);
    load_as_a_framework_would(SECOND_COPY);
    FAILS(ANYS_ERROR_DRIVER, FIRST_COPY, anys_device_get("hip", &device));
    expect_message(SECOND_COPY);
}

Test(loading, the_variable_chooses_between_copies) {
    load_as_a_framework_would(FIRST_COPY);
    load_as_a_framework_would(SECOND_COPY);
    setenv("ANYS_HIP_LIBRARY", SECOND_COPY, 1);
    expect_too_old(SECOND_COPY);
}

Test(loading, a_wrong_variable_is_an_error) {
    setenv("ANYS_HIP_LIBRARY", FIRST_COPY ".absent", 1);
    FAILS(ANYS_ERROR_DRIVER, "$ANYS_HIP_LIBRARY", anys_device_get("hip", &device));
    OK(anys_device_get("cpu", &device));
}

Test(loading, an_old_runtime_with_no_gpu_leaves_a_default_device) {
    setenv("ANYS_HIP_LIBRARY", FIRST_COPY, 1);
    setenv("BARE_RUNTIME_RESULT", "100", 1);
    FAILS(ANYS_ERROR_NO_DEVICE, "finds no GPU", anys_device_get("hip", &device));
    OK(anys_device_get(NULL, &device));
}

Test(loading, a_broken_runtime_is_an_error) {
    setenv("ANYS_HIP_LIBRARY", FIRST_COPY, 1);
    setenv("BARE_RUNTIME_RESULT", "999", 1);
    FAILS(ANYS_ERROR_DRIVER, "cannot start", anys_device_get("hip", &device));
}

Test(loading, listing_plugins_loads_no_runtime) {
    setenv("ANYS_HIP_LIBRARY", FIRST_COPY, 1);
    cr_assert(anys_backend_count() > 1);
    OK(anys_device_get("cpu", &device));
    cr_assert_null(dlopen(FIRST_COPY, RTLD_NOW | RTLD_NOLOAD));
}
