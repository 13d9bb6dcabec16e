#include "tests/reports/clock.h"

#include "support/clock.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

_Thread_local simulated_clock simulated;

static uint64_t ns_of(const struct timespec *time) {
    return (uint64_t)time->tv_sec * ANYS_SECOND + (uint64_t)time->tv_nsec;
}

static void sleep_for(uint64_t ns) {
    simulated.now_ns += ns;
    simulated.asleep_ns += ns;
    simulated.sleeps++;
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    if (!simulated.now_ns)
        return (int)syscall(SYS_clock_gettime, clock, now);
    *now = anys_timespec(simulated.now_ns += simulated.reading_ns);
    return 0;
}

int sched_yield(void) {
    return simulated.now_ns ? 0 : (int)syscall(SYS_sched_yield);
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    if (!simulated.now_ns)
        return (int)syscall(SYS_nanosleep, time, left);
    sleep_for(ns_of(time));
    return 0;
}

/* On the real clock it returns at once, as a condition variable may. */
int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                           const struct timespec *until) {
    if (!simulated.now_ns)
        return 0;
    sleep_for(ns_of(until) > simulated.now_ns ? ns_of(until) - simulated.now_ns : 0);
    return ETIMEDOUT;
}
