"""What the extension needs from Python around callbacks. Imported at first use."""

import asyncio
import contextlib
import traceback
from collections.abc import Generator
from typing import Any

from anystream._native import Event


def describe(exception: BaseException) -> bytes:
    where = "".join(
        f" at {f.filename}:{f.lineno}" for f in traceback.extract_tb(exception.__traceback__)[-1:]
    )
    return f"{type(exception).__name__}{where}: {exception}".encode(errors="replace")


def awaitable(event: Event) -> Generator[Any, None, None]:
    loop = asyncio.get_running_loop()
    future: asyncio.Future[None] = loop.create_future()

    def settle(error: BaseException | None) -> None:
        if future.cancelled():
            return
        if error:
            future.set_exception(error)
        else:
            future.set_result(None)

    def ended(error: BaseException | None) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(settle, error)

    event.notify(ended)
    return future.__await__()
