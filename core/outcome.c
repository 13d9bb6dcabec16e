#include "core/outcome.h"

#include "core/event.h"
#include "core/wait.h"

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
    outcome->place = anys_recording_place(recording);
    outcome->timeout_ns = timeout_ns;
    anys_status status = anys_watcher_add(&outcome->watch, timeout_ns);
    if (status < 0)
        anys_recording_release(recording);
    return status;
}

anys_status anys_outcome_report(anys_outcome *outcome, const char *call) {
    if (outcome->watch.expired)
        anys_wait_timed_out_at(&(anys_wait){outcome->timeout_ns}, outcome->place);
    else if (outcome->status < 0)
        anys_note_cause("%s", outcome->cause ? outcome->cause : "the recording failed");
    anys_outcome_discard(outcome);
    const anys_context *context = outcome->place.context;
    return anys_report(outcome->status, call, context ? context->device : NULL, NULL);
}

void anys_outcome_discard(anys_outcome *outcome) {
    free(outcome->cause);
}
