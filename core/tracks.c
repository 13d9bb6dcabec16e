#include "core/tracks.h"

#include <search.h>
#include <stdlib.h>

/* A record that lost a race is sorted too early, and there is at most one for each thread. */
#define PROBE_DEPTH 64

static int by_key(const void *first, const void *second) {
    const anys_track *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

/* What other code can record has no fixed place in a stream, and gets a track to itself. */
static uint64_t key_of(const anys_recording *recording) {
    bool in_order = recording->stream_id && atomic_load(&recording->kind) != ANYS_RECORDING_PINNED;
    return in_order ? 2 * recording->stream_id + 1 : (uintptr_t)recording;
}

static anys_track *track_for(anys_tracks *tracks, uint64_t key) {
    anys_track **listed = tfind(&(anys_track){.key = key}, &tracks->by_key, by_key);
    if (listed)
        return *listed;
    anys_track *track = malloc(sizeof *track);
    if (!track)
        return NULL;
    *track = (anys_track){.key = key};
    if (!tsearch(track, &tracks->by_key, by_key)) {
        free(track);
        return NULL;
    }
    LIST_INSERT_HEAD(&tracks->all, track, among_all);
    return track;
}

anys_status anys_tracks_add(anys_tracks *tracks, anys_tracked *member) {
    member->track = track_for(tracks, key_of(member->recording));
    if (!member->track)
        return ANYS_FAIL_NO_MEMORY();
    ANYS_TRY(anys_heap_add(&member->track->members, &member->node, member->recording->position));
    tracks->count++;
    return ANYS_OK;
}

void anys_tracks_remove(anys_tracks *tracks, anys_tracked *member) {
    anys_heap_remove(&member->track->members, &member->node);
    tracks->count--;
}

static anys_tracked *member_at(const anys_track *track, size_t index) {
    return ANYS_OWNER(track->members.nodes[index], anys_tracked, node);
}

/* The functions below are called locked, but call out unlocked. */

static anys_status poll(anys_tracks *tracks, const anys_tracked *member, const anys_sweep *sweep) {
    anys_lock_release(&tracks->lock);
    anys_status status = sweep->poll(member->recording);
    anys_lock_acquire(&tracks->lock);
    return status;
}

static void end(anys_tracks *tracks, anys_tracked *member, anys_status outcome,
                const anys_sweep *sweep) {
    anys_tracks_remove(tracks, member);
    anys_lock_release(&tracks->lock);
    sweep->ended(member, outcome, sweep->user);
    anys_lock_acquire(&tracks->lock);
}

static bool probe(anys_tracks *tracks, anys_track *track, const anys_sweep *sweep) {
    size_t depth = anys_min(track->members.count - 1, PROBE_DEPTH);
    anys_tracked *later = member_at(track, 1 + track->probes++ % depth);
    anys_status outcome = poll(tracks, later, sweep);
    if (outcome == ANYS_PENDING || poll(tracks, member_at(track, 0), sweep) != ANYS_PENDING)
        return false;
    end(tracks, later, outcome, sweep);
    return true;
}

static bool sweep_track(anys_tracks *tracks, anys_track *track, const anys_sweep *sweep) {
    bool any = false;
    /* Bounded, so that a busy stream does not starve the others. */
    for (size_t left = track->members.count; left;) {
        anys_tracked *first = member_at(track, 0);
        anys_status outcome = poll(tracks, first, sweep);
        if (first != member_at(track, 0)) {
            left++; /* an earlier one was added meanwhile */
        } else if (outcome == ANYS_PENDING) {
            return any || (sweep->probe && left > 1 && probe(tracks, track, sweep));
        } else {
            end(tracks, first, outcome, sweep);
            any = true;
            left--;
        }
    }
    return any;
}

static void free_track(void *track) {
    free(((anys_track *)track)->members.nodes);
    free(track);
}

bool anys_tracks_sweep(anys_tracks *tracks, const anys_sweep *sweep) {
    bool any = false;
    anys_lock_acquire(&tracks->lock);
    for (anys_track *track = LIST_FIRST(&tracks->all), *next; track; track = next) {
        any |= sweep_track(tracks, track, sweep);
        next = LIST_NEXT(track, among_all);
        if (!track->members.count && anys_lane_idle(&track->callbacks)) {
            LIST_REMOVE(track, among_all);
            tdelete(track, &tracks->by_key, by_key);
            free_track(track);
        }
    }
    anys_lock_release(&tracks->lock);
    return any;
}

void anys_tracks_free(anys_tracks *tracks) {
    tdestroy(tracks->by_key, free_track);
}
