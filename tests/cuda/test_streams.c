/* Streams that cross between anystream and other CUDA code. */
#include "tests/cuda/rig.h"

TestSuite(streams, .init = open_gpu);

static void expect_native_work_to_show(anys_stream *stream, CUstream native) {
    OK(anys_stream_synchronize(stream));
    OK(anys_stream_query(stream));
    gate *closed = hold(native);
    GIVES(ANYS_PENDING, anys_stream_query(stream));
    GIVES(ANYS_ERROR_TIMEOUT, anys_stream_synchronize_for(stream, 5 * ANYS_MILLISECOND));
    anys_event *event = recorded(stream, 0);
    GIVES(ANYS_PENDING, anys_event_query(event));
    open_gate(closed);
    OK(anys_stream_synchronize(stream));
    OK(anys_event_query(event));
    anys_event_release(event);
}

Test(streams, handles_0_and_1_are_the_default_stream) {
    anys_stream *zero = wrap(NULL), *one = wrap(CU_STREAM_LEGACY), *current;
    OK(anys_stream_current(gpu, &current));
    cr_assert(zero == one && zero == current);
    cr_assert_null(native_of(one));
    expect_native_work_to_show(zero, NULL);
    expect_native_work_to_show(one, CU_STREAM_LEGACY);
    anys_stream_release(zero);
    anys_stream_release(one);
    anys_stream_release(current);
    CU(cuStreamQuery, NULL);
}

static void *use_per_thread_stream(void *not_ours) {
    GIVES(ANYS_ERROR_INVALID_ARGUMENT, anys_stream_query(not_ours));
    ERROR_SAYS("per-thread");
    anys_stream *ours = wrap(CU_STREAM_PER_THREAD);
    cr_assert(ours != not_ours);
    OK(anys_stream_query(ours));
    anys_stream_release(ours);
    return NULL;
}

Test(streams, handle_2_is_each_threads_own_stream) {
    anys_stream *stream = wrap(CU_STREAM_PER_THREAD);
    cr_assert(native_of(stream) == CU_STREAM_PER_THREAD);
    expect_native_work_to_show(stream, CU_STREAM_PER_THREAD);
    join_thread(start_thread(use_per_thread_stream, stream));
    anys_stream_release(stream);
}

Test(streams, a_foreign_stream_is_borrowed) {
    CUstream native;
    CU(cuStreamCreateWithPriority, &native, CU_STREAM_DEFAULT, -2);
    anys_stream *stream = wrap(native);
    cr_assert(native_of(stream) == native);
    cr_assert_eq(anys_stream_priority(stream), -2);
    expect_native_work_to_show(stream, native);
    anys_stream_release(stream);
    OK(anys_device_synchronize(gpu));
    CU(cuStreamQuery, native);
    CU(cuStreamDestroy, native);
    /* This visits every stream, and the stand-in aborts if it is shown the destroyed one. */
    OK(anys_device_synchronize(gpu));
}

Test(streams, a_stream_of_another_context_is_refused) {
    CU(cuCtxSetCurrent, other_context());
    anys_stream *stream = NULL;
    GIVES(ANYS_ERROR_DEVICE_MISMATCH, anys_stream_wrap(gpu, foreign_stream(), &stream));
    ERROR_SAYS("primary context");
    cr_assert_null(stream);
}

Test(streams, a_stream_of_another_device_is_refused) {
    anys_device *second = second_gpu();
    anys_stream *ours = new_stream(gpu), *stream = NULL;
    GIVES(ANYS_ERROR_DEVICE_MISMATCH, anys_stream_wrap(second, foreign_stream(), &stream));
    GIVES(ANYS_ERROR_DEVICE_MISMATCH, anys_stream_wrap(second, native_of(ours), &stream));
    cr_assert_null(stream);
    anys_stream_release(ours);
}

Test(streams, ours_are_non_blocking_and_on_the_primary_context) {
    CU(cuCtxSetCurrent, other_context());
    anys_stream *stream;
    anys_stream_options options = {sizeof options, .priority = -99};
    OK(anys_stream_create(gpu, &options, &stream));
    CU(cuCtxSetCurrent, primary);

    CUstream native = native_of(stream);
    CUcontext context;
    unsigned flags;
    int priority;
    void *reported;
    CU(cuStreamGetCtx, native, &context);
    CU(cuStreamGetFlags, native, &flags);
    CU(cuStreamGetPriority, native, &priority);
    OK(anys_device_native(gpu, ANYS_NATIVE_CONTEXT, &reported));
    cr_assert(context == primary && reported == primary);
    cr_assert_eq(flags, CU_STREAM_NON_BLOCKING);
    cr_assert(priority < 0 && priority == anys_stream_priority(stream));
    expect_native_work_to_show(stream, native);

    gate *closed = hold(NULL);
    anys_event *event = recorded(stream, 0);
    OK(anys_event_synchronize_for(event, LONG_TIMEOUT));
    open_gate(closed);
    anys_event_release(event);
    anys_stream_release(stream);
}

/* Whether any of several new streams gets that handle. */
static bool is_reused(CUstream native) {
    anys_stream *streams[6];
    bool reused = false;
    for (size_t i = 0; i < ANYS_COUNT(streams); i++) {
        streams[i] = new_stream(gpu);
        reused |= native_of(streams[i]) == native;
    }
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        anys_stream_release(streams[i]);
    return reused;
}

static CUstream handed_out_and_released(void) {
    anys_stream *stream = new_stream(gpu);
    CUstream native = native_of(stream);
    anys_stream_release(stream);
    return native;
}

Test(streams, a_released_stream_is_not_reused_while_busy) {
    CUstream native = handed_out_and_released();
    gate *closed = hold(native);
    cr_assert_not(is_reused(native));
    open_gate(closed);
    CU(cuStreamSynchronize, native);
    cr_assert(is_reused(native) || is_reused(native));
}

Test(streams, a_released_stream_is_not_reused_while_capturing) {
    CUstream native = handed_out_and_released();
    CUgraph graph;
    CU(cuStreamBeginCapture, native, CU_STREAM_CAPTURE_MODE_GLOBAL);
    cr_assert_not(is_reused(native));
    CU(cuStreamEndCapture, native, &graph);
    CU(cuGraphDestroy, graph);
    cr_assert(is_reused(native) || is_reused(native));
}

Test(streams, handed_out_streams_are_never_destroyed) {
    anys_stream *streams[600];
    CUstream natives[ANYS_COUNT(streams) / 2];
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        streams[i] = new_stream(gpu);
    for (size_t i = 0; i < ANYS_COUNT(natives); i++)
        natives[i] = native_of(streams[2 * i]);
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        anys_stream_release(streams[i]);
    OK(anys_device_synchronize(gpu));
    for (size_t i = 0; i < ANYS_COUNT(natives); i++)
        CU(cuStreamQuery, natives[i]);
}
