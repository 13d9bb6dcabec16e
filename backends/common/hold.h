/* Holds for a vendor whose streams can wait for a value: each is a word of pinned memory. */
#ifndef ANYS_BACKENDS_COMMON_HOLD_H
#define ANYS_BACKENDS_COMMON_HOLD_H

#include "backends/common/host.h"
#include "support/lock.h"

#define ANYS_HOLD_OPEN 1U

/* The unused rest of a context's latest page of words. Zero is none. */
typedef struct anys_hold_words {
    anys_lock lock;
    char *next, *end;
} anys_hold_words;

/* `allocate` is the backend's memory_allocate slot. */
anys_status anys_hold_word_take(anys_hold_words *words,
                                anys_status (*allocate)(void *, uint32_t, size_t, void **),
                                void *context, void **hold);
void anys_hold_word_close(void *hold);

/* Serves as the hold_open slot. */
void anys_hold_word_open(void *context, void *hold);

#endif
