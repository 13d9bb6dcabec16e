"""The manual's pages, and the samples on them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
REFERENCE = ROOT / "docs/reference.md"

BLOCK = re.compile(
    r"^(?:<!-- not run: (?P<excuse>[^\n]+) -->\n)?```(?P<language>\w*)\n(?P<code>.*?)^```\n"
    r"(?:\nIt prints:\n\n```text\n(?P<output>.*?)^```\n)?",
    re.DOTALL | re.MULTILINE,
)


@dataclass
class Sample:
    place: str
    language: str
    code: str
    excuse: str | None  # why it cannot run here
    output: str | None  # what the page says that it prints

    @property
    def file_name(self):
        """A sample whose first line names a file is there for shell samples to use."""
        named = re.match(r"(?://|#) (\w+\.\w+)\n", self.code)
        return named and named[1]


def name_of(page):
    return str(page.relative_to(ROOT))


def samples_on(page):
    text = page.read_text()
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start("language")) + 1
        yield Sample(f"{name_of(page)}:{line}", **block.groupdict())


def prose_of(page):
    return BLOCK.sub("", page.read_text())


# The reference's blocks are the headers' own declarations.
SAMPLES = [sample for page in PAGES if page != REFERENCE for sample in samples_on(page)]
