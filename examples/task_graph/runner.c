/* Tasks are dealt out to the streams in turn. The host never waits for a task's inputs: the task's
 * stream does, through events, whichever device they come from. */
#include "runner.h"

#include "../must.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define STREAMS_PER_DEVICE 2
#define STREAMS ((size_t)DEVICES * STREAMS_PER_DEVICE)

/* For each input, three to move it and those inherited; then the result and its host copy. */
#define MAX_HELD ((3 + DEVICES) * MAX_INPUTS + 2)

typedef struct buffer {
    anys_device *device;
    void *memory;
    anys_event *written;
    atomic_size_t holders; /* the last to let go frees it */
} buffer;

/* A task's state during a run. */
typedef struct node {
    const task *task;
    struct runner *runner;
    size_t readers_to_queue;
    buffer *result[DEVICES]; /* on each device that has it; held for the readers to come */
    buffer *on_host;
    buffer *held[MAX_HELD]; /* what the task's work touches; held until that is done */
    size_t held_count;
} node;

typedef struct runner {
    const task *tasks;
    node *nodes;
    anys_stream *streams[DEVICES][STREAMS_PER_DEVICE];
    anys_stream *exports[DEVICES]; /* so that a move does not queue behind unrelated tasks */
    run_totals totals;
    atomic_size_t buffers_freed; /* host functions count these */
} runner;

static void *zeroed(size_t count, size_t bytes) {
    void *memory = calloc(count, bytes);
    if (!memory)
        err(EXIT_FAILURE, "calloc");
    return memory;
}

static buffer *share(buffer *shared) {
    shared->holders++;
    return shared;
}

/* Keeps the buffer alive until the work of `user` is done. */
static buffer *hold(node *user, buffer *used) {
    return user->held[user->held_count++] = share(used);
}

static void let_go(runner *run, buffer *held) {
    if (--held->holders > 0)
        return;
    must(anys_memory_free(held->device, held->memory));
    anys_event_release(held->written);
    free(held);
    run->buffers_freed++;
}

static buffer *allocate(node *user, anys_device *device, uint32_t kind, size_t bytes) {
    buffer *made = zeroed(1, sizeof *made);
    made->device = device;
    must(anys_memory_allocate(device, kind, bytes, &made->memory));
    must(anys_event_create(device, 0, &made->written));

    run_totals *totals = &user->runner->totals;
    size_t live = ++totals->buffers_allocated - user->runner->buffers_freed;
    if (live > totals->peak_buffers)
        totals->peak_buffers = live;
    return hold(user, made);
}

static bool is_cpu(const anys_device *device) {
    return strcmp(anys_backend_name(anys_device_backend(device)), "cpu") == 0;
}

/* Copies a buffer to the device of `to`. Two devices may share no memory but the host's, so it goes
 * through there, in memory that is pinned for the GPU. */
static buffer *move(node *reader, buffer *source, size_t bytes, anys_stream *from,
                    anys_stream *to) {
    anys_device *device = anys_stream_device(to);
    anys_device *pinner = is_cpu(device) ? source->device : device;
    buffer *staging = allocate(reader, pinner, ANYS_MEMORY_PINNED, bytes);
    buffer *copy = allocate(reader, device, ANYS_MEMORY_DEVICE, bytes);

    must(anys_stream_wait_event(from, source->written));
    must(anys_stream_copy(from, staging->memory, source->memory, bytes));
    must(anys_stream_wait_stream(to, from));
    must(anys_stream_copy(to, copy->memory, staging->memory, bytes));
    must(anys_event_record(copy->written, to));
    reader->runner->totals.moves++;
    return copy;
}

/* The result of `input` on device number `here`, ready for later work on `stream`. */
static void *fetch(node *reader, node *input, size_t here, anys_stream *stream) {
    runner *run = reader->runner;
    if (input->result[here]) {
        must(anys_stream_wait_event(stream, hold(reader, input->result[here])->written));
    } else {
        size_t there = 1 - here;
        buffer *source = hold(reader, input->result[there]);
        input->result[here] =
            share(move(reader, source, input->task->bytes, run->exports[there], stream));
        printf(", with %s moved from %s", input->task->name, anys_device_name(source->device));
    }
    return input->result[here]->memory;
}

/* The last reader takes over the holds on a result, so that only `finish` ever frees. */
static void inherit(node *reader, const node *input) {
    for (size_t device = 0; device < DEVICES; device++)
        if (input->result[device])
            reader->held[reader->held_count++] = input->result[device];
}

/* Ends each task. In a host function, a free returns at once and takes effect after the work that
 * is queued on the device; anywhere else it would wait for that. */
static anys_status finish(anys_status status, void *user) {
    node *done = user;
    if (status == ANYS_OK)
        status = done->task->inspect(done->task, done->on_host->memory);
    for (size_t i = 0; i < done->held_count; i++)
        let_go(done->runner, done->held[i]);
    return status;
}

static node *input_of(const node *reader, size_t index) {
    return &reader->runner->nodes[reader->task->inputs[index] - reader->runner->tasks];
}

static void queue_task(node *next, size_t here, anys_stream *stream) {
    const task *work = next->task;
    anys_device *device = anys_stream_device(stream);
    printf("%-6s on %s %s", work->name, anys_device_name(device), anys_stream_label(stream));
    void *inputs[MAX_INPUTS] = {0};
    for (size_t i = 0; i < work->input_count; i++) {
        node *input = input_of(next, i);
        inputs[i] = fetch(next, input, here, stream);
        if (--input->readers_to_queue == 0)
            inherit(next, input);
    }
    putchar('\n');

    buffer *result = allocate(next, device, ANYS_MEMORY_DEVICE, work->bytes);
    next->on_host = allocate(next, device, ANYS_MEMORY_PINNED, work->bytes);
    if (next->readers_to_queue > 0)
        next->result[here] = share(result);

    work->queue(work, stream, result->memory, inputs);
    must(anys_event_record(result->written, stream));
    must(anys_stream_copy(stream, next->on_host->memory, result->memory, work->bytes));
    must(anys_stream_call(stream, finish, next));
}

static anys_stream *open_stream(anys_device *device, const char *label) {
    anys_stream_options options = {.size = sizeof options, .label = label};
    anys_stream *stream;
    must(anys_stream_create(device, &options, &stream));
    return stream;
}

static void close_stream(anys_stream *stream) {
    must(anys_stream_synchronize(stream));
    anys_stream_release(stream);
}

run_totals run_graph(const task *tasks, size_t count, anys_device *const devices[DEVICES]) {
    static const char *const labels[STREAMS_PER_DEVICE] = {"stream A", "stream B"};
    runner run = {.tasks = tasks, .nodes = zeroed(count, sizeof(node))};
    for (size_t i = 0; i < count; i++) {
        run.nodes[i] = (node){.task = &tasks[i], .runner = &run};
        for (size_t input = 0; input < tasks[i].input_count; input++)
            input_of(&run.nodes[i], input)->readers_to_queue++;
    }
    for (size_t device = 0; device < DEVICES; device++) {
        run.exports[device] = open_stream(devices[device], "exports");
        for (size_t i = 0; i < STREAMS_PER_DEVICE; i++)
            run.streams[device][i] = open_stream(devices[device], labels[i]);
    }

    for (size_t i = 0; i < count; i++) {
        size_t device = i % STREAMS / STREAMS_PER_DEVICE;
        anys_stream *stream = run.streams[device][i % STREAMS_PER_DEVICE];
        /* One task a stream at a time, or the host would race ahead and allocate everything. */
        must(anys_stream_synchronize(stream));
        queue_task(&run.nodes[i], device, stream);
    }

    for (size_t device = 0; device < DEVICES; device++) {
        close_stream(run.exports[device]);
        for (size_t i = 0; i < STREAMS_PER_DEVICE; i++)
            close_stream(run.streams[device][i]);
    }
    for (size_t device = 0; device < DEVICES; device++)
        must(anys_device_synchronize(devices[device])); /* finishes the frees */
    free(run.nodes);
    run.totals.buffers_freed = run.buffers_freed;
    return run.totals;
}
