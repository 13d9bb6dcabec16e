"""The GIL, signals, fork and exit."""

import ctypes
import signal
import threading
import time

import anystream
import pytest
from anystream import Stream
from rig import BRIEF, LONG, driver, get_from_c, run_python

WAITS = {
    "event": lambda stream, event: event.synchronize(),
    "timed event": lambda stream, event: event.synchronize(LONG),
    "stream": lambda stream, event: stream.synchronize(),
    "timed stream": lambda stream, event: stream.synchronize(LONG),
    "device": lambda stream, event: anystream.synchronize(stream.device),
    "any": lambda stream, event: anystream.wait_any([event]),
    "all": lambda stream, event: anystream.wait_all([event]),
    "timer": lambda stream, event: anystream.measure(
        stream.record_event, stream=stream, max_samples=1
    ),
}
every_wait = pytest.mark.parametrize("wait", WAITS.values(), ids=WAITS.keys())


@pytest.fixture
def soon():
    """soon(handler) has a signal run it in 30 ms."""
    previous = signal.getsignal(signal.SIGALRM)

    def arm(handler):
        signal.signal(signal.SIGALRM, handler)
        signal.setitimer(signal.ITIMER_REAL, 0.03)

    yield arm
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, previous)


@pytest.mark.parametrize("name", [name for name in WAITS if name != "timer"])
def test_waits_release_the_gil(stream, gate, name):
    opener, event = threading.Timer(0.03, gate(stream).signal), stream.record_event()
    opener.start()
    WAITS[name](stream, event)
    opener.join()
    assert event.query()


@every_wait
def test_ctrl_c_ends_a_wait_within_100_ms(stream, gate, soon, wait):
    closed, event = gate(stream), stream.record_event()
    # A busy machine can delay any one try, but cannot hurry one.
    for _ in range(20):
        with pytest.raises(KeyboardInterrupt):
            pressed = time.monotonic() + 0.03
            soon(signal.default_int_handler)
            wait(stream, event)
        if (delay := time.monotonic() - pressed) < 0.1:
            break
    assert delay < 0.1 and not event.query()
    closed.signal()
    event.synchronize(LONG)
    stream.synchronize(LONG)


@every_wait
def test_a_signal_handler_may_use_the_api(stream, gate, soon, wait):
    gate(stream)
    event, steps = stream.record_event(), []

    def handler(*_):
        for inner in event.synchronize, stream.synchronize:
            with pytest.raises(TimeoutError):
                inner(BRIEF)
        with pytest.raises(TimeoutError):
            anystream.wait_any([event], BRIEF)
        event.record(stream)
        with Stream("cpu:1") as other:
            other.call(lambda: steps.append("called"))
            other.synchronize()
        soon(signal.default_int_handler)

    with pytest.raises(KeyboardInterrupt):
        soon(handler)
        wait(stream, event)
    assert steps == ["called"]


def test_a_blocked_record_lets_another_thread_signal(gpu):
    stream, memory = Stream(gpu), ctypes.c_void_p()
    context = get_from_c("anys_device_native", get_from_c("anys_device_get", gpu.encode()), 1)
    driver("cuCtxSetCurrent", context)
    driver("cuMemAlloc_v2", ctypes.byref(memory), ctypes.c_size_t(1 << 22))

    def free():
        driver("cuCtxSetCurrent", context)
        driver("cuMemFree_v2", memory)

    ready = anystream.Event.manual(5, gpu)
    stream.wait_event(ready)
    threads = threading.Thread(target=free), threading.Timer(0.2, ready.signal)
    for thread in threads:
        thread.start()
    time.sleep(0.05)
    stream.record_event().synchronize()
    for thread in threads:
        thread.join()


def test_completions_while_another_thread_calls_the_driver_with_the_gil(stream, device):
    with_gil = ctypes.PyDLL(anystream.get_library())
    c_device = get_from_c("anys_device_get", device.encode())
    seen, done, statuses = [], threading.Event(), set()

    def call_the_driver():
        memory = ctypes.c_void_p()
        while not statuses or not done.wait(0.001):
            size = ctypes.c_size_t(64)
            statuses.add(with_gil.anys_memory_allocate(c_device, 0, size, ctypes.byref(memory)))
            statuses.add(with_gil.anys_memory_free(c_device, memory))

    caller = threading.Thread(target=call_the_driver)
    caller.start()
    for number in range(10_000):
        stream.record_event().notify(lambda error, number=number: seen.append(error or number))
    stream.record_event().notify(lambda error: done.set())
    finished = done.wait(LONG)
    done.set()
    caller.join()
    assert finished and seen == list(range(10_000)) and statuses == {0}


PENDING = """
    import os, sys, threading, time, warnings
    import anystream as a

    warnings.simplefilter("ignore")  # about forking with threads
    held, cpu, started = a.Stream(sys.argv[1]), a.Stream("cpu"), threading.Event()
    gate = a.Event.manual(None, held.device)
    held.wait_event(gate)
    held.record_event().notify(lambda error: None)

    def chatter(error=None):
        started.set()
        a.Stream("cpu").record_event().notify(chatter)

    def work():
        cpu.call(work)

    chatter()
    work()
    a.Stream("cpu").call(lambda: time.sleep(1000))
    started.wait()
"""


@pytest.mark.parametrize(
    "ending",
    [
        "pass",
        "with held: sys.exit(0)",
        "threading.Thread(target=held.synchronize, daemon=True).start(); time.sleep(0.03)",
        "a.Stream('cpu').call(held.record_event().synchronize); time.sleep(0.03)",
    ],
)
def test_exit_with_callbacks_pending(device, ending):
    assert run_python(f"{PENDING}\n    print('ending')\n    {ending}", device) == "ending"


def test_fork_with_callbacks_pending(device):
    forks = """
    for _ in range(20):
        if (child := os.fork()) == 0:
            try:
                held.query()
            except a.Error as error:
                fresh, told = a.Stream("cpu"), threading.Event()
                fresh.call(lambda: print(error.status))
                fresh.record_event().notify(lambda error: told.set())
                told.wait()
            sys.exit(0)
        assert os.waitpid(child, 0)[1] == 0
    gate.signal()
    held.synchronize()
    """
    assert run_python(PENDING + forks, device).split() == ["ANYS_ERROR_FORKED"] * 20


def test_a_child_forked_inside_a_block_has_a_default_stream():
    code = """
        import os, anystream as a
        with a.Stream("cpu"):
            if (child := os.fork()) == 0:
                a.current_stream().synchronize()
                print(a.current_stream().native_handle, flush=True)
                os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
    """
    assert run_python(code) == "0"


def test_a_wait_puts_back_the_interrupt_check_of_its_caller(stream, gate):
    library = ctypes.CDLL("libanystream.so.0")
    theirs = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p)(lambda _: 0)
    check, user = ctypes.c_void_p(), ctypes.c_void_p()
    gate(stream)
    library.anys_thread_set_interrupt_check(theirs, ctypes.c_void_p(7))
    with pytest.raises(TimeoutError):
        stream.synchronize(timeout=0.05)
    library.anys_thread_interrupt_check(ctypes.byref(check), ctypes.byref(user))
    library.anys_thread_set_interrupt_check(None, None)
    assert (check.value, user.value) == (ctypes.cast(theirs, ctypes.c_void_p).value, 7)
