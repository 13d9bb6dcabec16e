#include "core/bridge.h"

#include "core/hold.h"
#include "core/watcher.h"

#include <stdlib.h>

typedef struct bridge {
    anys_watch watch;
    anys_hold *hold;
    anys_verdict *verdict;
} bridge;

/* The verdict first, so that it is in by the time the stream moves on. */
static void cross(anys_watch *watch, anys_status outcome) {
    bridge *waiting = ANYS_OWNER(watch, bridge, watch);
    anys_verdict_decide(waiting->verdict, outcome);
    anys_verdict_release(waiting->verdict);
    anys_hold_open(waiting->hold);
    anys_hold_give(waiting->hold);
    anys_recording_release(watch->tracked.recording);
    free(waiting);
}

/* No driver call comes between the hold and its watch: another thread's free could block that call,
 * and itself wait for the hold. */
static anys_status build(bridge *waiting, anys_stream *stream) {
    ANYS_TRY(anys_hold_close(waiting->hold, stream));
    ANYS_TRY(anys_stream_inherit(stream, waiting->verdict));
    return anys_watcher_add(&waiting->watch, ANYS_FOREVER);
}

anys_status anys_bridge(anys_stream *stream, anys_recording *recording) {
    ANYS_TRY(anys_device_require(stream->device, ANYS_CAPABILITY_HOLDS));
    bridge *waiting = malloc(sizeof *waiting);
    anys_verdict *verdict = waiting ? anys_verdict_undecided() : NULL;
    anys_hold *hold;
    anys_status status = verdict ? anys_hold_take(stream->context, &hold) : ANYS_FAIL_NO_MEMORY();
    if (status < 0) {
        if (verdict)
            anys_verdict_decide(verdict, ANYS_OK);
        anys_verdict_release(verdict);
        free(waiting);
        return anys_context_check_queued(stream->context, status);
    }
    *waiting = (bridge){
        {.tracked.recording = anys_recording_retain(recording), .holds_stream = true, .end = cross},
        hold,
        verdict};
    status = build(waiting, stream);
    /* The caller learns that there is no wait, and the stream goes on as it was. */
    if (status < 0)
        cross(&waiting->watch, ANYS_OK);
    anys_hold_mark(hold, stream);
    return anys_context_check_queued(stream->context, status);
}
