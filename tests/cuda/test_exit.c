/* Exit with the library's threads at work. Each test registers its handler before the library's
 * first use, so that it runs after the library's own. Criterion cannot be used there. */
#include "tests/cuda/rig.h"

#include <stdlib.h>
#include <unistd.h>

#define EXIT_REACHED 42

static anys_stream *stream;
static gate *closed;

static void require(bool condition) {
    if (!condition)
        _exit(EXIT_FAILURE);
}

static void hold_a_stream(void (*handler)(void)) {
    load_chosen_driver();
    CU(cuInit, 0); /* first, so that the driver's own handlers run after the test's */
    cr_assert(atexit(handler) == 0);
    open_gpu();
    stream = new_stream(gpu);
    closed = hold(native_of(stream));
}

static void wait_with_timeouts(void) {
    require(anys_stream_synchronize_for(stream, 5 * ANYS_MILLISECOND) == ANYS_ERROR_TIMEOUT);
    open_gate(closed);
    require(anys_stream_synchronize_for(stream, LONG_TIMEOUT) == ANYS_OK);
}

Test(at_exit, a_handler_can_wait_for_a_stream_with_a_timeout, .exit_code = EXIT_REACHED) {
    hold_a_stream(wait_with_timeouts);
    exit(EXIT_REACHED);
}

static notice outstanding[4];

static void end_the_work_and_expect_quiet(void) {
    size_t calls = calls_by_other_threads();
    open_gate(closed);
    require(anys_stream_synchronize(stream) == ANYS_OK);
    for (int naps = 0; naps < 50; naps++)
        nap();
    require(calls_by_other_threads() == calls);
    for (size_t i = 0; i < ANYS_COUNT(outstanding); i++)
        require(!outstanding[i].runs);
}

static anys_status free_word(anys_status status, void *word) {
    return anys_memory_free(gpu, word);
}

Test(at_exit, a_postponed_free_and_a_notification_leave_the_driver_alone,
     .exit_code = EXIT_REACHED) {
    hold_a_stream(end_the_work_and_expect_quiet);
    anys_stream *on_cpu = new_cpu_stream();
    anys_event *event = recorded(stream, 0);
    OK(anys_stream_call(on_cpu, free_word, new_word(ANYS_MEMORY_DEVICE)));
    OK(anys_stream_synchronize(on_cpu));
    size_t calls = calls_by_other_threads();
    while (on_stand_in() && calls_by_other_threads() < calls + 100)
        nap();
    OK(anys_event_notify(event, take_notice, outstanding));
    anys_event_release(event);
    anys_stream_release(on_cpu);
    exit(EXIT_REACHED);
}

static anys_event *events[3];
static anys_port *port;

static void release_everything(void) {
    anys_port_release(port);
    for (size_t i = 0; i < ANYS_COUNT(events); i++)
        anys_event_release(events[i]);
    anys_stream_release(stream);
    for (size_t i = 0; i < ANYS_COUNT(outstanding); i++)
        require(!outstanding[i].runs);
}

Test(at_exit, notifications_and_closed_holds_do_not_delay_it, .exit_code = EXIT_REACHED) {
    static gate never;
    static anys_stream *on_cpu;
    hold_a_stream(release_everything);
    on_cpu = new_cpu_stream();
    port = new_port();
    events[0] = new_manual(ANYS_FOREVER);
    events[1] = gated_cpu_event(&never);
    OK(anys_stream_wait_event(stream, events[0]));
    OK(anys_stream_wait_event(stream, events[1]));
    events[2] = recorded(stream, 0);
    OK(anys_stream_wait_event(on_cpu, events[2]));
    for (size_t i = 0; i < ANYS_COUNT(events); i++) {
        OK(anys_event_notify(events[i], take_notice, &outstanding[i]));
        OK(anys_port_watch(port, events[i], ANYS_FOREVER, NULL));
    }
    OK(anys_event_notify_within(events[2], 10 * LONG_TIMEOUT, take_notice, &outstanding[3]));
    exit(EXIT_REACHED);
}
