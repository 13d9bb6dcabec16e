/* Making, wrapping and releasing streams. */
#include "core/stream.h"

#include "core/observer.h"
#include "core/sized.h"

#include <stdlib.h>

enum {
    HANDLE_LEGACY = 1,
    HANDLE_PER_THREAD = 2
};

static anys_stream *allocate(anys_context *context, anys_stream_kind kind) {
    anys_stream *stream = malloc(sizeof *stream);
    if (stream)
        *stream = (anys_stream){.context = context,
                                .device = context->device,
                                .id = anys_ids_take(&anys_stream_ids, 1),
                                .kind = kind,
                                .refs = 1};
    return stream;
}

void anys_stream_clear(anys_stream *stream) {
    if (atomic_load_explicit(&stream->verdict, memory_order_relaxed))
        anys_stream_drop_verdict(stream);
    atomic_store_explicit(&stream->handed_out, false, memory_order_relaxed);
    atomic_store_explicit(&stream->announced, false, memory_order_relaxed);
    atomic_store_explicit(&stream->left_idle, false, memory_order_relaxed);
    atomic_store_explicit(&stream->open_ranges, 0, memory_order_relaxed);
    free(stream->label);
    stream->label = NULL;
}

void anys_stream_free(anys_stream *stream) {
    const anys_context *context = stream->context;
    if (stream->kind == ANYS_STREAM_WRAPPED && context->vtable->stream_unwrap)
        context->vtable->stream_unwrap(context->native, stream->native);
    anys_awaited_clear(&stream->awaited);
    free(stream);
}

static void show_creation(anys_stream *stream) {
    ANYS_OBSERVE_DONE(.kind = ANYS_ACTION_STREAM_CREATE, .stream = stream,
                      .name = anys_stream_label(stream));
}

/* For a stream that several threads may be the first to get. */
static void announce(anys_stream *stream) {
    if (!atomic_load_explicit(&stream->announced, memory_order_relaxed) &&
        !atomic_exchange(&stream->announced, true))
        show_creation(stream);
}

anys_status anys_check_label(const char *text, const char *what) {
    if (strnlen(text, ANYS_MAX_LABEL_BYTES + 1) <= ANYS_MAX_LABEL_BYTES)
        return ANYS_OK;
    return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the %s is longer than %d bytes", what,
                     ANYS_MAX_LABEL_BYTES);
}

static anys_status create_native(anys_context *context, int32_t priority, anys_stream **created) {
    const anys_backend_vtable *vtable = context->vtable;
    anys_stream *stream = allocate(context, ANYS_STREAM_OWNED);
    if (!stream)
        return ANYS_FAIL_NO_MEMORY();
    anys_status status = vtable->stream_create(context->native, priority, &stream->native);
    if (status < 0) {
        free(stream);
        return anys_context_check(context, status);
    }
    stream->priority = priority;
    stream->key.handle = vtable->stream_native
                             ? vtable->stream_native(context->native, stream->native)
                             : stream->native;
    *created = stream;
    return ANYS_OK;
}

static int32_t clamp(int64_t priority, int32_t low, int32_t high) {
    if (priority < low)
        return low;
    return priority > high ? high : (int32_t)priority;
}

anys_status anys_stream_create_unreported(anys_device *device, const anys_stream_options *given,
                                          anys_stream **stream) {
    ANYS_REQUIRE(stream);
    anys_stream_options options = {0};
    if (given)
        ANYS_TRY(anys_sized_read(&options, sizeof options, given));
    if (options.label)
        ANYS_TRY(anys_check_label(options.label, "label"));
    anys_context *context;
    ANYS_TRY(anys_context_get(device, &context));
    anys_roster *roster = &context->roster;
    char *label = options.label ? strdup(options.label) : NULL;
    if (options.label && !label)
        return ANYS_FAIL_NO_MEMORY();

    int32_t priority = clamp(options.priority, roster->most_urgent, roster->least_urgent);
    anys_stream *created = anys_roster_reuse(roster, priority, label);
    if (!created) {
        anys_status status = create_native(context, priority, &created);
        if (status < 0) {
            free(label);
            return status;
        }
        created->label = label;
        anys_roster_add(roster, created);
    }
    *stream = created;
    return ANYS_OK;
}

anys_status anys_stream_create(anys_device *device, const anys_stream_options *options,
                               anys_stream **stream) {
    ANYS_TRY(ANYS_REPORT(device, anys_stream_create_unreported(device, options, stream)));
    atomic_store_explicit(&(*stream)->announced, true, memory_order_relaxed);
    show_creation(*stream);
    return ANYS_OK;
}

/* The result is not listed yet. */
static anys_status borrow_native(anys_context *home, anys_stream_key key, anys_stream **borrowed) {
    anys_stream *stream = allocate(home, ANYS_STREAM_WRAPPED);
    if (!stream)
        return ANYS_FAIL_NO_MEMORY();
    anys_backend_wrapped wrapped = {sizeof wrapped, .context = home->native, .stream = key.handle};
    anys_status status = home->vtable->stream_wrap(home->native, key.handle, &wrapped);
    if (status == ANYS_OK && wrapped.context != home->native) {
        status = anys_context_foreign(home, home->vtable, wrapped.context, &stream->context);
        if (status < 0 && home->vtable->stream_unwrap)
            home->vtable->stream_unwrap(wrapped.context, wrapped.stream);
    }
    if (status < 0) {
        free(stream);
        return anys_context_check(home, status);
    }
    stream->native = wrapped.stream;
    stream->key = key;
    stream->priority = clamp(wrapped.priority, INT32_MIN, INT32_MAX);
    atomic_store(&stream->exposed, true);
    atomic_store(&stream->capturable, true);
    *borrowed = stream;
    return ANYS_OK;
}

/* Called with the device's `opening` mutex held. */
static anys_status create_default(anys_context *context) {
    anys_stream *stream;
    if (anys_backend_has(context->backend, ANYS_BACKEND_DEFAULT_STREAMS))
        ANYS_TRY(borrow_native(context, (anys_stream_key){0}, &stream));
    else
        ANYS_TRY(create_native(context, 0, &stream));
    stream->kind = ANYS_STREAM_DEFAULT;
    stream->key.handle = NULL;
    anys_roster_add(&context->roster, stream);
    atomic_store(&context->roster.default_stream, stream);
    return ANYS_OK;
}

anys_status anys_stream_default(anys_context *context, anys_stream **stream) {
    if (!atomic_load(&context->roster.default_stream)) {
        pthread_mutex_lock(&context->device->opening);
        anys_status status =
            atomic_load(&context->roster.default_stream) ? ANYS_OK : create_default(context);
        pthread_mutex_unlock(&context->device->opening);
        ANYS_TRY(status);
    }
    *stream = atomic_load(&context->roster.default_stream);
    announce(*stream);
    return ANYS_OK;
}

/* A backend that cannot inspect handles still owes the right reason for one of its own. */
static anys_status refuse_other_devices(const anys_device *device, anys_stream_key key) {
    const anys_backend *backend = device->backend;
    for (uint32_t i = 0; !backend->vtable.stream_wrap && i < backend->driver.device_count; i++) {
        anys_context *context = atomic_load(&backend->devices[i].context);
        if (context && anys_roster_knows(&context->roster, key))
            return ANYS_FAIL(ANYS_ERROR_DEVICE_MISMATCH, "the handle is a stream of %s",
                             context->device->name);
    }
    return ANYS_OK;
}

anys_status anys_stream_wrap_unreported(anys_device *device, void *native, anys_stream **stream) {
    ANYS_REQUIRE(stream);
    anys_context *context;
    ANYS_TRY(anys_context_get(device, &context));
    if ((uintptr_t)native <= HANDLE_LEGACY)
        return anys_stream_default(context, stream);

    anys_stream_key key = {.handle = native};
    if ((uintptr_t)native == HANDLE_PER_THREAD) {
        if (!anys_backend_has(device->backend, ANYS_BACKEND_DEFAULT_STREAMS))
            return ANYS_FAIL(ANYS_ERROR_UNSUPPORTED,
                             "handle 2 is a per-thread stream, which the device lacks");
        ANYS_TRY(anys_thread_adopt(anys_thread_self()));
        key.thread_serial = anys_thread_self()->serial;
    }
    anys_stream *listed = anys_roster_find(&context->roster, key);
    if (!listed) {
        ANYS_TRY(refuse_other_devices(device, key));
        ANYS_TRY(anys_device_require(device, ANYS_CAPABILITY_FOREIGN_STREAMS));
        anys_stream *borrowed;
        ANYS_TRY(borrow_native(context, key, &borrowed));
        listed = anys_roster_add(&context->roster, borrowed);
        if (listed != borrowed)
            anys_stream_free(borrowed);
        if (!listed)
            return ANYS_FAIL_NO_MEMORY();
    }
    atomic_store_explicit(&listed->handed_out, true, memory_order_relaxed);
    announce(listed);
    *stream = listed;
    return ANYS_OK;
}

anys_status anys_stream_wrap(anys_device *device, void *native, anys_stream **stream) {
    return ANYS_REPORT(device, anys_stream_wrap_unreported(device, native, stream));
}

anys_status anys_stream_native_unreported(anys_stream *stream, void **native) {
    ANYS_TRY(anys_stream_admit_here(stream));
    ANYS_REQUIRE(native);
    if (stream->kind == ANYS_STREAM_OWNED && !atomic_load(&stream->exposed))
        ANYS_TRY(anys_roster_expose(&stream->context->roster, stream));
    atomic_store_explicit(&stream->handed_out, true, memory_order_relaxed);
    *native = stream->key.handle;
    return ANYS_OK;
}

anys_status anys_stream_native(anys_stream *stream, void **native) {
    return ANYS_REPORT_STREAM(stream, anys_stream_native_unreported(stream, native));
}

static bool is_counted(const anys_stream *stream) {
    return stream && stream->kind != ANYS_STREAM_DEFAULT && stream->id > anys_stream_ids.inherited;
}

anys_stream *anys_stream_retain(anys_stream *stream) {
    if (is_counted(stream))
        atomic_fetch_add_explicit(&stream->refs, 1, memory_order_relaxed);
    return stream;
}

static void drop(anys_stream *stream, uint64_t share) {
    for (uint64_t refs = atomic_load_explicit(&stream->refs, memory_order_relaxed); refs != share;)
        if (atomic_compare_exchange_weak(&stream->refs, &refs, refs - share))
            return;
    anys_roster_release(&stream->context->home->roster, stream, share);
}

/* Its owner may destroy the handle once the last user has gone, so our threads must be out of it by
 * then. The caller is a keeper meanwhile, unless its thread is one already. */
static void give_back(anys_stream *stream) {
    uint64_t keeper = anys_thread_self()->followed == stream ? 0 : ANYS_KEEPER, start = 0;
    uint64_t refs = atomic_fetch_add(&stream->refs, keeper - 1) + keeper - 1;
    while (refs % ANYS_KEEPER == 0 &&
           (atomic_load(&stream->borrowers) ||
            (atomic_load(&stream->helped) && !anys_lane_idle(&stream->markers)))) {
        start = start ? start : anys_now();
        anys_back_off(start);
        refs = atomic_load(&stream->refs);
    }
    if (keeper)
        drop(stream, keeper);
}

void anys_stream_release(anys_stream *stream) {
    if (!is_counted(stream))
        return;
    if (stream->kind == ANYS_STREAM_WRAPPED)
        give_back(stream);
    else
        drop(stream, 1);
}

anys_stream *anys_stream_keep(anys_stream *stream) {
    atomic_fetch_add(&stream->refs, ANYS_KEEPER);
    return stream;
}

void anys_stream_unkeep(anys_stream *stream) {
    if (stream)
        drop(stream, ANYS_KEEPER);
}

uint64_t anys_stream_id(const anys_stream *stream) {
    return stream ? stream->id : 0;
}

anys_device *anys_stream_device(const anys_stream *stream) {
    return stream ? stream->device : NULL;
}

int32_t anys_stream_priority(const anys_stream *stream) {
    return stream ? stream->priority : 0;
}

const char *anys_stream_label(const anys_stream *stream) {
    if (!stream)
        return NULL;
    return stream->label ? stream->label : "";
}
