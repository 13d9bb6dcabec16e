#include "trace/witness.h"

#include "core/stream.h"
#include "trace/file.h"
#include "trace/mark.h"

#include <string.h>
#include <unistd.h>

static _Thread_local uint32_t thread_id;
/* A span ends on the stream's lane only if it began there, though a capture may begin or end in
 * between. */
static _Thread_local bool began_on_stream;

void anys_witness_after_fork(void) {
    thread_id = 0;
}

static anys_note describe(const anys_action *action) {
    uint32_t thread = thread_id;
    if (!thread)
        thread = thread_id = (uint32_t)gettid();
    uint64_t subject = action->other ? action->other_id : action->stream_id;
    return (anys_note){.subject = action->event_id ? action->event_id : subject,
                       .bytes = action->bytes,
                       .device = action->device,
                       .thread = thread,
                       .kind = (uint8_t)action->kind};
}

static bool is_cached(const anys_action *action) {
    return action->flags & ANYS_ACTION_FLAG_CACHED;
}

static bool is_range(uint32_t kind) {
    return kind == ANYS_ACTION_RANGE_BEGIN || kind == ANYS_ACTION_RANGE_END;
}

static anys_mark_kind kind_of_mark(const anys_note *note, const anys_stream *stream) {
    static _Thread_local uint64_t
        called_last; /* the stream, if this thread's last work was a call */
    if (note->after)
        return ANYS_MARK_END;
    bool call = note->kind == ANYS_ACTION_CALL, again = called_last == stream->id;
    if (!is_range(note->kind))
        called_last = call ? stream->id : 0;
    return again && (call || is_range(note->kind)) ? ANYS_MARK_BETWEEN_CALLS : ANYS_MARK_PLAIN;
}

/* Puts the note on the stream's lane, if it belongs there. */
static void mark(anys_note *note, const anys_action *action, anys_stream *stream) {
    if (action->flags & ANYS_ACTION_FLAG_MEASURED ||
        !(stream->device->properties.capabilities & ANYS_CAPABILITY_TIMING))
        return;
    /* A wait that queues nothing must leave an idle stream idle. */
    anys_status status =
        is_cached(action) ? ANYS_OK : anys_mark(stream, kind_of_mark(note, stream), &note->mark);
    /* Captured work does not run now, so it is no loss. */
    note->mark_lost = status < 0 && status != ANYS_ERROR_CAPTURING;
    /* A range's other end may have a mark, and needs its pair. */
    if (status == ANYS_OK || is_range(action->kind))
        note->stream_id = action->stream == stream ? action->stream_id : action->other_id;
}

static void put_beginning(anys_inbox *inbox, anys_note *note, const char *name,
                          const anys_stream *stream) {
    const char *label = note->stream_id ? stream->label : NULL;
    note->name_bytes = name ? (uint16_t)strnlen(name, ANYS_MAX_NAME_BYTES) : 0;
    note->label_bytes = label ? (uint8_t)strlen(label) : 0;
    note->host_ns = anys_now();
    anys_inbox_put(inbox, note, name, label);
}

/* A record's mark goes ahead of it, so that the stream is as idle as ever once it is complete. */
void anys_witness_before(anys_inbox *inbox, const anys_action *action) {
    uint32_t kind = action->kind;
    if (kind == ANYS_ACTION_STREAM_CREATE || kind == ANYS_ACTION_EVENT_CREATE)
        return;
    anys_note note = describe(action);
    if (kind == ANYS_ACTION_STREAM_RELEASE || kind == ANYS_ACTION_EVENT_RELEASE) {
        anys_inbox_put(inbox, &note, NULL, NULL);
        return;
    }
    if (action->other) {
        anys_note record = note;
        record.of_other = true;
        record.device = action->other->device;
        mark(&record, action, action->other);
        put_beginning(inbox, &record, NULL, action->other);
    }
    if (action->stream && kind != ANYS_ACTION_STREAM_SYNCHRONIZE)
        mark(&note, action, action->stream);
    began_on_stream = note.stream_id;
    note.whole = is_cached(action);
    put_beginning(inbox, &note, action->name, action->stream);
}

void anys_witness_after(anys_inbox *inbox, const anys_action *action, anys_status result) {
    uint32_t kind = action->kind;
    if (kind <= ANYS_ACTION_EVENT_RELEASE || kind == ANYS_ACTION_SIGNAL || is_range(kind) ||
        is_cached(action))
        return;
    anys_note note = describe(action);
    note.host_ns = anys_now();
    note.after = true;
    note.failed = result < 0;
    if (action->stream && kind != ANYS_ACTION_STREAM_SYNCHRONIZE && kind != ANYS_ACTION_RECORD &&
        began_on_stream) {
        mark(&note, action, action->stream);
        note.stream_id = action->stream_id;
    }
    anys_inbox_put(inbox, &note, NULL, NULL);
}
