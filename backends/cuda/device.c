/* CUDA's devices and their primary contexts, which the runtime API and frameworks use too. */
#include "backends/cuda/slots.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Atomic(cuda_context *) opened_contexts;

anys_status cuda_describe(uint32_t index, anys_device_properties *properties) {
    CUdevice device;
    CUuuid uuid;
    size_t memory;
    ANYS_TRY(CU(cuDeviceGet, &device, (int)index));
    ANYS_TRY(CU(cuDeviceGetName, properties->model, sizeof properties->model, device));
    ANYS_TRY(
        CU(cuDeviceGetPCIBusId, properties->pci_address, sizeof properties->pci_address, device));
    ANYS_TRY(CU(cuDeviceGetUuid, &uuid, device));
    ANYS_TRY(CU(cuDeviceTotalMem, &memory, device));

    int major, minor, cache, units, threads, priorities, registration;
    const struct {
        int *value;
        CUdevice_attribute name;
    } attributes[] = {
        {&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
        {&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
        {&cache, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE},
        {&units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {&threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {&priorities, CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED},
        {&registration, CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED},
    };
    for (size_t i = 0; i < ANYS_COUNT(attributes); i++)
        ANYS_TRY(CU(cuDeviceGetAttribute, attributes[i].value, attributes[i].name, device));

    snprintf(properties->architecture, sizeof properties->architecture, "sm_%d%d", major, minor);
    memcpy(properties->uuid, uuid.bytes, sizeof properties->uuid);
    properties->memory_bytes = memory;
    properties->cache_bytes = (uint64_t)cache;
    properties->compute_units = (uint32_t)units;
    properties->max_block_threads = (uint32_t)threads;
    properties->capabilities &= ~(uint64_t)((priorities ? 0 : ANYS_CAPABILITY_PRIORITIES) |
                                            (registration ? 0 : ANYS_CAPABILITY_REGISTRATION));
    return ANYS_OK;
}

anys_status cuda_current_device(uint32_t *index) {
    CUcontext current;
    CUdevice device = 0;
    ANYS_TRY(CU(cuCtxGetCurrent, &current));
    CUresult result = current ? driver.cuCtxGetDevice(&device) : CUDA_SUCCESS;
    /* After a reset the context stays current, but no longer tells its device. */
    if (result != CUDA_ERROR_CONTEXT_IS_DESTROYED)
        ANYS_TRY(cuda_status(result, "cuCtxGetDevice"));
    else
        for (const cuda_context *known = atomic_load(&opened_contexts); known; known = known->next)
            device = known->primary == current ? known->device : device;
    *index = (uint32_t)device;
    return ANYS_OK;
}

static anys_status retain_primary(cuda_context *context) {
    CUDA_RETURN(NULL, CUDA_RELAXED,
                CU(cuDevicePrimaryCtxRetain, &context->primary, context->device));
}

anys_status cuda_open_context(uint32_t index, void **context) {
    cuda_context opened = {0};
    ANYS_TRY(CU(cuDeviceGet, &opened.device, (int)index));
    ANYS_TRY(retain_primary(&opened));
    ANYS_TRY(CU(cuCtxGetId, opened.primary, &opened.id));
    cuda_context *kept = malloc(sizeof *kept);
    if (!kept)
        return ANYS_HOST_NO_MEMORY();
    *kept = opened;
    while (!atomic_compare_exchange_weak(&opened_contexts, &kept->next, kept))
        continue;
    *context = kept;
    return ANYS_OK;
}

bool cuda_context_alive(void *context) {
    const cuda_context *ours = context;
    unsigned long long id;
    CUresult result = driver.cuCtxGetId(ours->primary, &id);
    if (result == CUDA_SUCCESS)
        return id == ours->id;
    return result != CUDA_ERROR_CONTEXT_IS_DESTROYED && result != CUDA_ERROR_INVALID_CONTEXT;
}

anys_status cuda_make_current(void *context) {
    return CU(cuCtxSetCurrent, ((cuda_context *)context)->primary);
}

anys_status cuda_priorities(void *context, int32_t *most_urgent, int32_t *least_urgent) {
    CUDA_RETURN(context, CUDA_CURRENT, CU(cuCtxGetStreamPriorityRange, least_urgent, most_urgent));
}

anys_status cuda_native(void *context, uint32_t kind, void **native) {
    const cuda_context *ours = context;
    *native = kind == ANYS_NATIVE_CONTEXT ? (void *)ours->primary : (void *)(intptr_t)ours->device;
    return ANYS_OK;
}

anys_status cuda_synchronize(void *context) {
    CUDA_RETURN(context, CUDA_BOTH, cuda_status(driver.cuCtxSynchronize(), "cuCtxSynchronize"));
}
