/* Events that share a native event with other code, and so are pinned to it. */
#include "core/event.h"

/* Returns a reference to the recording whose native event is to be handed out. */
static anys_status recording_to_export(anys_event *event, uintptr_t word,
                                       anys_recording **recording) {
    anys_context *context;
    *recording = anys_word_recording(word);
    if (!*recording) {
        ANYS_TRY(anys_context_get(anys_event_owner(event), &context));
        return anys_pool_create(&context->pools[event->flags & ANYS_EVENT_TIMING], recording);
    }
    context = anys_recording_context(*recording);
    ANYS_TRY(anys_context_admit(context));
    if (*recording == context->faulted)
        return anys_context_fault(context);
    anys_recording_retain(*recording);
    return ANYS_OK;
}

/* ANYS_PENDING if the event has moved on from `word`. */
static anys_status pin(anys_event *event, uintptr_t word, const anys_thread *self,
                       anys_recording *exported) {
    atomic_store(&exported->kind, ANYS_RECORDING_EXPORTED);
    anys_recording *pinned = anys_recording_pin(exported);
    if (!pinned)
        return ANYS_FAIL_NO_MEMORY();
    if (atomic_load(&exported->reached) == ANYS_ERROR_CAPTURING)
        atomic_store(&pinned->reached, ANYS_ERROR_CAPTURING);
    pinned->verdict = anys_verdict_retain(exported->verdict);
    pinned->stream_id = exported->stream_id;
    pinned->position = exported->position;

    uintptr_t tags = ANYS_TAG_PINNED | (word & ANYS_TAG_RECORDED);
    if (!atomic_compare_exchange_strong(&event->word, &word, (uintptr_t)pinned | tags)) {
        anys_recording_release(pinned);
        return ANYS_PENDING;
    }
    if (anys_word_recording(word))
        anys_hazards_retire(self->hazards, exported);
    return ANYS_OK;
}

static anys_status try_export(anys_event *event, uintptr_t word, const anys_thread *self,
                              void **handle) {
    anys_recording *recording;
    ANYS_TRY(recording_to_export(event, word, &recording));
    const anys_context *context = anys_recording_context(recording);
    anys_status status = context->vtable->event_export(context->native, recording->native, handle);
    if (status == ANYS_OK && !(word & ANYS_TAG_PINNED))
        status = pin(event, word, self, recording);
    anys_recording_release(recording);
    return status;
}

static anys_status export_event(anys_event *event, void **native) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_event_admit(event));
    ANYS_REQUIRE(native);
    if (event->flags & ANYS_EVENT_MANUAL)
        return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED, "a manual event has no native event");
    ANYS_TRY(anys_device_require(anys_event_owner(event), ANYS_CAPABILITY_NATIVE_EVENTS));
    ANYS_TRY(anys_thread_adopt(self));
    ANYS_TRY(anys_hazards_reserve(self->hazards));
    void *handle = NULL;
    anys_status status;
    do
        status = try_export(event, anys_event_protect(event, self, 0), self, &handle);
    while (status == ANYS_PENDING);
    if (status == ANYS_OK)
        *native = handle;
    return status;
}

anys_status anys_event_export(anys_event *event, void **native) {
    return ANYS_REPORT_EVENT(event, export_event(event, native));
}

static anys_status borrow(anys_event *event, void *native) {
    anys_context *context;
    ANYS_TRY(anys_device_require(anys_event_owner(event), ANYS_CAPABILITY_NATIVE_EVENTS));
    ANYS_TRY(anys_context_get(anys_event_owner(event), &context));
    anys_pool *pool = &context->pools[event->flags & ANYS_EVENT_TIMING];
    anys_recording *borrowed = anys_recording_allocate(pool, ANYS_RECORDING_BORROWED);
    if (!borrowed)
        return ANYS_FAIL_NO_MEMORY();
    void *storage = borrowed->native;
    ANYS_TRY(anys_event_pin_new(event, borrowed, ANYS_TAG_RECORDED));
    return context->vtable->event_import(context->native, native, pool->flags, storage);
}

static anys_status import_event(anys_device *device, void *native, uint32_t flags,
                                anys_event **event) {
    ANYS_REQUIRE(native);
    ANYS_REQUIRE(event);
    if (flags & ANYS_EVENT_INTERPROCESS)
        return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED, "an imported event cannot be interprocess");
    anys_event *imported;
    ANYS_TRY(anys_event_allocate(device, flags, &imported));
    return anys_event_finish(imported, borrow(imported, native), event);
}

anys_status anys_event_import(anys_device *device, void *native, uint32_t flags,
                              anys_event **event) {
    return ANYS_REPORT(device, import_event(device, native, flags, event));
}
