/* PyTorch's current stream, through the stable C functions of its AOTInductor shim. */
#include "interop/interop.h"
#include "interop/library.h"

enum {
    GET,
    CREATE_GUARD,
    DELETE_GUARD
};

typedef int32_t get_stream(int32_t device, void **stream);
typedef int32_t create_guard(void *stream, int32_t device, void **guard);
typedef int32_t delete_guard(void *guard);
/* sycl::queue::getNative, the one way from a queue to Level Zero without a C++ compiler. */
typedef uintptr_t get_native(void *queue, int32_t *is_immediate_list);

/* A ROCm build keeps the CUDA names. */
#define CUDA_NAMES                                                                   \
    {                                                                                \
        "aoti_torch_get_current_cuda_stream", "aoti_torch_create_cuda_stream_guard", \
            "aoti_torch_delete_cuda_stream_guard"                                    \
    }

static anys_library cuda = {"libtorch_cuda.so", CUDA_NAMES};
static anys_library hip = {"libtorch_hip.so", CUDA_NAMES};
static anys_library xpu = {"libtorch_xpu.so", {"aoti_torch_get_current_xpu_stream"}};
/* That function is internal to SYCL, so only the version in which it is known is used. */
static anys_library sycl = {"libsycl.so.8", {"_ZNK4sycl3_V15queue9getNativeERi"}};

static anys_library *library_for(const anys_device *device) {
    if (ANYS_IS_BACKEND(device, "cuda"))
        return &cuda;
    if (ANYS_IS_BACKEND(device, "hip"))
        return &hip;
    return ANYS_IS_BACKEND(device, "ze") ? &xpu : NULL;
}

static anys_status failed(void) {
    return anys_fail(ANYS_ERROR_DRIVER,
                     "PyTorch's call failed; it prints its reason on standard error");
}

static anys_status list_of_queue(void *queue, void **native) {
    if (!anys_library_bound(&sycl))
        return anys_fail(ANYS_ERROR_UNSUPPORTED,
                         "a SYCL queue's Level Zero handle can be had only from libsycl.so.8");
    int32_t is_immediate_list = 0;
    *native = (void *)ANYS_LIBRARY_FUNCTION(&sycl, GET, get_native)(queue, &is_immediate_list);
    if (!is_immediate_list)
        return anys_fail(ANYS_ERROR_UNSUPPORTED,
                         "its queue is a command queue, not an immediate command list");
    return ANYS_OK;
}

static anys_status get(anys_device *device, void **native, void *user) {
    anys_library *library = library_for(device);
    if (!library || !anys_library_bound(library))
        return ANYS_PENDING;
    if (ANYS_LIBRARY_FUNCTION(library, GET, get_stream)((int32_t)device->index, native))
        return failed();
    return library == &xpu ? list_of_queue(*native, native) : ANYS_OK;
}

/* A guard, and not the setter: a stream set by its handle no longer equals the one PyTorch knew. */
static anys_status set(anys_device *device, void *native, void **token, void *user) {
    anys_library *library = library_for(device);
    if (library == &xpu)
        return native == *token
                   ? ANYS_OK
                   : anys_fail(
                         ANYS_ERROR_UNSUPPORTED,
                         "it takes only SYCL queues, so make the stream in PyTorch and follow it");
    create_guard *create = ANYS_LIBRARY_FUNCTION(library, CREATE_GUARD, create_guard);
    if (!create || !ANYS_LIBRARY_FUNCTION(library, DELETE_GUARD, delete_guard))
        return anys_fail(ANYS_ERROR_UNSUPPORTED,
                         "this version has no stream guard in its C interface");
    return create(native, (int32_t)device->index, token) ? failed() : ANYS_OK;
}

static anys_status restore(anys_device *device, void *token, void *user) {
    anys_library *library = library_for(device);
    if (library == &xpu)
        return ANYS_OK;
    return ANYS_LIBRARY_FUNCTION(library, DELETE_GUARD, delete_guard)(token) ? failed() : ANYS_OK;
}

const anys_framework anys_pytorch = {sizeof anys_pytorch, "PyTorch", get, set, restore};
