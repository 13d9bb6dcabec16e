#include "core/hold.h"

#include "core/record.h"

#include <stdlib.h>

struct anys_hold {
    STAILQ_ENTRY(anys_hold) among_spare;
    anys_context *context;
    void *native;
    anys_refs steps;        /* of marking and giving, those still to come */
    anys_recording *passed; /* a marker behind its last use */
};

static void shelve(anys_hold *hold) {
    anys_process_lock();
    STAILQ_INSERT_TAIL(&hold->context->spare_holds, hold, among_spare);
    anys_process_unlock();
}

/* Tries only the oldest, which goes to the back if its stream is not there yet. */
static anys_hold *reuse(anys_context *context) {
    anys_process_lock();
    anys_hold *hold = STAILQ_FIRST(&context->spare_holds);
    if (hold)
        STAILQ_REMOVE_HEAD(&context->spare_holds, among_spare);
    anys_process_unlock();
    if (!hold)
        return NULL;
    if (!hold->passed || anys_recording_reach(hold->passed) != ANYS_OK) {
        shelve(hold);
        return NULL;
    }
    anys_recording_release(hold->passed);
    return hold;
}

anys_status anys_hold_take(anys_context *context, anys_hold **hold) {
    anys_hold *taken = reuse(context);
    if (!taken) {
        taken = malloc(sizeof *taken);
        if (!taken)
            return ANYS_FAIL_NO_MEMORY();
        taken->context = context;
        anys_status status = context->vtable->hold_create(context->native, &taken->native);
        if (status < 0) {
            free(taken);
            return anys_context_check(context, status);
        }
    }
    taken->passed = NULL;
    anys_refs_start(&taken->steps, 2);
    *hold = taken;
    return ANYS_OK;
}

anys_status anys_hold_close(anys_hold *hold, anys_stream *stream) {
    anys_context *context = hold->context;
    anys_stream_touch(stream);
    return anys_context_check(
        context, context->vtable->stream_hold(context->native, stream->native, hold->native));
}

void anys_hold_open(anys_hold *hold) {
    hold->context->vtable->hold_open(hold->context->native, hold->native);
}

void anys_hold_give(anys_hold *hold) {
    if (anys_refs_drop(&hold->steps))
        shelve(hold);
}

/* Without a marker, nothing says when the stream has passed, and the hold stays on the shelf. */
void anys_hold_mark(anys_hold *hold, anys_stream *stream) {
    anys_record_marker(stream, 0, &hold->passed);
    anys_hold_give(hold);
}
