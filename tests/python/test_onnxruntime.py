"""ONNX Runtime: the real CUDA provider where it is installed, and a stand-in session anywhere."""

import contextlib
import importlib.util
import io
from ctypes import byref, c_void_p
from pathlib import Path
from types import SimpleNamespace

import anystream
import pytest
from anystream.onnxruntime import SessionStream
from ort_sessions import StandInSession, real_sessions
from races import (
    FRESH,
    STALE,
    TIMEOUT,
    Cell,
    cell_race,
    copy,
    cuda,
    default_stream,
    in_child,
    race,
    require,
    torch_race,
)

CUDA = "CUDAExecutionProvider"


def test_the_providers_get_the_device_and_a_real_stream():
    require()
    ort = SessionStream("cuda:0")
    options = {"device_id": "0", "user_compute_stream": str(ort.stream.native_handle)}
    assert ort.stream != default_stream()
    assert ort.providers() == [(CUDA, options)]
    assert ort.providers(tensorrt=True) == [("TensorrtExecutionProvider", options), (CUDA, options)]


def test_a_hip_stream_gets_the_rocm_provider():
    ort = SessionStream.__new__(SessionStream)
    ort.stream = SimpleNamespace(device=anystream.Device("hip:1"), device_index=1, native_handle=64)
    options = {"device_id": "1", "user_compute_stream": "64"}
    assert ort.providers() == [("ROCMExecutionProvider", options)]


def test_a_cpu_device_is_refused():
    with pytest.raises(NotImplementedError, match="ONNX Runtime cannot take a stream of cpu"):
        SessionStream("cpu")


def test_a_failed_run_is_still_joined():
    require()
    ort, caller = SessionStream("cuda:0"), anystream.Stream("cuda:0")

    def fail():
        with pytest.raises(KeyError), ort.ordered(caller):
            raise KeyError
        return caller.query()

    assert race(ort.stream, fail) is False


def bind(session, to, source):
    import numpy

    binding = session.io_binding()
    binding.bind_input("x", "cuda", 0, numpy.float32, (1,), source.address)
    binding.bind_output("y", "cuda", 0, numpy.float32, (1,), to.address)
    return binding


def later_work_reads(ort, caller, run, *idle):
    """What the caller's next work reads of the output, while the session's stream is held."""
    source, output, later = Cell(), Cell(), Cell()
    source.write(FRESH, caller)
    caller.synchronize(TIMEOUT)

    def queue():
        run(output, source)
        copy(later.address, output.address, 4, caller.native_handle)

    race(ort.stream, queue, *idle)
    caller.synchronize(TIMEOUT)
    return later.read()


def replayed(stream, run):
    """The output after capturing a run, and after replaying it with a new input."""
    source, to = Cell(), Cell()
    source.write(FRESH, stream)
    stream.synchronize(TIMEOUT)
    handle, graph, executable = c_void_p(stream.native_handle), c_void_p(), c_void_p()
    cuda("cuStreamBeginCapture_v2", handle, 0)
    run(to, source)
    cuda("cuStreamEndCapture", handle, byref(graph))
    anystream.synchronize("cuda:0")
    captured = to.read()
    cuda("cuGraphInstantiateWithFlags", byref(executable), graph, c_void_p())
    source.write(FRESH + 1, stream)
    cuda("cuGraphLaunch", executable, handle)
    stream.synchronize(TIMEOUT)
    return [captured, to.read()]


def session_scenario(kind, folder):
    import onnxruntime
    from onnxruntime.datasets import get_example

    Cell()  # makes the context current
    make = real_sessions(folder) if kind == "real" else StandInSession
    ort, side = SessionStream("cuda:0"), anystream.Stream("cuda:0")
    session = make(providers=ort.providers())
    no_wait = onnxruntime.RunOptions()
    no_wait.add_run_config_entry("disable_synchronize_execution_providers", "1")

    def ordered(to, source):
        ort.run(session, bind(session, to, source))

    def unordered(to, source):
        session.run_with_iobinding(bind(session, to, source), no_wait)

    seen = {}
    for name, caller in {"default": default_stream(), "side": side}.items():
        with caller:
            seen[name] = {
                "input": [cell_race(caller, unordered, ort.stream), cell_race(caller, ordered)],
                "output": [
                    later_work_reads(ort, caller, unordered, caller),
                    later_work_reads(ort, caller, ordered),
                ],
            }
    seen["on our stream"] = session.last_stream == ort.stream.native_handle
    options = onnxruntime.RunOptions()
    seen["named"] = cell_race(
        side, lambda to, source: ort.run(session, bind(session, to, source), options, stream=side)
    )
    with side:
        seen["graph"] = {"control": replayed(side, unordered), "run": replayed(side, ordered)}

    given_zero = make(providers=[(CUDA, {"user_compute_stream": "0"})])

    def on_zero(to, source):
        given_zero.run_with_iobinding(bind(given_zero, to, source), no_wait)
        anystream.Stream.from_handle(given_zero.last_stream, "cuda:0").synchronize(TIMEOUT)

    seen["given zero"] = cell_race(default_stream(), on_zero)

    on_cpu = onnxruntime.InferenceSession(
        get_example("sigmoid.onnx"), providers=["CPUExecutionProvider"]
    )
    # Without TensorRT's libraries, ONNX Runtime retries with CUDA and forgets the options.
    elsewhere = make(providers=ort.providers(tensorrt=True)) if kind == "real" else given_zero
    for name, wrong in {"on the CPU": on_cpu, "on another stream": elsewhere}.items():
        with pytest.raises(ValueError) as error:
            ort.run(wrong, wrong.io_binding())
        seen[name] = str(error.value)
    return seen


@pytest.fixture(scope="module", params=["real", "stand-in"])
def session(request, tmp_path_factory):
    require("onnxruntime", "onnx")
    package = Path(importlib.util.find_spec("onnxruntime").origin).parent
    if request.param == "real" and not any(package.glob("capi/*_providers_cuda.so")):
        pytest.skip("onnxruntime-gpu is not installed")
    return in_child(session_scenario, request.param, str(tmp_path_factory.mktemp("ort")))


def test_the_session_computes_on_our_stream(session):
    assert session["on our stream"]


def test_the_option_alone_drops_the_default_stream(session):
    assert session["given zero"] == STALE


@pytest.mark.parametrize("caller", ["default", "side"])
@pytest.mark.parametrize("data", ["input", "output"])
def test_a_run_is_ordered_where_its_control_is_not(session, caller, data):
    assert session[caller][data] == [STALE, FRESH]


def test_the_callers_stream_can_be_named(session):
    assert session["named"] == FRESH


def test_a_run_is_captured_where_its_control_runs_once_at_capture(session):
    assert session["graph"] == {"control": [FRESH, FRESH], "run": [STALE, FRESH + 1]}


def test_a_session_that_is_elsewhere_is_refused(session):
    assert "only CPUExecutionProvider" in session["on the CPU"]
    assert f"{CUDA} is on another stream" in session["on another stream"]


def torch_scenario():
    import onnxruntime
    import onnxruntime_session
    import torch

    onnxruntime.InferenceSession = StandInSession
    model = onnxruntime_session.Model("")
    streams = {"default": torch.cuda.default_stream(), "side": torch.cuda.Stream()}

    def results(*idle):
        seen = {}
        for name, stream in streams.items():
            with torch.cuda.stream(stream):
                seen[name] = torch_race(stream, model, *idle)
        return seen

    with contextlib.redirect_stdout(io.StringIO()) as output:
        onnxruntime_session.main()
    run = results() | {"example": output.getvalue().strip()}
    SessionStream.ordered = lambda self, stream: contextlib.nullcontext()
    return {"run": run, "control": results(model.stream.stream)}


@pytest.fixture(scope="module")
def with_torch():
    require("onnxruntime", "torch", real_gpu=True)
    return in_child(torch_scenario, torch=True, timeout=60)


def test_the_example_is_right_on_pytorchs_streams_and_in_its_graphs(with_torch):
    expected = {"default": FRESH, "side": FRESH, "example": "the replay matches: True"}
    assert with_torch["run"] == expected


def test_the_example_is_wrong_without_the_ordering(with_torch):
    assert with_torch["control"] == {"default": STALE, "side": STALE}
