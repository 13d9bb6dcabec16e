// Modules, launches and the timer, with the kernels of conformance/kernels.
#include "operation.hpp"

#include <fstream>
#include <iterator>

static std::string path, image;
static anys_module *module;
static CUmodule native_module;

static anys_kernel *kernel_named(const char *name) {
    anys_kernel *kernel;
    must(anys_module_kernel(module, name, &kernel));
    return kernel;
}

static CUfunction function_named(const char *name) {
    CUfunction function;
    cu(cuModuleGetFunction(&function, native_module, name));
    return function;
}

static CUmodule load_natively() {
    CUmodule loaded;
    cu(cuModuleLoadDataEx(&loaded, image.c_str(), 0, nullptr, nullptr));
    return loaded;
}

static void reload(bool from_file, bool later = false) {
    anys_module *loaded;
    must(from_file ? anys_module_load_file(gpu.device, path.c_str(), &loaded)
                   : anys_module_load(gpu.device, image.data(), image.size(), &loaded));
    must(later ? anys_module_unload_later(loaded) : anys_module_unload(loaded));
}

// add_value's arguments. With a count of 0 it touches no memory.
static uint64_t zero;
static void *arguments[] = {&zero, &zero, &zero};
static const size_t argument_sizes[] = {8, 4, 4};

static Entrants launches(const char *name, uint32_t argument_count, uint32_t blocks,
                         uint32_t threads) {
    anys_kernel *kernel = kernel_named(name);
    CUfunction function = gpu.context ? function_named(name) : nullptr;
    anys_launch launch = {sizeof launch,  {blocks},  {threads},     0,
                          argument_count, arguments, argument_sizes};
    return {TIMED(must(anys_stream_launch(lane.stream, kernel, &launch))),
            TIMED(cu(cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, 0, lane.native,
                                    arguments, nullptr)))};
}

static anys_status launch_empty(anys_stream *stream, void *kernel) {
    anys_launch launch = {sizeof launch};
    return anys_stream_launch(stream, static_cast<anys_kernel *>(kernel), &launch);
}

static anys_measure_work work = {sizeof work, launch_empty};
static const anys_measure_options twelve_samples = {sizeof twelve_samples, 0, 0, 12, 12};

static anys_measurement *measure(anys_stream *stream) {
    anys_measurement *measurement;
    must(anys_measure(stream, &work, &twelve_samples, &measurement));
    return measurement;
}

static void compare(anys_stream *stream, uint32_t count) {
    std::vector<const anys_measure_work *> candidates(count, &work);
    std::vector<anys_measurement *> measurements(count);
    must(anys_measure_compare(stream, candidates.data(), count, &twelve_samples,
                              measurements.data()));
    for (auto *measurement : measurements)
        anys_measurement_release(measurement);
}

static Stint quantiles(Lane &lane) {
    static anys_measurement *measurement = measure(lane.stream);
    return lane.time([&] { anys_measurement_quantile(measurement, 0.9); });
}

Operations work_operations() {
    path =
        KERNELS "/" + std::string(anys_backend_name(anys_device_backend(gpu.device))) + ".module";
    must(anys_module_load_file(gpu.device, path.c_str(), &module));
    std::ifstream file(path, std::ios::binary);
    image.assign(std::istreambuf_iterator<char>(file), {});
    if (gpu.context)
        native_module = load_natively();
    work.user = kernel_named("empty");
    Entrant reload_natively = TIMED(cu(cuModuleUnload(load_natively())));
    return {
        {"Launch", "anys_stream_launch", launches("empty", 0, 1, 1), 100},
        {"Launch 1024 blocks, 3 args", "anys_stream_launch", launches("add_value", 3, 1024, 32),
         100},
        {"Kernel by name",
         "anys_module_kernel",
         {TIMED(kernel_named("empty")), TIMED(function_named("empty"))}},
        {"Load, unload a module",
         "anys_module_load anys_module_unload",
         {TIMED(reload(false)), reload_natively},
         20},
        {"Load, unload later", "anys_module_unload_later", {TIMED(reload(false, true))}, 20},
        {"Load, unload a file", "anys_module_load_file", {TIMED(reload(true))}, 20},
        {"Measure, 12 samples",
         "anys_measure anys_measurement_release",
         {TIMED(anys_measurement_release(measure(lane.stream)))}},
        {"Compare 10 candidates", "anys_measure_compare", {TIMED(compare(lane.stream, 10))}},
        {"Quantile", "anys_measurement_quantile", {quantiles}},
    };
}
