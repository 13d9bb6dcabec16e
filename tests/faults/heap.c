/* The product's allocations, also those that the C library makes for it. */
#include "tests/faults/inject.h"
#include "tests/faults/ledger.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAILS(callee) (should_fail(ALLOCATION, #callee, "memory") && (errno = ENOMEM))
#define HERE(callee) ((origin){#callee, __builtin_return_address(0)})

static void *listed(void *block, size_t bytes, origin made) {
    ledger_add(block, bytes, made);
    return block;
}

/* Pointers left over from a block's last use would hide leaks. */
static void *spoiled(void *block, size_t bytes) {
    return block ? memset(block, 0xa5, bytes < 65536 ? bytes : 65536) : NULL;
}

void *__wrap_malloc(size_t bytes) {
    return FAILS(malloc) ? NULL : listed(spoiled(malloc(bytes), bytes), bytes, HERE(malloc));
}

void *__wrap_calloc(size_t count, size_t bytes) {
    return FAILS(calloc) ? NULL : listed(calloc(count, bytes), count * bytes, HERE(calloc));
}

void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
    if (FAILS(aligned_alloc))
        return NULL;
    return listed(spoiled(aligned_alloc(alignment, bytes), bytes), bytes, HERE(aligned_alloc));
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t bytes) {
    int error = FAILS(posix_memalign) ? ENOMEM : posix_memalign(block, alignment, bytes);
    if (!error)
        listed(spoiled(*block, bytes), bytes, HERE(posix_memalign));
    return error;
}

static void *resized(void *block, size_t bytes, origin made) {
    ledger_remove(block);
    return listed(realloc(block, bytes), bytes, made);
}

void *__wrap_realloc(void *block, size_t bytes) {
    return FAILS(realloc) ? NULL : resized(block, bytes, HERE(realloc));
}

void *__wrap_reallocarray(void *block, size_t count, size_t bytes) {
    return FAILS(reallocarray) ? NULL : resized(block, count * bytes, HERE(reallocarray));
}

char *__wrap_strdup(const char *text) {
    return FAILS(strdup) ? NULL : listed(strdup(text), strlen(text) + 1, HERE(strdup));
}

ssize_t __wrap_getdelim(char **line, size_t *room, int end, FILE *file) {
    if (!*line && FAILS(getdelim))
        return -1;
    ledger_remove(*line);
    ssize_t length = getdelim(line, room, end, file);
    listed(*line, *room, HERE(getdelim));
    return length;
}

/* The nodes are not listed, so what only a tree points to counts as leaked. */
void *__wrap_tsearch(const void *key, void **root, int (*compare)(const void *, const void *)) {
    return !tfind(key, root, compare) && FAILS(tsearch) ? NULL : tsearch(key, root, compare);
}

void __wrap_free(void *block) {
    if (block && !ledger_remove(block))
        complain("the product frees a block from a function that is not wrapped");
    free(block);
}
