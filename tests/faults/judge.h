/* Whether a run went as it should. */
#ifndef ANYS_TESTS_FAULTS_JUDGE_H
#define ANYS_TESTS_FAULTS_JUDGE_H

#include "tests/faults/point.h"

/* `status` is from waitpid. Prints what is wrong, if anything. */
bool judge(const plan *wanted, const report *outcome, int status);

/* "malloc < create < anys_port_create". Valid until the next call. */
const char *describe_point(const point *place);

#endif
