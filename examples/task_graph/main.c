/* task_graph [DEVICE [DEVICE]]: runs a pyramid of tasks on two devices, and checks every result.
 *
 *     row 2      0 1 1 2          A task of row 0 fills a block with its column's number.
 *                /     \          Every other task joins the results of the two below it.
 *     row 1    0 1     1 2
 *              / \     / \        So block B of any result holds its task's column, plus the
 *     row 0   0     1     2       number of bits that are set in B.
 */
#include "runner.h"

#include "../must.h"

#include <stdatomic.h>
#include <stdio.h>

#define ROWS 6
#define TASKS (ROWS * (ROWS + 1) / 2)
#define BLOCK_VALUES ((size_t)1 << 15)
#define BLOCK_BYTES (BLOCK_VALUES * sizeof(uint32_t))

static atomic_int results_right;

/* So that blank memory cannot pass for block 0. */
static uint32_t value_for(uint32_t number) {
    return 0xC0DE0000 + number;
}

static uint32_t column_of(const task *self) {
    return (uint32_t)(uintptr_t)self->user;
}

static void fill(const task *self, anys_stream *stream, void *result, void *const *inputs) {
    uint32_t value = value_for(column_of(self));
    must(anys_stream_fill(stream, result, &value, sizeof value, self->bytes));
}

static void join(const task *self, anys_stream *stream, void *result, void *const *inputs) {
    size_t half = self->bytes / 2;
    must(anys_stream_copy(stream, result, inputs[0], half));
    must(anys_stream_copy(stream, (char *)result + half, inputs[1], half));
}

static anys_status check(const task *self, const void *result) {
    const uint32_t *values = result;
    for (size_t i = 0; i < self->bytes / sizeof *values; i++) {
        uint32_t expected = value_for(column_of(self) + __builtin_popcountl(i / BLOCK_VALUES));
        if (values[i] != expected) {
            char cause[128];
            snprintf(cause, sizeof cause, "value %zu of task %s is %#x, not %#x", i, self->name,
                     values[i], expected);
            return anys_fail(ANYS_ERROR_USER, cause);
        }
    }
    results_right++;
    return ANYS_OK;
}

static void build_pyramid(task *next) {
    for (unsigned row = 0; row < ROWS; row++) {
        unsigned width = ROWS - row;
        for (unsigned column = 0; column < width; column++, next++) {
            *next = (task){.bytes = BLOCK_BYTES << row,
                           .queue = row == 0 ? fill : join,
                           .inspect = check,
                           .user = (void *)(uintptr_t)column};
            snprintf(next->name, sizeof next->name, "(%u, %u)", row, column);
            if (row > 0) {
                next->input_count = 2;
                next->inputs[0] = next - width - 1;
                next->inputs[1] = next - width;
            }
        }
    }
}

int main(int argc, char **argv) {
    if (argc > 1 + DEVICES || (argc > 1 && argv[1][0] == '-')) {
        fputs("usage: task_graph [DEVICE [DEVICE]]\n", stderr);
        return 2;
    }
    anys_device *devices[DEVICES];
    must(anys_device_get(argv[1], &devices[0]));
    must(anys_device_get(argc > 2 ? argv[2] : "cpu", &devices[1]));

    task tasks[TASKS];
    build_pyramid(tasks);
    run_totals totals = run_graph(tasks, TASKS, devices);

    printf("\nResults: %d of %d right, with %zu moves between devices\n", results_right, TASKS,
           totals.moves);
    printf("Buffers: %zu allocated, %zu freed, at most %zu live\n", totals.buffers_allocated,
           totals.buffers_freed, totals.peak_buffers);
    return results_right == TASKS ? EXIT_SUCCESS : EXIT_FAILURE;
}
