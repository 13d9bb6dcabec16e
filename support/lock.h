/* A lock for hot paths: one atomic operation when free, where a mutex takes two. Zero is open. */
#ifndef ANYS_SUPPORT_LOCK_H
#define ANYS_SUPPORT_LOCK_H

#include "support/backoff.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct anys_lock {
    atomic_bool taken;
} anys_lock;

static inline void anys_lock_acquire(anys_lock *lock) {
    if (!atomic_exchange_explicit(&lock->taken, true, memory_order_acquire))
        return;
    uint64_t start = anys_now();
    while (atomic_load_explicit(&lock->taken, memory_order_relaxed) ||
           atomic_exchange_explicit(&lock->taken, true, memory_order_acquire))
        anys_back_off(start);
}

static inline void anys_lock_release(anys_lock *lock) {
    atomic_store_explicit(&lock->taken, false, memory_order_release);
}

#endif
