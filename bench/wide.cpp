// Times operations in C for bench/wide.py, which describes the requests that this answers.
#include "operations/operation.hpp"

#include <iostream>

// Drivers are not made for more: each of their streams takes memory on the device.
static constexpr size_t most_gpu_streams = 1000;

// Objects that only stay alive. Each has its native object, so the rivals' driver carries them too.
class Crowd {
  public:
    // The notifications wait on another device, since a hold on this one would block every free.
    Crowd() {
        static uint32_t closed;
        anys_device *elsewhere;
        must(anys_device_get("cpu:1", &elsewhere));
        must(anys_stream_create(elsewhere, nullptr, &stuck));
        must(anys_stream_call(stuck, await_gate, &closed));
    }

    void grow_to(size_t live) {
        bool on_cpu = std::string(anys_backend_name(anys_device_backend(gpu.device))) == "cpu";
        grow(events, live, [](size_t i) { (new Ours::Event)->record(int(i % Gpu::stream_count)); });
        grow(streams, on_cpu ? live : std::min(live, most_gpu_streams), add_stream);
        grow(allocations, live, [](size_t) {
            void *memory;
            must(anys_memory_allocate(gpu.device, ANYS_MEMORY_DEVICE, small_bytes, &memory));
        });
        grow(notifications, live, [this](size_t i) { add_notification(i); });
        must(anys_device_synchronize(gpu.device));
        std::printf("%zu events, %zu streams, %zu allocations, %zu notifications\n", events,
                    streams, allocations, notifications);
    }

  private:
    // Stops short if the driver slows to a crawl. The answer gives the counts that were reached.
    template <class Add> static void grow(size_t &count, size_t live, Add add) {
        for (double end = now_ns() + 4e9; count < live && now_ns() < end; count++)
            add(count);
    }

    // Every other one has handed out its handle.
    static void add_stream(size_t i) {
        anys_stream *stream;
        void *native;
        must(anys_stream_create(gpu.device, nullptr, &stream));
        if (i % 2)
            must(anys_stream_native(stream, &native));
    }

    // Every other one has a deadline.
    void add_notification(size_t i) {
        anys_event *event;
        must(anys_event_create(anys_stream_device(stuck), 0, &event));
        must(anys_event_record(event, stuck));
        must(anys_event_notify_within(
            event, i % 2 ? long_timeout_ns : ANYS_FOREVER,
            [](anys_status, void *) { std::abort(); }, nullptr));
        anys_event_release(event);
    }

    anys_stream *stuck;
    size_t events = 0, streams = 0, allocations = 0, notifications = 0;
};

static void answer(const Operation &operation, int threads) {
    const char *rivals[] = {"anystream", "driver", "c10"};
    auto ns = time_operation(operation, threads, threads == 1 ? 21 : 9, 1e8);
    for (size_t i = 0; i < ns.size(); i++)
        if (ns[i] != 0)
            std::printf("%s=%.1f\t", rivals[i], ns[i]);
    std::printf("\n");
}

int main() {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    set_up_streams(nullptr);
    for (auto &operation : operations())
        std::printf("%s\t", operation.name.c_str());
    std::printf("\n");

    Crowd crowd;
    std::string request, name;
    for (int count; std::cin >> request >> count;) {
        if (request == "live")
            crowd.grow_to(count);
        else if (std::getline(std::cin >> std::ws, name))
            answer(operation_named(name), count);
    }
    std::_Exit(0); // the crowd's stream is stuck for good
}
