// Notifications, waits for any event and waits across backends, on an NVIDIA GPU.
#include "cuda_set_up.hpp"

#include <filesystem>
#include <fstream>
#include <unistd.h>

static double cycles_per_us;
static std::atomic<int> delivered;

static void spin_for(int stream, double us) {
    launch_natively(stream, uint64_t(us * cycles_per_us));
}

static anys_event *record_on(anys_stream *stream) {
    anys_event *event;
    must(anys_event_create(anys_stream_device(stream), 0, &event));
    must(anys_event_record(event, stream));
    return event;
}

// Stores the time in `when`, unless that is null.
static void count(anys_status status, void *when) {
    must(status);
    if (when)
        *static_cast<double *>(when) = now_ns();
    delivered++;
}

static void notify_on(anys_stream *stream, double *when = nullptr) {
    anys_event *event = record_on(stream);
    must(anys_event_notify(event, count, when));
    anys_event_release(event);
}

static void await_deliveries(int expected, useconds_t nap) {
    while (delivered < expected)
        if (nap)
            usleep(nap);
    delivered = 0;
}

// What threads other than this one use while it runs `body`, in percent of a core.
template <class Body> static double others_share(Body body) {
    auto used = [] { return now_ns(CLOCK_PROCESS_CPUTIME_ID) - now_ns(CLOCK_THREAD_CPUTIME_ID); };
    double before = used(), start = now_ns();
    body();
    return 100 * (used() - before) / (now_ns() - start);
}

// The time for each of many rounds, until the last has called back.
template <class Body> static Round called_back(Body body) {
    return [=] {
        const int count = 200;
        double start = now_ns();
        for (int i = 0; i < count; i++) {
            spin_for(0, 0);
            body();
        }
        await_deliveries(count, 0);
        double ns = (now_ns() - start) / count;
        cu(cuCtxSynchronize());
        return ns;
    };
}

static void rounds(const Table &table) {
    Round host_function = called_back([] {
        cu(cuLaunchHostFunc(
            gpu.natives[0], [](void *) { delivered++; }, nullptr));
    });
    table.row("Launch and notification, against cuLaunchHostFunc",
              race(31, {called_back([] { notify_on(gpu.streams[0]); }), host_function}),
              {faster(DRIVER, 4)});

    anys_device *processor;
    anys_stream *host;
    must(anys_device_get("cpu", &processor));
    must(anys_stream_create(processor, nullptr, &host));
    Round hand_over = called_back([=] {
        must(anys_stream_wait_stream(host, gpu.streams[0]));
        must(anys_stream_call(
            host,
            [](anys_status status, void *) {
                delivered++;
                return status;
            },
            nullptr));
        must(anys_stream_wait_stream(gpu.streams[0], host));
    });
    table.row("From CUDA to the CPU and back, against the same",
              race(31, {hand_over, host_function}), {{DRIVER, 1}});
}

// Each of 8 streams has 125 events pending, and one stream reaches its first after 100 ms.
static void wait_for_any(const Table &table) {
    std::vector<double> used[2];
    auto round = [&](int rival) {
        std::vector<anys_event *> ours;
        std::vector<Driver::Event> theirs(1000);
        for (int stream = 0; stream < Gpu::stream_count; stream++)
            spin_for(stream, stream == 5 ? 100e3 : 110e3);
        double start = now_ns();
        for (size_t i = 0; i < theirs.size(); i++) {
            ours.push_back(record_on(gpu.streams[i % Gpu::stream_count]));
            theirs[i].record(int(i % Gpu::stream_count));
        }
        double before = now_ns(CLOCK_THREAD_CPUTIME_ID);
        size_t index = 0;
        anys_status outcome;
        if (rival == OURS)
            must(anys_event_wait_any(ours.data(), ours.size(), ANYS_FOREVER, &index, &outcome));
        else
            while (!theirs[index].query())
                index = (index + 1) % theirs.size();
        double wall = now_ns() - start;
        used[rival].push_back(now_ns(CLOCK_THREAD_CPUTIME_ID) - before);
        cu(cuCtxSynchronize());
        for (auto *event : ours)
            anys_event_release(event);
        return wall;
    };
    auto wall = race(11, {[&] { return round(OURS); }, [&] { return round(DRIVER); }});
    table.row("Wait for any of 1,000 events, against a loop of queries", wall, {{DRIVER, 1.01}});
    table.row("The processor time of that", {median(used[OURS]), median(used[DRIVER])},
              {faster(DRIVER, 10)});
}

// The stream writes a word just before each record, and this thread watches for it.
static void latency() {
    const uint32_t completions = 400;
    std::vector<double> delays, shares;
    for (int pass = 0; pass < 10; pass++) {
        std::vector<double> seen(completions), called(completions);
        *gpu.gate = 0;
        spin_for(0, 20e3);
        for (uint32_t i = 0; i < completions; i++) {
            spin_for(0, 80);
            cu(cuStreamWriteValue32(gpu.natives[0], CUdeviceptr(gpu.gate), i + 1, 0));
            notify_on(gpu.streams[0], &called[i]);
        }
        auto watch = [&](uint32_t from, uint32_t to) {
            for (uint32_t i = from; i < to; i++) {
                while (*gpu.gate <= i)
                    continue;
                seen[i] = now_ns();
            }
        };
        watch(0, 1);
        shares.push_back(others_share([&] { watch(1, completions); }));
        await_deliveries(completions, 0);
        for (uint32_t i = 0; i < completions; i++)
            delays.push_back((called[i] - seen[i]) / 1e3);
    }
    std::sort(delays.begin(), delays.end());
    figure("Completion to callback, 80 us apart: median", median(delays), "us", 10);
    std::printf("The 99th percentile: %.1f us\n", delays[delays.size() * 99 / 100]);
    figure("The library's threads meanwhile", median(shares), "% of a core", 100);
}

static void slow_completions() {
    for (int i = 0; i < 100; i++) {
        spin_for(0, 10e3);
        notify_on(gpu.streams[0]);
    }
    figure("100 completions a second", others_share([] { await_deliveries(100, 10000); }),
           "% of a core", 10);
    spin_for(0, 1e6);
    notify_on(gpu.streams[0]);
    figure("One event outstanding for 1 s", others_share([] { await_deliveries(1, 10000); }),
           "% of a core", 2);
}

static void outstanding(int stream_count, int notifications) {
    std::vector<anys_stream *> streams(stream_count);
    for (auto &stream : streams)
        must(anys_stream_create(gpu.device, nullptr, &stream));
    spin_for(0, 1.2e6);
    for (auto *stream : streams)
        must(anys_stream_wait_stream(stream, gpu.streams[0]));
    for (int i = 0; i < notifications; i++)
        notify_on(streams[i % stream_count]);
    usleep(100000);
    double share = others_share([] { usleep(500000); });
    std::printf("%d notifications outstanding on %d streams: %.2f %% of a core\n",
                notifications - delivered, stream_count, share);
    await_deliveries(notifications, 1000);
    for (auto *stream : streams)
        anys_stream_release(stream);
}

static void lateness() {
    const double timeout_ns = 20e6;
    CUdeviceptr memory;
    cu(cuMemAlloc(&memory, 4 << 20));
    double worst = 0;
    std::thread stuck;
    {
        Held held;
        anys_event *event = record_on(gpu.streams[0]);
        std::atomic<bool> freed{false};
        stuck = std::thread([&freed, memory] {
            cu(cuCtxSetCurrent(gpu.context));
            cu(cuMemFree(memory));
            freed = true;
        });
        usleep(50000);
        for (int i = 0; i < 20; i++) {
            double called, start = now_ns();
            auto timed_out = [](anys_status status, void *when) {
                count(status == ANYS_ERROR_TIMEOUT ? ANYS_OK : ANYS_ERROR_DRIVER, when);
            };
            must(anys_event_notify_within(event, uint64_t(timeout_ns), timed_out, &called));
            await_deliveries(1, 1000);
            worst = std::max(worst, called - start - timeout_ns);
        }
        if (freed)
            std::abort();
        anys_event_release(event);
        *gpu.gate = 1;
        stuck.join();
    }
    figure("The latest of 20 deadlines, with the driver stuck", worst / 1e6, "ms", 2);
}

static void at_rest() {
    usleep(1500000);
    int threads = 0;
    for (auto &task : std::filesystem::directory_iterator("/proc/self/task")) {
        std::string name;
        std::ifstream(task.path() / "comm") >> name;
        threads += name == "anystream";
    }
    figure("Library threads left to wake up, with nothing outstanding", threads, "threads", 0);
}

int main() {
    set_up();
    cycles_per_us = measure_clock();
    Table table({"anystream", "driver"});
    rounds(table);
    wait_for_any(table);
    std::printf("\n");
    latency();
    slow_completions();
    outstanding(8, 100000);
    outstanding(64, 64);
    outstanding(64, 100000);
    lateness();
    at_rest();
}
