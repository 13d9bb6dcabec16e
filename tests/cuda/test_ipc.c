/* An event that a second process exports. */
#include "tests/cuda/peer.h"
#include "tests/cuda/rig.h"

#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t peer;
static int channel;
static char handle[ANYS_IPC_HANDLE_BYTES];
static anys_event *opened;
static anys_stream *stream;

static void start_peer(void) {
    int ends[2];
    cr_assert(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    char *arguments[] = {"peer", strdup(chosen_driver()), NULL};
    cr_assert(posix_spawn(&peer, beside_executable("peer"), &actions, NULL, arguments, environ) ==
              0);
    free(arguments[1]);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    channel = ends[0];
}

static void prepare(void) {
    start_peer();
    open_gpu();
    cr_assert(recv(channel, handle, sizeof handle, MSG_WAITALL) == sizeof handle);
    OK(anys_event_ipc_open(gpu, handle, sizeof handle, 0, &opened));
    stream = new_stream(gpu);
}

TestSuite(ipc, .init = prepare);

static void tell(char command) {
    char echo;
    cr_assert(send(channel, &command, 1, MSG_NOSIGNAL) == 1 && recv(channel, &echo, 1, 0) == 1,
              "the peer failed at '%c'", command);
}

static void expect_peer_to_end(int expected) {
    int status;
    close(channel);
    cr_assert(waitpid(peer, &status, 0) == peer);
    cr_assert(status == expected, "the peer's wait status is %#x", (unsigned)status);
}

/* The importer lets go first, as cuda.h asks. */
static void part(void) {
    anys_event_release(opened);
    OK(anys_device_synchronize(gpu));
    expect_peer_to_end(0);
}

Test(ipc, every_kind_of_waiter_follows_the_exporters_records) {
    anys_stream *on_cpu = new_cpu_stream();
    for (int round = 0; round < 3; round++) {
        notice told = {0};
        OK(anys_event_query(opened));
        tell(PEER_RECORD_HELD);
        OK(anys_stream_wait_event(stream, opened));
        OK(anys_stream_wait_event(on_cpu, opened));
        OK(anys_event_notify(opened, take_notice, &told));
        GIVES(ANYS_ERROR_TIMEOUT, anys_event_synchronize_for(opened, 5 * ANYS_MILLISECOND));
        GIVES(ANYS_PENDING, anys_stream_query(stream));
        GIVES(ANYS_PENDING, anys_stream_query(on_cpu));
        cr_assert_eq(told.runs, 0);
        tell(PEER_OPEN_HOLD);
        OK(anys_stream_synchronize_for(stream, LONG_TIMEOUT));
        OK(anys_stream_synchronize_for(on_cpu, LONG_TIMEOUT));
        expect_notice(&told, ANYS_OK);
    }
    anys_stream_release(on_cpu);
    part();
}

Test(ipc, the_exporter_can_wait_for_the_importers_record) {
    gate *closed = hold(native_of(stream));
    OK(anys_event_record(opened, stream));
    tell(PEER_EXPECT_PENDING);
    tell(PEER_WAIT_ON_STREAM);
    open_gate(closed);
    tell(PEER_SYNCHRONIZE);
    OK(anys_event_synchronize(opened));
    part();
}

Test(ipc, a_stream_wait_ignores_later_records) {
    anys_stream *recorder = new_stream(gpu);
    tell(PEER_RECORD_HELD);
    OK(anys_stream_wait_event(stream, opened));
    gate *closed = hold(native_of(recorder));
    OK(anys_event_record(opened, recorder));
    tell(PEER_OPEN_HOLD);
    OK(anys_stream_synchronize_for(stream, LONG_TIMEOUT));
    GIVES(ANYS_PENDING, anys_event_query(opened));
    open_gate(closed);
    anys_stream_release(recorder);
    part();
}

static void expect_stale_handle_and_working_device(void) {
    anys_event_release(opened);
    OK(anys_device_synchronize(gpu));
    GIVES(ANYS_ERROR_NOT_FOUND, anys_event_ipc_open(gpu, handle, sizeof handle, 0, &opened));
    exercise(gpu, NULL);
}

static void *wait_until_complete(void *unused) {
    OK(anys_event_synchronize_for(opened, LONG_TIMEOUT));
    return NULL;
}

Test(ipc, a_record_still_completes_after_the_exporter_releases_the_event) {
    tell(PEER_RECORD_HELD);
    pthread_t waiter = start_thread(wait_until_complete, NULL);
    tell(PEER_RELEASE);
    GIVES(ANYS_ERROR_TIMEOUT, anys_event_synchronize_for(opened, 20 * ANYS_MILLISECOND));
    tell(PEER_OPEN_HOLD);
    tell(PEER_SYNCHRONIZE);
    join_thread(waiter);
    OK(anys_event_query(opened));
    expect_stale_handle_and_working_device();
    expect_peer_to_end(0);
}

static void *wait_in_vain(void *unused) {
    GIVES(ANYS_ERROR_TIMEOUT, anys_event_synchronize_for(opened, 500 * ANYS_MILLISECOND));
    return NULL;
}

Test(ipc, a_released_event_is_not_recycled_for_the_exporters_next_ones) {
    tell(PEER_RECORD_HELD);
    tell(PEER_OPEN_HOLD);
    tell(PEER_RELEASE);
    tell(PEER_SYNCHRONIZE);
    tell(PEER_RECORD_OTHERS_HELD);
    OK(anys_event_query(opened));
    tell(PEER_OPEN_HOLD);
    tell(PEER_SYNCHRONIZE);
    part();
}

Test(ipc, another_gpu_refuses_the_handle_whether_or_not_it_is_open_here) {
    anys_device *other = second_gpu();
    for (int round = 0; round < 2; round++) {
        GIVES(ANYS_ERROR_DEVICE_MISMATCH,
              anys_event_ipc_open(other, handle, sizeof handle, 0, &opened));
        ERROR_SAYS("another UUID");
        anys_event_release(opened);
        opened = NULL;
        OK(anys_device_synchronize(gpu));
    }
    part();
}

Test(ipc, timed_waits_end_if_the_exporter_dies_before_its_record_is_reached) {
    notice watchdog = {0};
    tell(PEER_RECORD_HELD);
    OK(anys_event_notify_within(opened, 500 * ANYS_MILLISECOND, take_notice, &watchdog));
    pthread_t waiter = start_thread(wait_in_vain, NULL);
    cr_assert(kill(peer, SIGKILL) == 0);
    expect_peer_to_end(SIGKILL);
    join_thread(waiter);
    expect_notice(&watchdog, ANYS_ERROR_TIMEOUT);
    GIVES(ANYS_ERROR_TIMEOUT, anys_event_synchronize_for(opened, ANYS_MILLISECOND));
    expect_stale_handle_and_working_device();
}
