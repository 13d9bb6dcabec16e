/* HIP's modules and launches. */
#include "backends/hip/bundle.h"
#include "backends/hip/metadata.h"
#include "backends/hip/slots.h"

#include <stdlib.h>
#include <string.h>

/* HIP reads a whole header before it knows what it has. */
#define PADDING_BYTES 128

typedef struct hip_module {
    hipModule_t handle;
    hip_bytes code;
    _Alignas(max_align_t) unsigned char image[]; /* HIP keeps pointers into it */
} hip_module;

/* The codes for a bad image or name differ from one release to the next, but are none of these. */
static bool blames_input(hipError_t result, anys_status status) {
    return status < 0 && status != ANYS_ERROR_DEVICE_FAULT && result != hipErrorOutOfMemory &&
           result != hipErrorUnknown;
}

static anys_status load(int device, hip_module *module, size_t bytes) {
    char target[HIP_TARGET_BYTES];
    ANYS_TRY(hip_target(device, target));
    ANYS_TRY(hip_bundle_select((hip_bytes){module->image, bytes}, target, &module->code));
    hipError_t result = runtime.hipModuleLoadData(&module->handle, module->image);
    anys_status status = hip_status(result, "hipModuleLoadData");
    if (!blames_input(result, status))
        return status;
    return ANYS_HOST_FAIL(ANYS_ERROR_BAD_MODULE,
                          "the module is no code object or offload bundle for %s that this runtime "
                          "can load (%s, %d)",
                          target, runtime.hipGetErrorName(result), (int)result);
}

static anys_status load_on(const hip_context *context, hip_module *module, size_t bytes) {
    HIP_RETURN(context, HIP_BOTH, load(context->device, module, bytes));
}

anys_status hip_load(void *context, const void *image, size_t bytes, void **module) {
    hip_module *loaded = calloc(1, sizeof *loaded + bytes + PADDING_BYTES);
    if (!loaded)
        return ANYS_HOST_NO_MEMORY();
    memcpy(loaded->image, image, bytes);
    anys_status status = load_on(context, loaded, bytes);
    if (status < 0)
        free(loaded);
    else
        *module = loaded;
    return status;
}

/* HIP would unload code that is still running. */
static anys_status unload(const hip_module *module) {
    ANYS_TRY(hip_await_all_streams());
    return HIP(hipModuleUnload, module->handle);
}

anys_status hip_unload(void *context, void *module) {
    hip_visit visit;
    anys_status status = hip_arrive(context, HIP_BOTH, &visit);
    if (status == ANYS_OK)
        status = hip_depart(&visit, unload(module));
    /* After a fault the core will not ask again. */
    if (status == ANYS_OK || status == ANYS_ERROR_DEVICE_FAULT)
        free(module);
    return status;
}

static anys_status find_kernel(const hip_module *module, const char *name,
                               anys_backend_kernel_info *info) {
    hipFunction_t function;
    hipError_t result = runtime.hipModuleGetFunction(&function, module->handle, name);
    anys_status status = hip_status(result, "hipModuleGetFunction");
    ANYS_TRY(blames_input(result, status) ? anys_host_no_kernel(name) : status);
    info->kernel = function;
    info->parameter_count = hip_kernel_parameters(module->code.start, module->code.count, name,
                                                  ANYS_MAX_ARGUMENTS, info->parameter_sizes, NULL);
    return ANYS_OK;
}

anys_status hip_find_kernel(void *context, void *module, const char *name,
                            anys_backend_kernel_info *info) {
    HIP_RETURN(context, HIP_BOTH, find_kernel(module, name, info));
}

static anys_status queue_kernel(hipStream_t stream, hipFunction_t kernel,
                                const anys_launch *launch) {
    const uint32_t *grid = launch->grid, *block = launch->block;
    anys_status status =
        HIP(hipModuleLaunchKernel, kernel, grid[0], grid[1], grid[2], block[0], block[1], block[2],
            launch->shared_bytes, stream, (void **)launch->arguments, NULL);
    if (status != ANYS_ERROR_OUT_OF_MEMORY || !launch->shared_bytes)
        return status;
    return ANYS_HOST_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                          "a block has no room for %u more bytes of shared memory "
                          "(hipErrorOutOfMemory, 2)",
                          launch->shared_bytes);
}

anys_status hip_launch(void *context, void *stream, void *kernel, const anys_launch *launch) {
    /* The hardware counts threads, not blocks, and some runtimes let the product wrap. */
    for (int axis = 0; axis < 3; axis++)
        if ((uint64_t)launch->grid[axis] * launch->block[axis] > UINT32_MAX)
            return ANYS_HOST_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                                  "the grid has 2^32 threads or more along %c", "xyz"[axis]);
    ANYS_TRY(hip_admit_kernel(context, stream));
    HIP_RETURN(context, HIP_ON_DEVICE, queue_kernel(stream, kernel, launch));
}
