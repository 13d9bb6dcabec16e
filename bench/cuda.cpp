// Host costs on an NVIDIA GPU, beside the driver and PyTorch's c10::Event.
#include "operations/operation.hpp"

#include <deque>

static constexpr int rounds = 101, calls = 300;

static std::vector<double> timed(const std::string &name, int threads = 1) {
    return time_operation(operation_named(name), threads, threads == 1 ? rounds : 11);
}

static void single_calls(const Table &table) {
    const std::vector<Target> cycle = {faster(DRIVER, 1.4), faster(TORCH, 4)};
    const std::vector<Target> queuing = {{DRIVER, 1.03}}, following = {{TORCH, 1, 20}};
    const std::pair<const char *, std::vector<Target>> rows[] = {
        {"Query, complete", {faster(DRIVER, 10)}},
        {"Synchronize, complete", {faster(DRIVER, 10)}},
        {"Stream wait, complete", {faster(DRIVER, 5)}},
        {"Record", {{DRIVER, 1.3}, faster(TORCH, 2)}},
        {"Record with timing", {{DRIVER, 1.05}}},
        {"Query, pending", {{DRIVER, 1.3}}},
        {"Elapsed time", {{DRIVER, 1.3}, faster(TORCH, 5)}},
        {"New event, record", cycle},
        {"New event, record, synchronize", {}},
        {"New event, record, stream wait", cycle},
        {"Record, wait, private streams", cycle},
        {"Query an idle stream", {{DRIVER, 1.3}}},
        {"Synchronize an idle stream", {{DRIVER, 2}}},
        {"Idle stream, with timeout", {}},
        {"New stream", {faster(DRIVER, 10)}},
        {"New stream and its handle", {faster(DRIVER, 10)}},
        {"Current stream, side", following},
        {"Current stream, default", following},
        {"Launch", queuing},
        {"Copy 256 B", queuing},
        {"Copy 16 MiB", queuing},
        {"Fill 256 B", queuing},
        {"Fill 16 MiB", queuing},
    };
    for (auto &[name, targets] : rows)
        table.row(name, timed(name), targets);
}

// The least that the driver can do to join two streams whose handles are out: a reused event, and
// asking whether each stream is being captured.
static void least_join(const Table &table) {
    Driver::Event event;
    CUstreamCaptureStatus state;
    auto least = [&] {
        return mean_ns(calls, [&] {
            cu(cuStreamIsCapturing(gpu.natives[0], &state));
            event.record(0);
            cu(cuStreamIsCapturing(gpu.natives[1], &state));
            event.block(1);
        });
    };
    table.row("The driver's share: record, wait, two capture checks",
              race(rounds, {nullptr, least}));
}

static void threads(const Table &table) {
    table.row("8 threads: new event, record, synchronize",
              timed("New event, record, synchronize", 8), {faster(DRIVER, 2)});
    auto alone = timed("Query, one shared event");
    table.row("1 thread: query, complete", alone);
    table.row("8 threads: query, complete", timed("Query, one shared event", 8),
              {{DRIVER, 0, 1.5 * alone[OURS]}});
}

// Each task waits for the one before it and an older one, both on other streams, and the loop polls
// what is outstanding. An event is released when it is complete and nothing more will wait for it.
template <class Rival> static double schedule(int tasks, size_t window, uint64_t cycles) {
    const size_t reach = 7;
    std::deque<typename Rival::Event> events;
    double start = now_ns();
    for (int task = 0; task < tasks; task++) {
        int stream = task % 4;
        if (events.size() >= reach) {
            events[events.size() - reach].block(stream);
            events[events.size() - 2].block(stream);
        }
        Rival::launch(stream, cycles);
        events.emplace_back().record(stream);
        do {
            size_t finished = 0;
            while (finished < events.size() && events[finished].query())
                finished++;
            for (; finished && events.size() > reach; finished--)
                events.pop_front();
        } while (events.size() > window);
    }
    for (auto &event : events)
        event.synchronize();
    return (now_ns() - start) / tasks;
}

static void workload(const Table &table, double cycles_per_us) {
    for (int us : {0, 10}) {
        auto ns = race_all(21, [=](auto rival) {
            return schedule<decltype(rival)>(2000, 64, uint64_t(us * cycles_per_us));
        });
        table.row("Scheduler's loop, each task of " + std::to_string(us) + " us", ns);
    }
}

static void waits(const Table &table, double cycles_per_us) {
    for (int us : {10, 100, 500, 2010, 3000, 10000, 100000}) {
        auto cycles = uint64_t(us * cycles_per_us);
        int repeats = us > 3000 ? 5 : rounds;
        Target target = us <= 100 ? Target{DRIVER, 1, 2000} : Target{DRIVER, 1.06};
        auto on_event = race_all(repeats, [=](auto rival) {
            EVENT(rival) event;
            event.record(0);
            return mean_ns(1, [&] {
                launch_natively(0, cycles);
                event.record(0);
                event.synchronize();
            });
        });
        auto on_stream = race_all(repeats, [=](auto rival) {
            return mean_ns(1, [&] {
                launch_natively(0, cycles);
                rival.synchronize(0);
            });
        });
        table.row("Event wait for " + std::to_string(us) + " us of work", on_event, {target});
        table.row("Stream wait for the same", on_stream, {target});
    }
}

// Device time for each of many kernels, all queued before the first starts.
template <class Between> static double kernel_pace_ns(Between between) {
    const int kernels = 200;
    Driver::Event start(true), end(true);
    {
        Held held;
        start.record(0);
        for (int i = 0; i < kernels; i++) {
            launch_natively(0, 0);
            between();
        }
        end.record(0);
    }
    end.synchronize();
    return start.until(end) * 1e6 / kernels;
}

static void device_time(const Table &table) {
    Ours::Event ours;
    Driver::Event theirs;
    for (int warm = 0; warm < calls; warm++)
        ours.record(0);
    auto ns = race(rounds, {[&] { return kernel_pace_ns([&] { ours.record(0); }); },
                            [&] { return kernel_pace_ns([&] { theirs.record(0); }); },
                            [] { return kernel_pace_ns([] {}); }});
    table.row("Device time a kernel, with a record after each", {ns[OURS], ns[DRIVER]});
    std::printf("\n");
    figure("Device time that a record adds, to within a 32 ns tick", ns[OURS] - ns[2], "ns", 32);
}

template <class Rival> static double core_share_of_wait(uint64_t cycles) {
    launch_natively(0, cycles);
    double wall = now_ns(), used = now_ns(CLOCK_PROCESS_CPUTIME_ID);
    Rival::synchronize(0);
    return 100 * (now_ns(CLOCK_PROCESS_CPUTIME_ID) - used) / (now_ns() - wall);
}

int main() {
    set_up();
    double cycles_per_us = measure_clock();
    Table table({"anystream", "driver", "c10"});
    single_calls(table);
    least_join(table);
    threads(table);
    workload(table, cycles_per_us);
    waits(table, cycles_per_us);
    device_time(table);
    auto second = uint64_t(1e6 * cycles_per_us);
    figure("A 1 s wait", core_share_of_wait<Ours>(second), "% of a core", 2);
    std::printf("The driver's: %.0f %% of a core\n", core_share_of_wait<Driver>(second));
}
