/* A kernel's parameters, from the MessagePack note of its code object. HIP has no call for them,
 * and reads as many arguments as the kernel takes, however few it was given. */
#ifndef ANYS_BACKENDS_HIP_METADATA_H
#define ANYS_BACKENDS_HIP_METADATA_H

#include <stddef.h>
#include <stdint.h>

/* Fills in up to `room` sizes and, unless NULL, offsets. Returns the count, or -1 if the code
 * object does not tell. */
int64_t hip_kernel_parameters(const void *code, size_t bytes, const char *kernel, size_t room,
                              size_t *sizes, size_t *offsets);

#endif
