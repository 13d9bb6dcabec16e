/* Finding the driver, and each way of having none. These tests choose their own. */
#include "tests/cuda/rig.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>

static void forget_chosen_device(void) {
    unsetenv("ANYS_DEVICE");
}

TestSuite(loading, .init = forget_chosen_device);

static void expect_no_cuda(anys_status status, const char *reason) {
    anys_device *device = NULL;
    GIVES(status, anys_device_get("cuda", &device));
    ERROR_SAYS(reason);
    GIVES(status, anys_device_get("cuda:0", &device));
    ERROR_SAYS(reason);
    cr_assert_null(device);
    OK(anys_device_get("cpu", &device));
}

static void expect_absent(const char *reason) {
    expect_no_cuda(ANYS_ERROR_NO_DEVICE, reason);
    anys_device *device;
    OK(anys_device_get(NULL, &device));
    cr_assert_str_eq(anys_device_name(device), "cpu:0");
}

static void expect_broken(anys_status status, const char *reason) {
    expect_no_cuda(status, reason);
    anys_device *device;
    GIVES(status, anys_device_get(NULL, &device));
    ERROR_SAYS(reason);
    ERROR_SAYS("ANYS_DEVICE=cpu");
}

static void load_failing_stand_in(const char *result) {
    setenv(STAND_IN_INIT_RESULT, result, true);
    load_stand_in();
}

static void load_old_stand_in(void) {
    load_driver(beside_executable("stand_in/libcuda.so.without-cuCtxGetId.so"));
}

Test(loading, listing_plugins_and_using_the_cpu_initialise_no_driver) {
    load_stand_in();
    anys_backend *backend;
    bool listed = false;
    for (uint32_t i = 0; i < anys_backend_count(); i++) {
        OK(anys_backend_at(i, &backend));
        listed |= strcmp(anys_backend_name(backend), "cuda") == 0;
    }
    cr_assert(listed);
    anys_device *cpu;
    OK(anys_device_get("cpu", &cpu));
    anys_stream_release(new_stream(cpu));
    OK(anys_device_synchronize(cpu));
    cr_assert_not(driver_counts().initialised);
}

Test(loading, the_loaded_copy_is_used_and_gives_the_default_device) {
    load_stand_in();
    anys_device *device;
    OK(anys_device_get(NULL, &device));
    cr_assert_str_eq(anys_device_name(device), "cuda:0");
    cr_assert(strstr(anys_backend_driver(anys_device_backend(device)), "stand_in/libcuda.so.1"));
    GIVES(ANYS_ERROR_NO_DEVICE, anys_device_get("cuda:2", &device));
    ERROR_SAYS("cuda:1");
}

Test(loading, no_driver) {
    if (dlopen("libcuda.so.1", RTLD_NOW))
        cr_skip_test("this system has a driver");
    expect_absent("the vendor library is missing");
}

Test(loading, no_gpu) {
    load_failing_stand_in("100");
    expect_absent("finds no GPU");
}

Test(loading, a_broken_driver) {
    load_failing_stand_in("803");
    expect_broken(ANYS_ERROR_DRIVER, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803");
}

Test(loading, a_stub) {
    load_failing_stand_in("34");
    expect_broken(ANYS_ERROR_DRIVER, "stub library");
}

Test(loading, the_toolkits_stub) {
    glob_t found;
    if (glob("/usr/local/cuda*/lib*/stubs/libcuda.so", 0, NULL, &found) != 0)
        cr_skip_test("no CUDA toolkit is installed in /usr/local");
    load_driver(found.gl_pathv[0]);
    globfree(&found);
    expect_broken(ANYS_ERROR_DRIVER, "stub library");
}

Test(loading, an_old_driver) {
    load_old_stand_in();
    expect_broken(ANYS_ERROR_NO_DEVICE, "cuCtxGetId is missing");
}

Test(loading, an_old_driver_with_no_gpu) {
    setenv(STAND_IN_INIT_RESULT, "100", true);
    load_old_stand_in();
    expect_absent("finds no GPU");
}

Test(loading, two_copies_of_the_driver) {
    load_stand_in();
    load_old_stand_in();
    expect_broken(ANYS_ERROR_DRIVER, "libcuda.so.without-cuCtxGetId.so");
    ERROR_SAYS("libcuda.so.1");
}
