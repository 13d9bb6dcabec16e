/* Fetching memory ahead of its use. */
#ifndef ANYS_SUPPORT_PREFETCH_H
#define ANYS_SUPPORT_PREFETCH_H

/* Takes the line from another core's cache without waiting for it. Any address will do. */
static inline void anys_prefetch_to_write(const void *address) {
#if defined(__x86_64__)
    /* For the baseline processor, the built-in only fetches it to read. */
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

#endif
