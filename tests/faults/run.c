#include "tests/faults/run.h"

#include "conformance/fixtures.h"
#include "tests/faults/cases.h"
#include "tests/faults/host.h"
#include "tests/faults/inject.h"
#include "tests/faults/ledger.h"
#include "tests/faults/product.h"
#include "tests/support/paths.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_bool case_over;

/* A job that was refused a thread gets one at the program's next wait, and some cases only spin. */
static void *wait_now_and_then(void *device) {
    for (; !case_over; sleep_for(ANYS_MILLISECOND)) {
        anys_event *never;
        if (inject_has_starved_threads() &&
            anys_event_create_manual(device, ANYS_FOREVER, &never) == ANYS_OK) {
            anys_event_synchronize_for(never, 0);
            anys_event_release(never);
        }
    }
    return NULL;
}

static conformance_result run_case(anys_device *device) {
    static char kernels[PATH_MAX], partner[PATH_MAX];
    conformance_settings settings = {module_folder("../../conformance/kernels", kernels),
                                     the_plan->patience_s * ANYS_SECOND,
                                     beside_program("../conformance-partner", partner)};
    return conformance_run(swept_case_at(the_plan->case_index), device, &settings);
}

static bool is_at_rest(void) {
    return !host_live_threads() && !host_open_descriptors();
}

static bool has_no_leak(void) {
    return !ledger_find_leak().maker;
}

static bool comes_true(bool (*condition)(void), uint64_t within_ns) {
    for (uint64_t start = anys_now(); !condition(); sleep_for(ANYS_MILLISECOND))
        if (anys_now() - start > within_ns)
            return false;
    return true;
}

/* Pointers in the hands of a thread that is just ending cannot be seen, so a leak is one that
 * stays. */
static void check_balance(void) {
    host_hurry();
    if (!comes_true(is_at_rest, the_plan->patience_s * ANYS_SECOND)) {
        complain("%zu threads and %zu descriptors are left", host_live_threads(),
                 host_open_descriptors());
    } else if (!comes_true(has_no_leak, 3 * ANYS_SECOND)) {
        origin leaked = ledger_find_leak();
        the_report->leaked_at = leaked.site;
        if (leaked.maker)
            complain("it leaks a result of %s", leaked.maker);
    }
}

static void try_case(anys_device *device) {
    pthread_t waiter;
    if (pthread_create(&waiter, NULL, wait_now_and_then, device))
        abort();
    inject_enter(IN_CASE);
    the_report->result = run_case(device);
    if (anys_trace_stop() != ANYS_OK)
        complain("%s", anys_last_error());
    inject_enter(RESTING);
    if (the_report->result.outcome == CONFORMANCE_FAILED)
        the_report->again = run_case(device);
    case_over = true;
    pthread_join(waiter, NULL);
}

void run_plan(const plan *wanted, report *outcome) {
    the_plan = wanted;
    the_report = outcome;
    alarm(5 * wanted->patience_s);
    anys_device *device;
    if (wanted->traced)
        setenv("ANYS_TRACE", scratch_file(), true);
    inject_enter(OPENING);
    outcome->opened = anys_device_get(wanted->device, &device) == ANYS_OK;
    unsetenv("ANYS_TRACE");
    if (outcome->opened)
        try_case(device);
    else
        snprintf(outcome->result.reason, sizeof outcome->result.reason, "%s", anys_last_error());
    inject_enter(RESTING);
    if (outcome->result.outcome != CONFORMANCE_STUCK)
        check_balance();
    outcome->finished = true;
}
