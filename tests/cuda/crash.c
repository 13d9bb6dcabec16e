#include "tests/cuda/crash.h"

anys_stream *crash_stream;
static anys_module *module;
static anys_kernel *crash;

void load_crash(void) {
    static const char ptx[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                              ".visible .entry crash() { trap; }\n";
    open_gpu();
    OK(anys_module_load(gpu, ptx, sizeof ptx, &module));
    crash = kernel_of(module, "crash");
    crash_stream = new_stream(gpu);
}

void queue_crash(void) {
    OK(anys_stream_launch(crash_stream, crash, &(anys_launch){sizeof(anys_launch)}));
}

void release_all(void) {
    anys_stream_release(crash_stream);
    OK(anys_module_unload(module));
}
