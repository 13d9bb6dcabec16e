"""The `stream` values of DLPack and the CUDA array interface. Each has its own default stream."""

from anystream._device import Device
from anystream._foreign import require_backend
from anystream._native import Stream, _device_name, current_stream

LEGACY, PER_THREAD, UNORDERED = 1, 2, -1


def _stream(stream: object, receiver: str, *backends: str) -> Stream:
    return require_backend(current_stream() if stream is None else stream, receiver, *backends)


def _number(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"a stream value is an int or None, not {type(value)}")
    return value


def dlpack_stream(stream: object = None) -> int | None:
    """What a consumer on this stream, by default the current one, passes to __dlpack__."""
    ours = _stream(stream, "DLPack", "cpu", "cuda", "hip")
    if ours.device.type == "cpu":
        return None
    if ours.device.type == "cuda":
        return ours.native_handle or LEGACY
    if ours.native_handle == PER_THREAD:
        raise ValueError("DLPack cannot name ROCm's per-thread stream")
    return ours.native_handle


def from_dlpack_stream(value: int | None, device: object = None) -> Stream | None:
    """The stream that a producer's __dlpack__ must order its data on; None if it need not."""
    name = Device(_device_name(device))
    if name.type not in ("cpu", "cuda", "hip"):
        raise NotImplementedError(f"DLPack has no stream values for {name}")
    if value is None:
        return None if name.type == "cpu" else Stream.from_handle(0, name)
    number = _number(value)
    if name.type == "cpu" or number in ((0,) if name.type == "cuda" else (LEGACY, PER_THREAD)):
        raise ValueError(f"DLPack does not allow stream={number} on {name}")
    return None if number == UNORDERED else Stream.from_handle(number, name)


def array_interface_stream(stream: object = None) -> int:
    """The `stream` entry of __cuda_array_interface__ for data produced on this stream."""
    return _stream(stream, "the CUDA array interface", "cuda").native_handle or LEGACY


def from_array_interface_stream(value: int | None, device: object = "cuda") -> Stream | None:
    """The producer's stream, which a consumer must wait for; None if it need not."""
    if value is None:
        return None
    if _number(value) <= 0:
        raise ValueError(f"the CUDA array interface does not allow stream={value}")
    return Stream.from_handle(value, device)
