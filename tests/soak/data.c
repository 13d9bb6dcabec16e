/* Work whose result is wrong unless every step ran once, and in order. */
#define TOPIC "soak"
#include "conformance/kernels/kernels.h"
#include "tests/soak/soak.h"

#include <stdlib.h>
#include <unistd.h>

#define BYTES (WORDS * sizeof(uint32_t))

static uint32_t fill_anew(worker *self, anys_stream *stream, uint32_t *words) {
    uint32_t value = (uint32_t)pick(self, INT32_MAX);
    queue_fill(stream, words, WORDS, value);
    return value;
}

static void expect_host_words(const uint32_t *words, uint32_t value) {
    for (size_t i = 0; i < WORDS; i++)
        EXPECT_EQUAL(words[i], value);
}

static void expect_result(worker *self, anys_stream *stream, const uint32_t *words,
                          uint32_t value) {
    EXPECT_OK(anys_stream_copy(stream, self->host_words, words, BYTES));
    await_stream(self, stream);
    expect_host_words(self->host_words, value);
}

static anys_status triple(anys_status status, void *words) {
    for (size_t i = 0; i < WORDS; i++)
        ((uint32_t *)words)[i] *= 3;
    return status;
}

static anys_stream *triple_on_host(worker *self, anys_stream *stream, uint32_t *words) {
    EXPECT_OK(anys_stream_copy(stream, self->host_words, words, BYTES));
    stream = hand_over(self, stream, pick(self, 2) ? self->on_cpu : any_stream(self));
    EXPECT_OK(anys_stream_call(stream, triple, self->host_words));
    stream = hand_over(self, stream, any_stream(self));
    EXPECT_OK(anys_stream_copy(stream, words, self->host_words, BYTES));
    return stream;
}

void relay_words(worker *self) {
    anys_stream *stream = any_stream(self);
    size_t side = 0;
    uint32_t value = fill_anew(self, stream, self->device_words[side]);
    for (size_t legs = pick(self, 8); legs; legs--) {
        uint32_t *words = self->device_words[side];
        stream = hand_over(self, stream, any_stream(self));
        size_t leg = pick(self, 4);
        if (leg == 0) {
            stream = triple_on_host(self, stream, words);
            value *= 3;
        } else if (leg == 1 || !self->shared->add) {
            side = !side;
            EXPECT_OK(anys_stream_copy(stream, self->device_words[side], words, BYTES));
        } else {
            queue_add(stream, self->shared->add, words, WORDS, (uint32_t)legs);
            value += (uint32_t)legs;
        }
    }
    expect_result(self, stream, self->device_words[side], value);
}

static void use_registered_memory(worker *self) {
    size_t page = (size_t)getpagesize();
    uint32_t *words = aligned_alloc(page, page);
    anys_stream *stream = any_stream(self);
    EXPECT_OK(anys_memory_register(self->shared->device, words, page));
    uint32_t value = fill_anew(self, stream, self->device_words[0]);
    EXPECT_OK(anys_stream_copy(stream, words, self->device_words[0], BYTES));
    EXPECT_OK(anys_memory_unregister(self->shared->device, words));
    expect_host_words(words, value);
    free(words);
}

/* It is freed while the work that uses it is queued. */
void use_passing_memory(worker *self) {
    anys_device *device = self->shared->device;
    if (can(self->shared, ANYS_CAPABILITY_REGISTRATION) && pick(self, 4) == 0) {
        use_registered_memory(self);
        return;
    }
    anys_stream *stream = any_stream(self);
    void *words;
    EXPECT_OK(anys_memory_allocate(device, pick(self, 2) ? ANYS_MEMORY_PINNED : ANYS_MEMORY_DEVICE,
                                   BYTES + pick(self, 1 << 16), &words));
    uint32_t value = fill_anew(self, stream, words);
    EXPECT_OK(anys_stream_copy(stream, self->device_words[0], words, BYTES));
    EXPECT_OK(pick(self, 2) ? anys_memory_free(device, words)
                            : anys_memory_free_later(device, words));
    expect_result(self, stream, self->device_words[0], value);
}

void use_passing_module(worker *self) {
    if (!self->shared->add)
        return;
    anys_stream *stream = any_stream(self);
    anys_module *module;
    EXPECT_OK(
        anys_module_load_file(self->shared->device, module_path(self->shared->device), &module));
    uint32_t value = fill_anew(self, stream, self->device_words[0]);
    queue_add(stream, kernel_of(module, TEST_KERNEL_ADD_VALUE), self->device_words[0], WORDS, 1);
    EXPECT_OK(anys_module_unload(module));
    expect_result(self, stream, self->device_words[0], value + 1);
}

/* Found again through a scope or its handle, and released while its work is queued. */
void use_passing_stream(worker *self) {
    anys_device *device = self->shared->device;
    anys_stream_options options = {sizeof options, "passing", -(int64_t)pick(self, 2)};
    anys_stream *stream, *found;
    EXPECT_OK(anys_stream_create(device, &options, &stream));
    EXPECT_OK(anys_stream_enter(stream));
    if (pick(self, 8))
        EXPECT_OK(anys_stream_current(device, &found));
    else
        EXPECT_OK(anys_stream_wrap(device, handle_of(stream), &found));
    EXPECT(found == stream);
    EXPECT_OK(anys_stream_leave(stream));
    anys_stream_release(found);

    hand_over(self, any_stream(self), stream);
    uint32_t value = fill_anew(self, stream, self->device_words[0]);
    anys_stream *next = hand_over(self, stream, any_stream(self));
    anys_stream_release(stream);
    expect_result(self, next, self->device_words[0], value);
}

static anys_status queue_zeroing(anys_stream *stream, void *words) {
    return anys_stream_fill(stream, words, &(uint32_t){0}, sizeof(uint32_t), BYTES);
}

void measure_a_fill(worker *self) {
    if (!can(self->shared, ANYS_CAPABILITY_TIMING))
        return;
    anys_measure_work work = {sizeof work, queue_zeroing, .user = self->device_words[0]};
    anys_measure_options options = {sizeof options, .budget_ns = ANYS_MILLISECOND};
    anys_measurement *result;
    EXPECT_OK(anys_measure(self->streams[0], &work, &options, &result));
    EXPECT(result->sample_count > 0 && result->min_us <= result->max_us);
    anys_measurement_release(result);
    expect_result(self, self->streams[0], self->device_words[0], 0);
}
