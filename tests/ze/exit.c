/* Leaves the process with a stream behind a host function and a wait for the CPU. No list may stay
 * waiting, and no later wait may hang or claim success. */
#include "backends/ze/api.h"

#include <anystream/anystream.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static anys_stream *stream;
static void *list;

static anys_status never_return(anys_status status, void *user) {
    for (;;)
        pause();
    return status;
}

/* Runs after the plugin's handler, as a driver's shutdown does. */
static void shut_down(void) {
    bool drained = list && zeCommandListHostSynchronize(list, UINT64_MAX) == ZE_RESULT_SUCCESS;
    bool honest =
        drained && anys_stream_synchronize(stream) < 0 && strstr(anys_last_error(), "is exiting");
    if (!honest) {
        fprintf(stderr, "the last error is: %s\n", anys_last_error());
        _exit(EXIT_FAILURE);
    }
}

int main(void) {
    anys_device *device, *cpu;
    anys_stream *stuck;
    atexit(shut_down);
    return anys_device_get("ze", &device) || anys_stream_create(device, NULL, &stream) ||
           anys_stream_native(stream, &list) || anys_stream_call(stream, never_return, NULL) ||
           anys_stream_call(stream, never_return, NULL) || anys_device_get("cpu", &cpu) ||
           anys_stream_create(cpu, NULL, &stuck) || anys_stream_call(stuck, never_return, NULL) ||
           anys_stream_wait_stream(stream, stuck);
}
