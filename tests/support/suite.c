#include "tests/support/suite.h"

#include "support/clock.h"
#include "tests/support/paths.h"

#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <criterion/options.h>
#include <criterion/stats.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CASE_TIMEOUT_NS (60 * ANYS_SECOND)

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static void run_named_case(void) {
    const conformance_case *which = suite_case_at(0);
    for (size_t i = 1; strcmp(which->name, criterion_current_test->name) != 0; i++)
        which = suite_case_at(i);
    anys_device *device;
    cr_assert(anys_device_get(criterion_current_test->category, &device) == ANYS_OK, "%s",
              anys_last_error());
    static char kernels[PATH_MAX], partner[PATH_MAX];
    conformance_settings settings = {module_folder("../conformance/kernels", kernels),
                                     CASE_TIMEOUT_NS,
                                     beside_program("conformance-partner", partner)};
    conformance_result result = conformance_run(which, device, &settings);
    if (result.outcome == CONFORMANCE_SKIPPED)
        cr_skip_test("%s", result.reason);
    cr_assert(result.outcome == CONFORMANCE_PASSED, "%s", result.reason);
}

static void explain_absence(void) {
    anys_device *device;
    cr_assert(anys_device_get(criterion_current_test->category, &device) != ANYS_OK,
              "the backend had no device a moment ago");
    cr_assert(!setting("ANYS_TEST_BACKEND"), "ANYS_TEST_BACKEND requires it: %s",
              anys_last_error());
    cr_skip_test("%s", anys_last_error());
}

/* A test's process starts afresh, and knows only the test's names and function. */
static void enter_case(void) {
    criterion_internal_test_setup();
    criterion_internal_test_main(strchr(criterion_current_test->name, '/') ? run_named_case
                                                                           : explain_absence);
    criterion_internal_test_teardown();
}

typedef struct registration {
    struct registration *earlier;
    struct criterion_test test;
    struct criterion_test_extra_data data;
    char identifier[256];
} registration;

static registration *registrations;

static void add_test(struct criterion_test_set *tests, const char *device, const char *name) {
    registration *added = malloc(sizeof *added);
    if (!added)
        abort();
    *added = (registration){registrations,
                            {name, device, enter_case, &added->data},
                            {.identifier_ = added->identifier, .file_ = __FILE__}};
    snprintf(added->identifier, sizeof added->identifier, "%s/%s", device, name);
    registrations = added;
    criterion_register_test(tests, &added->test);
}

static void add_device(struct criterion_test_set *tests, const anys_device *device) {
    for (size_t i = 0; suite_case_at(i); i++)
        add_test(tests, anys_device_name(device), suite_case_at(i)->name);
}

/* `name` is a backend's or a device's. */
static void add_named(struct criterion_test_set *tests, const char *name) {
    anys_device *device;
    if (anys_device_get(name, &device) != ANYS_OK) {
        add_test(tests, name, "has_a_device");
    } else if (strchr(name, ':')) {
        add_device(tests, device);
    } else {
        anys_backend *backend = anys_device_backend(device);
        for (uint32_t i = 0; anys_backend_device(backend, i, &device) == ANYS_OK; i++)
            add_device(tests, device);
    }
}

/* Criterion itself names skipped tests only when verbose, and counts them nowhere. */
ReportHook(POST_ALL)(struct criterion_global_stats *stats) {
    for (const struct criterion_suite_stats *suite = stats->suites; suite; suite = suite->next)
        for (const struct criterion_test_stats *test = suite->tests; test; test = test->next)
            if (test->test_status == CR_STATUS_SKIPPED && test->message)
                fprintf(stderr, "skipped %s/%s: %s\n", test->test->category, test->test->name,
                        test->message);
}

int main(int argc, char **argv) {
    struct criterion_test_set *tests = criterion_initialize();
    const char *wanted = setting("ANYS_TEST_BACKEND");
    anys_backend *backend;
    if (wanted)
        add_named(tests, wanted);
    for (uint32_t i = 0; !wanted && anys_backend_at(i, &backend) == ANYS_OK; i++)
        add_named(tests, anys_backend_name(backend));

    bool passed = !criterion_handle_args(argc, argv, true) || criterion_run_all_tests(tests);
    criterion_finalize(tests);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
