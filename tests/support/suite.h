/* The main function of a suite whose cases run on every device, each in a process of its own.
 *
 *   ANYS_TEST_BACKEND  a backend, or one device as BACKEND:N. Only it is tested, and it is a
 *                      failure if it is missing.
 *   ANYS_TEST_MODULES  the folder of the test kernels; by default the build's own
 *
 * Tests are named DEVICE/TOPIC/CASE, for Criterion's --filter. */
#ifndef ANYS_TESTS_SUITE_H
#define ANYS_TESTS_SUITE_H

#include "conformance/conformance.h"

/* The program defines this. NULL past the last case. */
const conformance_case *suite_case_at(size_t index);

#endif
