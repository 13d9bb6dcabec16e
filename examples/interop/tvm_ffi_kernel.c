/* A TVM-FFI function that works on its caller's stream, and knows nothing of PyTorch or CUDA. */
#include <anystream/anystream.h>
#include <stdbool.h>
#include <stdio.h>
#include <tvm/ffi/c_api.h>

static int raise_error(const char *kind, const char *message) {
    TVMFFIErrorSetRaisedFromCStr(kind, message);
    return -1;
}

/* NULL unless the argument is a contiguous vector of 32-bit elements. */
static const DLTensor *as_vector(const TVMFFIAny *argument) {
    const DLTensor *tensor = NULL;
    if (argument->type_index == kTVMFFIDLTensorPtr)
        tensor = argument->v_ptr;
    if (argument->type_index == kTVMFFITensor)
        tensor = (const DLTensor *)(argument->v_obj + 1);
    bool fits = tensor && tensor->ndim == 1 && tensor->dtype.bits * tensor->dtype.lanes == 32 &&
                (!tensor->strides || tensor->strides[0] == 1);
    return fits ? tensor : NULL;
}

static char *data_of(const DLTensor *tensor) {
    return (char *)tensor->data + tensor->byte_offset;
}

static anys_status copy_on_current_stream(const DLTensor *to, const DLTensor *from) {
    char name[32];
    snprintf(name, sizeof name, "%s:%d", to->device.device_type == kDLROCM ? "hip" : "cuda",
             to->device.device_id);
    anys_device *device;
    anys_stream *stream = NULL;
    anys_status status = anys_device_get(name, &device);
    if (status == ANYS_OK)
        status = anys_stream_current(device, &stream);
    if (status == ANYS_OK)
        status = anys_stream_copy(stream, data_of(to), data_of(from), (size_t)to->shape[0] * 4);
    anys_stream_release(stream);
    return status;
}

/* copy(to, from). TVM-FFI finds it by this name. NOLINTNEXTLINE(*-reserved-identifier) */
TVM_FFI_DLL_EXPORT int __tvm_ffi_copy(void *self, const TVMFFIAny *arguments, int32_t count,
                                      TVMFFIAny *result) {
    const DLTensor *to = count == 2 ? as_vector(&arguments[0]) : NULL;
    const DLTensor *from = to ? as_vector(&arguments[1]) : NULL;
    if (!from || to->shape[0] != from->shape[0])
        return raise_error("TypeError", "copy takes two contiguous 32-bit vectors of one length");
    if (to->device.device_type != kDLCUDA && to->device.device_type != kDLROCM)
        return raise_error("ValueError", "copy's destination must be on a CUDA or ROCm device");
    if (copy_on_current_stream(to, from) != ANYS_OK)
        return raise_error("RuntimeError", anys_last_error());
    return 0;
}
