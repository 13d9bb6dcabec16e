/* A simulated clock for the calling thread, so that a test of time is exact on a busy machine. */
#ifndef ANYS_TESTS_REPORTS_CLOCK_H
#define ANYS_TESTS_REPORTS_CLOCK_H

#include <stdint.h>

typedef struct simulated_clock {
    uint64_t now_ns;     /* 0 while the real clock is in use */
    uint64_t reading_ns; /* how long a look at the clock takes */
    uint64_t asleep_ns, sleeps;
} simulated_clock;

extern _Thread_local simulated_clock simulated;

#endif
