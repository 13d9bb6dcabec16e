// Timing rivals side by side, and printing the table.
#pragma once

#include <anystream/anystream.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <string>
#include <thread>
#include <vector>

inline anys_status must(anys_status status) {
    if (status < 0) {
        std::fprintf(stderr, "%s\n", anys_last_error());
        std::_Exit(1); // other threads may be in the driver
    }
    return status;
}

inline double now_ns(clockid_t clock = CLOCK_MONOTONIC) {
    timespec now{};
    clock_gettime(clock, &now);
    return double(now.tv_sec) * 1e9 + double(now.tv_nsec);
}

inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

// One round of one rival, giving nanoseconds. Empty if the rival has no such call.
using Round = std::function<double()>;

template <class Body> double mean_ns(int calls, Body body) {
    double start = now_ns();
    for (int i = 0; i < calls; i++)
        body();
    return (now_ns() - start) / calls;
}

// Medians. The rivals take turns, and take turns to go first, so that drift hits all alike. Past
// the budget it stops at three rounds, and far past it at one.
inline std::vector<double> race(int rounds, const std::vector<Round> &rivals,
                                double budget_ns = INFINITY) {
    std::vector<std::vector<double>> samples(rivals.size());
    auto has_time = [budget_ns, start = now_ns()](int round) {
        return round < 2 || now_ns() - start < (round < 4 ? 4 : 1) * budget_ns;
    };
    for (int round = 0; round <= rounds && has_time(round); round++)
        for (size_t turn = 0; turn < rivals.size(); turn++) {
            size_t rival = (turn + round) % rivals.size();
            double ns = rivals[rival] ? rivals[rival]() : 0;
            if (round > 0)
                samples[rival].push_back(ns);
        }
    std::vector<double> medians;
    medians.reserve(samples.size());
    for (auto &of_rival : samples)
        medians.push_back(median(of_rival));
    return medians;
}

// Ours may take `share` of a rival's time, plus `slack_ns`.
struct Target {
    size_t rival;
    double share;
    double slack_ns = 0;
};

inline Target faster(size_t rival, double times) {
    return {rival, 1 / times};
}

class Table {
  public:
    // The first rival is anystream.
    explicit Table(std::vector<std::string> rivals) : rivals(std::move(rivals)) {
        std::printf("\n| ns |");
        for (auto &name : this->rivals)
            std::printf(" %s |", name.c_str());
        std::printf(" target |\n|---|");
        for (size_t i = 0; i <= this->rivals.size(); i++)
            std::printf("---|");
        std::printf("\n");
    }

    void row(const std::string &name, const std::vector<double> &ns,
             const std::vector<Target> &targets = {}) const {
        std::printf("| %s |", name.c_str());
        for (size_t i = 0; i < rivals.size(); i++)
            if (i < ns.size() && ns[i] != 0)
                std::printf(ns[i] < 100 ? " %.1f |" : " %.0f |", ns[i]);
            else
                std::printf(" |");
        for (auto &target : targets) {
            double theirs = ns[target.rival], limit = theirs * target.share + target.slack_ns;
            if (theirs != 0)
                std::printf(" %.2fx %s, limit %.0f: %s;", theirs / ns[0],
                            rivals[target.rival].c_str(), limit, ns[0] <= limit ? "met" : "MISSED");
        }
        std::printf(" |\n");
        std::fflush(stdout);
    }

  private:
    std::vector<std::string> rivals;
};

inline void figure(const char *name, double value, const char *unit, double limit) {
    std::printf("%s: %.2f %s, limit %g: %s\n", name, value, unit, limit,
                value <= limit ? "met" : "MISSED");
    std::fflush(stdout);
}
