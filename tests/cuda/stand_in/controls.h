/* What tests can ask of the stand-in driver, and a real one cannot tell. */
#ifndef ANYS_STAND_IN_CONTROLS_H
#define ANYS_STAND_IN_CONTROLS_H

#include <stdbool.h>
#include <stddef.h>

#define STAND_IN_DEVICES 2

/* Set it to a CUresult's number, and cuInit fails with that: 100 for no GPU, 34 for a stub. */
#define STAND_IN_INIT_RESULT "STAND_IN_CUDA_INIT_RESULT"

/* If it is set, a reset ends a fault. Otherwise the device stays lost, as cuda.h says. */
#define STAND_IN_RECOVERS "STAND_IN_CUDA_RECOVERS"

/* If it is set, each operation takes a fixed time on its stream's clock, whatever the host's load.
 */
#define STAND_IN_MODELLED_CLOCK "STAND_IN_CUDA_MODELLED_CLOCK"

typedef struct stand_in_counts {
    bool initialised;
    size_t calls;           /* by any thread */
    size_t calls_here;      /* by the asking thread */
    size_t destroyed_here;  /* streams and events, by the asking thread */
    size_t threads_waiting; /* in a free, load or unload, for the device */
    size_t threads_queuing; /* blocked by a full launch queue */
    struct {
        size_t contexts_made, streams_made, events_made;
        size_t streams, events, modules, ranges; /* alive now */
    } device[STAND_IN_DEVICES];
} stand_in_counts;

__attribute__((visibility("default"))) stand_in_counts stand_in_count(void);

#endif
