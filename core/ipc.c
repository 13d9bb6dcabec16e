#include "core/ipc.h"

#include "core/tally.h"

#include <anystream/ipc.h>

#include <string.h>

#define MAGIC "anys-ipc"
#define VERSION 1

typedef struct handle_bytes {
    char magic[sizeof MAGIC - 1];
    uint32_t version, checksum;
    anys_share_name name;
    uint8_t unused[24];
} handle_bytes;

_Static_assert(sizeof(handle_bytes) == ANYS_IPC_HANDLE_BYTES, "the handle has no padding");

/* FNV-1a, which tells a damaged handle from a stale one. */
static uint32_t checksum_of(handle_bytes handle) {
    handle.checksum = 0;
    uint32_t sum = 2166136261U;
    for (size_t i = 0; i < sizeof handle; i++)
        sum = (sum ^ ((const uint8_t *)&handle)[i]) * 16777619U;
    return sum;
}

/* Pins the event to its share's vendor event, or else to a tally. */
static anys_status pin(anys_event *event, anys_context *context, uintptr_t tags) {
    anys_share *share = anys_event_extra(event)->share;
    if (share->native)
        return anys_event_pin_new(event, anys_recording_retain(share->native), tags);
    anys_recording *tally;
    ANYS_TRY(anys_tally_follow(context, share, &tally));
    return anys_event_pin_new(event, tally, tags);
}

/* `slot` is event_share or event_open. */
static anys_status make_native(anys_context *context, anys_share *share,
                               anys_status (*slot)(void *, void *, void *)) {
    if (slot) {
        anys_recording *native =
            anys_recording_allocate(&context->pools[0], ANYS_RECORDING_BORROWED);
        if (!native)
            return ANYS_FAIL_NO_MEMORY();
        share->native = native;
        ANYS_TRY(anys_context_check(context,
                                    slot(context->native, native->native, share->page->native)));
        atomic_store(&native->kind, ANYS_RECORDING_EXPORTED);
    }
    anys_share_list(share);
    return ANYS_OK;
}

anys_status anys_ipc_share(anys_event *event) {
    anys_context *context;
    anys_share **share = &anys_event_extra(event)->share;
    ANYS_TRY(anys_context_get(anys_event_owner(event), &context));
    ANYS_TRY(anys_share_create(context->device, share));
    ANYS_TRY(make_native(context, *share, context->vtable->event_share));
    return pin(event, context, 0);
}

static anys_status write_handle(anys_event *event, void *handle) {
    ANYS_TRY(anys_event_admit(event));
    ANYS_REQUIRE(handle);
    if (!(event->flags & ANYS_EVENT_INTERPROCESS))
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the event lacks ANYS_EVENT_INTERPROCESS");
    handle_bytes written = {.version = VERSION, .name = anys_event_extra(event)->share->name};
    memcpy(written.magic, MAGIC, sizeof written.magic);
    written.checksum = checksum_of(written);
    memcpy(handle, &written, sizeof written);
    return ANYS_OK;
}

anys_status anys_event_ipc_handle(anys_event *event, void *handle) {
    return ANYS_REPORT_EVENT(event, write_handle(event, handle));
}

static anys_status read_handle(const void *given, size_t bytes, anys_share_name *name) {
    handle_bytes handle = {0};
    memcpy(&handle, given, anys_min(bytes, sizeof handle));
    bool ours = memcmp(handle.magic, MAGIC, anys_min(bytes, sizeof handle.magic)) == 0;
    if (!ours)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the bytes are no handle of anystream's");
    if (handle.version > VERSION)
        return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED,
                         "the handle is of version %u; this library reads %d", handle.version,
                         VERSION);
    if (bytes != sizeof handle)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the handle has %zu bytes, not %zu", bytes,
                         sizeof handle);
    if (handle.checksum != checksum_of(handle))
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the handle is damaged");
    *name = handle.name;
    return ANYS_OK;
}

static anys_status check_device(const anys_share_page *page, const anys_device *device) {
    if (strncmp(page->backend, device->backend->name, sizeof page->backend) != 0)
        return ANYS_FAIL(ANYS_ERROR_DEVICE_MISMATCH, "the event is of the %.31s backend",
                         page->backend);
    if (memcmp(page->uuid, device->properties.uuid, sizeof page->uuid) != 0)
        return ANYS_FAIL(ANYS_ERROR_DEVICE_MISMATCH, "the event is of a GPU with another UUID");
    return ANYS_OK;
}

/* A vendor may refuse to open an event in a process that has it. */
static anys_status find_or_open(anys_context *context, const anys_share_name *name,
                                anys_share **share) {
    *share = anys_share_find(name);
    if (*share)
        return check_device((*share)->page, context->device);
    ANYS_TRY(anys_share_open(name, share));
    anys_status status = check_device((*share)->page, context->device);
    if (status == ANYS_OK)
        status = make_native(context, *share, context->vtable->event_open);
    if (status < 0) {
        anys_share_release(*share);
        *share = NULL;
    }
    return status;
}

static anys_status attach(anys_event *event, const anys_share_name *name) {
    anys_context *context;
    ANYS_TRY(anys_context_get(anys_event_owner(event), &context));
    anys_lock_acquire(&anys_share_opening);
    anys_status status = find_or_open(context, name, &anys_event_extra(event)->share);
    anys_lock_release(&anys_share_opening);
    return status < 0 ? status : pin(event, context, ANYS_TAG_RECORDED);
}

static anys_status open_event(anys_device *device, const void *handle, size_t bytes, uint32_t flags,
                              anys_event **event) {
    ANYS_REQUIRE(handle);
    ANYS_REQUIRE(event);
    anys_share_name name;
    anys_event *opened;
    ANYS_TRY(read_handle(handle, bytes, &name));
    ANYS_TRY(anys_event_allocate(device, flags | ANYS_EVENT_INTERPROCESS, &opened));
    return anys_event_finish(opened, attach(opened, &name), event);
}

anys_status anys_event_ipc_open(anys_device *device, const void *handle, size_t bytes,
                                uint32_t flags, anys_event **event) {
    return ANYS_REPORT(device, open_event(device, handle, bytes, flags, event));
}
