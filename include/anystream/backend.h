/* The plugin ABI. A plugin is a file named anystream-NAME.so that exports anys_backend_entry.
 *
 * The core checks arguments, pools events and streams, waits, and tracks failures, forks and
 * resets. A backend only translates. For every slot:
 * - It is called from any thread, concurrently, whatever device is current there, and leaves that
 *   as it was. It must not disturb a graph capture on another stream or thread.
 * - On failure it returns host->fail(status, cause). ANYS_ERROR_DEVICE_FAULT is for errors after
 *   which the device runs nothing more.
 * - `context`, `stream`, `module` and `kernel` are the backend's own pointers. `event` points to
 *   `event_size` bytes that the core keeps for the backend, aligned like malloc's, zeroed at
 *   first and never moved.
 * - It may block in the driver, unless its comment says otherwise. */
#ifndef ANYSTREAM_BACKEND_H
#define ANYSTREAM_BACKEND_H

#include <anystream/device.h>
#include <anystream/event.h>
#include <anystream/kernel.h>
#include <anystream/memory.h>

#include <stdbool.h>

/* Structs with a `size` grow at the end within one ABI version. The others are fixed by it. */
#define ANYS_BACKEND_ABI 1

#define ANYS_EMPTY_BATCH 64
#define ANYS_BACKEND_IPC_BYTES 256

/* Work for a library thread. The owner keeps it alive until `run` starts. */
typedef struct anys_job {
    void (*run)(struct anys_job *job);
    struct anys_job *next; /* the library's */
} anys_job;

/* A host function and its arguments, passed by copy so that queuing one need not allocate. */
typedef struct anys_host_call {
    void (*run)(const struct anys_host_call *call, anys_status status);
    union {
        void *pointer;
        void (*function)(void);
        uint64_t number;
    } words[3];
} anys_host_call;

/* What the core does for backends. */
typedef struct anys_backend_host {
    size_t size;
    /* Notes the cause of this thread's failure, and returns `status`. */
    anys_status (*fail)(anys_status status, const char *cause);
    /* Runs a job on a library thread. It may block without holding up another job. Fails only if
     * there is no such thread and none can be started. */
    anys_status (*start)(anys_job *job);
    /* Whether a job is waiting for a thread, so that an idle job should give up its own. */
    bool (*jobs_waiting)(void);
} anys_backend_host;

typedef struct anys_backend_driver_info {
    size_t size;
    uint32_t device_count;
    char description[508]; /* the vendor library's version and path */
} anys_backend_driver_info;

typedef struct anys_backend_kernel_info {
    size_t size;
    void *kernel;
    /* The core checks launches against these. Leave the count at -1 if the driver cannot tell. */
    int64_t parameter_count;
    size_t *parameter_sizes; /* room for ANYS_MAX_ARGUMENTS */
} anys_backend_kernel_info;

typedef struct anys_backend_wrapped {
    size_t size;
    void *context; /* preset to the device's own; change it for a stream that lives in another */
    void *stream;  /* preset to the native handle */
    int64_t priority;
} anys_backend_wrapped;

enum {
    /* The backend can be the default device. */
    ANYS_BACKEND_GPU = 1 << 0,
    /* stream_wrap takes 0 for the default stream and 2 for the calling thread's. Without this, the
     * core makes a default stream with stream_create. */
    ANYS_BACKEND_DEFAULT_STREAMS = 1 << 1,
    /* There is no driver: queuing and queries never block, host functions may call any slot, and
     * contexts, memory and modules stay good after fork. */
    ANYS_BACKEND_DRIVERLESS = 1 << 2
};

/* Slots marked optional may be NULL. A capability is offered if its slots are there. */
typedef struct anys_backend_vtable {
    size_t size;
    const char *name;  /* NAME of the file: lower-case letters, digits and '_' */
    const char *alias; /* optional */
    uint32_t flags;    /* ANYS_BACKEND_* */
    uint32_t event_size;

    /* Loads and initialises the driver. Called before any other slot, and once, but that after
     * ANYS_ERROR_OUT_OF_MEMORY from this or device_describe they are tried again. Its failures:
     *   ANYS_ERROR_NO_DEVICE    no vendor library or no device: the default device is elsewhere
     *   ANYS_ERROR_UNSUPPORTED  there may be a device, but the library is too old for us
     *   ANYS_ERROR_DRIVER       the driver is broken */
    anys_status (*open)(anys_backend_driver_info *driver);
    /* Called for each device in order, right after `open`. `capabilities` comes preset from the
     * slots: clear what this device or driver lacks. */
    anys_status (*device_describe)(uint32_t device, anys_device_properties *properties);
    /* Optional, with context_make_current: the vendor's current device on this thread, else 0. */
    anys_status (*device_current)(uint32_t *device);

    /* Called at a device's first use, and again after a reset. Contexts are never closed. */
    anys_status (*context_open)(uint32_t device, void **context);
    /* Optional: false once the device has been reset. The core then drops the context's objects
     * without a call. */
    bool (*context_alive)(void *context);
    anys_status (*context_make_current)(void *context);
    /* Optional: the range of stream priorities, which includes 0. */
    anys_status (*context_priorities)(void *context, int32_t *most_urgent, int32_t *least_urgent);
    /* Optional: `kind` is an ANYS_NATIVE_* value. */
    anys_status (*context_native)(void *context, uint32_t kind, void **native);
    /* Optional: waits for all streams. The core has waited for the work that it queued. */
    anys_status (*context_synchronize)(void *context);

    /* `priority` is within the device's range. */
    anys_status (*stream_create)(void *context, int32_t priority, void **stream);
    /* Called on a library thread, once the stream is idle. */
    void (*stream_destroy)(void *context, void *stream);
    /* Optional: checks and borrows a stream made elsewhere. */
    anys_status (*stream_wrap)(void *context, void *native, anys_backend_wrapped *wrapped);
    /* Optional: frees what stream_wrap made. Work may be pending; it must not block. */
    void (*stream_unwrap)(void *context, void *stream);
    /* Optional: the vendor's handle, if that is not `stream` itself. */
    void *(*stream_native)(void *context, void *stream);
    /* Optional. While it is true, only records, waits, copies, fills and launches are called. */
    anys_status (*stream_capturing)(void *context, void *stream, bool *capturing);
    /* ANYS_OK when idle, else ANYS_PENDING. */
    anys_status (*stream_query)(void *context, void *stream);
    /* Waits for the event's recording as it is now: recording it again or destroying it must not
     * disturb the wait. The event may be of any context of this backend; after
     * ANYS_ERROR_UNSUPPORTED the core waits with a hold instead. */
    anys_status (*stream_wait)(void *context, void *stream, void *event_context, void *event);
    /* Copies `call`, and runs it exactly once, in order, while the stream waits. It gets ANYS_OK,
     * or after a fault host->fail(ANYS_ERROR_DEVICE_FAULT, cause). */
    anys_status (*stream_call)(void *context, void *stream, const anys_host_call *call);
    /* `bytes` is not zero, here and in the other memory slots. */
    anys_status (*stream_copy)(void *context, void *stream, void *to, const void *from,
                               size_t bytes);
    anys_status (*stream_fill)(void *context, void *stream, void *to, const void *pattern,
                               size_t pattern_bytes, size_t bytes);

    /* Optional. `flags` is 0 or ANYS_EVENT_TIMING, and the same in every record of the event. */
    anys_status (*event_create)(void *context, uint32_t flags, void *event);
    /* Called on a library thread. The event may be pending. */
    void (*event_destroy)(void *context, void *event);
    /* The event may be pending. No other call uses it meanwhile, unless it was exported or
     * imported. */
    anys_status (*event_record)(void *context, void *event, uint32_t flags, void *stream);
    /* ANYS_OK once reached, else ANYS_PENDING. Deadlines rest on this: it must answer even while
     * other threads are stuck in the driver. */
    anys_status (*event_query)(void *context, void *event);
    /* Optional: sleeps until the event is reached, at most `timeout_ns`; it may wake early. Without
     * it, the core naps between queries. */
    void (*event_sleep)(void *context, void *event, uint64_t timeout_ns);
    /* Optional. Returns ANYS_PENDING, without waiting, unless both are reached. */
    anys_status (*event_elapsed)(void *context, void *start, void *end, double *milliseconds);
    /* Optional, with event_import: the vendor's handle, which must stay the same from now on. An
     * exported or imported event that was never recorded counts as reached. */
    anys_status (*event_export)(void *context, void *event, void **native);
    /* Fills in `event` to borrow a vendor's event. It is dropped without event_destroy. */
    anys_status (*event_import)(void *context, void *native, uint32_t flags, void *event);

    /* `kind` is an ANYS_MEMORY_* value. */
    anys_status (*memory_allocate)(void *context, uint32_t kind, size_t bytes, void **pointer);
    /* The core has waited for its own streams. This, memory_unregister and module_unload wait for
     * any others. */
    anys_status (*memory_free)(void *context, uint32_t kind, void *pointer);
    /* Optional, with memory_unregister. */
    anys_status (*memory_register)(void *context, void *pointer, size_t bytes);
    anys_status (*memory_unregister)(void *context, void *pointer);
    /* Optional. */
    anys_status (*memory_usage)(void *context, uint64_t *free_bytes, uint64_t *total_bytes);

    /* Optional, all four together. `image` is aligned, is followed by a zero byte, and lasts only
     * for the call. */
    anys_status (*module_load)(void *context, const void *image, size_t bytes, void **module);
    /* Also frees the module's kernels. */
    anys_status (*module_unload)(void *context, void *module);
    /* The core remembers the result, but racing threads may each ask for one name. */
    anys_status (*module_kernel)(void *context, void *module, const char *name,
                                 anys_backend_kernel_info *info);
    /* No dimension of `launch` is zero. The stream may be of another context of the device. */
    anys_status (*stream_launch)(void *context, void *stream, void *kernel,
                                 const anys_launch *launch);

    /* Optional, all three together. A hold stops a stream until the host opens it. The core never
     * frees one, and uses it again only after its stream has passed it. */
    anys_status (*hold_create)(void *context, void **hold);
    /* Closes the hold, and queues a wait for it. */
    anys_status (*stream_hold)(void *context, void *stream, void *hold);
    /* Must work even while other threads are stuck in the driver. */
    void (*hold_open)(void *context, void *hold);
    /* Optional: lets the timer measure what a pair of events adds to a kernel. Queues one empty
     * kernel as an ordinary launch, or else a batch of ANYS_EMPTY_BATCH that the device runs with
     * no gaps. The first call of each kind may block. */
    anys_status (*stream_launch_empty)(void *context, void *stream, bool batch);

    /* Optional, both together, and called only on a capturing stream: a record and a wait that each
     * replay of the graph performs on the event itself. */
    anys_status (*event_record_external)(void *context, void *event, void *stream);
    anys_status (*stream_wait_external)(void *context, void *stream, void *event);

    /* Optional, both together: creates an event without timing, and writes at most
     * ANYS_BACKEND_IPC_BYTES to `handle`, from which another process opens it. Both count as
     * exported. A driverless backend with holds needs neither. */
    anys_status (*event_share)(void *context, void *event, void *handle);
    anys_status (*event_open)(void *context, void *event, void *handle);
} anys_backend_vtable;

/* The plugin's one export. Returns its vtable, or NULL if it cannot speak `abi`. `host` lives as
 * long as the process. It must not touch the driver. */
ANYS_API const anys_backend_vtable *anys_backend_entry(uint32_t abi, const anys_backend_host *host);

#endif
