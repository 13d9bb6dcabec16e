/* One case in a process of its own, with at most one point made to fail. */
#ifndef ANYS_TESTS_FAULTS_RUN_H
#define ANYS_TESTS_FAULTS_RUN_H

#include "tests/faults/point.h"

/* Fills in `outcome`, which must be zero up to its points. */
void run_plan(const plan *wanted, report *outcome);

#endif
