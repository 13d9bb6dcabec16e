/* Level Zero's memory, copies and fills. */
#include "backends/ze/slots.h"
#include "backends/ze/stream.h"

anys_status xpu_allocate(void *context, uint32_t kind, size_t bytes, void **pointer) {
    const xpu_context *ours = context;
    /* Without this, some devices refuse more than 4 GiB at once. */
    ze_relaxed_allocation_limits_exp_desc_t any_size = {
        ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
        .flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
    ze_host_mem_alloc_desc_t host = {ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC, &any_size};
    ze_device_mem_alloc_desc_t device = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, &any_size};
    if (kind == ANYS_MEMORY_PINNED)
        return ZE(zeMemAllocHost, ours->handle, &host, bytes, ANYS_CACHE_LINE, pointer);
    return ZE(zeMemAllocDevice, ours->handle, &device, bytes, ANYS_CACHE_LINE, ours->device->handle,
              pointer);
}

/* Intel's newer drivers ignore the blocking policy for the small blocks that they pool, and its
 * older ones cannot wait for a whole device, so this takes both. */
anys_status xpu_free(void *context, uint32_t kind, void *pointer) {
    const xpu_context *ours = context;
    ze_memory_free_ext_desc_t blocking = {ZE_STRUCTURE_TYPE_MEMORY_FREE_EXT_DESC,
                                          .freePolicy =
                                              ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE};
    ANYS_TRY(xpu_synchronize(context));
    return ZE(zeMemFreeExt, ours->handle, &blocking, pointer);
}

anys_status xpu_register(void *context, void *pointer, size_t bytes) {
    return xpu_status(
        driver.import_pointer(xpu_unwrapped(XPU_HANDLE_DRIVER, driver.handle), pointer, bytes),
        "zexDriverImportExternalPointer");
}

anys_status xpu_unregister(void *context, void *pointer) {
    ANYS_TRY(xpu_synchronize(context));
    return xpu_status(
        driver.release_pointer(xpu_unwrapped(XPU_HANDLE_DRIVER, driver.handle), pointer),
        "zexDriverReleaseImportedPointer");
}

anys_status xpu_usage(void *context, uint64_t *free_bytes, uint64_t *total_bytes) {
    if (!driver.tells_usable_memory)
        return ANYS_HOST_FAIL(
            ANYS_ERROR_UNSUPPORTED,
            "the driver cannot tell its free memory: it lacks " XPU_EXTENSION_USABLE_MEMORY);
    const xpu_device *device = ((xpu_context *)context)->device;
    xpu_usable_memory usable = {XPU_TYPE_USABLE_MEMORY};
    ze_device_properties_t basics = {ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES, &usable};
    ANYS_TRY(ZE(zeDeviceGetProperties, device->handle, &basics));
    *total_bytes = device->memory_bytes;
    *free_bytes = anys_min(usable.currUsableMemSize, device->memory_bytes);
    return ANYS_OK;
}

static ze_memory_type_t type_in(const xpu_context *context, const void *pointer) {
    ze_memory_allocation_properties_t found = {ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
    loader.zeMemGetAllocProperties(context->handle, pointer, &found, NULL);
    return found.type;
}

/* The specification ties memory to its context; Intel's driver knows it in all of them. */
anys_status xpu_check_reach(const xpu_context *context, const void *pointer, bool host_will_do) {
    const xpu_context *other =
        atomic_load_explicit(&context->device->contexts, memory_order_acquire);
    if (!other->next || !pointer || type_in(context, pointer) != ZE_MEMORY_TYPE_UNKNOWN)
        return ANYS_OK;
    for (; other; other = other->next) {
        ze_memory_type_t type = other == context ? ZE_MEMORY_TYPE_UNKNOWN : type_in(other, pointer);
        if (type == ZE_MEMORY_TYPE_DEVICE || (type != ZE_MEMORY_TYPE_UNKNOWN && !host_will_do))
            return ANYS_HOST_FAIL(ANYS_ERROR_DEVICE_MISMATCH,
                                  "the memory at %p is of the context %p, which this driver keeps "
                                  "apart from the stream's, %p",
                                  pointer, (void *)other->handle, (void *)context->handle);
    }
    return ANYS_OK;
}

anys_status xpu_copy(void *context, void *stream, void *to, const void *from, size_t bytes) {
    ANYS_TRY(xpu_check_reach(context, to, true));
    ANYS_TRY(xpu_check_reach(context, from, true));
    ze_command_list_handle_t list = ((xpu_stream *)stream)->list;
    XPU_RETURN_APPEND(stream,
                      ZE(zeCommandListAppendMemoryCopy, list, to, from, bytes, NULL, 0, NULL));
}

/* Intel's driver keeps a buffer for each longer pattern until a synchronize of the list itself
 * finds it idle, and our waits look only at events. */
static anys_status append_fill(ze_command_list_handle_t list, void *to, const void *pattern,
                               size_t pattern_bytes, size_t bytes) {
    if (pattern_bytes > 1)
        loader.zeCommandListHostSynchronize(list, 0);
    return ZE(zeCommandListAppendMemoryFill, list, to, pattern, pattern_bytes, bytes, NULL, 0,
              NULL);
}

anys_status xpu_fill(void *context, void *stream, void *to, const void *pattern,
                     size_t pattern_bytes, size_t bytes) {
    ANYS_TRY(xpu_check_reach(context, to, false));
    ze_command_list_handle_t list = ((xpu_stream *)stream)->list;
    XPU_RETURN_APPEND(stream, append_fill(list, to, pattern, pattern_bytes, bytes));
}
