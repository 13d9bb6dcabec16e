/* For tests that use the CUDA driver beside anystream. They run over the system's driver, or over
 * the stand-in beside the executable if ANYS_TEST_STAND_IN is set. Each test is its own process. */
#ifndef ANYS_TESTS_CUDA_RIG_H
#define ANYS_TESTS_CUDA_RIG_H

#include "support/clock.h"
#include "support/macros.h"
#include "tests/cuda/stand_in/controls.h"
#include "tests/support/status.h"

#include <anystream/anystream.h>

#include <criterion/criterion.h>
#include <cuda.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#define LONG_TIMEOUT (15000 * ANYS_MILLISECOND)

#define DRIVER_CALLS(X)                  \
    X(cuInit)                            \
    X(cuDeviceGetCount)                  \
    X(cuDevicePrimaryCtxRetain)          \
    X(cuDevicePrimaryCtxReset)           \
    X(cuDevicePrimaryCtxGetState)        \
    X(cuCtxGetCurrent)                   \
    X(cuCtxSetCurrent)                   \
    X(cuCtxPopCurrent)                   \
    X(cuThreadExchangeStreamCaptureMode) \
    X(cuStreamCreateWithPriority)        \
    X(cuStreamDestroy)                   \
    X(cuStreamGetCtx)                    \
    X(cuStreamGetFlags)                  \
    X(cuStreamGetPriority)               \
    X(cuStreamQuery)                     \
    X(cuStreamSynchronize)               \
    X(cuStreamWaitEvent)                 \
    X(cuStreamWaitValue32)               \
    X(cuStreamBeginCapture)              \
    X(cuStreamEndCapture)                \
    X(cuStreamIsCapturing)               \
    X(cuGraphInstantiateWithFlags)       \
    X(cuGraphLaunch)                     \
    X(cuGraphDestroy)                    \
    X(cuGraphExecDestroy)                \
    X(cuIpcGetEventHandle)               \
    X(cuIpcOpenEventHandle)              \
    X(cuEventCreate)                     \
    X(cuEventDestroy)                    \
    X(cuEventRecord)                     \
    X(cuEventQuery)                      \
    X(cuEventSynchronize)                \
    X(cuMemAlloc)                        \
    X(cuMemFree)                         \
    X(cuMemHostAlloc)                    \
    X(cuMemHostGetDevicePointer)         \
    X(cuMemsetD32Async)

extern struct driver_calls {
#define DECLARE(name) __typeof__(name) *(name);
    DRIVER_CALLS(DECLARE)
#undef DECLARE
    /* The one form of cuCtxCreate that every driver has. */
    CUresult (*cuCtxCreate_v2)(CUcontext *context, unsigned flags, CUdevice device);
} cu;

#define CU_GIVES(expected, name, ...)                                        \
    do {                                                                     \
        CUresult result_ = cu.name(__VA_ARGS__);                             \
        cr_assert(result_ == (expected), "%s gave %d", #name, (int)result_); \
    } while (0)
#define CU(name, ...) CU_GIVES(CUDA_SUCCESS, name, __VA_ARGS__)

#define ERROR_SAYS(text) \
    cr_assert(strcasestr(anys_last_error(), text), "no \"%s\" in: %s", text, anys_last_error())

/* driver.c */

/* Valid until the next call. */
const char *beside_executable(const char *path);
/* The file that load_chosen_driver loads. Valid as long as the above. */
const char *chosen_driver(void);
/* Loads a driver, which the plugin will then prefer to any other. */
void load_driver(const char *path);
void load_stand_in(void);
void load_chosen_driver(void);
bool on_stand_in(void);
/* Skips the test on a real driver. */
stand_in_counts driver_counts(void);
/* Always 0 on a real driver. */
size_t calls_by_other_threads(void);

/* rig.c */

extern anys_device *gpu;  /* cuda:0 */
extern CUcontext primary; /* its context */

/* Loads the driver and makes no context. */
void open_driver(void);
/* Sets `gpu` and `primary`, and makes that current. */
void open_gpu(void);
/* Skips the test if there is none. */
anys_device *second_gpu(void);
/* A context of device 0 that is not the primary one. It is not made current. */
CUcontext other_context(void);

anys_stream *new_stream(anys_device *device);
anys_stream *wrap(CUstream native);
CUstream native_of(anys_stream *stream);
CUstream foreign_stream(void);
anys_event *new_event(anys_device *device, uint32_t flags);
anys_event *recorded(anys_stream *stream, uint32_t flags);
uint32_t *new_word(uint32_t kind);
anys_module *load_test_module(anys_device *device);
anys_kernel *kernel_of(anys_module *module, const char *name);
anys_status launch_add(anys_stream *stream, anys_kernel *add_value, uint32_t *word, uint32_t value);
anys_status fill_word(anys_stream *stream, uint32_t *word, uint32_t value);
/* A host function that counts its runs in an atomic_int. */
anys_status count_call(anys_status status, void *counter);

/* Stops a stream, unknown to anystream, until the gate is opened. */
typedef _Atomic uint32_t gate;
gate *hold(CUstream stream);
void open_gate(gate *closed);

pthread_t start_thread(void *(*run)(void *), void *user);
void join_thread(pthread_t thread);
void nap(void);
/* Returns once another thread, which is about to wait for the device in the driver, has got there
 * or has set `returned`. A real driver cannot tell, so it is given ample time. */
void let_it_block(const atomic_bool *returned);

/* Leaves a thread stuck in cuMemFree behind a held stream. It ends once every hold is open. */
pthread_t start_stuck_free(CUdeviceptr address);
extern atomic_bool stuck_free_returned;
/* For that; call it before the hold. */
CUdeviceptr memory_to_free(void);

/* notices.c */

/* What a notification was told. */
typedef struct notice {
    atomic_int runs;
    anys_status status;
    char error[512];
} notice;

void take_notice(anys_status status, void *notice);
/* Waits for it, and checks that it has run once, with that status. */
void expect_notice(const notice *awaited, anys_status status);
anys_port *new_port(void);
/* Waits on the descriptor, and takes an outcome. */
anys_status await_port(anys_port *port, void **user);
anys_event *new_manual(uint64_t timeout_ns);
anys_stream *new_cpu_stream(void);
/* An event of the CPU, which is pending until the gate is opened. */
anys_event *gated_cpu_event(gate *closed);

/* exercise.c: makes every kind of call but a device synchronize, and runs `check`, if any, after
 * each. */
void exercise(anys_device *device, void (*check)(const char *call));

#endif
