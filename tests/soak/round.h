/* A soak as three cases: one to set up, a round to repeat, and one to clean up. */
#ifndef ANYS_TESTS_SOAK_ROUND_H
#define ANYS_TESTS_SOAK_ROUND_H

#include "conformance/conformance.h"

extern size_t soak_threads;

void open_commons(anys_device *device);

/* New threads do a fixed amount of random work. */
void run_round(anys_device *device);

void close_commons(anys_device *device);

void print_work_done(void);

#endif
