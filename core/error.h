/* Failures. The function that meets one notes its cause; the public call that returns it adds its
 * own name and device. So a failure that is handled inside never shows in anys_last_error. */
#ifndef ANYS_CORE_ERROR_H
#define ANYS_CORE_ERROR_H

#include "support/macros.h"

#include <anystream/status.h>

#include <stdbool.h>

#define ANYS_CAUSE_BYTES 1024

/* Names a stream in a message: its id, and its label unless that is empty. */
#define ANYS_STREAM_FORMAT "stream %" PRIu64 "%s%s%s"
#define ANYS_STREAM_ARGUMENTS(id, label) (id), *(label) ? " \"" : "", (label), *(label) ? "\"" : ""

/* Notes the cause of this thread's failure. The arguments may include anys_cause(). */
__attribute__((cold, format(printf, 1, 2))) void anys_note_cause(const char *format, ...);
const char *anys_cause(void);

#define ANYS_FAIL(status, ...) (anys_note_cause(__VA_ARGS__), (status))
#define ANYS_FAIL_NO_MEMORY() ANYS_FAIL(ANYS_ERROR_OUT_OF_MEMORY, "the host is out of memory")

#define ANYS_REQUIRE(pointer)                                                      \
    do {                                                                           \
        if (!(pointer))                                                            \
            return ANYS_FAIL(ANYS_ERROR_INVALID_ARGUMENT, "%s is NULL", #pointer); \
    } while (0)

/* Whether another try may go better. */
static inline bool anys_may_pass(anys_status status) {
    return status == ANYS_ERROR_OUT_OF_MEMORY || status == ANYS_ERROR_DRIVER;
}

/* Makes the noted cause the thread's last error. `device` and `stream` may be NULL. */
__attribute__((cold)) void anys_publish_error(const char *call, const anys_device *device,
                                              const anys_stream *stream);

/* The text of an anys_fail with this status, once, if that is the last error; else "". */
const char *anys_take_stated_cause(anys_status status);

/* Adds the last error to the noted cause if a user's function, now failed, set it. */
void anys_note_user_failure(uint64_t errors_before);

static inline anys_status anys_report(anys_status status, const char *call,
                                      const anys_device *device, const anys_stream *stream) {
    if (status < 0)
        anys_publish_error(call, device, stream);
    return status;
}

/* Every public call returns through one of these. */
#define ANYS_REPORT(device, status) anys_report((status), __func__, (device), NULL)
#define ANYS_REPORT_STREAM(stream, status) anys_report((status), __func__, NULL, (stream))

#endif
