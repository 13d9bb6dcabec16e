/* What cases are built from. The case owns each object, and releases it at its end. */
#ifndef ANYS_CONFORMANCE_FIXTURES_H
#define ANYS_CONFORMANCE_FIXTURES_H

#include "conformance/trial.h"
#include "support/clock.h"
#include "support/macros.h"

/* Failures for host functions to return, which no wait gives by itself. */
#define FIRST_FAILURE ANYS_ERROR_NOT_FOUND
#define SECOND_FAILURE ANYS_ERROR_BAD_MODULE

bool is_cpu(const anys_device *device);
bool has_capability(anys_device *device, uint64_t capability);

/* Another device of the same backend, or a skip. */
anys_device *peer_of(anys_device *device);

/* The other backend of a case that needs two. */
anys_device *the_cpu(void);

anys_stream *own_stream(anys_stream *stream);
anys_stream *new_stream(anys_device *device);
anys_stream *new_stream_with(anys_device *device, const char *label, int64_t priority);
anys_stream *wrapped_stream(anys_device *device, void *native);
anys_stream *current_stream(anys_device *device);
void *handle_of(anys_stream *stream);

anys_event *own_event(anys_event *event);
anys_event *new_event(anys_device *device, uint32_t flags);
anys_event *recorded_event(anys_stream *stream, uint32_t flags);

/* Gives up a stream, an event, a module or scratch memory before the case ends. */
void release_now(const void *object);

/* Zeroed by the device, whose first fill may load a kernel and so must not be behind a gate. */
void *new_memory(anys_device *device, uint32_t kind, size_t bytes);

/* Waits for the stream, and checks device memory through a copy. */
void expect_words(anys_stream *stream, const uint32_t *words, size_t count, uint32_t value);
void queue_fill(anys_stream *stream, uint32_t *words, size_t count, uint32_t value);

/* The file of the backend's test kernels, or a skip. */
const char *module_path(const anys_device *device);
anys_module *own_module(anys_module *module);
anys_module *new_module(anys_device *device);
anys_kernel *kernel_of(anys_module *module, const char *name);

/* Launches add_value. */
void queue_add(anys_stream *stream, anys_kernel *add, uint32_t *words, uint32_t count,
               uint32_t value);

/* A host function that notes its runs. */
typedef struct witness {
    anys_status result; /* to return */
    _Atomic anys_status given;
    atomic_int runs;
} witness;

witness *queue_witness(anys_stream *stream, anys_status result);

/* Queues a host function that returns anys_fail(FIRST_FAILURE, FAILURE_WORDS). */
#define FAILURE_WORDS "100%s of the shard is missing"
void queue_failure(anys_stream *stream);

/* A gate is a blocked host function. On a GPU it can hold up every other stream too, and frees,
 * module loads, first launches, pageable or host-to-host copies and a long queue block their caller
 * behind it. So a portable case waits only for work that is ahead of all closed gates. */
typedef struct gate gate;
gate *close_gate(anys_stream *stream);
void open_gate(gate *closed);

/* A gate on no stream, for one callback to block at. */
gate *new_gate(void);
void pass_gate(gate *closed);
bool is_reached(const gate *closed);

/* For a case that needs one stream to pass another that is behind a gate. */
void require_independent_streams(const anys_device *device);

/* Gives the work time to get past a gate, which it must not. */
#define HELD_NS (2 * ANYS_MILLISECOND)
#define EXPECT_STREAM_HELD(stream)                                                      \
    (EXPECT_STATUS(anys_stream_synchronize_for((stream), HELD_NS), ANYS_ERROR_TIMEOUT), \
     EXPECT_STATUS(anys_stream_query(stream), ANYS_PENDING))
#define EXPECT_EVENT_HELD(event)                                                      \
    (EXPECT_STATUS(anys_event_synchronize_for((event), HELD_NS), ANYS_ERROR_TIMEOUT), \
     EXPECT_STATUS(anys_event_query(event), ANYS_PENDING))

/* Checks that `call`, on another thread, returns only after the gate has opened. Opens it. */
void expect_blocked_until_open(gate *closed, void (*call)(void *user), void *user);

/* Checks that the wait in `call` ends with the work that came before it. `queue` runs twice, each
 * time behind a new gate on `stream`: before the wait begins, and during it. */
void expect_wait_ignores_later_work(anys_stream *stream, void (*queue)(void *user),
                                    void (*call)(void *user), void *user);

/* Runs `run` on several threads at once, and finishes them. */
void run_on_threads(size_t count, void (*run)(void *user), void *user);

void sleep_for(uint64_t ns);

/* Waits for what another thread brings about. */
#define GLANCE_NS (50 * ANYS_MICROSECOND)
#define AWAIT(condition)               \
    while (CHECKPOINT(), !(condition)) \
    sleep_for(GLANCE_NS)

#endif
