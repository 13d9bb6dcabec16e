/* Choosing and loading the driver. */
#include "tests/cuda/rig.h"
#include "tests/support/paths.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SYSTEM_DRIVER "libcuda.so.1"
#define STAND_IN "stand_in/libcuda.so.1"
#define HANG_SECONDS 20
#define EXIT_SKIPPED 77

/* A step apart, so that cuda.h's macros add their version suffix first. */
#define TEXT(name) #name

struct driver_calls cu;
static __typeof__(stand_in_count) *count;

const char *beside_executable(const char *path) {
    static char joined[PATH_MAX];
    return beside_program(path, joined);
}

static void bind(void *library, const char *name, void *pointer) {
    void *address = dlsym(library, name);
    memcpy(pointer, &address, sizeof address);
}

static bool try_driver(const char *path) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return false;
#define BIND(name) bind(library, TEXT(name), &cu.name);
    DRIVER_CALLS(BIND)
    BIND(cuCtxCreate_v2)
#undef BIND
    bind(library, "stand_in_count", &count);
    return true;
}

void load_driver(const char *path) {
    alarm(HANG_SECONDS);
    cr_assert(try_driver(path), "cannot load %s", path);
}

void load_stand_in(void) {
    load_driver(beside_executable(STAND_IN));
}

const char *chosen_driver(void) {
    return getenv("ANYS_TEST_STAND_IN") ? beside_executable(STAND_IN) : SYSTEM_DRIVER;
}

void load_chosen_driver(void) {
    load_driver(chosen_driver());
}

bool on_stand_in(void) {
    return count;
}

stand_in_counts driver_counts(void) {
    if (!on_stand_in())
        cr_skip_test("only the stand-in driver can count its objects and calls");
    return count();
}

size_t calls_by_other_threads(void) {
    stand_in_counts now = count ? count() : (stand_in_counts){0};
    return now.calls - now.calls_here;
}

int main(int argc, char **argv) {
    if (!try_driver(chosen_driver()) || cu.cuInit(0) != CUDA_SUCCESS) {
        printf("Skipped: %s is missing or has no GPU.\n", chosen_driver());
        return getenv("ANYS_TEST_STAND_IN") ? EXIT_FAILURE : EXIT_SKIPPED;
    }
    if (on_stand_in() && !getenv("ANYS_TEST_STAND_IN")) {
        fprintf(stderr, "The stand-in is on the library path, and hides the system's driver.\n");
        return EXIT_FAILURE;
    }
    fprintf(stderr, "Driver: %s\n", on_stand_in() ? "the stand-in" : "the system's");
    struct criterion_test_set *tests = criterion_initialize();
    bool passed = !criterion_handle_args(argc, argv, true) || criterion_run_all_tests(tests);
    criterion_finalize(tests);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
