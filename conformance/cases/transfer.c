/* Copies and fills. */
#define TOPIC "transfer"
#include "conformance/topics.h"

#include <string.h>

#define BACKGROUND 0xEE

/* Device, pinned, and the caller's own pageable memory. */
#define PLACES 3

static uint8_t *new_place(anys_device *device, uint32_t place, size_t bytes) {
    return place <= ANYS_MEMORY_PINNED ? new_memory(device, place, bytes) : new_scratch(bytes);
}

static void expect_bytes(anys_stream *stream, const uint8_t *memory, const uint8_t *expected,
                         size_t bytes) {
    uint8_t *actual = new_scratch(bytes);
    EXPECT_OK(anys_stream_copy(stream, actual, memory, bytes));
    EXPECT_OK(anys_stream_synchronize(stream));
    for (size_t i = 0; i < bytes; i++)
        if (actual[i] != expected[i])
            trial_fail(HERE, "byte %zu of %zu is 0x%02x, not 0x%02x", i, bytes, actual[i],
                       expected[i]);
    release_now(actual);
}

static void copies_between_all_kinds_of_memory(anys_device *device) {
    enum {
        BYTES = 80000
    };
    static const struct {
        size_t to, from, bytes;
    } spans[] = {{0, 0, BYTES}, {1, 2, 1}, {3, 64, 255}, {4096, 7, 70001}};
    anys_stream *stream = new_stream(device);
    uint8_t *original = new_scratch(BYTES), *expected = new_scratch(BYTES);
    uint8_t *sources[PLACES], *targets[PLACES];
    for (size_t i = 0; i < BYTES; i++)
        original[i] = (uint8_t)(i % 251);
    for (uint32_t place = 0; place < PLACES; place++) {
        sources[place] = new_place(device, place, BYTES);
        targets[place] = new_place(device, place, BYTES);
        EXPECT_OK(anys_stream_copy(stream, sources[place], original, BYTES));
    }
    for (size_t pair = 0; pair < (size_t)PLACES * PLACES; pair++) {
        uint8_t *to = targets[pair / PLACES], *from = sources[pair % PLACES];
        for (size_t i = 0; i < ANYS_COUNT(spans); i++) {
            memset(expected, BACKGROUND, BYTES);
            EXPECT_OK(anys_stream_copy(stream, to, expected, BYTES));
            EXPECT_OK(anys_stream_synchronize(stream));
            EXPECT_OK(
                anys_stream_copy(stream, to + spans[i].to, from + spans[i].from, spans[i].bytes));
            memcpy(expected + spans[i].to, original + spans[i].from, spans[i].bytes);
            expect_bytes(stream, to, expected, BYTES);
        }
    }
}

#define FILL_BYTES 2048

static void expect_fill(anys_stream *stream, uint8_t *memory, size_t size, size_t first,
                        size_t count) {
    static const uint8_t pattern[] = {0x81, 0x02, 0xF3, 0x04}, background = BACKGROUND;
    uint8_t *expected = new_scratch(FILL_BYTES);
    memset(expected, BACKGROUND, FILL_BYTES);
    for (size_t i = first; i < first + count; i++)
        memcpy(expected + i * size, pattern, size);
    EXPECT_OK(anys_stream_fill(stream, memory, &background, 1, FILL_BYTES));
    EXPECT_OK(anys_stream_fill(stream, memory + first * size, pattern, size, count * size));
    expect_bytes(stream, memory, expected, FILL_BYTES);
    release_now(expected);
}

static void fills_at_every_size_and_alignment(anys_device *device) {
    size_t counts[] = {1, 2, 3, 8, 401};
    anys_stream *stream = new_stream(device);
    for (uint32_t kind = ANYS_MEMORY_DEVICE; kind <= ANYS_MEMORY_PINNED; kind++) {
        uint8_t *memory = new_memory(device, kind, FILL_BYTES);
        for (size_t size = 1; size <= 4; size *= 2)
            for (size_t first = 0; first < 4; first++)
                for (size_t i = 0; i < ANYS_COUNT(counts); i++)
                    expect_fill(stream, memory, size, first, counts[i]);
    }
}

static void are_queued_and_keep_the_pattern(anys_device *device) {
    enum {
        WORDS = 64
    };
    uint32_t *words = new_memory(device, ANYS_MEMORY_DEVICE, WORDS * sizeof *words);
    uint32_t *pinned = new_memory(device, ANYS_MEMORY_PINNED, 3 * sizeof *pinned);
    anys_stream *stream = new_stream(device);
    gate *closed = close_gate(stream);
    /* At an odd address, which a pattern may have. */
    _Alignas(uint32_t) uint8_t pattern[] = {0, 1, 2, 2, 1};
    EXPECT_OK(anys_stream_fill(stream, words, pattern + 1, 4, WORDS * sizeof *words));
    memset(pattern, 0, sizeof pattern);
    EXPECT_OK(anys_stream_copy(stream, &pinned[0], &words[WORDS - 1], sizeof *words));
    EXPECT_OK(anys_stream_copy(stream, words, &pinned[1], sizeof *words));
    EXPECT_OK(anys_stream_copy(stream, &pinned[2], words, sizeof *words));
    EXPECT_STREAM_HELD(stream);
    EXPECT_EQUAL(pinned[0], 0);
    pinned[1] = 77;
    open_gate(closed);
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_EQUAL(pinned[0], 0x01020201);
    EXPECT_EQUAL(pinned[2], 77);
}

static void of_no_bytes_do_nothing(anys_device *device) {
    anys_stream *stream = new_stream(device);
    uint32_t pattern = 1;
    EXPECT_OK(anys_stream_copy(stream, NULL, NULL, 0));
    EXPECT_OK(anys_stream_fill(stream, NULL, &pattern, sizeof pattern, 0));
    EXPECT_OK(anys_stream_query(stream));
}

static void refuse_bad_ranges(anys_device *device) {
    uint8_t *memory = new_memory(device, ANYS_MEMORY_DEVICE, 64);
    anys_stream *stream = new_stream(device);
    anys_status invalid = ANYS_ERROR_INVALID_ARGUMENT;
    uint64_t pattern = UINT64_MAX;
    size_t bad_sizes[] = {0, 3, 8};
    for (size_t i = 0; i < ANYS_COUNT(bad_sizes); i++)
        EXPECT_ERROR(anys_stream_fill(stream, memory, &pattern, bad_sizes[i], 24), invalid,
                     "1, 2 or 4");
    EXPECT_ERROR(anys_stream_fill(stream, memory + 1, &pattern, 2, 8), invalid, "multiples");
    EXPECT_ERROR(anys_stream_fill(stream, memory + 2, &pattern, 4, 8), invalid, "multiples");
    EXPECT_ERROR(anys_stream_fill(stream, memory, &pattern, 4, 6), invalid, "multiples");
    EXPECT_ERROR(anys_stream_copy(stream, memory, memory, 1), invalid, "overlap");
    EXPECT_ERROR(anys_stream_copy(stream, memory, memory + 31, 32), invalid, "overlap");
    EXPECT_ERROR(anys_stream_copy(stream, memory + 31, memory, 32), invalid, "overlap");
    EXPECT_OK(anys_stream_copy(stream, memory + 32, memory, 32));
    expect_words(stream, (void *)memory, 16, 0);
}

const conformance_case transfer_cases[] = {
    {CASE(copies_between_all_kinds_of_memory)},
    {CASE(fills_at_every_size_and_alignment)},
    {CASE(are_queued_and_keep_the_pattern)},
    {CASE(of_no_bytes_do_nothing)},
    {CASE(refuse_bad_ranges)},
    {0},
};
