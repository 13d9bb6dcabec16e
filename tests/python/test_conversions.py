"""Other libraries' real streams and arrays, to and from ours."""

import gc
import types
import weakref

import anystream
import pytest
from torch_rig import KINDS, PATIENCE, held, held_briefly, needs_cuda, torch

numpy = pytest.importorskip("numpy")


def cupy():
    return pytest.importorskip("cupy")


def numba():
    return pytest.importorskip("numba.cuda")


def core():
    module = pytest.importorskip("cuda.core")
    module.Device().set_current()
    return module


def default_stream():
    return anystream.Stream.from_handle(0, "cuda")


def case(name, *values):
    return pytest.param(*values, id=name)


@pytest.fixture(params=["new", "default"])
def ours(request):
    return anystream.Stream("cuda") if request.param == "new" else default_stream()


@pytest.mark.parametrize("kind", KINDS)
def test_devices_pass_both_ways(kind):
    stream = anystream.Stream(torch.device(kind))
    tensor = torch.ones(2, device=stream.device)
    assert tensor.device == stream.device
    assert stream.device == tensor.device
    assert stream.device != torch.device("meta")
    assert torch.device(stream.device) == torch.device(kind, 0)
    assert torch.ones(2).to(stream.device).device.type == kind
    assert anystream.current_stream(tensor.device).device == stream.device
    assert stream.device_type == torch.Stream(kind).device_type


def test_pytorchs_cpu_stream_is_our_default_one():
    assert anystream.as_stream(torch.Stream("cpu")) == anystream.current_stream("cpu")


def test_a_cpu_stream_is_refused_where_a_gpus_is_needed():
    for convert in anystream.to_torch, anystream.array_interface_stream:
        with pytest.raises(NotImplementedError, match="cpu:0"):
            convert(anystream.Stream("cpu"))


@needs_cuda
@pytest.mark.parametrize(
    "make, handle_of",
    [
        case("torch", lambda: torch.cuda.Stream(), lambda s: s.cuda_stream),
        case("torch-default", lambda: torch.cuda.default_stream(), lambda s: 0),
        case("torch-generic", lambda: torch.Stream("cuda"), lambda s: s.native_handle),
        case("torch-generic-default", lambda: torch.accelerator.current_stream(), lambda s: 0),
        case("cupy", lambda: cupy().cuda.Stream(non_blocking=True), lambda s: s.ptr),
        case("cupy-default", lambda: cupy().cuda.Stream.null, lambda s: 0),
        case("cupy-per-thread", lambda: cupy().cuda.Stream.ptds, lambda s: 2),
        case("core", lambda: core().Device().create_stream(), lambda s: int(s.handle)),
        case("core-default", lambda: core().LEGACY_DEFAULT_STREAM, lambda s: 0),
        case("core-per-thread", lambda: core().PER_THREAD_DEFAULT_STREAM, lambda s: 2),
        case("numba", lambda: numba().stream(), lambda s: int(s.handle)),
        case("numba-default", lambda: numba().default_stream(), lambda s: 0),
        case("numba-legacy", lambda: numba().legacy_default_stream(), lambda s: 0),
    ],
)
def test_a_foreign_stream_serves_wherever_ours_does(make, handle_of):
    theirs = make()
    wrapped = anystream.as_stream(theirs)
    assert (wrapped.device, wrapped.native_handle) == ("cuda:0", handle_of(theirs))
    assert anystream.as_stream(theirs) == wrapped

    source, sink, event = anystream.Stream("cuda"), anystream.Stream("cuda"), anystream.Event()
    with held(source):
        source.record_event().wait(theirs)
        event.record(theirs)
        sink.wait_stream(theirs)
        assert (event.query(), sink.query()) == (False, False)
    event.synchronize(PATIENCE)
    sink.synchronize(PATIENCE)


@needs_cuda
def test_a_wrapper_keeps_the_original_alive():
    theirs = cupy().cuda.Stream()
    alive, wrapped = weakref.ref(theirs), anystream.as_stream(theirs)
    del theirs
    gc.collect()
    assert alive() is not None
    wrapped.synchronize()
    del wrapped
    assert alive() is None


@needs_cuda
@pytest.mark.parametrize(
    "library, convert, wait",
    [
        case("torch", lambda: torch, anystream.to_torch, "synchronize"),
        case("cupy", cupy, anystream.to_cupy, "synchronize"),
        case("core", core, anystream.to_cuda_core, "sync"),
        case("numba", numba, lambda s: numba().external_stream(s.native_handle), "synchronize"),
    ],
)
def test_a_converted_stream_is_the_same_stream(ours, library, convert, wait):
    library()
    theirs = convert(ours)
    assert theirs.__cuda_stream__() == ours.__cuda_stream__() == (0, ours.native_handle)
    assert anystream.as_stream(theirs) == ours
    with held_briefly(ours) as freed:
        getattr(theirs, wait)()
        assert freed.is_set()


@needs_cuda
def test_the_default_stream_converts_to_pytorchs_own():
    assert anystream.to_torch(default_stream()) == torch.cuda.default_stream()


@needs_cuda
def test_one_foreign_stream_converts_to_another():
    theirs = cupy().cuda.Stream()
    assert anystream.to_torch(theirs).cuda_stream == theirs.ptr


@needs_cuda
@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_a_dlpack_producer_orders_its_data_on_our_stream(ours, library):
    producer = anystream.Stream("cuda")
    if library == "cupy":
        data, block = cupy().empty(4), anystream.to_cupy(producer)
    else:
        data, block = torch.empty(4, device="cuda"), producer
    torch.cuda.synchronize()
    with held(producer), block:
        data.__dlpack__(stream=-1)
        assert ours.query()
        data.__dlpack__(stream=anystream.dlpack_stream(ours))
        assert not ours.query()
    ours.synchronize(PATIENCE)


class Exporter:
    """A DLPack producer, which notes the stream that its consumer names."""

    def __init__(self, tensor):
        self.tensor = tensor
        self.__dlpack_device__ = tensor.__dlpack_device__

    def __dlpack__(self, *, stream=None, **options):
        self.consumer = anystream.from_dlpack_stream(stream, self.tensor.device)
        return self.tensor.__dlpack__(**options)


@needs_cuda
@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_a_dlpack_consumer_names_its_stream(ours, library):
    module = cupy() if library == "cupy" else torch
    exporter = Exporter(torch.arange(3, device="cuda"))
    torch.cuda.synchronize()
    with anystream.to_cupy(ours) if library == "cupy" else ours:
        assert module.from_dlpack(exporter).tolist() == [0, 1, 2]
    assert exporter.consumer == ours


@pytest.mark.parametrize("module", [numpy, torch], ids=["numpy", "torch"])
def test_dlpack_names_no_stream_on_the_cpu(module):
    value = anystream.dlpack_stream(anystream.Stream("cpu"))
    assert torch.from_dlpack(module.arange(3).__dlpack__(stream=value)).tolist() == [0, 1, 2]
    exporter = Exporter(torch.arange(3))
    assert module.from_dlpack(exporter).tolist() == [0, 1, 2]
    assert exporter.consumer is None


@needs_cuda
def test_cupys_array_interface_names_its_stream(ours):
    with anystream.to_cupy(ours):
        value = cupy().empty(4).__cuda_array_interface__["stream"]
    assert value == anystream.array_interface_stream(ours)
    assert anystream.from_array_interface_stream(value) == ours


@needs_cuda
@pytest.mark.parametrize(
    "read",
    [
        case("cupy", lambda exported: cupy().asarray(exported).get()),
        case("numba", lambda exported: numba().as_cuda_array(exported).copy_to_host()),
    ],
)
def test_an_array_interface_consumer_waits_for_our_stream(ours, read):
    data = torch.empty(1, device="cuda").fill_(1)
    named = {"version": 3, "stream": anystream.array_interface_stream(ours)}
    exported = types.SimpleNamespace(__cuda_array_interface__=data.__cuda_array_interface__ | named)
    torch.cuda.synchronize()
    assert read(exported).tolist() == [1]
    with held_briefly(ours), ours:
        data.fill_(2)
        assert read(exported).tolist() == [2]
