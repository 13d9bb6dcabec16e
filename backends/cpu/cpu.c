/* The CPU's devices, streams and events. */
#include "backends/cpu/cpu.h"

#include "backends/cpu/queue.h"
#include "backends/cpu/slots.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#define BLANKS " \t\r\n"

static anys_status open_driver(anys_backend_driver_info *driver) {
    const char *wanted = getenv("ANYS_CPU_DEVICES");
    long count = 1;
    if (wanted && wanted[strspn(wanted, BLANKS)]) {
        char *end;
        count = strtol(wanted, &end, 10);
        if (end[strspn(end, BLANKS)] || count < 1 || count > ANYS_MAX_CPU_DEVICES)
            return ANYS_HOST_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                                  "ANYS_CPU_DEVICES is \"%.64s\", not a number from 1 to %d",
                                  wanted, ANYS_MAX_CPU_DEVICES);
    }
    driver->device_count = (uint32_t)count;
    return ANYS_OK;
}

static void read_model(char *model, size_t room) {
    snprintf(model, room, "host processor");
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256], name[128];
    while (fgets(line, sizeof line, file)) {
        if (sscanf(line, "model name : %127[^\n]", name) == 1) {
            snprintf(model, room, "%s", name);
            break;
        }
    }
    fclose(file);
}

static anys_status describe(uint32_t device, anys_device_properties *properties) {
    /* The devices are all the same processor, and the core describes them in order. */
    static anys_device_properties first;
    if (device > 0) {
        *properties = first;
        return ANYS_OK;
    }
    struct utsname system;
    uname(&system);
    read_model(properties->model, sizeof properties->model);
    snprintf(properties->architecture, sizeof properties->architecture, "%.63s", system.machine);
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) == 0)
        properties->compute_units = (uint32_t)CPU_COUNT(&usable);
    long cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
    properties->cache_bytes = cache > 0 ? (uint64_t)cache : 0;
    properties->memory_bytes = anys_cpu_memory_bytes();
    first = *properties;
    return ANYS_OK;
}

static anys_status open_context(uint32_t device, void **context) {
    *context = NULL;
    return ANYS_OK;
}

static anys_status create_stream(void *context, int32_t priority, void **stream) {
    *stream = anys_cpu_queue_create();
    return *stream ? ANYS_OK : ANYS_HOST_NO_MEMORY();
}

static void destroy_stream(void *context, void *stream) {
    anys_cpu_queue_release(stream);
}

static anys_status query_stream(void *context, void *stream) {
    return anys_cpu_queue_idle(stream) ? ANYS_OK : ANYS_PENDING;
}

static anys_status wait_event(void *context, void *stream, void *event_context, void *event) {
    return anys_cpu_queue_wait(stream, event);
}

static anys_status call_host(void *context, void *stream, const anys_host_call *call) {
    return anys_cpu_queue_add(stream, call);
}

static void destroy_event(void *context, void *event) {
    anys_cpu_mark_clear(event);
}

static anys_status record_event(void *context, void *event, uint32_t flags, void *stream) {
    return anys_cpu_mark_set(event, stream, flags & ANYS_EVENT_TIMING);
}

static anys_status query_event(void *context, void *event) {
    return anys_cpu_mark_reached(event) ? ANYS_OK : ANYS_PENDING;
}

static void sleep_on_event(void *context, void *event, uint64_t timeout_ns) {
    anys_cpu_mark_sleep(event, timeout_ns);
}

static anys_status elapsed(void *context, void *start, void *end, double *milliseconds) {
    if (!anys_cpu_mark_reached(start) || !anys_cpu_mark_reached(end))
        return ANYS_PENDING;
    *milliseconds = (double)(int64_t)(anys_cpu_mark_time(end) - anys_cpu_mark_time(start)) / 1e6;
    return ANYS_OK;
}

static anys_status create_hold(void *context, void **hold) {
    return create_stream(context, 0, hold);
}

static anys_status hold_stream(void *context, void *stream, void *hold) {
    return anys_cpu_queue_hold(stream, hold);
}

static void open_hold(void *context, void *hold) {
    anys_cpu_queue_open(hold);
}

static const anys_backend_vtable vtable = {
    .size = sizeof vtable,
    .name = "cpu",
    .flags = ANYS_BACKEND_DRIVERLESS,
    .event_size = sizeof(anys_cpu_mark),
    .open = open_driver,
    .device_describe = describe,
    .context_open = open_context,
    .stream_create = create_stream,
    .stream_destroy = destroy_stream,
    .stream_query = query_stream,
    .stream_wait = wait_event,
    .stream_call = call_host,
    .stream_copy = anys_cpu_copy,
    .stream_fill = anys_cpu_fill,
    .event_destroy = destroy_event,
    .event_record = record_event,
    .event_query = query_event,
    .event_sleep = sleep_on_event,
    .event_elapsed = elapsed,
    .memory_allocate = anys_cpu_allocate,
    .memory_free = anys_cpu_free,
    .memory_register = anys_cpu_register,
    .memory_unregister = anys_cpu_unregister,
    .memory_usage = anys_cpu_usage,
    .module_load = anys_cpu_load,
    .module_unload = anys_cpu_unload,
    .module_kernel = anys_cpu_find_kernel,
    .stream_launch = anys_cpu_launch,
    .hold_create = create_hold,
    .stream_hold = hold_stream,
    .hold_open = open_hold,
};

const anys_backend_vtable *anys_cpu_entry(uint32_t abi, const anys_backend_host *host) {
    return anys_host_greet(abi, host, &vtable);
}
