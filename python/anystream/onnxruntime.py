"""Runs ONNX Runtime sessions in order with the caller's stream."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from anystream._foreign import as_stream, require_backend
from anystream._native import Stream, current_stream

__all__ = ["SessionStream"]

_CUDA, _TENSORRT, _ROCM = (f"{name}ExecutionProvider" for name in ("CUDA", "Tensorrt", "ROCM"))
_OPTION = "user_compute_stream"
_NO_HOST_WAIT = "disable_synchronize_execution_providers"


def _forgo_host_wait(run_options: Any) -> None:
    with suppress(RuntimeError):  # it is not set
        if run_options.get_run_config_entry(_NO_HOST_WAIT) == "1":
            return  # setting it again would log a warning at every run
    run_options.add_run_config_entry(_NO_HOST_WAIT, "1")


class SessionStream:
    """The stream that a session computes on. Keep it for as long as the session.

    A session's stream is fixed when it is made, and ONNX Runtime takes handle 0 for "none". So it
    gets a stream of its own, which each run forks from the caller's and joins back. That is right
    on any stream, the default one included, and in a graph capture.
    """

    def __init__(self, device: object = None, *, priority: int = 0) -> None:
        stream = Stream(device, priority=priority, label="ONNX Runtime")
        self.stream = require_backend(stream, "ONNX Runtime", "cuda", "hip")

    def provider_options(self) -> dict[str, str]:
        """The options that the CUDA, TensorRT and ROCm providers all take. Add others to them."""
        return {"device_id": str(self.stream.device_index), _OPTION: str(self.stream.native_handle)}

    def providers(self, *, tensorrt: bool = False) -> list[tuple[str, dict[str, str]]]:
        """InferenceSession's `providers`. TensorRT leaves some nodes to CUDA, so both are given."""
        if tensorrt:
            require_backend(self.stream, "TensorRT", "cuda")
        provider = _CUDA if self.stream.device.type == "cuda" else _ROCM
        names = [_TENSORRT, provider] if tensorrt else [provider]
        return [(name, self.provider_options()) for name in names]

    @contextmanager
    def ordered(self, stream: object = None) -> Iterator[None]:
        """Puts the session's work in the block after `stream`'s so far, and before its later work.

        `stream` is by default the current one. The host does not wait.
        """
        caller = current_stream(self.stream.device) if stream is None else as_stream(stream)
        self.stream.wait_stream(caller)
        try:
            yield
        finally:  # a failed run may have queued work, and a capture cannot end with a loose fork
            caller.wait_stream(self.stream)

    def run(
        self, session: Any, binding: Any, run_options: Any = None, *, stream: object = None
    ) -> None:
        """Queues session.run_with_iobinding as if on `stream`, by default the current one.

        Bind inputs and outputs to device memory. `run_options` is changed, so that ONNX Runtime
        does not wait for the stream.
        """
        self._require_used_by(session)
        if run_options is None:
            from onnxruntime import RunOptions

            run_options = RunOptions()
        _forgo_host_wait(run_options)
        with self.ordered(stream):
            session.run_with_iobinding(binding, run_options)

    def _require_used_by(self, session: Any) -> None:
        """When a provider does not load, a session falls back to others with only a warning."""
        options = session.get_provider_options()
        on_gpu = [name for name in (_TENSORRT, _CUDA, _ROCM) if name in options]
        if not on_gpu:
            raise ValueError(
                f"the session has no CUDA, TensorRT or ROCm provider, only {', '.join(options)}; "
                "ONNX Runtime warns of the reason when it makes the session"
            )
        ours = str(self.stream.native_handle)
        for name in on_gpu:
            if options[name].get(_OPTION, ours) != ours:  # not every build reports the option
                raise ValueError(
                    f"the session's {name} is on another stream: it was not made with this "
                    "providers(), or ONNX Runtime dropped the options when one failed to load"
                )
