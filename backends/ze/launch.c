/* Launching a kernel. The driver would run it with whatever arguments the last launch left. */
#include "backends/ze/module.h"
#include "backends/ze/slots.h"
#include "backends/ze/stream.h"

#include <string.h>

#define REFUSE(...) ANYS_HOST_FAIL(ANYS_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

static anys_status check_shape(const xpu_instance *instance, const anys_launch *launch) {
    const ze_device_compute_properties_t *limits = &instance->context->device->limits;
    const uint32_t grid[] = {limits->maxGroupCountX, limits->maxGroupCountY,
                             limits->maxGroupCountZ};
    const uint32_t block[] = {limits->maxGroupSizeX, limits->maxGroupSizeY, limits->maxGroupSizeZ};
    for (int axis = 0; axis < 3; axis++)
        if (launch->grid[axis] > grid[axis] || launch->block[axis] > block[axis])
            return REFUSE("along %c the device takes at most %u blocks of %u threads", "xyz"[axis],
                          grid[axis], block[axis]);
    if ((uint64_t)launch->shared_bytes + instance->properties.localMemSize >
        limits->maxSharedLocalMemory)
        return REFUSE(
            "%u bytes of shared memory, with the kernel's own %u, are more than the device's %u",
            launch->shared_bytes, instance->properties.localMemSize, limits->maxSharedLocalMemory);
    return ANYS_OK;
}

static anys_status check_arguments(const xpu_kernel *kernel, const xpu_instance *instance,
                                   const anys_launch *launch) {
    uint32_t count = instance->properties.numKernelArgs;
    /* A native binary does not tell, so there the launch's shared memory is the sign. */
    count -= kernel->has_signature ? xpu_kernel_takes_shared(kernel)
                                   : launch->shared_bytes && launch->argument_count < count;
    if (launch->argument_count != count)
        return REFUSE("%.256s takes %u arguments, not %u", kernel->name, count,
                      launch->argument_count);
    for (uint32_t i = 0; i < count && i < kernel->signature.count; i++) {
        struct spirv_parameter parameter = kernel->signature.parameters[i];
        if (parameter.bytes && parameter.bytes != launch->argument_sizes[i])
            return REFUSE("argument %u of %.256s has %u bytes, not %zu", i, kernel->name,
                          parameter.bytes, launch->argument_sizes[i]);
        if (parameter.kind == SPIRV_POINTER) {
            const void *pointer;
            memcpy(&pointer, launch->arguments[i], sizeof pointer);
            ANYS_TRY(xpu_check_reach(instance->context, pointer, false));
        }
    }
    return ANYS_OK;
}

static anys_status set_and_append(const xpu_stream *stream, const xpu_instance *instance,
                                  const anys_launch *launch) {
    ze_kernel_handle_t kernel = instance->handle;
    ANYS_TRY(
        ZE(zeKernelSetGroupSize, kernel, launch->block[0], launch->block[1], launch->block[2]));
    uint32_t i = 0;
    for (; i < launch->argument_count; i++)
        ANYS_TRY(ZE(zeKernelSetArgumentValue, kernel, i, launch->argument_sizes[i],
                    launch->arguments[i]));
    /* Local memory is a size with no value, and that size cannot be zero. */
    if (i < instance->properties.numKernelArgs)
        ANYS_TRY(ZE(zeKernelSetArgumentValue, kernel, i,
                    launch->shared_bytes + !launch->shared_bytes, NULL));
    ze_group_count_t grid = {launch->grid[0], launch->grid[1], launch->grid[2]};
    return ZE(zeCommandListAppendLaunchKernel, stream->list, kernel, &grid, NULL, 0, NULL);
}

/* The stream is locked first, so that waiting for a stuck one does not stall the kernel's others.
 */
static anys_status append_launch(const xpu_stream *stream, xpu_instance *instance,
                                 const anys_launch *launch) {
    anys_lock_acquire(&instance->lock);
    anys_status status = set_and_append(stream, instance, launch);
    anys_lock_release(&instance->lock);
    return status;
}

anys_status xpu_launch(void *context, void *stream, void *kernel, const anys_launch *launch) {
    xpu_instance *instance;
    ANYS_TRY(xpu_kernel_instance(kernel, context, &instance));
    ANYS_TRY(check_shape(instance, launch));
    ANYS_TRY(check_arguments(kernel, instance, launch));
    XPU_RETURN_APPEND(stream, append_launch(stream, instance, launch));
}
