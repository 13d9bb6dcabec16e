// anystream, the CUDA driver and PyTorch's c10::Event behind one shape, so that each benchmark is
// written once. All three work on the same native streams.
#pragma once

#include "harness.hpp"

#include <cuda.h>

#ifdef WITH_C10
#include <c10/core/Event.h>
#include <c10/cuda/CUDAStream.h>
#endif

inline bool cu(CUresult result) {
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY) {
        std::fprintf(stderr, "the driver returned %d\n", int(result));
        std::_Exit(1);
    }
    return result == CUDA_SUCCESS;
}

struct Gpu {
    static constexpr int stream_count = 8;
    anys_device *device;
    // The second half have never handed out their handles, so the library knows them uncaptured.
    anys_stream *streams[2 * stream_count];
    anys_kernel *spin;
    CUcontext context; // null on another backend, where anystream has no rivals
    CUstream natives[stream_count];
    CUfunction native_spin;
    volatile uint32_t *gate; // pinned; one for each stream
};

inline Gpu gpu;

inline void launch_natively(int stream, uint64_t cycles) {
    void *arguments[] = {&cycles};
    cu(cuLaunchKernel(gpu.native_spin, 1, 1, 1, 1, 1, 1, 0, gpu.natives[stream], arguments,
                      nullptr));
}

struct Ours {
    class Event {
      public:
        explicit Event(bool timing = false) {
            must(anys_event_create(gpu.device, timing ? ANYS_EVENT_TIMING : 0, &event));
        }
        Event(const Event &) = delete;
        ~Event() {
            anys_event_release(event);
        }
        void record(int stream) {
            must(anys_event_record(event, gpu.streams[stream]));
        }
        void block(int stream) {
            must(anys_stream_wait_event(gpu.streams[stream], event));
        }
        bool query() {
            return must(anys_event_query(event)) == ANYS_OK;
        }
        void synchronize() {
            must(anys_event_synchronize(event));
        }
        double until(Event &end) {
            double milliseconds;
            must(anys_event_elapsed_time(event, end.event, &milliseconds));
            return milliseconds;
        }

        anys_event *event;
    };

    static void launch(int stream, uint64_t cycles) {
        const void *arguments[] = {&cycles};
        const size_t sizes[] = {sizeof cycles};
        anys_launch launch = {sizeof launch, {}, {}, 0, 1, arguments, sizes};
        must(anys_stream_launch(gpu.streams[stream], gpu.spin, &launch));
    }
    static void query(int stream) {
        must(anys_stream_query(gpu.streams[stream]));
    }
    static void synchronize(int stream) {
        must(anys_stream_synchronize(gpu.streams[stream]));
    }
};

struct Driver {
    class Event {
      public:
        explicit Event(bool timing = false) {
            cu(cuEventCreate(&event, timing ? 0 : CU_EVENT_DISABLE_TIMING));
        }
        Event(const Event &) = delete;
        ~Event() {
            cu(cuEventDestroy(event));
        }
        void record(int stream) {
            cu(cuEventRecord(event, gpu.natives[stream]));
        }
        void block(int stream) {
            cu(cuStreamWaitEvent(gpu.natives[stream], event, 0));
        }
        bool query() {
            return cu(cuEventQuery(event));
        }
        void synchronize() {
            cu(cuEventSynchronize(event));
        }
        double until(Event &end) {
            float milliseconds;
            cu(cuEventElapsedTime(&milliseconds, event, end.event));
            return milliseconds;
        }

        CUevent event;
    };

    static void launch(int stream, uint64_t cycles) {
        launch_natively(stream, cycles);
    }
    static void query(int stream) {
        cu(cuStreamQuery(gpu.natives[stream]));
    }
    static void synchronize(int stream) {
        cu(cuStreamSynchronize(gpu.natives[stream]));
    }
};

#ifdef WITH_C10
struct C10 {
    static inline std::vector<c10::Stream> streams;

    class Event {
      public:
        explicit Event(bool timing = false)
            : event(c10::kCUDA,
                    timing ? c10::EventFlag::BACKEND_DEFAULT : c10::EventFlag::PYTORCH_DEFAULT) {
        }
        void record(int stream) {
            event.record(streams[stream]);
        }
        void block(int stream) {
            event.block(streams[stream]);
        }
        bool query() {
            return event.query();
        }
        void synchronize() {
            event.synchronize();
        }
        double until(Event &end) {
            return event.elapsedTime(end.event);
        }

      private:
        c10::Event event;
    };

    static void launch(int stream, uint64_t cycles) {
        launch_natively(stream, cycles);
    }
    static void query(int stream) {
        streams[stream].query();
    }
    static void synchronize(int stream) {
        streams[stream].synchronize();
    }
};
#endif

enum {
    OURS,
    DRIVER,
    TORCH
};

// Races `round(rival)`, leaving the device idle between rounds.
template <class Generic> std::vector<double> race_all(int rounds, Generic round) {
    auto of = [&](auto rival) -> Round {
        return [=] {
            double ns = round(rival);
            cu(cuCtxSynchronize());
            return ns;
        };
    };
#ifdef WITH_C10
    return race(rounds, {of(Ours{}), of(Driver{}), of(C10{})});
#else
    return race(rounds, {of(Ours{}), of(Driver{}), nullptr});
#endif
}
