"""What the tests with PyTorch share. Importing it skips a test file where PyTorch is missing."""

import contextlib
import os
import subprocess
import sys
import threading
from pathlib import Path

import anystream
import pytest

# Streams that shared a hardware queue would be held together.
os.environ["CUDA_DEVICE_MAX_CONNECTIONS"] = "32"
torch = pytest.importorskip("torch")

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
PATIENCE = 10
needs_cuda = pytest.mark.skipif(
    not torch.cuda.is_available(), reason="no cuda:0: PyTorch has no GPU"
)
KINDS = ["cpu", pytest.param("cuda", marks=needs_cuda)]


def torch_handle():
    return torch.cuda.current_stream().cuda_stream


@contextlib.contextmanager
def held(stream):
    """Stops the stream until the block ends, or until the function that it gives is called.

    Run each kernel once beforehand: CUDA may wait for every stream while it loads one.
    """
    ours = anystream.as_stream(stream)
    gate = anystream.Event.manual(PATIENCE, ours.device)
    ours.wait_event(gate)
    try:
        yield gate.signal
    finally:
        if not gate.query():
            gate.signal()
        ours.synchronize(PATIENCE)


@contextlib.contextmanager
def held_briefly(stream):
    """For a call that blocks. Gives a flag, which a timer sets before it frees the stream."""
    freed = threading.Event()
    with held(stream) as free:
        timer = threading.Timer(0.1, lambda: (freed.set(), free()))
        timer.start()
        try:
            yield freed
        finally:
            timer.join()


def python(*arguments, timeout=60, **environment):
    """The output of another interpreter, which must succeed."""
    result = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
