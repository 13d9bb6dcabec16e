/* Many pending recordings, sorted into a *track* for each stream. A stream reaches its recordings
 * in order, so looking at them all takes one query a stream. Zero is none. */
#ifndef ANYS_CORE_TRACKS_H
#define ANYS_CORE_TRACKS_H

#include "core/heap.h"
#include "core/recording.h"

typedef struct anys_track {
    uint64_t key;
    LIST_ENTRY(anys_track) among_all;
    anys_heap members;
    uint32_t probes;
    anys_lane callbacks; /* the track stays until these have run */
} anys_track;

typedef struct anys_tracked {
    anys_heap_node node;
    anys_recording *recording;
    anys_track *track;
} anys_tracked;

typedef struct anys_tracks {
    anys_lock lock;
    void *by_key; /* a <search.h> tree */
    LIST_HEAD(, anys_track) all;
    size_t count; /* of members */
} anys_tracks;

/* Both are called locked. Only the thread that sweeps may remove. */
anys_status anys_tracks_add(anys_tracks *tracks, anys_tracked *member);
void anys_tracks_remove(anys_tracks *tracks, anys_tracked *member);

typedef struct anys_sweep {
    anys_status (*poll)(anys_recording *recording);
    /* Gets each member that has ended, removed and in order, with a failure's cause noted. */
    void (*ended)(anys_tracked *member, anys_status outcome, void *user);
    void *user;
    bool probe; /* also look for a member that racing threads recorded out of order */
} anys_sweep;

/* Called unlocked, by one thread at a time. Returns whether any member ended. */
bool anys_tracks_sweep(anys_tracks *tracks, const anys_sweep *sweep);

/* Frees the tracks, whose callbacks must be idle. The members are their owner's. */
void anys_tracks_free(anys_tracks *tracks);

#endif
