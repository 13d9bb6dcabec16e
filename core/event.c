#include "core/event.h"

#include "core/record.h"

#include <stdlib.h>

/* Threads take ids in blocks, so that they share no counter. */
#define ID_BLOCK 1024

static anys_status check_flags(const anys_device *device, uint32_t flags) {
    uint32_t unknown =
        flags & ~(uint32_t)(ANYS_EVENT_TIMING | ANYS_EVENT_BLOCKING | ANYS_EVENT_INTERPROCESS);
    if (unknown)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "0x%x is no event flag", unknown);
    if (flags & ANYS_EVENT_INTERPROCESS)
        return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED, "the device has no interprocess events");
    return flags & ANYS_EVENT_TIMING ? anys_device_require(device, ANYS_CAPABILITY_TIMING)
                                     : ANYS_OK;
}

anys_status anys_event_allocate(anys_device *device, uint32_t flags, anys_event **event) {
    ANYS_REQUIRE(device);
    ANYS_REQUIRE(event);
    ANYS_TRY(check_flags(device, flags));
    if (atomic_load_explicit(&device->backend->status, memory_order_relaxed) != ANYS_OK)
        return anys_backend_admit(device->backend);
    anys_thread *self = anys_thread_self();
    anys_event *created = self->spare_event ? self->spare_event : malloc(sizeof *created);
    if (!created)
        return ANYS_FAIL_NO_MEMORY();
    self->spare_event = NULL;
    if (self->next_event_id == self->end_event_id) {
        self->next_event_id = anys_ids_take(&anys_event_ids, ID_BLOCK);
        self->end_event_id = self->next_event_id + ID_BLOCK;
    }
    *created = (anys_event){.word = ANYS_TAG_COMPLETE,
                            .id = self->next_event_id++,
                            .refs = 1,
                            .device_slot = device->slot,
                            .flags = (uint16_t)flags};
    *event = created;
    return ANYS_OK;
}

anys_status anys_event_create(anys_device *device, uint32_t flags, anys_event **event) {
    return ANYS_REPORT(device, anys_event_allocate(device, flags, event));
}

anys_event *anys_event_retain(anys_event *event) {
    if (event)
        anys_refs_add(&event->refs);
    return event;
}

void anys_event_release(anys_event *event) {
    if (!event || event->id <= anys_event_ids.inherited || !anys_refs_drop(&event->refs))
        return;
    /* No need to retire it: whoever uses a named recording holds a reference to its event. */
    anys_recording *recording =
        anys_word_recording(atomic_load_explicit(&event->word, memory_order_relaxed));
    anys_thread *self = anys_thread_self();
    if (recording)
        anys_recording_release_on(self, recording);
    if (self->hazards && !self->spare_event)
        self->spare_event = event;
    else
        free(event);
}

uint64_t anys_event_id(const anys_event *event) {
    return event && atomic_load(&event->word) & ANYS_TAG_RECORDED ? event->id : 0;
}

anys_device *anys_event_device(const anys_event *event) {
    return anys_event_owner(event);
}

uint32_t anys_event_flags(const anys_event *event) {
    return event ? event->flags : 0;
}

/* Fails if the event was pinned meanwhile, so that its native event has missed this record. */
static bool publish(anys_event *event, anys_thread *self, uintptr_t word, anys_recording *made) {
    uintptr_t pinned = word & ANYS_TAG_PINNED;
    /* A wait or query often follows. The exchange below is the fence that naming it would need. */
    atomic_store_explicit(&self->hazards->slots[0], made, memory_order_release);
    while (!atomic_compare_exchange_weak(&event->word, &word,
                                         (uintptr_t)made | ANYS_TAG_RECORDED | pinned))
        if ((word & ANYS_TAG_PINNED) != pinned)
            return false;
    if (anys_word_recording(word))
        anys_hazards_retire(self->hazards, anys_word_recording(word));
    return true;
}

static anys_status record(anys_event *event, anys_stream *stream) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_event_admit(event));
    ANYS_TRY(anys_stream_admit(stream, self));
    if (event->device_slot != stream->device->slot)
        return ANYS_FAIL(ANYS_ERROR_DEVICE_MISMATCH, "the event is of %s, but the stream of %s",
                         anys_event_owner(event)->name, stream->device->name);
    ANYS_TRY(anys_thread_adopt(self));
    ANYS_TRY(anys_hazards_reserve(self->hazards));
    for (;;) {
        anys_recording *made = NULL;
        uintptr_t word = atomic_load_explicit(&event->word, memory_order_relaxed);
        ANYS_TRY(word & ANYS_TAG_PINNED
                     ? anys_record_pinned(
                           stream, anys_word_recording(anys_event_protect(event, self, 0)), &made)
                     : anys_record(stream, self, event->flags, &made));
        if (publish(event, self, word, made))
            return ANYS_OK;
        anys_recording_release(made);
    }
}

anys_status anys_event_record(anys_event *event, anys_stream *stream) {
    return ANYS_REPORT_EVENT(event, record(event, stream));
}

/* Not inlined, so that the fast paths need no stack frame. */
__attribute__((noinline)) static anys_status query(anys_event *event) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_event_admit(event));
    ANYS_TRY(anys_thread_adopt(self));
    uintptr_t word = anys_event_protect(event, self, 0);
    anys_status status =
        word & ANYS_TAG_COMPLETE ? ANYS_OK : anys_recording_poll(anys_word_recording(word), self);
    if (status == ANYS_OK)
        anys_event_set_complete(event, word);
    return status;
}

anys_status anys_event_query(anys_event *event) {
    return anys_event_known_complete(event) ? ANYS_OK : ANYS_REPORT_EVENT(event, query(event));
}

__attribute__((noinline)) anys_status anys_event_await(anys_event *event, uint64_t timeout_ns) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_event_admit(event));
    ANYS_TRY(anys_thread_adopt(self));
    uintptr_t word = anys_event_protect(event, self, 0);
    if (word & ANYS_TAG_COMPLETE)
        return ANYS_OK;
    anys_wait wait = {timeout_ns, .sleep_at_once = event->flags & ANYS_EVENT_BLOCKING};
    anys_status status = anys_recording_wait(anys_word_recording(word), self, wait);
    if (status == ANYS_OK)
        anys_event_set_complete(event, word);
    return status;
}

anys_status anys_event_synchronize(anys_event *event) {
    if (anys_event_known_complete(event))
        return ANYS_OK;
    return ANYS_REPORT_EVENT(event, anys_event_await(event, ANYS_FOREVER));
}

anys_status anys_event_synchronize_for(anys_event *event, uint64_t timeout_ns) {
    if (anys_event_known_complete(event))
        return ANYS_OK;
    return ANYS_REPORT_EVENT(event, anys_event_await(event, timeout_ns));
}
