#include "core/verdict.h"

#include "core/device.h"
#include "core/lent.h"

#include <anystream/stream.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* More than any run has calls. */
#define UNSEALED (UINT64_C(1) << 62)

typedef struct input {
    struct input *next; /* among the followers of its source */
    anys_verdict *owner;
    _Atomic anys_status status;
    char *cause;
} input;

struct anys_verdict {
    input earlier, own;
    /* Every call changes this. In the middle, it shares no cache line with a neighbour on the heap.
     */
    _Atomic uint64_t unfinished;
    anys_refs refs;             /* one is its own, until it is settled */
    _Atomic(input *) followers; /* &settled once it is */
    anys_verdict *next_ready;
    uint32_t era; /* of the first wait for another device upstream; 0 if there is none */
    atomic_bool decided;
    anys_calling calling;
    char label[];
};

static input settled;

static void fail_input(input *in, anys_status status, const char *cause) {
    in->cause = cause ? strdup(cause) : NULL;
    /* Or a loop that waits again after each timeout would never end. */
    atomic_store(&in->status, status == ANYS_ERROR_TIMEOUT ? ANYS_ERROR_EXPIRED : status);
}

static bool has_failed(const anys_verdict *verdict) {
    return atomic_load(&verdict->earlier.status) || atomic_load(&verdict->own.status);
}

static const input *first_failure(const anys_verdict *failed) {
    return atomic_load(&failed->earlier.status) ? &failed->earlier : &failed->own;
}

static void deliver(const anys_verdict *source, input *in) {
    if (!has_failed(source))
        return;
    const input *failure = first_failure(source);
    fail_input(in, atomic_load(&failure->status), failure->cause);
}

static bool is_last(anys_verdict *verdict, uint64_t finished) {
    return atomic_fetch_sub(&verdict->unfinished, finished) == finished;
}

/* A list and not recursion, since one call can settle a chain of any length. */
static void finish(anys_verdict *verdict, uint64_t finished) {
    for (anys_verdict *ready = is_last(verdict, finished) ? verdict : NULL; ready;) {
        anys_verdict *source = ready;
        ready = source->next_ready;
        for (input *in = atomic_exchange(&source->followers, &settled), *next; in; in = next) {
            next = in->next;
            deliver(source, in);
            if (is_last(in->owner, 1)) {
                in->owner->next_ready = ready;
                ready = in->owner;
            }
        }
        anys_verdict_release(source);
    }
}

static void follow(anys_verdict *owner, input *in, anys_verdict *source) {
    in->owner = owner;
    in->next = atomic_load(&source->followers);
    while (in->next != &settled)
        if (atomic_compare_exchange_weak(&source->followers, &in->next, in))
            return;
    deliver(source, in);
    finish(owner, 1);
}

static anys_verdict *create(anys_verdict *earlier, uint64_t own_inputs, const char *label) {
    size_t label_bytes = strlen(label) + 1;
    anys_verdict *verdict = malloc(sizeof *verdict + label_bytes);
    if (!verdict)
        return NULL;
    *verdict = (anys_verdict){
        .refs = 2, .unfinished = own_inputs + (earlier != NULL), .era = earlier ? earlier->era : 0};
    memcpy(verdict->label, label, label_bytes);
    if (earlier)
        follow(verdict, &verdict->earlier, earlier);
    return verdict;
}

static bool is_clean(const anys_verdict *verdict) {
    return atomic_load(&verdict->followers) == &settled && !has_failed(verdict);
}

static uint32_t earlier_era(uint32_t a, uint32_t b) {
    return a && (!b || a < b) ? a : b;
}

anys_verdict *anys_verdict_join(anys_verdict *earlier, anys_verdict *awaited) {
    if (!earlier || earlier == awaited)
        return anys_verdict_retain(awaited);
    uint32_t era = earlier_era(earlier->era, awaited->era);
    if (is_clean(awaited) && era == earlier->era)
        return anys_verdict_retain(earlier);
    anys_verdict *verdict = create(earlier, 1, "");
    if (verdict) {
        verdict->era = era;
        follow(verdict, &verdict->own, awaited);
    }
    return verdict;
}

anys_verdict *anys_verdict_cross(anys_verdict *earlier) {
    if (earlier && earlier->era)
        return anys_verdict_retain(earlier);
    anys_verdict *verdict = create(earlier, 1, "");
    if (verdict) {
        verdict->era = anys_lent_era();
        finish(verdict, 1);
    }
    return verdict;
}

anys_verdict *anys_verdict_undecided(void) {
    return create(NULL, 1, "");
}

bool anys_verdict_decide(anys_verdict *verdict, anys_status outcome) {
    if (atomic_exchange(&verdict->decided, true))
        return false;
    if (outcome < 0)
        fail_input(&verdict->own, outcome, anys_cause());
    finish(verdict, 1);
    return true;
}

anys_verdict *anys_verdict_failure(anys_verdict *earlier, anys_status status) {
    anys_verdict *verdict = create(earlier, 1, "");
    if (verdict)
        anys_verdict_decide(verdict, status);
    return verdict;
}

anys_verdict *anys_verdict_open(anys_verdict *earlier, const anys_stream *stream) {
    anys_verdict *run = create(earlier, UNSEALED, anys_stream_label(stream));
    if (run)
        run->calling = anys_device_calling(anys_stream_device(stream), anys_stream_id(stream));
    return run;
}

void anys_verdict_seal(anys_verdict *run, uint64_t calls) {
    finish(run, UNSEALED - calls);
}

static anys_status status_so_far(const anys_verdict *verdict) {
    if (!has_failed(verdict))
        return verdict->era ? anys_lent_check(verdict->era) : ANYS_OK;
    const input *failure = first_failure(verdict);
    return ANYS_FAIL(atomic_load(&failure->status), "%s",
                     failure->cause ? failure->cause : "earlier work failed");
}

static void blame_call(anys_verdict *run, anys_status result, uint64_t errors_before) {
    anys_note_cause("a host function on %s, " ANYS_STREAM_FORMAT ", returned %" PRId32 " (%s)",
                    run->calling.device->name,
                    ANYS_STREAM_ARGUMENTS(run->calling.stream_id, run->label), result,
                    anys_status_name(result));
    anys_note_user_failure(errors_before);
    /* Failures are negative, whatever the function thought. */
    fail_input(&run->own, result < 0 ? result : ANYS_ERROR_INVALID_ARGUMENT, anys_cause());
}

static void run_call(const anys_host_call *call, anys_status device_status) {
    anys_verdict *run = call->words[0].pointer;
    anys_status (*function)(anys_status, void *) =
        (anys_status(*)(anys_status, void *))call->words[1].function;
    if (device_status < 0 && !has_failed(run))
        fail_input(&run->own, device_status, anys_cause());

    anys_status status =
        anys_report(status_so_far(run), "anys_stream_call", run->calling.device, NULL);
    anys_thread *self = anys_thread_self();
    uint64_t errors = self->errors;
    self->calling = run->calling;
    if (run->calling.barred)
        atomic_fetch_add(&run->calling.barred->calling, 1);
    anys_status result = function(status, call->words[2].pointer);
    if (run->calling.barred)
        atomic_fetch_sub(&run->calling.barred->calling, 1);
    self->calling = (anys_calling){0};

    if (result != ANYS_OK && status == ANYS_OK)
        blame_call(run, result, errors);
    finish(run, 1);
}

anys_host_call anys_verdict_call(anys_verdict *run, anys_status (*call)(anys_status, void *),
                                 void *user) {
    return (anys_host_call){
        .run = run_call,
        .words = {{.pointer = run}, {.function = (void (*)(void))call}, {.pointer = user}}};
}

anys_status anys_verdict_status(anys_verdict *verdict) {
    if (!verdict)
        return ANYS_OK;
    return atomic_load(&verdict->followers) == &settled ? status_so_far(verdict) : ANYS_PENDING;
}

bool anys_verdict_passed(const anys_verdict *verdict) {
    return !verdict || (is_clean(verdict) && !verdict->era);
}

anys_verdict *anys_verdict_retain(anys_verdict *verdict) {
    if (verdict)
        anys_refs_add(&verdict->refs);
    return verdict;
}

void anys_verdict_release(anys_verdict *verdict) {
    if (verdict && anys_refs_drop(&verdict->refs)) {
        free(verdict->earlier.cause);
        free(verdict->own.cause);
        free(verdict);
    }
}
