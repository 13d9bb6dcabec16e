// Making, recording and asking about events. A row named "New" includes the release.
#include "operation.hpp"

template <class Event> static Event &completed(Event &event, int stream) {
    event.record(stream);
    event.synchronize();
    return event;
}

template <class Use> static Entrants on_complete_event(Use use) {
    return each_rival([=](auto rival, Lane &lane) {
        EVENT(rival) event;
        completed(event, lane.index);
        return lane.time([&] { use(event, lane); });
    });
}

template <class Use> static Entrant on_our_event(Use use) {
    return [=](Lane &lane) {
        Ours::Event event;
        completed(event, lane.index);
        return lane.time([&] { use(event.event); });
    };
}

template <class Use> static Entrants on_fresh_events(Use use) {
    return each_rival([=](auto rival, Lane &lane) {
        return lane.time([&] {
            EVENT(rival) event;
            event.record(lane.index);
            use(event, lane);
        });
    });
}

static Entrants records(bool timing) {
    return each_rival([=](auto rival, Lane &lane) {
        EVENT(rival) event(timing);
        return lane.time([&] { event.record(lane.index); });
    });
}

static const auto query_shared = [](auto rival, Lane &lane) {
    static auto &event = completed(*new EVENT(rival), 0);
    return lane.time([&] { event.query(); });
};

// No lane may wait before it lines up: streams share hardware queues, so another's hold can stall
// it.
static const auto query_pending = [](auto rival, Lane &lane) {
    EVENT(rival) event;
    event.record(lane.index);
    Held held(lane.index);
    event.record(lane.index);
    return lane.time([&] { event.query(); });
};

static const auto elapsed = [](auto rival, Lane &lane) {
    EVENT(rival) start(true), end(true);
    start.record(lane.index);
    completed(end, lane.index);
    return lane.time([&] { start.until(end); });
};

// No other code has the handles of our streams here, so the library knows them uncaptured.
static const auto join_privately = [](auto rival, Lane &lane) {
    int first = std::is_same_v<decltype(rival), Ours> ? Gpu::stream_count : 0;
    return lane.time([&] {
        EVENT(rival) event;
        event.record(first + lane.index);
        event.block(first + lane.neighbour);
    });
};

static void signal_manual() {
    anys_event *event;
    must(anys_event_create_manual(gpu.device, long_timeout_ns, &event));
    must(anys_event_signal(event, ANYS_OK));
    anys_event_release(event);
}

static Stint import_events(Lane &lane) {
    Ours::Event owner;
    void *native;
    must(anys_event_export(owner.event, &native));
    return lane.time([&] {
        anys_event *event;
        must(anys_event_import(gpu.device, native, 0, &event));
        anys_event_release(event);
    });
}

static Stint query_exported(Lane &lane) {
    Ours::Event event;
    void *native;
    must(anys_event_export(event.event, &native));
    completed(event, lane.index);
    return lane.time([&] { event.query(); });
}

static anys_event *shared_event(char *handle) {
    anys_event *event;
    must(anys_event_create(gpu.device, ANYS_EVENT_INTERPROCESS, &event));
    must(anys_event_ipc_handle(event, handle));
    return event;
}

static void share_natively() {
    CUevent event;
    CUipcEventHandle handle;
    cu(cuEventCreate(&event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
    cu(cuIpcGetEventHandle(&handle, event));
    cu(cuEventDestroy(event));
}

// In the event's own process, which the driver refuses.
static Stint open_shared(Lane &lane) {
    char handle[ANYS_IPC_HANDLE_BYTES];
    anys_event *shared = shared_event(handle), *opened;
    Stint stint = lane.time([&] {
        must(anys_event_ipc_open(gpu.device, handle, sizeof handle, 0, &opened));
        anys_event_release(opened);
    });
    anys_event_release(shared);
    return stint;
}

Operations event_operations() {
    const uint64_t native = ANYS_CAPABILITY_NATIVE_EVENTS;
    auto query = on_complete_event([](auto &event, Lane &) { event.query(); });
    auto wait = on_complete_event([](auto &event, Lane &) { event.synchronize(); });
    auto wait_for = [](anys_event *event) {
        must(anys_event_synchronize_for(event, long_timeout_ns));
    };
    auto block = [](auto &event, Lane &lane) { event.block(lane.neighbour); };
    auto retain = [](anys_event *event) { anys_event_release(anys_event_retain(event)); };
    auto getters = [](anys_event *event) {
        anys_event_id(event), anys_event_device(event), anys_event_flags(event);
    };
    return {
        {"Query, complete", "anys_event_query", query},
        {"Query, one shared event", "anys_event_query", each_rival(query_shared)},
        {"Query, pending", "anys_event_query", each_rival(query_pending)},
        {"Query, exported", "anys_event_query", {query_exported, query[DRIVER]}, INT_MAX, native},
        {"Synchronize, complete", "anys_event_synchronize", wait},
        {"Complete, with timeout",
         "anys_event_synchronize_for",
         {on_our_event(wait_for), wait[DRIVER]}},
        {"Stream wait, complete", "anys_stream_wait_event", on_complete_event(block)},
        {"Record", "anys_event_record", records(false)},
        {"Record with timing", "anys_event_record", records(true), 300},
        {"Elapsed time", "anys_event_elapsed_time", each_rival(elapsed)},
        {"New event, record", "anys_event_create anys_event_release",
         on_fresh_events([](auto &, Lane &) {})},
        {"New event, record, synchronize", "anys_event_synchronize",
         on_fresh_events([](auto &event, Lane &) { event.synchronize(); })},
        {"New event, record, stream wait", "anys_stream_wait_event", on_fresh_events(block)},
        {"Record, wait, private streams", "anys_stream_wait_event", each_rival(join_privately)},
        {"Retain an event", "anys_event_retain", {on_our_event(retain)}},
        {"3 event getters",
         "anys_event_id anys_event_device anys_event_flags",
         {on_our_event(getters)}},
        {"New manual event, signal",
         "anys_event_create_manual anys_event_signal",
         {TIMED(signal_manual())}},
        {"New event, export",
         "anys_event_export",
         {TIMED(void *handle; must(anys_event_export(Ours::Event().event, &handle))),
          TIMED(Driver::Event event)},
         INT_MAX,
         native},
        {"Import an event", "anys_event_import", {import_events}, INT_MAX, native},
        {"New IPC event, handle",
         "anys_event_ipc_handle",
         {TIMED(char handle[ANYS_IPC_HANDLE_BYTES]; anys_event_release(shared_event(handle))),
          TIMED(share_natively())},
         20,
         ANYS_CAPABILITY_IPC},
        {"Open an IPC handle", "anys_event_ipc_open", {open_shared}, INT_MAX, ANYS_CAPABILITY_IPC},
    };
}
