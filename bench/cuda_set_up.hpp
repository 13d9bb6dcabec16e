// The GPU, its streams and a kernel that spins.
#pragma once

#include "cuda_rivals.hpp"

#include <unistd.h>

inline const char spin_ptx[] = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .entry spin(.param .u64 cycles) {
    .reg .u64 %end, %now;
    .reg .pred %more;
    ld.param.u64 %end, [cycles];
    mov.u64 %now, %clock64;
    add.u64 %end, %end, %now;
again:
    mov.u64 %now, %clock64;
    setp.lt.u64 %more, %now, %end;
    @%more bra again;
    ret;
})";

inline void set_up_streams(const char *device) {
    void *native;
    must(anys_device_get(device, &gpu.device));
    must(anys_device_make_current(gpu.device));
    anys_backend *backend = anys_device_backend(gpu.device);
    if (std::string(anys_backend_name(backend)) == "cuda")
        cu(cuCtxGetCurrent(&gpu.context));
    for (int i = 0; i < Gpu::stream_count; i++) {
        must(anys_stream_create(gpu.device, nullptr, &gpu.streams[i]));
        must(anys_stream_create(gpu.device, nullptr, &gpu.streams[Gpu::stream_count + i]));
        must(anys_stream_native(gpu.streams[i], &native));
        gpu.natives[i] = static_cast<CUstream>(native);
#ifdef WITH_C10
        if (gpu.context)
            C10::streams.push_back(c10::cuda::getStreamFromExternal(gpu.natives[i], 0));
#endif
    }
    must(anys_memory_allocate(gpu.device, ANYS_MEMORY_PINNED, Gpu::stream_count * sizeof *gpu.gate,
                              &native));
    gpu.gate = static_cast<uint32_t *>(native);

    anys_device_properties properties = {sizeof properties};
    must(anys_device_describe(gpu.device, &properties));
    std::printf("%s; %s\n", properties.model, anys_backend_driver(backend));
}

inline void set_up() {
    set_up_streams("cuda:0");
    anys_module *module;
    CUmodule native_module;
    must(anys_module_load(gpu.device, spin_ptx, sizeof spin_ptx, &module));
    must(anys_module_kernel(module, "spin", &gpu.spin));
    cu(cuModuleLoadData(&native_module, spin_ptx));
    cu(cuModuleGetFunction(&gpu.native_spin, native_module, "spin"));
    Ours::launch(0, 0);
    Driver::launch(0, 0);
}

// A host function that blocks its stream until the gate's word is nonzero.
inline anys_status await_gate(anys_status status, void *gate) {
    while (!*static_cast<volatile uint32_t *>(gate))
        usleep(1000);
    return status;
}

// Keeps a stream's later work pending for as long as it lives.
class Held {
  public:
    explicit Held(int stream = 0) : gate(gpu.gate + stream) {
        *gate = 0;
        if (gpu.context)
            cu(cuStreamWaitValue32(gpu.natives[stream], CUdeviceptr(gate), 1,
                                   CU_STREAM_WAIT_VALUE_GEQ));
        else
            must(anys_stream_call(gpu.streams[stream], await_gate, const_cast<uint32_t *>(gate)));
    }
    Held(const Held &) = delete;
    ~Held() {
        *gate = 1;
    }

  private:
    volatile uint32_t *gate;
};

// Cycles a microsecond, once the clock is up.
inline double measure_clock() {
    const uint64_t warm_up_cycles = 400000000;
    double cycles_per_us = 0;
    for (int pass = 0; pass < 2; pass++)
        cycles_per_us = warm_up_cycles * 1e3 / mean_ns(1, [] {
                            launch_natively(0, warm_up_cycles);
                            Driver::synchronize(0);
                        });
    return cycles_per_us;
}
