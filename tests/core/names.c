/* Device names, and the environment's part in choosing a device. */
#include "tests/core/fixture.h"

#include <pthread.h>

TestSuite(names, .fini = remove_plugins);

static void assert_means(const char *typed, const char *expected) {
    cr_assert_str_eq(anys_device_name(device_named(typed)), expected, "\"%s\" is not %s",
                     typed ? typed : "(default)", expected);
}

static void assert_refused(const char *typed, anys_status status, const char *cause) {
    anys_device *device = NULL;
    assert_fails(status, cause, anys_device_get(typed, &device));
    cr_assert_null(device);
}

Test(names, work_as_people_type_them) {
    static const char *const typed[][2] = {
        {"cpu", "cpu:0"},     {"CPU", "cpu:0"},     {"cpu:0", "cpu:0"},  {"Cpu:1", "cpu:1"},
        {" cpu:1 ", "cpu:1"}, {"cpu:1\n", "cpu:1"}, {"cpu: 1", "cpu:1"}, {"cpu:01", "cpu:1"}};
    for (size_t i = 0; i < ANYS_COUNT(typed); i++)
        assert_means(typed[i][0], typed[i][1]);
    cr_assert_eq(device_named("CPU"), device_named("cpu:0"));
}

Test(names, malformed_ones_are_quoted_in_the_error) {
    static const char *const typed[] = {"",       " ",       ":",       ":0",        "0",
                                        "cpu:",   "cpu:-1",  "cpu:+1",  "cpu:x",     "cpu:1x",
                                        "cpu::0", "cpu:0:0", "cpu:0.5", "cpu:0,1",   "cpu 0",
                                        "c pu",   "../cpu",  "%s%n",    "cp\xc3\xbc"};
    for (size_t i = 0; i < ANYS_COUNT(typed); i++)
        assert_refused(typed[i], ANYS_ERROR_INVALID_ARGUMENT, typed[i]);
    static char endless[100000];
    memset(endless, 'a', sizeof endless - 1);
    assert_refused(endless, ANYS_ERROR_INVALID_ARGUMENT, "is no device name");
}

Test(names, an_index_past_the_end_never_wraps) {
    static const char *const typed[] = {"cpu:2", "cpu:65536", "cpu:4294967296",
                                        "cpu:18446744073709551616"};
    for (size_t i = 0; i < ANYS_COUNT(typed); i++)
        assert_refused(typed[i], ANYS_ERROR_NO_DEVICE, "the last one is cpu:1");
}

Test(names, an_unknown_backend_names_its_plugin_and_the_choices) {
    assert_refused("tpu", ANYS_ERROR_NO_DEVICE, "anystream-tpu.so");
    assert_refused("cpu0", ANYS_ERROR_NO_DEVICE, "the backends here are");
}

Test(names, an_alias_gives_the_same_device) {
    add_toy("toy", "alias");
    assert_means("PlayThing:1", "toy:1");
}

static void *get_unindexed(void *device) {
    anys_device_get("cpu", device);
    return NULL;
}

Test(names, no_index_means_this_threads_current_device) {
    assert_ok(anys_device_make_current(device_named("cpu:1")));
    assert_means("cpu", "cpu:1");
    pthread_t other;
    anys_device *elsewhere = NULL;
    pthread_create(&other, NULL, get_unindexed, &elsewhere);
    pthread_join(other, NULL);
    cr_assert_eq(elsewhere, device_named("cpu:0"));
}

Test(names, the_default_is_the_cpu_without_a_gpu) {
    add_toy("toy", "");
    assert_means(NULL, "cpu:0");
}

Test(names, the_default_is_the_first_working_gpu) {
    add_toy("a", "gpu absent");
    add_toy("b", "gpu");
    add_toy("c", "gpu aborts_when_opened");
    assert_means(NULL, "b:0");
}

Test(names, a_broken_driver_is_no_reason_to_use_the_cpu) {
    add_toy("toy", "gpu broken");
    assert_refused(NULL, ANYS_ERROR_DRIVER, "the toy is broken; set ANYS_DEVICE=cpu");
    setenv("ANYS_DEVICE", "cpu", 1);
    assert_means(NULL, "cpu:0");
}

Test(names, a_named_device_never_falls_back) {
    add_toy("toy", "gpu absent");
    assert_refused("toy", ANYS_ERROR_NO_DEVICE, "no toy is plugged in");
}

Test(names, the_environment_chooses_the_default_unless_it_is_empty) {
    add_toy("toy", "gpu");
    setenv("ANYS_DEVICE", " CPU:1", 1);
    assert_means(NULL, "cpu:1");
    assert_means("toy", "toy:0");
    setenv("ANYS_DEVICE", "", 1);
    assert_means(NULL, "toy:0");
}

Test(names, a_bad_choice_in_the_environment_is_blamed_on_it) {
    setenv("ANYS_DEVICE", "cpu:", 1);
    assert_refused(NULL, ANYS_ERROR_INVALID_ARGUMENT, "ANYS_DEVICE=cpu:");
    setenv("ANYS_DEVICE", "tpu", 1);
    assert_refused(NULL, ANYS_ERROR_NO_DEVICE, "ANYS_DEVICE=tpu");
}

static void assert_cpu_count(const char *wanted, uint32_t expected) {
    uint32_t count;
    wanted ? setenv("ANYS_CPU_DEVICES", wanted, 1) : unsetenv("ANYS_CPU_DEVICES");
    assert_ok(anys_backend_device_count(anys_device_backend(device_named("cpu")), &count));
    cr_assert_eq(count, expected);
}

static void assert_cpu_count_refused(const char *wanted) {
    setenv("ANYS_CPU_DEVICES", wanted, 1);
    assert_refused("cpu", ANYS_ERROR_INVALID_ARGUMENT, "ANYS_CPU_DEVICES");
}

Test(cpu_count, is_one_when_unset) {
    assert_cpu_count(NULL, 1);
}

Test(cpu_count, is_one_when_empty) {
    assert_cpu_count("", 1);
}

Test(cpu_count, follows_the_environment) {
    assert_cpu_count(" 12 ", 12);
    assert_means("cpu:11", "cpu:11");
}

Test(cpu_count, cannot_be_zero) {
    assert_cpu_count_refused("0");
}

Test(cpu_count, must_be_a_number) {
    assert_cpu_count_refused("2x");
}

Test(cpu_count, never_wraps) {
    assert_cpu_count_refused("4294967297");
}
