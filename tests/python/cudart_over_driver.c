/* Just enough of the CUDA runtime for ONNX Runtime's CUDA provider to copy a tensor. NVIDIA's own
 * runtime does not start on the stand-in driver. These calls take the driver's handles as they are.
 */
#include <stddef.h>

int cuMemAlloc_v2(void **pointer, size_t bytes);
int cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags);
int cuMemcpyAsync(void *to, const void *from, size_t bytes, void *stream);
int cuStreamCreateWithPriority(void **stream, unsigned flags, int priority);
int cuStreamSynchronize(void *stream);

int cudaGetDeviceCount(int *count) {
    *count = 1;
    return 0;
}

int cudaGetDevice(int *device) {
    *device = 0;
    return 0;
}

int cudaMalloc(void **pointer, size_t bytes) {
    return cuMemAlloc_v2(pointer, bytes);
}

int cudaMallocHost(void **pointer, size_t bytes) {
    return cuMemHostAlloc(pointer, bytes, 0);
}

int cudaStreamCreateWithFlags(void **stream, unsigned flags) {
    return cuStreamCreateWithPriority(stream, flags, 0);
}

int cudaStreamSynchronize(void *stream) {
    return cuStreamSynchronize(stream);
}

/* Where the provider last queued work. */
void *last_stream;

int cudaMemcpyAsync(void *to, const void *from, size_t bytes, int kind, void *stream) {
    last_stream = stream;
    return cuMemcpyAsync(to, from, bytes, stream);
}
