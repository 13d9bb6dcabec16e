/* Empty kernels, against which the timer measures what events add. */
#include "backends/cuda/slots.h"

static const char empty_ptx[] = ".version 6.0\n"
                                ".target sm_50\n"
                                ".address_size 64\n"
                                ".visible .entry empty() { ret; }\n";

/* Built node by node, since a capture would make other threads' device-wide calls fail. */
static anys_status chain(CUgraph graph, CUfunction kernel) {
    const CUDA_KERNEL_NODE_PARAMS launch = {kernel, 1, 1, 1, 1, 1, 1};
    CUgraphNode last = NULL, node;
    for (int i = 0; i < ANYS_EMPTY_BATCH; i++, last = node)
        ANYS_TRY(
            CU(cuGraphAddKernelNode, &node, graph, last ? &last : NULL, last ? 1 : 0, &launch));
    return ANYS_OK;
}

static anys_status build_batch(cuda_empty *empty, CUmodule module) {
    CUgraph graph;
    ANYS_TRY(CU(cuModuleGetFunction, &empty->kernel, module, "empty"));
    ANYS_TRY(CU(cuGraphCreate, &graph, 0));
    anys_status status = chain(graph, empty->kernel);
    if (status == ANYS_OK)
        status = CU(cuGraphInstantiateWithFlags, &empty->batch, graph, 0);
    driver.cuGraphDestroy(graph);
    return status;
}

/* The module is never unloaded, which would wait for the whole device. */
static anys_status launch(cuda_empty *empty, CUstream stream, bool batch) {
    if (!empty->module)
        ANYS_TRY(CU(cuModuleLoadDataEx, &empty->module, empty_ptx, 0, NULL, NULL));
    if (!empty->batch)
        ANYS_TRY(build_batch(empty, empty->module));
    if (batch)
        return CU(cuGraphLaunch, empty->batch, stream);
    return CU(cuLaunchKernel, empty->kernel, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL);
}

/* Locked throughout, since a graph is not for two threads at once. */
static anys_status launch_locked(cuda_empty *empty, CUstream stream, bool batch) {
    anys_lock_acquire(&empty->lock);
    anys_status status = launch(empty, stream, batch);
    anys_lock_release(&empty->lock);
    return status;
}

anys_status cuda_launch_empty(void *context, void *stream, bool batch) {
    CUDA_RETURN(context, CUDA_BOTH,
                launch_locked(&((cuda_context *)context)->empty, stream, batch));
}
