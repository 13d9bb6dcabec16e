#include "workload.h"

#include "cli/command.h"
#include "cli/progress.h"

#include <inttypes.h>

/* Not zero, which some hardware compresses or skips. */
#define PATTERN 0xa5

const char *const workload_names[] = {"copy", "fill", "kernel", NULL};
const char *const direction_names[] = {"device", "upload", "download", NULL};

/* The host promises more memory than it has, and kills the process that then writes to it. */
static bool has_room(anys_device *device, uint32_t kind, size_t bytes) {
    uint64_t free_bytes, total_bytes;
    if (kind == ANYS_MEMORY_PINNED && !succeeded(anys_device_get("cpu", &device)))
        return false;
    if (anys_memory_usage(device, &free_bytes, &total_bytes) != ANYS_OK || bytes <= free_bytes)
        return true;
    return complain("a buffer of %zu bytes does not fit: %s has %" PRIu64 " free", bytes,
                    anys_device_name(device), free_bytes);
}

/* Pages that were never written have no memory behind them, and would time the page faults. */
static bool make_buffer(anys_stream *stream, uint32_t kind, size_t bytes, uint8_t value,
                        void **buffer) {
    anys_device *device = anys_stream_device(stream);
    return has_room(device, kind, bytes) &&
           succeeded(anys_memory_allocate(device, kind, bytes, buffer)) &&
           succeeded(anys_stream_fill(stream, *buffer, &value, sizeof value, bytes)) &&
           succeeded(anys_stream_synchronize(stream));
}

static bool prepare_kernel(workload *load, anys_stream *stream) {
    if (!succeeded(anys_module_load_file(anys_stream_device(stream), load->file, &load->module)) ||
        !succeeded(anys_module_kernel(load->module, load->kernel_name, &load->kernel)))
        return false;
    for (uint32_t i = 0; i < load->launch.argument_count; i++) {
        kernel_argument *each = &load->arguments[i];
        if (each->buffer_bytes &&
            !make_buffer(stream, ANYS_MEMORY_DEVICE, each->buffer_bytes, 0, &each->value.buffer))
            return false;
        load->addresses[i] = &each->value;
        load->sizes[i] = each->size;
    }
    load->launch.size = sizeof load->launch;
    load->launch.arguments = load->addresses;
    load->launch.argument_sizes = load->sizes;
    return true;
}

bool workload_prepare(workload *load, anys_stream *stream) {
    if (load->kind == WORKLOAD_KERNEL)
        return prepare_kernel(load, stream);
    uint32_t to = load->direction == COPY_DOWNLOAD ? ANYS_MEMORY_PINNED : ANYS_MEMORY_DEVICE;
    uint32_t from = load->direction == COPY_UPLOAD ? ANYS_MEMORY_PINNED : ANYS_MEMORY_DEVICE;
    return make_buffer(stream, to, load->bytes, PATTERN, &load->to) &&
           (load->kind == WORKLOAD_FILL ||
            make_buffer(stream, from, load->bytes, PATTERN, &load->from));
}

static anys_status queue_once(anys_stream *stream, const workload *load) {
    if (load->kind == WORKLOAD_COPY)
        return anys_stream_copy(stream, load->to, load->from, load->bytes);
    if (load->kind == WORKLOAD_FILL)
        return anys_stream_fill(stream, load->to, &(uint8_t){PATTERN}, 1, load->bytes);
    return anys_stream_launch(stream, load->kernel, &load->launch);
}

/* The timer's own message would speak of a queue function, which the user never wrote. */
anys_status workload_queue(anys_stream *stream, void *user) {
    workload *load = user;
    anys_status status = queue_once(stream, load);
    load->refused = status < 0;
    if (load->refused) {
        progress_clear();
        succeeded(status);
    }
    return status;
}
