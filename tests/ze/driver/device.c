/* The driver, its devices and its contexts. */
#include "tests/ze/driver/state.h"

#include <stdio.h>

/* Answers the first of the two calls that list something. */
#define COUNT_UNLESS(array, count, actual)                                    \
    do {                                                                      \
        REQUIRE(!(array) || *(count) <= (actual),                             \
                "the count is too large, which some drivers do not correct"); \
        if (!(array) || !*(count)) {                                          \
            *(count) = (actual);                                              \
            return ZE_RESULT_SUCCESS;                                         \
        }                                                                     \
    } while (0)

ze_result_t zeInit(ze_init_flags_t flags) {
    read_settings();
    REFUSE_IF(!state.device_count, UNINITIALIZED);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGet(uint32_t *count, ze_driver_handle_t *drivers) {
    if (drivers && *count)
        drivers[0] = (ze_driver_handle_t)&state;
    *count = 1;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetApiVersion(ze_driver_handle_t driver, ze_api_version_t *version) {
    *version = ZE_API_VERSION_1_3; /* as Intel's long said, whatever it had */
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetProperties(ze_driver_handle_t driver, ze_driver_properties_t *about) {
    static const uint32_t builds[] = {[ANCIENT] = 24595, [OLD] = 32149, [NEW] = 39122};
    about->driverVersion = 0x01030000 + builds[state.generation];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetExtensionProperties(ze_driver_handle_t driver, uint32_t *count,
                                           ze_driver_extension_properties_t *extensions) {
    static const ze_driver_extension_properties_t all[] = {
        {XPU_EXTENSION_IP_VERSION}, {XPU_EXTENSION_COUNTER_POOL}, {XPU_EXTENSION_USABLE_MEMORY}};
    COUNT_UNLESS(extensions, count, state.generation == NEW ? 3U : 2U);
    memcpy(extensions, all, *count * sizeof *all);
    return ZE_RESULT_SUCCESS;
}

static void lose(ze_device_handle_t device) {
    LOCKED;
    device->lost = true;
    pthread_cond_broadcast(&state.changed);
}

static void pause_list(ze_command_list_handle_t list, bool paused) {
    LOCKED;
    list->paused = paused;
    pthread_cond_broadcast(&state.changed);
}

static void set_clock(uint64_t ticks) {
    LOCKED;
    state.clock_stopped = true;
    state.stopped_at = ticks;
}

static size_t live_events(void) {
    LOCKED;
    return state.live_events;
}

static size_t blocked_threads(void) {
    LOCKED;
    return state.blocked_threads;
}

static size_t patterns(ze_command_list_handle_t list) {
    LOCKED;
    return list->patterns;
}

ze_result_t zeDriverGetExtensionFunctionAddress(ze_driver_handle_t driver, const char *name,
                                                void **address) {
    static ze_test_control control = {lose,        pause_list,      set_clock,
                                      live_events, blocked_threads, patterns};
    if (strcmp(name, "zeTestControl") == 0)
        *address = &control;
    else if (strcmp(name, "zexDriverImportExternalPointer") == 0)
        *address = (void *)(uintptr_t)import_pointer;
    else if (strcmp(name, "zexDriverReleaseImportedPointer") == 0)
        *address = (void *)(uintptr_t)release_pointer;
    else
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    return ZE_RESULT_SUCCESS;
}

ze_context_handle_t zeDriverGetDefaultContext(ze_driver_handle_t driver) {
    return state.default_context;
}

ze_result_t zeContextCreate(ze_driver_handle_t driver, const ze_context_desc_t *wanted,
                            ze_context_handle_t *context) {
    static struct _ze_context_handle_t contexts[64];
    static size_t made;
    LOCKED;
    REFUSE_IF(made == ANYS_COUNT(contexts), OUT_OF_HOST_MEMORY);
    *context = &contexts[made++];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGet(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *devices) {
    COUNT_UNLESS(devices, count, state.device_count);
    for (uint32_t i = 0; i < *count; i++)
        devices[i] = &state.devices[i];
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetStatus(ze_device_handle_t device) {
    LOCKED;
    REFUSE_IF(device->lost, DEVICE_LOST);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceSynchronize(ze_device_handle_t device) {
    ONLY_IF_NEW();
    LOCKED;
    return await_device(device);
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t device, ze_device_properties_t *basics) {
    LOCKED;
    bool rate_wanted = basics->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    uint8_t number = (uint8_t)(device - state.devices);
    *basics = (ze_device_properties_t){
        basics->stype,
        basics->pNext,
        .type = device->letter == 'n' ? ZE_DEVICE_TYPE_VPU : ZE_DEVICE_TYPE_GPU,
        .vendorId = 0x8086,
        .flags = device->letter == 'i' ? ZE_DEVICE_PROPERTY_FLAG_INTEGRATED : 0,
        .numSubslicesPerSlice = 4,
        .numSlices = 5,
        .timerResolution =
            rate_wanted ? ZE_TEST_TICKS_PER_SECOND : 1000000000 / ZE_TEST_TICKS_PER_SECOND,
        .timestampValidBits = state.clock_bits,
        .kernelTimestampValidBits = 32,
        .uuid = {{0x86, 0x80, number}}};
    snprintf(basics->name, sizeof basics->name, "Test device %u", number);
    for (ze_base_properties_t *more = basics->pNext; more; more = more->pNext)
        if (more->stype == XPU_TYPE_IP_VERSION)
            ((xpu_ip_version *)more)->ipVersion =
                20U << 22 | (device->letter == 'i' ? 4U : 1U) << 14 | 4U;
        else if (more->stype == XPU_TYPE_USABLE_MEMORY && state.generation == NEW)
            ((xpu_usable_memory *)more)->currUsableMemSize = DEVICE_BYTES - device->allocated;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetComputeProperties(ze_device_handle_t device,
                                         ze_device_compute_properties_t *limits) {
    limits->maxTotalGroupSize = GROUP_THREADS;
    limits->maxGroupSizeX = limits->maxGroupSizeY = limits->maxGroupSizeZ = GROUP_THREADS;
    limits->maxGroupCountX = limits->maxGroupCountY = limits->maxGroupCountZ = UINT32_MAX;
    limits->maxSharedLocalMemory = LOCAL_BYTES;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetMemoryProperties(ze_device_handle_t device, uint32_t *count,
                                        ze_device_memory_properties_t *memories) {
    COUNT_UNLESS(memories, count, 1);
    memories[0].totalSize = DEVICE_BYTES;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetCacheProperties(ze_device_handle_t device, uint32_t *count,
                                       ze_device_cache_properties_t *caches) {
    COUNT_UNLESS(caches, count, 1);
    caches[0].cacheSize = 1 << 20;
    return ZE_RESULT_SUCCESS;
}

/* The copy group comes first, to catch whoever assumes ordinal 0. */
ze_result_t zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t device, uint32_t *count,
                                                   ze_command_queue_group_properties_t *groups) {
    COUNT_UNLESS(groups, count, 2);
    for (uint32_t i = 0; i < *count; i++) {
        groups[i].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY |
                          (i ? ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE : 0);
        groups[i].maxMemoryFillPatternSize = i ? 16 : 1;
        groups[i].numQueues = 1;
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDevicePciGetPropertiesExt(ze_device_handle_t device, ze_pci_ext_properties_t *pci) {
    pci->address = (ze_pci_address_ext_t){.bus = 0x3a + (uint32_t)(device - state.devices)};
    return ZE_RESULT_SUCCESS;
}
