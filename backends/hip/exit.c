/* HSA's thread retires HIP's finished commands, some time after a wait has seen them end. HIP 6
 * crashes if that goes on while exit destroys its objects. A program with compiled-in kernels
 * synchronizes first, through HIP's own exit code; for others we let that thread catch up. */
#include "backends/hip/runtime.h"

#include <stdlib.h>
#include <unistd.h>

/* The thread may be in a host function that never returns. */
#define PATIENCE_NS (250 * ANYS_MILLISECOND)

/* HSA runs a function after a pass over its handlers, but that leaves out the newest ones. */
#define PASSES 2

static pid_t process;
static atomic_int passes;

static void note_pass(void *unused) {
    passes++;
}

static void let_hsa_catch_up(void) {
    if (getpid() != process)
        return;
    uint64_t start = anys_now();
    for (int pass = 0; pass < PASSES && passes == pass; pass++) {
        if (runtime.hsa_amd_async_function(note_pass, NULL))
            return;
        while (passes == pass && anys_now() - start < PATIENCE_NS)
            anys_back_off(start);
    }
}

void hip_watch_exit(void) {
    process = getpid();
    if (runtime.hsa_amd_async_function)
        atexit(let_hsa_catch_up);
}
