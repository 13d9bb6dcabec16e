/* For tests of the backend that ANYS_TEST_BACKEND names. Each test is its own process. */
#ifndef ANYS_TESTS_INTEROP_RIG_H
#define ANYS_TESTS_INTEROP_RIG_H

#include "tests/interop/mock/mock.h"
#include "tests/support/status.h"

#include <anystream/anystream.h>

#include <criterion/criterion.h>
#include <string.h>

/* Set by open_devices. */
extern anys_device *gpu, *second_gpu;
extern const char *torch_file;

void open_devices(void);

/* Loads a mock with local scope, as Python does, and gives the calling thread's state. */
mock *load(const char *file);
bool is_loaded(const char *file);

/* It lasts as long as the test. */
anys_stream *new_stream(anys_device *device);
void *handle_of(anys_stream *stream);
/* Only to be compared. */
const anys_stream *current(anys_device *device);
void *current_handle(anys_device *device);

void run_on_thread(void *(*run)(void *), void *user);

#endif
