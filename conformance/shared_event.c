#include "conformance/shared_event.h"

#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROLE_TIMEOUT_NS (60 * ANYS_SECOND)

ipc_handle export_event(anys_event *event) {
    ipc_handle handle;
    EXPECT_OK(anys_event_ipc_handle(event, handle.bytes));
    return handle;
}

anys_event *opened_event(anys_device *device, const ipc_handle *handle) {
    anys_event *event;
    EXPECT_OK(anys_event_ipc_open(device, handle, sizeof *handle, 0, &event));
    return own_event(event);
}

void expect_refused(anys_device *device, const ipc_handle *handle, anys_status expected,
                    const char *words) {
    anys_event *event = NULL;
    EXPECT_ERROR(anys_event_ipc_open(device, handle, sizeof *handle, 0, &event), expected, words);
    EXPECT(!event);
}

struct partner {
    int socket;    /* the role's standard input */
    pid_t process; /* 0 once it is gone */
};

static int reap(partner *other) {
    int status = -1;
    waitpid(other->process, &status, 0);
    other->process = 0;
    return status;
}

void kill_partner(partner *other) {
    if (other->process) {
        kill(other->process, SIGKILL);
        reap(other);
    }
}

static void dismiss(void *object) {
    partner *other = object;
    kill_partner(other);
    close(other->socket);
}

/* It then fails its role, and opens its own gates. */
static void hang_up(void *other) {
    shutdown(((partner *)other)->socket, SHUT_RDWR);
}

partner *start_partner(anys_device *device, const char *role) {
    const char *program = trial_settings()->partner;
    if (!program)
        trial_skip("no program was given to be the second process");
    partner *other = new_scratch(sizeof *other);
    int ends[2];
    EXPECT(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0);
    other->socket = ends[0];
    const char *arguments[] = {program, anys_device_name(device), role, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    int error = posix_spawn(&other->process, program, &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    trial_defer(TRIAL_RELEASE, dismiss, other);
    trial_defer(TRIAL_UNBLOCK, hang_up, other);
    if (error)
        trial_fail(HERE, "cannot start %s: %s", program, strerror(error));
    return other;
}

partner *own_starter(void) {
    static partner starter = {STDIN_FILENO};
    return &starter;
}

void finish_partner(partner *other) {
    EXPECT_EQUAL(reap(other), 0);
}

static void transmit(partner *other, const void *message, size_t bytes) {
    EXPECT_EQUAL(send(other->socket, message, bytes, MSG_NOSIGNAL), bytes);
}

static void receive(partner *other, void *message, size_t bytes) {
    AWAIT(poll(&(struct pollfd){other->socket, POLLIN}, 1, 10) == 1);
    if (recv(other->socket, message, bytes, 0) != (ssize_t)bytes)
        trial_fail(HERE, "the other process has failed; it gives the reason on standard error");
}

void send_event(partner *other, anys_event *event) {
    ipc_handle handle = export_event(event);
    transmit(other, &handle, sizeof handle);
}

ipc_handle receive_handle(partner *other) {
    ipc_handle handle;
    receive(other, &handle, sizeof handle);
    return handle;
}

anys_event *receive_event(partner *other, anys_device *device) {
    ipc_handle handle = receive_handle(other);
    return opened_event(device, &handle);
}

void meet(partner *other) {
    char token = 0;
    transmit(other, &token, sizeof token);
    receive(other, &token, sizeof token);
}

int conformance_partner(int argc, char **argv) {
    const conformance_case *role = partner_roles;
    while (argc == 3 && role->name && strcmp(role->name, argv[2]) != 0)
        role++;
    if (argc != 3 || !role->name) {
        fprintf(stderr, "%s is only for the conformance cases to start\n", argv[0]);
        return EXIT_FAILURE;
    }
    anys_device *device;
    if (anys_device_get(argv[1], &device) != ANYS_OK) {
        fprintf(stderr, "%s\n", anys_last_error());
        return EXIT_FAILURE;
    }
    conformance_settings settings = {.timeout_ns = ROLE_TIMEOUT_NS};
    conformance_result result = conformance_run(role, device, &settings);
    if (result.outcome == CONFORMANCE_PASSED)
        return EXIT_SUCCESS;
    fprintf(stderr, "the second process, as %s: %s\n", role->name, result.reason);
    return EXIT_FAILURE;
}
