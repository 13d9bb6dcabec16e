#include "backends/ze/spirv.h"

#include <string.h>

#define MAGIC 0x07230203U
#define HEADER_WORDS 5

enum {
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,

    ADDRESSING_PHYSICAL_64 = 2,
    STORAGE_WORKGROUP = 4,
    STORAGE_FUNCTION = 7 /* a struct passed by value */
};

typedef struct words {
    const uint32_t *first, *end;
} words;

static words instructions_of(const void *image, size_t bytes) {
    const uint32_t *start = image;
    return (words){start + HEADER_WORDS, start + bytes / sizeof *start};
}

static uint32_t length_of(const uint32_t *instruction) {
    return *instruction >> 16;
}

static bool is(const uint32_t *instruction, uint32_t opcode, uint32_t least_length) {
    return (*instruction & 0xffff) == opcode && length_of(instruction) >= least_length;
}

/* The instruction that defines `id` in its word number `place`, or NULL. */
static const uint32_t *find(words module, uint32_t opcode, uint32_t least_length, uint32_t place,
                            uint32_t id) {
    for (const uint32_t *at = module.first; at < module.end; at += length_of(at))
        if (is(at, opcode, least_length) && at[place] == id)
            return at;
    return NULL;
}

bool spirv_has_magic(const void *image, size_t bytes) {
    return bytes >= sizeof(uint32_t) && *(const uint32_t *)image == MAGIC;
}

const char *spirv_flaw(const void *image, size_t bytes) {
    static const char truncated[] = "the module is truncated SPIR-V";
    if (bytes % sizeof(uint32_t) || bytes <= HEADER_WORDS * sizeof(uint32_t))
        return truncated;
    words module = instructions_of(image, bytes);
    const uint32_t *last = module.first;
    for (const uint32_t *at = module.first; at < module.end; at += length_of(at)) {
        if (!length_of(at) || length_of(at) > (size_t)(module.end - at))
            return truncated;
        last = at;
    }
    if (!is(last, OP_FUNCTION_END, 1))
        return truncated;
    for (const uint32_t *at = module.first; at < module.end; at += length_of(at))
        if (is(at, OP_ENTRY_POINT, 4) && !find(module, OP_FUNCTION, 5, 2, at[2]))
            return truncated;
    if (!find(module, OP_MEMORY_MODEL, 3, 1, ADDRESSING_PHYSICAL_64))
        return "the SPIR-V is not of 64-bit OpenCL kernels; compile it for spir64";
    return NULL;
}

static uint32_t scalar_bytes(words module, uint32_t type) {
    const uint32_t *scalar = find(module, OP_TYPE_INT, 3, 1, type);
    scalar = scalar ? scalar : find(module, OP_TYPE_FLOAT, 3, 1, type);
    return scalar ? scalar[2] / 8 : 0;
}

static struct spirv_parameter parameter_of(words module, uint32_t type) {
    const uint32_t *pointer = find(module, OP_TYPE_POINTER, 4, 1, type);
    if (pointer && pointer[2] != STORAGE_FUNCTION)
        return (struct spirv_parameter){
            sizeof(uint64_t), pointer[2] == STORAGE_WORKGROUP ? SPIRV_LOCAL : SPIRV_POINTER};
    const uint32_t *vector = find(module, OP_TYPE_VECTOR, 4, 1, type);
    /* A vector of three takes the room of four. */
    uint32_t bytes = vector ? scalar_bytes(module, vector[2]) * (vector[3] + (vector[3] == 3))
                            : scalar_bytes(module, type);
    return (struct spirv_parameter){(uint16_t)bytes, SPIRV_VALUE};
}

static const uint32_t *find_kernel(words module, const char *name) {
    size_t name_bytes = strlen(name) + 1;
    for (const uint32_t *at = module.first; at < module.end; at += length_of(at))
        if (is(at, OP_ENTRY_POINT, 4) && (length_of(at) - 3) * sizeof *at >= name_bytes &&
            memcmp(at + 3, name, name_bytes) == 0)
            return find(module, OP_FUNCTION, 5, 2, at[2]);
    return NULL;
}

bool spirv_read_signature(const void *image, size_t bytes, const char *name,
                          spirv_signature *signature) {
    words module = instructions_of(image, bytes);
    const uint32_t *kernel = find_kernel(module, name);
    const uint32_t *type = kernel ? find(module, OP_TYPE_FUNCTION, 3, 1, kernel[4]) : NULL;
    if (!type || length_of(type) - 3 > ANYS_MAX_ARGUMENTS)
        return false;
    /* Types are declared before the types that use them. */
    module.end = type;
    signature->count = length_of(type) - 3;
    for (uint32_t i = 0; i < signature->count; i++)
        signature->parameters[i] = parameter_of(module, type[3 + i]);
    return true;
}
