/* What the tests share: the runtime in $ANYS_HIP_LIBRARY, called as a program would call it, and
 * objects on the device in $ANYS_TEST_BACKEND. Most tests need that to be hip:1, so that work which
 * strays to the thread's current device shows. */
#ifndef ANYS_TESTS_HIP_VENDOR_H
#define ANYS_TESTS_HIP_VENDOR_H

#include "conformance/kernels/kernels.h"
#include "support/clock.h"
#include "tests/support/status.h"

#include <anystream/anystream.h>
#include <criterion/criterion.h>
#include <hip/hip_runtime_api.h>

#include <semaphore.h>
#include <stdbool.h>

#define TEST_SECONDS 30

void *vendor_symbol(const char *name);

/* VENDOR(hipSetDevice)(1) */
#define VENDOR(name) (__extension__(__typeof__(name) *) vendor_symbol(#name))

#define MUST_HIP(call) cr_assert_eq((call), hipSuccess, "%s failed", #call)

/* Whether the runtime is ROCm 5.2, and not one of the later ones that the tests run on. */
bool is_early_runtime(void);

void expect_message(const char *words);

extern anys_device *device;
extern anys_stream *stream;

/* A suite's fixture: sets those two, and leaves the thread on the first device. */
void open_device(void);
void close_device(void);

anys_stream *new_stream(void);
hipStream_t handle_of(anys_stream *of);
anys_event *recorded_on(anys_stream *on);
uint32_t *pinned_word(void);

/* The test module's bytes, which the caller frees. */
unsigned char *read_module(size_t *bytes);
anys_kernel *find_kernel(const char *name);
anys_status add_value(anys_stream *on, anys_kernel *kernel, uint32_t *word, uint32_t value);

/* Blocks the stream in a host function until the gate is posted. */
void close_gate(anys_stream *on, sem_t *gate);

/* Runs `run` on a new thread, to its end. */
void on_new_thread(void *(*run)(void *));

#endif
