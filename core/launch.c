/* Checking and queuing a kernel launch. */
#include "core/module.h"
#include "core/observer.h"
#include "core/sized.h"
#include "core/stream.h"

#include <inttypes.h>

static anys_status check_arguments(const anys_kernel *kernel, const anys_launch *launch) {
    bool known = kernel->parameter_count >= 0;
    if (launch->argument_count > ANYS_MAX_ARGUMENTS)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "%u arguments are past the limit of %d",
                         launch->argument_count, ANYS_MAX_ARGUMENTS);
    if (known && launch->argument_count != kernel->parameter_count)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "%s takes %" PRId64 " arguments, not %u",
                         kernel->name, kernel->parameter_count, launch->argument_count);
    size_t room = ANYS_MAX_ARGUMENT_BYTES;
    for (uint32_t i = 0; i < launch->argument_count; i++) {
        ANYS_REQUIRE(launch->arguments);
        ANYS_REQUIRE(launch->argument_sizes);
        size_t size = launch->argument_sizes[i];
        if (!launch->arguments[i] || !size)
            return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "argument %u has no address or no size",
                             i);
        if (known && size != kernel->parameter_sizes[i])
            return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                             "argument %u of %s has %zu bytes, not %zu", i, kernel->name,
                             kernel->parameter_sizes[i], size);
        if (size > room)
            return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                             "the arguments are past the limit of %d bytes",
                             ANYS_MAX_ARGUMENT_BYTES);
        room -= size;
    }
    return ANYS_OK;
}

static anys_status complete_shape(const anys_device *device, anys_launch *launch) {
    uint64_t threads = 1, limit = device->properties.max_block_threads;
    for (int axis = 0; axis < 3; axis++) {
        launch->grid[axis] += !launch->grid[axis];
        launch->block[axis] += !launch->block[axis];
        threads *= launch->block[axis];
        if (limit && threads > limit)
            return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                             "the block has more than the device's %" PRIu64 " threads", limit);
    }
    return ANYS_OK;
}

static anys_status launch_kernel(anys_stream *stream, const anys_kernel *kernel,
                                 const anys_launch *launch) {
    ANYS_TRY(anys_stream_admit(stream));
    ANYS_REQUIRE(kernel);
    ANYS_REQUIRE(launch);
    if (kernel->context->device != stream->device)
        return ANYS_FAIL(ANYS_ERROR_DEVICE_MISMATCH, "the kernel %s was loaded on %s", kernel->name,
                         kernel->context->device->name);
    ANYS_TRY(anys_context_admit(kernel->context));
    anys_launch checked;
    ANYS_TRY(anys_sized_read(&checked, sizeof checked, launch));
    ANYS_TRY(complete_shape(stream->device, &checked));
    ANYS_TRY(check_arguments(kernel, &checked));

    anys_context *context = stream->context;
    ANYS_TRY(anys_stream_prepare_work(stream));
    ANYS_RETURN_OBSERVED(
        anys_context_check_queued(context,
                                  context->vtable->stream_launch(context->native, stream->native,
                                                                 kernel->native, &checked)),
        .kind = ANYS_ACTION_LAUNCH, .stream = stream, .name = kernel->name, .launch = &checked);
}

anys_status anys_stream_launch(anys_stream *stream, anys_kernel *kernel,
                               const anys_launch *launch) {
    return ANYS_REPORT_STREAM(stream, launch_kernel(stream, kernel, launch));
}
