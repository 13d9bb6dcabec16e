// The CPU backend beside a plain mutex-and-condition queue and OpenCL, and its use of memory.
#include "harness.hpp"

#include <condition_variable>
#include <deque>
#include <fstream>
#include <malloc.h>
#include <mutex>
#include <unistd.h>

#ifdef WITH_OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#endif

static anys_device *device;
alignas(64) static uint64_t calls_run;

// Each rival queues a call that counts, and waits through an event for all that it has queued.
class Ours {
  public:
    Ours() {
        must(anys_stream_create(device, nullptr, &stream));
        must(anys_event_create(device, 0, &event));
    }
    void call() {
        must(anys_stream_call(
            stream,
            [](anys_status status, void *) {
                calls_run++;
                return status;
            },
            nullptr));
    }
    void record_and_wait() {
        must(anys_event_record(event, stream));
        must(anys_event_synchronize(event));
    }

  private:
    anys_stream *stream;
    anys_event *event;
};

class PlainQueue {
  public:
    PlainQueue() {
        std::thread([this] { serve(); }).detach();
    }
    void call() {
        {
            std::lock_guard<std::mutex> lock(mutex);
            calls.push_back([] { calls_run++; });
            added++;
        }
        more.notify_one();
    }
    void record_and_wait() {
        std::unique_lock<std::mutex> lock(mutex);
        awaited = added;
        reached.wait(lock, [&] { return completed >= awaited; });
    }

  private:
    [[noreturn]] void serve() {
        std::unique_lock<std::mutex> lock(mutex);
        for (;;) {
            more.wait(lock, [&] { return !calls.empty(); });
            auto *next = calls.front();
            calls.pop_front();
            lock.unlock();
            next();
            lock.lock();
            if (++completed == awaited)
                reached.notify_all();
        }
    }

    std::mutex mutex;
    std::condition_variable more, reached;
    std::deque<void (*)()> calls;
    uint64_t added = 0, completed = 0, awaited = 0;
};

#ifdef WITH_OPENCL
class OpenCl {
  public:
    OpenCl() {
        cl_platform_id platform;
        cl_device_id processor;
        char version[256];
        cl_int status;
        check(clGetPlatformIDs(1, &platform, nullptr));
        check(clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version, nullptr));
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &processor, nullptr));
        cl_context context = clCreateContext(nullptr, 1, &processor, nullptr, nullptr, &status);
        check(status);
        queue = clCreateCommandQueue(context, processor, 0, &status);
        check(status);
        std::printf("%s\n", version);
    }
    void call() {
        check(clEnqueueNativeKernel(
            queue, [](void *) { calls_run++; }, nullptr, 0, 0, nullptr, nullptr, 0, nullptr,
            nullptr));
    }
    void record_and_wait() {
        cl_event event;
        check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event));
        check(clWaitForEvents(1, &event));
        check(clReleaseEvent(event));
    }

  private:
    static void check(cl_int status) {
        if (status != CL_SUCCESS) {
            std::fprintf(stderr, "OpenCL returned %d\n", status);
            std::exit(1);
        }
    }

    cl_command_queue queue;
};
#endif

// The time for each call, when `batch` of them are queued before each wait.
template <class Rival> static Round batches(Rival &rival, int count, int batch) {
    return [&rival, count, batch] {
        uint64_t expected = calls_run + uint64_t(count) * batch;
        double ns = mean_ns(count, [&] {
            for (int i = 0; i < batch; i++)
                rival.call();
            rival.record_and_wait();
        });
        if (calls_run != expected)
            std::abort();
        // A rival's threads may poll for a while, which must not slow the next.
        usleep(2000);
        return ns / batch;
    };
}

static void speed() {
    auto &ours = *new Ours;
    auto &plain = *new PlainQueue;
#ifdef WITH_OPENCL
    auto &opencl = *new OpenCl;
#endif
    Table table({"anystream", "mutex and condition", "OpenCL"});
    for (int batch : {1, 100, 10000, 1000000}) {
        int count = std::max(1, 2000 / batch);
        std::vector<Round> rivals = {batches(ours, count, batch), batches(plain, count, batch),
                                     nullptr};
#ifdef WITH_OPENCL
        if (batch <= 10000)
            rivals[2] = batches(opencl, count, batch);
#endif
        table.row(batch == 1 ? "Call, record, wake"
                             : "Host call, in batches of " + std::to_string(batch),
                  race(21, rivals), {faster(1, 2), faster(2, 2)});
    }
}

static double resident_mb() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * double(sysconf(_SC_PAGESIZE)) / 1e6;
}

static double heap_mb() {
    return double(mallinfo2().uordblks) / 1e6;
}

static anys_event *recorded_event(anys_stream *stream) {
    anys_event *event;
    must(anys_event_create(device, ANYS_EVENT_TIMING, &event));
    must(anys_event_record(event, stream));
    return event;
}

static void memory() {
    anys_stream *stream;
    must(anys_stream_create(device, nullptr, &stream));
    anys_event_release(recorded_event(stream));
    std::vector<anys_event *> events(1000000);

    double resident = resident_mb(), heap = heap_mb();
    for (int i = 0; i < 10000000; i++)
        anys_event_release(recorded_event(stream));
    figure("Growth over ten million create-record-release cycles", resident_mb() - resident, "MB",
           1);
    for (auto &event : events)
        event = recorded_event(stream);
    figure("A million live, recorded timing events", resident_mb() - resident, "MB", 128);
    for (auto *event : events)
        anys_event_release(event);
    must(anys_device_synchronize(device));
    figure("Heap still in use after their release", heap_mb() - heap, "MB", 1);
}

int main() {
    must(anys_device_get("cpu", &device));
    anys_device_properties properties = {sizeof properties};
    must(anys_device_describe(device, &properties));
    std::printf("%s, %u cores\n", properties.model, properties.compute_units);
    memory();
    speed();
}
