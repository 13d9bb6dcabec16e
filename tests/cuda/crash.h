/* The fixture of tests that fault the device: a stream, and a kernel that crashes on it. */
#ifndef ANYS_TESTS_CUDA_CRASH_H
#define ANYS_TESTS_CUDA_CRASH_H

#include "tests/cuda/rig.h"

#define FAULT ANYS_ERROR_DEVICE_FAULT

extern anys_stream *crash_stream;

void load_crash(void);
void queue_crash(void);
void release_all(void);

#endif
