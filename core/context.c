#include "core/context.h"

#include "core/memory.h"
#include "core/process.h"
#include "core/recording.h"

#include <stdlib.h>
#include <string.h>

static void tidy(anys_job *job) {
    anys_context *context = ANYS_OWNER(job, anys_context, tidy);
    atomic_store(&context->tidy_due, false);
    for (size_t i = 0; i < ANYS_COUNT(context->pools); i++)
        anys_pool_trim(&context->pools[i]);
    anys_roster_trim(context);
}

void anys_context_tidy_soon(anys_context *context) {
    if (!atomic_load(&context->tidy_due) && !atomic_exchange(&context->tidy_due, true) &&
        anys_lane_add(&context->chores, &context->tidy) < 0)
        atomic_store(&context->tidy_due, false);
}

void anys_context_tidy_now(anys_context *context) {
    bool surplus = context == context->home && anys_roster_has_surplus(&context->roster);
    for (size_t i = 0; i < ANYS_COUNT(context->pools); i++)
        surplus |= anys_pool_has_surplus(&context->pools[i]);
    if (surplus)
        anys_context_tidy_soon(context);
    anys_lane_flush(&context->chores);
}

static void start_empty(anys_context *context) {
    anys_pool_init(&context->pools[0], context, 0);
    anys_pool_init(&context->pools[1], context, ANYS_EVENT_TIMING);
    context->postponed = context->chores = (anys_lane){0};
    context->disposals = NULL;
    context->lent = (anys_lent){0};
    STAILQ_INIT(&context->spare_holds);
    context->tidy.run = tidy;
    atomic_store(&context->tidy_due, false);
}

static anys_status create(anys_device *device, const anys_backend_vtable *vtable, void *native,
                          anys_context **created) {
    anys_context *context = malloc(sizeof *context);
    if (!context)
        return ANYS_FAIL_NO_MEMORY();
    *context = (anys_context){.vtable = vtable,
                              .native = native,
                              .backend = device->backend,
                              .device = device,
                              .home = context};
    start_empty(context);
    context->faulted = anys_recording_allocate(&context->pools[0], ANYS_RECORDING_BORROWED);
    if (!context->faulted) {
        free(context);
        return ANYS_FAIL_NO_MEMORY();
    }
    atomic_store(&context->faulted->reached, ANYS_ERROR_DEVICE_FAULT);
    *created = context;
    return ANYS_OK;
}

static anys_status open_home(anys_device *device, anys_context *before_reset) {
    const anys_backend_vtable *vtable = &device->backend->vtable;
    if (!device->half_open)
        ANYS_TRY(vtable->context_open(device->index, &device->native));
    device->half_open = true;
    void *native = device->native;
    int32_t most_urgent = 0, least_urgent = 0;
    if (device->properties.capabilities & ANYS_CAPABILITY_PRIORITIES)
        ANYS_TRY(vtable->context_priorities(native, &most_urgent, &least_urgent));
    anys_context *context;
    ANYS_TRY(create(device, vtable, native, &context));
    anys_roster_init(&context->roster, most_urgent, least_urgent);
    context->before_reset = before_reset;
    atomic_store(&device->context, context);
    if (!anys_backend_has(device->backend, ANYS_BACKEND_DRIVERLESS))
        anys_process_watch_exit();

    if (before_reset) {
        anys_memory_forget(before_reset);
        anys_context_tidy_soon(before_reset);
    }
    return ANYS_OK;
}

bool anys_context_alive(anys_context *context) {
    if (atomic_load(&context->status) != ANYS_OK)
        return false;
    if (!context->vtable->context_alive || context->vtable->context_alive(context->native))
        return true;
    atomic_store(&context->status, ANYS_ERROR_DEVICE_RESET);
    return false;
}

anys_status anys_context_get(anys_device *device, anys_context **context) {
    ANYS_REQUIRE(device);
    ANYS_TRY(anys_backend_admit(device->backend));
    anys_context *seen = atomic_load(&device->context);
    if (!seen || !anys_context_alive(seen)) {
        pthread_mutex_lock(&device->opening);
        anys_status status =
            atomic_load(&device->context) == seen ? open_home(device, seen) : ANYS_OK;
        device->half_open &= anys_may_pass(status);
        pthread_mutex_unlock(&device->opening);
        ANYS_TRY(status);
        seen = atomic_load(&device->context);
    }
    *context = seen;
    return ANYS_OK;
}

anys_status anys_context_foreign(anys_context *home, const anys_backend_vtable *vtable,
                                 void *native, anys_context **context) {
    anys_status status = ANYS_OK;
    pthread_mutex_lock(&home->device->opening);
    anys_context *found = home;
    while (found && (found->vtable != vtable || found->native != native))
        found = atomic_load(&found->next_foreign);
    if (!found && (status = create(home->device, vtable, native, &found)) == ANYS_OK) {
        found->home = home;
        atomic_store(&found->next_foreign, atomic_load(&home->next_foreign));
        atomic_store(&home->next_foreign, found);
    }
    pthread_mutex_unlock(&home->device->opening);
    *context = found;
    return status;
}

anys_status anys_context_refuse(const anys_context *context) {
    ANYS_TRY(anys_backend_admit(context->backend));
    return ANYS_FAIL(ANYS_ERROR_DEVICE_RESET,
                     "%s has been reset since this object was made; it can only be released",
                     context->device->name);
}

void anys_context_note_fault(anys_context *context) {
    static char unknown[] = "the device has faulted";
    if (atomic_load(&context->fault))
        return;
    char *none = NULL, *cause = strdup(anys_cause());
    if (!atomic_compare_exchange_strong(&context->fault, &none, cause ? cause : unknown))
        free(cause);
}

anys_status anys_context_fault(const anys_context *context) {
    const char *cause = atomic_load(&context->fault);
    return cause ? ANYS_FAIL(ANYS_ERROR_DEVICE_FAULT, "%s", cause) : ANYS_OK;
}

void anys_context_after_fork(anys_context *home) {
    if (!anys_backend_has(home->backend, ANYS_BACKEND_DRIVERLESS)) {
        atomic_store(&home->status, ANYS_ERROR_FORKED);
        return;
    }
    for (anys_context *context = home; context; context = atomic_load(&context->next_foreign))
        start_empty(context);
    anys_roster_init(&home->roster, home->roster.most_urgent, home->roster.least_urgent);
}
