/* Stream capture, and what invalidates one. */
#include "driver.h"

static LIST_HEAD(, CUgraph_st) capturing;
static _Thread_local CUstreamCaptureMode thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

#define EACH_CAPTURE(graph) \
    for (CUgraph graph = LIST_FIRST(&capturing); graph; (graph) = LIST_NEXT(graph, among_capturing))

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
    ENTER();
    REQUIRE(mode && *mode <= CU_STREAM_CAPTURE_MODE_RELAXED);
    CUstreamCaptureMode before = thread_mode;
    thread_mode = *mode;
    *mode = before;
    return CUDA_SUCCESS;
}

CUresult capture_refuse(CUgraph graph, CUresult error) {
    graph->status = CU_STREAM_CAPTURE_STATUS_INVALIDATED;
    return error;
}

static bool forbids_unsafe_calls_here(CUgraph graph) {
    if (thread_mode == CU_STREAM_CAPTURE_MODE_RELAXED)
        return false;
    if (pthread_equal(graph->thread, pthread_self()))
        return graph->mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    return graph->mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
           thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
}

CUresult capture_refuse_unsafe_call(void) {
    CUresult result = CUDA_SUCCESS;
    EACH_CAPTURE(graph) {
        if (forbids_unsafe_calls_here(graph))
            result = capture_refuse(graph, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    }
    return result;
}

CUresult capture_refuse_context(CUcontext context) {
    CUresult result = CUDA_SUCCESS;
    EACH_CAPTURE(graph) {
        if (graph->object.context == context)
            result = capture_refuse(graph, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    }
    return result;
}

/* A capture that work on `stream` would implicitly wait for. */
static CUgraph implicit_capture(CUstream stream) {
    EACH_CAPTURE(graph) {
        for (size_t i = 0; i < graph->stream_count; i++)
            if (stream == graph->object.context->legacy &&
                !(graph->streams[i]->flags & CU_STREAM_NON_BLOCKING))
                return graph;
    }
    return NULL;
}

CUresult capture_refuse_implicit(CUstream stream) {
    CUgraph graph = implicit_capture(stream);
    return graph ? capture_refuse(graph, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT) : CUDA_SUCCESS;
}

CUresult capture_refuse_event(CUevent event) {
    CUgraph graph = event->capture.graph;
    if (!graph)
        return CUDA_SUCCESS;
    REQUIRE(graph->status != CU_STREAM_CAPTURE_STATUS_NONE);
    return capture_refuse(graph, CUDA_ERROR_CAPTURED_EVENT);
}

static CUresult check_intact(CUgraph graph) {
    return graph->status == CU_STREAM_CAPTURE_STATUS_INVALIDATED
               ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
               : CUDA_SUCCESS;
}

static void join(CUgraph graph, CUstream stream) {
    if (graph->stream_count == MAX_CAPTURED_STREAMS)
        die("a capture of that many streams is not modelled");
    graph->streams[graph->stream_count++] = stream;
    stream->capture = (capture_point){graph};
}

CUresult capture_node(CUstream stream, const operation *model, const void *data) {
    CUgraph graph = stream->capture.graph;
    TRY(check_intact(graph));
    graph_add_node(&graph->nodes, model, data);
    for (size_t i = 0; i < graph->stream_count; i++)
        stream->capture.nodes[i] += graph->streams[i] == stream;
    return CUDA_SUCCESS;
}

CUresult capture_external(CUstream stream, const operation *node) {
    return stream->capture.graph ? capture_node(stream, node, NULL) : CUDA_ERROR_ILLEGAL_STATE;
}

CUresult capture_record(CUevent event, CUstream stream) {
    TRY(check_intact(stream->capture.graph));
    event->capture = stream->capture;
    return CUDA_SUCCESS;
}

CUresult capture_wait(CUstream stream, CUevent event) {
    CUgraph graph = event->capture.graph, own = stream->capture.graph;
    if (!graph)
        return event->mark || event->page ? capture_refuse(own, CUDA_ERROR_STREAM_CAPTURE_ISOLATION)
                                          : check_intact(own);
    REQUIRE(graph->status != CU_STREAM_CAPTURE_STATUS_NONE);
    TRY(check_intact(graph));
    if (own && own != graph)
        return capture_refuse(own, capture_refuse(graph, CUDA_ERROR_STREAM_CAPTURE_MERGE));
    if (stream == stream->object.context->legacy)
        return capture_refuse(graph, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (!own)
        join(graph, stream);
    for (size_t i = 0; i < graph->stream_count; i++)
        if (stream->capture.nodes[i] < event->capture.nodes[i])
            stream->capture.nodes[i] = event->capture.nodes[i];
    return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
    ENTER();
    TRY(stream_resolve(&stream));
    if (implicit_capture(stream))
        return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
    *status = stream->capture.graph ? stream->capture.graph->status : CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    ENTER();
    TRY(stream_resolve(&stream));
    if (stream == stream->object.context->legacy)
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    if (stream->capture.graph)
        return CUDA_ERROR_ILLEGAL_STATE;
    CUgraph graph = graph_create(stream->object.context);
    graph->status = CU_STREAM_CAPTURE_STATUS_ACTIVE;
    graph->mode = mode;
    graph->thread = pthread_self();
    join(graph, stream);
    LIST_INSERT_HEAD(&capturing, graph, among_capturing);
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *captured) {
    ENTER();
    TRY(stream_resolve(&stream));
    CUgraph graph = stream->capture.graph;
    if (!graph)
        return CUDA_ERROR_ILLEGAL_STATE;
    if (stream != graph->streams[0])
        return capture_refuse(graph, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED);
    if (graph->mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
        !pthread_equal(graph->thread, pthread_self()))
        return capture_refuse(graph, CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);

    CUresult result = check_intact(graph);
    for (size_t i = 0; i < graph->stream_count; i++) {
        if (!result && stream->capture.nodes[i] < graph->streams[i]->capture.nodes[i])
            result = CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
        graph->streams[i]->capture.graph = NULL;
    }
    graph->status = CU_STREAM_CAPTURE_STATUS_NONE;
    LIST_REMOVE(graph, among_capturing);
    *captured = result ? NULL : graph;
    return result;
}
