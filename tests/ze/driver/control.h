/* A Level Zero driver for tests. A thread runs its commands, it refuses what Intel's driver
 * refuses, and it aborts on misuse that would corrupt a real one. It reads these at zeInit:
 *
 *   ZE_TEST_GENERATION  new      counter-based events, a default context, zeDeviceSynchronize, and
 *                                memory that is known in every context, as Intel's is, but
 *                                whose small blocks are freed without waiting (the default)
 *                       old      none of those
 *                       ancient  too old to keep a list in order
 *   ZE_TEST_CLOCK_BITS  the valid bits of its 19.2 MHz clock; by default 64 if new, else 36
 *   ZE_TEST_DEVICES     a letter each: d (Battlemage), i (integrated: Lunar Lake, whose lists share
 *                       a hardware queue), n (no GPU); by default "dd"
 *   ZE_TEST_KERNELS     a module of CPU kernels, which run in place of their SPIR-V namesakes
 */
#ifndef ANYS_TESTS_ZE_CONTROL_H
#define ANYS_TESTS_ZE_CONTROL_H

#include "backends/ze/api.h"

#include <stdbool.h>

#define ZE_TEST_TICKS_PER_SECOND UINT64_C(19200000)

/* zeDriverGetExtensionFunctionAddress gives one of these for the name "zeTestControl". */
typedef struct ze_test_control {
    /* Hangs the device: nothing more runs on it. */
    void (*lose)(ze_device_handle_t device);
    /* A paused list does not even look at the events that it waits for. */
    void (*pause)(ze_command_list_handle_t list, bool paused);
    /* Stops the clock at that reading, before masking. */
    void (*set_clock)(uint64_t ticks);
    size_t (*live_events)(void);
    /* How many threads are stuck in an append or another blocking call. */
    size_t (*blocked_threads)(void);
    /* How many buffers the list keeps for the patterns of its fills. */
    size_t (*patterns)(ze_command_list_handle_t list);
} ze_test_control;

#endif
