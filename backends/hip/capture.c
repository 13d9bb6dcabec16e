/* Graph capture. Where HIP's own calls would crash, we edit the graph instead:
 * - A wait makes its stream a fork of the event's, even if both are in the capture already. Ending
 *   the capture then recurses without end if branches have waited for each other.
 * - hipEventWaitExternal takes the list of the stream's last nodes for a node, and writes to it. */
#include "backends/hip/event.h"
#include "backends/hip/slots.h"

#include <stdlib.h>

anys_status hip_is_capturing(void *context, void *stream, bool *capturing) {
    hipStreamCaptureStatus state = hipStreamCaptureStatusNone;
    hip_visit visit;
    *capturing = false;
    ANYS_TRY(hip_arrive(context, hip_needs_of(stream), &visit));
    ANYS_TRY(hip_depart(&visit, HIP(hipStreamIsCapturing, stream, &state)));
    *capturing = state != hipStreamCaptureStatusNone;
    if (*capturing)
        atomic_store(&((hip_context *)context)->has_captured, runtime.edits_captures);
    return ANYS_OK;
}

typedef struct capture_info {
    hipStreamCaptureStatus state;
    unsigned long long id;
    hipGraph_t graph;
    const hipGraphNode_t *last_nodes; /* HIP's, until the stream's next call */
    size_t count;
} capture_info;

static anys_status inspect(hipStream_t stream, capture_info *info) {
    *info = (capture_info){hipStreamCaptureStatusNone};
    /* The default stream is never captured, and asking fails while a blocking one is. */
    return stream ? HIP(hipStreamGetCaptureInfo_v2, stream, &info->state, &info->id, &info->graph,
                        &info->last_nodes, &info->count)
                  : ANYS_OK;
}

anys_status hip_find_place(hipStream_t stream, hip_place **place) {
    capture_info info;
    ANYS_TRY(inspect(stream, &info));
    if (info.state != hipStreamCaptureStatusActive)
        return ANYS_OK;
    *place = malloc(sizeof **place + info.count * sizeof(hipGraphNode_t));
    if (!*place)
        return ANYS_HOST_NO_MEMORY();
    **place = (hip_place){info.id, info.count};
    for (size_t i = 0; i < info.count; i++)
        (*place)->nodes[i] = info.last_nodes[i];
    return ANYS_OK;
}

anys_status hip_follow_place(hipStream_t stream, hip_place *place, bool *followed) {
    capture_info info;
    ANYS_TRY(inspect(stream, &info));
    *followed = info.state == hipStreamCaptureStatusActive && info.id == place->capture;
    if (!*followed || !place->count)
        return ANYS_OK;
    return HIP(hipStreamUpdateCaptureDependencies, stream, place->nodes, place->count,
               hipStreamAddCaptureDependencies);
}

static anys_status append_node(hipStream_t stream, const hip_event *event, bool waits) {
    capture_info info;
    hipGraphNode_t node;
    ANYS_TRY(inspect(stream, &info));
    if (info.state != hipStreamCaptureStatusActive)
        return ANYS_HOST_FAIL(ANYS_ERROR_CAPTURING, "an earlier call has ruined the capture");
    const hipGraphNode_t *after = info.count ? info.last_nodes : NULL;
    ANYS_TRY(
        waits
            ? HIP(hipGraphAddEventWaitNode, &node, info.graph, after, info.count, event->handle)
            : HIP(hipGraphAddEventRecordNode, &node, info.graph, after, info.count, event->handle));
    return HIP(hipStreamUpdateCaptureDependencies, stream, &node, 1,
               hipStreamSetCaptureDependencies);
}

anys_status hip_record_external(void *context, void *event, void *stream) {
    HIP_RETURN(context, HIP_ON_DEVICE, append_node(stream, event, false));
}

anys_status hip_wait_external(void *context, void *stream, void *event) {
    HIP_RETURN(context, HIP_ON_DEVICE, append_node(stream, event, true));
}
