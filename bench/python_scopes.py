"""The names that python_rows.py uses, for each library. Each thread makes its own."""

import asyncio
import contextlib
import importlib
import sys
import threading
from collections.abc import Callable
from typing import Any

import anystream

Scope = dict[str, Any]


def with_events(names: Scope, recorded: Callable[[bool], object]) -> Scope:
    """`recorded(timing)` gives a new event, recorded on the scope's stream."""
    names |= {
        name: recorded(name in ("start", "end")) for name in ("event", "done", "start", "end")
    }
    names |= {f"events_{count}": [recorded(False) for _ in range(count)] for count in (2, 1000)}
    return names


def like_torch(classes: Any, functions: Any) -> Scope:
    stream = classes.Stream()
    names = {
        name: getattr(functions, name) for name in ("current_stream", "set_stream", "synchronize")
    }
    names |= {"Stream": classes.Stream, "Event": classes.Event}
    names |= {"stream": stream, "other": classes.Stream()}

    def recorded(timing: bool) -> object:
        event = classes.Event(enable_timing=timing)
        event.record(stream)
        return event

    return with_events(names, recorded)


async def await_ten(event: anystream.Event, stream: anystream.Stream) -> None:
    for _ in range(10):
        event.record(stream)
        await event


def for_anystream() -> Scope:
    names = vars(anystream) | like_torch(anystream, anystream)
    # Its handles are out, as in a program that shares them, so every record checks for a capture.
    assert names["stream"].native_handle and names["other"].native_handle
    names |= {"device": names["stream"].device, "host": anystream.Stream("cpu")}
    names |= {"shared": anystream.Event(interprocess=True)}
    names |= {"ipc_handle": names["shared"].ipc_handle()}
    return names | {"loop": asyncio.new_event_loop(), "await_ten": await_ten}


def for_torch() -> Scope:
    import torch

    torch.zeros(1, device="cuda")  # starts its CUDA side, on this thread too
    return like_torch(torch, torch.accelerator)


def for_torch_cuda() -> Scope:
    import torch

    return like_torch(torch.cuda, torch.cuda) | {"ExternalStream": torch.cuda.ExternalStream}


def for_cupy() -> Scope:
    import cupy

    module = cupy.cuda
    stream = module.Stream(non_blocking=True)
    names = {"Stream": module.Stream, "Event": module.Event, "stream": stream}
    names |= {"elapsed": module.get_elapsed_time, "current_stream": module.get_current_stream}
    names |= {"other": module.Stream(non_blocking=True)}
    names |= {"synchronize": module.runtime.deviceSynchronize}
    return with_events(names, lambda timing: stream.record(module.Event(disable_timing=not timing)))


def for_cuda_core() -> Scope:
    from cuda.core import Device, EventOptions, Stream

    device = Device(0)
    device.set_current()
    stream = device.create_stream()
    names = {"Stream": device.create_stream, "stream": stream, "other": device.create_stream()}
    names |= {"synchronize": device.sync, "from_handle": Stream.from_handle}
    return with_events(
        names, lambda timing: stream.record(options=EventOptions(timing_enabled=timing))
    )


def checked(results: tuple[Any, ...]) -> Any:
    """cuda.bindings returns its status first, and raises nothing."""
    if results[0] != 0:
        raise RuntimeError(results[0])
    return results[-1]


def for_cuda_bindings() -> Scope:
    from cuda.bindings import driver

    checked(driver.cuCtxSetCurrent(checked(driver.cuDevicePrimaryCtxRetain(0))))
    names = vars(driver) | {
        "NO_TIMING": int(driver.CUevent_flags.CU_EVENT_DISABLE_TIMING),
        "NON_BLOCKING": int(driver.CUstream_flags.CU_STREAM_NON_BLOCKING),
    }
    names |= {
        name: checked(driver.cuStreamCreate(names["NON_BLOCKING"])) for name in ("stream", "other")
    }

    def recorded(timing: bool) -> object:
        event = checked(driver.cuEventCreate(0 if timing else names["NO_TIMING"]))
        checked(driver.cuEventRecord(event, names["stream"]))
        return event

    return with_events(names, recorded)


PEERS = {
    "torch.Event": for_torch,
    "torch.cuda": for_torch_cuda,
    "CuPy": for_cupy,
    "cuda.core": for_cuda_core,
    "cuda.bindings": for_cuda_bindings,
}


def add_shared_names(scopes: dict[str, Scope]) -> None:
    woken = threading.Lock()
    woken.acquire()
    stream = scopes["anystream"]["stream"]
    shared: Scope = {"woken": woken, "wake": lambda _: woken.release()}
    shared |= {"nullcontext": contextlib.nullcontext, "handle": stream.native_handle}
    shared |= {"theirs": {library: scope["stream"] for library, scope in scopes.items()}}
    if "torch.cuda" in scopes:
        torch = sys.modules["torch"]
        shared["on_side_stream"] = lambda: torch.cuda.stream(scopes["torch.cuda"]["stream"])
    if "cuda.bindings" in scopes:
        driver = sys.modules["cuda.bindings.driver"]
        words = 1 << 18
        memory = checked(driver.cuMemAlloc(4 * words))
        shared["work"] = lambda: driver.cuMemsetD32Async(memory, 0, words, shared["handle"])
    elif stream.device.type == "cpu":
        shared["work"] = lambda: stream.call(int)
    if "work" in shared:
        shared["measurement"] = anystream.measure(shared["work"], stream=stream, max_samples=12)
    for scope in scopes.values():
        scope |= shared


def import_peers() -> list[str]:
    """On the main thread, as programs do. make_scopes reports those that are missing."""
    for module in ("torch", "cupy", "cuda.core", "cuda.bindings.driver"):
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    return list(PEERS)


def make_scopes(peers: list[str]) -> dict[str, Scope]:
    """A peer that cannot be set up is left out, and says why."""
    scopes = {"anystream": for_anystream()}
    for library in peers:
        try:
            scopes[library] = PEERS[library]()
        except Exception as error:  # noqa: PERF203
            print(f"{library} is left out: {error!r}", file=sys.stderr)
    add_shared_names(scopes)
    anystream.synchronize()
    return scopes
