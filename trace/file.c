#include "trace/file.h"

#include "support/json.h"

#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define CLOSING "]\n"
#define MAX_EVENT_BYTES (512 + ANYS_JSON_GROWTH * ANYS_MAX_NAME_BYTES)

/* By hand, since printf would take most of the writer's time. */
static inline char *put(char *out, const char *text) {
    return mempcpy(out, text, strlen(text));
}

static char *put_number(char *out, uint64_t number) {
    char digits[40], *first = digits + 20;
    for (; number >= 100; number /= 100) {
        unsigned pair = (unsigned)(number % 100);
        *--first = (char)('0' + pair % 10);
        *--first = (char)('0' + pair / 10);
    }
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    memcpy(out, first, 20);
    return out + (digits + 20 - first);
}

static char *put_microseconds(char *out, uint64_t ns) {
    out = put_number(out, ns / 1000);
    char *end = put_number(out, 1000 + ns % 1000);
    *out = '.';
    return end;
}

static char *put_name(char *out, const anys_trace_event *event) {
    out = put(out, "\"name\":\"");
    if (event->words)
        out = put(out, event->words);
    if (event->number)
        out = put_number(put(out, " "), event->number);
    if (event->name_bytes)
        out += anys_json_escape(out, event->name, event->name_bytes);
    return put(out, "\"");
}

static char *put_details(char *out, const anys_trace_event *event) {
    switch (event->phase) {
    case 'M':
        return put(put_name(put(out, ",\"name\":\"thread_name\",\"args\":{"), event), "}");
    case 'C':
        out = put(put_name(put(out, ","), event), ",\"args\":{\"count\":");
        return put(put_number(out, event->amount), "}");
    case 'E':
        return out;
    case 'X':
        out = put(out, ",\"dur\":0");
        break;
    default:
        break;
    }
    out = put_name(put(put(put(out, ",\"cat\":\""), event->category), "\","), event);
    if (event->amount)
        out = put(put_number(put(out, ",\"args\":{\"bytes\":"), event->amount), "}");
    if (event->arrow) {
        out = put_number(put(out, ",\"bind_id\":"), event->arrow);
        out = put(out, event->arrow_ends ? ",\"flow_in\":true" : ",\"flow_out\":true");
    }
    return out;
}

static void add_first_line(anys_trace_file *file) {
    const char *name = program_invocation_short_name;
    char *out = file->buffer;
    out += snprintf(out, MAX_EVENT_BYTES,
                    "[{\"ph\":\"M\",\"pid\":%d,\"tid\":0,\"ts\":0.000,\"name\":\"process_name\","
                    "\"args\":{\"part of\":\"%s\",\"name\":\"",
                    file->process, file->claim.run);
    out += anys_json_escape(out, name, strnlen(name, ANYS_MAX_NAME_BYTES));
    file->used = (size_t)(put(out, "\"}}\n") - file->buffer);
}

void anys_trace_file_start(anys_trace_file *file, int descriptor) {
    file->descriptor = descriptor;
    file->process = getpid();
    file->end = 0;
    file->failure = ANYS_OK;
    file->used = 0;
    if (descriptor >= 0)
        add_first_line(file);
}

void anys_trace_file_add(anys_trace_file *file, const anys_trace_event *event) {
    if (file->used > sizeof file->buffer - MAX_EVENT_BYTES)
        anys_trace_file_flush(file);
    if (!file->end && !file->used)
        add_first_line(file);
    char *out = put(file->buffer + file->used, ",{\"ph\":\"");
    *out++ = event->phase;
    out = put_number(put(out, "\",\"pid\":"), (uint64_t)file->process);
    out = put_number(put(out, ",\"tid\":"), event->lane);
    out = put_microseconds(put(out, ",\"ts\":"), event->ns);
    file->used = (size_t)(put(put_details(out, event), "}\n") - file->buffer);
}

static bool write_at_end(const anys_trace_file *file, const char *text, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t written =
            pwrite(file->descriptor, text + done, bytes - done, file->end + (off_t)done);
        if (written <= 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

static anys_status write_buffer(anys_trace_file *file) {
    if (file->descriptor < 0)
        ANYS_TRY(anys_claim_own(&file->claim, &file->descriptor));
    put(file->buffer + file->used, CLOSING);
    if (write_at_end(file, file->buffer, file->used + strlen(CLOSING))) {
        file->end += (off_t)file->used;
        return ANYS_OK;
    }
    anys_status failure = anys_claim_failure(&file->claim);
    /* The bracket stood there before, so even a full disk has room for it. */
    if (ftruncate(file->descriptor, file->end ? file->end + (off_t)strlen(CLOSING) : 0) == 0 &&
        file->end)
        write_at_end(file, CLOSING, strlen(CLOSING));
    return failure;
}

void anys_trace_file_flush(anys_trace_file *file) {
    if (file->used && !file->failure && (file->failure = write_buffer(file)) < 0)
        memcpy(file->cause, anys_cause(), sizeof file->cause);
    file->used = 0;
}

void anys_trace_file_close(anys_trace_file *file) {
    /* A child that has only just been made still shares the lock, which closing would leave it. */
    if (file->descriptor >= 0 && file->process == getpid())
        flock(file->descriptor, LOCK_UN);
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}
