/* Random programs of streams and events, checked against a model. ANYS_TEST_SEED chooses them. */
#define TOPIC "model"
#include "tests/support/steps.h"
#include "tests/support/suite.h"

#define THREADS 12 /* that take turns running a program */

/* Programs that run at once have their own objects, but share the device's pools and threads. */
static void run_programs(anys_device *device, anys_device *other, size_t count, uint64_t variant) {
    program *programs = new_scratch(count * sizeof *programs);
    task **turns = new_scratch(count * sizeof(task *));
    uint64_t seed = chosen_seed();
    for (size_t i = 0; i < count; i++)
        start_program(&programs[i], device, other, seed * 1000 + variant * count + i, count == 1);
    for (int turn = 0; turn < THREADS; turn++) {
        for (size_t i = 0; i < count; i++)
            turns[i] = start_task(take_turn, &programs[i]);
        for (size_t i = 0; i < count; i++)
            finish_task(turns[i]);
    }
    for (size_t i = 0; i < count; i++)
        drain(&programs[i]);
}

static void one_program_at_a_time(anys_device *device) {
    for (uint64_t variant = 0; variant < 8; variant++)
        run_programs(device, device, 1, variant);
}

static void four_programs_at_once(anys_device *device) {
    for (uint64_t variant = 2; variant < 5; variant++)
        run_programs(device, device, 4, variant);
}

static void half_of_the_streams_on_the_cpu(anys_device *device) {
    for (uint64_t variant = 20; variant < 24; variant++)
        run_programs(device, the_cpu(), 1, variant);
    run_programs(device, the_cpu(), 4, 6);
}

const conformance_case *suite_case_at(size_t index) {
    static const conformance_case cases[] = {
        {CASE(one_program_at_a_time)},
        {CASE(four_programs_at_once)},
        {CASE(half_of_the_streams_on_the_cpu), .capabilities = ANYS_CAPABILITY_HOLDS}};
    return index < ANYS_COUNT(cases) ? &cases[index] : NULL;
}
