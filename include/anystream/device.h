/* Backends and their devices. */
#ifndef ANYSTREAM_DEVICE_H
#define ANYSTREAM_DEVICE_H

#include <anystream/status.h>

#define ANYS_MAX_BACKENDS 64 /* "cpu" included; further plugins are not loaded */
#define ANYS_MAX_BACKEND_NAME_BYTES 31
#define ANYS_MAX_DEVICES 4096     /* together; a backend that would pass it is ANYS_ERROR_DRIVER */
#define ANYS_MAX_CPU_DEVICES 1024 /* that $ANYS_CPU_DEVICES can ask for */

/* How many backends there are: the plugins by name, broken ones included, then "cpu". The first
 * call loads the plugins, which initialises no driver. 0 if memory ran out; the next call tries
 * again. */
ANYS_API uint32_t anys_backend_count(void);

/* The backend at `index`, or ANYS_ERROR_INVALID_ARGUMENT past the last one. */
ANYS_API anys_status anys_backend_at(uint32_t index, anys_backend **backend);

/* "cpu", "cuda" and so on. */
ANYS_API const char *anys_backend_name(const anys_backend *backend);

/* The plugin's file, or "" for a built-in backend. */
ANYS_API const char *anys_backend_plugin(const anys_backend *backend);

/* The version and path of the vendor's library, or "" until the backend has found a device. */
ANYS_API const char *anys_backend_driver(const anys_backend *backend);

/* Initialises the driver and counts its devices. Succeeds only if there is one; otherwise:
 *   ANYS_ERROR_NO_DEVICE   the vendor library, a symbol or the device is missing
 *   ANYS_ERROR_DRIVER      the driver is installed but broken, or is a stub
 *   ANYS_ERROR_BAD_PLUGIN  the plugin cannot be loaded */
ANYS_API anys_status anys_backend_device_count(anys_backend *backend, uint32_t *count);

/* A device by index. Fails like anys_backend_device_count, and with ANYS_ERROR_NO_DEVICE past
 * the last one. */
ANYS_API anys_status anys_backend_device(anys_backend *backend, uint32_t index,
                                         anys_device **device);

/* A device by name: a backend's name or alias in any letter case, then optionally ":N". Without
 * ":N" it is that backend's current device on this thread, else 0.
 *
 * NULL means $ANYS_DEVICE unless that is empty, else the first backend with a GPU, else "cpu". A
 * driver that is installed but broken is an error, not a reason to use "cpu".
 *
 * A malformed name is ANYS_ERROR_INVALID_ARGUMENT. A named device never falls back: a backend with
 * no plugin is ANYS_ERROR_NO_DEVICE, and the rest fails like anys_backend_device. */
ANYS_API anys_status anys_device_get(const char *name, anys_device **device);

/* The full name, such as "cuda:0". */
ANYS_API const char *anys_device_name(const anys_device *device);
ANYS_API anys_backend *anys_device_backend(const anys_device *device);
ANYS_API uint32_t anys_device_index(const anys_device *device);

/* What a device can do beyond streams, events, host functions, memory, copies and fills. A call
 * that needs a missing capability fails with ANYS_ERROR_UNSUPPORTED. */
enum {
    ANYS_CAPABILITY_TIMING = 1 << 0,          /* ANYS_EVENT_TIMING */
    ANYS_CAPABILITY_KERNELS = 1 << 1,         /* modules and launches */
    ANYS_CAPABILITY_PRIORITIES = 1 << 2,      /* more than one stream priority */
    ANYS_CAPABILITY_FOREIGN_STREAMS = 1 << 3, /* anys_stream_wrap of a stream made elsewhere */
    ANYS_CAPABILITY_NATIVE_EVENTS = 1 << 4,   /* anys_event_export and anys_event_import */
    ANYS_CAPABILITY_REGISTRATION = 1 << 5,    /* anys_memory_register */
    ANYS_CAPABILITY_CAPTURE = 1 << 6,         /* streams can be captured by the vendor's graphs */
    ANYS_CAPABILITY_HOLDS = 1 << 7, /* waits for other backends' events and for manual ones */
    ANYS_CAPABILITY_EXTERNAL_EVENTS = 1 << 8, /* ANYS_EVENT_EXTERNAL */
    ANYS_CAPABILITY_IPC = 1 << 9              /* ANYS_EVENT_INTERPROCESS */
};

/* One capability's name, such as "timing", or NULL for anything but a single known bit. */
ANYS_API const char *anys_capability_name(uint64_t capability);

/* What the backend cannot tell is zero or empty. */
typedef struct anys_device_properties {
    size_t size;
    char model[256];       /* "NVIDIA H100 80GB HBM3" */
    char architecture[64]; /* what modules must be built for: "sm_90", "x86_64" */
    char pci_address[32];  /* "0000:3b:00.0" */
    uint8_t uuid[16];
    uint64_t capabilities; /* ANYS_CAPABILITY_* */
    uint64_t memory_bytes;
    uint64_t cache_bytes; /* the last-level cache */
    uint32_t compute_units;
    uint32_t max_block_threads;
} anys_device_properties;

/* Fills in `properties`, whose `size` the caller sets. Makes no context on the device. */
ANYS_API anys_status anys_device_describe(anys_device *device, anys_device_properties *properties);

/* The stream priorities that the device has: `most_urgent` <= 0 <= `least_urgent`. */
ANYS_API anys_status anys_device_priorities(anys_device *device, int32_t *most_urgent,
                                            int32_t *least_urgent);

enum {
    ANYS_NATIVE_DEVICE = 0, /* CUdevice or hipDevice_t as an integer; ze_device_handle_t */
    ANYS_NATIVE_CONTEXT = 1 /* CUcontext (the primary one); ze_context_handle_t */
};

/* A vendor's handle, borrowed. ANYS_ERROR_UNSUPPORTED where the vendor has none of that kind. */
ANYS_API anys_status anys_device_native(anys_device *device, uint32_t kind, void **native);

/* Makes the device current on this thread: for names without ":N", and for the vendor's own calls,
 * such as <<<>>> launches. No call of this library needs it. */
ANYS_API anys_status anys_device_make_current(anys_device *device);

/* Blocks until the work queued on the device is done, and the library's background work on it too.
 * No library thread then touches the device until the next call, so make this the last call before
 * a vendor's device reset. A stream's own failure is left for that stream to report.
 *   ANYS_ERROR_DEVICE_FAULT  the device has faulted
 *   ANYS_ERROR_CAPTURING     one of the device's streams is being captured
 *   ANYS_ERROR_DEADLOCK      called from a host function of this device */
ANYS_API anys_status anys_device_synchronize(anys_device *device);

#endif
