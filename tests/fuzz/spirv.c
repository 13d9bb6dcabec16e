/* SPIR-V, and its kernels' parameters. */
#include "tests/fuzz/fuzz.h"

#include "backends/ze/spirv.h"
#include "conformance/kernels/kernels.h"
#include "support/macros.h"

void fuzz(const uint8_t *data, size_t bytes) {
    if (!spirv_has_magic(data, bytes) || spirv_flaw(data, bytes))
        return;
    static const char *const kernels[] = {TEST_KERNEL_ADD_VALUE, TEST_KERNEL_REVERSE_BLOCKS,
                                          "mixed_parameters", ""};
    for (size_t i = 0; i < ANYS_COUNT(kernels); i++) {
        spirv_signature signature;
        if (!spirv_read_signature(data, bytes, kernels[i], &signature))
            continue;
        assert(signature.count <= ANYS_MAX_ARGUMENTS);
        /* A launch copies a pointer's worth of each argument that is said to be one. */
        for (uint32_t k = 0; k < signature.count; k++)
            assert(signature.parameters[k].kind == SPIRV_VALUE ||
                   signature.parameters[k].bytes == sizeof(uint64_t));
    }
}
