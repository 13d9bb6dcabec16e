/* pipeline [DEVICE]: uploads, computes and downloads an array in chunks, first on one stream and
 * then overlapped on three, which events keep in order. Checks every value and shows the times. */
#include "advance.h"
#include "timeline.h"

#include "../must.h"

#include <anystream/anystream.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHUNK_VALUES ((size_t)2 << 20)
#define CHUNK_BYTES (CHUNK_VALUES * sizeof(uint32_t))
#define VALUES (CHUNKS * CHUNK_VALUES)
#define BYTES (CHUNKS * CHUNK_BYTES)
#define BLOCK_THREADS 256
#define MAX_ROUNDS (1U << 16)

typedef struct pipeline {
    anys_device *device;
    anys_module *module;
    anys_kernel *kernel;
    uint32_t rounds;
    uint32_t *input, *on_device, *output;
    anys_stream *streams[STAGES];
    anys_event *began[STAGES][CHUNKS], *ended[STAGES][CHUNKS];
} pipeline;

static uint32_t *allocate(anys_device *device, uint32_t kind) {
    void *memory;
    must(anys_memory_allocate(device, kind, BYTES, &memory));
    return memory;
}

static void set_up(pipeline *job, const char *device_name) {
    must(anys_device_get(device_name, &job->device));
    char path[sizeof KERNEL_FOLDER + 64];
    snprintf(path, sizeof path, "%s/advance.%s", KERNEL_FOLDER,
             anys_backend_name(anys_device_backend(job->device)));
    if (access(path, F_OK) != 0) {
        fprintf(stderr,
                "pipeline: the kernel for %s was not built. Install its compiler and build again:\n"
                "  hip  ROCm, or Debian's clang, clang-tools and lld\n"
                "  ze   clang and llvm-spirv of one version, such as clang-14 and llvm-spirv-14\n",
                anys_device_name(job->device));
        exit(EXIT_FAILURE);
    }
    must(anys_module_load_file(job->device, path, &job->module));
    must(anys_module_kernel(job->module, "advance", &job->kernel));

    job->input = allocate(job->device, ANYS_MEMORY_PINNED);
    job->on_device = allocate(job->device, ANYS_MEMORY_DEVICE);
    job->output = allocate(job->device, ANYS_MEMORY_PINNED);
    for (uint32_t i = 0; i < VALUES; i++)
        job->input[i] = i;

    for (int stage = 0; stage < STAGES; stage++) {
        anys_stream_options options = {.size = sizeof options, .label = stage_names[stage]};
        must(anys_stream_create(job->device, &options, &job->streams[stage]));
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            must(anys_event_create(job->device, ANYS_EVENT_TIMING, &job->began[stage][chunk]));
            must(anys_event_create(job->device, ANYS_EVENT_TIMING, &job->ended[stage][chunk]));
        }
    }
}

static void tear_down(pipeline *job) {
    for (int stage = 0; stage < STAGES; stage++) {
        anys_stream_release(job->streams[stage]);
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            anys_event_release(job->began[stage][chunk]);
            anys_event_release(job->ended[stage][chunk]);
        }
    }
    must(anys_memory_free(job->device, job->input));
    must(anys_memory_free(job->device, job->on_device));
    must(anys_memory_free(job->device, job->output));
    must(anys_module_unload(job->module));
}

static anys_status queue_work(const pipeline *job, anys_stream *stream, int stage, int chunk) {
    size_t first = chunk * CHUNK_VALUES;
    uint32_t *values = job->on_device + first;
    if (stage == UPLOAD)
        return anys_stream_copy(stream, values, job->input + first, CHUNK_BYTES);
    if (stage == DOWNLOAD)
        return anys_stream_copy(stream, job->output + first, values, CHUNK_BYTES);
    anys_launch launch = {.size = sizeof launch,
                          .grid = {CHUNK_VALUES / BLOCK_THREADS},
                          .block = {BLOCK_THREADS},
                          .argument_count = 2,
                          .arguments = (const void *[]){&values, &job->rounds},
                          .argument_sizes = (size_t[]){sizeof values, sizeof job->rounds}};
    return anys_stream_launch(stream, job->kernel, &launch);
}

/* The heart of it: each stage of a chunk waits for the stage before, and for nothing else. */
static void queue_all(const pipeline *job, int stream_count) {
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        for (int stage = 0; stage < STAGES; stage++) {
            anys_stream *stream = job->streams[stage % stream_count];
            if (stage > 0)
                must(anys_stream_wait_event(stream, job->ended[stage - 1][chunk]));
            must(anys_event_record(job->began[stage][chunk], stream));
            must(queue_work(job, stream, stage, chunk));
            must(anys_event_record(job->ended[stage][chunk], stream));
        }
    }
}

/* So that an earlier run's results cannot pass for this one's. */
static void erase_results(const pipeline *job) {
    memset(job->output, 0, BYTES);
    must(anys_stream_fill(job->streams[0], job->on_device, &(uint32_t){0}, 4, BYTES));
    must(anys_stream_synchronize(job->streams[0]));
}

static timeline run(const pipeline *job, int stream_count) {
    erase_results(job);
    queue_all(job, stream_count);
    must(anys_event_synchronize(job->ended[DOWNLOAD][CHUNKS - 1]));

    timeline times;
    anys_event *origin = job->began[UPLOAD][0];
    for (int stage = 0; stage < STAGES; stage++) {
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            span *work = &times.spans[stage][chunk];
            must(anys_event_elapsed_time(origin, job->began[stage][chunk], &work->began_ms));
            must(anys_event_elapsed_time(origin, job->ended[stage][chunk], &work->ended_ms));
        }
    }
    return times;
}

static void check(const pipeline *job) {
    /* Any number of steps is one step with other constants, which keeps the check quick. */
    uint32_t multiplier = 1, increment = 0;
    for (uint32_t round = 0; round < job->rounds; round++) {
        multiplier *= MULTIPLIER;
        increment = increment * MULTIPLIER + INCREMENT;
    }
    for (uint32_t i = 0; i < VALUES; i++) {
        uint32_t expected = job->input[i] * multiplier + increment;
        if (job->output[i] != expected) {
            fprintf(stderr, "pipeline: value %" PRIu32 " is %" PRIu32 ", not %" PRIu32 "\n", i,
                    job->output[i], expected);
            exit(EXIT_FAILURE);
        }
    }
}

/* Also sizes the kernel: devices differ a thousandfold in how much they compute during a copy. */
static void warm_up(pipeline *job) {
    job->rounds = 1;
    run(job, STAGES);
    for (; job->rounds < MAX_ROUNDS; job->rounds *= 2) {
        timeline times = run(job, 1);
        if (timeline_busy_ms(&times, COMPUTE) > 0.6 * timeline_busy_ms(&times, UPLOAD))
            break;
    }
}

int main(int argc, char **argv) {
    if (argc > 2) {
        fputs("usage: pipeline [DEVICE]\n", stderr);
        return 2;
    }
    pipeline job;
    set_up(&job, argv[1]);
    anys_device_properties properties = {.size = sizeof properties};
    must(anys_device_describe(job.device, &properties));
    printf("Device: %s (%s)\n", anys_device_name(job.device), properties.model);

    warm_up(&job);
    printf("Work:   %d chunks of %zu MiB; kernel rounds a value: %" PRIu32 "\n", CHUNKS,
           CHUNK_BYTES >> 20, job.rounds);
    timeline serial = run(&job, 1);
    check(&job);
    timeline overlapped = run(&job, STAGES);
    check(&job);
    timeline_compare(&serial, &overlapped);
    printf("\nAll %zu values are right in both runs.\n", VALUES);
    tear_down(&job);
    return EXIT_SUCCESS;
}
