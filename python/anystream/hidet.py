"""Makes Hidet launch its CUDA kernels on our current stream."""

import ctypes

from anystream._native import current_stream

__all__ = ["follow"]


def _current_handle() -> int:
    try:
        return current_stream("cuda").native_handle
    except Exception as error:
        # An exception cannot cross Hidet's C++, but Hidet raises this once its call returns.
        from hidet.ffi.ffi import _LIB_RUNTIME

        _LIB_RUNTIME.hidet_set_last_error(f"anystream: {error}".encode())
        return 0


_HOOK = ctypes.CFUNCTYPE(ctypes.c_uint64)(_current_handle)


def follow() -> None:
    """From now on each launch asks for its thread's current stream: ours, PyTorch's or another's.

    Hidet's own stream setting is one pointer for all threads, so this takes over its hook for
    PyTorch's stream instead. hidet.option.use_torch_stream(False) suspends it, as Hidet's graph
    capture needs. Needs Hidet 0.6.
    """
    from hidet.ffi import runtime_api

    runtime_api.register_callback("get_torch_stream", _HOOK)
    runtime_api.use_torch_cuda_stream(True)
