/* Status names and the last error. */
#include "tests/core/fixture.h"

#include <pthread.h>

Test(errors, statuses_keep_their_numbers_and_names) {
    static const char *const failures[] = {
        "INVALID_ARGUMENT", "NO_DEVICE",    "UNSUPPORTED",  "OUT_OF_MEMORY",
        "TIMEOUT",          "NOT_READY",    "NOT_RECORDED", "TIMING_DISABLED",
        "DEVICE_MISMATCH",  "CAPTURING",    "FORKED",       "DEVICE_FAULT",
        "DRIVER",           "DEADLOCK",     "BAD_MODULE",   "NOT_FOUND",
        "BAD_PLUGIN",       "DEVICE_RESET", "NO_WORK",      "INTERRUPTED",
        "ABANDONED",        "USER",         "IO",           "EXPIRED"};
    for (size_t i = 0; i < ANYS_COUNT(failures); i++) {
        const char *name = anys_status_name(-1 - (anys_status)i);
        cr_assert_eq(strncmp(name, "ANYS_ERROR_", 11), 0, "%s", name);
        cr_assert_str_eq(name + 11, failures[i]);
    }
    cr_assert_str_eq(anys_status_name(0), "ANYS_OK");
    cr_assert_str_eq(anys_status_name(1), "ANYS_PENDING");
    cr_assert_str_eq(anys_status_name(2), "unknown status");
    cr_assert_str_eq(anys_status_name(INT32_MIN), "unknown status");
}

Test(errors, only_single_known_capabilities_have_names) {
    cr_assert_str_eq(anys_capability_name(ANYS_CAPABILITY_TIMING), "timing");
    cr_assert_str_eq(anys_capability_name(ANYS_CAPABILITY_CAPTURE), "capture");
    cr_assert_null(anys_capability_name(0));
    cr_assert_null(anys_capability_name(ANYS_CAPABILITY_TIMING | ANYS_CAPABILITY_KERNELS));
    cr_assert_null(anys_capability_name(UINT64_C(1) << 63));
}

Test(errors, the_message_names_the_call_and_the_device) {
    anys_event *event;
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "anys_event_create on cpu:1: ",
                 anys_event_create(device_named("cpu:1"), 1U << 30, &event));
}

Test(errors, success_leaves_the_message_alone) {
    add_toy("toy", "");
    anys_device *device;
    cr_assert_str_empty(anys_last_error());
    assert_status(ANYS_ERROR_NO_DEVICE, anys_device_get("tpu", &device));
    const char *message = anys_last_error();
    char *before = strdup(message);

    /* On its way to the CPU, this meets backends that fail. */
    anys_stream *stream = new_stream(device_named(NULL));
    gate blocker;
    gate_block(&blocker, stream);
    assert_status(ANYS_PENDING, anys_stream_query(stream));
    gate_open(&blocker, ANYS_OK);
    assert_ok(anys_stream_synchronize(stream));
    anys_stream_release(stream);

    cr_assert_str_eq(message, before);
    cr_assert_str_eq(anys_last_error(), before);
    free(before);
    remove_plugins();
}

static void *fail_elsewhere(void *saw_only_its_own) {
    anys_device *device;
    *(bool *)saw_only_its_own = !*anys_last_error() && anys_device_get("theirs", &device) < 0 &&
                                strstr(anys_last_error(), "theirs");
    return NULL;
}

Test(errors, each_thread_has_its_own_message) {
    anys_device *device;
    assert_status(ANYS_ERROR_NO_DEVICE, anys_device_get("mine", &device));
    pthread_t other;
    bool saw_only_its_own = false;
    pthread_create(&other, NULL, fail_elsewhere, &saw_only_its_own);
    pthread_join(other, NULL);
    cr_assert(saw_only_its_own);
    cr_assert_not_null(strstr(anys_last_error(), "anystream-mine.so"));
}
