/* A stand-in for the HSA runtime, on which AMD's unmodified libamdhip64 runs with no GPU.
 *
 * Each hardware queue is a thread that takes packets in order. No GPU instruction runs: the
 * runtime's own kernels are modelled by name, and any other kernel is taken from a module for the
 * CPU backend. Caches, priorities and faults are not modelled.
 *
 *   HSA_STAND_IN_GPUS     how many gfx90a devices there are; 2 if unset
 *   HSA_STAND_IN_KERNELS  the path of that CPU module
 *   HSA_STAND_IN_LAGS     if set, signal handlers run late and exit lingers */
#ifndef ANYS_TESTS_HIP_HSA_STAND_IN_H
#define ANYS_TESTS_HIP_HSA_STAND_IN_H

#include "support/clock.h"
#include "support/macros.h"

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* An agent's handle. */
enum {
    HOST_AGENT = 1,
    FIRST_GPU_AGENT,
    MAX_AGENTS = FIRST_GPU_AGENT + 8
};

#define POOL_BYTES (UINT64_C(4) << 30)

/* Devices see registered memory at another address each, and ROCm 5 relies on that. Here the top
 * byte differs. */
#define ALIAS_SHIFT 56

static inline char *host_address(const void *address) {
    return (char *)((uintptr_t)address & ((UINT64_C(1) << ALIAS_SHIFT) - 1));
}

/* Ends an ..._get_info function, whose result goes to `value`. */
#define ANSWER(type, ...)                                  \
    do {                                                   \
        memcpy(value, &(type){__VA_ARGS__}, sizeof(type)); \
        return HSA_STATUS_SUCCESS;                         \
    } while (0)

__attribute__((noreturn, format(printf, 1, 2))) void give_up(const char *format, ...);
void *zeroed(size_t bytes);
pthread_t start_thread(void *(*run)(void *), void *user);

/* Counts a queue or an allocation towards hsa_stand_in_uses. */
void note_use(hsa_agent_t agent);
uint64_t free_bytes_of(hsa_agent_t agent);

/* Blocks until the signal's value, masked, meets the condition. */
void signal_await(hsa_signal_t signal, hsa_signal_condition_t condition, hsa_signal_value_t value,
                  hsa_signal_value_t mask);
/* Stamps and decrements a completion signal, unless that is 0. */
void signal_complete(hsa_signal_t signal, uint64_t started);

/* Each is one thread, which calls handlers one at a time. */
typedef enum {
    WATCHER_OF_HANDLERS,
    WATCHER_OF_COPIES,
    WATCHERS
} watcher_id;

void signal_watch(watcher_id id, hsa_signal_t signal, hsa_signal_condition_t condition,
                  hsa_signal_value_t value, hsa_amd_signal_handler handler, void *user);

void kernel_run(const hsa_kernel_dispatch_packet_t *packet);

/* `arguments` holds the address of each value. */
typedef void blit_kernel(const void *const *arguments);

/* NULL for a kernel that is not the runtime's, or not modelled. */
blit_kernel *blit_find(const char *name, int64_t parameter_count);

#endif
