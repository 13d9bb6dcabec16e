#include "operation.hpp"

static Operations gather() {
    anys_device_properties properties = {sizeof properties};
    must(anys_device_describe(gpu.device, &properties));
    Operations all;
    for (auto topic : {event_operations, stream_operations, wait_operations, device_operations,
                       observer_operations, memory_operations, work_operations})
        for (auto &operation : topic())
            if (!(operation.needs & ~properties.capabilities))
                all.push_back(operation);
    return all;
}

const Operations &operations() {
    static const Operations all = gather();
    return all;
}

const Operation &operation_named(const std::string &name) {
    for (auto &operation : operations())
        if (operation.name == name)
            return operation;
    std::fprintf(stderr, "no operation is named \"%s\"\n", name.c_str());
    std::exit(1);
}

// From the first start to the last end, so that a lock gains nothing by starving some threads.
static double ns_per_call(const std::vector<Stint> &stints) {
    double start = INFINITY, end = 0, calls = 0;
    for (auto &stint : stints) {
        start = std::min(start, stint.start_ns);
        end = std::max(end, stint.end_ns);
        calls += stint.calls;
    }
    return (end - start) * double(stints.size()) / calls;
}

static double round_of(const Entrant &entrant, int threads, int most_calls) {
    std::vector<Stint> stints(threads);
    std::atomic<int> ready{0};
    auto line_up = [&] {
        for (ready++; ready < threads;)
            std::this_thread::yield();
    };
    auto run = [&](int index) {
        must(anys_device_make_current(gpu.device));
        Lane lane{index, threads == 1 ? 3e5 : 2e6, most_calls, line_up};
        stints[index] = entrant(lane);
    };
    std::vector<std::thread> others;
    for (int index = 1; index < threads; index++)
        others.emplace_back(run, index);
    run(0);
    for (auto &other : others)
        other.join();
    // Neither queued work nor our background work may run into the next rival's round.
    must(anys_device_synchronize(gpu.device));
    return ns_per_call(stints);
}

std::vector<double> time_operation(const Operation &operation, int threads, int rounds,
                                   double budget_ns) {
    std::vector<Round> rivals(operation.entrants.size());
    for (size_t i = 0; i < (gpu.context ? rivals.size() : 1); i++)
        if (operation.entrants[i])
            rivals[i] = [&, i] {
                return round_of(operation.entrants[i], threads, operation.most_calls);
            };
    return race(rounds, rivals, budget_ns);
}
