/* Choosing a driver and its GPUs, and describing them. */
#include "backends/ze/device.h"
#include "backends/ze/exit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DRIVERS 16
#define MAX_DEVICES 256
#define MAX_PARTS 16 /* a device's memories, caches or queue groups */
/* Earlier ones accept the in-order flag, but Intel's own runtime does not trust them with it. */
#define OLDEST_INTEL_BUILD 32149U

xpu_driver driver;
static xpu_device *devices;
static uint32_t device_count;

typedef struct gpu_list {
    ze_driver_handle_t driver;
    uint32_t count, vendor;
    ze_device_handle_t handles[MAX_DEVICES];
} gpu_list;

/* Each count is asked for first, since some drivers do not correct one that is too large. */
#define LIST(function, owner, array, count)                     \
    do {                                                        \
        (count) = 0;                                            \
        ANYS_TRY(ZE(function, owner, &(count), NULL));          \
        (count) = (uint32_t)anys_min(count, ANYS_COUNT(array)); \
        if (count)                                              \
            ANYS_TRY(ZE(function, owner, &(count), array));     \
    } while (0)

static anys_status list_gpus(ze_driver_handle_t candidate, bool integrated, gpu_list *gpus) {
    ze_device_handle_t all[MAX_DEVICES];
    uint32_t count;
    LIST(zeDeviceGet, candidate, all, count);
    gpus->driver = candidate;
    for (uint32_t i = 0; i < count; i++) {
        ze_device_properties_t basics = {ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
        ANYS_TRY(ZE(zeDeviceGetProperties, all[i], &basics));
        if (basics.type == ZE_DEVICE_TYPE_GPU &&
            integrated == (bool)(basics.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED)) {
            gpus->handles[gpus->count++] = all[i];
            gpus->vendor = basics.vendorId;
        }
    }
    return ANYS_OK;
}

/* As torch.xpu does: the discrete GPUs of the first driver that has any, else the integrated. */
static anys_status choose_gpus(gpu_list *gpus) {
    ze_driver_handle_t drivers[MAX_DRIVERS];
    uint32_t count = 0;
    ANYS_TRY(ZE(zeDriverGet, &count, NULL));
    count = (uint32_t)anys_min(count, MAX_DRIVERS);
    if (count)
        ANYS_TRY(ZE(zeDriverGet, &count, drivers));
    for (int integrated = 0; integrated <= 1; integrated++)
        for (uint32_t i = 0; i < count && !gpus->count; i++)
            ANYS_TRY(list_gpus(drivers[i], integrated, gpus));
    return ANYS_OK;
}

static void find_function(const char *name, void *pointer) {
    void *address = NULL;
    if (loader.zeDriverGetExtensionFunctionAddress(driver.handle, name, &address) ==
        ZE_RESULT_SUCCESS)
        memcpy(pointer, &address, sizeof address);
}

static anys_status read_extensions(void) {
    uint32_t count = 0;
    ANYS_TRY(ZE(zeDriverGetExtensionProperties, driver.handle, &count, NULL));
    ze_driver_extension_properties_t *extensions = calloc(count + 1, sizeof *extensions);
    if (!extensions)
        return ANYS_HOST_NO_MEMORY();
    anys_status status = ZE(zeDriverGetExtensionProperties, driver.handle, &count, extensions);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = extensions[i].name;
        driver.has_counter_pools |= strcmp(name, XPU_EXTENSION_COUNTER_POOL) == 0;
        driver.tells_ip_version |= strcmp(name, XPU_EXTENSION_IP_VERSION) == 0;
        driver.tells_usable_memory |= strcmp(name, XPU_EXTENSION_USABLE_MEMORY) == 0;
    }
    free(extensions);
    find_function("zexDriverImportExternalPointer", &driver.import_pointer);
    find_function("zexDriverReleaseImportedPointer", &driver.release_pointer);
    return status;
}

/* The newest SYCL uses the default context, so that its streams and ours then share everything. */
static anys_status open_shared_context(void) {
    if (loader.zeDriverGetDefaultContext)
        driver.context = loader.zeDriverGetDefaultContext(driver.handle);
    ze_context_desc_t wanted = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    return driver.context ? ANYS_OK : ZE(zeContextCreate, driver.handle, &wanted, &driver.context);
}

/* Nobody else will now, and a driver may wait for its lists as it shuts down. */
static void open_all_gates(void) {
    for (xpu_device *device = devices; device < devices + device_count; device++)
        for (xpu_context *context = atomic_load(&device->contexts); context;
             context = context->next)
            xpu_stock_open_gates(&context->stock);
}

anys_status xpu_open(anys_backend_driver_info *info) {
    anys_vendor_library library;
    const char *missing;
    gpu_list gpus = {0};
    ANYS_TRY(xpu_loader_open(&library, &missing));
    /* First, because an old loader with no GPU is no reason to refuse the CPU. */
    ANYS_TRY(choose_gpus(&gpus));
    if (!gpus.count)
        return ANYS_HOST_FAIL(ANYS_ERROR_NO_DEVICE, "the device is missing: %s finds no GPU",
                              library.path);
    if (missing)
        return anys_vendor_too_old(&library, missing);

    driver = (xpu_driver){.handle = gpus.driver, .is_intel = gpus.vendor == XPU_VENDOR_INTEL};
    ze_driver_properties_t about = {ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    ANYS_TRY(ZE(zeDriverGetProperties, driver.handle, &about));
    uint32_t build = about.driverVersion & 0xffff;
    if (driver.is_intel && build < OLDEST_INTEL_BUILD)
        return ANYS_HOST_FAIL(
            ANYS_ERROR_UNSUPPORTED,
            "Intel's GPU driver is too old: it is build %u, and keeping a command "
            "list in order takes build %u",
            build, OLDEST_INTEL_BUILD);
    ANYS_TRY(read_extensions());
    devices = calloc(gpus.count, sizeof *devices);
    anys_status status = devices ? open_shared_context() : ANYS_HOST_NO_MEMORY();
    if (status < 0) {
        free(devices);
        return status;
    }
    for (uint32_t i = 0; i < gpus.count; i++)
        devices[i] = (xpu_device){.handle = gpus.handles[i], .adding = PTHREAD_MUTEX_INITIALIZER};
    info->device_count = device_count = gpus.count;
    snprintf(info->description, sizeof info->description, "Level Zero driver build %u, %.400s",
             build, library.path);
    xpu_watch_exit(open_all_gates);
    return ANYS_OK;
}

/* Intel's driver ignores a counter-based event's host scope, and flushes the GPU's cache only in
 * its own blocking wait. We poll, so only GPUs that need no flush will do: Max and Arc B. */
static bool needs_no_flush(uint32_t family, uint32_t release) {
    return (family == 12 && (release == 60 || release == 61)) ||
           (family == 20 && (release == 1 || release == 2));
}

/* The driver's API version does not tell, so try. Such an event holds nothing on the device. */
static bool makes_counter_events(const xpu_device *device) {
    ze_event_handle_t event;
    return xpu_counter_event_create(driver.context, device->handle, &event) == ANYS_OK &&
           ZE(zeEventDestroy, event) == ANYS_OK;
}

static anys_status read_basics(xpu_device *device, anys_device_properties *properties) {
    xpu_ip_version ip = {XPU_TYPE_IP_VERSION};
    /* With the older type, the resolution is in whole nanoseconds: 0.16% off at 19.2 MHz. */
    ze_device_properties_t basics = {ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2,
                                     driver.tells_ip_version ? &ip : NULL};
    ANYS_TRY(ZE(zeDeviceGetProperties, device->handle, &basics));
    snprintf(properties->model, sizeof properties->model, "%s", basics.name);
    memcpy(properties->uuid, basics.uuid.id, sizeof properties->uuid);
    properties->compute_units = basics.numSlices * basics.numSubslicesPerSlice;
    uint32_t family = ip.ipVersion >> 22, release = ip.ipVersion >> 14 & 0xff;
    /* As ocloc's -device takes it. */
    if (driver.is_intel && ip.ipVersion)
        snprintf(properties->architecture, sizeof properties->architecture, "%u.%u.%u", family,
                 release, ip.ipVersion & 0x3f);
    device->has_counter_events =
        (!driver.is_intel || needs_no_flush(family, release)) && makes_counter_events(device);

    uint32_t bits = basics.timestampValidBits;
    device->tick_mask = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    device->ticks_per_second = basics.timerResolution;
    if (!bits || !basics.timerResolution)
        properties->capabilities &= ~(uint64_t)ANYS_CAPABILITY_TIMING;

    ze_pci_ext_properties_t pci = {ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
    if (loader.zeDevicePciGetPropertiesExt(device->handle, &pci) == ZE_RESULT_SUCCESS)
        snprintf(properties->pci_address, sizeof properties->pci_address, "%04x:%02x:%02x.%x",
                 pci.address.domain, pci.address.bus, pci.address.device, pci.address.function);
    return ANYS_OK;
}

static anys_status read_parts(xpu_device *device, anys_device_properties *properties) {
    ze_device_memory_properties_t memories[MAX_PARTS] = {0};
    ze_device_cache_properties_t caches[MAX_PARTS] = {0};
    ze_command_queue_group_properties_t groups[MAX_PARTS] = {0};
    for (size_t i = 0; i < MAX_PARTS; i++) {
        memories[i].stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES;
        caches[i].stype = ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES;
        groups[i].stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES;
    }
    uint32_t count;
    LIST(zeDeviceGetMemoryProperties, device->handle, memories, count);
    device->memory_bytes = 0;
    for (uint32_t i = 0; i < count; i++)
        device->memory_bytes += memories[i].totalSize;
    properties->memory_bytes = device->memory_bytes;

    LIST(zeDeviceGetCacheProperties, device->handle, caches, count);
    for (uint32_t i = 0; i < count; i++)
        if (caches[i].cacheSize > properties->cache_bytes)
            properties->cache_bytes = caches[i].cacheSize;

    LIST(zeDeviceGetCommandQueueGroupProperties, device->handle, groups, count);
    for (; device->compute_ordinal < count; device->compute_ordinal++)
        if (groups[device->compute_ordinal].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE)
            return ANYS_OK;
    return ANYS_HOST_FAIL(ANYS_ERROR_DRIVER, "%s has no compute queue", properties->model);
}

anys_status xpu_describe(uint32_t index, anys_device_properties *properties) {
    xpu_device *device = &devices[index];
    ANYS_TRY(read_basics(device, properties));
    ANYS_TRY(read_parts(device, properties));
    device->limits.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES;
    ANYS_TRY(ZE(zeDeviceGetComputeProperties, device->handle, &device->limits));
    properties->max_block_threads = device->limits.maxTotalGroupSize;
    /* A pooled event cannot be recorded again under one handle while something waits for it. */
    if (!device->has_counter_events)
        properties->capabilities &= ~(uint64_t)ANYS_CAPABILITY_NATIVE_EVENTS;
    if (!driver.import_pointer || !driver.release_pointer)
        properties->capabilities &= ~(uint64_t)ANYS_CAPABILITY_REGISTRATION;
    return ANYS_OK;
}

anys_status xpu_open_context(uint32_t index, void **context) {
    xpu_context *opened;
    ANYS_TRY(xpu_context_of(&devices[index], driver.context, &opened));
    *context = opened;
    return ANYS_OK;
}
