/* Observers, traces and dumps that come and go while the other threads work. */
#define TOPIC "soak"
#include "tests/soak/soak.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct lookout {
    pthread_t owner;
    size_t begun, ended, ranges; /* by its owner */
    atomic_bool detached, ran_late;
} lookout;

static bool is_owners(lookout *watching) {
    if (atomic_load_explicit(&watching->detached, memory_order_relaxed))
        watching->ran_late = true;
    return pthread_equal(watching->owner, pthread_self());
}

static void note_before(const anys_action *action, void *user) {
    lookout *watching = user;
    if (is_owners(watching)) {
        watching->begun++;
        watching->ranges += action->kind == ANYS_ACTION_RANGE_BEGIN;
    }
}

/* Its query takes the thread's hazard slot in the middle of another call. */
static void note_after(const anys_action *action, anys_status result, void *user) {
    lookout *watching = user;
    if (action->event)
        anys_event_query(action->event);
    if (is_owners(watching))
        watching->ended++;
}

static void relay_in_range(worker *self) {
    anys_stream *stream = any_stream(self);
    EXPECT_OK(anys_stream_range_begin(stream, "relay"));
    relay_words(self);
    EXPECT_OK(anys_stream_range_end(stream));
}

/* Other threads may have taken all the places for observers, or the one trace. */
static bool was_free(anys_status status) {
    if (status != ANYS_ERROR_INVALID_ARGUMENT)
        EXPECT_OK(status);
    return status == ANYS_OK;
}

void observe_relay(worker *self) {
    lookout *watching = new_scratch(sizeof *watching);
    watching->owner = pthread_self();
    anys_observer observer = {sizeof observer, note_before, note_after, watching};
    uint64_t id;
    if (!was_free(anys_observer_attach(&observer, &id)))
        return;
    relay_in_range(self);
    EXPECT_OK(anys_observer_detach(id));
    watching->detached = true;
    EXPECT_EQUAL(watching->ranges, 1);
    EXPECT_EQUAL(watching->ended, watching->begun);
    relay_words(self);
    EXPECT(!watching->ran_late);
}

/* A loaded machine can keep the writer from its work for the second that it is given. */
static bool was_written(anys_status status) {
    if (status != ANYS_ERROR_TIMEOUT)
        EXPECT_OK(status);
    return status == ANYS_OK;
}

void trace_relay(worker *self) {
    char path[] = P_tmpdir "/anystream-soak-XXXXXX";
    int file = mkstemp(path);
    EXPECT(file >= 0);
    anys_status started = anys_trace_start(path);
    unlink(path);
    relay_in_range(self);
    if (!was_free(started)) {
        was_written(anys_trace_flush());
    } else if (was_written(anys_trace_stop())) {
        struct stat written;
        EXPECT(fstat(file, &written) == 0 && written.st_size > 0);
    }
    close(file);
}

void dump_held_stream(worker *self) {
    char label[64], *text;
    snprintf(label, sizeof label, "held by %p", (void *)self);
    anys_stream *stream = new_stream_with(self->shared->cpu, label, 0);
    gate *closed = close_gate(stream);
    EXPECT_OK(anys_dump_unfinished(&text));
    open_gate(closed);
    EXPECT_WORDS(text, label);
    free(text);
    release_now(stream);
}
