#include "overlap.h"

#include "cli/command.h"

#include <stdlib.h>

void overlap_add(overlap *self, uint64_t ns, bool starts) {
    if (self->count == self->capacity)
        self->edges = grown(self->edges, self->capacity++, sizeof *self->edges);
    uint64_t edge = 2 * ns + starts;
    size_t at = self->count++;
    for (; at && self->edges[(at - 1) / 2] > edge; at = (at - 1) / 2)
        self->edges[at] = self->edges[(at - 1) / 2];
    self->edges[at] = edge;
}

static uint64_t take_earliest(overlap *self) {
    uint64_t *edges = self->edges, earliest = edges[0], last = edges[--self->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < self->count; at = child) {
        child += child + 1 < self->count && edges[child + 1] < edges[child];
        if (last <= edges[child])
            break;
        edges[at] = edges[child];
    }
    edges[at] = last;
    return earliest;
}

void overlap_settle(overlap *self, uint64_t ns) {
    while (self->count && self->edges[0] / 2 < ns) {
        uint64_t edge = take_earliest(self), passed = edge / 2 - self->settled_ns;
        self->any_ns += self->busy >= 1 ? passed : 0;
        self->several_ns += self->busy >= 2 ? passed : 0;
        if (passed && self->busy > (int64_t)self->peak)
            self->peak = (uint64_t)self->busy;
        self->settled_ns = edge / 2;
        self->busy += edge % 2 ? 1 : -1;
    }
}

void overlap_finish(overlap *self) {
    overlap_settle(self, UINT64_MAX);
    free(self->edges);
    self->edges = NULL;
}
