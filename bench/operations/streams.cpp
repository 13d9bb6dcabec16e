// Making streams, asking about them, and the current one.
#include "operation.hpp"

static CUstream native_stream(int priority) {
    CUstream stream;
    cu(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, priority));
    return stream;
}

static Entrants stream_cycles(int priority, bool hand_out) {
    auto ours = [=] {
        anys_stream_options options = {sizeof options, nullptr, priority};
        anys_stream *stream;
        void *native;
        must(anys_stream_create(gpu.device, &options, &stream));
        if (hand_out)
            must(anys_stream_native(stream, &native));
        anys_stream_release(stream);
    };
    return {TIMED(ours()), TIMED(cu(cuStreamDestroy(native_stream(priority))))};
}

static void wrap(void *native) {
    anys_stream *stream;
    must(anys_stream_wrap(gpu.device, native, &stream));
    anys_stream_release(stream);
}

static Stint wrap_foreign(Lane &lane) {
    CUstream native = native_stream(0);
    Stint stint = lane.time([&] { wrap(native); });
    cu(cuStreamDestroy(native));
    return stint;
}

static Stint join_natively(Lane &lane) {
    Driver::Event event;
    return lane.time([&] {
        event.record(lane.index);
        event.block(lane.neighbour);
    });
}

static void current() {
    anys_stream *stream;
    must(anys_stream_current(gpu.device, &stream));
    anys_stream_release(stream);
}

static Entrant in_scope(Entrant entrant) {
    return [entrant = std::move(entrant)](Lane &lane) {
        must(anys_stream_enter(lane.stream));
        Stint stint = entrant(lane);
        must(anys_stream_leave(lane.stream));
        return stint;
    };
}

#ifdef WITH_C10
extern "C" int32_t aoti_torch_get_current_cuda_stream(int32_t device, void **stream);

static Entrant on_side_stream(Entrant entrant) {
    if (!gpu.context)
        return in_scope(entrant);
    return [entrant = std::move(entrant)](Lane &lane) {
        c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromPool());
        Stint stint = entrant(lane);
        c10::cuda::setCurrentCUDAStream(c10::cuda::getDefaultCUDAStream());
        return stint;
    };
}

// What its guard does, less the exchange of devices.
static Stint switch_in_c10(Lane &lane) {
    c10::cuda::CUDAStream stream(C10::streams[lane.index]);
    return lane.time([&] {
        auto before = c10::cuda::getCurrentCUDAStream(0);
        c10::cuda::setCurrentCUDAStream(stream);
        c10::cuda::setCurrentCUDAStream(before);
    });
}

static Stint set_in_c10(Lane &lane) {
    c10::cuda::CUDAStream stream(C10::streams[lane.index]);
    return lane.time([&] { c10::cuda::setCurrentCUDAStream(stream); });
}
#else
static const auto on_side_stream = in_scope;
#endif

static void getters(const anys_stream *stream) {
    anys_stream_id(stream), anys_stream_device(stream);
    anys_stream_priority(stream), anys_stream_label(stream);
}

Operations stream_operations() {
    auto query = each_rival(
        [](auto rival, Lane &lane) { return lane.time([&] { rival.query(lane.index); }); });
    auto wait = each_rival(
        [](auto rival, Lane &lane) { return lane.time([&] { rival.synchronize(lane.index); }); });
    Entrant c10_current =
        IF_C10(TIMED(void *stream; aoti_torch_get_current_cuda_stream(0, &stream)));
    Operations all = {
        {"Query an idle stream", "anys_stream_query", query},
        {"Synchronize an idle stream", "anys_stream_synchronize", wait},
        {"Idle stream, with timeout",
         "anys_stream_synchronize_for",
         {TIMED(must(anys_stream_synchronize_for(lane.stream, long_timeout_ns))), wait[DRIVER]}},
        {"New stream", "anys_stream_create anys_stream_release", stream_cycles(0, false)},
        // Streams whose handles were out are reused for ever, so these have a priority to
        // themselves.
        {"New stream and its handle", "anys_stream_native", stream_cycles(-1, true)},
        {"Wrap a known handle", "anys_stream_wrap", {TIMED(wrap(lane.native))}},
        {"Retain a stream",
         "anys_stream_retain",
         {TIMED(anys_stream_release(anys_stream_retain(lane.stream)))}},
        {"4 stream getters",
         "anys_stream_id anys_stream_device anys_stream_priority anys_stream_label",
         {TIMED(getters(lane.stream))}},
        {"Stream waits for stream",
         "anys_stream_wait_stream",
         {TIMED(must(anys_stream_wait_stream(gpu.streams[lane.neighbour], lane.stream))),
          join_natively}},
        {"Is it capturing",
         "anys_stream_is_capturing",
         {TIMED(uint32_t is; must(anys_stream_is_capturing(lane.stream, &is))),
          TIMED(CUstreamCaptureStatus is; cu(cuStreamIsCapturing(lane.native, &is)))}},
        {"Clear a stream's error",
         "anys_stream_clear_error",
         {TIMED(must(anys_stream_clear_error(lane.stream)))}},
        {"Current stream, side",
         "anys_stream_current",
         {on_side_stream(TIMED(current())), nullptr, IF_C10(on_side_stream(c10_current))}},
        {"Current stream, default",
         "anys_stream_current",
         {TIMED(current()), nullptr, c10_current}},
        {"Enter and leave",
         "anys_stream_enter anys_stream_leave",
         {TIMED(must(anys_stream_enter(lane.stream)); must(anys_stream_leave(lane.stream))),
          nullptr, IF_C10(switch_in_c10)}},
        {"Set the current stream",
         "anys_stream_set_current",
         {in_scope(TIMED(must(anys_stream_set_current(lane.stream)))), nullptr,
          IF_C10(on_side_stream(set_in_c10))}},
    };
    if (gpu.context)
        all.push_back({"Wrap a foreign stream",
                       "anys_stream_wrap",
                       {wrap_foreign, nullptr,
                        IF_C10(TIMED(c10::cuda::getStreamFromExternal(lane.native, 0)))}});
    return all;
}
