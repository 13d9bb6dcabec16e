/* Allocating, registering and freeing memory. */
#define TOPIC "memory"
#include "conformance/topics.h"

#define WORDS 4096
#define BYTES (WORDS * sizeof(uint32_t))

static void is_aligned_and_freed_once(anys_device *device) {
    size_t sizes[] = {1, 63, 4097, 3 << 20};
    for (uint32_t kind = ANYS_MEMORY_DEVICE; kind <= ANYS_MEMORY_PINNED; kind++) {
        for (size_t i = 0; i < ANYS_COUNT(sizes); i++) {
            void *pointer = NULL;
            EXPECT_OK(anys_memory_allocate(device, kind, sizes[i], &pointer));
            EXPECT(pointer && (uintptr_t)pointer % 64 == 0);
            EXPECT_OK(anys_memory_free(device, pointer));
            EXPECT_ERROR(anys_memory_free(device, pointer), ANYS_ERROR_INVALID_ARGUMENT,
                         "not the start of memory allocated");
        }
        void *nothing = device;
        EXPECT_OK(anys_memory_allocate(device, kind, 0, &nothing));
        EXPECT(!nothing);
        EXPECT_OK(anys_memory_free(device, nothing));
    }
}

static void free_refuses_other_pointers(anys_device *device) {
    uint32_t *words = new_memory(device, ANYS_MEMORY_DEVICE, BYTES), local;
    EXPECT_ERROR(anys_memory_free(device, words + 1), ANYS_ERROR_INVALID_ARGUMENT, "not the start");
    EXPECT_ERROR(anys_memory_free(device, &local), ANYS_ERROR_INVALID_ARGUMENT, "not the start");
    EXPECT_ERROR(anys_memory_unregister(device, words), ANYS_ERROR_INVALID_ARGUMENT, "registered");
    expect_words(new_stream(device), words, WORDS, 0);
}

static void running_out_is_recoverable(anys_device *device) {
    anys_stream *stream = new_stream(device);
    size_t sizes[] = {(size_t)1 << 50, SIZE_MAX / 2, SIZE_MAX - 63, SIZE_MAX};
    for (uint32_t kind = ANYS_MEMORY_DEVICE; kind <= ANYS_MEMORY_PINNED; kind++) {
        void *pointer = device;
        for (size_t i = 0; i < ANYS_COUNT(sizes); i++)
            EXPECT_ERROR(anys_memory_allocate(device, kind, sizes[i], &pointer),
                         ANYS_ERROR_OUT_OF_MEMORY, "bytes");
        EXPECT(pointer == device);
        uint32_t *words = new_memory(device, kind, BYTES);
        queue_fill(stream, words, WORDS, 9);
        expect_words(stream, words, WORDS, 9);
    }
}

static void usage_is_told(anys_device *device) {
    uint64_t unused = UINT64_MAX, total = 0;
    anys_status status = anys_memory_usage(device, &unused, &total);
    if (status == ANYS_ERROR_UNSUPPORTED)
        trial_skip("%s", anys_last_error());
    EXPECT_OK(status);
    EXPECT(unused > 0 && unused <= total);
}

typedef struct doomed_memory {
    anys_device *device;
    void *words;
    anys_status status;
} doomed_memory;

static void free_memory(void *user) {
    const doomed_memory *doomed = user;
    EXPECT_OK(anys_memory_free(doomed->device, doomed->words));
}

static void free_waits_for_queued_work(anys_device *device) {
    for (uint32_t kind = ANYS_MEMORY_DEVICE; kind <= ANYS_MEMORY_PINNED; kind++) {
        anys_stream *stream = new_stream(device);
        doomed_memory doomed = {device};
        EXPECT_OK(anys_memory_allocate(device, kind, BYTES, &doomed.words));
        gate *closed = close_gate(stream);
        queue_fill(stream, doomed.words, WORDS, 11);
        const witness *seen = queue_witness(stream, ANYS_OK);
        release_now(stream);
        expect_blocked_until_open(closed, free_memory, &doomed);
        EXPECT_EQUAL(seen->runs, 1);
    }
}

static anys_status free_in_host_function(anys_status status, void *user) {
    doomed_memory *doomed = user;
    doomed->status = anys_memory_free(doomed->device, doomed->words);
    return ANYS_OK;
}

static void a_host_function_may_free(anys_device *device) {
    uint32_t *outcome = new_memory(device, ANYS_MEMORY_PINNED, sizeof *outcome);
    anys_stream *stream = new_stream(device);
    doomed_memory doomed = {device, .status = ANYS_PENDING};
    EXPECT_OK(anys_memory_allocate(device, ANYS_MEMORY_DEVICE, BYTES, &doomed.words));
    gate *closed = close_gate(stream);
    EXPECT_OK(anys_stream_call(stream, free_in_host_function, &doomed));
    queue_fill(stream, doomed.words, WORDS, 11);
    EXPECT_OK(anys_stream_copy(stream, outcome, doomed.words, sizeof *outcome));
    open_gate(closed);
    EXPECT_OK(anys_device_synchronize(device));
    EXPECT_OK(doomed.status);
    EXPECT_EQUAL(*outcome, 11);
    EXPECT_STATUS(anys_memory_free(device, doomed.words), ANYS_ERROR_INVALID_ARGUMENT);
}

static void unregister_if_registered(void *user) {
    const doomed_memory *doomed = user;
    anys_memory_unregister(doomed->device, doomed->words);
}

static doomed_memory *new_registration(anys_device *device) {
    doomed_memory *range = new_scratch(sizeof *range);
    *range = (doomed_memory){device, new_scratch(BYTES), ANYS_PENDING};
    EXPECT_OK(anys_memory_register(device, range->words, BYTES));
    trial_defer(TRIAL_RELEASE, unregister_if_registered, range);
    return range;
}

static void unregister_memory(void *user) {
    const doomed_memory *doomed = user;
    EXPECT_OK(anys_memory_unregister(doomed->device, doomed->words));
}

static void unregister_waits_for_queued_work(anys_device *device) {
    doomed_memory *range = new_registration(device);
    anys_stream *stream = new_stream(device);
    gate *closed = close_gate(stream);
    queue_fill(stream, range->words, WORDS, 11);
    const witness *seen = queue_witness(stream, ANYS_OK);
    expect_blocked_until_open(closed, unregister_memory, range);
    EXPECT_EQUAL(seen->runs, 1);
    EXPECT_EQUAL(*(uint32_t *)range->words, 11);
    EXPECT_ERROR(anys_memory_unregister(device, range->words), ANYS_ERROR_INVALID_ARGUMENT,
                 "registered");
    EXPECT_OK(anys_memory_register(device, range->words, BYTES));
}

static void registration_refuses_bad_ranges(anys_device *device) {
    char *start = new_registration(device)->words;
    void *pinned = new_memory(device, ANYS_MEMORY_PINNED, BYTES);
    anys_status invalid = ANYS_ERROR_INVALID_ARGUMENT;
    EXPECT_ERROR(anys_memory_register(device, start, BYTES), invalid, "overlap");
    EXPECT_ERROR(anys_memory_register(device, start + BYTES - 1, 1), invalid, "overlap");
    EXPECT_ERROR(anys_memory_register(device, pinned, 64), invalid, "overlap");
    EXPECT_ERROR(anys_memory_register(device, &invalid, 0), invalid, "no range");
    EXPECT_ERROR(anys_memory_register(device, &invalid, SIZE_MAX), invalid, "no range");
    EXPECT_ERROR(anys_memory_unregister(device, start + 1), invalid, "not the start");
    EXPECT_ERROR(anys_memory_free(device, start), invalid, "allocated");
    EXPECT_OK(anys_memory_unregister(device, start));
}

static anys_status unregister_in_host_function(anys_status status, void *user) {
    doomed_memory *doomed = user;
    doomed->status = anys_memory_unregister(doomed->device, doomed->words);
    return ANYS_OK;
}

static void a_host_function_cannot_unregister(anys_device *device) {
    doomed_memory *range = new_registration(device);
    anys_stream *stream = new_stream(device);
    EXPECT_OK(anys_stream_call(stream, unregister_in_host_function, range));
    EXPECT_OK(anys_stream_synchronize(stream));
    EXPECT_STATUS(range->status, ANYS_ERROR_DEADLOCK);
    unregister_memory(range);
}

const conformance_case memory_cases[] = {
    {CASE(is_aligned_and_freed_once)},
    {CASE(free_refuses_other_pointers)},
    {CASE(running_out_is_recoverable)},
    {CASE(usage_is_told)},
    {CASE(free_waits_for_queued_work)},
    {CASE(a_host_function_may_free)},
    {CASE(unregister_waits_for_queued_work), .capabilities = ANYS_CAPABILITY_REGISTRATION},
    {CASE(registration_refuses_bad_ranges), .capabilities = ANYS_CAPABILITY_REGISTRATION},
    {CASE(a_host_function_cannot_unregister), .capabilities = ANYS_CAPABILITY_REGISTRATION},
    {0},
};
