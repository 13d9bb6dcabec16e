/* Events that threads record, pin and wait for, all at once. */
#define TOPIC "soak"
#include "tests/soak/soak.h"

/* Counters are relaxed, so that only the library orders what a waiter sees. */
static uint64_t peek(const _Atomic uint64_t *number) {
    return atomic_load_explicit(number, memory_order_relaxed);
}

static anys_status count_one(anys_status status, void *done) {
    atomic_store_explicit((_Atomic uint64_t *)done, peek(done) + 1, memory_order_relaxed);
    return status;
}

void advance_counter(worker *self) {
    counter *chosen = &self->shared->counters[pick(self, SHARED)];
    pthread_mutex_lock(&chosen->recording);
    anys_status status = anys_stream_call(chosen->stream, count_one, &chosen->done);
    if (status == ANYS_OK)
        status = anys_event_record(chosen->event, chosen->stream);
    chosen->recorded++;
    pthread_mutex_unlock(&chosen->recording);
    EXPECT_OK(status);
}

/* Whichever recording the event has now, it is no older than the last that was counted. */
void read_counter(worker *self) {
    counter *chosen = &self->shared->counters[pick(self, SHARED)];
    uint64_t recorded = chosen->recorded;
    size_t way = pick(self, 8);
    if (way == 0) {
        await_event(self, chosen->event);
    } else if (way == 1) {
        anys_stream *stream = any_stream(self);
        EXPECT_OK(anys_stream_wait_event(stream, chosen->event));
        await_stream(self, stream);
    } else {
        anys_status status = anys_event_query(chosen->event);
        if (status == ANYS_PENDING)
            return;
        EXPECT_OK(status);
    }
    EXPECT(peek(&chosen->done) >= recorded);
}

void contend_for_event(worker *self) {
    anys_event *event = anys_event_retain(self->shared->contended[pick(self, SHARED)]);
    EXPECT_OK(anys_event_record(event, any_stream(self)));
    uint64_t id = anys_event_id(event);
    EXPECT(anys_event_query(event) >= ANYS_OK);
    if (pick(self, 4) == 0)
        EXPECT_OK(anys_stream_wait_event(any_stream(self), event));
    EXPECT(id != 0 && anys_event_id(event) == id);
    anys_event_release(event);
}

/* The handle must show a counter's last record, though that may have raced with the pinning. */
void export_event(worker *self) {
    if (!can(self->shared, ANYS_CAPABILITY_NATIVE_EVENTS))
        return;
    counter *chosen = &self->shared->counters[pick(self, SHARED) | 1];
    void *native;
    anys_event *imported;
    EXPECT_OK(anys_event_export(self->shared->contended[pick(self, SHARED) | 1], &native));
    EXPECT_OK(anys_event_export(chosen->event, &native));
    uint64_t recorded = chosen->recorded;
    EXPECT_OK(anys_event_import(self->shared->device, native, 0, &imported));
    EXPECT_OK(anys_event_synchronize(imported));
    EXPECT(peek(&chosen->done) >= recorded);
    anys_event_release(imported);
}

void share_event(worker *self) {
    if (!can(self->shared, ANYS_CAPABILITY_IPC))
        return;
    anys_device *device = self->shared->device;
    char handle[ANYS_IPC_HANDLE_BYTES];
    anys_event *event, *opened;
    EXPECT_OK(anys_event_create(device, ANYS_EVENT_INTERPROCESS, &event));
    EXPECT_OK(anys_event_ipc_handle(event, handle));
    EXPECT_OK(anys_event_ipc_open(device, handle, sizeof handle, 0, &opened));
    anys_stream *stream = any_stream(self);
    const witness *ahead = queue_witness(stream, ANYS_OK);
    EXPECT_OK(anys_event_record(event, stream));
    await_event(self, opened);
    EXPECT_EQUAL(ahead->runs, 1);
    anys_event_release(event);
    anys_event_release(opened);
}
