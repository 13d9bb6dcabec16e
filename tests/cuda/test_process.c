/* Host functions that call back in, fork and exit. */
#include "tests/cuda/rig.h"
#include "tests/support/asleep.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_REACHED 42

TestSuite(process, .init = open_gpu);

static anys_stream *stream, *other;
static anys_event *event;

static anys_status call_back_in(anys_status status, void *word) {
    anys_stream *created;
    void *pointer;
    atomic_int calls = 0;
    GIVES(ANYS_ERROR_DEADLOCK, anys_stream_query(other));
    ERROR_SAYS("host function");
    GIVES(ANYS_ERROR_DEADLOCK, anys_stream_synchronize(stream));
    GIVES(ANYS_ERROR_DEADLOCK, anys_stream_synchronize_for(other, 0));
    GIVES(ANYS_ERROR_DEADLOCK, anys_stream_create(gpu, NULL, &created));
    GIVES(ANYS_ERROR_DEADLOCK, anys_stream_call(other, count_call, &calls));
    GIVES(ANYS_ERROR_DEADLOCK, anys_stream_wait_event(other, event));
    GIVES(ANYS_ERROR_DEADLOCK, fill_word(other, word, 1));
    GIVES(ANYS_ERROR_DEADLOCK, anys_event_record(event, other));
    GIVES(ANYS_ERROR_DEADLOCK, anys_event_query(event));
    GIVES(ANYS_ERROR_DEADLOCK, anys_event_synchronize(event));
    GIVES(ANYS_ERROR_DEADLOCK, anys_memory_allocate(gpu, ANYS_MEMORY_DEVICE, 1, &pointer));
    GIVES(ANYS_ERROR_DEADLOCK, anys_device_make_current(gpu));
    GIVES(ANYS_ERROR_DEADLOCK, anys_device_synchronize(gpu));
    anys_event_release(event);
    anys_stream_release(other);
    return anys_memory_free(gpu, word);
}

Test(process, a_host_function_cannot_reach_the_driver_but_can_release_and_free) {
    stream = new_stream(gpu);
    other = new_stream(gpu);
    uint32_t *word = new_word(ANYS_MEMORY_DEVICE);
    event = new_event(gpu, 0);
    gate *closed = hold(native_of(stream));
    OK(anys_stream_call(stream, call_back_in, word));
    OK(anys_event_record(event, stream));
    open_gate(closed);
    OK(anys_stream_synchronize(stream));
    OK(anys_device_synchronize(gpu));
    GIVES(ANYS_ERROR_INVALID_ARGUMENT, anys_memory_free(gpu, word));
    anys_stream_release(stream);
}

/* Returns the number of the first wrong answer, or 0. The child has no Criterion to talk to. */
static int check_in_child(void *word) {
    anys_stream *created;
    anys_device *cpu;
    void *pointer;
    const anys_status answers[] = {
        anys_stream_query(stream),
        anys_stream_synchronize(stream),
        anys_event_query(event),
        anys_event_record(event, stream),
        anys_stream_create(gpu, NULL, &created),
        anys_stream_wrap(gpu, NULL, &created),
        anys_memory_allocate(gpu, ANYS_MEMORY_DEVICE, 1, &pointer),
        anys_memory_free(gpu, word),
        anys_device_synchronize(gpu),
    };
    for (int i = 0; i < (int)ANYS_COUNT(answers); i++)
        if (answers[i] != ANYS_ERROR_FORKED)
            return i + 1;
    anys_event_release(event);
    anys_stream_release(stream);
    bool cpu_works = anys_device_get("cpu", &cpu) == ANYS_OK &&
                     anys_stream_create(cpu, NULL, &created) == ANYS_OK &&
                     anys_stream_synchronize(created) == ANYS_OK;
    return cpu_works ? 0 : (int)ANYS_COUNT(answers) + 1;
}

Test(process, a_forked_child_is_refused_and_the_parent_goes_on) {
    stream = new_stream(gpu);
    uint32_t *word = new_word(ANYS_MEMORY_DEVICE);
    event = recorded(stream, 0);
    OK(anys_event_synchronize(event));
    gate *closed = hold(native_of(stream));
    OK(anys_event_record(event, stream));
    await_others_asleep();
    pid_t child = fork();
    if (child == 0)
        _exit(check_in_child(word));
    int status;
    cr_assert(waitpid(child, &status, 0) == child);
    cr_assert(status == 0, "the child's wait status is %#x", (unsigned)status);
    GIVES(ANYS_PENDING, anys_event_query(event));
    open_gate(closed);
    OK(anys_event_synchronize(event));
}

static void release_at_exit(void) {
    anys_event_release(event);
    anys_stream_release(stream);
}

Test(process, exit_does_not_wait_for_a_held_stream, .exit_code = EXIT_REACHED) {
    static atomic_int calls;
    cr_assert(atexit(release_at_exit) == 0);
    stream = new_stream(gpu);
    uint32_t *word = new_word(ANYS_MEMORY_DEVICE);
    hold(native_of(stream));
    OK(fill_word(stream, word, 1));
    OK(anys_stream_call(stream, count_call, &calls));
    event = recorded(stream, 0);
    GIVES(ANYS_ERROR_TIMEOUT, anys_stream_synchronize_for(stream, ANYS_MILLISECOND));
    exit(EXIT_REACHED);
}
