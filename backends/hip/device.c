/* HIP's devices. */
#include "backends/hip/slots.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Only hipDeviceProp_t has the target ID. Each header declares one of its two frozen layouts. */
enum {
    PROPERTIES_5_BYTES = 792,
    PROPERTIES_5_TARGET = 396,
    PROPERTIES_6_BYTES = 1472,
    PROPERTIES_6_TARGET = 1160
};
_Static_assert(sizeof(hipDeviceProp_t) == PROPERTIES_5_BYTES
                   ? offsetof(hipDeviceProp_t, gcnArchName) == PROPERTIES_5_TARGET
                   : sizeof(hipDeviceProp_t) != PROPERTIES_6_BYTES ||
                         offsetof(hipDeviceProp_t, gcnArchName) == PROPERTIES_6_TARGET,
               "the header disagrees on where the target ID is");

anys_status hip_target(int device, char target[HIP_TARGET_BYTES]) {
    _Alignas(max_align_t) char properties[PROPERTIES_6_BYTES];
    bool recent = runtime.properties_6;
    ANYS_TRY(hip_status((recent ? runtime.properties_6 : runtime.properties_5)(properties, device),
                        "hipGetDeviceProperties"));
    snprintf(target, HIP_TARGET_BYTES, "%.255s",
             properties + (recent ? PROPERTIES_6_TARGET : PROPERTIES_5_TARGET));
    return ANYS_OK;
}

/* Zero if the runtime does not know the attribute. */
static anys_status read_attribute(int device, hipDeviceAttribute_t name, uint32_t *value) {
    *value = 0;
    anys_status status = HIP(hipDeviceGetAttribute, (int *)value, name, device);
    return status == ANYS_ERROR_INVALID_ARGUMENT || status == ANYS_ERROR_UNSUPPORTED ? ANYS_OK
                                                                                     : status;
}

/* With GPU_STREAMOPS_CP_WAIT, streams wait only for signal memory, and our words are not that. */
static bool waits_by_packet(void) {
    const char *setting = getenv("GPU_STREAMOPS_CP_WAIT");
    return setting && (strcmp(setting, "true") == 0 || strtol(setting, NULL, 10));
}

anys_status hip_describe(uint32_t index, anys_device_properties *properties) {
    int device = (int)index;
    char target[HIP_TARGET_BYTES];
    ANYS_TRY(hip_target(device, target));
    snprintf(properties->architecture, sizeof properties->architecture, "%.63s", target);
    ANYS_TRY(HIP(hipDeviceGetName, properties->model, sizeof properties->model, device));
    ANYS_TRY(
        HIP(hipDeviceGetPCIBusId, properties->pci_address, sizeof properties->pci_address, device));
    ANYS_TRY(HIP(hipDeviceGetUuid, (hipUUID *)properties->uuid, device));
    ANYS_TRY(HIP(hipDeviceTotalMem, &properties->memory_bytes, device));
    uint32_t cache, can_wait;
    ANYS_TRY(read_attribute(device, hipDeviceAttributeL2CacheSize, &cache));
    ANYS_TRY(
        read_attribute(device, hipDeviceAttributeMultiprocessorCount, &properties->compute_units));
    ANYS_TRY(read_attribute(device, hipDeviceAttributeMaxThreadsPerBlock,
                            &properties->max_block_threads));
    ANYS_TRY(read_attribute(device, hipDeviceAttributeCanUseStreamWaitValue, &can_wait));
    properties->cache_bytes = cache;
    if (!can_wait || waits_by_packet())
        properties->capabilities &= ~(uint64_t)ANYS_CAPABILITY_HOLDS;
    if (!runtime.edits_captures)
        properties->capabilities &= ~(uint64_t)ANYS_CAPABILITY_EXTERNAL_EVENTS;
    return ANYS_OK;
}

anys_status hip_current_device(uint32_t *index) {
    return HIP(hipGetDevice, (int *)index);
}

static anys_status make_byte_values(hip_context *context) {
    ANYS_TRY(
        hip_allocate(context, ANYS_MEMORY_PINNED, UINT8_MAX + 1, (void **)&context->byte_values));
    for (int value = 0; value <= UINT8_MAX; value++)
        context->byte_values[value] = (unsigned char)value;
    return ANYS_OK;
}

static anys_status furnish(hip_context *context) {
    ANYS_TRY(hip_allocate(context, ANYS_MEMORY_DEVICE, 1, &context->canary));
    anys_status status = hip_allocation_id(context->canary, &context->canary_id);
    if (status == ANYS_OK && !runtime.since_5_6)
        status = make_byte_values(context);
    if (status < 0)
        hip_free(context, ANYS_MEMORY_DEVICE, context->canary);
    return status;
}

anys_status hip_open_context(uint32_t index, void **context) {
    hip_context *opened = calloc(1, sizeof *opened);
    if (!opened)
        return ANYS_HOST_NO_MEMORY();
    opened->device = (int)index;
    anys_status status = furnish(opened);
    if (status < 0)
        free(opened);
    else
        *context = opened;
    return status;
}

/* Only a runtime that does not know the canary has been reset; one that fails may recover. */
bool hip_context_alive(void *context) {
    const hip_context *ours = context;
    uint64_t id;
    anys_status status = hip_allocation_id(ours->canary, &id);
    if (status == ANYS_OK)
        return id == ours->canary_id;
    return status != ANYS_ERROR_INVALID_ARGUMENT && status != ANYS_ERROR_DEVICE_RESET;
}

anys_status hip_make_current(void *context) {
    return HIP(hipSetDevice, ((hip_context *)context)->device);
}

/* Unlike CUDA's, the least urgent priority is below the default one. */
anys_status hip_priorities(void *context, int32_t *most_urgent, int32_t *least_urgent) {
    HIP_RETURN(context, HIP_ON_DEVICE,
               HIP(hipDeviceGetStreamPriorityRange, least_urgent, most_urgent));
}

anys_status hip_native(void *context, uint32_t kind, void **native) {
    if (kind != ANYS_NATIVE_DEVICE)
        return ANYS_HOST_FAIL(ANYS_ERROR_UNSUPPORTED, "HIP has devices, but no contexts");
    *native = (void *)(intptr_t)((hip_context *)context)->device;
    return ANYS_OK;
}

static anys_status synchronize_current(void) {
    return hip_status(runtime.hipDeviceSynchronize(), "hipDeviceSynchronize");
}

anys_status hip_synchronize(void *context) {
    HIP_RETURN(context, HIP_BOTH, synchronize_current());
}

/* hipFree waits as hipDeviceSynchronize does, which ruins the captures of every device. */
anys_status hip_await_all_streams(void) {
    void *byte;
    return HIP(hipMalloc, &byte, 1) == ANYS_OK ? HIP(hipFree, byte) : synchronize_current();
}
