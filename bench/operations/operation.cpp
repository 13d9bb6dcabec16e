#include "operation.hpp"

static Operations gather() {
    anys_device_properties properties = {sizeof properties};
    must(anys_device_describe(gpu.device, &properties));
    Operations all;
    for (auto topic : {event_operations, stream_operations, wait_operations, device_operations,
                       memory_operations, work_operations})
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

static double round_of(const Entrant &entrant, int threads, int most_calls) {
    auto in_lane = [&](int index, std::function<void()> line_up) {
        must(anys_device_make_current(gpu.device));
        Lane lane{index, threads == 1 ? 3e5 : 2e6, most_calls, std::move(line_up)};
        return entrant(lane);
    };
    double ns = threads == 1 ? in_lane(0, [] {}) : on_threads(threads, in_lane);
    // Neither queued work nor our background work may run into the next rival's round.
    must(anys_device_synchronize(gpu.device));
    return ns;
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
