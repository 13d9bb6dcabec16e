// Host costs on an NVIDIA GPU, beside the driver and PyTorch's c10::Event.
#include "cuda_set_up.hpp"

#include <deque>

#define EVENT(rival) typename decltype(rival)::Event

static constexpr int rounds = 101, calls = 300;

template <class Use> static std::vector<double> on_complete_event(Use use) {
    return race_all(rounds, [=](auto rival) {
        EVENT(rival) event;
        event.record(0);
        event.synchronize();
        return mean_ns(10 * calls, [&] { use(event); });
    });
}

template <class Use> static std::vector<double> on_fresh_events(Use use) {
    return race_all(rounds, [=](auto rival) {
        return mean_ns(calls, [&] {
            EVENT(rival) event;
            event.record(0);
            use(event);
        });
    });
}

static std::vector<double> records(bool timing) {
    return race_all(rounds, [=](auto rival) {
        EVENT(rival) event(timing);
        event.record(0);
        return mean_ns(calls, [&] { event.record(0); });
    });
}

static void events(const Table &table) {
    table.row("Query, complete", on_complete_event([](auto &event) { event.query(); }),
              {faster(DRIVER, 10)});
    table.row("Synchronize, complete", on_complete_event([](auto &event) { event.synchronize(); }),
              {faster(DRIVER, 10)});
    table.row("Stream wait, complete", on_complete_event([](auto &event) { event.block(1); }),
              {faster(DRIVER, 5)});
    table.row("Record", records(false), {{DRIVER, 1.3}, faster(TORCH, 2)});
    table.row("Record with timing", records(true), {{DRIVER, 1.05}});
    auto pending = race_all(rounds, [](auto rival) {
        EVENT(rival) event;
        event.record(0);
        Held held;
        event.record(0);
        return mean_ns(calls, [&] { event.query(); });
    });
    table.row("Query, pending", pending, {{DRIVER, 1.3}});
    auto elapsed = race_all(rounds, [](auto rival) {
        EVENT(rival) start(true), end(true);
        start.record(0);
        end.record(0);
        end.synchronize();
        return mean_ns(calls, [&] { start.until(end); });
    });
    table.row("Elapsed time", elapsed, {{DRIVER, 1.3}, faster(TORCH, 5)});
    table.row("Create, record, release", on_fresh_events([](auto &) {}),
              {faster(DRIVER, 1.4), faster(TORCH, 4)});
    table.row("Create, record, synchronize, release",
              on_fresh_events([](auto &event) { event.synchronize(); }));
    table.row("Create, record, stream wait, release",
              on_fresh_events([](auto &event) { event.block(1); }),
              {faster(DRIVER, 1.4), faster(TORCH, 4)});
}

// The cycle of events() where no other code has the streams' handles, and the least that the driver
// can do where it has: a reused event, and asking whether each stream is being captured.
static void joins(const Table &table) {
    auto join = [](auto rival, int from) {
        return mean_ns(calls, [&] {
            EVENT(rival) event;
            event.record(from);
            event.block(from + 1);
        });
    };
    auto unshared = race_all(rounds, [=](auto rival) {
        return join(rival, std::is_same_v<decltype(rival), Ours> ? Gpu::stream_count : 0);
    });
    table.row("The same, on streams whose handles were never taken", unshared,
              {faster(DRIVER, 1.4), faster(TORCH, 4)});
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

// Ours against the driver, for calls that c10 lacks.
template <class A, class B>
static std::vector<double> duel(int repeats, int count, A ours, B theirs) {
    auto of = [=](auto body) -> Round {
        return [=] {
            double ns = mean_ns(count, body);
            cu(cuCtxSynchronize());
            return ns;
        };
    };
    return race(repeats, {of(ours), of(theirs)});
}

static std::vector<double> stream_cycles(int32_t priority, bool hand_out) {
    anys_stream_options options = {sizeof options, nullptr, priority};
    auto ours = [=] {
        anys_stream *stream;
        void *native;
        must(anys_stream_create(gpu.device, &options, &stream));
        if (hand_out)
            must(anys_stream_native(stream, &native));
        anys_stream_release(stream);
    };
    return duel(rounds, calls, ours, [=] {
        CUstream stream;
        cu(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, priority));
        cu(cuStreamDestroy(stream));
    });
}

static void streams(const Table &table) {
    auto query =
        race_all(rounds, [](auto rival) { return mean_ns(calls, [&] { rival.query(0); }); });
    table.row("Query an idle stream", query, {{DRIVER, 1.3}});
    auto wait =
        race_all(rounds, [](auto rival) { return mean_ns(calls, [&] { rival.synchronize(0); }); });
    table.row("Synchronize an idle stream", wait, {{DRIVER, 2}});
    table.row("The same with a timeout",
              duel(
                  rounds, calls,
                  [] { must(anys_stream_synchronize_for(gpu.streams[0], 1000000000)); },
                  [] { Driver::synchronize(0); }));
    table.row("Create and release a stream", stream_cycles(0, false), {faster(DRIVER, 10)});
    table.row("The same, handing out its handle", stream_cycles(-1, true), {faster(DRIVER, 10)});
}

#ifdef WITH_C10
extern "C" int32_t aoti_torch_get_current_cuda_stream(int32_t device, void **stream);

static void following(const Table &table) {
    auto ours = [] {
        anys_stream *stream;
        must(anys_stream_current(gpu.device, &stream));
        anys_stream_release(stream);
    };
    auto theirs = [] {
        void *stream;
        aoti_torch_get_current_cuda_stream(0, &stream);
    };
    for (bool side : {true, false}) {
        c10::cuda::setCurrentCUDAStream(side ? c10::cuda::getStreamFromPool()
                                             : c10::cuda::getDefaultCUDAStream());
        auto ns = duel(rounds, 10 * calls, ours, theirs);
        table.row(side ? "Current stream and its release, on PyTorch's side stream"
                       : "The same on its default stream",
                  {ns[0], 0, ns[1]}, {{TORCH, 1, 20}});
    }
}
#endif

static std::vector<double> complete_queries(int threads) {
    return race_all(11, [=](auto rival) {
        EVENT(rival) event;
        event.record(0);
        event.synchronize();
        // Enough calls that the threads overlap, however quick each is.
        int count = std::is_same_v<decltype(rival), Ours> ? 2000000 : 5000;
        return on_threads(threads, [&](int, auto line_up) {
            cu(cuCtxSetCurrent(gpu.context));
            line_up();
            return mean_ns(count, [&] { event.query(); });
        });
    });
}

static void threads(const Table &table) {
    auto cycles = race_all(11, [](auto rival) {
        return on_threads(Gpu::stream_count, [](int thread, auto line_up) {
            cu(cuCtxSetCurrent(gpu.context));
            line_up();
            return mean_ns(2000, [&] {
                EVENT(rival) event;
                event.record(thread);
                event.synchronize();
            });
        });
    });
    table.row("8 threads: create, record, synchronize, release", cycles, {faster(DRIVER, 2)});
    auto alone = complete_queries(1);
    table.row("1 thread: query, complete", alone);
    table.row("8 threads: query, complete", complete_queries(8), {{DRIVER, 0, 1.5 * alone[OURS]}});
}

static void work(const Table &table) {
    auto launches =
        race_all(5 * rounds, [](auto rival) { return mean_ns(100, [&] { rival.launch(0, 0); }); });
    launches[TORCH] = 0;
    table.row("Kernel launch", launches, {{DRIVER, 1.03}});

    const size_t most = 16 << 20;
    void *host, *memory;
    must(anys_memory_allocate(gpu.device, ANYS_MEMORY_PINNED, most, &host));
    must(anys_memory_allocate(gpu.device, ANYS_MEMORY_DEVICE, most, &memory));
    for (size_t bytes : {size_t{256}, most}) {
        std::string size = bytes == most ? "16 MiB" : "256 B";
        uint32_t pattern = 0x01020304;
        table.row(
            "Copy to the device, " + size,
            duel(
                3 * rounds, 20,
                [=] { must(anys_stream_copy(gpu.streams[0], memory, host, bytes)); },
                [=] { cu(cuMemcpyHtoDAsync(CUdeviceptr(memory), host, bytes, gpu.natives[0])); }),
            {{DRIVER, 1.03}});
        table.row(
            "Fill, " + size,
            duel(
                3 * rounds, 100,
                [=] { must(anys_stream_fill(gpu.streams[0], memory, &pattern, 4, bytes)); },
                [=] {
                    cu(cuMemsetD32Async(CUdeviceptr(memory), pattern, bytes / 4, gpu.natives[0]));
                }),
            {{DRIVER, 1.03}});
    }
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
    events(table);
    joins(table);
    streams(table);
#ifdef WITH_C10
    following(table);
#endif
    threads(table);
    work(table);
    workload(table, cycles_per_us);
    waits(table, cycles_per_us);
    device_time(table);
    auto second = uint64_t(1e6 * cycles_per_us);
    figure("A 1 s wait", core_share_of_wait<Ours>(second), "% of a core", 2);
    std::printf("The driver's: %.0f %% of a core\n", core_share_of_wait<Driver>(second));
}
