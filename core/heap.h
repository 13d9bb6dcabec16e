/* An intrusive min-heap. Equal keys leave in the order in which they came. Zero is empty. */
#ifndef ANYS_CORE_HEAP_H
#define ANYS_CORE_HEAP_H

#include <anystream/status.h>

typedef struct anys_heap_node {
    uint64_t key, arrival;
    size_t place; /* its index plus one; 0 while it is in no heap */
} anys_heap_node;

typedef struct anys_heap {
    anys_heap_node **nodes; /* the least first */
    size_t count, room;
    uint64_t arrivals;
} anys_heap;

anys_status anys_heap_add(anys_heap *heap, anys_heap_node *node, uint64_t key);

/* Does nothing if the node is in no heap. An empty heap holds no memory. */
void anys_heap_remove(anys_heap *heap, anys_heap_node *node);

#endif
