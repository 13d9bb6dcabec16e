/* What every backend must do, as cases over the public API. They need no test framework, and any
 * number of them can run in one process, one after another. */
#ifndef ANYS_CONFORMANCE_H
#define ANYS_CONFORMANCE_H

#include <anystream/anystream.h>

#include <stdbool.h>

typedef struct conformance_case {
    const char *name; /* "topic/what_it_shows" */
    void (*run)(anys_device *device);
    uint64_t capabilities; /* it is skipped on a device that lacks one */
    bool slow;             /* left out of a quick self-test */
} conformance_case;

typedef struct conformance_settings {
    const char *module_folder; /* holds BACKEND.module; without one, kernel cases are skipped */
    uint64_t timeout_ns;       /* for one case */
    const char *partner;       /* a program that runs conformance_partner; without one, cases of two
                                  processes are skipped */
} conformance_settings;

typedef enum conformance_outcome {
    CONFORMANCE_PASSED,
    CONFORMANCE_SKIPPED,
    CONFORMANCE_FAILED,
    CONFORMANCE_STUCK /* failed, and its thread is left behind: run no more cases on the device */
} conformance_outcome;

typedef struct conformance_result {
    conformance_outcome outcome;
    char reason[2048]; /* "" if it passed */
} conformance_result;

/* NULL past the last one. */
const conformance_case *conformance_case_at(size_t index);

/* Runs a case on a thread of its own. Returns within twice the timeout, whatever the device does.
 */
conformance_result conformance_run(const conformance_case *which, anys_device *device,
                                   const conformance_settings *settings);

/* The main function of the program that cases start as their second process. */
int conformance_partner(int argc, char **argv);

#endif
