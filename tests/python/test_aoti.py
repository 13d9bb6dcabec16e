"""The C runner in examples/aoti, on packages that PyTorch compiles. $ANYS_TEST_AOTI names it."""

import json
import os
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from torch_rig import EXAMPLES, KINDS, needs_cuda, python, torch

numpy = pytest.importorskip("numpy")

RUNNER = os.environ.get("ANYS_TEST_AOTI")
pytestmark = pytest.mark.skipif(not RUNNER, reason="$ANYS_TEST_AOTI does not name the runner")


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """By kind, a folder that has moved since, with nothing left of the compiler's own files."""
    top = tmp_path_factory.mktemp("aoti")

    def export(kind):
        cache = top / f"{kind}-cache"
        caches = {"TORCHINDUCTOR_CACHE_DIR": str(cache), "TRITON_CACHE_DIR": str(cache / "triton")}
        python(EXAMPLES / "aoti/export.py", kind, top / kind, timeout=400, **caches)
        shutil.rmtree(cache)
        return kind, (top / kind).rename(top / f"moved {kind}")

    with ThreadPoolExecutor() as pool:
        return dict(pool.map(export, ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]))


class Job:
    """A run, whose package and inputs a test may spoil first."""

    def __init__(self, export, folder):
        self.folder = folder
        shutil.copytree(export, folder, dirs_exist_ok=True)
        self.package = folder / "model.pt2"
        self.inputs = sorted(folder.glob("input*.npy"))

    def run(self, *options, meanwhile=lambda process: None):
        temporary = self.folder / "temporary"
        temporary.mkdir(exist_ok=True)
        before = set(self.folder.iterdir())
        libraries = Path(torch.__file__).parent / "lib"
        with subprocess.Popen(
            [Path(RUNNER).resolve(), "--torch", libraries, "--output", "out", *options]
            + [self.package, *self.inputs],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(temporary)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            try:
                meanwhile(process)
                output, _ = process.communicate(timeout=120)
            finally:
                process.terminate()
        assert not list(temporary.iterdir())
        assert set(self.folder.iterdir()) - before <= {self.folder / "out"}
        return process.returncode, output

    def matches_eager(self, *options):
        status, output = self.run(*options)
        assert status == 0, output
        assert len(list(self.folder.glob("out/*"))) == 3
        for i in range(3):
            actual = numpy.load(self.folder / f"out/output{i}.npy")
            expected = numpy.load(self.folder / f"expected{i}.npy")
            torch.testing.assert_close(actual, expected, rtol=1e-4, atol=1e-4)
        return output

    def fails(self, message, *options, crashes=False, **how):
        status, output = self.run(*options, **how)
        assert status == 1, output
        assert message in output
        assert ("ended by a signal" in output) == crashes, output
        assert not list(self.folder.glob("out/*"))

    def repack(self, suffix="", change=lambda data: data, extra=()):
        """Changes the entries whose names end so, or drops them for None, and adds others."""
        with zipfile.ZipFile(self.package) as old:
            entries = {name: old.read(name) for name in old.namelist()}
        assert any(name.endswith(suffix) for name in entries), list(entries)
        with zipfile.ZipFile(self.package, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
            for name, data in entries.items():
                if (data := change(data) if name.endswith(suffix) else data) is not None:
                    new.writestr(name, data)
            for name in extra:
                new.writestr(f"model/data/aotinductor/{name}", "extra")


@pytest.fixture
def job(exports, tmp_path):
    return Job(exports["cpu"], tmp_path)


@pytest.fixture
def gpu_job(exports, tmp_path):
    return Job(exports["cuda"], tmp_path)


@pytest.mark.parametrize("kind", KINDS)
class TestEachKind:
    @pytest.fixture
    def job(self, exports, tmp_path, kind):
        return Job(exports[kind], tmp_path)

    def test_a_moved_package_matches_eager_pytorch(self, job, kind):
        assert job.matches_eager().count(f" from {kind}:0\n") == 3

    def test_an_input_may_be_in_column_order(self, job, kind):
        numpy.save(job.inputs[0], numpy.asfortranarray(numpy.load(job.inputs[0])))
        job.matches_eager("--device", f"{kind.upper()}:0")

    def test_too_few_inputs(self, job):
        job.inputs.pop()
        job.fails("takes 2 inputs, not 1")

    def test_a_wrong_shape(self, job):
        numpy.save(job.inputs[0], numpy.zeros((2, 8), "float32"))
        job.fails("input_handles[0]: unmatched dim value at 0, expected: 4, but got: 2")

    def test_a_wrong_type(self, job):
        numpy.save(job.inputs[1], numpy.zeros(5, "int8"))
        job.fails("input_handles[1]: unmatched dtype")


@needs_cuda
def test_a_gpu_package_on_the_cpu(gpu_job):
    gpu_job.fails("the package is for cuda, not cpu:0", "--device", "cpu")


@needs_cuda
def test_a_gpu_package_without_its_cubins(gpu_job):
    gpu_job.repack(".cubin", lambda data: None)
    gpu_job.fails("the model refused its inputs or failed")


@pytest.mark.parametrize("device", ["cuda", "cpu:999", "no such"])
def test_a_wrong_device(job, device):
    job.fails("the package is for cpu", "--device", device)


def test_too_many_inputs(job):
    job.inputs *= 2
    job.fails("takes 2 inputs, not 4")


@pytest.mark.parametrize("shape", [(), (32,), (4,), (4, 8, 2), (4, 8, 0), (0, 8)], ids=str)
def test_a_wrong_rank_or_no_elements(job, shape):
    numpy.save(job.inputs[0], numpy.zeros(shape, "float32"))
    job.fails("input_handles[0]: unmatched")


@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda data: b"1, 2, 3", "is no .npy file"),
        (lambda data: data[:40], "its header cannot be read"),
        (lambda data: data[:-1], "its data is not the 128 bytes"),
        (lambda data: data + b"0", "its data is not the 128 bytes"),
        (lambda data: data.replace(b"<f4", b">f4"), "little-endian numbers"),
        (lambda data: data.replace(b"<f4", b"<U1"), "little-endian numbers"),
        (lambda data: data.replace(b"(4, 8)", b"(4,-8)"), "its shape is not valid"),
        (
            lambda data: data.replace(b"8), }" + b" " * 18, b"9" * 19 + b"), }"),
            "shape is not valid",
        ),
    ],
)
def test_a_damaged_input(job, spoil, message):
    job.inputs[0].write_bytes(spoil(job.inputs[0].read_bytes()))
    job.fails(message)


@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda data: b"", "cannot open"),
        (lambda data: data[: len(data) // 2], "cannot open"),
        (lambda data: data.replace(b"\x7fELF", b"\x7fELG"), "CRC error"),
    ],
)
def test_a_damaged_zip(job, spoil, message):
    job.package.write_bytes(spoil(job.package.read_bytes()))
    job.fails(message)


@pytest.mark.parametrize(
    "suffix, contents, message",
    [
        (".so", None, "holds no compiled model"),
        (".so", "no library", "the model is damaged"),
        ("_metadata.json", None, "it has no metadata"),
        ("_metadata.json", "{", "its metadata"),
        ("_metadata.json", "{}", "AOTI_DEVICE_KEY"),
        ("_metadata.json", json.dumps({"AOTI_DEVICE_KEY": "mps"}), "is for mps"),
    ],
)
def test_a_damaged_entry(job, suffix, contents, message):
    job.repack(suffix, lambda data: contents)
    job.fails(message)


def test_a_library_that_crashes(job):
    job.repack(".so", lambda data: data[:4096])
    job.fails("Bus error", crashes=True)


@pytest.mark.parametrize(
    "name, message",
    [
        ("second/other.so", "more than one model"),
        ("model/x.wrapper.json", "C++ executor"),
        ("model/x.wrapper_weights.blob", "weights are outside"),
    ],
)
def test_what_the_runner_cannot_run(job, name, message):
    job.repack(extra=[name])
    job.fails(message)


def test_no_entry_leaves_the_temporary_folder(job):
    job.repack(extra=[f"model/{'../' * up}stray{up}" for up in range(1, 7)] + ["model/"])
    job.matches_eager()


def test_a_stopped_run_cleans_up(job):
    job.inputs[0].unlink()
    os.mkfifo(job.inputs[0])

    def stop(process):
        # This returns once the runner has unpacked the model and opened its input.
        with job.inputs[0].open("w"):
            process.terminate()
            process.wait(60)

    job.fails("Terminated", crashes=True, meanwhile=stop)


def test_missing_files_are_named(job):
    job.fails("nowhere/libtorch.so", "--torch", "nowhere")
    job.fails("cannot make nowhere/out", "--output", "nowhere/out")
    job.inputs[1].unlink()
    job.fails("input1.npy: No such file")
    job.package.unlink()
    job.fails("model.pt2: No such file")
