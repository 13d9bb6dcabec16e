// Backends, devices, names and errors.
#include "operation.hpp"

static void find_by_index(anys_backend *backend) {
    uint32_t count;
    anys_backend *last;
    anys_device *device;
    must(anys_backend_at(anys_backend_count() - 1, &last));
    must(anys_backend_device_count(backend, &count));
    must(anys_backend_device(backend, 0, &device));
}

static void getters() {
    const anys_backend *backend = anys_device_backend(gpu.device);
    anys_device_name(gpu.device), anys_device_index(gpu.device);
    anys_backend_name(backend), anys_backend_plugin(backend), anys_backend_driver(backend);
}

static void names() {
    anys_version(), anys_status_name(ANYS_ERROR_USER), anys_capability_name(ANYS_CAPABILITY_IPC);
    anys_method_name(ANYS_METHOD_HELD), anys_stop_name(ANYS_STOP_BUDGET);
    anys_action_name(ANYS_ACTION_RECORD);
}

static void describe() {
    anys_device_properties properties = {sizeof properties};
    must(anys_device_describe(gpu.device, &properties));
}

// Our message names the stream, so this is the dearest kind of refusal.
static void refuse(anys_stream *stream) {
    if (anys_stream_leave(stream) != ANYS_ERROR_INVALID_ARGUMENT)
        std::abort();
}

Operations device_operations() {
    anys_backend *backend = anys_device_backend(gpu.device);
    const char *name = anys_device_name(gpu.device);
    Operations all = {
        {"Device by name",
         "anys_device_get",
         {TIMED(anys_device * device; must(anys_device_get(name, &device)))}},
        {"Default device",
         "anys_device_get",
         {TIMED(anys_device * device; must(anys_device_get(nullptr, &device)))}},
        {"Device by index",
         "anys_backend_count anys_backend_at anys_backend_device_count anys_backend_device",
         {TIMED(find_by_index(backend))}},
        {"6 device getters",
         "anys_device_backend anys_device_name anys_device_index anys_backend_name "
         "anys_backend_plugin anys_backend_driver",
         {TIMED(getters())}},
        {"6 constant names",
         "anys_version anys_status_name anys_capability_name anys_method_name anys_stop_name "
         "anys_action_name",
         {TIMED(names())}},
        {"Describe a device", "anys_device_describe", {TIMED(describe())}},
        {"Priorities",
         "anys_device_priorities",
         {TIMED(int32_t most, least; must(anys_device_priorities(gpu.device, &most, &least))),
          TIMED(int most, least; cu(cuCtxGetStreamPriorityRange(&least, &most)))}},
        {"Make a device current",
         "anys_device_make_current",
         {TIMED(must(anys_device_make_current(gpu.device))),
          TIMED(cu(cuCtxSetCurrent(gpu.context)))}},
        {"Synchronize an idle device",
         "anys_device_synchronize",
         {TIMED(must(anys_device_synchronize(gpu.device))), TIMED(cu(cuCtxSynchronize()))}},
        {"Set and get an error",
         "anys_fail anys_last_error",
         {TIMED(anys_fail(ANYS_ERROR_USER, "a cause"); anys_last_error())}},
        {"A refused call", "anys_stream_leave", {TIMED(refuse(lane.stream))}},
    };
    if (gpu.context)
        all.push_back({"Native context",
                       "anys_device_native",
                       {TIMED(void *context;
                              must(anys_device_native(gpu.device, ANYS_NATIVE_CONTEXT, &context))),
                        TIMED(CUcontext context; cu(cuCtxGetCurrent(&context)))}});
    return all;
}
