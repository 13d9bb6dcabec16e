#include "core/scope.h"

#include "core/stream.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct anys_scope {
    struct anys_scope *outer;
    anys_stream *stream;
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
    anys_stream_release(scope->stream);
    free(scope);
}

void anys_scopes_close(anys_thread *self) {
    while (self->scopes)
        close_scope(&self->scopes);
}

static anys_status current(anys_device *device, anys_stream **stream) {
    ANYS_REQUIRE(stream);
    const anys_scope *scope = *innermost(anys_thread_self(), device);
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

static anys_status enter(anys_stream *stream) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_stream_admit_here(stream));
    ANYS_TRY(anys_thread_adopt(self));
    anys_scope *scope = malloc(sizeof *scope);
    if (!scope)
        return ANYS_FAIL_NO_MEMORY();
    *scope = (anys_scope){self->scopes, anys_stream_retain(stream)};
    self->scopes = scope;
    return ANYS_OK;
}

anys_status anys_stream_enter(anys_stream *stream) {
    return ANYS_REPORT_STREAM(stream, enter(stream));
}

static anys_status leave(const anys_stream *stream) {
    anys_thread *self = anys_thread_self();
    ANYS_TRY(anys_stream_admit_here(stream));
    anys_scope **link = innermost(self, stream->device);
    if (!*link)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "this thread has no scope on the device");
    if ((*link)->stream != stream)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT,
                         "this thread's innermost scope on the device is that of stream %" PRIu64,
                         (*link)->stream->id);
    close_scope(link);
    return ANYS_OK;
}

anys_status anys_stream_leave(anys_stream *stream) {
    return ANYS_REPORT_STREAM(stream, leave(stream));
}
