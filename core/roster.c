#include "core/roster.h"

#include "core/observer.h"
#include "core/stream.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_DESTROYABLE ((size_t)64)
/* Busy spares go to the back, so a few tries find an idle one soon without a long search. */
#define REUSE_TRIES 4

void anys_roster_init(anys_roster *roster, int32_t most_urgent, int32_t least_urgent) {
    *roster = (anys_roster){
        .trim_at = 2 * MAX_DESTROYABLE,
        .most_urgent = most_urgent < -ANYS_MAX_URGENCY ? -ANYS_MAX_URGENCY : most_urgent,
        .least_urgent = least_urgent > ANYS_MAX_URGENCY ? ANYS_MAX_URGENCY : least_urgent};
    for (size_t i = 0; i < ANYS_COUNT(roster->spare); i++)
        TAILQ_INIT(&roster->spare[i]);
}

static struct anys_spare_streams *spares(anys_roster *roster, int32_t priority) {
    return &roster->spare[priority + ANYS_MAX_URGENCY];
}

static struct anys_id_bucket *bucket(anys_roster *roster, uint64_t id) {
    return &roster->by_id[id % ANYS_COUNT(roster->by_id)];
}

static int by_key(const void *first, const void *second) {
    const anys_stream_key *a = first, *b = second;
    if (a->handle != b->handle)
        return (uintptr_t)a->handle < (uintptr_t)b->handle ? -1 : 1;
    return (a->thread_serial > b->thread_serial) - (a->thread_serial < b->thread_serial);
}

static bool is_exposed(const anys_stream *stream) {
    return atomic_load_explicit(&stream->exposed, memory_order_relaxed);
}

static void unspare(anys_roster *roster, anys_stream *stream) {
    TAILQ_REMOVE(spares(roster, stream->priority), stream, among_spare);
    roster->destroyable -= !is_exposed(stream);
}

/* The roster is locked, as for every change of a count to or from zero. */
static void retain_or_revive(anys_roster *roster, anys_stream *stream) {
    if (atomic_load(&stream->refs)) {
        atomic_fetch_add(&stream->refs, 1);
        return;
    }
    unspare(roster, stream);
    stream->id = anys_ids_take(&anys_stream_ids, 1);
    LIST_REMOVE(stream, in_id_bucket);
    LIST_INSERT_HEAD(bucket(roster, stream->id), stream, in_id_bucket);
    atomic_store_explicit(&stream->refs, 1, memory_order_relaxed);
}

static anys_stream *listed_at(void *node) {
    return node ? ANYS_OWNER(*(anys_stream_key **)node, anys_stream, key) : NULL;
}

anys_stream *anys_roster_add(anys_roster *roster, anys_stream *stream) {
    anys_lock_acquire(&roster->lock);
    anys_stream *listed = stream->kind == ANYS_STREAM_WRAPPED
                              ? listed_at(tsearch(&stream->key, &roster->by_handle, by_key))
                              : stream;
    if (listed == stream) {
        LIST_INSERT_HEAD(&roster->all, stream, among_all);
        LIST_INSERT_HEAD(bucket(roster, stream->id), stream, in_id_bucket);
    } else if (listed) {
        retain_or_revive(roster, listed);
    }
    anys_lock_release(&roster->lock);
    return listed;
}

anys_stream *anys_roster_find(anys_roster *roster, anys_stream_key key) {
    anys_lock_acquire(&roster->lock);
    anys_stream *stream = listed_at(tfind(&key, &roster->by_handle, by_key));
    if (stream)
        retain_or_revive(roster, stream);
    anys_lock_release(&roster->lock);
    return stream;
}

bool anys_roster_knows(anys_roster *roster, anys_stream_key key) {
    anys_lock_acquire(&roster->lock);
    bool known = tfind(&key, &roster->by_handle, by_key);
    anys_lock_release(&roster->lock);
    return known;
}

static void copy_label(const anys_stream *stream, char *label) {
    snprintf(label, ANYS_MAX_LABEL_BYTES + 1, "%s", anys_stream_label(stream));
}

anys_stream *anys_roster_borrow(anys_roster *roster, uint64_t id, char *label) {
    anys_lock_acquire(&roster->lock);
    anys_stream *stream = LIST_FIRST(bucket(roster, id));
    while (stream && stream->id != id)
        stream = LIST_NEXT(stream, in_id_bucket);
    if (stream) {
        stream->borrowers++;
        copy_label(stream, label);
    }
    anys_lock_release(&roster->lock);
    return stream;
}

void anys_roster_give_back(anys_stream *stream) {
    if (stream)
        stream->borrowers--;
}

uint64_t anys_roster_name(anys_roster *roster, const anys_stream *stream, char *label) {
    anys_lock_acquire(&roster->lock);
    uint64_t id = stream->id;
    copy_label(stream, label);
    anys_lock_release(&roster->lock);
    return id;
}

static void unlist(anys_stream *stream) {
    LIST_REMOVE(stream, among_all);
    LIST_REMOVE(stream, in_id_bucket);
}

anys_status anys_roster_expose(anys_roster *roster, anys_stream *stream) {
    anys_lock_acquire(&roster->lock);
    bool listed = tsearch(&stream->key, &roster->by_handle, by_key);
    atomic_store(&stream->capturable, true);
    atomic_store(&stream->exposed, listed);
    anys_lock_release(&roster->lock);
    return listed ? ANYS_OK : ANYS_FAIL_NO_MEMORY();
}

/* Called and returns locked. The stream is only borrowed while the driver is asked, so a busy one
 * keeps the id that its waiters know. */
static bool is_free(anys_roster *roster, anys_stream *spare) {
    if (!anys_stream_may_have_work(spare))
        return true;
    uint64_t id = spare->id;
    TAILQ_REMOVE(spares(roster, spare->priority), spare, among_spare);
    TAILQ_INSERT_TAIL(spares(roster, spare->priority), spare, among_spare);
    spare->borrowers++;
    anys_lock_release(&roster->lock);
    bool idle = anys_stream_native_query(spare) == ANYS_OK;
    anys_lock_acquire(&roster->lock);
    spare->borrowers--;
    return idle && spare->id == id;
}

anys_stream *anys_roster_reuse(anys_roster *roster, int32_t priority, char *label) {
    anys_stream *reused = NULL, *first_busy = NULL;
    anys_lock_acquire(&roster->lock);
    for (int tries = 0; !reused && tries < REUSE_TRIES; tries++) {
        anys_stream *spare = TAILQ_FIRST(spares(roster, priority));
        if (!spare || spare == first_busy)
            break;
        reused = is_free(roster, spare) ? spare : NULL;
        first_busy = first_busy ? first_busy : spare;
    }
    bool used = reused && atomic_load_explicit(&reused->touched, memory_order_relaxed);
    if (reused) {
        retain_or_revive(roster, reused);
        reused->label = label;
        atomic_store_explicit(&reused->touched, false, memory_order_relaxed);
    }
    anys_lock_release(&roster->lock);
    if (used)
        anys_awaited_clear(&reused->awaited);
    return reused;
}

/* A user who came and went since the last release may have left one of our threads in it. */
static void let_go(anys_roster *roster, anys_stream *stream) {
    for (uint64_t start = 0;; anys_back_off(start)) {
        anys_lock_acquire(&roster->lock);
        bool unused = !stream->borrowers && anys_lane_idle(&stream->markers);
        if (unused)
            unlist(stream);
        anys_lock_release(&roster->lock);
        if (unused)
            break;
        start = start ? start : anys_now();
    }
    anys_stream_free(stream);
}

void anys_roster_release(anys_roster *roster, anys_stream *stream, uint64_t share) {
    anys_context *home = stream->context->home;
    bool wrapped = stream->kind == ANYS_STREAM_WRAPPED, untidy = false;
    anys_lock_acquire(&roster->lock);
    bool last = atomic_fetch_sub(&stream->refs, share) == share;
    bool announced = last && atomic_load_explicit(&stream->announced, memory_order_relaxed);
    uint64_t id = stream->id;
    if (last)
        anys_stream_clear(stream);
    if (last && wrapped) {
        tdelete(&stream->key, &roster->by_handle, by_key);
    } else if (last) {
        TAILQ_INSERT_TAIL(spares(roster, stream->priority), stream, among_spare);
        roster->destroyable += !is_exposed(stream);
        untidy = roster->destroyable >= roster->trim_at;
    }
    anys_lock_release(&roster->lock);
    if (last && wrapped)
        let_go(roster, stream);
    if (untidy)
        anys_context_tidy_soon(home);
    if (announced)
        ANYS_OBSERVE_DONE(.kind = ANYS_ACTION_STREAM_RELEASE, .device = home->device,
                          .stream_id = id);
}

anys_status anys_roster_visit(anys_roster *roster, anys_status (*visit)(anys_stream *, void *),
                              void *user) {
    anys_status status = ANYS_OK;
    anys_lock_acquire(&roster->lock);
    for (anys_stream *stream = LIST_FIRST(&roster->all); stream && status >= 0;
         stream = LIST_NEXT(stream, among_all)) {
        /* Borrowed first, so that the last user's release either sees that or is seen here. */
        stream->borrowers++;
        if (stream->kind != ANYS_STREAM_WRAPPED || atomic_load(&stream->refs) % ANYS_KEEPER) {
            anys_lock_release(&roster->lock);
            status = visit(stream, user);
            anys_lock_acquire(&roster->lock);
        }
        stream->borrowers--;
    }
    anys_lock_release(&roster->lock);
    return status;
}

static bool is_destroyable(anys_stream *stream) {
    return stream->kind == ANYS_STREAM_OWNED && !atomic_load(&stream->refs) &&
           !is_exposed(stream) && !stream->borrowers && anys_lane_idle(&stream->markers);
}

/* A faulted stream will run nothing more, so it counts as idle. */
static bool is_finished(anys_stream *stream) {
    if (!anys_background_begin())
        return false;
    anys_status status =
        anys_context_alive(stream->context) ? anys_stream_native_query(stream) : ANYS_OK;
    anys_background_end();
    return status == ANYS_OK || status == ANYS_ERROR_DEVICE_FAULT;
}

static void destroy(anys_stream *stream) {
    anys_context *context = stream->context;
    if (anys_background_begin()) {
        if (anys_context_alive(context))
            context->vtable->stream_destroy(context->native, stream->native);
        anys_background_end();
    }
    anys_stream_free(stream);
}

void anys_roster_trim(anys_context *context) {
    anys_roster *roster = &context->roster;
    size_t keep = atomic_load(&context->status) == ANYS_OK ? MAX_DESTROYABLE : 0;
    LIST_HEAD(, anys_stream) finished = LIST_HEAD_INITIALIZER(finished);
    anys_lock_acquire(&roster->lock);
    for (anys_stream *stream = LIST_FIRST(&roster->all), *next;
         stream && roster->destroyable > keep; stream = next) {
        bool doomed = is_destroyable(stream);
        if (doomed) {
            uint64_t id = stream->id;
            stream->borrowers++;
            anys_lock_release(&roster->lock);
            doomed = is_finished(stream);
            anys_lock_acquire(&roster->lock);
            stream->borrowers--;
            doomed = doomed && stream->id == id && is_destroyable(stream);
        }
        next = LIST_NEXT(stream, among_all);
        if (doomed) {
            unspare(roster, stream);
            unlist(stream);
            LIST_INSERT_HEAD(&finished, stream, among_all);
        }
    }
    /* Busy ones remain. Waiting for twice as many keeps the cost of a release constant. */
    roster->trim_at = 2 * anys_max(roster->destroyable, keep);
    anys_lock_release(&roster->lock);

    for (anys_stream *stream = LIST_FIRST(&finished), *next; stream; stream = next) {
        next = LIST_NEXT(stream, among_all);
        destroy(stream);
    }
}

bool anys_roster_has_surplus(anys_roster *roster) {
    anys_lock_acquire(&roster->lock);
    bool surplus = roster->destroyable > MAX_DESTROYABLE;
    anys_lock_release(&roster->lock);
    return surplus;
}
