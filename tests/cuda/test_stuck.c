/* Deadlines, holds and notifications while a thread is stuck in the driver. */
#include "tests/cuda/rig.h"

#define TIMEOUT ANYS_ERROR_TIMEOUT
#define BEYOND_THE_QUEUE 5000

static anys_stream *stream;
static uint32_t *word;
static CUdeviceptr to_free;

static void prepare(void) {
    open_gpu();
    anys_stream_options options = {sizeof options, .label = "all-reduce"};
    OK(anys_stream_create(gpu, &options, &stream));
    word = new_word(ANYS_MEMORY_PINNED);
    OK(fill_word(stream, word, 0));
    OK(anys_stream_synchronize(stream));
    to_free = memory_to_free();
}

TestSuite(stuck, .init = prepare);

Test(stuck, a_watchdog_reports_its_timeout_with_the_label) {
    notice watchdog = {0}, completion = {0};
    anys_port *port = new_port();
    gate *closed = hold(native_of(stream));
    anys_event *event = recorded(stream, 0);
    OK(anys_event_notify(event, take_notice, &completion));
    pthread_t thread = start_stuck_free(to_free);

    OK(anys_event_notify_within(event, 20 * ANYS_MILLISECOND, take_notice, &watchdog));
    OK(anys_port_watch(port, event, 20 * ANYS_MILLISECOND, NULL));
    expect_notice(&watchdog, TIMEOUT);
    cr_assert(strstr(watchdog.error, "\"all-reduce\""), "%s", watchdog.error);
    GIVES(TIMEOUT, await_port(port, &(void *){NULL}));
    ERROR_SAYS("\"all-reduce\"");
    GIVES(TIMEOUT,
          anys_event_wait_any(&event, 1, ANYS_MILLISECOND, &(size_t){0}, &(anys_status){0}));
    GIVES(TIMEOUT, anys_event_wait_all(&event, 1, ANYS_MILLISECOND));
    cr_assert(!stuck_free_returned && !completion.runs, "the free was never stuck");

    open_gate(closed);
    join_thread(thread);
    expect_notice(&completion, ANYS_OK);
    OK(anys_device_synchronize(gpu));
    expect_notice(&watchdog, TIMEOUT);
    anys_port_release(port);
    anys_event_release(event);
}

Test(stuck, the_list_of_unfinished_streams_still_comes) {
    anys_stream *waiter = new_stream(gpu);
    gate *closed = hold(native_of(stream));
    OK(anys_stream_wait_stream(waiter, stream));
    pthread_t thread = start_stuck_free(to_free);

    char *text;
    OK(anys_dump_unfinished(&text));
    cr_assert(!stuck_free_returned, "the free was never stuck");
    cr_assert(strstr(text, " waits for cuda:0 stream "), "%s", text);
    cr_assert(strstr(text, "\"all-reduce\" is running") ||
                  strstr(text, "\"all-reduce\" cannot be asked (the driver does not answer)"),
              "%s", text);
    free(text);
    open_gate(closed);
    join_thread(thread);
    anys_stream_release(waiter);
}

/* Holds the stream for `awaited`, with a notification behind it, so that the thread which opens
 * the hold also has the driver to ask. */
static pthread_t get_stuck_behind(anys_event *awaited, notice *behind) {
    OK(anys_stream_wait_event(stream, awaited));
    OK(fill_word(stream, word, 1));
    anys_event *event = recorded(stream, 0);
    OK(anys_event_notify(event, take_notice, behind));
    anys_event_release(event);
    return start_stuck_free(to_free);
}

static void expect_hold_to_open(pthread_t stuck, const notice *behind, anys_status outcome) {
    join_thread(stuck);
    expect_notice(behind, outcome);
    GIVES(outcome, anys_stream_synchronize(stream));
    cr_assert_eq(*word, 1);
}

Test(stuck, a_manual_events_deadline_opens_its_hold) {
    notice behind = {0};
    anys_event *manual = new_manual(1000 * ANYS_MILLISECOND);
    pthread_t thread = get_stuck_behind(manual, &behind);
    cr_assert(!stuck_free_returned || anys_event_query(manual) == ANYS_ERROR_EXPIRED,
              "it was never stuck");
    expect_hold_to_open(thread, &behind, ANYS_ERROR_EXPIRED);
    ERROR_SAYS("did not signal");
    anys_event_release(manual);
}

Test(stuck, a_signal_opens_its_hold) {
    notice behind = {0};
    anys_event *manual = new_manual(ANYS_FOREVER);
    pthread_t thread = get_stuck_behind(manual, &behind);
    cr_assert_not(stuck_free_returned);
    OK(anys_event_signal(manual, ANYS_OK));
    expect_hold_to_open(thread, &behind, ANYS_OK);
    anys_event_release(manual);
}

Test(stuck, abandoning_a_manual_event_opens_its_hold) {
    notice behind = {0};
    anys_event *manual = new_manual(ANYS_FOREVER);
    pthread_t thread = get_stuck_behind(manual, &behind);
    cr_assert_not(stuck_free_returned);
    anys_event_release(manual);
    expect_hold_to_open(thread, &behind, ANYS_ERROR_ABANDONED);
}

Test(stuck, a_cpu_event_opens_its_hold) {
    static gate closed;
    notice behind = {0};
    anys_event *on_cpu = gated_cpu_event(&closed);
    pthread_t thread = get_stuck_behind(on_cpu, &behind);
    cr_assert(!stuck_free_returned && !behind.runs);
    open_gate(&closed);
    expect_hold_to_open(thread, &behind, ANYS_OK);
    anys_event_release(on_cpu);
}

static void expect_signaller_to_time_out(void (*block)(void)) {
    anys_event *manual = new_manual(200 * ANYS_MILLISECOND);
    OK(anys_stream_wait_event(stream, manual));
    block();
    GIVES(ANYS_ERROR_EXPIRED, anys_event_signal(manual, ANYS_OK));
    GIVES(ANYS_ERROR_EXPIRED, anys_stream_synchronize(stream));
    OK(anys_stream_clear_error(stream));
    OK(anys_stream_synchronize(stream));
    anys_event_release(manual);
}

static void free_in_the_driver(void) {
    CU(cuMemFree, to_free);
}

static void free_through_us(void) {
    OK(anys_memory_free(gpu, word));
}

static void overfill_the_queue(void) {
    for (int i = 0; i < BEYOND_THE_QUEUE; i++)
        OK(fill_word(stream, word, 1));
}

Test(stuck, a_signaller_that_blocks_behind_its_own_hold_times_out) {
    expect_signaller_to_time_out(free_in_the_driver);
    expect_signaller_to_time_out(overfill_the_queue);
    expect_signaller_to_time_out(free_through_us);
}

static atomic_int calls;
static atomic_bool all_queued, may_clear;

static anys_status clear_own_stream(anys_status status, void *unused) {
    while (!may_clear)
        nap();
    return anys_stream_clear_error(stream);
}

static void *queue_host_functions(void *unused) {
    for (int i = 0; i < BEYOND_THE_QUEUE; i++)
        OK(anys_stream_call(stream, count_call, &calls));
    all_queued = true;
    return NULL;
}

/* A real driver blocks this too, for as long as the queue is full. */
static void *query_the_stream(void *unused) {
    cr_assert(anys_stream_query(stream) >= 0, "%s", anys_last_error());
    return NULL;
}

Test(stuck, a_full_queue_of_host_functions_blocks_only_the_thread_that_adds_to_it) {
    OK(anys_stream_call(stream, clear_own_stream, NULL));
    anys_event *event = recorded(stream, 0);
    pthread_t queuing = start_thread(queue_host_functions, NULL);
    if (on_stand_in())
        while (!driver_counts().threads_queuing)
            nap();
    else
        let_it_block(&all_queued);
    pthread_t querying = start_thread(query_the_stream, NULL);
    if (on_stand_in())
        GIVES(ANYS_PENDING, anys_stream_query(stream));
    GIVES(ANYS_PENDING, anys_event_query(event));
    GIVES(TIMEOUT, anys_stream_synchronize_for(stream, 5 * ANYS_MILLISECOND));
    OK(anys_stream_clear_error(stream));

    may_clear = true;
    join_thread(queuing);
    join_thread(querying);
    OK(anys_stream_synchronize(stream));
    cr_assert_eq(calls, BEYOND_THE_QUEUE);
    anys_event_release(event);
}
