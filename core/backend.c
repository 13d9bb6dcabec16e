#include "core/backend.h"

#include "core/builtin.h"
#include "core/device.h"
#include "core/plugin.h"
#include "core/process.h"
#include "core/workers.h"
#include "support/backoff.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static anys_backend backends[ANYS_MAX_BACKENDS];
static uint32_t backend_count;

static anys_status host_fail(anys_status status, const char *cause) {
    return ANYS_FAIL(status, "%s", cause);
}

static const anys_backend_host host = {.size = sizeof host,
                                       .fail = host_fail,
                                       .start = anys_workers_start,
                                       .jobs_waiting = anys_workers_wanted};

static const char *missing_slot(const anys_backend_vtable *slots) {
#define NEED(slot, if_present)        \
    if ((if_present) && !slots->slot) \
    return #slot
    NEED(name, true);
    NEED(open, true);
    NEED(device_describe, true);
    NEED(context_open, true);
    NEED(stream_create, true);
    NEED(stream_destroy, true);
    NEED(stream_query, true);
    NEED(stream_wait, true);
    NEED(stream_call, true);
    NEED(stream_copy, true);
    NEED(stream_fill, true);
    NEED(event_destroy, true);
    NEED(event_record, true);
    NEED(event_query, true);
    NEED(memory_allocate, true);
    NEED(memory_free, true);
    NEED(stream_wrap, slots->flags & ANYS_BACKEND_DEFAULT_STREAMS);
    NEED(context_make_current, slots->device_current);
    NEED(event_import, slots->event_export);
    NEED(memory_unregister, slots->memory_register);
    NEED(module_unload, slots->module_load);
    NEED(module_kernel, slots->module_load);
    NEED(stream_launch, slots->module_load);
    NEED(stream_hold, slots->hold_create);
    NEED(hold_open, slots->hold_create);
    NEED(stream_wait_external, slots->event_record_external);
    NEED(event_open, slots->event_share);
#undef NEED
    return NULL;
}

static anys_status agree_vtable(anys_backend *backend, anys_backend_entry_point *entry) {
    const anys_backend_vtable *offered = entry(ANYS_BACKEND_ABI, &host);
    if (!offered)
        return ANYS_FAIL(ANYS_ERROR_BAD_PLUGIN, "it does not speak plugin ABI %d",
                         ANYS_BACKEND_ABI);
    anys_backend_vtable slots = {0};
    memcpy(&slots, offered, anys_min(offered->size, sizeof slots));
    const char *missing = missing_slot(&slots);
    if (missing)
        return ANYS_FAIL(ANYS_ERROR_BAD_PLUGIN, "its vtable lacks %s", missing);
    if (backend->plugin && strcmp(slots.name, backend->name) != 0)
        return ANYS_FAIL(ANYS_ERROR_BAD_PLUGIN, "it calls itself \"%s\", unlike its file",
                         slots.name);
    snprintf(backend->name, sizeof backend->name, "%s", slots.name);
    backend->vtable = slots;
    return ANYS_OK;
}

static void conclude(anys_backend *backend, anys_status status) {
    if (status < 0)
        snprintf(backend->cause, sizeof backend->cause, "%s", anys_cause());
    atomic_store(&backend->status, status);
}

/* The first of a name wins. */
static anys_status add_plugin(const char *name, const char *path) {
    for (uint32_t i = 0; i < backend_count; i++)
        if (strcmp(backends[i].name, name) == 0)
            return ANYS_OK;
    if (backend_count == ANYS_MAX_BACKENDS)
        return ANYS_OK;
    char *plugin = strdup(path);
    if (!plugin)
        return ANYS_FAIL_NO_MEMORY();
    anys_backend *backend = &backends[backend_count++];
    *backend = (anys_backend){.plugin = plugin, .status = ANYS_PENDING};
    snprintf(backend->name, sizeof backend->name, "%s", name);

    anys_backend_entry_point *entry;
    anys_status status = anys_plugin_load(path, &entry);
    if (status == ANYS_ERROR_OUT_OF_MEMORY)
        return status;
    if (status < 0 || agree_vtable(backend, entry) < 0)
        conclude(backend, ANYS_FAIL(ANYS_ERROR_BAD_PLUGIN, "the plugin %s cannot be used: %s", path,
                                    anys_cause()));
    return ANYS_OK;
}

static int plugins_first_by_name(const void *first, const void *second) {
    const anys_backend *a = first, *b = second;
    return !a->plugin != !b->plugin ? !a->plugin - !b->plugin : strcmp(a->name, b->name);
}

/* All or none, since a missing plugin would silently make the CPU the default device. */
static anys_status list_backends(void) {
    backend_count = 0; /* a fork in the middle of this starts it again */
    for (anys_backend_entry_point *const *entry = anys_built_in_backends; *entry; entry++) {
        anys_backend *backend = &backends[backend_count++];
        *backend = (anys_backend){.status = ANYS_PENDING};
        agree_vtable(backend, *entry);
    }
    anys_status status = anys_plugins_find(add_plugin);
    if (status < 0) {
        while (backend_count)
            free(backends[--backend_count].plugin);
        return status;
    }
    qsort(backends, backend_count, sizeof *backends, plugins_first_by_name);
    for (uint32_t i = 0; i < backend_count; i++) {
        backends[i].index = i;
        pthread_mutex_init(&backends[i].opening, NULL);
    }
    return ANYS_OK;
}

static void start_process(void) {
    anys_process_watch_forks();
    anys_built_ins_start();
}

/* Not pthread_once, since a failure is tried again. The lock holds the id of its process, so one
 * that a child inherits is open. */
static anys_status list_once(void) {
    static atomic_bool listed;
    static _Atomic pid_t lister;
    if (atomic_load(&listed))
        return ANYS_OK;
    for (uint64_t start = anys_now(); atomic_exchange(&lister, getpid()) == getpid();)
        anys_back_off(start);
    anys_status status = atomic_load(&listed) ? ANYS_OK : list_backends();
    atomic_store(&listed, status == ANYS_OK);
    atomic_store(&lister, 0);
    return status;
}

anys_status anys_backends(anys_backend **first, uint32_t *count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    anys_status status = list_once();
    pthread_once(&once, start_process);
    *first = backends;
    *count = status < 0 ? 0 : backend_count;
    return status < 0 ? ANYS_FAIL(status, "the host is out of memory to list the plugins") : status;
}

void anys_first_use(void) {
    anys_backend_count();
}

static anys_status open_driver(anys_backend *backend) {
    backend->touched = true;
    backend->driver.size = sizeof backend->driver;
    if (!backend->driver_open)
        ANYS_TRY(backend->vtable.open(&backend->driver));
    backend->driver_open = true;
    if (backend->driver.device_count == 0)
        return ANYS_FAIL(ANYS_ERROR_NO_DEVICE, "%s finds no device", backend->driver.description);
    return anys_devices_create(backend);
}

anys_status anys_backend_open(anys_backend *backend) {
    if (atomic_load(&backend->status) == ANYS_PENDING) {
        pthread_mutex_lock(&backend->opening);
        anys_status opened =
            atomic_load(&backend->status) == ANYS_PENDING ? open_driver(backend) : ANYS_PENDING;
        if (opened != ANYS_PENDING && opened != ANYS_ERROR_OUT_OF_MEMORY)
            conclude(backend, opened);
        pthread_mutex_unlock(&backend->opening);
        ANYS_TRY(opened);
    }
    anys_status status = atomic_load(&backend->status);
    return status < 0 ? ANYS_FAIL(status, "%s", backend->cause) : ANYS_OK;
}

anys_status anys_backend_admit(const anys_backend *backend) {
    if (atomic_load(&backend->status) == ANYS_ERROR_FORKED)
        return ANYS_FAIL(ANYS_ERROR_FORKED, "%s", backend->cause);
    if (anys_backend_barred(backend))
        return ANYS_FAIL(ANYS_ERROR_DEADLOCK,
                         "a host function on a %s stream must not call that driver", backend->name);
    return ANYS_OK;
}

void anys_backends_after_fork(void) {
    for (anys_backend *backend = backends; backend < backends + backend_count; backend++) {
        pthread_mutex_init(&backend->opening, NULL);
        anys_status status = atomic_load(&backend->status);
        if (status == ANYS_OK)
            anys_devices_after_fork(backend);
        if (status >= 0 && backend->touched && !anys_backend_has(backend, ANYS_BACKEND_DRIVERLESS))
            conclude(backend, ANYS_FAIL(ANYS_ERROR_FORKED,
                                        "the %s driver was initialised before this process forked",
                                        backend->name));
    }
}

uint32_t anys_backend_count(void) {
    anys_backend *first;
    uint32_t count;
    anys_backends(&first, &count);
    return count;
}

static anys_status backend_at(uint32_t index, anys_backend **backend) {
    ANYS_REQUIRE(backend);
    anys_backend *first;
    uint32_t count;
    ANYS_TRY(anys_backends(&first, &count));
    if (index >= count)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "index %u is past the last backend, %u",
                         index, count - 1);
    *backend = &first[index];
    return ANYS_OK;
}

anys_status anys_backend_at(uint32_t index, anys_backend **backend) {
    return ANYS_REPORT(NULL, backend_at(index, backend));
}

const char *anys_backend_name(const anys_backend *backend) {
    return backend ? backend->name : NULL;
}

const char *anys_backend_plugin(const anys_backend *backend) {
    if (!backend)
        return NULL;
    return backend->plugin ? backend->plugin : "";
}

const char *anys_backend_driver(const anys_backend *backend) {
    if (!backend)
        return NULL;
    return atomic_load(&backend->status) == ANYS_OK ? backend->driver.description : "";
}
