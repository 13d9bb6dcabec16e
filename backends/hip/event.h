/* What the plugin keeps for an event. */
#ifndef ANYS_BACKENDS_HIP_EVENT_H
#define ANYS_BACKENDS_HIP_EVENT_H

#include "backends/hip/runtime.h"

/* Where in a graph capture an event was recorded. */
typedef struct hip_place {
    unsigned long long capture;
    size_t count;
    hipGraphNode_t nodes[]; /* what comes before it */
} hip_place;

typedef struct hip_event {
    hipEvent_t handle;
    hip_place *place;               /* or NULL; it means nothing once the event is shared */
    _Atomic uint64_t queuing_since; /* or 0 */
    anys_lock lock;
    atomic_bool shared; /* exported or imported */
    bool imported, timed;
} hip_event;

/* The stream's present place, which the caller frees, or NULL if it is not being captured. */
anys_status hip_find_place(hipStream_t stream, hip_place **place);

/* Puts the stream's later work after the place, if both are in one capture. */
anys_status hip_follow_place(hipStream_t stream, hip_place *place, bool *followed);

#endif
