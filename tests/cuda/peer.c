/* The second process of test_ipc.c. It loads the driver that its argument names, writes the handle
 * of a new event of cuda:0, and then obeys and echoes each letter that it reads. */
#include "peer.h"

#include <anystream/anystream.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define HANG_SECONDS 20
#define OTHERS 16

static anys_device *gpu;
static anys_stream *stream;
static anys_event *shared, *hold;

static void check(anys_status status) {
    if (status == ANYS_OK)
        return;
    fprintf(stderr, "peer: %s: %s\n", anys_status_name(status), anys_last_error());
    _exit(EXIT_FAILURE);
}

static void record_held(anys_event *const *events, size_t count) {
    check(anys_event_create_manual(gpu, ANYS_FOREVER, &hold));
    check(anys_stream_wait_event(stream, hold));
    for (size_t i = 0; i < count; i++)
        check(anys_event_record(events[i], stream));
}

static void obey(char command) {
    if (command == PEER_RECORD_HELD) {
        record_held(&shared, 1);
    } else if (command == PEER_RECORD_OTHERS_HELD) {
        static anys_event *others[OTHERS];
        for (size_t i = 0; i < OTHERS; i++)
            check(anys_event_create(gpu, i % 2 ? ANYS_EVENT_INTERPROCESS : 0, &others[i]));
        record_held(others, OTHERS);
    } else if (command == PEER_OPEN_HOLD) {
        check(anys_event_signal(hold, ANYS_OK));
        anys_event_release(hold);
    } else if (command == PEER_EXPECT_PENDING) {
        check(anys_event_query(shared) == ANYS_PENDING ? ANYS_OK : ANYS_ERROR_NOT_READY);
    } else if (command == PEER_WAIT_ON_STREAM) {
        check(anys_stream_wait_event(stream, shared));
        check(anys_stream_query(stream) == ANYS_PENDING ? ANYS_OK : ANYS_ERROR_NOT_READY);
    } else if (command == PEER_RELEASE) {
        anys_event_release(shared);
    } else if (command == PEER_SYNCHRONIZE) {
        check(anys_device_synchronize(gpu));
    }
}

int main(int argc, char **argv) {
    alarm(HANG_SECONDS);
    if (argc != 2 || !dlopen(argv[1], RTLD_NOW))
        return EXIT_FAILURE;
    char handle[ANYS_IPC_HANDLE_BYTES], command;
    check(anys_device_get("cuda:0", &gpu));
    check(anys_stream_create(gpu, NULL, &stream));
    check(anys_event_create(gpu, ANYS_EVENT_INTERPROCESS, &shared));
    check(anys_event_ipc_handle(shared, handle));
    if (write(STDOUT_FILENO, handle, sizeof handle) != sizeof handle)
        return EXIT_FAILURE;
    while (read(STDIN_FILENO, &command, 1) == 1) {
        obey(command);
        if (write(STDOUT_FILENO, &command, 1) != 1)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
