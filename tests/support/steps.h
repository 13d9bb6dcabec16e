/* Running a program at random, with each answer checked against its model. */
#ifndef ANYS_TESTS_STEPS_H
#define ANYS_TESTS_STEPS_H

#include "tests/support/program.h"

/* $ANYS_TEST_SEED, or 1. A failure of the case then names it. */
uint64_t chosen_seed(void);

/* Makes the program's streams and events. It is `alone` if nothing else uses the device. */
void start_program(program *self, anys_device *device, anys_device *other, uint64_t seed,
                   bool alone);

/* Some steps of the program at `user`. They may leave gates closed, which `drain` opens. */
void take_turn(void *user);

#endif
