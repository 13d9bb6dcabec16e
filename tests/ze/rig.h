/* What the Level Zero tests share. They run once on each generation of the test driver. */
#ifndef ANYS_TESTS_ZE_RIG_H
#define ANYS_TESTS_ZE_RIG_H

#include "support/clock.h"
#include "tests/support/status.h"
#include "tests/ze/driver/control.h"

#include <anystream/anystream.h>
#include <criterion/criterion.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define ZE_OK(call) cr_assert_eq(call, ZE_RESULT_SUCCESS)

/* For something that another thread is sure to bring about. */
#define AWAIT(condition) \
    while (!(condition)) \
    nanosleep(&(struct timespec){.tv_nsec = 200 * ANYS_MICROSECOND}, NULL)

/* Set by open_rig, which opens ze:0. */
extern anys_device *device;
extern ze_device_handle_t native_device;
extern ze_context_handle_t native_context;
extern const ze_test_control *control;

void open_rig(void);
bool is_new_generation(void);

/* These last until the test's process ends. */
anys_stream *new_stream(anys_device *owner);
anys_event *recorded(anys_stream *stream, uint32_t flags);
uint32_t *new_words(uint32_t kind, size_t count);
ze_context_handle_t new_context(void);
ze_command_list_handle_t new_list(ze_context_handle_t context, ze_command_queue_desc_t wanted);
/* Skips the test if the build had no SPIR-V tools. */
anys_kernel *test_kernel(const char *name, anys_module **module);

#define IN_ORDER ((ze_command_queue_desc_t){.flags = XPU_QUEUE_IN_ORDER})

void pause_stream(anys_stream *stream, bool paused);
void fill_word(anys_stream *stream, uint32_t *word, uint32_t value);
void queue_add(anys_stream *stream, anys_kernel *add_value, uint32_t *word, anys_status expected);

/* The stream stays pending although the driver has had its turn. */
#define STAYS_PENDING(stream) \
    GIVES(ANYS_ERROR_TIMEOUT, anys_stream_synchronize_for(stream, 5 * ANYS_MILLISECOND))

typedef struct tally {
    atomic_int runs, faults;
} tally;

/* A host function; `user` is a tally. */
anys_status count_call(anys_status status, void *user);

#endif
