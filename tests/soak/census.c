#include "tests/soak/census.h"

#include "conformance/notice.h"
#include "core/backend.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A pool keeps as many objects as were ever in use at once, and that peak can come at any time. So
 * each thread is allowed some growth. It is the same for a run of any length, unlike a leak. */
static const struct {
    const char *name;
    int64_t for_each_thread, in_all;
} holdings[HOLDINGS] = {
    [NATIVE_STREAMS] = {"streams", 8},
    [NATIVE_EVENTS] = {"events", 256},
    [NATIVE_HOLDS] = {"holds", 16},
    [NATIVE_MEMORY] = {"ranges"},
    [NATIVE_MODULES] = {"modules"},
    [DESCRIPTORS] = {"files", .in_all = 4}, /* library threads keep a few while they linger */
    [HEAP_KIB] = {"heap KiB", 128},
    /* Only shown: it follows what the allocator, a sanitizer and the kernel choose to keep. */
    [RESIDENT_KIB] = {"resident KiB", .in_all = INT32_MAX},
};

static anys_backend_vtable real;
static _Atomic int64_t live[HOLDINGS];

/* Relaxed, since ordering the threads would hide their races from a sanitizer. */
static anys_status count(holding kind, int change, anys_status status) {
    if (status == ANYS_OK)
        atomic_fetch_add_explicit(&live[kind], change, memory_order_relaxed);
    return status;
}

static anys_status stream_create(void *context, int32_t priority, void **stream) {
    return count(NATIVE_STREAMS, 1, real.stream_create(context, priority, stream));
}

static void stream_destroy(void *context, void *stream) {
    real.stream_destroy(context, stream);
    count(NATIVE_STREAMS, -1, ANYS_OK);
}

static anys_status event_create(void *context, uint32_t flags, void *event) {
    return count(NATIVE_EVENTS, 1,
                 real.event_create ? real.event_create(context, flags, event) : ANYS_OK);
}

static anys_status event_share(void *context, void *event, void *handle) {
    return count(NATIVE_EVENTS, 1, real.event_share(context, event, handle));
}

static anys_status event_open(void *context, void *event, void *handle) {
    return count(NATIVE_EVENTS, 1, real.event_open(context, event, handle));
}

static void event_destroy(void *context, void *event) {
    real.event_destroy(context, event);
    count(NATIVE_EVENTS, -1, ANYS_OK);
}

static anys_status hold_create(void *context, void **hold) {
    return count(NATIVE_HOLDS, 1, real.hold_create(context, hold));
}

static anys_status memory_allocate(void *context, uint32_t kind, size_t bytes, void **pointer) {
    return count(NATIVE_MEMORY, 1, real.memory_allocate(context, kind, bytes, pointer));
}

static anys_status memory_free(void *context, uint32_t kind, void *pointer) {
    return count(NATIVE_MEMORY, -1, real.memory_free(context, kind, pointer));
}

static anys_status memory_register(void *context, void *pointer, size_t bytes) {
    return count(NATIVE_MEMORY, 1, real.memory_register(context, pointer, bytes));
}

static anys_status memory_unregister(void *context, void *pointer) {
    return count(NATIVE_MEMORY, -1, real.memory_unregister(context, pointer));
}

static anys_status module_load(void *context, const void *image, size_t bytes, void **module) {
    return count(NATIVE_MODULES, 1, real.module_load(context, image, bytes, module));
}

static anys_status module_unload(void *context, void *module) {
    return count(NATIVE_MODULES, -1, real.module_unload(context, module));
}

/* The core calls through its own copy of the vtable, for the built-in backend as for a plugin. */
void count_native_objects(anys_device *device) {
    anys_backend_vtable *slots = &anys_device_backend(device)->vtable;
    real = *slots;
    slots->event_create = event_create;
#define WRAP(slot) slots->slot = slots->slot ? (slot) : NULL
    WRAP(stream_create);
    WRAP(stream_destroy);
    WRAP(event_share);
    WRAP(event_open);
    WRAP(event_destroy);
    WRAP(hold_create);
    WRAP(memory_allocate);
    WRAP(memory_free);
    WRAP(memory_register);
    WRAP(memory_unregister);
    WRAP(module_load);
    WRAP(module_unload);
#undef WRAP
}

/* A sanitizer's allocator hides the heap from mallinfo2. */
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

static size_t heap_bytes(void) {
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static int64_t resident_bytes(void) {
    char pages[32];
    FILE *file = fopen("/proc/self/statm", "re");
    EXPECT(file);
    int found = fscanf(file, "%*s %31s", pages);
    fclose(file);
    EXPECT_EQUAL(found, 1);
    return strtoll(pages, NULL, 10) * getpagesize();
}

census take_census(void) {
    census taken = {{[DESCRIPTORS] = (int64_t)open_descriptors(),
                     [HEAP_KIB] = (int64_t)(heap_bytes() / 1024),
                     [RESIDENT_KIB] = resident_bytes() / 1024}};
    for (holding kind = NATIVE_STREAMS; kind <= NATIVE_MODULES; kind++)
        taken.counts[kind] = live[kind];
    return taken;
}

void print_census_heading(void) {
    printf("seconds");
    for (holding kind = 0; kind < HOLDINGS; kind++)
        printf(" %12s", holdings[kind].name);
    putchar('\n');
}

void print_census(double seconds, const census *taken) {
    printf("%7.1f", seconds);
    for (holding kind = 0; kind < HOLDINGS; kind++)
        printf(" %12" PRId64, taken->counts[kind]);
    putchar('\n');
}

bool stayed_flat(const census *warm, const census *last, size_t threads) {
    bool flat = true;
    for (holding kind = 0; kind < HOLDINGS; kind++) {
        int64_t limit = warm->counts[kind] + holdings[kind].in_all +
                        holdings[kind].for_each_thread * (int64_t)threads;
        if (last->counts[kind] > limit) {
            printf("FAILED: %s grew from %" PRId64 " to %" PRId64 ", past %" PRId64 "\n",
                   holdings[kind].name, warm->counts[kind], last->counts[kind], limit);
            flat = false;
        }
    }
    return flat;
}
