/* Launching kernels. */
#define TOPIC "launch"
#include "conformance/kernels/kernels.h"
#include "conformance/topics.h"

static void launch_on_words(anys_stream *stream, anys_kernel *kernel, anys_launch launch,
                            uint32_t *words) {
    launch.size = sizeof launch;
    launch.argument_count = 1;
    launch.arguments = (const void *[]){&words};
    launch.argument_sizes = (size_t[]){sizeof words};
    EXPECT_OK(anys_stream_launch(stream, kernel, &launch));
    EXPECT_OK(anys_stream_synchronize(stream));
}

static void runs_in_order_with_copies_and_fills(anys_device *device) {
    enum {
        WORDS = 1000
    };
    anys_kernel *add = kernel_of(new_module(device), TEST_KERNEL_ADD_VALUE);
    uint32_t *words = new_memory(device, ANYS_MEMORY_DEVICE, (WORDS + 1) * sizeof *words);
    anys_stream *stream = new_stream(device);
    queue_fill(stream, words, WORDS + 1, 100);
    for (uint32_t value = 1; value <= 10; value++)
        queue_add(stream, add, words, WORDS, value);
    expect_words(stream, words, WORDS, 155);
    expect_words(stream, words + WORDS, 1, 100);
}

/* The arguments are local variables of queue_add, which returns while the gate is closed. */
static void is_queued_with_a_copy_of_its_arguments(anys_device *device) {
    anys_kernel *add = kernel_of(new_module(device), TEST_KERNEL_ADD_VALUE);
    uint32_t *words = new_memory(device, ANYS_MEMORY_PINNED, 2 * sizeof *words);
    anys_stream *stream = new_stream(device);
    queue_add(stream, add, words, 2, 1);
    EXPECT_OK(anys_stream_synchronize(stream));
    gate *closed = close_gate(stream);
    queue_add(stream, add, &words[0], 1, 10);
    queue_add(stream, add, &words[1], 1, 200);
    EXPECT_STREAM_HELD(stream);
    EXPECT(words[0] == 1 && words[1] == 1);
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT(words[0] == 11 && words[1] == 201);
}

static uint32_t take_coordinate(uint32_t *number, uint32_t extent) {
    extent = extent ? extent : 1;
    uint32_t coordinate = *number % extent;
    *number /= extent;
    return coordinate;
}

/* What write_place leaves in a word, which is UINT32_MAX past the launch's last thread. */
static uint32_t place_of(uint32_t number, const anys_launch *shape) {
    uint32_t thread[3], block[3];
    for (int axis = 0; axis < 3; axis++)
        thread[axis] = take_coordinate(&number, shape->block[axis]);
    for (int axis = 0; axis < 3; axis++)
        block[axis] = take_coordinate(&number, shape->grid[axis]);
    return number ? UINT32_MAX
                  : TEST_PLACE(block[0], block[1], block[2], thread[0], thread[1], thread[2]);
}

static void takes_shapes_of_three_dimensions(anys_device *device) {
    enum {
        WORDS = 2048
    };
    anys_launch shapes[] = {
        {.grid = {2, 3, 4}, .block = {7, 5, 2}}, {.grid = {0, 5, 0}, .block = {0, 0, 3}}, {0}};
    anys_kernel *kernel = kernel_of(new_module(device), TEST_KERNEL_WRITE_PLACE);
    uint32_t *places = new_memory(device, ANYS_MEMORY_PINNED, WORDS * sizeof *places);
    anys_stream *stream = new_stream(device);
    for (size_t i = 0; i < ANYS_COUNT(shapes); i++) {
        queue_fill(stream, places, WORDS, UINT32_MAX);
        launch_on_words(stream, kernel, shapes[i], places);
        for (uint32_t number = 0; number < WORDS; number++)
            EXPECT_EQUAL(places[number], place_of(number, &shapes[i]));
    }
}

static void gives_blocks_shared_memory(anys_device *device) {
    enum {
        BLOCKS = 3,
        THREADS = 128,
        WORDS = BLOCKS * THREADS
    };
    anys_kernel *kernel = kernel_of(new_module(device), TEST_KERNEL_REVERSE_BLOCKS);
    uint32_t *words = new_memory(device, ANYS_MEMORY_PINNED, WORDS * sizeof *words);
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = i;
    anys_launch shape = {
        .grid = {BLOCKS}, .block = {THREADS}, .shared_bytes = THREADS * sizeof *words};
    launch_on_words(new_stream(device), kernel, shape, words);
    for (uint32_t i = 0; i < WORDS; i++)
        EXPECT_EQUAL(words[i], i / THREADS * THREADS + THREADS - 1 - i % THREADS);
}

static void refuses_a_shape_beyond_the_device(anys_device *device) {
    anys_kernel *empty = kernel_of(new_module(device), TEST_KERNEL_EMPTY);
    anys_stream *stream = new_stream(device);
    anys_device_properties properties = {sizeof properties};
    EXPECT_OK(anys_device_describe(device, &properties));
    uint32_t most = properties.max_block_threads;
    anys_launch too_wide[] = {{sizeof(anys_launch), .block = {most + 1}},
                              {sizeof(anys_launch), .block = {most, 1, 2}},
                              {sizeof(anys_launch), .block = {1 << 16, 1 << 16}}};
    for (size_t i = 0; most && i < ANYS_COUNT(too_wide); i++)
        EXPECT_ERROR(anys_stream_launch(stream, empty, &too_wide[i]), ANYS_ERROR_INVALID_ARGUMENT,
                     "threads");
    anys_launch launch = {sizeof launch, .shared_bytes = 1 << 30};
    EXPECT_STATUS(anys_stream_launch(stream, empty, &launch), ANYS_ERROR_INVALID_ARGUMENT);
    launch.shared_bytes = 0;
    EXPECT_OK(anys_stream_launch(stream, empty, &launch));
    EXPECT_OK(anys_stream_synchronize(stream));
}

static void refuses_bad_arguments(anys_device *device) {
    anys_kernel *kernel = kernel_of(new_module(device), TEST_KERNEL_WRITE_PLACE);
    anys_stream *stream = new_stream(device);
    const void *present[] = {new_scratch(ANYS_MAX_ARGUMENT_BYTES + 1)}, *absent[] = {NULL};
    size_t right[] = {sizeof(void *)}, none[] = {0}, huge[] = {ANYS_MAX_ARGUMENT_BYTES + 1};
    const struct {
        uint32_t count;
        const void *const *arguments;
        const size_t *sizes;
        const char *words;
    } bad[] = {
        {1, NULL, right, "arguments is NULL"}, {1, present, NULL, "argument_sizes is NULL"},
        {1, absent, right, "argument 0"},      {1, present, none, "argument 0"},
        {1, present, huge, "bytes"},           {ANYS_MAX_ARGUMENTS + 1, present, right, "limit"},
    };
    for (size_t i = 0; i < ANYS_COUNT(bad); i++) {
        anys_launch launch = {sizeof launch, .argument_count = bad[i].count,
                              .arguments = bad[i].arguments, .argument_sizes = bad[i].sizes};
        EXPECT_ERROR(anys_stream_launch(stream, kernel, &launch), ANYS_ERROR_INVALID_ARGUMENT,
                     bad[i].words);
    }
    EXPECT_ERROR(anys_stream_launch(stream, kernel, &(anys_launch){0}), ANYS_ERROR_INVALID_ARGUMENT,
                 "size field");
    EXPECT_ERROR(anys_stream_launch(stream, kernel, NULL), ANYS_ERROR_INVALID_ARGUMENT,
                 "launch is NULL");
    EXPECT_OK(anys_stream_query(stream));
}

const conformance_case launch_cases[] = {
    {CASE(runs_in_order_with_copies_and_fills), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(is_queued_with_a_copy_of_its_arguments), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(takes_shapes_of_three_dimensions), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(gives_blocks_shared_memory), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(refuses_a_shape_beyond_the_device), .capabilities = ANYS_CAPABILITY_KERNELS},
    {CASE(refuses_bad_arguments), .capabilities = ANYS_CAPABILITY_KERNELS},
    {0},
};
