/* Where a test program finds the files that were built with it. */
#ifndef ANYS_TESTS_PATHS_H
#define ANYS_TESTS_PATHS_H

#include <err.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* Returns `path`. */
static inline const char *beside_program(const char *name, char path[PATH_MAX]) {
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program) ||
        snprintf(path, PATH_MAX, "%s/%s", dirname(program), name) >= PATH_MAX)
        errx(EXIT_FAILURE, "cannot find %s beside this program", name);
    return path;
}

/* The folder of the test kernels: $ANYS_TEST_MODULES, or else `built`, beside the program. */
static inline const char *module_folder(const char *built, char path[PATH_MAX]) {
    const char *chosen = getenv("ANYS_TEST_MODULES");
    return chosen && *chosen ? chosen : beside_program(built, path);
}

#endif
