/* Attaching and detaching observers, and a thread's interrupt check. */
#include "tests/core/fixture.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct tally {
    atomic_long befores, afters;
    atomic_bool orphan;
    uint64_t id;
} tally;

static _Thread_local const tally *begun;

static void count_before(const anys_action *action, void *user) {
    tally *counts = user;
    counts->befores++;
    begun = counts;
}

static void count_after(const anys_action *action, anys_status result, void *user) {
    tally *counts = user;
    counts->afters++;
    if (begun != counts)
        counts->orphan = true;
    begun = NULL;
}

static tally *attach_tally(void) {
    tally *counts = calloc(1, sizeof *counts);
    anys_observer observer = {sizeof observer, count_before, count_after, counts};
    assert_ok(anys_observer_attach(&observer, &counts->id));
    return counts;
}

static void count_only(const anys_action *action, void *count) {
    ++*(atomic_long *)count;
}

static atomic_bool stop;
static atomic_long synchronizes;

static void *keep_synchronizing(void *event) {
    while (!stop && anys_event_synchronize(event) == ANYS_OK)
        synchronizes++;
    return NULL;
}

/* Each tally is freed at once, so a call after its detach is a sanitizer's report. */
Test(observers, come_and_go_while_threads_work) {
    anys_stream *stream = new_stream(device_named("cpu"));
    anys_event *event = recorded_event(stream, 0);
    atomic_long steady = 0;
    uint64_t steady_id;
    assert_ok(anys_observer_attach(
        &(anys_observer){sizeof(anys_observer), count_only, .user = &steady}, &steady_id));
    pthread_t threads[3];
    for (size_t i = 0; i < ANYS_COUNT(threads); i++)
        pthread_create(&threads[i], NULL, keep_synchronizing, event);
    for (int round = 0; round < 100; round++) {
        tally *counts = attach_tally();
        assert_eventually(counts->afters > 0);
        assert_ok(anys_observer_detach(counts->id));
        cr_assert(!counts->orphan, "an `after` came without its `before`");
        cr_assert_leq(counts->befores - counts->afters, (long)ANYS_COUNT(threads));
        free(counts);
    }
    stop = true;
    for (size_t i = 0; i < ANYS_COUNT(threads); i++)
        pthread_join(threads[i], NULL);
    cr_assert_eq(steady, synchronizes);
    assert_ok(anys_observer_detach(steady_id));
    anys_event_release(event);
    anys_stream_release(stream);
}

static void *synchronize_once(void *event) {
    anys_event_synchronize(event);
    return NULL;
}

Test(observers, neither_wait_for_a_blocked_call_nor_see_half_of_it) {
    anys_event *manual = manual_event(device_named("cpu"), ANYS_FOREVER);
    tally *early = attach_tally();
    pthread_t thread;
    pthread_create(&thread, NULL, synchronize_once, manual);
    assert_eventually(early->befores == 1);
    assert_ok(anys_observer_detach(early->id));
    tally *late = attach_tally();
    assert_ok(anys_event_signal(manual, ANYS_OK));
    pthread_join(thread, NULL);
    assert_ok(anys_observer_detach(late->id));
    cr_assert_eq(early->afters, 0);
    cr_assert(late->befores == 1 && late->afters == 1, "it saw more than the signal");
    free(early);
    free(late);
    anys_event_release(manual);
}

Test(observers, have_a_limit_and_ids_that_are_never_reused) {
    unsetenv("ANYS_TRACE");
    anys_observer silent = {sizeof silent};
    uint64_t ids[ANYS_MAX_OBSERVERS], another = 0;
    for (size_t i = 0; i < ANYS_COUNT(ids); i++)
        assert_ok(anys_observer_attach(&silent, &ids[i]));
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "limit of 16",
                 anys_observer_attach(&silent, &another));
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "limit of 16", anys_trace_start("/dev/null"));
    assert_ok(anys_observer_detach(ids[3]));
    assert_ok(anys_observer_attach(&silent, &another));
    cr_assert_gt(another, ids[ANYS_COUNT(ids) - 1]);
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "no attached observer", anys_observer_detach(ids[3]));
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "no attached observer", anys_observer_detach(0));
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "observer", anys_observer_attach(NULL, &another));
    cr_assert_null(anys_action_name(1000));
}

static uint64_t own_id;

static void try_to_leave(const anys_action *action, void *statuses) {
    ((anys_status *)statuses)[0] = anys_observer_detach(own_id);
    ((anys_status *)statuses)[1] = anys_trace_start("/dev/null");
}

Test(observers, cannot_wait_for_themselves) {
    anys_status statuses[2] = {0};
    assert_ok(anys_observer_attach(
        &(anys_observer){sizeof(anys_observer), try_to_leave, .user = statuses}, &own_id));
    anys_stream_release(new_stream(device_named("cpu")));
    cr_assert(statuses[0] == ANYS_ERROR_DEADLOCK && statuses[1] == ANYS_ERROR_DEADLOCK);
    assert_ok(anys_observer_detach(own_id));
}

static void count_flags(const anys_action *action, void *counts) {
    if (action->kind == ANYS_ACTION_CALL)
        ((int *)counts)[action->flags == ANYS_ACTION_FLAG_MEASURED]++;
}

static anys_status queue_count(anys_stream *stream, void *counter) {
    return anys_stream_call(stream, count_call, counter);
}

Test(observers, are_told_which_work_is_being_measured) {
    int counts[2] = {0};
    atomic_int runs = 0;
    anys_stream *stream = new_stream(device_named("cpu"));
    assert_ok(anys_observer_attach(
        &(anys_observer){sizeof(anys_observer), count_flags, .user = counts}, &own_id));
    anys_measurement *measurement;
    assert_ok(anys_measure(
        stream, &(anys_measure_work){sizeof(anys_measure_work), queue_count, .user = &runs},
        &(anys_measure_options){sizeof(anys_measure_options), .max_samples = 12}, &measurement));
    cr_assert(counts[0] == 0 && counts[1] == runs);
    assert_ok(queue_count(stream, &runs));
    cr_assert_eq(counts[0], 1);
    assert_ok(anys_stream_synchronize(stream));
    assert_ok(anys_observer_detach(own_id));
    anys_measurement_release(measurement);
    anys_stream_release(stream);
}

static anys_status never_interrupt(void *user) {
    return ANYS_OK;
}

Test(interrupt_check, can_be_read_to_be_put_back) {
    anys_status (*check)(void *) = never_interrupt;
    void *user = &check;
    assert_ok(anys_thread_interrupt_check(&check, &user));
    cr_assert(!check && !user);
    anys_thread_set_interrupt_check(never_interrupt, &own_id);
    assert_ok(anys_thread_interrupt_check(&check, &user));
    cr_assert(check == never_interrupt && user == &own_id);
    assert_fails(ANYS_ERROR_INVALID_ARGUMENT, "check", anys_thread_interrupt_check(NULL, &user));
}
