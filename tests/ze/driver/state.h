/* The test driver's objects. One mutex guards them all, and nothing holds it while it blocks. */
#ifndef ANYS_TESTS_ZE_STATE_H
#define ANYS_TESTS_ZE_STATE_H

#include "backends/ze/spirv.h"
#include "support/macros.h"
#include "tests/ze/driver/control.h"

#include <anystream/cpu_kernel.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEVICES 4
#define MAX_ARGUMENTS 8
#define MAX_ARGUMENT_BYTES 32
#define DEVICE_BYTES ((size_t)1 << 30)
#define LOCAL_BYTES 65536
#define GROUP_THREADS 1024

typedef enum generation {
    ANCIENT,
    OLD,
    NEW
} generation;

struct _ze_device_handle_t {
    char letter;
    bool lost;
    size_t allocated;
};

struct _ze_context_handle_t {
    char unused;
};

typedef struct driver_state {
    generation generation;
    uint32_t clock_bits, device_count;
    struct _ze_device_handle_t devices[MAX_DEVICES];
    ze_context_handle_t default_context;
    bool clock_stopped;
    uint64_t stopped_at;
    size_t live_events, blocked_threads;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} driver_state;

extern driver_state state;

void read_settings(void);

/* Holds the mutex until the end of the block. */
#define LOCKED \
    __attribute__((cleanup(unlock_state), unused)) int locked = pthread_mutex_lock(&state.mutex)
void unlock_state(int *unused);

/* Sleeps until something has changed. */
void block(void);

#define REQUIRE(condition, misuse) ((condition) ? (void)0 : abort_on(__func__, misuse))
_Noreturn void abort_on(const char *call, const char *misuse);

#define REFUSE_IF(condition, result)         \
    do {                                     \
        if (condition)                       \
            return ZE_RESULT_ERROR_##result; \
    } while (0)
#define ONLY_IF_NEW() REFUSE_IF(state.generation != NEW, UNSUPPORTED_FEATURE)

/* Zeroed. As with Intel's objects, the word before it tells its class. */
typedef enum object_class {
    PLAIN = 1,
    QUEUE,
    LIST,
    POOL,
    EVENT,
    MODULE,
    KERNEL
} object_class;
void *new_object(object_class class, size_t bytes);
void free_object(void *object);
bool has_class(const void *object, object_class class);

/* What a command sets and a wait reads. A pooled event has one for life; a counter-based event gets
 * a new one from each signal. */
typedef struct flag {
    size_t refs, queued_uses;
    bool set;
} flag;

flag *retain_flag(flag *kept);
void release_flag(flag *dropped);

struct _ze_event_pool_handle_t {
    ze_context_handle_t context;
    ze_device_handle_t device;
    uint32_t size, events;
    bool counter_based;
};

struct _ze_event_handle_t {
    ze_context_handle_t context;
    ze_device_handle_t device;
    ze_event_pool_handle_t pool;
    flag *flag;                   /* NULL until a counter-based one is signalled */
    ze_event_scope_flags_t scope; /* of its signal */
    bool counter_based, signalled_by_list;
};

typedef struct allocation {
    char *start;
    size_t bytes, queued_uses;
    ze_context_handle_t context; /* NULL if imported */
    ze_device_handle_t device;   /* NULL if host memory */
} allocation;

/* The allocation that the context knows at that address, or NULL. */
allocation *find_allocation(ze_context_handle_t context, const void *pointer);
bool is_device_memory(const void *pointer);

typedef struct launch {
    anys_cpu_kernel *function;
    anys_cpu_block block;
    _Alignas(max_align_t) char values[MAX_ARGUMENTS][MAX_ARGUMENT_BYTES];
} launch;

typedef struct command {
    struct command *next;
    uint64_t serial;
    void (*run)(const struct command *command); /* without the mutex; optional */
    flag *wait, *signal;
    size_t *uses[MAX_ARGUMENTS + 1]; /* the counts of what must outlive it */
    void *to;
    const void *from;
    size_t bytes, pattern_bytes;
    char pattern[16];
    launch *launch; /* owned */
} command;

struct _ze_command_list_handle_t {
    ze_context_handle_t context;
    ze_device_handle_t device;
    ze_command_queue_desc_t made_as;
    bool immediate, paused, appending;
    size_t patterns;
    command *first, *last;
    ze_command_list_handle_t next_busy;
};

/* Called with the mutex held, as are the rest. */
ze_result_t append(ze_command_list_handle_t list, command queued, ze_event_handle_t signal,
                   uint32_t wait_count, ze_event_handle_t *waits);
void submit(ze_command_list_handle_t list, command queued);
ze_result_t await_list(ze_command_list_handle_t list);
ze_result_t await_device(ze_device_handle_t device);
void abandon(ze_command_list_handle_t list);

ze_result_t import_pointer(ze_driver_handle_t driver, void *pointer, size_t bytes);
ze_result_t release_pointer(ze_driver_handle_t driver, void *pointer);

#endif
