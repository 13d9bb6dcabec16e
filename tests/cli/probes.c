/* CPU kernels that let a script see what `anystream time` does. */
#include "tests/support/asleep.h"

#include <anystream/cpu_kernel.h>

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define ARGUMENT(type, index) (*(type const *)arguments[index])

/* Prints its first launch. The buffer must have 1024 bytes. */
ANYS_CPU_KERNEL(show) {
    static _Atomic int calls;
    if (calls++)
        return;
    int zeros = 0;
    for (int i = 0; i < 1024; i++)
        zeros += ARGUMENT(char *, 0)[i] == 0;
    fprintf(stderr, "grid %u %u %u block %u %u %u shared %u zeros %d: %d %u %d %" PRIu64 " %g %g\n",
            block->grid[0], block->grid[1], block->grid[2], block->threads[0], block->threads[1],
            block->threads[2], block->shared_bytes, zeros, ARGUMENT(int8_t, 1),
            ARGUMENT(uint16_t, 2), ARGUMENT(int32_t, 3), ARGUMENT(uint64_t, 4), ARGUMENT(float, 5),
            ARGUMENT(double, 6));
}

/* Ctrl-C comes during a launch that never ends. */
ANYS_CPU_KERNEL(interrupt) {
    await_others_asleep();
    kill(getpid(), SIGINT);
    for (;;)
        pause();
}

/* Each launch takes a millisecond longer than the one before. */
ANYS_CPU_KERNEL(slow_down) {
    static useconds_t us;
    usleep(us += 1000);
}

ANYS_CPU_KERNEL(crash) {
    *ARGUMENT(volatile int *, 0) = 1;
}
