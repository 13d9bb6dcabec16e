/* A readers-writer lock whose readers can decline to wait, since an append may be stuck in the
 * driver for as long as its list is. Zero is open. */
#ifndef ANYS_BACKENDS_ZE_GUARD_H
#define ANYS_BACKENDS_ZE_GUARD_H

#include "support/lock.h"

typedef struct xpu_guard {
    atomic_bool writing;
    atomic_uint readers;
} xpu_guard;

static inline void xpu_guard_write(xpu_guard *guard) {
    uint64_t start = 0;
    while (atomic_exchange(&guard->writing, true))
        anys_back_off(start = start ? start : anys_now());
    while (atomic_load(&guard->readers))
        anys_back_off(start = start ? start : anys_now());
}

static inline void xpu_guard_end_write(xpu_guard *guard) {
    atomic_store_explicit(&guard->writing, false, memory_order_release);
}

static inline void xpu_guard_end_read(xpu_guard *guard) {
    atomic_fetch_sub_explicit(&guard->readers, 1, memory_order_release);
}

static inline bool xpu_guard_try_read(xpu_guard *guard) {
    if (atomic_load_explicit(&guard->writing, memory_order_relaxed))
        return false;
    atomic_fetch_add(&guard->readers, 1);
    if (!atomic_load(&guard->writing))
        return true;
    xpu_guard_end_read(guard);
    return false;
}

static inline void xpu_guard_read(xpu_guard *guard) {
    for (uint64_t start = 0; !xpu_guard_try_read(guard);)
        anys_back_off(start = start ? start : anys_now());
}

#endif
