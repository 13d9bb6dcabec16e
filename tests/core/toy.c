/* A plugin with only the required slots, which does its work at once. A copy takes its name from
 * its file, anystream-NAME.so, and its quirks from the words in $TOY_NAME. */
#include <anystream/backend.h>

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const anys_backend_host *host;
static char name[32];
static const char *quirks;

static bool has(const char *quirk) {
    return quirks && strstr(quirks, quirk);
}

static anys_status open_driver(anys_backend_driver_info *driver) {
    if (has("aborts_when_opened"))
        abort();
    if (has("absent"))
        return host->fail(ANYS_ERROR_NO_DEVICE, "no toy is plugged in");
    if (has("broken"))
        return host->fail(ANYS_ERROR_DRIVER, "the toy is broken");
    driver->device_count = has("1024_devices") ? 1024 : 2;
    snprintf(driver->description, sizeof driver->description, "toy driver 1.0");
    return ANYS_OK;
}

static anys_status describe(uint32_t device, anys_device_properties *properties) {
    const char *model = getenv("TOY_MODEL");
    snprintf(properties->model, sizeof properties->model, "%s", model ? model : "Toy");
    for (size_t i = 0; i < sizeof properties->uuid; i++)
        properties->uuid[i] = (uint8_t)(i * 0x11);
    properties->memory_bytes = UINT64_C(3) << 30;
    return ANYS_OK;
}

static anys_status open_context(uint32_t device, void **context) {
    if (has("aborts_for_a_context"))
        abort();
    *context = name;
    return ANYS_OK;
}

static anys_status create_stream(void *context, int32_t priority, void **stream) {
    static atomic_uintptr_t last_handle = 16;
    *stream = (void *)atomic_fetch_add(&last_handle, 1);
    return ANYS_OK;
}

static void destroy(void *context, void *object) {
}

static anys_status query(void *context, void *object) {
    return ANYS_OK;
}

static anys_status wait_event(void *context, void *stream, void *event_context, void *event) {
    return ANYS_OK;
}

static anys_status call_host(void *context, void *stream, const anys_host_call *call) {
    call->run(call, ANYS_OK);
    return ANYS_OK;
}

static anys_status copy(void *context, void *stream, void *to, const void *from, size_t bytes) {
    memcpy(to, from, bytes);
    return ANYS_OK;
}

static anys_status fill(void *context, void *stream, void *to, const void *pattern,
                        size_t pattern_bytes, size_t bytes) {
    for (size_t at = 0; at < bytes; at += pattern_bytes)
        memcpy((char *)to + at, pattern, pattern_bytes);
    return ANYS_OK;
}

/* The clock ticks one millisecond for each record. */
static anys_status record(void *context, void *event, uint32_t flags, void *stream) {
    static _Atomic int64_t now;
    *(int64_t *)event = atomic_fetch_add(&now, has("backward_clock") ? -1 : 1);
    return ANYS_OK;
}

static anys_status elapsed(void *context, void *start, void *end, double *milliseconds) {
    *milliseconds = (double)(*(int64_t *)end - *(int64_t *)start);
    return ANYS_OK;
}

/* This clock runs 80 parts in a million fast, and its times are as coarse as CUDA's. */
static anys_status record_drifting(void *context, void *event, uint32_t flags, void *stream) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t ns = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
    *(int64_t *)event = ns + ns / 12500;
    return ANYS_OK;
}

static anys_status elapsed_as_float(void *context, void *start, void *end, double *milliseconds) {
    elapsed(context, start, end, milliseconds);
    *milliseconds = (float)(*milliseconds / 1e6);
    return ANYS_OK;
}

static atomic_bool memory_taken;

static anys_status allocate(void *context, uint32_t kind, size_t bytes, void **pointer) {
    if (has("one_block") && atomic_exchange(&memory_taken, true))
        return host->fail(ANYS_ERROR_OUT_OF_MEMORY, "the one block is taken");
    return posix_memalign(pointer, 64, bytes) ? host->fail(ANYS_ERROR_OUT_OF_MEMORY, "no memory")
                                              : ANYS_OK;
}

static anys_status free_memory(void *context, uint32_t kind, void *pointer) {
    free(pointer);
    memory_taken = false;
    return ANYS_OK;
}

static anys_status pin(void *context, void *pointer, size_t bytes) {
    return ANYS_OK;
}

/* With room for a slot of a later version. */
static struct {
    anys_backend_vtable slots;
    void (*later)(void);
} vtable = {.later = abort,
            .slots = {
                .size = sizeof vtable.slots,
                .name = name,
                .event_size = sizeof(int64_t),
                .open = open_driver,
                .device_describe = describe,
                .context_open = open_context,
                .stream_create = create_stream,
                .stream_destroy = destroy,
                .stream_query = query,
                .stream_wait = wait_event,
                .stream_call = call_host,
                .stream_copy = copy,
                .stream_fill = fill,
                .event_destroy = destroy,
                .event_record = record,
                .event_query = query,
                .memory_allocate = allocate,
                .memory_free = free_memory,
            }};

static void read_name_and_quirks(void) {
    Dl_info self;
    char variable[sizeof name + 4];
    dladdr(name, &self);
    sscanf(basename(self.dli_fname), "anystream-%31[^.]", name);
    snprintf(variable, sizeof variable, "TOY_%s", name);
    quirks = getenv(variable);
}

const anys_backend_vtable *anys_backend_entry(uint32_t abi, const anys_backend_host *core) {
    anys_backend_vtable *slots = &vtable.slots;
    host = core;
    read_name_and_quirks();
    if (has("gpu"))
        slots->flags = ANYS_BACKEND_GPU;
    if (has("alias"))
        slots->alias = "plaything";
    if (has("impostor"))
        slots->name = "other";
    if (has("clock"))
        slots->event_elapsed = elapsed;
    if (has("drifts")) {
        slots->event_record = record_drifting;
        slots->event_elapsed = elapsed_as_float;
    }
    if (has("no_event_query"))
        slots->event_query = NULL;
    if (has("half_of_registration"))
        slots->memory_register = pin;
    if (has("older"))
        slots->size = offsetof(anys_backend_vtable, memory_register);
    if (has("newer"))
        slots->size = sizeof vtable;
    return abi == ANYS_BACKEND_ABI && !has("other_abi") ? slots : NULL;
}
