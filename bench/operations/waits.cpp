// Waiting for many events, and being called back.
#include "operation.hpp"

static std::vector<anys_event *> handles_of(const std::vector<Ours::Event> &events) {
    std::vector<anys_event *> handles;
    handles.reserve(events.size());
    for (auto &event : events)
        handles.push_back(event.event);
    return handles;
}

static Entrants wait_for_all(size_t count) {
    return each_rival([=](auto rival, Lane &lane) {
        std::vector<EVENT(rival)> events(count);
        for (auto &event : events)
            event.record(lane.index);
        if constexpr (std::is_same_v<decltype(rival), Ours>) {
            auto handles = handles_of(events);
            return lane.time(
                [&] { must(anys_event_wait_all(handles.data(), count, ANYS_FOREVER)); });
        } else {
            return lane.time([&] {
                for (auto &event : events)
                    event.synchronize();
            });
        }
    });
}

// All are pending but the middle one, which was never recorded. The rivals query each in turn.
static Entrants wait_for_any(size_t count) {
    return each_rival([=](auto rival, Lane &lane) {
        std::vector<EVENT(rival)> events(count);
        Held held(lane.index);
        for (size_t i = 0; i < count; i++)
            if (i != count / 2)
                events[i].record(lane.index);
        size_t index = 0;
        if constexpr (std::is_same_v<decltype(rival), Ours>) {
            auto handles = handles_of(events);
            anys_status outcome;
            return lane.time([&] {
                must(anys_event_wait_any(handles.data(), count, ANYS_FOREVER, &index, &outcome));
            });
        } else {
            return lane.time([&] {
                for (index = 0; !events[index].query();)
                    index++;
            });
        }
    });
}

static void raise_flag(void *flag) {
    static_cast<std::atomic<bool> *>(flag)->store(true);
}

static void notified(anys_status status, void *flag) {
    must(status);
    raise_flag(flag);
}

static anys_status called(anys_status status, void *flag) {
    raise_flag(flag);
    return status;
}

// From `ask(lane, event, flag)` until another thread has raised the flag.
template <class Ask> static Entrant round_trips(Ask ask) {
    return [=](Lane &lane) {
        Ours::Event event;
        return lane.time([&] {
            std::atomic<bool> flag{false};
            ask(lane, event, &flag);
            while (!flag)
                std::this_thread::yield();
        });
    };
}

static Stint through_port(Lane &lane) {
    Ours::Event event;
    anys_port *port;
    must(anys_port_create(&port));
    Stint stint = lane.time([&] {
        anys_status outcome;
        void *user;
        event.record(lane.index);
        must(anys_port_watch(port, event.event, ANYS_FOREVER, nullptr));
        while (must(anys_port_take(port, &outcome, &user)) == ANYS_PENDING)
            std::this_thread::yield();
    });
    anys_port_release(port);
    return stint;
}

static void port_cycle() {
    anys_port *port;
    must(anys_port_create(&port));
    anys_port_descriptor(port);
    anys_port_release(port);
}

static void reset_interrupt_check() {
    anys_status (*check)(void *);
    void *user;
    must(anys_thread_interrupt_check(&check, &user));
    anys_thread_set_interrupt_check(check, user);
}

Operations wait_operations() {
    Entrant host_function = round_trips([](Lane &lane, Ours::Event &, void *flag) {
        cu(cuLaunchHostFunc(lane.native, raise_flag, flag));
    });
    Entrant call = round_trips([](Lane &lane, Ours::Event &, void *flag) {
        must(anys_stream_call(lane.stream, called, flag));
    });
    Entrant notify = round_trips([](Lane &lane, Ours::Event &event, void *flag) {
        event.record(lane.index);
        must(anys_event_notify(event.event, notified, flag));
    });
    Entrant notify_within = round_trips([](Lane &lane, Ours::Event &event, void *flag) {
        event.record(lane.index);
        must(anys_event_notify_within(event.event, long_timeout_ns, notified, flag));
    });
    return {
        {"Wait for all of 2", "anys_event_wait_all", wait_for_all(2)},
        {"Wait for all of 1000", "anys_event_wait_all", wait_for_all(1000)},
        {"Wait for any of 2", "anys_event_wait_any", wait_for_any(2)},
        {"Wait for any of 200", "anys_event_wait_any", wait_for_any(200)},
        {"Host function, until run", "anys_stream_call", {call, host_function}},
        {"Notify, until run", "anys_event_notify", {notify, host_function}},
        {"Notify within, until run", "anys_event_notify_within", {notify_within, host_function}},
        {"Port, until taken", "anys_port_watch anys_port_take", {through_port, host_function}},
        {"New port",
         "anys_port_create anys_port_descriptor anys_port_release",
         {TIMED(port_cycle())}},
        {"Get, set the interrupt check",
         "anys_thread_interrupt_check anys_thread_set_interrupt_check",
         {TIMED(reset_interrupt_check())}},
    };
}
