/* The list of backends, and opening one. */
#ifndef ANYS_CORE_BACKEND_H
#define ANYS_CORE_BACKEND_H

#include "core/error.h"
#include "core/thread.h"

#include <anystream/backend.h>

#include <pthread.h>
#include <stdatomic.h>

#define ANYS_NAME_BYTES (ANYS_MAX_BACKEND_NAME_BYTES + 1)

typedef const anys_backend_vtable *anys_backend_entry_point(uint32_t abi,
                                                            const anys_backend_host *host);

struct anys_backend {
    anys_backend_vtable vtable; /* slots that the plugin is too old for are NULL */
    char name[ANYS_NAME_BYTES];
    char *plugin; /* NULL if built in */
    uint32_t index;

    atomic_uint calling; /* host functions of its streams that are running now */

    pthread_mutex_t opening;
    bool touched;               /* the driver may have been initialised */
    bool driver_open;           /* `open` has succeeded */
    _Atomic anys_status status; /* ANYS_PENDING until it is opened; then what `open` returned */
    char cause[ANYS_CAUSE_BYTES];
    anys_backend_driver_info driver;
    anys_device *devices;
};

/* NULL-terminated. */
extern anys_backend_entry_point *const anys_built_in_backends[];

static inline bool anys_backend_has(const anys_backend *backend, uint32_t flag) {
    return backend->vtable.flags & flag;
}

/* Whether this thread is in a host function that must not call the driver. The count spares most
 * calls the look-up of the thread. */
static inline bool anys_backend_barred(const anys_backend *backend) {
    return atomic_load_explicit(&backend->calling, memory_order_relaxed) &&
           anys_thread_self()->calling.barred == backend;
}

/* The plugins in order of name, then the built-in backends; none if this fails. */
anys_status anys_backends(anys_backend **first, uint32_t *count);

/* What the first use of the library does: lists the backends, prepares for a fork and starts the
 * built-in parts. For calls that need no device. */
void anys_first_use(void);

/* Initialises the driver once, and gives the same answer ever after, unless memory ran out. */
anys_status anys_backend_open(anys_backend *backend);

/* Fails if this thread or process may not call the backend's driver. */
anys_status anys_backend_admit(const anys_backend *backend);

void anys_backends_after_fork(void);

#endif
