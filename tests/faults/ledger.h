/* The heap blocks and native objects that the product holds. Pools keep many on purpose, so one has
 * leaked when no chain of pointers leads to it from the product's static or thread-local data. */
#ifndef ANYS_TESTS_FAULTS_LEDGER_H
#define ANYS_TESTS_FAULTS_LEDGER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct origin {
    const char *maker;
    void *site;
} origin;

void ledger_add_root(const void *start, size_t bytes);

/* A handle, behind which the product's pointers cannot be, has 0 bytes. Accepts NULL. */
void ledger_add(const void *start, size_t bytes, origin made);

/* False if it was not listed. */
bool ledger_remove(const void *start);

/* The origin of one that has leaked; zero if none has. */
origin ledger_find_leak(void);

#endif
