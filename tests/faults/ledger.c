#include "tests/faults/ledger.h"

#include <pthread.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/queue.h>

typedef struct holding {
    uintptr_t start;
    size_t bytes;
    origin made; /* zero for a root */
    LIST_ENTRY(holding) among_all;
    struct holding *next_to_scan;
    bool reached;
} holding;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, holding) all;
static void *by_range;

/* Ranges that overlap compare equal, so a tagged or interior pointer finds its block. */
static int compare(const void *first, const void *second) {
    const holding *a = first, *b = second;
    if (a->start < b->start)
        return b->start - a->start < a->bytes ? 0 : -1;
    return a->start > b->start && a->start - b->start >= b->bytes;
}

static holding *find(uintptr_t address) {
    holding **found = tfind(&(holding){address}, &by_range, compare);
    return found ? *found : NULL;
}

void ledger_add(const void *start, size_t bytes, origin made) {
    if (!start)
        return;
    holding *added = malloc(sizeof *added);
    if (!added)
        abort();
    *added = (holding){(uintptr_t)start, bytes, made};
    pthread_mutex_lock(&lock);
    if (*(holding **)tsearch(added, &by_range, compare) == added)
        LIST_INSERT_HEAD(&all, added, among_all);
    else
        free(added);
    pthread_mutex_unlock(&lock);
}

void ledger_add_root(const void *start, size_t bytes) {
    ledger_add(start, bytes, (origin){0});
}

bool ledger_remove(const void *start) {
    pthread_mutex_lock(&lock);
    holding *found = find((uintptr_t)start);
    if (found) {
        tdelete(found, &by_range, compare);
        LIST_REMOVE(found, among_all);
    }
    pthread_mutex_unlock(&lock);
    bool listed = found;
    free(found);
    return listed;
}

static void reach(holding *found, holding **to_scan) {
    if (found && !found->reached) {
        found->reached = true;
        found->next_to_scan = *to_scan;
        *to_scan = found;
    }
}

/* Static data has the sanitizer's guard zones in it. */
__attribute__((no_sanitize("address"))) static void scan(const holding *block, holding **to_scan) {
    uintptr_t first = block->start + -block->start % sizeof first;
    for (uintptr_t at = first; at + sizeof at <= block->start + block->bytes; at += sizeof at)
        if (*(const uintptr_t *)at)
            reach(find(*(const uintptr_t *)at), to_scan);
}

origin ledger_find_leak(void) {
    origin leaked = {0};
    holding *to_scan = NULL, *each;
    pthread_mutex_lock(&lock);
    LIST_FOREACH(each, &all, among_all) {
        each->reached = false;
        reach(each->made.maker ? NULL : each, &to_scan);
    }
    while ((each = to_scan)) {
        to_scan = each->next_to_scan;
        scan(each, &to_scan);
    }
    /* The oldest, which is likely to own the others. */
    LIST_FOREACH(each, &all, among_all) {
        leaked = each->reached ? leaked : each->made;
    }
    pthread_mutex_unlock(&lock);
    return leaked;
}
