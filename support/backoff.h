/* How to pass the time between two looks at something: spin, then yield, then nap. */
#ifndef ANYS_SUPPORT_BACKOFF_H
#define ANYS_SUPPORT_BACKOFF_H

#include "support/clock.h"
#include "support/macros.h"

#include <sched.h>

/* Polling for this long keeps the kernel's timer slack, about 50 us, a small share of any wait. */
#define ANYS_POLL_NS (2 * ANYS_MILLISECOND)
#define ANYS_BRIEF_POLL_NS (50 * ANYS_MICROSECOND)

static inline void anys_relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* Yields soon, because the thread that we wait for may need this core. */
static inline void anys_spin(uint64_t waited_ns) {
    if (waited_ns < 2 * ANYS_MICROSECOND)
        anys_relax();
    else
        sched_yield();
}

/* Naps grow with the wait, so that oversleeping stays under 2% of it. Waking costs up to 30 us in a
 * virtual machine, so shorter ones would take over 2% of a core. */
static inline uint64_t anys_nap_ns(uint64_t waited_ns) {
    return anys_min(5 * ANYS_MICROSECOND + waited_ns / 64, 4 * ANYS_MILLISECOND);
}

static inline void anys_nap(uint64_t waited_ns, uint64_t at_most_ns) {
    struct timespec nap = anys_timespec(anys_min(anys_nap_ns(waited_ns), at_most_ns));
    nanosleep(&nap, NULL);
}

/* One step of a wait for another thread of ours, begun at `start`. */
static inline void anys_back_off(uint64_t start) {
    uint64_t waited = anys_now() - start;
    if (waited < ANYS_BRIEF_POLL_NS)
        anys_spin(waited);
    else
        anys_nap(waited, UINT64_MAX);
}

#endif
