/* Calls that must wait for the device, and calls that must not while another thread does. */
#include "tests/cuda/rig.h"

TestSuite(blocking, .init = open_gpu);

static atomic_bool started, returned;

static pthread_t start_blocked_thread(void *(*run)(void *), void *user) {
    pthread_t thread = start_thread(run, user);
    while (!started)
        nap();
    let_it_block(&returned);
    return thread;
}

Test(blocking, deadlines_hold_while_the_driver_is_stuck) {
    CUdeviceptr address = memory_to_free();
    anys_stream *stream = new_stream(gpu), *spare = new_stream(gpu);
    anys_event *exported = recorded(spare, 0);
    void *native;
    OK(anys_event_export(exported, &native));
    gate *closed = hold(native_of(stream));
    anys_event *event = recorded(stream, 0);
    pthread_t stuck = start_stuck_free(address);

    GIVES(ANYS_PENDING, anys_event_query(event));
    GIVES(ANYS_ERROR_TIMEOUT, anys_event_synchronize_for(event, 20 * ANYS_MILLISECOND));
    for (int round = 0; round < 3; round++)
        GIVES(ANYS_ERROR_TIMEOUT, anys_stream_synchronize_for(stream, 20 * ANYS_MILLISECOND));
    anys_event_release(new_event(gpu, 0));
    anys_event_release(exported);
    anys_stream_release(spare);
    cr_assert_not(stuck_free_returned, "the free was never stuck");

    open_gate(closed);
    OK(anys_event_synchronize_for(event, LONG_TIMEOUT));
    OK(anys_stream_synchronize_for(stream, LONG_TIMEOUT));
    join_thread(stuck);
    anys_event_release(event);
    anys_stream_release(stream);
}

typedef struct disposal {
    anys_status (*dispose)(void *object);
    void *object;
    uint32_t *witness;
} disposal;

static void *dispose_and_look(void *user) {
    const disposal *work = user;
    started = true;
    OK(work->dispose(work->object));
    returned = true;
    cr_assert_eq(*work->witness, 1, "it returned before the queued work was done");
    return NULL;
}

static void expect_to_wait_for_an_unseen_stream(anys_status (*dispose)(void *), void *object) {
    disposal work = {dispose, object, new_word(ANYS_MEMORY_PINNED)};
    CUstream foreign = foreign_stream();
    gate *closed = hold(foreign);
    CU(cuMemsetD32Async, (CUdeviceptr)work.witness, 1, 1, foreign);
    pthread_t thread = start_blocked_thread(dispose_and_look, &work);
    bool early = returned;
    open_gate(closed);
    join_thread(thread);
    cr_assert_not(early, "it returned while the stream was held");
}

static anys_status free_memory(void *pointer) {
    return anys_memory_free(gpu, pointer);
}

static anys_status unregister(void *pointer) {
    return anys_memory_unregister(gpu, pointer);
}

static anys_status unload(void *module) {
    return anys_module_unload(module);
}

static anys_status synchronize(void *device) {
    return anys_device_synchronize(device);
}

/* Each beside a neighbour, since a driver might wait only to give back a whole block. */
Test(blocking, freeing_device_memory_waits_for_an_unseen_stream) {
    new_word(ANYS_MEMORY_DEVICE);
    expect_to_wait_for_an_unseen_stream(free_memory, new_word(ANYS_MEMORY_DEVICE));
}

Test(blocking, freeing_pinned_memory_waits_for_an_unseen_stream) {
    new_word(ANYS_MEMORY_PINNED);
    expect_to_wait_for_an_unseen_stream(free_memory, new_word(ANYS_MEMORY_PINNED));
}

Test(blocking, unregistering_waits_for_an_unseen_stream) {
    static _Alignas(4096) char page[4096];
    OK(anys_memory_register(gpu, page, sizeof page));
    expect_to_wait_for_an_unseen_stream(unregister, page);
}

Test(blocking, unloading_waits_for_an_unseen_stream) {
    expect_to_wait_for_an_unseen_stream(unload, load_test_module(gpu));
}

Test(blocking, a_device_synchronize_waits_for_an_unseen_stream) {
    expect_to_wait_for_an_unseen_stream(synchronize, gpu);
}
