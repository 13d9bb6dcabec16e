/* The driver that we use, its GPUs and their contexts. */
#ifndef ANYS_BACKENDS_ZE_DEVICE_H
#define ANYS_BACKENDS_ZE_DEVICE_H

#include "backends/ze/signal.h"

#include <pthread.h>

#define XPU_VENDOR_INTEL 0x8086

typedef struct xpu_driver {
    ze_driver_handle_t handle;
    ze_context_handle_t context; /* shared by the devices' own contexts */
    bool is_intel, has_counter_pools, tells_ip_version, tells_usable_memory;
    /* Intel's extension, or NULL. They take the unwrapped driver handle. */
    ze_result_t (*import_pointer)(ze_driver_handle_t, void *, size_t);
    ze_result_t (*release_pointer)(ze_driver_handle_t, void *);
} xpu_driver;

extern __attribute__((visibility("hidden"))) xpu_driver driver;

typedef struct xpu_device {
    ze_device_handle_t handle;
    uint32_t compute_ordinal;
    bool has_counter_events;
    uint64_t memory_bytes, ticks_per_second, tick_mask;
    ze_device_compute_properties_t limits;

    pthread_mutex_t adding;          /* contexts, and what wrapping keeps in them */
    _Atomic(xpu_context *) contexts; /* the latest first, so its own is the last */
    atomic_uint departing;           /* released foreign lists that still run work of ours */
    _Atomic uint64_t next_health_check;
    atomic_bool lost;
} xpu_device;

/* One device in one Level Zero context. */
struct xpu_context {
    ze_context_handle_t handle;
    xpu_device *device;
    xpu_context *next;
    xpu_stock stock;
    ze_event_pool_handle_t order_pool;
    ze_event_handle_t order_probe;
};

anys_status xpu_open(anys_backend_driver_info *info);
anys_status xpu_describe(uint32_t index, anys_device_properties *properties);
anys_status xpu_open_context(uint32_t index, void **context);
anys_status xpu_priorities(void *context, int32_t *most_urgent, int32_t *least_urgent);
anys_status xpu_native(void *context, uint32_t kind, void **native);
anys_status xpu_synchronize(void *context);

/* Finds or adds the device's context for a handle. */
anys_status xpu_context_of(xpu_device *device, ze_context_handle_t handle, xpu_context **context);

/* Waits for what we queued on foreign lists that have been released since. */
void xpu_device_await_departed(xpu_device *device);

static inline anys_status xpu_device_refuse_lost(const xpu_device *device) {
    bool lost = atomic_load_explicit(&device->lost, memory_order_relaxed);
    return lost ? xpu_fail(ZE_RESULT_ERROR_DEVICE_LOST, "work on the device") : ANYS_OK;
}

/* Passes on a query's answer, but turns ANYS_PENDING into the fault if the device is lost. */
anys_status xpu_device_check(xpu_device *device, anys_status queried);

#endif
