#include "core/event.h"

#include "core/ipc.h"
#include "core/manual.h"
#include "core/observer.h"
#include "core/share.h"

#include <stdlib.h>

/* Threads take ids in blocks, so that they share no counter. */
#define ID_BLOCK 1024

#define PINNED_AT_BIRTH (ANYS_EVENT_INTERPROCESS | ANYS_EVENT_EXTERNAL)

static anys_status check_flags(const anys_device *device, uint32_t flags) {
    uint32_t unknown =
        flags & ~(uint32_t)(ANYS_EVENT_TIMING | ANYS_EVENT_BLOCKING | PINNED_AT_BIRTH);
    if (unknown)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "0x%x is no event flag", unknown);
    if (flags & ANYS_EVENT_INTERPROCESS && flags & (ANYS_EVENT_TIMING | ANYS_EVENT_EXTERNAL))
        return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED,
                         "an interprocess event can be neither timed nor external");
    if (flags & ANYS_EVENT_INTERPROCESS)
        ANYS_TRY(anys_device_require(device, ANYS_CAPABILITY_IPC));
    if (flags & ANYS_EVENT_EXTERNAL)
        ANYS_TRY(anys_device_require(device, ANYS_CAPABILITY_EXTERNAL_EVENTS));
    return flags & ANYS_EVENT_TIMING ? anys_device_require(device, ANYS_CAPABILITY_TIMING)
                                     : ANYS_OK;
}

static inline anys_status allocate(anys_device *device, uint32_t flags, bool large,
                                   anys_event **event) {
    ANYS_REQUIRE(device);
    ANYS_REQUIRE(event);
    if (flags)
        ANYS_TRY(check_flags(device, flags));
    if (atomic_load_explicit(&device->backend->status, memory_order_relaxed) != ANYS_OK)
        return ANYS_FAIL(ANYS_ERROR_FORKED, "%s", device->backend->cause);
    anys_thread *self = anys_thread_self();
    anys_event *created = large ? calloc(1, sizeof(anys_large_event)) : self->spare_event;
    if (!large) {
        created = created ? created : malloc(sizeof *created);
        self->spare_event = NULL;
    }
    if (!created)
        return ANYS_FAIL_NO_MEMORY();
    if (self->next_event_id == self->end_event_id) {
        self->next_event_id = anys_ids_take(&anys_event_ids, ID_BLOCK);
        self->end_event_id = self->next_event_id + ID_BLOCK;
    }
    *created = (anys_event){.word = ANYS_TAG_COMPLETE,
                            .id = self->next_event_id++,
                            .refs = 1,
                            .device_slot = device->slot,
                            .flags = (uint8_t)flags};
    *event = created;
    return ANYS_OK;
}

anys_status anys_event_allocate(anys_device *device, uint32_t flags, anys_event **event) {
    return allocate(device, flags, true, event);
}

static inline void destroy(anys_event *event) {
    if (event->flags & ANYS_EVENT_MANUAL)
        anys_manual_abandon(event);
    if (event->flags & ANYS_EVENT_INTERPROCESS && anys_event_extra(event)->share)
        anys_share_release(anys_event_extra(event)->share);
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

anys_status anys_event_finish(anys_event *created, anys_status status, anys_event **event) {
    if (status < 0) {
        destroy(created);
        return status;
    }
    ANYS_OBSERVE_DONE(.kind = ANYS_ACTION_EVENT_CREATE, .event = created);
    *event = created;
    return ANYS_OK;
}

anys_status anys_event_pin_new(anys_event *event, anys_recording *owner, uintptr_t tags) {
    anys_recording *pinned = anys_recording_pin(owner);
    anys_recording_release(owner);
    if (!pinned)
        return ANYS_FAIL_NO_MEMORY();
    atomic_store(&event->word, (uintptr_t)pinned | ANYS_TAG_PINNED | tags);
    return ANYS_OK;
}

static anys_status make_external(anys_event *event) {
    anys_context *context;
    anys_recording *owner;
    ANYS_TRY(anys_context_get(anys_event_owner(event), &context));
    ANYS_TRY(anys_pool_create(&context->pools[event->flags & ANYS_EVENT_TIMING], &owner));
    atomic_store(&owner->kind, ANYS_RECORDING_EXPORTED);
    return anys_event_pin_new(event, owner, 0);
}

__attribute__((noinline)) static anys_status create_pinned(anys_device *device, uint32_t flags,
                                                           anys_event **event) {
    ANYS_REQUIRE(event);
    anys_event *created;
    ANYS_TRY(anys_event_allocate(device, flags, &created));
    return anys_event_finish(
        created, flags & ANYS_EVENT_EXTERNAL ? make_external(created) : anys_ipc_share(created),
        event);
}

static inline anys_status create_plain(anys_device *device, uint32_t flags, anys_event **event) {
    ANYS_TRY(allocate(device, flags, false, event));
    ANYS_OBSERVE_DONE(.kind = ANYS_ACTION_EVENT_CREATE, .event = *event);
    return ANYS_OK;
}

anys_status anys_event_create(anys_device *device, uint32_t flags, anys_event **event) {
    return ANYS_REPORT(device, flags & PINNED_AT_BIRTH ? create_pinned(device, flags, event)
                                                       : create_plain(device, flags, event));
}

anys_event *anys_event_retain(anys_event *event) {
    if (event)
        anys_refs_add(&event->refs);
    return event;
}

void anys_event_release(anys_event *event) {
    if (!event || event->id <= anys_event_ids.inherited || !anys_refs_drop(&event->refs))
        return;
    ANYS_OBSERVE_DONE(.kind = ANYS_ACTION_EVENT_RELEASE, .device = anys_event_owner(event),
                      .event_id = event->id);
    destroy(event);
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
