/* The cases that are swept: the conformance suite, and then what that cannot do portably. */
#ifndef ANYS_TESTS_FAULTS_CASES_H
#define ANYS_TESTS_FAULTS_CASES_H

#include "conformance/conformance.h"

/* NULL past the last one. */
const conformance_case *swept_case_at(size_t index);

/* The path of a new file that ends with the process. It is valid until the next call. */
const char *scratch_file(void);

#endif
