/* Copies and fills. */
#include "core/observer.h"
#include "core/stream.h"

static anys_status copy(anys_stream *stream, void *to, const void *from, size_t bytes) {
    ANYS_TRY(anys_stream_admit(stream));
    if (!bytes)
        return ANYS_OK;
    ANYS_REQUIRE(to);
    ANYS_REQUIRE(from);
    if ((uintptr_t)to - (uintptr_t)from < bytes || (uintptr_t)from - (uintptr_t)to < bytes)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the %zu bytes at %p and at %p overlap",
                         bytes, to, from);
    anys_context *context = stream->context;
    ANYS_TRY(anys_stream_prepare_work(stream));
    ANYS_RETURN_OBSERVED(
        anys_context_check_queued(context, context->vtable->stream_copy(
                                               context->native, stream->native, to, from, bytes)),
        .kind = ANYS_ACTION_COPY, .stream = stream, .to = to, .from = from, .bytes = bytes);
}

anys_status anys_stream_copy(anys_stream *stream, void *to, const void *from, size_t bytes) {
    return ANYS_REPORT_STREAM(stream, copy(stream, to, from, bytes));
}

static anys_status fill(anys_stream *stream, void *to, const void *pattern, size_t pattern_bytes,
                        size_t bytes) {
    ANYS_TRY(anys_stream_admit(stream));
    ANYS_REQUIRE(pattern);
    if (pattern_bytes != 1 && pattern_bytes != 2 && pattern_bytes != 4)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "a pattern has 1, 2 or 4 bytes, not %zu",
                         pattern_bytes);
    if (!bytes)
        return ANYS_OK;
    ANYS_REQUIRE(to);
    if (((uintptr_t)to | bytes) & (pattern_bytes - 1))
        return ANYS_FAIL(
            ANYS_ERROR_INVALID_ARGUMENT,
            "the address %p and the size %zu must be multiples of the pattern's %zu bytes", to,
            bytes, pattern_bytes);
    anys_context *context = stream->context;
    ANYS_TRY(anys_stream_prepare_work(stream));
    ANYS_RETURN_OBSERVED(anys_context_check_queued(context, context->vtable->stream_fill(
                                                                context->native, stream->native, to,
                                                                pattern, pattern_bytes, bytes)),
                         .kind = ANYS_ACTION_FILL, .stream = stream, .to = to, .bytes = bytes);
}

anys_status anys_stream_fill(anys_stream *stream, void *to, const void *pattern,
                             size_t pattern_bytes, size_t bytes) {
    return ANYS_REPORT_STREAM(stream, fill(stream, to, pattern, pattern_bytes, bytes));
}
