/* Many threads do random work across the API, and check its data and its order. Between rounds,
 * memory and native objects are counted, and after the first third of the run they must stay flat.
 */
#include "conformance/fixtures.h"
#include "tests/soak/census.h"
#include "tests/soak/pools.h"
#include "tests/soak/round.h"
#include "tests/support/paths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define USAGE                                                                            \
    "usage: soak DEVICE SECONDS [THREADS]\n\n"                                           \
    "THREADS is 16 by default. ANYS_TEST_SEED chooses the work, and ANYS_TEST_MODULES\n" \
    "names the folder of the test kernels if that is not the build's own.\n"

#define ROUND_TIMEOUT_NS (120 * ANYS_SECOND)
#define MAX_THREADS 1024
#define REPORTS 12
/* However slow the machine, some rounds warm up and some are judged. */
#define MIN_ROUNDS 2

static anys_device *soaked;
static conformance_settings settings = {.timeout_ns = ROUND_TIMEOUT_NS};
static census latest;

static void run_or_exit(void (*run)(anys_device *)) {
    conformance_result result =
        conformance_run(&(conformance_case){"soak", run}, soaked, &settings);
    if (result.outcome == CONFORMANCE_SKIPPED)
        printf("in part: %s\n", result.reason);
    if (result.outcome >= CONFORMANCE_FAILED) {
        printf("FAILED: %s\n", result.reason);
        _Exit(EXIT_FAILURE);
    }
}

/* Releases leave their clean-up to the background, which a synchronize finishes. */
static void count_at_rest(anys_device *device) {
    EXPECT_OK(anys_device_synchronize(the_cpu()));
    EXPECT_OK(anys_device_synchronize(device));
    latest = take_census();
}

static double seconds_since(uint64_t start) {
    return (double)(anys_now() - start) / (double)ANYS_SECOND;
}

static void soak_until(uint64_t start, double seconds, double report_every) {
    double reported = seconds_since(start);
    for (int rounds = 0; rounds < MIN_ROUNDS || seconds_since(start) < seconds; rounds++) {
        if (seconds_since(start) >= reported + report_every)
            print_census(reported = seconds_since(start), &latest);
        run_or_exit(run_round);
        run_or_exit(count_at_rest);
    }
    print_census(seconds_since(start), &latest);
}

static void account_for_events(anys_device *device) {
    expect_events_pooled(device, soak_threads);
}

static bool soak(double seconds) {
    count_native_objects(soaked);
    run_or_exit(open_commons);
    print_census_heading();
    uint64_t start = anys_now();
    soak_until(start, seconds / 3, seconds / REPORTS);
    census warm = latest;
    puts("warm");
    soak_until(start, seconds, seconds / REPORTS);
    bool flat = stayed_flat(&warm, &latest, soak_threads);
    run_or_exit(close_commons);
    run_or_exit(count_at_rest);
    run_or_exit(account_for_events);
    print_work_done();
    return flat;
}

/* 0 unless all of `text` is a positive number. */
static double positive(const char *text) {
    char *end;
    double number = strtod(text, &end);
    return !*end && number > 0 ? number : 0;
}

int main(int argc, char **argv) {
    double seconds = argc > 2 ? positive(argv[2]) : 0;
    double threads = argc > 3 ? positive(argv[3]) : (double)soak_threads;
    if (argc > 4 || seconds == 0 || threads < 1 || threads > MAX_THREADS) {
        fputs(USAGE, stderr);
        return 2;
    }
    if (anys_device_get(argv[1], &soaked) != ANYS_OK) {
        fprintf(stderr, "%s\n", anys_last_error());
        return EXIT_FAILURE;
    }
    soak_threads = (size_t)threads;
    static char kernels[PATH_MAX];
    settings.module_folder = module_folder("../../conformance/kernels", kernels);
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%zu threads on %s: %s\n", soak_threads, anys_device_name(soaked),
           anys_backend_driver(anys_device_backend(soaked)));
    if (!soak(seconds))
        return EXIT_FAILURE;
    puts("passed");
    return EXIT_SUCCESS;
}
