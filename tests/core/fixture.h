/* What the core's tests share. Criterion gives each test a process of its own, so a test can set
 * the environment before its first call into the library. */
#ifndef ANYS_TESTS_CORE_FIXTURE_H
#define ANYS_TESTS_CORE_FIXTURE_H

#include "support/clock.h"
#include "support/macros.h"

#include <anystream/anystream.h>

#include <criterion/criterion.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

/* How long anything that must happen may take on a loaded machine. */
#define PATIENCE_NS (60 * ANYS_SECOND)

#define assert_status(expected, call) check_status(expected, call, "", #call, __LINE__)
#define assert_ok(call) assert_status(ANYS_OK, call)
/* Also checks that the message mentions `cause`. */
#define assert_fails(expected, cause, call) check_status(expected, call, cause, #call, __LINE__)
void check_status(anys_status expected, anys_status actual, const char *cause, const char *call,
                  int line);

#define assert_eventually(condition)                                       \
    for (uint64_t since = anys_now(); !(condition); nap(ANYS_MILLISECOND)) \
    cr_assert_lt(anys_now() - since, PATIENCE_NS, "still not so: " #condition)
void nap(uint64_t ns);

anys_device *device_named(const char *name);
anys_stream *new_stream(anys_device *device);
anys_event *recorded_event(anys_stream *stream, uint32_t flags);
anys_event *manual_event(anys_device *device, uint64_t timeout_ns);

/* Blocks a stream in a host function, and returns once that is running. The stream gets `outcome`.
 * The gate must live until the stream has passed it. */
typedef struct gate {
    sem_t reached, opened;
    anys_status outcome;
} gate;
void gate_block(gate *blocker, anys_stream *stream);
void gate_open(gate *blocker, anys_status outcome);

/* A host function that adds one to the atomic_int at `counter`. */
anys_status count_call(anys_status status, void *counter);
void count_notice(anys_status status, void *counter);

/* The bytes in use; 0 under a sanitizer, whose allocator hides them. */
size_t heap_now(void);

size_t thread_count(void);
/* The count before the library has started any. */
size_t threads_at_rest(void);

/* Plugins go into a fresh folder on ANYS_PLUGIN_PATH, which remove_plugins deletes. The machine's
 * own GPUs are hidden from then on. add_plugin copies a file and returns the copy's path, which is
 * good until the next call. */
const char *add_plugin(const char *name, const char *file);
const char *add_toy(const char *name, const char *quirks);
void remove_plugins(void);

#endif
