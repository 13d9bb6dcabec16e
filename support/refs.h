/* Reference counts. */
#ifndef ANYS_SUPPORT_REFS_H
#define ANYS_SUPPORT_REFS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef _Atomic uint32_t anys_refs;

static inline void anys_refs_start(anys_refs *refs, uint32_t count) {
    atomic_store_explicit(refs, count, memory_order_relaxed);
}

/* Only a leak gets past 2^31. The count then stays high, since a wrap would free a live object. */
static inline void anys_refs_add(anys_refs *refs) {
    if (atomic_fetch_add_explicit(refs, 1, memory_order_relaxed) > INT32_MAX)
        anys_refs_start(refs, UINT32_C(3) << 30);
}

/* True for the last reference. A sole owner has nobody to race, so it skips the locked operation.
 */
static inline bool anys_refs_drop(anys_refs *refs) {
    return atomic_load_explicit(refs, memory_order_acquire) == 1 ||
           atomic_fetch_sub_explicit(refs, 1, memory_order_acq_rel) == 1;
}

#endif
