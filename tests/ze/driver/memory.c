/* Memory, copies and fills. */
#include "tests/ze/driver/state.h"

#include <search.h>

/* Up to this size, Intel's driver copies pageable memory itself, once the list is idle. */
#define LARGEST_CPU_COPY ((size_t)4 << 20)

/* Up to this size, its newer drivers take memory from a pool, and take it back without waiting. */
#define LARGEST_POOLED ((size_t)1 << 20)

static void *allocations;

/* Ranges that overlap compare equal. */
static int by_address(const void *first, const void *second) {
    const allocation *a = first, *b = second;
    uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    return (a_start >= b_start + b->bytes) - (b_start >= a_start + a->bytes);
}

static allocation *find_anywhere(const void *pointer) {
    allocation **node = tfind(&(allocation){(char *)pointer, 1}, &allocations, by_address);
    return node ? *node : NULL;
}

allocation *find_allocation(ze_context_handle_t context, const void *pointer) {
    allocation *found = find_anywhere(pointer);
    bool known = found && (state.generation == NEW || !found->context || found->context == context);
    return known ? found : NULL;
}

bool is_device_memory(const void *pointer) {
    const allocation *found = find_anywhere(pointer);
    return found && found->device;
}

static ze_result_t add(allocation made) {
    REFUSE_IF(tfind(&made, &allocations, by_address), INVALID_ARGUMENT);
    tsearch(memcpy(new_object(PLAIN, sizeof made), &made, sizeof made), &allocations, by_address);
    return ZE_RESULT_SUCCESS;
}

static void forget(allocation *known) {
    tdelete(known, &allocations, by_address);
    free_object(known);
}

static ze_result_t allocate(ze_context_handle_t context, ze_device_handle_t device, size_t bytes,
                            size_t alignment, void **pointer) {
    LOCKED;
    REFUSE_IF(!bytes || bytes > DEVICE_BYTES, UNSUPPORTED_SIZE);
    REFUSE_IF(device && bytes > DEVICE_BYTES - device->allocated, OUT_OF_DEVICE_MEMORY);
    REFUSE_IF(posix_memalign(pointer, alignment > 8 ? alignment : 8, bytes), OUT_OF_HOST_MEMORY);
    if (device)
        device->allocated += bytes;
    return add((allocation){*pointer, bytes, 0, context, device});
}

ze_result_t zeMemAllocDevice(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *wanted,
                             size_t bytes, size_t alignment, ze_device_handle_t device,
                             void **pointer) {
    return allocate(context, device, bytes, alignment, pointer);
}

ze_result_t zeMemAllocHost(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *wanted,
                           size_t bytes, size_t alignment, void **pointer) {
    return allocate(context, NULL, bytes, alignment, pointer);
}

static bool is_any_lost(void) {
    for (uint32_t i = 0; i < state.device_count; i++)
        if (state.devices[i].lost)
            return true;
    return false;
}

ze_result_t zeMemFreeExt(ze_context_handle_t context, const ze_memory_free_ext_desc_t *policy,
                         void *pointer) {
    LOCKED;
    allocation *found = find_allocation(context, pointer);
    REFUSE_IF(!found || found->start != pointer || !found->context, INVALID_ARGUMENT);
    bool pooled = state.generation == NEW && found->bytes <= LARGEST_POOLED;
    while (found->queued_uses) {
        REQUIRE(!pooled &&
                    policy->freePolicy == ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE,
                "a list still uses the memory");
        REFUSE_IF(is_any_lost(), DEVICE_LOST);
        block();
    }
    if (found->device)
        found->device->allocated -= found->bytes;
    forget(found);
    free(pointer);
    return ZE_RESULT_SUCCESS;
}

ze_result_t import_pointer(ze_driver_handle_t driver, void *pointer, size_t bytes) {
    LOCKED;
    return add((allocation){pointer, bytes});
}

ze_result_t release_pointer(ze_driver_handle_t driver, void *pointer) {
    LOCKED;
    allocation *found = find_anywhere(pointer);
    REFUSE_IF(!found || found->context, INVALID_ARGUMENT);
    REQUIRE(!found->queued_uses, "a list still uses the memory");
    forget(found);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemGetAllocProperties(ze_context_handle_t context, const void *pointer,
                                    ze_memory_allocation_properties_t *about,
                                    ze_device_handle_t *device) {
    LOCKED;
    const allocation *found = find_allocation(context, pointer);
    about->type = ZE_MEMORY_TYPE_UNKNOWN;
    if (found && found->context)
        about->type = found->device ? ZE_MEMORY_TYPE_DEVICE : ZE_MEMORY_TYPE_HOST;
    return ZE_RESULT_SUCCESS;
}

static size_t *use_of(ze_command_list_handle_t list, const void *pointer, size_t bytes) {
    allocation *found = find_allocation(list->context, pointer);
    REQUIRE(found || !is_device_memory(pointer), "the device memory is of another context");
    REQUIRE(!found || bytes <= found->bytes - (size_t)((const char *)pointer - found->start),
            "the range runs past its allocation");
    return found ? &found->queued_uses : NULL;
}

static void copy(const command *queued) {
    memcpy(queued->to, queued->from, queued->bytes);
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t list, void *to, const void *from,
                                          size_t bytes, ze_event_handle_t signal,
                                          uint32_t wait_count, ze_event_handle_t *waits) {
    LOCKED;
    command queued = {.run = copy,
                      .uses = {use_of(list, to, bytes), use_of(list, from, bytes)},
                      .to = to,
                      .from = from,
                      .bytes = bytes};
    ze_result_t result = append(list, queued, signal, wait_count, waits);
    bool pageable = !queued.uses[0] || !queued.uses[1];
    if (result == ZE_RESULT_SUCCESS && pageable &&
        (is_device_memory(to) || is_device_memory(from)) && bytes <= LARGEST_CPU_COPY) {
        list->appending = true;
        result = await_list(list);
        list->appending = false;
    }
    return result;
}

static void fill(const command *queued) {
    for (size_t at = 0; at < queued->bytes; at += queued->pattern_bytes)
        memcpy((char *)queued->to + at, queued->pattern, queued->pattern_bytes);
}

ze_result_t zeCommandListAppendMemoryFill(ze_command_list_handle_t list, void *to,
                                          const void *pattern, size_t pattern_bytes, size_t bytes,
                                          ze_event_handle_t signal, uint32_t wait_count,
                                          ze_event_handle_t *waits) {
    LOCKED;
    command queued = {.run = fill,
                      .uses = {use_of(list, to, bytes)},
                      .to = to,
                      .bytes = bytes,
                      .pattern_bytes = pattern_bytes};
    size_t largest = list->made_as.ordinal ? sizeof queued.pattern : 1;
    REFUSE_IF(!pattern_bytes || pattern_bytes & (pattern_bytes - 1) || pattern_bytes > largest,
              INVALID_SIZE);
    REFUSE_IF(!queued.uses[0], INVALID_ARGUMENT);
    memcpy(queued.pattern, pattern, pattern_bytes);
    list->patterns += pattern_bytes > 1;
    return append(list, queued, signal, wait_count, waits);
}
