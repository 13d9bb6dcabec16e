#include "core/error.h"

#include "core/thread.h"

#include <anystream/device.h>
#include <anystream/stream.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char cause[ANYS_CAUSE_BYTES];
static _Thread_local char last_error[ANYS_CAUSE_BYTES + 2 * ANYS_MAX_LABEL_BYTES];
static _Thread_local anys_status stated; /* by anys_fail, while that is the last error */

void anys_note_cause(const char *format, ...) {
    char text[sizeof cause];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(cause, text, strlen(text) + 1);
}

const char *anys_cause(void) {
    return cause;
}

void anys_publish_error(const char *call, const anys_device *device, const anys_stream *stream) {
    anys_thread_self()->errors++;
    stated = ANYS_OK;
    if (stream) {
        const char *label = anys_stream_label(stream);
        snprintf(last_error, sizeof last_error, "%s on %s, " ANYS_STREAM_FORMAT ": %s", call,
                 anys_device_name(anys_stream_device(stream)),
                 ANYS_STREAM_ARGUMENTS(anys_stream_id(stream), label), cause);
    } else {
        snprintf(last_error, sizeof last_error, "%s%s%s: %s", call, device ? " on " : "",
                 device ? anys_device_name(device) : "", cause);
    }
}

anys_status anys_fail(anys_status status, const char *text) {
    anys_note_cause("%s", text ? text : anys_status_name(status));
    snprintf(last_error, sizeof last_error, "%s", cause);
    anys_thread_self()->errors++;
    return stated = status;
}

const char *anys_take_stated_cause(anys_status status) {
    const char *text = stated == status ? last_error : "";
    stated = ANYS_OK;
    return text;
}

void anys_note_user_failure(uint64_t errors_before) {
    if (anys_thread_self()->errors != errors_before)
        anys_note_cause("%s after: %s", cause, last_error);
}

const char *anys_last_error(void) {
    return last_error;
}

const char *anys_status_name(anys_status status) {
#define NAME(status) \
    case status:     \
        return #status
    switch (status) {
        NAME(ANYS_OK);
        NAME(ANYS_PENDING);
        NAME(ANYS_ERROR_INVALID_ARGUMENT);
        NAME(ANYS_ERROR_NO_DEVICE);
        NAME(ANYS_ERROR_UNSUPPORTED);
        NAME(ANYS_ERROR_OUT_OF_MEMORY);
        NAME(ANYS_ERROR_TIMEOUT);
        NAME(ANYS_ERROR_NOT_READY);
        NAME(ANYS_ERROR_NOT_RECORDED);
        NAME(ANYS_ERROR_TIMING_DISABLED);
        NAME(ANYS_ERROR_DEVICE_MISMATCH);
        NAME(ANYS_ERROR_CAPTURING);
        NAME(ANYS_ERROR_FORKED);
        NAME(ANYS_ERROR_DEVICE_FAULT);
        NAME(ANYS_ERROR_DRIVER);
        NAME(ANYS_ERROR_DEADLOCK);
        NAME(ANYS_ERROR_BAD_MODULE);
        NAME(ANYS_ERROR_NOT_FOUND);
        NAME(ANYS_ERROR_BAD_PLUGIN);
        NAME(ANYS_ERROR_DEVICE_RESET);
        NAME(ANYS_ERROR_NO_WORK);
        NAME(ANYS_ERROR_INTERRUPTED);
        NAME(ANYS_ERROR_ABANDONED);
        NAME(ANYS_ERROR_USER);
        NAME(ANYS_ERROR_IO);
        NAME(ANYS_ERROR_EXPIRED);
    default:
        return "unknown status";
    }
#undef NAME
}
