/* anystream check: the conformance cases on one device, as a report to paste into a bug report. */
#include "cli/command.h"
#include "cli/info.h"
#include "cli/progress.h"
#include "cli/values.h"
#include "examiner.h"
#include "support/clock.h"

#include <gnu/libc-version.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

typedef struct checkup {
    examiner exam;
    const char *only; /* what the cases' names must contain */
    bool slow_too;
    size_t chosen, passed, skipped, failed, begun;
} checkup;

static bool is_chosen(const checkup *check, const conformance_case *which) {
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): an option that needs a value has one
    return (check->slow_too || !which->slow) && strstr(which->name, check->only);
}

static int read_checkup(checkup *check, char **arguments) {
    static const struct option options[] = {
        {"all", no_argument, .val = 'a'},
        {"only", required_argument, .val = 'o'},
        {"timeout", required_argument, .val = 't'},
        {0},
    };
    for (int option; (option = next_option(&check_command, arguments, options));) {
        const char *problem;
        if (option == BAD_OPTION)
            return EXIT_USAGE;
        if (option == OPERAND && check->exam.device)
            return usage_error(&check_command, "check takes one device, so not \"%s\"", optarg);
        if (option == 't' && (problem = parse_duration(optarg, &check->exam.timeout_ns)))
            return usage_error(&check_command, "--timeout \"%s\" %s", optarg, problem);
        if (option == OPERAND)
            check->exam.device = optarg;
        if (option == 'o')
            check->only = optarg;
        check->slow_too |= option == 'a';
    }
    for (size_t i = 0; conformance_case_at(i); i++)
        check->chosen += is_chosen(check, conformance_case_at(i));
    if (!check->chosen)
        return usage_error(&check_command, "no %scase has \"%s\" in its name",
                           check->slow_too ? "" : "quick ", check->only);
    return EXIT_SUCCESS;
}

static void print_system(void) {
    struct utsname system;
    uname(&system);
    printf("anystream %s\n%s %s %s, glibc %s\n", anys_version(), system.sysname, system.release,
           system.machine, gnu_get_libc_version());
}

/* Returns whether it did not fail. */
static bool note(checkup *check, const char *name, conformance_result result) {
    bool failed = result.outcome >= CONFORMANCE_FAILED;
    check->failed += failed;
    check->skipped += result.outcome == CONFORMANCE_SKIPPED;
    if (result.outcome != CONFORMANCE_PASSED) {
        progress_clear();
        printf("%s %s: %s\n", failed ? "FAILED " : "skipped", name, result.reason);
        fflush(stdout);
    }
    return !failed;
}

static void run_cases(checkup *check) {
    const conformance_case *which;
    for (size_t i = 0; (which = conformance_case_at(i)); i++) {
        if (!is_chosen(check, which))
            continue;
        if (!check->exam.child &&
            !note(check, "opening the device again", examiner_start(&check->exam)))
            return;
        progress_show("%zu of %zu: %s", ++check->begun, check->chosen, which->name);
        conformance_result result = examiner_run(&check->exam, which);
        check->passed += result.outcome == CONFORMANCE_PASSED;
        note(check, which->name, result);
    }
    if (check->exam.child)
        note(check, "exiting", examiner_finish(&check->exam));
}

static int run_check(char **arguments) {
    checkup check = {{.timeout_ns = 10 * ANYS_SECOND, .opened = print_device_info}, .only = ""};
    if (read_checkup(&check, arguments) != EXIT_SUCCESS)
        return EXIT_USAGE;
    uint64_t start = anys_now();
    print_system();
    conformance_result opening = examiner_start(&check.exam);
    check.exam.opened = NULL;
    putchar('\n');
    fflush(stdout);
    if (note(&check, "opening the device", opening))
        run_cases(&check);

    progress_clear();
    printf("%s%zu passed, %zu failed, %zu skipped", check.failed + check.skipped ? "\n" : "",
           check.passed, check.failed, check.skipped);
    if (check.begun < check.chosen)
        printf(", %zu not run", check.chosen - check.begun);
    printf(" in %.1f s\n", (double)(anys_now() - start) / 1e9);
    return check.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const command check_command = {
    .name = "check",
    .synopsis = "[DEVICE] [OPTIONS]",
    .summary = "Test a device, and print a report to paste into a bug report",
    .options = "  --all           Also run the slow cases\n"
               "  --only TEXT     Run only the cases whose names contain this, such as event/\n"
               "  --timeout TIME  Fail a case that takes longer; default 10s\n",
    .run = run_check,
};
