"""Other libraries' streams. A library is imported only to convert a stream to it."""

from __future__ import annotations

import sys

from anystream._native import Stream, current_stream

TYPE_CHECKING = False  # importing typing would take most of our import time
if TYPE_CHECKING:
    from typing import Any


def _from_torch(torch: Any, stream: Any) -> Stream:
    kind = stream.device.type
    if kind == "cpu":
        return Stream.from_handle(0, "cpu")
    if kind == "xpu":
        # Its handle is a SYCL queue, which only the library can see into.
        with torch.xpu.stream(stream):
            return current_stream(stream.device)
    if kind != "cuda":
        raise NotImplementedError(f"PyTorch's {kind} streams have no backend here")
    known = {name: getattr(stream, name) for name in ("stream_id", "device_index", "device_type")}
    typed = stream if isinstance(stream, torch.cuda.Stream) else torch.cuda.Stream(**known)
    return Stream.from_handle(typed.cuda_stream, stream.device, owner=stream)


def _cuda_handle(stream: Any) -> int:
    protocol = stream.__cuda_stream__
    # An early form of the protocol had an attribute in place of the method.
    answer = protocol() if callable(protocol) else protocol
    if not isinstance(answer, tuple) or len(answer) != 2:
        raise TypeError(f"__cuda_stream__ must give (version, handle), not {answer!r}")
    if answer[0] != 0:
        raise NotImplementedError(f"version {answer[0]!r} of __cuda_stream__ is unknown")
    # Not only an int: some libraries give an enum's member or a handle object.
    if isinstance(answer[1], str | bytes | bytearray | float):
        raise TypeError(f"__cuda_stream__ must give an integer handle, not {answer[1]!r}")
    return int(answer[1])


def _device_of(stream: Any, backend: str) -> str:
    """The protocol names no device, but CuPy's and cuda.core's streams do."""
    index = getattr(stream, "device_id", None)
    if index is None:
        index = getattr(getattr(stream, "device", None), "device_id", None)
    return f"{backend}:{index}" if isinstance(index, int) and index >= 0 else backend


def as_stream(stream: object) -> Stream:
    """Ours for one of PyTorch, CuPy or cuda.core, or anything with __cuda_stream__.

    The result keeps the original alive.
    """
    if issubclass(type(stream), Stream):  # unlike isinstance, not fooled by __class__
        return stream  # type: ignore[return-value]
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and isinstance(stream, torch.Stream):
        return _from_torch(torch, stream)
    if cupy and isinstance(stream, cupy.cuda.stream._BaseStream):
        backend = "hip" if cupy.cuda.runtime.is_hip else "cuda"
        return Stream.from_handle(stream.ptr, _device_of(stream, backend), owner=stream)
    if not hasattr(stream, "__cuda_stream__"):
        hint = "; Stream.from_handle takes a raw handle" if isinstance(stream, int) else ""
        raise TypeError(f"expected a stream, not {type(stream)}{hint}")
    return Stream.from_handle(_cuda_handle(stream), _device_of(stream, "cuda"), owner=stream)


def require_backend(stream: object, receiver: str, *backends: str) -> Stream:
    ours = as_stream(stream)
    if ours.device.type not in backends:
        raise NotImplementedError(f"{receiver} cannot take a stream of {ours.device}")
    return ours


def to_torch(stream: object) -> Any:
    """The same stream as a torch.cuda.Stream."""
    import torch

    ours = require_backend(stream, "this PyTorch", "hip" if torch.version.hip else "cuda")
    # Not ExternalStream, which takes handle 0 for a request for a new stream.
    theirs = torch.cuda.get_stream_from_external(ours.native_handle, ours.device_index)
    theirs._anystream = ours
    return theirs


def to_cupy(stream: object) -> Any:
    """The same stream as a cupy.cuda.Stream. Needs CuPy 14."""
    import cupy

    return cupy.cuda.Stream.from_external(require_backend(stream, "CuPy", "cuda"))


def to_cuda_core(stream: object) -> Any:
    """The same stream as a cuda.core.Stream. As that library needs, its device must be current."""
    from cuda.core import Device

    ours = require_backend(stream, "cuda.core", "cuda")
    device = Device(ours.device_index)
    if Device().device_id == ours.device_index:
        device.set_current()
    return device.create_stream(ours)
