/* Named ranges. The core only counts them; what they mean is up to observers. */
#include "core/observer.h"
#include "core/stream.h"

#include <anystream/trace.h>

static anys_status begin(anys_stream *stream, const char *name) {
    ANYS_TRY(anys_stream_admit(stream));
    ANYS_REQUIRE(name);
    ANYS_TRY(anys_check_label(name, "name"));
    atomic_fetch_add_explicit(&stream->open_ranges, 1, memory_order_relaxed);
    ANYS_OBSERVE_DONE(.kind = ANYS_ACTION_RANGE_BEGIN, .stream = stream, .name = name);
    return ANYS_OK;
}

anys_status anys_stream_range_begin(anys_stream *stream, const char *name) {
    return ANYS_REPORT_STREAM(stream, begin(stream, name));
}

static anys_status end(anys_stream *stream) {
    ANYS_TRY(anys_stream_admit(stream));
    uint64_t open = atomic_load_explicit(&stream->open_ranges, memory_order_relaxed);
    while (open && !atomic_compare_exchange_weak(&stream->open_ranges, &open, open - 1))
        continue;
    if (!open)
        return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "the stream has no open range");
    ANYS_OBSERVE_DONE(.kind = ANYS_ACTION_RANGE_END, .stream = stream);
    return ANYS_OK;
}

anys_status anys_stream_range_end(anys_stream *stream) {
    return ANYS_REPORT_STREAM(stream, end(stream));
}
