"""The kernel timer."""

from __future__ import annotations

from anystream._foreign import as_stream
from anystream._native import Measurement, _compare, current_stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    Work = Callable[[], object]


def compare(
    fns: Iterable[Work],
    *,
    stream: object = None,
    set_up: Work | None = None,
    cold_cache: bool = False,
    precision: float = 0.01,
    budget: float | None = None,
    min_samples: int = 0,
    max_samples: int = 0,
    bytes: int = 0,
    operations: int = 0,
    drop_losers: bool = False,
) -> list[Measurement]:
    """Times what each fn() queues on `stream`, which is made current; by default it is already.

    Their samples are interleaved, and each `ratio` is to the first. `budget` is in seconds.
    """
    limits = (precision, budget, min_samples, max_samples)
    settings = (tuple(fns), set_up, bytes, operations, *limits, cold_cache, drop_losers)
    if stream is None:
        return _compare(current_stream(), *settings)
    with as_stream(stream) as ours:
        return _compare(ours, *settings)


def measure(
    fn: Work,
    *,
    stream: object = None,
    set_up: Work | None = None,
    cold_cache: bool = False,
    precision: float = 0.01,
    budget: float | None = None,
    min_samples: int = 0,
    max_samples: int = 0,
    bytes: int = 0,
    operations: int = 0,
) -> Measurement:
    """The device time of what fn() queues. The options are those of `compare`."""
    return compare(
        [fn],
        stream=stream,
        set_up=set_up,
        cold_cache=cold_cache,
        precision=precision,
        budget=budget,
        min_samples=min_samples,
        max_samples=max_samples,
        bytes=bytes,
        operations=operations,
    )[0]


def do_bench(
    fn: Work,
    warmup: float = 25,
    rep: float = 100,
    grad_to_none: Iterable[Any] | None = None,
    quantiles: Sequence[float] | None = None,
    return_mode: str = "mean",
) -> float | list[float]:
    """Stands in for triton.testing.do_bench: milliseconds, with a cold cache.

    It stops when the median is known to 1%, or after `rep` ms. One call serves as the warm-up.
    """
    if return_mode not in ("min", "max", "mean", "median", "all"):
        raise ValueError(f"return_mode is {return_mode!r}, not min, max, mean, median or all")
    tensors = list(grad_to_none) if grad_to_none is not None else []

    def forget_gradients() -> None:
        for tensor in tensors:
            tensor.grad = None

    result = measure(fn, set_up=forget_gradients, cold_cache=True, budget=rep / 1e3)
    if quantiles is not None:
        times = [result.quantile(share) / 1e3 for share in quantiles]
        return times[0] if len(times) == 1 else times
    if return_mode == "all":
        return [us / 1e3 for us in result.samples_us]
    return float(getattr(result, f"{return_mode}_us")) / 1e3
