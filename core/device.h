/* Devices. */
#ifndef ANYS_CORE_DEVICE_H
#define ANYS_CORE_DEVICE_H

#include "core/backend.h"

struct anys_device {
    anys_backend *backend;
    uint32_t index;
    uint16_t slot; /* its place in anys_device_slots, which keeps events small */
    char name[ANYS_NAME_BYTES + 16];
    pthread_mutex_t opening;
    _Atomic(anys_context *) context; /* NULL until first use; replaced after a reset */
    /* A backend's context cannot be closed, so one whose set-up has failed serves the next try. */
    void *native;
    bool half_open;
    anys_device_properties properties;
};

extern __attribute__((visibility("hidden"))) anys_device *anys_device_slots[ANYS_MAX_DEVICES];

anys_status anys_devices_create(anys_backend *backend);
void anys_devices_after_fork(anys_backend *backend);

/* ANYS_ERROR_UNSUPPORTED unless the device has the capability. */
static inline anys_status anys_device_require(const anys_device *device, uint64_t capability) {
    if (device->properties.capabilities & capability)
        return ANYS_OK;
    return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED, "the device lacks the capability \"%s\"",
                     anys_capability_name(capability));
}

/* What a thread running a host function of this device's stream must remember. */
static inline anys_calling anys_device_calling(const anys_device *device, uint64_t stream_id) {
    bool driverless = anys_backend_has(device->backend, ANYS_BACKEND_DRIVERLESS);
    return (anys_calling){driverless ? NULL : device->backend, device, stream_id};
}

#endif
