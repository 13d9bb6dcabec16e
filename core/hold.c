#include "core/hold.h"

#include "core/record.h"

#include <stdlib.h>

struct anys_hold {
    anys_hold *next;
    anys_context *context;
    void *native;
    anys_recording *passed; /* while it is spare: a marker behind its last use */
};

static void push(anys_hold *hold) {
    anys_process_lock();
    hold->next = hold->context->spare_holds;
    hold->context->spare_holds = hold;
    anys_process_unlock();
}

static anys_hold *reuse(anys_context *context) {
    anys_process_lock();
    anys_hold *spares = context->spare_holds, *found = NULL;
    context->spare_holds = NULL;
    anys_process_unlock();
    for (anys_hold *hold = spares; hold; hold = spares) {
        spares = hold->next;
        if (!found && hold->passed &&
            anys_recording_poll(hold->passed, anys_thread_self()) == ANYS_OK)
            found = hold;
        else
            push(hold);
    }
    if (found)
        anys_recording_release(found->passed);
    return found;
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

/* Without a marker, nothing says when the stream has passed, and the hold is never reused. */
void anys_hold_give(anys_hold *hold, anys_stream *stream) {
    hold->passed = NULL;
    anys_record_marker(stream, &hold->passed);
    push(hold);
}
