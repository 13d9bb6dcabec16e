/* Contexts, and each thread's stack of them. */
#include "driver.h"

static struct CUctx_st primaries[STAND_IN_DEVICES];
static CUcontext others; /* keeps destroyed ones, as for other handles */
static _Thread_local CUcontext stack[16];
static _Thread_local size_t depth;

static CUcontext top(void) {
    return depth ? stack[depth - 1] : NULL;
}

static CUresult check_alive(CUcontext context) {
    if (!context)
        return CUDA_ERROR_INVALID_CONTEXT;
    return context->id ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult context_current(CUcontext *context) {
    *context = top();
    TRY(check_alive(*context));
    return (*context)->fault;
}

static void start(CUcontext context, CUdevice device) {
    static unsigned long long last_id;
    context->device = device;
    context->id = ++last_id;
    context->fault = CUDA_SUCCESS;
    context->legacy = stream_create(context, CU_STREAM_DEFAULT, 0);
    counts.device[device].contexts_made++;
}

static void stop(CUcontext context) {
    engine_await_context(context);
    memory_drop(context);
    context->id = 0;
}

static CUresult push(CUcontext context) {
    REQUIRE(context);
    if (depth == COUNT(stack))
        die("contexts are pushed and never popped");
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    ENTER();
    TRY(device_check(device));
    *context = &primaries[device];
    if ((*context)->id)
        return CUDA_SUCCESS;
    if (!getenv(STAND_IN_RECOVERS))
        TRY((*context)->fault);
    start(*context, device);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
    ENTER();
    TRY(device_check(device));
    stop(&primaries[device]);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
    ENTER();
    TRY(device_check(device));
    *flags = 0;
    *active = primaries[device].id != 0;
    return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
    ENTER();
    TRY(device_check(device));
    *context = allocate(sizeof **context);
    (*context)->next = others;
    others = *context;
    start(*context, device);
    return push(*context);
}

CUresult cuCtxDestroy(CUcontext context) {
    ENTER();
    TRY(check_alive(context));
    stop(context);
    depth -= top() == context;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
    ENTER();
    context = context ? context : top();
    TRY(check_alive(context));
    *id = context->id;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    ENTER();
    *context = top();
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    ENTER();
    depth -= depth > 0;
    return context ? push(context) : CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
    ENTER();
    return push(context);
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    ENTER();
    if (!depth)
        return CUDA_ERROR_INVALID_CONTEXT;
    if (context)
        *context = top();
    depth--;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    ENTER();
    TRY(check_alive(top()));
    *device = top()->device;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetStreamPriorityRange(int *least_urgent, int *most_urgent) {
    ENTER();
    TRY(check_alive(top()));
    *least_urgent = 0;
    *most_urgent = MOST_URGENT;
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
    ENTER();
    CUcontext context;
    TRY(context_current(&context));
    TRY(capture_refuse_context(context));
    TRY(capture_refuse_unsafe_call());
    engine_await_context(context);
    return context->fault;
}
