#include "tests/cuda/capturing.h"

#include "conformance/kernels/kernels.h"

static anys_module *module;
anys_kernel *add;
anys_stream *stream, *side;
CUstream native;
uint32_t *total;

void prepare_capture(void) {
    open_gpu();
    module = load_test_module(gpu);
    add = kernel_of(module, TEST_KERNEL_ADD_VALUE);
    stream = new_stream(gpu);
    side = new_stream(gpu);
    native = native_of(stream);
    total = new_word(ANYS_MEMORY_PINNED);
}

void unload_kernels(void) {
    OK(anys_module_unload(module));
}

void begin_capture(void) {
    CU(cuStreamBeginCapture, native, CU_STREAM_CAPTURE_MODE_GLOBAL);
    OK(launch_add(stream, add, total, 1));
}

void check_intact(const char *call) {
    CUstreamCaptureStatus status;
    CU(cuStreamIsCapturing, native, &status);
    cr_assert(status == CU_STREAM_CAPTURE_STATUS_ACTIVE, "the capture was ruined by %s", call);
}

CUgraphExec end_capture(void) {
    CUgraph graph;
    CUgraphExec executable;
    CU(cuStreamEndCapture, native, &graph);
    CU(cuGraphInstantiateWithFlags, &executable, graph, 0);
    CU(cuGraphDestroy, graph);
    return executable;
}

void expect_each_replay_to_add(uint32_t amount) {
    CUgraphExec executable = end_capture();
    OK(anys_device_synchronize(gpu));
    cr_assert_eq(*total, 0, "captured work ran at once");
    for (uint32_t replays = 1; replays <= 3; replays++) {
        CU(cuGraphLaunch, executable, native);
        CU(cuStreamSynchronize, native);
        cr_assert_eq(*total, replays * amount);
    }
    OK(anys_stream_synchronize(stream));
    CU(cuGraphExecDestroy, executable);
}

void expect_ruined(void) {
    CUgraph graph;
    CU_GIVES(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, cuStreamEndCapture, native, &graph);
}
