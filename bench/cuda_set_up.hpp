// The GPU, its streams and a kernel that spins.
#pragma once

#include "cuda_rivals.hpp"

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

inline void set_up() {
    void *native;
    must(anys_device_get("cuda:0", &gpu.device));
    must(anys_device_make_current(gpu.device));
    cu(cuCtxGetCurrent(&gpu.context));
    for (int i = 0; i < Gpu::stream_count; i++) {
        must(anys_stream_create(gpu.device, nullptr, &gpu.streams[i]));
        must(anys_stream_create(gpu.device, nullptr, &gpu.streams[Gpu::stream_count + i]));
        must(anys_stream_native(gpu.streams[i], &native));
        gpu.natives[i] = static_cast<CUstream>(native);
#ifdef WITH_C10
        C10::streams.push_back(c10::cuda::getStreamFromExternal(gpu.natives[i], 0));
#endif
    }
    anys_module *module;
    CUmodule native_module;
    must(anys_module_load(gpu.device, spin_ptx, sizeof spin_ptx, &module));
    must(anys_module_kernel(module, "spin", &gpu.spin));
    cu(cuModuleLoadData(&native_module, spin_ptx));
    cu(cuModuleGetFunction(&gpu.native_spin, native_module, "spin"));
    must(anys_memory_allocate(gpu.device, ANYS_MEMORY_PINNED, sizeof *gpu.gate, &native));
    gpu.gate = static_cast<uint32_t *>(native);
    Ours::launch(0, 0);
    Driver::launch(0, 0);

    anys_device_properties properties = {sizeof properties};
    must(anys_device_describe(gpu.device, &properties));
    std::printf("%s; %s\n", properties.model, anys_backend_driver(anys_device_backend(gpu.device)));
}

// Keeps stream 0's later work pending for as long as it lives.
struct Held {
    Held() {
        *gpu.gate = 0;
        cu(cuStreamWaitValue32(gpu.natives[0], CUdeviceptr(gpu.gate), 1, CU_STREAM_WAIT_VALUE_GEQ));
    }
    Held(const Held &) = delete;
    ~Held() {
        *gpu.gate = 1;
    }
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
