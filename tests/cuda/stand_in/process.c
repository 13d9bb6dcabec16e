/* Initialisation, the lock, handles and error names. */
#include "driver.h"

#include <stdatomic.h>
#include <stdio.h>

pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t progress = PTHREAD_COND_INITIALIZER;
stand_in_counts counts;
_Thread_local bool in_callback;

static atomic_bool initialised, forked;
static _Thread_local size_t calls_here, destroyed_here;
static object *objects;

void die(const char *why) {
    fprintf(stderr, "stand-in CUDA driver: %s\n", why);
    abort();
}

void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory)
        die("out of host memory");
    return memory;
}

CUresult admit(void) {
    if (forked)
        die("called in a forked child");
    if (in_callback)
        return CUDA_ERROR_NOT_PERMITTED;
    return initialised ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

pthread_mutex_t *lock_driver(void) {
    pthread_mutex_lock(&driver_lock);
    counts.calls++;
    calls_here++;
    return &driver_lock;
}

void unlock_driver(pthread_mutex_t **lock) {
    pthread_mutex_unlock(*lock);
}

static void note_fork(void) {
    forked = true;
}

CUresult cuInit(unsigned flags) {
    REQUIRE(!flags);
    const char *result = getenv(STAND_IN_INIT_RESULT);
    if (result)
        TRY((CUresult)strtol(result, NULL, 10));
    if (!atomic_exchange(&initialised, true))
        pthread_atfork(NULL, NULL, note_fork);
    return forked ? CUDA_ERROR_NOT_INITIALIZED : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
    REQUIRE(version);
    *version = CUDA_VERSION;
    return CUDA_SUCCESS;
}

void *object_create(object_kind kind, size_t bytes, CUcontext context) {
    object *created = allocate(bytes);
    *created =
        (object){.kind = kind, .context = context, .context_id = context->id, .next = objects};
    objects = created;
    return created;
}

CUresult object_check(const void *handle, object_kind kind) {
    const object *checked = handle;
    if (!checked)
        return CUDA_ERROR_INVALID_HANDLE;
    if (checked->kind != kind)
        die("a handle is not of the kind that the call takes");
    if (checked->destroyed)
        die("a handle is used after it was destroyed");
    if (checked->context_id != checked->context->id)
        die("a handle is used after its context was reset or destroyed");
    return checked->context->fault;
}

CUresult object_destroy(void *handle, object_kind kind) {
    TRY(object_check(handle, kind));
    ((object *)handle)->destroyed = true;
    destroyed_here += kind == STREAM || kind == EVENT;
    return CUDA_SUCCESS;
}

stand_in_counts stand_in_count(void) {
    pthread_mutex_lock(&driver_lock);
    stand_in_counts now = counts;
    for (const object *each = objects; each; each = each->next) {
        if (each->destroyed || each->context_id != each->context->id)
            continue;
        CUdevice device = each->context->device;
        now.device[device].streams += each->kind == STREAM;
        now.device[device].events += each->kind == EVENT;
        now.device[device].modules += each->kind == MODULE;
    }
    pthread_mutex_unlock(&driver_lock);
    now.initialised = initialised;
    now.calls_here = calls_here;
    now.destroyed_here = destroyed_here;
    return now;
}

#define ERROR(name) \
    { CUDA_ERROR_##name, "CUDA_ERROR_" #name }
static const struct {
    CUresult result;
    const char *name;
} errors[] = {
    {CUDA_SUCCESS, "CUDA_SUCCESS"},
    ERROR(INVALID_VALUE),
    ERROR(OUT_OF_MEMORY),
    ERROR(NOT_INITIALIZED),
    ERROR(STUB_LIBRARY),
    ERROR(NO_DEVICE),
    ERROR(INVALID_DEVICE),
    ERROR(INVALID_IMAGE),
    ERROR(INVALID_CONTEXT),
    ERROR(MAP_FAILED),
    ERROR(INVALID_PTX),
    ERROR(INVALID_HANDLE),
    ERROR(NOT_FOUND),
    ERROR(NOT_READY),
    ERROR(ILLEGAL_STATE),
    ERROR(CONTEXT_IS_DESTROYED),
    ERROR(HOST_MEMORY_ALREADY_REGISTERED),
    ERROR(HOST_MEMORY_NOT_REGISTERED),
    ERROR(LAUNCH_FAILED),
    ERROR(NOT_PERMITTED),
    ERROR(NOT_SUPPORTED),
    ERROR(SYSTEM_DRIVER_MISMATCH),
    ERROR(STREAM_CAPTURE_UNSUPPORTED),
    ERROR(STREAM_CAPTURE_INVALIDATED),
    ERROR(STREAM_CAPTURE_MERGE),
    ERROR(STREAM_CAPTURE_UNMATCHED),
    ERROR(STREAM_CAPTURE_UNJOINED),
    ERROR(STREAM_CAPTURE_ISOLATION),
    ERROR(STREAM_CAPTURE_IMPLICIT),
    ERROR(STREAM_CAPTURE_WRONG_THREAD),
    ERROR(CAPTURED_EVENT),
    ERROR(UNKNOWN),
};

CUresult cuGetErrorName(CUresult result, const char **name) {
    *name = NULL;
    for (size_t i = 0; i < COUNT(errors); i++)
        if (errors[i].result == result)
            *name = errors[i].name;
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult result, const char **meaning) {
    TRY(cuGetErrorName(result, meaning));
    *meaning = "an error of the stand-in driver";
    return CUDA_SUCCESS;
}
