/* Runs a graph of tasks on two devices of any backends. A task makes one buffer, its result, out of
 * the results of earlier tasks. */
#ifndef TASK_GRAPH_RUNNER_H
#define TASK_GRAPH_RUNNER_H

#include <anystream/anystream.h>

#define DEVICES 2
#define MAX_INPUTS 2

typedef struct task task;
struct task {
    char name[16];
    size_t bytes; /* of its result */
    size_t input_count;
    const task *inputs[MAX_INPUTS]; /* earlier tasks of the same array */

    /* Queues the work. All the pointers are memory of the stream's device. */
    void (*queue)(const task *self, anys_stream *stream, void *result, void *const *inputs);
    /* Sees a copy of the result on the host, as a host function. A failure ends the run. */
    anys_status (*inspect)(const task *self, const void *result);
    const void *user;
};

typedef struct run_totals {
    size_t moves; /* of a result from one device to the other */
    size_t buffers_allocated, buffers_freed, peak_buffers;
} run_totals;

/* Returns when all tasks are done and all buffers freed. Prints where each task runs. */
run_totals run_graph(const task *tasks, size_t count, anys_device *const devices[DEVICES]);

#endif
