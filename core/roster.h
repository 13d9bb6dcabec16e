/* Every stream of a device: the live ones, found by native handle, and the released ones, which
 * wait to be reused or destroyed. */
#ifndef ANYS_CORE_ROSTER_H
#define ANYS_CORE_ROSTER_H

#include "core/thread.h"
#include "support/lock.h"

#include <sys/queue.h>

#define ANYS_MAX_URGENCY 15 /* priorities lie within this of 0 */

typedef struct anys_stream_key {
    void *handle;           /* as users see it */
    uint64_t thread_serial; /* of the only thread that may use it; 0 for all */
} anys_stream_key;

typedef struct anys_roster {
    anys_lock lock; /* never held across a driver call */
    LIST_HEAD(, anys_stream) all;
    LIST_HEAD(anys_id_bucket, anys_stream) by_id[1024]; /* for messages, which know only an id */
    void *by_handle; /* a <search.h> tree of the streams whose handles other code knows */
    TAILQ_HEAD(anys_spare_streams, anys_stream) spare[2 * ANYS_MAX_URGENCY + 1];
    size_t destroyable; /* spare streams whose handles were never handed out */
    size_t trim_at;
    int32_t most_urgent, least_urgent;
    _Atomic(anys_stream *) default_stream;
} anys_roster;

void anys_roster_init(anys_roster *roster, int32_t most_urgent, int32_t least_urgent);

/* Lists a new stream. If its handle is listed already, returns a reference to that stream instead;
 * NULL when out of memory. */
anys_stream *anys_roster_add(anys_roster *roster, anys_stream *stream);

/* A reference to the stream with that handle, revived if it was spare, or NULL. */
anys_stream *anys_roster_find(anys_roster *roster, anys_stream_key key);
bool anys_roster_knows(anys_roster *roster, anys_stream_key key);

/* The stream with that id, borrowed as by anys_roster_visit, or NULL. If there is one, its label is
 * copied to ANYS_MAX_LABEL_BYTES + 1 bytes. The second accepts NULL. */
anys_stream *anys_roster_borrow(anys_roster *roster, uint64_t id, char *label);
void anys_roster_give_back(anys_stream *stream);

/* The id and label of a borrowed stream, which a revival changes. */
uint64_t anys_roster_name(anys_roster *roster, const anys_stream *stream, char *label);

/* Notes that other code knows the stream's handle. */
anys_status anys_roster_expose(anys_roster *roster, anys_stream *stream);

/* Revives an idle spare stream under `label`, which it then owns, or returns NULL. */
anys_stream *anys_roster_reuse(anys_roster *roster, int32_t priority, char *label);

/* Drops what may be the stream's last reference, whose `share` is 1 or ANYS_KEEPER. */
void anys_roster_release(anys_roster *roster, anys_stream *stream, uint64_t share);

/* Calls `visit` on each stream, until one fails. The stream is only borrowed:
 * it can be released and revived meanwhile, but its native stream stays valid. */
anys_status anys_roster_visit(anys_roster *roster, anys_status (*visit)(anys_stream *, void *),
                              void *user);

/* Destroys surplus spare streams that are idle. For library threads. */
void anys_roster_trim(anys_context *context);

/* Whether anys_roster_trim has anything to try. */
bool anys_roster_has_surplus(anys_roster *roster);

#endif
