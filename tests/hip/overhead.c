/* overhead [DEVICE]: the host's time for a call through anystream and straight to the runtime in
 * $ANYS_HIP_LIBRARY. The stream is held, so that no other thread runs meanwhile. */
#include "support/clock.h"
#include "support/macros.h"

#include <anystream/anystream.h>
#include <hip/hip_runtime_api.h>

#include <dlfcn.h>
#include <math.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 100
#define CALLS 200 /* in a round; ROCm 5.2 needs a larger $ROC_SIGNAL_POOL_SIZE for so many */

#define VENDOR_CALLS(X)        \
    X(hipEventCreateWithFlags) \
    X(hipEventRecord)          \
    X(hipEventQuery) X(hipEventElapsedTime) X(hipStreamWaitEvent) X(hipStreamQuery)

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

static anys_stream *streams[2];
static hipStream_t native_streams[2];
static anys_event *events[EVENTS];
static hipEvent_t native_events[EVENTS];

static void must(int status) {
    if (status < 0) {
        fprintf(stderr, "overhead: %s\n", anys_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Each calls anystream if `ours`, and else the runtime. */
static void record_event(int event, bool ours) {
    if (ours)
        must(anys_event_record(events[event], streams[0]));
    else
        (void)vendor.hipEventRecord(native_events[event], native_streams[0]);
}

static void record(bool ours) {
    record_event(SCRATCH, ours);
}

static void query_event(bool ours) {
    must(ours ? anys_event_query(events[PENDING])
              : (int)vendor.hipEventQuery(native_events[PENDING]));
}

static void query_stream(bool ours) {
    must(ours ? anys_stream_query(streams[0]) : (int)vendor.hipStreamQuery(native_streams[0]));
}

static void wait_event(bool ours) {
    must(ours ? anys_stream_wait_event(streams[1], events[PENDING])
              : (int)vendor.hipStreamWaitEvent(native_streams[1], native_events[PENDING], 0));
}

static void elapsed(bool ours) {
    double wide;
    float narrow;
    must(ours ? anys_event_elapsed_time(events[START], events[END], &wide)
              : (int)vendor.hipEventElapsedTime(&narrow, native_events[START], native_events[END]));
}

static anys_status await_post(anys_status status, void *gate) {
    return sem_wait(gate) ? ANYS_ERROR_DRIVER : ANYS_OK;
}

static double time_round(void (*call)(bool), bool ours) {
    static sem_t gate;
    sem_init(&gate, 0, 0);
    must(anys_stream_call(streams[0], await_post, &gate));
    record_event(PENDING, ours);
    uint64_t start = anys_now();
    for (int i = 0; i < CALLS; i++)
        call(ours);
    double each = (double)(anys_now() - start) / CALLS;
    sem_post(&gate);
    must(anys_device_synchronize(anys_stream_device(streams[0])));
    return each;
}

static void set_up(const char *name) {
    anys_device *device;
    must(anys_device_get(name, &device));
    must(anys_device_make_current(device));
    void *library = dlopen(getenv("ANYS_HIP_LIBRARY"), RTLD_NOW);
#define BIND(name) *(void **)&vendor.name = dlsym(library, #name);
    VENDOR_CALLS(BIND)
    for (size_t i = 0; i < ANYS_COUNT(streams); i++) {
        must(anys_stream_create(device, NULL, &streams[i]));
        must(anys_stream_native(streams[i], (void **)&native_streams[i]));
    }
    for (int i = 0; i < EVENTS; i++) {
        must(anys_event_create(device, i <= END ? ANYS_EVENT_TIMING : 0, &events[i]));
        (void)vendor.hipEventCreateWithFlags(&native_events[i],
                                             i <= END ? 0 : hipEventDisableTiming);
        record_event(i, true);
        record_event(i, false);
    }
    must(anys_device_synchronize(device));
    printf("%s\n", anys_backend_driver(anys_device_backend(device)));
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*call)(bool ours);
    } rows[] = {{"record", record},
                {"query a pending event", query_event},
                {"query a busy stream", query_stream},
                {"wait for a pending event", wait_event},
                {"elapsed time", elapsed}};
    if (!getenv("ANYS_HIP_LIBRARY")) {
        fputs("overhead: set ANYS_HIP_LIBRARY to the runtime's path\n", stderr);
        return 2;
    }
    set_up(argc > 1 ? argv[1] : "hip");
    printf("%-26s%10s%11s\n", "best round, ns a call", "HIP", "anystream");
    for (size_t i = 0; i < ANYS_COUNT(rows); i++) {
        double best[] = {INFINITY, INFINITY};
        for (int round = 0; round < 2 * ROUNDS; round++) {
            double each = time_round(rows[i].call, round % 2);
            best[round % 2] = each < best[round % 2] ? each : best[round % 2];
        }
        printf("%-26s%10.0f%11.0f\n", rows[i].name, best[0], best[1]);
    }
    return EXIT_SUCCESS;
}
