"""Meson runs these tests once for each device, and counts them from their TAP."""

import os

import pytest

pytest.register_assert_rewrite("playing", "processor", "timeline")
from playing import DEVICE, run_player  # noqa: E402

EXIT_SKIPPED = 77


def pytest_sessionstart():
    ended = run_player(f"open {DEVICE}")
    if ended.returncode == EXIT_SKIPPED:
        pytest.exit(ended.stderr.strip(), EXIT_SKIPPED)


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        reason = f" # SKIP {report.longrepr[2].removeprefix('Skipped: ')}" if report.skipped else ""
        name = report.nodeid.rpartition("/")[2]
        print(f"\n{'not ' * report.failed}ok - {name}{reason}")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def perfetto():
    """perfetto(path) is the file as Perfetto's trace processor has imported it."""
    if not os.environ.get("ANYS_TEST_PERFETTO"):
        pytest.skip("Perfetto's trace processor comes from tests/trace/fetch")
    from processor import Imported

    return Imported
