/* TVM-FFI's table of streams, for the device type of the backend under test. */
#include "mock.h"

#include <stdlib.h>
#include <string.h>

static void **entry(int32_t type, int32_t index) {
    const char *backend = getenv("ANYS_TEST_BACKEND");
    if (!backend || type != (strcmp(backend, "hip") == 0 ? 10 : 2))
        abort();
    return &mock_state()->current[index].handle;
}

void *TVMFFIEnvGetStream(int32_t type, int32_t index) {
    return *entry(type, index);
}

int TVMFFIEnvSetStream(int32_t type, int32_t index, void *stream, void **previous) {
    if (mock_state()->fail_set)
        return -1;
    if (previous)
        *previous = *entry(type, index);
    *entry(type, index) = stream;
    return 0;
}
