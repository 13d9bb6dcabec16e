"""Blocks for the timeline and its ranges."""

from __future__ import annotations

import sys

from anystream._native import Stream, flush_trace, start_trace, stop_trace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import StrOrBytesPath


class trace:
    """Writes a timeline of the block to `path`. Synchronize before its end: queued work is lost."""

    def __init__(self, path: StrOrBytesPath) -> None:
        self._path = path

    def __enter__(self) -> None:
        start_trace(self._path)

    def __exit__(self, *exception: object) -> None:
        stop_trace()


class Range:
    """What Stream.range returns."""

    __slots__ = ("_name", "_stream")

    def __init__(self, stream: Stream, name: str) -> None:
        self._stream, self._name = stream, name

    def __enter__(self) -> None:
        self._stream.range_begin(self._name)

    def __exit__(self, *exception: object) -> None:
        self._stream.range_end()


def flush_when_a_worker_ends() -> None:
    """multiprocessing ends its workers with os._exit, which the library would not see."""
    util = sys.modules.get("multiprocessing.util")
    if not util:
        return

    import contextlib
    import multiprocessing

    def flush() -> None:
        with contextlib.suppress(OSError):  # a full disk must not add a traceback
            flush_trace()

    def arm(_: object = None) -> None:
        util.Finalize(None, flush, exitpriority=-sys.maxsize)

    if multiprocessing.parent_process():
        arm()
    # A worker that has yet to start will forget its finalizers, and then run these.
    util.register_after_fork(flush_trace, arm)
