/* Clang's offload bundles: one file with a code object for each of several GPUs. HIP is given no
 * size, so it reads past the end of one that was cut short, and ROCm 5 aborts the process if one
 * has nothing for the device. */
#ifndef ANYS_BACKENDS_HIP_BUNDLE_H
#define ANYS_BACKENDS_HIP_BUNDLE_H

#include "backends/common/host.h"

typedef struct hip_bytes {
    const unsigned char *start;
    size_t count;
} hip_bytes;

/* Checks a module for a device with that target ID, and finds the ELF code object that HIP will
 * load. That is empty where only HIP can tell, as in a compressed bundle. */
anys_status hip_bundle_select(hip_bytes image, const char *target, hip_bytes *code);

#endif
