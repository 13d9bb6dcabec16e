/* What a forked child can and cannot use. */
#include "tests/core/fixture.h"
#include "tests/support/asleep.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void set_up(void) {
    if (strstr(SANITIZERS, "thread"))
        cr_skip_test("TSan allows no thread after a fork");
}

TestSuite(fork, .init = set_up, .fini = remove_plugins);

/* A child cannot talk to Criterion. */
#define child_assert(condition) child_check(condition, #condition)
static void child_check(bool holds, const char *condition) {
    if (!holds) {
        fprintf(stderr, "in the child, not so: %s (%s)\n", condition, anys_last_error());
        _exit(EXIT_FAILURE);
    }
}

static void in_child_at_once(void (*body)(void)) {
    pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_NS / ANYS_SECOND);
        body();
        _exit(EXIT_SUCCESS);
    }
    int status;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert_eq(status, 0, "the child ended with wait status %#x", (unsigned)status);
}

static void in_child(void (*body)(void)) {
    await_others_asleep();
    in_child_at_once(body);
}

static anys_device *cpu;
static anys_stream *inherited_stream;
static anys_event *inherited_event;
static atomic_int parents_calls;

static void use_the_cpu(void) {
    static atomic_int calls;
    anys_stream *stream, *default_stream;
    anys_event *event;
    void *memory;
    child_assert(anys_stream_create(cpu, NULL, &stream) == ANYS_OK);
    child_assert(anys_stream_current(cpu, &default_stream) == ANYS_OK);
    child_assert(anys_stream_query(default_stream) == ANYS_OK);
    child_assert(anys_memory_allocate(cpu, ANYS_MEMORY_DEVICE, 64, &memory) == ANYS_OK);
    child_assert(anys_event_create(cpu, 0, &event) == ANYS_OK);
    child_assert(anys_stream_call(stream, count_call, &calls) == ANYS_OK);
    child_assert(anys_event_record(event, stream) == ANYS_OK);
    child_assert(anys_stream_wait_event(default_stream, event) == ANYS_OK);
    child_assert(anys_stream_call(default_stream, count_call, &calls) == ANYS_OK);
    child_assert(anys_memory_free(cpu, memory) == ANYS_OK);
    child_assert(anys_device_synchronize(cpu) == ANYS_OK);
    child_assert(calls == 2);
    anys_event_release(event);
    anys_stream_release(stream);
    anys_stream_release(default_stream);
}

static void meet_inherited_objects(void) {
    anys_stream *own_stream;
    child_assert(anys_stream_create(cpu, NULL, &own_stream) == ANYS_OK);
    const anys_status outcomes[] = {
        anys_stream_query(inherited_stream),
        anys_stream_synchronize(inherited_stream),
        anys_stream_call(inherited_stream, count_call, &parents_calls),
        anys_stream_wait_stream(own_stream, inherited_stream),
        anys_stream_wait_event(own_stream, inherited_event),
        anys_event_query(inherited_event),
        anys_event_synchronize(inherited_event),
        anys_event_record(inherited_event, own_stream),
    };
    for (size_t i = 0; i < ANYS_COUNT(outcomes); i++)
        child_assert(outcomes[i] == ANYS_ERROR_FORKED);
    anys_event_release(inherited_event);
    anys_stream_release(inherited_stream);
    use_the_cpu();
    child_assert(parents_calls == 0);
}

Test(fork, the_child_starts_afresh_and_the_parent_goes_on) {
    cpu = device_named("cpu");
    assert_ok(anys_stream_current(cpu, &inherited_stream));
    assert_ok(anys_stream_enter(inherited_stream));
    gate blocker;
    gate_block(&blocker, inherited_stream);
    assert_ok(anys_stream_call(inherited_stream, count_call, &parents_calls));
    inherited_event = recorded_event(inherited_stream, 0);

    in_child(meet_inherited_objects);

    gate_open(&blocker, ANYS_OK);
    assert_ok(anys_event_synchronize(inherited_event));
    cr_assert_eq(parents_calls, 1);
    assert_ok(anys_stream_leave(inherited_stream));
}

static void meet_complete_event(void) {
    child_assert(anys_event_query(inherited_event) == ANYS_ERROR_FORKED);
    child_assert(anys_event_synchronize(inherited_event) == ANYS_ERROR_FORKED);
}

Test(fork, an_event_seen_complete_is_inherited_too) {
    inherited_stream = new_stream(device_named("cpu"));
    inherited_event = recorded_event(inherited_stream, 0);
    assert_ok(anys_event_synchronize(inherited_event));
    in_child(meet_complete_event);
}

static anys_event *inherited_manual;
static anys_port *inherited_port;

static void watch_and_hold(void) {
    static atomic_int notices;
    anys_stream *stream;
    anys_event *manual;
    child_assert(anys_stream_create(cpu, NULL, &stream) == ANYS_OK);
    child_assert(anys_event_create_manual(cpu, ANYS_MILLISECOND, &manual) == ANYS_OK);
    child_assert(anys_event_notify(manual, count_notice, &notices) == ANYS_OK);
    child_assert(anys_stream_wait_event(stream, manual) == ANYS_OK);
    child_assert(anys_stream_synchronize(stream) == ANYS_ERROR_EXPIRED);
    while (!notices)
        nap(ANYS_MILLISECOND / 10);
}

static void meet_inherited_watches(void) {
    anys_status outcome;
    anys_port *own_port;
    anys_event *own_event;
    child_assert(anys_event_create(cpu, 0, &own_event) == ANYS_OK);
    child_assert(anys_port_create(&own_port) == ANYS_OK);
    const anys_status outcomes[] = {
        anys_event_signal(inherited_manual, ANYS_OK),
        anys_event_notify(inherited_event, count_notice, &parents_calls),
        anys_event_wait_any(&inherited_event, 1, 0, &(size_t){0}, &outcome),
        anys_event_wait_all(&inherited_manual, 1, 0),
        anys_port_watch(own_port, inherited_event, 0, NULL),
        anys_port_watch(inherited_port, own_event, 0, NULL),
        anys_port_take(inherited_port, &outcome, &(void *){0}),
    };
    for (size_t i = 0; i < ANYS_COUNT(outcomes); i++)
        child_assert(outcomes[i] == ANYS_ERROR_FORKED);
    anys_event_release(inherited_manual);
    anys_port_release(inherited_port);
    watch_and_hold();
    use_the_cpu();
    child_assert(parents_calls == 0);
}

Test(fork, watches_and_holds_stay_with_the_parent) {
    cpu = device_named("cpu");
    inherited_stream = new_stream(cpu);
    inherited_manual = manual_event(cpu, PATIENCE_NS);
    assert_ok(anys_stream_wait_event(inherited_stream, inherited_manual));
    inherited_event = recorded_event(inherited_stream, 0);
    assert_ok(anys_event_notify(inherited_event, count_notice, &parents_calls));
    assert_ok(anys_event_notify_within(inherited_event, PATIENCE_NS, count_notice, &parents_calls));
    assert_ok(anys_port_create(&inherited_port));
    assert_ok(anys_port_watch(inherited_port, inherited_event, ANYS_FOREVER, NULL));

    in_child(meet_inherited_watches);

    anys_status outcome;
    assert_ok(anys_event_signal(inherited_manual, ANYS_OK));
    assert_eventually(parents_calls == 2);
    assert_eventually(anys_port_take(inherited_port, &outcome, &(void *){0}) == ANYS_OK);
    assert_ok(outcome);
}

static char inherited_handle[ANYS_IPC_HANDLE_BYTES];

static void open_the_parents_event(void) {
    anys_event *opened;
    child_assert(anys_event_query(inherited_event) == ANYS_ERROR_FORKED);
    child_assert(anys_event_ipc_open(cpu, inherited_handle, sizeof inherited_handle, 0, &opened) ==
                 ANYS_OK);
    child_assert(anys_event_query(opened) == ANYS_PENDING);
}

Test(fork, the_child_can_open_a_shared_events_handle) {
    gate blocker;
    cpu = device_named("cpu");
    gate_block(&blocker, inherited_stream = new_stream(cpu));
    inherited_event = recorded_event(inherited_stream, ANYS_EVENT_INTERPROCESS);
    assert_ok(anys_event_ipc_handle(inherited_event, inherited_handle));
    in_child(open_the_parents_event);
    gate_open(&blocker, ANYS_OK);
    assert_ok(anys_event_synchronize(inherited_event));
}

static void meet_gpus(void) {
    anys_device *device;
    anys_stream *stream;
    child_assert(anys_device_get("used", &device) == ANYS_ERROR_FORKED);
    child_assert(strstr(anys_last_error(), "before this process forked"));
    child_assert(anys_device_get("listed", &device) == ANYS_OK);
    child_assert(anys_stream_create(device, NULL, &stream) == ANYS_OK);
}

Test(fork, only_a_gpu_that_the_parent_initialised_is_lost) {
    add_toy("used", "gpu");
    add_toy("listed", "gpu");
    device_named("used");
    in_child(meet_gpus);
}

static void *keep_busy(void *stop) {
    while (!*(atomic_bool *)stop) {
        void *memory;
        anys_stream *stream = new_stream(cpu);
        assert_ok(anys_memory_allocate(cpu, ANYS_MEMORY_DEVICE, 64, &memory));
        assert_ok(anys_stream_call(stream, count_call, &parents_calls));
        anys_event *manual = manual_event(cpu, PATIENCE_NS);
        assert_ok(anys_stream_wait_event(stream, manual));
        anys_event *event = recorded_event(stream, 0);
        assert_ok(anys_event_notify(event, count_notice, &parents_calls));
        anys_event_release(event);
        anys_event_release(manual);
        assert_ok(anys_memory_free(cpu, memory));
        anys_stream_release(stream);
    }
    return NULL;
}

Test(fork, the_cpu_works_whatever_other_threads_were_doing) {
    if (strstr(SANITIZERS, "address"))
        cr_skip_test("ASan's allocator can stay locked in the child");
    cpu = device_named("cpu");
    atomic_bool stop = false;
    pthread_t threads[3];
    for (size_t i = 0; i < ANYS_COUNT(threads); i++)
        pthread_create(&threads[i], NULL, keep_busy, &stop);
    assert_eventually(parents_calls > 0);
    for (int i = 0; i < 100; i++)
        in_child_at_once(i % 2 ? use_the_cpu : watch_and_hold);
    stop = true;
    for (size_t i = 0; i < ANYS_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
}
