/* A libamdhip64 that forwards to the CUDA driver, so that the HIP plugin's own binary can run on an
 * NVIDIA GPU. Modules are CUDA's. It has only what the plugin and its tests call.
 *
 * Errors follow HIP 7: the last error is kept until it is read, and after a fault every call fails
 * and no callback runs. The two vendors number their errors and flags alike. */
#ifndef ANYS_TESTS_HIP_OVER_CUDA_FORWARD_H
#define ANYS_TESTS_HIP_OVER_CUDA_FORWARD_H

#include "backends/cuda/driver.h"

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

#define MAX_DEVICES 64

/* Starts the driver. Returns the fault, if there has been one. */
CUresult admit(void);
/* The same, and makes the context of the thread's device current. */
CUresult admit_on_device(void);
/* The first for a real stream, and the second for a default one. */
CUresult admit_for(hipStream_t stream);

/* Notes a fault and the thread's last error. */
hipError_t conclude(CUresult result);

/* -1 if it is no primary context in use. */
int device_of(CUcontext context);
int current_device(void);
void forget_allocations(int device);

/* Ends a function with `call`, if `admission` succeeds. */
#define FORWARD(admission, call)                                       \
    do {                                                               \
        CUresult admitted = (admission);                               \
        return conclude(admitted == CUDA_SUCCESS ? (call) : admitted); \
    } while (0)

#endif
