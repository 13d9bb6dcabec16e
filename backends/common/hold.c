#include "backends/common/hold.h"

#define PAGE_BYTES (64 << 10)

anys_status anys_hold_word_take(anys_hold_words *words,
                                anys_status (*allocate)(void *, uint32_t, size_t, void **),
                                void *context, void **hold) {
    anys_status status = ANYS_OK;
    void *page;
    anys_lock_acquire(&words->lock);
    if (words->next == words->end &&
        (status = allocate(context, ANYS_MEMORY_PINNED, PAGE_BYTES, &page)) == ANYS_OK) {
        words->next = page;
        words->end = words->next + PAGE_BYTES;
    }
    if (status == ANYS_OK) {
        *hold = words->next;
        words->next += ANYS_CACHE_LINE;
    }
    anys_lock_release(&words->lock);
    return status;
}

void anys_hold_word_close(void *hold) {
    atomic_store((_Atomic uint32_t *)hold, 0);
}

void anys_hold_word_open(void *context, void *hold) {
    atomic_store((_Atomic uint32_t *)hold, ANYS_HOLD_OPEN);
}
