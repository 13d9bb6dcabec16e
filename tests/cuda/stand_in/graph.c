/* Graphs. One runs its nodes in the order they were added, which honours every edge. */
#include "driver.h"

struct CUgraphExec_st {
    object object;
    operations nodes;
};

operation *graph_add_node(operations *nodes, const operation *model, const void *data) {
    operation *node = operation_create(model, data);
    STAILQ_INSERT_TAIL(nodes, node, in_order);
    return node;
}

static void drop_nodes(operations *nodes) {
    for (operation *node; (node = STAILQ_FIRST(nodes)); operation_release(node))
        STAILQ_REMOVE_HEAD(nodes, in_order);
}

CUgraph graph_create(CUcontext context) {
    CUgraph graph = object_create(GRAPH, sizeof *graph, context);
    STAILQ_INIT(&graph->nodes);
    return graph;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
    ENTER();
    CUcontext context;
    TRY(context_current(&context));
    REQUIRE(graph && !flags);
    *graph = graph_create(context);
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags) {
    ENTER();
    TRY(object_check(graph, GRAPH));
    *executable = object_create(EXECUTABLE, sizeof **executable, graph->object.context);
    STAILQ_INIT(&(*executable)->nodes);
    for (operation *node = STAILQ_FIRST(&graph->nodes); node; node = STAILQ_NEXT(node, in_order))
        graph_add_node(&(*executable)->nodes, node, node->data);
    return CUDA_SUCCESS;
}

static CUresult launch_node(const operation *node, CUstream stream) {
    if (!node->external || stream->capture.graph)
        return stream_submit(stream, node, node->data);
    TRY(object_check(node->external, EVENT));
    return (node->kind == MARK ? event_record : event_wait)(node->external, stream);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    ENTER();
    TRY(object_check(executable, EXECUTABLE));
    TRY(stream_resolve(&stream));
    for (operation *node = STAILQ_FIRST(&executable->nodes); node;
         node = STAILQ_NEXT(node, in_order))
        TRY(launch_node(node, stream));
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
    ENTER();
    TRY(object_destroy(graph, GRAPH));
    drop_nodes(&graph->nodes);
    return CUDA_SUCCESS;
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    ENTER();
    TRY(object_destroy(executable, EXECUTABLE));
    drop_nodes(&executable->nodes);
    return CUDA_SUCCESS;
}
