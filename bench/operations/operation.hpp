// One use of the API beside its rivals, written so that any number of threads can time it at once.
#pragma once

#include "../cuda_set_up.hpp"

#include <array>
#include <climits>

struct Stint {
    double start_ns, end_ns;
    int calls;
};

// One thread's part in a round. It queues on a stream of its own.
struct Lane {
    int index;
    double span_ns;
    int most_calls;
    std::function<void()> line_up;
    int neighbour = (index + 1) % Gpu::stream_count;
    anys_stream *stream = gpu.streams[index];
    CUstream native = gpu.natives[index];

    // Lanes run for one span and not for one count, so that they overlap.
    template <class Body> Stint time(Body body) {
        body();
        line_up();
        int calls = 0;
        double start = now_ns(), spent = 0;
        for (int batch = 1; spent < span_ns && calls < most_calls;) {
            batch = std::min(batch, most_calls - calls);
            for (int i = 0; i < batch; i++)
                body();
            calls += batch;
            spent = now_ns() - start;
            if (spent < span_ns / 8)
                batch *= 4;
        }
        return {start, start + spent, calls};
    }
};

using Entrant = std::function<Stint(Lane &)>;
using Entrants = std::array<Entrant, 3>; // by OURS, DRIVER and TORCH; empty for no such call

struct Operation {
    std::string name;
    const char *covers; // the exported functions in the timed span, for bench/check.py
    Entrants entrants;
    int most_calls = INT_MAX; // in a round; past a full queue, it is the device that is timed
    uint64_t needs = 0;       // ANYS_CAPABILITY_*
};

using Operations = std::vector<Operation>;

// An entrant with nothing to set up.
#define TIMED(...) [=](Lane &lane) { return lane.time([&] { __VA_ARGS__; }); }

#ifdef WITH_C10
#define IF_C10(...) __VA_ARGS__
#else
#define IF_C10(...) nullptr
#endif

#define EVENT(rival) typename decltype(rival)::Event

// `generic(rival, lane)` for each rival.
template <class Generic> Entrants each_rival(Generic generic) {
    auto of = [=](auto rival) -> Entrant {
        return [=](Lane &lane) { return generic(rival, lane); };
    };
    return {of(Ours{}), of(Driver{}), IF_C10(of(C10{}))};
}

constexpr size_t small_bytes = 256, large_bytes = 16 << 20;
constexpr uint64_t long_timeout_ns = 3600'000'000'000;

Operations device_operations(), event_operations(), memory_operations(), observer_operations(),
    stream_operations(), wait_operations(), work_operations();

// All that the device can do. Call set_up_streams first.
const Operations &operations();
const Operation &operation_named(const std::string &name);

// Each rival's median, in nanoseconds a call on each thread.
std::vector<double> time_operation(const Operation &operation, int threads, int rounds,
                                   double budget_ns = INFINITY);
