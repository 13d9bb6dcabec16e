#include "tests/ze/driver/state.h"

#include <stdio.h>

driver_state state = {.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static const char *setting(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value ? value : otherwise;
}

void read_settings(void) {
    LOCKED;
    if (state.clock_bits)
        return;
    const char *name = setting("ZE_TEST_GENERATION", "new");
    state.generation = strcmp(name, "new") == 0 ? NEW : strcmp(name, "old") == 0 ? OLD : ANCIENT;
    const char *bits = setting("ZE_TEST_CLOCK_BITS", state.generation == NEW ? "64" : "36");
    state.clock_bits = (uint32_t)strtoul(bits, NULL, 10);
    for (const char *letter = setting("ZE_TEST_DEVICES", "dd");
         *letter && state.device_count < MAX_DEVICES; letter++)
        state.devices[state.device_count++].letter = *letter;
    if (state.generation == NEW) {
        static struct _ze_context_handle_t default_context;
        state.default_context = &default_context;
    }
}

void unlock_state(int *unused) {
    pthread_mutex_unlock(&state.mutex);
}

void block(void) {
    state.blocked_threads++;
    pthread_cond_wait(&state.changed, &state.mutex);
    state.blocked_threads--;
}

void abort_on(const char *call, const char *misuse) {
    fprintf(stderr, "Level Zero test driver: %s: %s\n", call, misuse);
    abort();
}

#define HEADER_WORDS (sizeof(max_align_t) / sizeof(uintptr_t))

void *new_object(object_class class, size_t bytes) {
    uintptr_t *header = calloc(1, sizeof(max_align_t) + bytes);
    REQUIRE(header, "out of memory");
    header[HEADER_WORDS - 1] = class;
    return header + HEADER_WORDS;
}

void free_object(void *object) {
    uintptr_t *words = object;
    if (words)
        free(words - HEADER_WORDS);
}

bool has_class(const void *object, object_class class) {
    return object && ((const uintptr_t *)object)[-1] == class;
}

flag *retain_flag(flag *kept) {
    kept->refs++;
    return kept;
}

void release_flag(flag *dropped) {
    if (dropped && !--dropped->refs)
        free_object(dropped);
}
