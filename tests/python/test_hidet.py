"""Hidet: its real runtime library on any CUDA driver, and a compiled model on a GPU."""

import contextlib
import importlib.util
import io
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

import anystream
import anystream.hidet
import pytest
from races import FRESH, STALE, cell_race, copy, default_stream, in_child, require, torch_race


def runtime_scenario():
    # Only the bindings to the runtime library: the rest of the package needs PyTorch.
    sys.modules["hidet"] = importlib.util.module_from_spec(importlib.util.find_spec("hidet"))
    from hidet.ffi import runtime_api
    from hidet.ffi.ffi import BackendException

    def launch_stream():  # what generated code asks before each launch
        return runtime_api.get_current_cuda_stream() or 0

    def launch(to, source):
        copy(to.address, source.address, 4, launch_stream())

    outer, inner = anystream.Stream("cuda:0"), anystream.Stream("cuda:0")
    names = {0: "default", outer.native_handle: "outer", inner.native_handle: "inner"}
    seen = {}
    with outer:
        runtime_api.use_torch_cuda_stream(False)
        seen["control"] = cell_race(outer, launch, default_stream())
        anystream.hidet.follow()
        seen["race"] = cell_race(outer, launch, default_stream())
        with inner:
            seen["scopes"] = [names[launch_stream()]]
        seen["scopes"].append(names[launch_stream()])
        with ThreadPoolExecutor() as pool:
            seen["other thread"] = names[pool.submit(launch_stream).result()]

        runtime_api.use_torch_cuda_stream(False)
        runtime_api.set_current_cuda_stream(inner.native_handle)
        seen["suspended"] = names[launch_stream()]
        runtime_api.use_torch_cuda_stream(True)
    seen["scopes"].append(names[launch_stream()])

    anystream.hidet.current_stream = lambda _: anystream.current_stream("cuda:99")
    try:
        seen["failure"] = str(launch_stream())
    except BackendException as error:
        seen["failure"] = str(error)
    return seen


@pytest.fixture(scope="module")
def runtime():
    require("hidet")
    return in_child(runtime_scenario)


def test_the_runtime_launches_in_order_with_the_current_stream(runtime):
    assert (runtime["control"], runtime["race"]) == (STALE, FRESH)


def test_the_runtime_follows_scopes(runtime):
    assert runtime["scopes"] == ["inner", "outer", "default"]


def test_each_thread_has_its_own_stream(runtime):
    assert runtime["other thread"] == "default"


def test_hidet_can_take_its_stream_back_for_a_capture(runtime):
    assert runtime["suspended"] == "inner"


def test_a_failure_is_raised_by_hidet(runtime):
    assert "anystream: " in runtime["failure"]
    assert "cuda:99" in runtime["failure"]


def model_scenario(cache):
    import hidet
    import hidet_model
    import torch

    hidet.option.cache_dir(cache)
    if not hidet.cuda.available():
        return {"skip": "Hidet does not find libcuda.so"}
    try:
        model = hidet_model.compile_model()
    except (RuntimeError, OSError, hidet.backend.build.CompilationFailed):
        return {"skip": f"Hidet alone cannot compile a model here: {traceback.format_exc()}"}
    theirs, ours = torch.cuda.Stream(), anystream.Stream("cuda:0")

    def races():
        with torch.cuda.stream(theirs):
            under_torch = torch_race(theirs, model, default_stream())
        with ours:
            return {"torch": under_torch, "ours": torch_race(ours, model, default_stream())}

    seen = {"as shipped": races()}
    hidet.option.use_torch_stream(False)
    seen["control"] = races()
    anystream.hidet.follow()
    seen["followed"] = races()
    with contextlib.redirect_stdout(io.StringIO()) as output:
        hidet_model.main()
    return seen | {"example": output.getvalue()}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    require("hidet", "torch", real_gpu=True)
    seen = in_child(model_scenario, str(tmp_path_factory.mktemp("hidet")), torch=True)
    if "skip" in seen:
        pytest.skip(seen["skip"])
    return seen


def test_a_model_that_follows_nothing_reads_stale_data(model):
    assert model["control"] == {"torch": STALE, "ours": STALE}


def test_a_model_runs_on_the_current_stream(model):
    assert model["followed"] == {"torch": FRESH, "ours": FRESH}


def test_hidet_sees_our_scopes_through_pytorch_too(model):
    assert model["as shipped"] == {"torch": FRESH, "ours": FRESH}


def test_the_example(model):
    assert "PyTorch's stream: 1024.0\nanystream's stream: 1024.0\n" in model["example"]
