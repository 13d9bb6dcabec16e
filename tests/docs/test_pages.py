"""The manual's links and names lead somewhere, and its reference is whole and fresh."""

import re
import subprocess
import sys

import pytest
from pages import PAGES, REFERENCE, ROOT, name_of, prose_of

NAME = r"\b(?:anys|ANYS)_\w*[^\W_]\b"
each_page = pytest.mark.parametrize("page", PAGES, ids=name_of)


@pytest.fixture(scope="module")
def known_names():
    """Those in the public headers, and the environment variables that the sources read."""
    headers = "".join(path.read_text() for path in ROOT.glob("include/anystream/*"))
    folders = [ROOT / name for name in ("backends", "core", "trace")]
    sources = "".join(path.read_text() for folder in folders for path in folder.rglob("*.c"))
    return {*re.findall(NAME, headers), *re.findall(f'"({NAME})"', sources)}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link's file and anchor."""
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    listed = {target for target, _ in links(ROOT / "README.md")}
    assert set(PAGES) - listed == {ROOT / "README.md"}


@each_page
def test_names_exist(page, known_names):
    assert set(re.findall(NAME, page.read_text())) - known_names == set()


def test_the_limits_page_has_each_limit_and_its_value(shell):
    compiler = "cc $(pkg-config --cflags anystream) -include anystream/anystream.h -x c"
    defined = re.findall(r"#define (ANYS_MAX_\w+)", shell(f"{compiler} -E -dM /dev/null"))
    rows = re.findall(r"`(ANYS_MAX_\w+)` \| ([\d,]+)", (ROOT / "docs/limits.md").read_text())
    assert {name for name, _ in rows} == set(defined)
    for name, value in rows:
        claim = f'_Static_assert({name} == {value.replace(",", "")}, "{name}");'
        shell(f"{compiler} -fsyntax-only - <<<'{claim}'")


def test_the_reference_is_fresh():
    subprocess.run([sys.executable, ROOT / "scripts/reference.py", "--check"], check=True)


def test_the_reference_has_every_exported_function(shell, prefix):
    symbols = shell(f"nm --dynamic --defined-only --just-symbols '{prefix}/lib/libanystream.so'")
    headings = " ".join(re.findall(r"^### .*", REFERENCE.read_text(), re.MULTILINE))
    assert "anys_device_get" in symbols
    assert set(symbols.split()) - set(re.findall(r"\w+", headings)) == set()
