#define TOPIC "soak"
#include "tests/soak/round.h"

#include "conformance/kernels/kernels.h"
#include "tests/soak/soak.h"

#include <inttypes.h>
#include <stdio.h>

#define ROUND_STEPS 200 /* for each thread */

size_t soak_threads = 16;
static commons shared;

/* It leaves no gate closed, since the thread's next work may wait for the whole device. */
static void run_model(worker *self) {
    take_turn(&self->model);
    drain(&self->model);
}

static struct {
    void (*run)(worker *self);
    const char *name;
    size_t weight;
    _Atomic uint64_t runs;
} kinds[] = {
#define KIND(function, weight) \
    { function, #function, weight }
    KIND(relay_words, 200),      KIND(use_passing_stream, 50), KIND(use_passing_memory, 10),
    KIND(use_passing_module, 1), KIND(measure_a_fill, 1),      KIND(advance_counter, 150),
    KIND(read_counter, 400),     KIND(contend_for_event, 200), KIND(export_event, 2),
    KIND(share_event, 4),        KIND(run_model, 5),           KIND(observe_relay, 4),
    KIND(trace_relay, 1),        KIND(dump_held_stream, 2),
#undef KIND
};

static void work(void *user) {
    worker *self = user;
    size_t total = 0;
    for (size_t i = 0; i < ANYS_COUNT(kinds); i++)
        total += kinds[i].weight;
    for (int step = 0; step < ROUND_STEPS; step++) {
        size_t kind = 0;
        for (size_t ticket = pick(self, total); ticket >= kinds[kind].weight; kind++)
            ticket -= kinds[kind].weight;
        kinds[kind].run(self);
        atomic_fetch_add_explicit(&kinds[kind].runs, 1, memory_order_relaxed);
    }
}

void print_work_done(void) {
    for (size_t i = 0; i < ANYS_COUNT(kinds); i++)
        printf("%10" PRIu64 " %s\n", atomic_load(&kinds[i].runs), kinds[i].name);
}

/* One allocation of each kind serves all workers, since a GPU's driver takes its time over each. */
static worker *new_workers(void) {
    static uint64_t made;
    size_t bytes = soak_threads * WORDS * sizeof(uint32_t);
    uint32_t *on_device = new_memory(shared.device, ANYS_MEMORY_DEVICE, 2 * bytes);
    uint32_t *on_host = new_memory(shared.device, ANYS_MEMORY_PINNED, bytes);
    anys_device *other = can(&shared, ANYS_CAPABILITY_HOLDS) ? the_cpu() : shared.device;
    worker *workers = new_scratch(soak_threads * sizeof *workers);
    for (size_t i = 0; i < soak_threads; i++) {
        workers[i] =
            (worker){&shared, .streams = {new_stream(shared.device), new_stream(shared.device)},
                     .on_cpu = new_stream(other),
                     .device_words = {on_device + 2 * i * WORDS, on_device + (2 * i + 1) * WORDS},
                     .host_words = on_host + i * WORDS};
        start_program(&workers[i].model, shared.device, other, (chosen_seed() << 32) + made++,
                      false);
        workers[i].model.gets_markers = true;
    }
    return workers;
}

void run_round(anys_device *device) {
    /* Pinning is for good, so the events that may be exported are new in each round. */
    for (size_t i = 0; i < SHARED; i++) {
        shared.contended[i] = new_event(device, 0);
        if (i % 2)
            shared.counters[i].event = new_event(device, 0);
    }
    worker *workers = new_workers();
    task **tasks = new_scratch(soak_threads * sizeof(task *));
    for (size_t i = 0; i < soak_threads; i++)
        tasks[i] = start_task(work, &workers[i]);
    for (size_t i = 0; i < soak_threads; i++)
        finish_task(tasks[i]);

    for (counter *each = shared.counters; each < shared.counters + SHARED; each++) {
        EXPECT_OK(anys_event_synchronize(each->event));
        EXPECT_EQUAL(each->done, each->recorded);
    }
    EXPECT_OK(anys_stream_synchronize(shared.signaller));
    EXPECT(!is_readable(shared.port, 0));
}

void open_commons(anys_device *device) {
    anys_device_properties properties = {sizeof properties};
    EXPECT_OK(anys_device_describe(device, &properties));
    shared = (commons){device, the_cpu(), properties.capabilities};
    EXPECT_OK(anys_stream_current(device, &shared.streams[0]));
    for (size_t i = 0; i < SHARED; i++) {
        pthread_mutex_init(&shared.counters[i].recording, NULL);
        EXPECT_OK(anys_stream_create(device, NULL, &shared.counters[i].stream));
        if (i % 2 == 0)
            EXPECT_OK(anys_event_create(device, 0, &shared.counters[i].event));
        if (i > 0)
            EXPECT_OK(anys_stream_create(device, NULL, &shared.streams[i]));
    }
    EXPECT_OK(anys_stream_create(shared.cpu, NULL, &shared.signaller));
    EXPECT_OK(anys_port_create(&shared.port));
    /* Last, since it skips the rest of the case if there are no test kernels. */
    if (can(&shared, ANYS_CAPABILITY_KERNELS)) {
        EXPECT_OK(anys_module_load_file(device, module_path(device), &shared.module));
        shared.add = kernel_of(shared.module, TEST_KERNEL_ADD_VALUE);
    }
}

void close_commons(anys_device *device) {
    for (size_t i = 0; i < SHARED; i++) {
        anys_stream_release(shared.streams[i]);
        anys_stream_release(shared.counters[i].stream);
        if (i % 2 == 0)
            anys_event_release(shared.counters[i].event);
    }
    anys_stream_release(shared.signaller);
    anys_port_release(shared.port);
    EXPECT_OK(anys_module_unload(shared.module));
}
