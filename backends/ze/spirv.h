/* Reading a kernel's parameters from SPIR-V, since Level Zero tells only their number. */
#ifndef ANYS_BACKENDS_ZE_SPIRV_H
#define ANYS_BACKENDS_ZE_SPIRV_H

#include <anystream/kernel.h>

#include <stdbool.h>

typedef enum spirv_parameter_kind {
    SPIRV_VALUE,
    SPIRV_POINTER,
    SPIRV_LOCAL /* a pointer to local memory, which the launch sizes */
} spirv_parameter_kind;

typedef struct spirv_signature {
    uint32_t count;
    struct spirv_parameter {
        uint16_t bytes; /* 0 where the compiler decides, as for a struct */
        uint8_t kind;
    } parameters[ANYS_MAX_ARGUMENTS];
} spirv_signature;

/* Images are aligned for 32-bit words. */
bool spirv_has_magic(const void *image, size_t bytes);

/* Why the image is no whole module of kernels, or NULL. */
const char *spirv_flaw(const void *image, size_t bytes);

/* False if the image, which has no flaw, has no such kernel. */
bool spirv_read_signature(const void *image, size_t bytes, const char *name,
                          spirv_signature *signature);

#endif
