/* A device's contexts, its health, and waiting for it. */
#include "backends/ze/device.h"
#include "backends/ze/exit.h"

#include <stdlib.h>

#define HEALTH_CHECK_NS (10 * ANYS_MILLISECOND)

anys_status xpu_context_of(xpu_device *device, ze_context_handle_t handle, xpu_context **context) {
    pthread_mutex_lock(&device->adding);
    xpu_context *first = atomic_load(&device->contexts), *found = first;
    while (found && found->handle != handle)
        found = found->next;
    if (!found && (found = malloc(sizeof *found))) {
        *found = (xpu_context){.handle = handle, .device = device, .next = first};
        atomic_store(&device->contexts, found);
    }
    pthread_mutex_unlock(&device->adding);
    *context = found;
    return found ? ANYS_OK : ANYS_HOST_NO_MEMORY();
}

anys_status xpu_priorities(void *context, int32_t *most_urgent, int32_t *least_urgent) {
    *most_urgent = -1;
    *least_urgent = 1;
    return ANYS_OK;
}

anys_status xpu_native(void *context, uint32_t kind, void **native) {
    const xpu_context *ours = context;
    *native = kind == ANYS_NATIVE_CONTEXT ? (void *)ours->handle : (void *)ours->device->handle;
    return ANYS_OK;
}

void xpu_device_await_departed(xpu_device *device) {
    for (uint64_t start = anys_now(); atomic_load(&device->departing) && !xpu_exiting();)
        anys_back_off(start);
}

anys_status xpu_synchronize(void *context) {
    xpu_device *device = ((xpu_context *)context)->device;
    xpu_device_await_departed(device);
    anys_status status = ZE_OPTIONAL(zeDeviceSynchronize, device->handle);
    /* Before specification 1.14 there is no way to wait for a list that we do not know. */
    if (status == ANYS_ERROR_UNSUPPORTED)
        status = ZE(zeDeviceGetStatus, device->handle);
    return xpu_device_check(device, status);
}

/* Intel's queries only read memory, and its waits look for a hang only after half a second, so to a
 * poller a hung device is "not ready" for ever. Asking the device is a system call. */
static bool is_found_lost(xpu_device *device) {
    struct timespec coarse;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &coarse);
    uint64_t now = (uint64_t)coarse.tv_sec * ANYS_SECOND + (uint64_t)coarse.tv_nsec;
    if (now < atomic_load_explicit(&device->next_health_check, memory_order_relaxed))
        return false;
    atomic_store_explicit(&device->next_health_check, now + HEALTH_CHECK_NS, memory_order_relaxed);
    return loader.zeDeviceGetStatus(device->handle) == ZE_RESULT_ERROR_DEVICE_LOST;
}

anys_status xpu_device_check(xpu_device *device, anys_status queried) {
    if (queried == ANYS_OK)
        return ANYS_OK;
    if (queried == ANYS_ERROR_DEVICE_FAULT || (queried == ANYS_PENDING && is_found_lost(device)))
        atomic_store(&device->lost, true);
    ANYS_TRY(xpu_device_refuse_lost(device));
    return queried;
}
