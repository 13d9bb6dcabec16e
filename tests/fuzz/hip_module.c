/* An offload bundle or a code object, and the kernels' parameters in its metadata. */
#include "tests/fuzz/fuzz.h"

#include "backends/hip/bundle.h"
#include "backends/hip/metadata.h"
#include "conformance/kernels/kernels.h"

#define ROOM 3

static bool explained;

static anys_status note_cause(anys_status status, const char *cause) {
    explained = *cause;
    return status;
}

void fuzz(const uint8_t *data, size_t bytes) {
    static const anys_backend_host host = {sizeof host, note_cause};
    anys_host = &host;
    explained = false;
    hip_bytes code;
    anys_status status =
        hip_bundle_select((hip_bytes){data, bytes}, "gfx90a:sramecc+:xnack-", &code);
    assert(status == (explained ? ANYS_ERROR_BAD_MODULE : ANYS_OK));
    if (status < 0 || !code.count)
        return;
    assert(code.start >= data && code.count <= bytes - (size_t)(code.start - data));

    static const char *const kernels[] = {TEST_KERNEL_ADD_VALUE, TEST_KERNEL_EMPTY, "absent"};
    for (size_t i = 0; i < ANYS_COUNT(kernels); i++) {
        size_t sizes[ROOM], offsets[ROOM];
        int64_t count =
            hip_kernel_parameters(code.start, code.count, kernels[i], ROOM, sizes, offsets);
        assert(count >= -1 && count <= ROOM);
    }
}
