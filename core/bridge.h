/* Waits that a backend cannot queue itself: the stream is held, and the watcher opens the hold.
 * What the recording depends on was queued before the hold, so a shared hardware queue cannot
 * deadlock. */
#ifndef ANYS_CORE_BRIDGE_H
#define ANYS_CORE_BRIDGE_H

#include "core/recording.h"

/* Later work on the admitted stream waits for the recording, and fails if that fails. */
anys_status anys_bridge(anys_stream *stream, anys_recording *recording);

#endif
