/* Shared events of a backend with no driver. Each record takes the next ticket in the shared page,
 * and a host function ends it. To the rest of the core they are the events of a foreign context. */
#ifndef ANYS_CORE_TALLY_H
#define ANYS_CORE_TALLY_H

#include "core/share.h"

/* A recording that stands for the share's latest record, whenever it is asked. */
anys_status anys_tally_follow(anys_context *home, anys_share *share, anys_recording **recording);

bool anys_is_tally(const anys_recording *recording);

/* Whether `reached` is the query's own failure, so that the work may well be running still. A
 * tally's failure is always its outcome. */
static inline bool anys_query_failed(const anys_recording *recording, anys_status reached) {
    return anys_may_pass(reached) && !anys_is_tally(recording);
}

/* A recording of the record that is the latest now. */
anys_status anys_tally_freeze(anys_recording *following, anys_recording **frozen);

anys_status anys_tally_record(anys_share *share, anys_stream *stream);

#endif
