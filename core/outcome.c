#include "core/outcome.h"

#include "core/event.h"

#include <anystream/stream.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void keep(anys_watch *watch, anys_status status) {
    anys_outcome *outcome = ANYS_OWNER(watch, anys_outcome, watch);
    outcome->status = status;
    outcome->cause = status < 0 && !watch->expired ? strdup(anys_cause()) : NULL;
    anys_recording_release(watch->tracked.recording);
    outcome->known(outcome);
}

anys_status anys_outcome_watch(anys_outcome *outcome, anys_event *event, uint64_t timeout_ns) {
    anys_recording *recording;
    ANYS_TRY(anys_event_keep_recording(event, &recording));
    outcome->watch = (anys_watch){.tracked.recording = recording, .end = keep};
    outcome->context = recording->pool ? anys_recording_context(recording) : NULL;
    outcome->stream_id = recording->stream_id;
    outcome->timeout_ns = timeout_ns;
    anys_status status = anys_watcher_add(&outcome->watch, timeout_ns);
    if (status < 0)
        anys_recording_release(recording);
    return status;
}

static void note_timeout(const anys_outcome *outcome) {
    anys_wait_timed_out(&(anys_wait){outcome->timeout_ns});
    if (!outcome->stream_id)
        return;
    char label[ANYS_MAX_LABEL_BYTES + 1];
    anys_roster_label(&outcome->context->home->roster, outcome->stream_id, label);
    anys_note_cause("on " ANYS_STREAM_FORMAT ", %s",
                    ANYS_STREAM_ARGUMENTS(outcome->stream_id, label), anys_cause());
}

anys_status anys_outcome_report(anys_outcome *outcome, const char *call) {
    if (outcome->watch.expired)
        note_timeout(outcome);
    else if (outcome->status < 0)
        anys_note_cause("%s", outcome->cause ? outcome->cause : "the recording failed");
    anys_outcome_discard(outcome);
    return anys_report(outcome->status, call, outcome->context ? outcome->context->device : NULL,
                       NULL);
}

void anys_outcome_discard(anys_outcome *outcome) {
    free(outcome->cause);
}
