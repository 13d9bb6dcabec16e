/* The host's time for a call through anystream and straight to Level Zero, for
 * scripts/ze-no-hardware. Nothing runs there, so an event's query would tell nothing. */
#include "backends/ze/api.h"
#include "support/clock.h"
#include "support/macros.h"

#include <anystream/anystream.h>

#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ROUNDS 100
#define CALLS 20

#define VENDOR_CALLS(X)                \
    X(zeCommandListAppendSignalEvent)  \
    X(zeCommandListAppendWaitOnEvents) \
    X(zeCommandListHostSynchronize)

static struct {
#define DECLARE(name) __typeof__(name) *(name);
    VENDOR_CALLS(DECLARE)
} vendor;

static anys_stream *streams[2];
static anys_event *event;
static ze_command_list_handle_t lists[2];
static ze_event_handle_t native_event;

static void must(bool worked) {
    if (!worked) {
        fprintf(stderr, "overhead: a call failed; the last error is: %s\n", anys_last_error());
        _exit(EXIT_FAILURE);
    }
}

/* ZE_RESULT_NOT_READY is ANYS_PENDING. */
#define ROW(name, through_us, straight)                                               \
    static void name(bool ours) {                                                     \
        must((ours ? (uint32_t)(through_us) : (uint32_t)(straight)) <= ANYS_PENDING); \
    }

ROW(record, anys_event_record(event, streams[0]),
    vendor.zeCommandListAppendSignalEvent(lists[0], native_event))
ROW(query_stream, anys_stream_query(streams[0]), vendor.zeCommandListHostSynchronize(lists[0], 0))
ROW(wait_event, anys_stream_wait_event(streams[1], event),
    vendor.zeCommandListAppendWaitOnEvents(lists[1], 1, &native_event))

static void set_up(void) {
    anys_device *device;
    anys_event *lender;
    must(anys_device_get("ze", &device) == ANYS_OK);
    void *library = dlopen("libze_loader.so.1", RTLD_NOW);
#define BIND(name) *(void **)&vendor.name = dlsym(library, #name);
    VENDOR_CALLS(BIND)
    for (size_t i = 0; i < ANYS_COUNT(streams); i++)
        must(!anys_stream_create(device, NULL, &streams[i]) &&
             !anys_stream_native(streams[i], (void **)&lists[i]));
    must(!anys_event_create(device, 0, &event) && !anys_event_create(device, 0, &lender) &&
         !anys_event_export(lender, (void **)&native_event));
}

int main(void) {
    static const struct {
        const char *name;
        void (*call)(bool ours);
    } rows[] = {
        {"record", record}, {"query a stream", query_stream}, {"wait for an event", wait_event}};
    set_up();
    printf("%-26s%12s%11s\n", "best round, ns a call", "Level Zero", "anystream");
    for (size_t i = 0; i < ANYS_COUNT(rows); i++) {
        double best[] = {INFINITY, INFINITY};
        for (int round = 0; round < 2 * ROUNDS; round++) {
            bool ours = round % 2;
            record(ours);
            uint64_t start = anys_now();
            for (int call = 0; call < CALLS; call++)
                rows[i].call(ours);
            double each = (double)(anys_now() - start) / CALLS;
            best[ours] = each < best[ours] ? each : best[ours];
        }
        printf("%-26s%12.0f%11.0f\n", rows[i].name, best[0], best[1]);
    }
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}
