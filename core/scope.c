#include "core/scope.h"

#include "core/framework.h"
#include "core/stream.h"

#include <inttypes.h>
#include <stdlib.h>

/* What a scope did to one framework. Zero for one that was not there, whose stream is the default.
 */
typedef struct imprint {
    void *seen; /* its stream once the scope was entered */
    void *token;
    bool set;
} imprint;

typedef struct anys_scope {
    struct anys_scope *outer;
    anys_stream *entered; /* NULL for the base scope, which only anys_stream_set_current makes */
    anys_stream *stream;
    imprint imprints[ANYS_MAX_FRAMEWORKS];
} anys_scope;

/* The link that points to the innermost scope on the device, or to NULL. */
static anys_scope **innermost(anys_thread *self, const anys_device *device) {
    anys_scope **link = &self->scopes;
    while (*link && (*link)->stream->device != device)
        link = &(*link)->outer;
    return link;
}

static void close_scope(anys_scope **link) {
    anys_scope *scope = *link;
    *link = scope->outer;
    anys_thread_self()->scope_count--;
    anys_stream_release(scope->entered);
    anys_stream_release(scope->stream);
    free(scope);
}

/* The frameworks are not restored, since their own state for the thread may be gone. */
void anys_scopes_close(anys_thread *self) {
    while (self->scopes)
        close_scope(&self->scopes);
    anys_stream *followed = self->followed;
    self->followed = NULL;
    anys_stream_unkeep(followed);
}

/* Wrapping costs ten times the rest, so the thread keeps the stream that it last followed. */
static anys_status follow(anys_thread *self, anys_device *device, void *native,
                          anys_stream **stream) {
    anys_stream *last = self->followed;
    if (last && last->key.handle == native && last->device == device &&
        atomic_load_explicit(&last->context->status, memory_order_relaxed) == ANYS_OK) {
        *stream = anys_stream_retain(last);
        return ANYS_OK;
    }
    ANYS_TRY(anys_thread_adopt(self));
    ANYS_TRY(anys_stream_wrap_unreported(device, native, stream));
    /* Unwrapping may use the handle, so it cannot be put off. */
    if ((*stream)->kind != ANYS_STREAM_DEFAULT && !device->backend->vtable.stream_unwrap) {
        last = self->followed; /* an observer of the wrap may have changed it */
        self->followed = anys_stream_keep(*stream);
        anys_stream_unkeep(last);
    }
    return ANYS_OK;
}

/* Handles 0 and 1 are both the default stream. */
static bool is_same(const void *a, const void *b) {
    return a == b || ((uintptr_t)a | (uintptr_t)b) <= 1;
}

static anys_status current(anys_device *device, anys_stream **stream) {
    ANYS_REQUIRE(device);
    ANYS_REQUIRE(stream);
    if (atomic_load_explicit(&device->backend->status, memory_order_relaxed) != ANYS_OK)
        return anys_backend_admit(device->backend);
    anys_thread *self = anys_thread_self();
    const anys_scope *scope = *innermost(self, device);
    const anys_framework *framework;
    for (size_t i = 0;
         (framework = atomic_load_explicit(&anys_frameworks[i], memory_order_acquire)); i++) {
        void *native = NULL;
        uint64_t errors = self->errors;
        anys_status status = framework->get(device, &native, framework->user);
        if (status < 0)
            return anys_framework_blame(framework, status, errors);
        if (status != ANYS_OK || is_same(native, scope ? scope->imprints[i].seen : NULL))
            continue;
        status = follow(self, device, native, stream);
        return status < 0
                   ? ANYS_FAIL(status, "%s's current stream: %s", framework->name, anys_cause())
                   : ANYS_OK;
    }
    if (scope) {
        *stream = anys_stream_retain(scope->stream);
        return ANYS_OK;
    }
    anys_context *context;
    ANYS_TRY(anys_context_get(device, &context));
    return anys_stream_default(context, stream);
}

anys_status anys_stream_current(anys_device *device, anys_stream **stream) {
    return ANYS_REPORT(device, current(device, stream));
}

/* Restores them all, and returns the first failure. */
static anys_status restore_frameworks(anys_device *device, imprint *imprints) {
    anys_status result = ANYS_OK;
    for (size_t i = ANYS_MAX_FRAMEWORKS; i-- > 0;) {
        if (!imprints[i].set)
            continue;
        const anys_framework *framework = atomic_load(&anys_frameworks[i]);
        void *token = imprints[i].token;
        uint64_t errors = anys_thread_self()->errors;
        anys_status status =
            framework->restore
                ? framework->restore(device, token, framework->user)
                : framework->set(device, token, &(void *){imprints[i].seen}, framework->user);
        imprints[i].set = false;
        if (status != ANYS_OK && result == ANYS_OK)
            result = anys_framework_blame(framework, status, errors);
    }
    return result;
}

static anys_status impress(const anys_framework *framework, anys_stream *stream, imprint *left) {
    uint64_t errors = anys_thread_self()->errors;
    anys_status status = framework->get(stream->device, &left->token, framework->user);
    if (status == ANYS_PENDING)
        return ANYS_OK;
    left->seen = left->token;
    if (status == ANYS_OK && framework->set) {
        ANYS_TRY(anys_stream_native_unreported(stream, &left->seen));
        status = framework->set(stream->device, left->seen, &left->token, framework->user);
        left->set = status == ANYS_OK;
    }
    return status == ANYS_OK ? ANYS_OK : anys_framework_blame(framework, status, errors);
}

/* All or none. */
static anys_status set_frameworks(anys_stream *stream, imprint *imprints) {
    const anys_framework *framework;
    for (size_t i = 0; (framework = atomic_load(&anys_frameworks[i])); i++) {
        imprints[i] = (imprint){0};
        anys_status status = impress(framework, stream, &imprints[i]);
        if (status < 0) {
            restore_frameworks(stream->device, imprints);
            return status;
        }
    }
    return ANYS_OK;
}

static anys_status open_scope(anys_stream *stream, bool base) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_stream_admit_here(stream));
    ANYS_TRY(anys_thread_adopt(self));
    if (self->scope_count == ANYS_MAX_SCOPES)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                         "this thread is at the limit of %d scopes; is anys_stream_leave missing?",
                         ANYS_MAX_SCOPES);
    anys_scope *scope = malloc(sizeof *scope);
    if (!scope)
        return ANYS_FAIL_NO_MEMORY();
    *scope = (anys_scope){0};
    anys_status status = set_frameworks(stream, scope->imprints);
    if (status < 0) {
        free(scope);
        return status;
    }
    scope->outer = self->scopes;
    scope->entered = base ? NULL : anys_stream_retain(stream);
    scope->stream = anys_stream_retain(stream);
    self->scopes = scope;
    self->scope_count++;
    return ANYS_OK;
}

anys_status anys_stream_enter(anys_stream *stream) {
    return ANYS_REPORT_STREAM(stream, open_scope(stream, false));
}

static anys_status set_current(anys_stream *stream) {
    ANYS_TRY(anys_stream_admit_here(stream));
    anys_scope *scope = *innermost(anys_thread_self(), stream->device);
    if (!scope)
        return open_scope(stream, true);
    /* Undone first, so that the scope's end still restores what was there before it. */
    anys_status status = restore_frameworks(stream->device, scope->imprints);
    if (status == ANYS_OK)
        status = set_frameworks(stream, scope->imprints);
    if (status < 0) {
        set_frameworks(scope->stream, scope->imprints);
        return status;
    }
    anys_stream *replaced = scope->stream;
    scope->stream = anys_stream_retain(stream);
    anys_stream_release(replaced);
    return ANYS_OK;
}

anys_status anys_stream_set_current(anys_stream *stream) {
    return ANYS_REPORT_STREAM(stream, set_current(stream));
}

static anys_status leave(const anys_stream *stream) {
    ANYS_TRY(anys_stream_admit_here(stream));
    anys_scope **link = innermost(anys_thread_self(), stream->device);
    if (!*link || !(*link)->entered)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "this thread has no scope on the device");
    if ((*link)->entered != stream)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                         "this thread's innermost scope on the device is that of stream %" PRIu64,
                         (*link)->entered->id);
    anys_status status = restore_frameworks(stream->device, (*link)->imprints);
    close_scope(link);
    return status;
}

/* The scope may have held the stream's last reference. */
anys_status anys_stream_leave(anys_stream *stream) {
    const anys_device *device = anys_stream_device(stream);
    return ANYS_REPORT(device, leave(stream));
}
