/* Small language helpers. */
#ifndef ANYS_SUPPORT_MACROS_H
#define ANYS_SUPPORT_MACROS_H

#include <stddef.h>
#include <stdint.h>

#define ANYS_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define ANYS_OWNER(pointer, type, member) \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))
#define ANYS_CACHE_LINE 64

/* Returns from the calling function if `call` fails. ANYS_PENDING is no failure. */
#define ANYS_TRY(call)              \
    do {                            \
        anys_status tried = (call); \
        if (tried < 0)              \
            return tried;           \
    } while (0)

static inline uint64_t anys_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t anys_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

#endif
