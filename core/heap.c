#include "core/heap.h"

#include "core/error.h"

#include <stdbool.h>
#include <stdlib.h>

static bool precedes(const anys_heap_node *a, const anys_heap_node *b) {
    return a->key != b->key ? a->key < b->key : a->arrival < b->arrival;
}

static void put(anys_heap *heap, size_t index, anys_heap_node *node) {
    heap->nodes[index] = node;
    node->place = index + 1;
}

/* Moves the gap at `index` up or down to where `node` belongs. */
static void settle(anys_heap *heap, size_t index, anys_heap_node *node) {
    for (; index && precedes(node, heap->nodes[(index - 1) / 2]); index = (index - 1) / 2)
        put(heap, index, heap->nodes[(index - 1) / 2]);
    for (size_t child; (child = 2 * index + 1) < heap->count; index = child) {
        child += child + 1 < heap->count && precedes(heap->nodes[child + 1], heap->nodes[child]);
        if (!precedes(heap->nodes[child], node))
            break;
        put(heap, index, heap->nodes[child]);
    }
    put(heap, index, node);
}

anys_status anys_heap_add(anys_heap *heap, anys_heap_node *node, uint64_t key) {
    if (heap->count == heap->room) {
        size_t room = 2 * heap->room + 4;
        anys_heap_node **nodes = reallocarray(heap->nodes, room, sizeof(anys_heap_node *));
        if (!nodes)
            return ANYS_FAIL_NO_MEMORY();
        heap->nodes = nodes;
        heap->room = room;
    }
    *node = (anys_heap_node){key, heap->arrivals++};
    settle(heap, heap->count++, node);
    return ANYS_OK;
}

void anys_heap_remove(anys_heap *heap, anys_heap_node *node) {
    if (!node->place)
        return;
    anys_heap_node *last = heap->nodes[--heap->count];
    if (last != node)
        settle(heap, node->place - 1, last);
    node->place = 0;
    if (!heap->count) {
        free(heap->nodes);
        *heap = (anys_heap){0};
    }
}
