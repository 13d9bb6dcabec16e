#include "core/unfinished.h"

#include "core/recording.h"
#include "core/stream.h"

#include <anystream/trace.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* More would not fit a message. */
#define MAX_CHAIN 8
/* A stream can have any number of waits, and as many watchdogs that expire together. */
#define MESSAGE_EFFORT 256
#define OPEN_CALL " has a host function that has not returned"
#define DRIVER_PATIENCE_NS (100 * ANYS_MILLISECOND)

/* A copy of a wait, since naming its source takes a lock that must not nest in the table's. */
typedef struct wait {
    anys_place source;
    uint64_t event_id;
    bool manual, certain;
} wait;

typedef struct waits {
    uint64_t before; /* only those ahead of this position count */
    wait *items;
    size_t count, room, left_out;
    bool unread; /* there may be others */
    bool later;  /* there are others, behind `before` */
} waits;

static void collect(const anys_awaited_entry *entry, void *user) {
    waits *found = user;
    const anys_recording *recording = entry->recording;
    if (entry->first >= found->before) {
        found->later = true;
        return;
    }
    if (found->count == found->room) {
        found->left_out++;
        return;
    }
    wait *next = &found->items[found->count++];
    *next = (wait){.event_id = entry->event_id};
    if (recording) {
        next->source = anys_recording_place(recording);
        next->manual = !recording->stream_id;
        next->certain = entry->latest < found->before;
    } else if (!entry->event_id) {
        next->source.stream_id = entry->source;
    }
}

/* Labels are the user's text, which must not break a line. */
static void flatten(char *label) {
    for (; *label; label++)
        if ((unsigned char)*label < ' ')
            *label = ' ';
}

/* Returns the stream, borrowed, unless it is gone. */
static anys_stream *borrow(anys_place place, char *label) {
    *label = '\0';
    anys_stream *stream =
        place.context ? anys_roster_borrow(&place.context->home->roster, place.stream_id, label)
                      : NULL;
    flatten(label);
    return stream;
}

static void print_stream(FILE *text, anys_place place) {
    char label[ANYS_MAX_LABEL_BYTES + 1];
    anys_roster_give_back(borrow(place, label));
    if (place.context)
        fprintf(text, "%s ", place.context->device->name);
    fprintf(text, ANYS_STREAM_FORMAT, ANYS_STREAM_ARGUMENTS(place.stream_id, label));
}

static void print_waits(FILE *text, const waits *found) {
    for (size_t i = 0; i < found->count; i++) {
        const wait *one = &found->items[i];
        fprintf(text, "%s %s ", i ? ", and" : "", one->certain ? "waits for" : "may wait for");
        if (one->event_id)
            fprintf(text, "%sevent %" PRIu64 "%s", one->manual ? "manual " : "", one->event_id,
                    one->source.stream_id ? " on " : "");
        if (one->source.stream_id)
            print_stream(text, one->source);
    }
    if (found->unread)
        fputs(", and perhaps more", text);
    else if (found->left_out)
        fprintf(text, ", and %zu more", found->left_out);
}

/* For a stream with no pending wait, whose verdict can then rest only on its own calls. */
static bool has_open_call(anys_stream *stream) {
    return anys_stream_verdict_pending(stream);
}

/* Breadth first, each stream once. */
static void print_chain(FILE *text, anys_place start) {
    anys_place chain[MAX_CHAIN] = {start};
    for (size_t next = 0, length = 1; next < length; next++) {
        char label[ANYS_MAX_LABEL_BYTES + 1];
        wait items[MAX_CHAIN];
        waits found = {chain[next].position, items, .room = MAX_CHAIN};
        anys_stream *stream = borrow(chain[next], label);
        if (stream)
            found.unread = !anys_awaited_visit(&stream->awaited, MESSAGE_EFFORT, collect, &found);
        bool calling =
            stream && !found.count && !found.unread && !found.later && has_open_call(stream);
        anys_roster_give_back(stream);
        if (!found.count && !calling)
            continue;
        fputs("; ", text);
        print_stream(text, chain[next]);
        if (calling)
            fputs(OPEN_CALL, text);
        print_waits(text, &found);
        for (const wait *one = items; one < items + found.count && length < MAX_CHAIN; one++) {
            size_t known = 0;
            while (known < length && chain[known].stream_id != one->source.stream_id)
                known++;
            if (known == length && one->source.stream_id)
                chain[length++] = one->source;
        }
    }
}

static void note(anys_place place, bool name_stream) {
    if (!place.stream_id)
        return;
    /* Queries of failed recordings note causes of their own. */
    char before[ANYS_CAUSE_BYTES], after[ANYS_CAUSE_BYTES] = "", label[ANYS_MAX_LABEL_BYTES + 1];
    memcpy(before, anys_cause(), sizeof before);
    FILE *text = fmemopen(after, sizeof after - 1, "w");
    if (!text)
        return;
    setbuf(text, NULL);
    if (name_stream) {
        anys_roster_give_back(borrow(place, label));
        fprintf(text, "on " ANYS_STREAM_FORMAT ", ", ANYS_STREAM_ARGUMENTS(place.stream_id, label));
    }
    fputs(before, text);
    print_chain(text, place);
    (void)fclose(text);
    anys_note_cause("%s", after);
}

void anys_note_waits(anys_place place) {
    note(place, false);
}

void anys_note_stream_and_waits(anys_place place) {
    note(place, true);
}

typedef struct dump {
    FILE *text;
    bool driver_stuck; /* on the device being listed */
} dump;

static anys_status ask(dump *out, anys_stream *stream) {
    if (!anys_stream_may_have_work(stream))
        return ANYS_OK;
    anys_status status =
        out->driver_stuck ? ANYS_ERROR_TIMEOUT : anys_stream_probe(stream, DRIVER_PATIENCE_NS);
    out->driver_stuck = status == ANYS_ERROR_TIMEOUT;
    return status;
}

static anys_status print_line(anys_stream *stream, void *user) {
    dump *out = user;
    wait items[8 * MAX_CHAIN];
    waits found = {UINT64_MAX, items, .room = ANYS_COUNT(items)};
    found.unread = !anys_awaited_visit(&stream->awaited, UINT32_MAX, collect, &found);
    bool waiting = false;
    for (size_t i = 0; i < found.count; i++)
        waiting |= items[i].certain;
    anys_status status = waiting ? ANYS_PENDING : ask(out, stream);
    if (status == ANYS_OK || status == ANYS_ERROR_OUT_OF_MEMORY)
        return status;

    char label[ANYS_MAX_LABEL_BYTES + 1];
    uint64_t id = anys_roster_name(&stream->context->home->roster, stream, label);
    flatten(label);
    fprintf(out->text, "%s " ANYS_STREAM_FORMAT, stream->device->name,
            ANYS_STREAM_ARGUMENTS(id, label));
    if (status < 0)
        fprintf(out->text, " cannot be asked (%s)",
                status == ANYS_ERROR_TIMEOUT ? "the driver does not answer" : anys_cause());
    else if (!found.count && !found.unread && has_open_call(stream))
        fputs(OPEN_CALL, out->text);
    else if (!found.count)
        fputs(found.unread ? " is running work of its own, or waits for a pinned event"
                           : " is running work of its own",
              out->text);
    if (found.count)
        print_waits(out->text, &found);
    fputc('\n', out->text);
    return ANYS_OK;
}

static anys_status print_backend(FILE *text, const anys_backend *backend) {
    if (atomic_load(&backend->status) != ANYS_OK)
        return ANYS_OK;
    for (uint32_t i = 0; i < backend->driver.device_count; i++) {
        anys_context *context = atomic_load(&backend->devices[i].context);
        if (context && (anys_backend_barred(backend) || anys_context_alive(context)))
            ANYS_TRY(anys_roster_visit(&context->roster, print_line, &(dump){text}));
    }
    return ANYS_OK;
}

static anys_status dump_unfinished(char **text) {
    ANYS_REQUIRE(text);
    char *made = NULL;
    size_t bytes;
    FILE *out = open_memstream(&made, &bytes);
    if (!out)
        return ANYS_FAIL_NO_MEMORY();
    uint32_t count;
    anys_backend *backends;
    anys_status status = anys_backends(&backends, &count);
    for (uint32_t i = 0; i < count && status == ANYS_OK; i++)
        status = print_backend(out, &backends[i]);
    bool whole = !ferror(out);
    if (fclose(out) != 0 || !whole || !made)
        status = ANYS_FAIL_NO_MEMORY();
    if (status < 0)
        free(made);
    else
        *text = made;
    return status;
}

anys_status anys_dump_unfinished(char **text) {
    return ANYS_REPORT(NULL, dump_unfinished(text));
}
