// What a trace costs, how true its times are, and how it bears a long run. On the default device.
#include "harness.hpp"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sys/resource.h>
#include <unistd.h>

namespace {

constexpr int CALLS = 200; // too few to fill a driver's queue, marks and all
constexpr int ROUNDS = 101;

anys_device *device;
anys_stream *stream, *other;
volatile uint32_t *word;
std::string path;

void fill(uint32_t value) {
    must(
        anys_stream_fill(stream, const_cast<uint32_t *>(word), &value, sizeof value, sizeof value));
}

anys_event *new_event(uint32_t flags) {
    anys_event *event;
    must(anys_event_create(device, flags, &event));
    return event;
}

double after_warm_up(
    const std::function<void()> &call, const std::function<void()> &between_passes = [] {}) {
    double ns = 0;
    for (int pass = 0; pass < 3; pass++) {
        ns = mean_ns(CALLS, call);
        must(anys_stream_synchronize(stream));
        must(anys_stream_synchronize(other));
        must(anys_trace_flush());
        between_passes();
    }
    return ns;
}

// `marks` is how many timing records the trace adds. The rival makes them by hand.
void cost(const Table &table, const char *name, int calls, int marks,
          const std::function<void()> &call) {
    std::vector<anys_event *> timed(size_t(marks) * CALLS + 1);
    std::generate(timed.begin(), timed.end(), [] { return new_event(ANYS_EVENT_TIMING); });
    size_t next = 0;
    auto by_hand = [&] {
        for (int i = 0; i < marks; i++) {
            must(anys_event_record(timed[next], stream));
            next = next + 1 < timed.size() ? next + 1 : 0;
            if (i == 0)
                call();
        }
        if (!marks)
            call();
    };
    // Times have to be read, which moves the driver's events to the reader's core.
    auto read_elsewhere = [&] {
        std::thread([&] {
            for (size_t i = 1; i < timed.size(); i++) {
                double milliseconds;
                anys_event_elapsed_time(timed[0], timed[i], &milliseconds);
            }
        }).join();
    };
    auto traced = [&] {
        must(anys_trace_start(path.c_str()));
        double ns = after_warm_up(call);
        must(anys_trace_stop());
        return ns;
    };
    table.row(
        name,
        race(ROUNDS, {traced, [&] { return after_warm_up(by_hand, read_elsewhere); },
                      [&] { return after_warm_up(by_hand); }, [&] { return after_warm_up(call); }}),
        {{1, 1, 150.0 * calls}});
    std::for_each(timed.begin(), timed.end(), anys_event_release);
}

void costs() {
    Table table({"traced", "timing records, read by another thread", "never read", "untraced"});
    anys_event *complete = new_event(0), *event = new_event(0);
    must(anys_event_record(complete, stream));
    must(anys_event_synchronize(complete));
    cost(table, "synchronize a complete event", 1, 0,
         [&] { must(anys_event_synchronize(complete)); });
    cost(table, "wait for a complete event", 1, 0,
         [&] { must(anys_stream_wait_event(stream, complete)); });
    cost(table, "record", 1, 1, [&] { must(anys_event_record(event, stream)); });
    cost(table, "fill", 1, 2, [] { fill(0); });
    cost(table, "wait for a stream", 1, 3, [] { must(anys_stream_wait_stream(stream, other)); });
    cost(table, "begin and end a range", 2, 2, [] {
        must(anys_stream_range_begin(stream, "a range"));
        must(anys_stream_range_end(stream));
    });
    anys_event_release(complete);
    anys_event_release(event);
}

// The times of the lines that contain `part`, in nanoseconds.
std::vector<double> times_of(const std::string &part) {
    std::vector<double> times;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);)
        if (line.find(part) != std::string::npos)
            times.push_back(1000 * std::stod(line.substr(line.find("\"ts\":") + 5)));
    return times;
}

// The host watches each fill land in pinned memory, which owes nothing to the device's clock. A
// sighting that the system interrupted is dropped.
void truth() {
    std::vector<double> seen, errors;
    must(anys_trace_start(path.c_str()));
    for (uint32_t value = 1; value <= 2000; value++) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        static std::atomic<bool> queued;
        queued = false;
        must(anys_stream_call(
            stream,
            [](anys_status, void *) -> anys_status {
                while (!queued)
                    std::this_thread::yield();
                return ANYS_OK;
            },
            nullptr));
        fill(value);
        double before = now_ns(), earlier = before;
        queued = true;
        for (; *word != value; before = now_ns())
            earlier = before;
        double after = now_ns();
        seen.push_back(after - earlier < 1000 ? after : 0);
    }
    must(anys_stream_synchronize(stream));
    must(anys_trace_stop());
    auto ends = times_of("\"ph\":\"E\",\"pid\":" + std::to_string(getpid()) +
                         ",\"tid\":" + std::to_string((1U << 30) + anys_stream_id(stream)) + ",");
    for (size_t i = 0; i < seen.size(); i++)
        if (seen[i] != 0)
            errors.push_back((ends.at(2 * i + 1) - seen[i]) / 1000);
    std::printf(
        "\nA span's end less the moment that the host saw its result: median %.2f us of %zu\n",
        median(errors), errors.size());
    std::transform(errors.begin(), errors.end(), errors.begin(),
                   [](double us) { return std::abs(us); });
    std::sort(errors.begin(), errors.end());
    figure("The 99th percentile of its size", errors[errors.size() * 99 / 100], "us", 5);
    std::printf("The largest: %.2f us\n", errors.back());
}

double peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return double(usage.ru_maxrss) * 1024 / 1e6;
}

double long_run(int operations) {
    double start = now_ns();
    must(anys_trace_start(path.c_str()));
    for (int i = 1; i <= operations; i++) {
        fill(0);
        if (i % 1000 == 0)
            must(anys_stream_synchronize(stream));
    }
    must(anys_trace_stop());
    double ns = (now_ns() - start) / operations;
    auto bytes = double(std::filesystem::file_size(path));
    std::printf("%d fills: %.0f ns and %.0f bytes each, %s lost\n", operations, ns,
                bytes / operations, times_of("lost records").empty() ? "none" : "SOME");
    std::filesystem::remove(path);
    return ns;
}

void endurance() {
    double before = peak_megabytes(), million = long_run(1000000), ten_million = long_run(10000000);
    figure("Memory for ten million", peak_megabytes() - before, "MB", 64);
    figure("Time for each, against a million", ten_million / million, "times", 1.25);
}

} // namespace

int main() {
    void *memory;
    path = std::filesystem::temp_directory_path() /
           ("anystream-" + std::to_string(getpid()) + ".json");
    must(anys_device_get(nullptr, &device));
    must(anys_stream_create(device, nullptr, &stream));
    must(anys_stream_create(device, nullptr, &other));
    must(anys_memory_allocate(device, ANYS_MEMORY_PINNED, sizeof *word, &memory));
    word = static_cast<uint32_t *>(memory);
    fill(0);
    std::printf("On %s\n", anys_device_name(device));
    endurance(); // first, since it reads the peak of memory
    costs();
    truth();
    std::filesystem::remove(path);
}
