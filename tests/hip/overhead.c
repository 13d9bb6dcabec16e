/* overhead [DEVICE]: the host's time for a call straight to the runtime in $ANYS_HIP_LIBRARY, and
 * through anystream. The kernel is from $ANYS_TEST_MODULES. A busy stream is held, so that no other
 * thread runs meanwhile. */
#include "conformance/kernels/kernels.h"
#include "support/clock.h"
#include "support/macros.h"

#include <anystream/anystream.h>
#include <hip/hip_runtime_api.h>

#include <dlfcn.h>
#include <limits.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 100
#define CALLS 200 /* in a round; ROCm 5.2 needs a larger $ROC_SIGNAL_POOL_SIZE for so many */
#define BYTES 256
#define VERSION_6_0 60000000

#define VENDOR_CALLS(X)        \
    X(hipRuntimeGetVersion)    \
    X(hipEventCreateWithFlags) \
    X(hipEventRecord)          \
    X(hipEventQuery)           \
    X(hipEventElapsedTime)     \
    X(hipStreamWaitEvent)      \
    X(hipStreamQuery)          \
    X(hipStreamSynchronize)    \
    X(hipMemcpyAsync)          \
    X(hipMemsetD8Async)        \
    X(hipModuleLoad)           \
    X(hipModuleGetFunction)    \
    X(hipModuleLaunchKernel)

static struct {
#define DECLARE(name) __typeof__(name) *(name);
    VENDOR_CALLS(DECLARE)
} vendor;

enum {
    START,
    END,
    PENDING,
    SCRATCH,
    EVENTS
};

/* A stream whose handle was handed out may be captured, which anystream then has to ask. */
typedef enum {
    RUNTIME,
    PRIVATE,
    HANDED_OUT,
    SIDES
} side;

static anys_stream *streams[SIDES][2];
static hipStream_t native_streams[2];
static anys_event *events[EVENTS];
static hipEvent_t native_events[EVENTS];
static anys_kernel *kernel;
static hipFunction_t native_kernel;
static char *memory;

static void must(anys_status status) {
    if (status < 0) {
        fprintf(stderr, "overhead: %s\n", anys_last_error());
        exit(EXIT_FAILURE);
    }
}

static void must_hip(hipError_t result) {
    if (result != hipSuccess && result != hipErrorNotReady) {
        fprintf(stderr, "overhead: HIP gives the error %d\n", (int)result);
        exit(EXIT_FAILURE);
    }
}

#define EITHER(on, theirs, ours) ((on) == RUNTIME ? must_hip(vendor.theirs) : must(ours))

static void record_event(int event, side on) {
    EITHER(on, hipEventRecord(native_events[event], native_streams[0]),
           anys_event_record(events[event], streams[on][0]));
}

static void record(side on) {
    record_event(SCRATCH, on);
}

static void query_event(side on) {
    EITHER(on, hipEventQuery(native_events[PENDING]), anys_event_query(events[PENDING]));
}

static void query_stream(side on) {
    EITHER(on, hipStreamQuery(native_streams[0]), anys_stream_query(streams[on][0]));
}

static void synchronize(side on) {
    EITHER(on, hipStreamSynchronize(native_streams[0]), anys_stream_synchronize(streams[on][0]));
}

static void wait_event(side on) {
    EITHER(on, hipStreamWaitEvent(native_streams[1], native_events[PENDING], 0),
           anys_stream_wait_event(streams[on][1], events[PENDING]));
}

static void elapsed(side on) {
    double wide;
    float narrow;
    EITHER(on, hipEventElapsedTime(&narrow, native_events[START], native_events[END]),
           anys_event_elapsed_time(events[START], events[END], &wide));
}

static void launch(side on) {
    uint32_t one = 1;
    void *arguments[] = {&memory, &one, &one};
    anys_launch shape = {.size = sizeof shape,
                         .argument_count = ANYS_COUNT(arguments),
                         .arguments = (const void **)arguments,
                         .argument_sizes = (size_t[]){sizeof memory, sizeof one, sizeof one}};
    EITHER(on,
           hipModuleLaunchKernel(native_kernel, 1, 1, 1, 1, 1, 1, 0, native_streams[0], arguments,
                                 NULL),
           anys_stream_launch(streams[on][0], kernel, &shape));
}

static void copy(side on) {
    EITHER(on, hipMemcpyAsync(memory, memory + BYTES, BYTES, hipMemcpyDefault, native_streams[0]),
           anys_stream_copy(streams[on][0], memory, memory + BYTES, BYTES));
}

static void fill(side on) {
    EITHER(on, hipMemsetD8Async(memory, 0, BYTES, native_streams[0]),
           anys_stream_fill(streams[on][0], memory, "", 1, BYTES));
}

typedef struct row {
    const char *name;
    void (*call)(side on);
    double target; /* for our time over the runtime's, or 0 */
    bool idle;
} row;

static anys_status await_post(anys_status status, void *gate) {
    return sem_wait(gate) ? ANYS_ERROR_DRIVER : ANYS_OK;
}

static uint64_t time_round(const row *timed, side on) {
    static sem_t gate;
    sem_init(&gate, 0, 0);
    if (!timed->idle) {
        must(anys_stream_call(streams[on][0], await_post, &gate));
        record_event(PENDING, on);
    }
    uint64_t start = anys_now();
    for (int i = 0; i < CALLS; i++)
        timed->call(on);
    uint64_t took = anys_now() - start;
    sem_post(&gate);
    must(anys_device_synchronize(anys_stream_device(streams[on][0])));
    return took;
}

static void load_kernels(anys_device *device) {
    char path[PATH_MAX];
    anys_module *module;
    hipModule_t native_module;
    snprintf(path, sizeof path, "%s/hip.module", getenv("ANYS_TEST_MODULES"));
    must(anys_module_load_file(device, path, &module));
    must(anys_module_kernel(module, TEST_KERNEL_ADD_VALUE, &kernel));
    must_hip(vendor.hipModuleLoad(&native_module, path));
    must_hip(vendor.hipModuleGetFunction(&native_kernel, native_module, TEST_KERNEL_ADD_VALUE));
}

static void set_up(const char *name) {
    anys_device *device;
    must(anys_device_get(name, &device));
    must(anys_device_make_current(device));
    void *library = dlopen(getenv("ANYS_HIP_LIBRARY"), RTLD_NOW);
#define BIND(name) *(void **)&vendor.name = dlsym(library, #name);
    VENDOR_CALLS(BIND)
    for (size_t i = 0; i < ANYS_COUNT(native_streams); i++) {
        must(anys_stream_create(device, NULL, &streams[PRIVATE][i]));
        must(anys_stream_create(device, NULL, &streams[HANDED_OUT][i]));
        streams[RUNTIME][i] = streams[HANDED_OUT][i];
        must(anys_stream_native(streams[RUNTIME][i], (void **)&native_streams[i]));
    }
    for (int i = 0; i < EVENTS; i++) {
        must(anys_event_create(device, i <= END ? ANYS_EVENT_TIMING : 0, &events[i]));
        must_hip(vendor.hipEventCreateWithFlags(&native_events[i],
                                                i <= END ? 0 : hipEventDisableTiming));
        record_event(i, HANDED_OUT);
        record_event(i, RUNTIME);
    }
    load_kernels(device);
    must(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, (size_t)2 * BYTES, (void **)&memory));
    must(anys_device_synchronize(device));
    printf("%s\n", anys_backend_driver(anys_device_backend(device)));
}

static void report(const row *timed) {
    uint64_t best[SIDES] = {UINT64_MAX, UINT64_MAX, UINT64_MAX};
    for (int round = 0; round < SIDES * ROUNDS; round++) {
        uint64_t took = time_round(timed, round % SIDES);
        if (took < best[round % SIDES])
            best[round % SIDES] = took;
    }
    printf("%-26s%8.0f", timed->name, (double)best[RUNTIME] / CALLS);
    for (side on = PRIVATE; on < SIDES; on++) {
        double ratio = (double)best[on] / (double)best[RUNTIME];
        printf("%10.0f %4.2fx %-4s", (double)best[on] / CALLS, ratio,
               timed->target > 0 && ratio > timed->target ? "MISS" : "");
    }
    putchar('\n');
}

int main(int argc, char **argv) {
    if (!getenv("ANYS_HIP_LIBRARY") || !getenv("ANYS_TEST_MODULES")) {
        fputs("overhead: set ANYS_HIP_LIBRARY and ANYS_TEST_MODULES\n", stderr);
        return 2;
    }
    set_up(argc > 1 ? argv[1] : "hip");
    int version;
    must_hip(vendor.hipRuntimeGetVersion(&version));
    bool fills_block = version < VERSION_6_0; /* now and then, until the stream gets there */
    const row rows[] = {{"record", record, 1.3},
                        {"query a pending event", query_event, 1.3},
                        {"elapsed time", elapsed, 1.3, .idle = true},
                        {"query an idle stream", query_stream, 1.3, .idle = true},
                        {"query a busy stream", query_stream},
                        {"synchronize an idle one", synchronize, 2, .idle = true},
                        {"wait for a pending event", wait_event},
                        {"launch", launch, 1.03},
                        {"copy", copy, 1.03},
                        {"fill", fill, 1.03, .idle = fills_block}};
    printf("%-26s%8s%16s%21s\n", "best round, ns a call", "HIP", "anystream", "handle handed out");
    for (size_t i = 0; i < ANYS_COUNT(rows); i++)
        report(&rows[i]);
    return EXIT_SUCCESS;
}
