/* A stand-in for libcuda.so.1, which runs its work on host threads. It follows cuda.h and what an
 * H100 was seen to do. Where a real driver's behaviour is undefined, it aborts.
 *
 * One lock guards everything. The functions declared here are called with it held. */
#ifndef ANYS_STAND_IN_DRIVER_H
#define ANYS_STAND_IN_DRIVER_H

#include "controls.h"

#pragma GCC visibility push(default)
#include <cuda.h>
/* What drivers export, and some versions of the header lack. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);
#if CUDA_VERSION < 12080
CUresult cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end);
#endif
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);
#if CUDA_VERSION < 12040
CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size);
#endif
#pragma GCC visibility pop

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#define DEVICE_BYTES ((size_t)4 << 30)
#define MOST_URGENT (-5)
#define MAX_BLOCK_THREADS 1024
#define MAX_SHARED_BYTES 232448
#define MAX_CAPTURED_STREAMS 16

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TRY(call)                  \
    do {                           \
        CUresult tried = (call);   \
        if (tried != CUDA_SUCCESS) \
            return tried;          \
    } while (0)
#define REQUIRE(condition) TRY((condition) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE)

/* Starts an entry point, and holds the lock until that returns. */
#define ENTER()   \
    TRY(admit()); \
    __attribute__((cleanup(unlock_driver), unused)) pthread_mutex_t *held = lock_driver()

struct CUctx_st {
    CUdevice device;
    unsigned long long id; /* 0 while destroyed */
    CUresult fault;
    CUstream legacy;
    CUcontext next;
};

typedef enum object_kind {
    STREAM = 0x57A9D100, /* unlikely behind a stray pointer */
    EVENT,
    MODULE,
    GRAPH,
    EXECUTABLE
} object_kind;

/* The start of whatever a handle points to. It is never freed, so that a late use is caught. */
typedef struct object {
    object_kind kind;
    bool destroyed;
    CUcontext context;
    unsigned long long context_id;
    struct object *next;
} object;

typedef struct operation operation;
struct operation {
    enum {
        MARK,
        WAIT,
        WAIT_VALUE,
        CALLBACK,
        WORK
    } kind;
    operation *awaited;
    uint32_t
        *address; /* a WAIT_VALUE waits for `value` here, and a shared event's MARK writes it */
    uint32_t value;
    CUevent external; /* in a graph: each launch records it, or waits for it */
    CUstreamCallback callback;
    void *user;
    CUresult (*run)(void *data); /* called without the lock; an error is a device fault */

    STAILQ_ENTRY(operation) in_order;
    unsigned refs;
    bool done;
    uint64_t done_ns;
    size_t data_bytes;
    _Alignas(max_align_t) char data[];
};
typedef STAILQ_HEAD(operations, operation) operations;

/* A place in a capture: how many nodes of each of its streams come before. */
typedef struct capture_point {
    CUgraph graph; /* NULL outside a capture */
    unsigned nodes[MAX_CAPTURED_STREAMS];
} capture_point;

struct CUstream_st {
    object object;
    unsigned flags;
    int priority;
    operations queue;
    operation *last; /* NULL when idle */
    size_t length;
    bool running;
    uint64_t clock_ns, steps; /* for STAND_IN_MODELLED_CLOCK */
    TAILQ_ENTRY(CUstream_st) among_busy;
    capture_point capture;
};

struct CUevent_st {
    object object;
    unsigned flags;
    operation *mark;
    struct shared_page *page; /* if it is interprocess */
    int descriptor;           /* of that page in the exporting process, and else -1 */
    capture_point capture;
};

struct CUgraph_st {
    object object;
    operations nodes;
    CUstreamCaptureStatus status;
    CUstreamCaptureMode mode;
    pthread_t thread;
    CUstream streams[MAX_CAPTURED_STREAMS]; /* the first began the capture */
    size_t stream_count;
    LIST_ENTRY(CUgraph_st) among_capturing;
};

/* process.c */
extern pthread_mutex_t driver_lock;
extern pthread_cond_t progress;
extern stand_in_counts counts;
extern _Thread_local bool in_callback;
CUresult admit(void);
pthread_mutex_t *lock_driver(void);
void unlock_driver(pthread_mutex_t **lock);
_Noreturn void die(const char *why);
void *allocate(size_t bytes);
void *object_create(object_kind kind, size_t bytes, CUcontext context);
/* Aborts unless the handle is alive, then gives its context's fault. */
CUresult object_check(const void *handle, object_kind kind);
CUresult object_destroy(void *handle, object_kind kind);

/* device.c */
CUresult device_check(CUdevice device);

/* context.c: the thread's context, if that can take work. */
CUresult context_current(CUcontext *context);

/* stream.c */
CUstream stream_create(CUcontext context, unsigned flags, int priority);
/* Replaces a default stream's handle with that stream, and checks it. */
CUresult stream_resolve(CUstream *stream);
/* Queues or captures a copy of `model`, with `data_bytes` of `data`. */
CUresult stream_submit(CUstream stream, const operation *model, const void *data);

/* engine.c */
operation *operation_create(const operation *model, const void *data);
operation *operation_retain(operation *retained);
void operation_release(operation *released);
void engine_queue(CUstream stream, const operation *model, const void *data);
bool engine_value_reached(const operation *wait);
void engine_await(operation *awaited);
void engine_await_context(CUcontext context);
/* The same, but meanwhile other threads block in engine_await_turn. */
void engine_await_context_exclusively(CUcontext context);
void engine_await_turn(void);

/* event.c: outside a capture. */
CUresult event_record(CUevent event, CUstream stream);
CUresult event_wait(CUevent event, CUstream stream);

/* ipc.c */
void ipc_create(CUevent event);
/* The operation that makes a new record of a shared event. */
operation ipc_next_mark(CUevent event);
/* The operation that waits for its latest record, in whichever process that was made. */
operation ipc_latest_wait(CUevent event);

/* capture.c: each refusal also invalidates the captures that it offends. */
CUresult capture_refuse(CUgraph graph, CUresult error);
CUresult capture_refuse_unsafe_call(void);
CUresult capture_refuse_context(CUcontext context);
CUresult capture_refuse_implicit(CUstream stream);
CUresult capture_refuse_event(CUevent event);
CUresult capture_node(CUstream stream, const operation *model, const void *data);
CUresult capture_external(CUstream stream, const operation *node);
CUresult capture_record(CUevent event, CUstream stream);
CUresult capture_wait(CUstream stream, CUevent event);

/* graph.c */
CUgraph graph_create(CUcontext context);
operation *graph_add_node(operations *nodes, const operation *model, const void *data);

/* memory.c */
bool memory_is_mapped(CUdeviceptr address, size_t bytes);
void memory_drop(CUcontext context);

#endif
