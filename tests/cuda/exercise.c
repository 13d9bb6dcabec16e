/* Every kind of call, for the promises that hold for them all. */
#include "conformance/kernels/kernels.h"
#include "tests/cuda/rig.h"

#define STEP(call)        \
    do {                  \
        call;             \
        if (check)        \
            check(#call); \
    } while (0)

typedef void checker(const char *call);

static void use_device(anys_device *device, checker *check) {
    anys_device_properties properties = {sizeof properties};
    int32_t most_urgent, least_urgent;
    uint64_t free_bytes, total_bytes;
    void *native;
    STEP(OK(anys_device_describe(device, &properties)));
    STEP(OK(anys_device_priorities(device, &most_urgent, &least_urgent)));
    STEP(OK(anys_device_native(device, ANYS_NATIVE_CONTEXT, &native)));
    STEP(OK(anys_memory_usage(device, &free_bytes, &total_bytes)));
    STEP(GIVES(ANYS_ERROR_OUT_OF_MEMORY,
               anys_memory_allocate(device, ANYS_MEMORY_DEVICE, 2 * total_bytes, &native)));
}

static void use_events(anys_stream *stream, anys_stream *other, checker *check) {
    anys_device *device = anys_stream_device(stream);
    anys_event *start, *end, *plain, *imported;
    double milliseconds;
    void *native;
    STEP(start = recorded(stream, ANYS_EVENT_TIMING));
    STEP(end = recorded(stream, ANYS_EVENT_TIMING));
    STEP(plain = recorded(stream, 0));
    STEP(OK(anys_stream_wait_event(other, plain)));
    STEP(OK(anys_stream_wait_stream(other, stream)));
    STEP(cr_assert(anys_event_query(plain) >= 0, "%s", anys_last_error()));
    STEP(OK(anys_event_synchronize_for(end, LONG_TIMEOUT)));
    STEP(OK(anys_event_synchronize(plain)));
    STEP(OK(anys_event_elapsed_time(start, end, &milliseconds)));
    STEP(OK(anys_event_export(plain, &native)));
    STEP(OK(anys_event_import(device, native, 0, &imported)));
    STEP(OK(anys_event_query(imported)));
    STEP(OK(anys_stream_synchronize(other)));
    anys_event *all[] = {imported, plain, start, end};
    for (size_t i = 0; i < ANYS_COUNT(all); i++)
        STEP(anys_event_release(all[i]));
}

static void use_notifications(anys_stream *stream, checker *check) {
    anys_device *device = anys_stream_device(stream);
    anys_stream *on_cpu = new_cpu_stream();
    anys_port *port = new_port();
    anys_event *manual, *after;
    notice told = {0};
    size_t index;
    anys_status outcome;
    STEP(OK(anys_event_create_manual(device, LONG_TIMEOUT, &manual)));
    STEP(OK(anys_stream_wait_event(stream, manual)));
    STEP(after = recorded(stream, 0));
    STEP(OK(anys_stream_wait_event(on_cpu, after)));
    STEP(OK(anys_event_notify(after, take_notice, &told)));
    STEP(OK(anys_port_watch(port, after, LONG_TIMEOUT, NULL)));
    STEP(GIVES(ANYS_ERROR_TIMEOUT, anys_event_wait_any(&after, 1, 0, &index, &outcome)));
    STEP(OK(anys_event_signal(manual, ANYS_OK)));
    STEP(OK(anys_event_wait_all(&after, 1, LONG_TIMEOUT)));
    STEP(OK(await_port(port, &(void *){NULL})));
    STEP(expect_notice(&told, ANYS_OK));
    STEP(OK(anys_stream_synchronize(on_cpu)));
    anys_event_release(manual);
    anys_event_release(after);
    anys_port_release(port);
    anys_stream_release(on_cpu);
}

static void use_pinned_kinds(anys_stream *stream, checker *check) {
    anys_event *shared, *opened, *external;
    char handle[ANYS_IPC_HANDLE_BYTES];
    STEP(shared = recorded(stream, ANYS_EVENT_INTERPROCESS));
    STEP(OK(anys_event_ipc_handle(shared, handle)));
    STEP(OK(anys_event_ipc_open(anys_stream_device(stream), handle, sizeof handle, 0, &opened)));
    STEP(external = recorded(stream, ANYS_EVENT_EXTERNAL));
    anys_event *all[] = {opened, shared, external};
    for (size_t i = 0; i < ANYS_COUNT(all); i++) {
        STEP(OK(anys_event_synchronize(all[i])));
        STEP(anys_event_release(all[i]));
    }
}

static void compute(anys_stream *stream, checker *check) {
    static _Alignas(4096) uint32_t page[1024];
    anys_device *device = anys_stream_device(stream);
    anys_module *module;
    anys_kernel *add;
    void *on_device, *pinned;
    atomic_int calls = 0;
    STEP(module = load_test_module(device));
    STEP(add = kernel_of(module, TEST_KERNEL_ADD_VALUE));
    STEP(OK(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, sizeof *page, &on_device)));
    STEP(OK(anys_memory_allocate(device, ANYS_MEMORY_PINNED, sizeof *page, &pinned)));
    STEP(OK(anys_memory_register(device, page, sizeof page)));
    page[0] = 0;
    STEP(OK(fill_word(stream, on_device, 40)));
    STEP(OK(launch_add(stream, add, on_device, 2)));
    STEP(OK(anys_stream_copy(stream, pinned, on_device, sizeof *page)));
    STEP(OK(anys_stream_copy(stream, page, on_device, sizeof *page)));
    STEP(OK(anys_stream_call(stream, count_call, &calls)));
    STEP(OK(anys_stream_synchronize_for(stream, LONG_TIMEOUT)));
    STEP(OK(anys_stream_query(stream)));
    cr_assert(*(uint32_t *)pinned == 42 && page[0] == 42 && calls == 1);
    STEP(OK(anys_stream_clear_error(stream)));
    STEP(OK(anys_memory_unregister(device, page)));
    STEP(OK(anys_memory_free(device, pinned)));
    STEP(OK(anys_memory_free(device, on_device)));
    STEP(OK(anys_module_unload(module)));
}

void exercise(anys_device *device, checker *check) {
    anys_stream *streams[3], *other;
    use_device(device, check);
    STEP(other = new_stream(device));
    STEP(streams[0] = new_stream(device));
    STEP(native_of(streams[0]));
    STEP(OK(anys_stream_current(device, &streams[1])));
    STEP(OK(anys_stream_wrap(device, CU_STREAM_PER_THREAD, &streams[2])));
    for (size_t i = 0; i < ANYS_COUNT(streams); i++) {
        use_events(streams[i], other, check);
        use_notifications(streams[i], check);
        use_pinned_kinds(streams[i], check);
        compute(streams[i], check);
        STEP(anys_stream_release(streams[i]));
    }
    STEP(anys_stream_release(other));
}
