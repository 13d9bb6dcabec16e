/* The host's monotonic clock. */
#ifndef ANYS_SUPPORT_CLOCK_H
#define ANYS_SUPPORT_CLOCK_H

#include <stdint.h>
#include <time.h>

#define ANYS_MICROSECOND UINT64_C(1000)
#define ANYS_MILLISECOND UINT64_C(1000000)
#define ANYS_SECOND UINT64_C(1000000000)

static inline uint64_t anys_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * ANYS_SECOND + (uint64_t)now.tv_nsec;
}

static inline struct timespec anys_timespec(uint64_t ns) {
    return (struct timespec){.tv_sec = (time_t)(ns / ANYS_SECOND),
                             .tv_nsec = (long)(ns % ANYS_SECOND)};
}

#endif
