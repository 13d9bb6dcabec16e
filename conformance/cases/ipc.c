/* Interprocess events and their handles, within one process. */
#define TOPIC "ipc"
#include "conformance/shared_event.h"
#include "conformance/topics.h"

#include <string.h>

/* Every version of a handle starts with 8 fixed bytes, and then its number. */
#define VERSION_OFFSET 8

static ipc_handle new_handle(anys_device *device) {
    return export_event(new_event(device, ANYS_EVENT_INTERPROCESS));
}

static void either_side_can_record(anys_device *device) {
    anys_stream *producer = new_stream(device), *consumer = new_stream(device);
    anys_event *made = new_event(device, ANYS_EVENT_INTERPROCESS);
    ipc_handle handle = export_event(made);
    anys_event *sides[] = {made, opened_event(device, &handle)};
    EXPECT_EQUAL(anys_event_flags(sides[1]), ANYS_EVENT_INTERPROCESS);
    EXPECT(memcmp(export_event(sides[1]).bytes, handle.bytes, sizeof handle) == 0);
    EXPECT_OK(anys_event_query(sides[1]));
    for (size_t round = 0; round < 4; round++) {
        anys_event *recorder = sides[round % 2], *follower = sides[1 - round % 2];
        gate *closed = close_gate(producer);
        EXPECT_OK(anys_event_record(recorder, producer));
        EXPECT_OK(anys_stream_wait_event(consumer, follower));
        const notice *seen = notice_of(follower);
        EXPECT_EVENT_HELD(follower);
        EXPECT_STREAM_HELD(consumer);
        EXPECT_EQUAL(seen->runs, 0);
        open_gate(closed);
        EXPECT_OK(anys_event_synchronize(follower));
        EXPECT_OK(anys_stream_synchronize(consumer));
        EXPECT_OK(await_notice(seen));
    }
}

static void a_wait_keeps_its_record(anys_device *device) {
    require_independent_streams(device);
    anys_stream *held = new_stream(device), *consumer = new_stream(device);
    gate *closed = close_gate(held);
    queue_witness(held, FIRST_FAILURE);
    anys_event *event = recorded_event(held, ANYS_EVENT_INTERPROCESS);
    EXPECT_OK(anys_stream_wait_event(consumer, event));
    EXPECT_OK(anys_event_record(event, new_stream(device)));
    EXPECT_OK(anys_event_synchronize(event));
    EXPECT_STREAM_HELD(consumer);
    open_gate(closed);
    EXPECT_STATUS(anys_stream_synchronize(consumer), FIRST_FAILURE);
}

typedef struct recorder {
    anys_event *event;
    anys_stream *stream;
} recorder;

static void record_again(void *user) {
    const recorder *both = user;
    EXPECT_OK(anys_event_record(both->event, both->stream));
}

static void synchronize_event(void *user) {
    EXPECT_OK(anys_event_synchronize(((const recorder *)user)->event));
}

static void a_host_wait_keeps_its_record(anys_device *device) {
    if (!is_cpu(device))
        trial_skip("on a GPU, a host wait for a pinned event may see a later record");
    recorder both = {new_event(device, ANYS_EVENT_INTERPROCESS), new_stream(device)};
    expect_wait_ignores_later_work(both.stream, record_again, synchronize_event, &both);
}

static void the_recorder_sees_its_streams_failure(anys_device *device) {
    anys_stream *stream = new_stream(device);
    queue_witness(stream, FIRST_FAILURE);
    anys_event *event = recorded_event(stream, ANYS_EVENT_INTERPROCESS);
    EXPECT_STATUS(anys_event_synchronize(event), FIRST_FAILURE);
    EXPECT_OK(anys_stream_clear_error(stream));
    EXPECT_OK(anys_event_record(event, stream));
    EXPECT_OK(anys_event_synchronize(event));
}

static void only_an_interprocess_event_has_a_handle(anys_device *device) {
    ipc_handle handle;
    EXPECT_ERROR(anys_event_ipc_handle(new_event(device, 0), &handle), ANYS_ERROR_INVALID_ARGUMENT,
                 "ANYS_EVENT_INTERPROCESS");
    EXPECT_ERROR(anys_event_ipc_handle(new_manual_event(device), &handle),
                 ANYS_ERROR_INVALID_ARGUMENT, "ANYS_EVENT_INTERPROCESS");
}

static void another_backends_handle_is_refused(anys_device *device) {
    if (is_cpu(device))
        trial_skip("the other backend would be the CPU too");
    ipc_handle handle = new_handle(the_cpu());
    if (!has_capability(device, ANYS_CAPABILITY_IPC)) {
        expect_refused(device, &handle, ANYS_ERROR_UNSUPPORTED, "ipc");
        return;
    }
    expect_refused(device, &handle, ANYS_ERROR_DEVICE_MISMATCH, "cpu");
    handle = new_handle(device);
    expect_refused(the_cpu(), &handle, ANYS_ERROR_DEVICE_MISMATCH,
                   anys_backend_name(anys_device_backend(device)));
}

static void a_handle_of_another_length_is_refused(anys_device *device) {
    ipc_handle handle = new_handle(device);
    anys_event *event = NULL;
    for (size_t bytes = 1; bytes <= sizeof handle + 1; bytes++) {
        /* Of its own size, so that a sanitizer sees a read past it. */
        void *cut =
            memcpy(new_scratch(bytes), &handle, bytes > sizeof handle ? sizeof handle : bytes);
        if (bytes != sizeof handle)
            EXPECT_ERROR(anys_event_ipc_open(device, cut, bytes, 0, &event),
                         ANYS_ERROR_INVALID_ARGUMENT, "bytes, not 64");
    }
    EXPECT_ERROR(anys_event_ipc_open(device, &handle, 0, 0, &event), ANYS_ERROR_INVALID_ARGUMENT,
                 "0 bytes");
    EXPECT(!event);
}

static void a_damaged_or_later_handle_is_refused(anys_device *device) {
    const ipc_handle whole = new_handle(device);
    expect_refused(device, &(ipc_handle){0}, ANYS_ERROR_INVALID_ARGUMENT, "no handle");
    for (size_t i = 0; i < sizeof whole; i++) {
        ipc_handle changed = whole;
        changed.bytes[i] ^= 0x10;
        if (i >= VERSION_OFFSET && i < VERSION_OFFSET + sizeof(uint32_t))
            expect_refused(device, &changed, ANYS_ERROR_UNSUPPORTED, "version");
        else
            expect_refused(device, &changed, ANYS_ERROR_INVALID_ARGUMENT,
                           i < VERSION_OFFSET ? "no handle" : "damaged");
    }
    opened_event(device, &whole);
}

/* The second event gets the descriptor of the first. */
static void a_released_events_handle_is_stale(anys_device *device) {
    anys_event *event = new_event(device, ANYS_EVENT_INTERPROCESS);
    ipc_handle handle = export_event(event);
    release_now(event);
    expect_refused(device, &handle, ANYS_ERROR_NOT_FOUND, "stale");
    new_handle(device);
    expect_refused(device, &handle, ANYS_ERROR_NOT_FOUND, "stale");
}

static void opening_takes_only_the_blocking_flag(anys_device *device) {
    ipc_handle handle = new_handle(device);
    anys_event *event = NULL;
    EXPECT_ERROR(anys_event_ipc_open(device, &handle, sizeof handle, ANYS_EVENT_TIMING, &event),
                 ANYS_ERROR_UNSUPPORTED, "timed");
    EXPECT_ERROR(anys_event_ipc_open(device, &handle, sizeof handle, ANYS_EVENT_MANUAL, &event),
                 ANYS_ERROR_INVALID_ARGUMENT, "no event flag");
    EXPECT_OK(anys_event_ipc_open(device, &handle, sizeof handle, ANYS_EVENT_BLOCKING, &event));
    EXPECT_EQUAL(anys_event_flags(own_event(event)), ANYS_EVENT_INTERPROCESS | ANYS_EVENT_BLOCKING);
}

static void share_and_release(void *device) {
    anys_stream *producer = new_stream(device), *consumer = new_stream(device);
    anys_event *made = recorded_event(producer, ANYS_EVENT_INTERPROCESS);
    ipc_handle handle = export_event(made);
    anys_event *opened = opened_event(device, &handle);
    EXPECT_OK(anys_stream_wait_event(consumer, opened));
    const notice *seen = notice_of(opened);
    release_now(made);
    release_now(opened);
    EXPECT_OK(await_notice(seen));
    EXPECT_OK(anys_device_synchronize(device));
    release_now(producer);
    release_now(consumer);
}

/* On threads that end, since a live one may put off destroying its last few native events. */
static void leaks_no_descriptor(anys_device *device) {
    /* A driver may keep some from the first. */
    run_on_threads(1, share_and_release, device);
    size_t before = open_descriptors();
    for (int i = 0; i < 20; i++)
        run_on_threads(1, share_and_release, device);
    AWAIT(open_descriptors() <= before);
}

#define IPC .capabilities = ANYS_CAPABILITY_IPC

const conformance_case ipc_cases[] = {
    {CASE(either_side_can_record), IPC},
    {CASE(a_wait_keeps_its_record), IPC},
    {CASE(a_host_wait_keeps_its_record), IPC},
    {CASE(the_recorder_sees_its_streams_failure), IPC},
    {CASE(only_an_interprocess_event_has_a_handle)},
    {CASE(another_backends_handle_is_refused)},
    {CASE(a_handle_of_another_length_is_refused), IPC},
    {CASE(a_damaged_or_later_handle_is_refused), IPC},
    {CASE(a_released_events_handle_is_stale), IPC},
    {CASE(opening_takes_only_the_blocking_flag), IPC},
    {CASE(leaks_no_descriptor), IPC},
    {0},
};
