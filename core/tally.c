#include "core/tally.h"

#include "core/stream.h"

#include <stdlib.h>

/* A place in `ended` holds the highest of its tickets that has ended, above its negated outcome. */
#define OUTCOME_BITS 16
#define MAX_OUTCOME ((1 << OUTCOME_BITS) - 1)
#define LATEST UINT64_MAX

typedef struct tally {
    anys_share *share;
    uint64_t ticket;
} tally;

static anys_status query(void *context, void *event) {
    const tally *asked = event;
    const anys_share_page *page = asked->share->page;
    uint64_t ticket = asked->ticket == LATEST ? atomic_load(&page->recorded) : asked->ticket;
    const _Atomic uint64_t *place = &page->ended[ticket % ANYS_SHARE_RING];
    /* Before the second look, since a recorder may end its record and then exit. */
    bool abandoned = atomic_load(place) >> OUTCOME_BITS < ticket &&
                     !anys_share_has_recorder(asked->share, ticket);
    uint64_t ended = atomic_load(place);
    if (ended >> OUTCOME_BITS < ticket)
        return abandoned ? ANYS_FAIL(ANYS_ERROR_ABANDONED,
                                     "the process that recorded the event has ended")
                         : ANYS_PENDING;
    anys_status outcome = -(anys_status)(ended & MAX_OUTCOME);
    if (outcome == ANYS_OK || !ticket)
        return ANYS_OK;
    /* A query's own fault would be taken for this device's. */
    return ANYS_FAIL(outcome == ANYS_ERROR_DEVICE_FAULT ? ANYS_ERROR_DRIVER : outcome,
                     "the stream that recorded the shared event has failed with %s",
                     anys_status_name(outcome));
}

static void destroy(void *context, void *event) {
    anys_share_release(((tally *)event)->share);
}

static const anys_backend_vtable vtable = {
    .event_size = sizeof(tally), .event_destroy = destroy, .event_query = query};

static anys_status create(anys_context *context, anys_share *share, uint64_t ticket,
                          anys_recording **recording) {
    *recording = anys_recording_allocate(&context->pools[0], ANYS_RECORDING_LOCAL);
    if (!*recording)
        return ANYS_FAIL_NO_MEMORY();
    *(tally *)(*recording)->native = (tally){anys_share_retain(share), ticket};
    return ANYS_OK;
}

anys_status anys_tally_follow(anys_context *home, anys_share *share, anys_recording **recording) {
    anys_context *context;
    ANYS_TRY(anys_context_foreign(home, &vtable, NULL, &context));
    return create(context, share, LATEST, recording);
}

bool anys_is_tally(const anys_recording *recording) {
    return anys_recording_context(recording)->vtable == &vtable;
}

anys_status anys_tally_freeze(anys_recording *following, anys_recording **frozen) {
    anys_share *share = ((tally *)following->native)->share;
    return create(anys_recording_context(following), share, atomic_load(&share->page->recorded),
                  frozen);
}

typedef struct pending_record {
    anys_share *share;
    _Atomic uint64_t ticket; /* 0 until the call is safely queued */
} pending_record;

static anys_status end_record(anys_status status, void *user) {
    pending_record *record = user;
    for (uint64_t start = anys_now(); !atomic_load(&record->ticket);)
        anys_back_off(start);
    uint64_t outcome = (uint64_t) - (status < -MAX_OUTCOME ? ANYS_ERROR_DRIVER : status);
    uint64_t mine = atomic_load(&record->ticket) << OUTCOME_BITS | outcome;
    _Atomic uint64_t *ended =
        &record->share->page->ended[atomic_load(&record->ticket) % ANYS_SHARE_RING];
    for (uint64_t seen = atomic_load(ended);
         seen < mine && !atomic_compare_exchange_weak(ended, &seen, mine);)
        continue;
    anys_share_release(record->share);
    free(record);
    return ANYS_OK;
}

anys_status anys_tally_record(anys_share *share, anys_stream *stream) {
    pending_record *record = malloc(sizeof *record);
    if (!record)
        return ANYS_FAIL_NO_MEMORY();
    *record = (pending_record){anys_share_retain(share)};
    anys_status status = anys_stream_queue_call(stream, end_record, record);
    if (status < 0) {
        anys_share_release(share);
        free(record);
        return status;
    }
    atomic_store(&record->ticket, anys_share_take_ticket(share));
    return ANYS_OK;
}
