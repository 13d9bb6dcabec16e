/* How many streams were busy at once, from the moments at which each started and stopped. Those may
 * come in any order, and are kept only until no earlier one can come. */
#ifndef ANYS_CLI_TRACE_OVERLAP_H
#define ANYS_CLI_TRACE_OVERLAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. */
typedef struct overlap {
    uint64_t any_ns, several_ns; /* with one or more streams busy, and with two or more */
    uint64_t peak;
    uint64_t settled_ns;
    int64_t busy;    /* at `settled_ns` */
    uint64_t *edges; /* a heap of: the time times two, plus one for a start */
    size_t count, capacity;
} overlap;

void overlap_add(overlap *self, uint64_t ns, bool starts);

/* Promises that nothing earlier than `ns` will be added. */
void overlap_settle(overlap *self, uint64_t ns);

/* Makes the figures final, and frees the rest. */
void overlap_finish(overlap *self);

#endif
