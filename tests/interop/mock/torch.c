/* The stream functions of PyTorch's AOTInductor shim. */
#include "mock.h"

#include <stdlib.h>

typedef struct guard {
    mock_stream *slot, before;
} guard;

int32_t aoti_torch_get_current_cuda_stream(int32_t device, void **stream) {
    *stream = mock_state()->current[device].handle;
    return mock_state()->fail_get;
}

int32_t aoti_torch_get_current_xpu_stream(int32_t device, void **queue) {
    return aoti_torch_get_current_cuda_stream(device, queue);
}

#ifndef WITHOUT_GUARDS
int32_t aoti_torch_create_cuda_stream_guard(void *stream, int32_t device, guard **made) {
    /* The real one takes an odd handle for the id of a stream in its pool. */
    if (mock_state()->fail_set || (uintptr_t)stream % 2)
        return 1;
    mock_stream *slot = &mock_state()->current[device];
    *made = malloc(sizeof **made);
    **made = (guard){slot, *slot};
    *slot = (mock_stream){stream};
    mock_state()->open_guards++;
    return 0;
}

int32_t aoti_torch_delete_cuda_stream_guard(guard *ended) {
    *ended->slot = ended->before;
    free(ended);
    mock_state()->open_guards--;
    return 0;
}
#endif
