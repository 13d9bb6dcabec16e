#include "core/device.h"

#include "core/context.h"
#include "core/sized.h"

#include <stdio.h>
#include <stdlib.h>

anys_device *anys_device_slots[ANYS_MAX_DEVICES];

static uint64_t offered_capabilities(const anys_backend_vtable *slots) {
    bool tallied = slots->flags & ANYS_BACKEND_DRIVERLESS && slots->hold_create;
    return (slots->event_elapsed ? ANYS_CAPABILITY_TIMING : 0) |
           (slots->module_load ? ANYS_CAPABILITY_KERNELS : 0) |
           (slots->context_priorities ? ANYS_CAPABILITY_PRIORITIES : 0) |
           (slots->stream_wrap ? ANYS_CAPABILITY_FOREIGN_STREAMS : 0) |
           (slots->event_export ? ANYS_CAPABILITY_NATIVE_EVENTS : 0) |
           (slots->memory_register ? ANYS_CAPABILITY_REGISTRATION : 0) |
           (slots->stream_capturing ? ANYS_CAPABILITY_CAPTURE : 0) |
           (slots->hold_create ? ANYS_CAPABILITY_HOLDS : 0) |
           (slots->event_record_external ? ANYS_CAPABILITY_EXTERNAL_EVENTS : 0) |
           (slots->event_share || tallied ? ANYS_CAPABILITY_IPC : 0);
}

const char *anys_capability_name(uint64_t capability) {
    static const char *const names[] = {
        "timing",       "kernels", "priorities", "foreign_streams", "native_events",
        "registration", "capture", "holds",      "external_events", "ipc"};
    for (size_t bit = 0; bit < ANYS_COUNT(names); bit++)
        if (capability == UINT64_C(1) << bit)
            return names[bit];
    return NULL;
}

static anys_status allocate(anys_backend *backend) {
    static _Atomic uint64_t slots_taken;
    uint32_t count = backend->driver.device_count;
    anys_device *devices = calloc(anys_min(count, ANYS_MAX_DEVICES), sizeof *devices);
    if (!devices)
        return ANYS_FAIL_NO_MEMORY();
    uint64_t first_slot = atomic_fetch_add(&slots_taken, count);
    if (first_slot + count > ANYS_MAX_DEVICES) {
        atomic_fetch_sub(&slots_taken, count);
        free(devices);
        return ANYS_FAIL(ANYS_ERROR_DRIVER, "%u more devices would pass the limit of %d", count,
                         ANYS_MAX_DEVICES);
    }
    devices->slot = (uint16_t)first_slot;
    backend->devices = devices;
    return ANYS_OK;
}

anys_status anys_devices_create(anys_backend *backend) {
    if (!backend->devices)
        ANYS_TRY(allocate(backend));
    uint32_t count = backend->driver.device_count, first_slot = backend->devices->slot;
    uint64_t offered = offered_capabilities(&backend->vtable);
    for (uint32_t index = 0; index < count; index++) {
        anys_device *device = &backend->devices[index];
        *device = (anys_device){.backend = backend,
                                .index = index,
                                .slot = (uint16_t)(first_slot + index),
                                .opening = PTHREAD_MUTEX_INITIALIZER,
                                .properties = {sizeof device->properties, .capabilities = offered}};
        snprintf(device->name, sizeof device->name, "%s:%u", backend->name, index);
        ANYS_TRY(backend->vtable.device_describe(index, &device->properties));
        device->properties.capabilities &= offered;
        anys_device_slots[device->slot] = device;
    }
    return ANYS_OK;
}

void anys_devices_after_fork(anys_backend *backend) {
    for (uint32_t index = 0; index < backend->driver.device_count; index++) {
        anys_device *device = &backend->devices[index];
        pthread_mutex_init(&device->opening, NULL);
        anys_context *context = atomic_load(&device->context);
        if (context)
            anys_context_after_fork(context);
    }
}

const char *anys_device_name(const anys_device *device) {
    return device ? device->name : NULL;
}

anys_backend *anys_device_backend(const anys_device *device) {
    return device ? device->backend : NULL;
}

uint32_t anys_device_index(const anys_device *device) {
    return device ? device->index : 0;
}

static anys_status describe(const anys_device *device, anys_device_properties *properties) {
    ANYS_REQUIRE(device);
    ANYS_REQUIRE(properties);
    return anys_sized_write(properties, &device->properties, sizeof device->properties);
}

anys_status anys_device_describe(anys_device *device, anys_device_properties *properties) {
    return ANYS_REPORT(device, describe(device, properties));
}

static anys_status priorities(anys_device *device, int32_t *most_urgent, int32_t *least_urgent) {
    ANYS_REQUIRE(most_urgent);
    ANYS_REQUIRE(least_urgent);
    anys_context *context;
    ANYS_TRY(anys_context_get(device, &context));
    *most_urgent = context->roster.most_urgent;
    *least_urgent = context->roster.least_urgent;
    return ANYS_OK;
}

anys_status anys_device_priorities(anys_device *device, int32_t *most_urgent,
                                   int32_t *least_urgent) {
    return ANYS_REPORT(device, priorities(device, most_urgent, least_urgent));
}

static anys_status native_handle(anys_device *device, uint32_t kind, void **native) {
    ANYS_REQUIRE(native);
    if (kind > ANYS_NATIVE_CONTEXT)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "%u is no kind of native handle", kind);
    anys_context *context;
    ANYS_TRY(anys_context_get(device, &context));
    if (!context->vtable->context_native)
        return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED, "the device has no native handles");
    void *handle;
    ANYS_TRY(context->vtable->context_native(context->native, kind, &handle));
    *native = handle;
    return ANYS_OK;
}

anys_status anys_device_native(anys_device *device, uint32_t kind, void **native) {
    return ANYS_REPORT(device, native_handle(device, kind, native));
}

static anys_status make_current(anys_device *device) {
    anys_context *context;
    ANYS_TRY(anys_context_get(device, &context));
    if (context->vtable->context_make_current)
        ANYS_TRY(context->vtable->context_make_current(context->native));
    anys_thread_self()->current_device[device->backend->index] = (uint16_t)device->index;
    return ANYS_OK;
}

anys_status anys_device_make_current(anys_device *device) {
    return ANYS_REPORT(device, make_current(device));
}
