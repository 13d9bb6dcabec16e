#!/usr/bin/env python3
"""Writes docs/reference.md from the public headers' comments. With --check, only compares."""

import argparse
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/reference.md"
INCLUDE = ROOT / "include/anystream"
FIRST = ["anystream", "base", "status", "device", "stream", "event", "memory", "kernel"]
# backend.h is one struct, which reads best in place.
HEADERS = FIRST + sorted({path.stem for path in INCLUDE.glob("*.h")} - {*FIRST, "backend"})

PREAMBLE = """\
<!-- scripts/reference.py writes this page from include/anystream. Edit the headers, and run it. -->

# API reference

The plugin interface is in [`backend.h`](../include/anystream/backend.h).
"""

COMMENT = r"/\*(?:(?!\*/).)*\*/"
# A comment at the margin, the declarations under it, or both. Only a body can hold a blank line.
ENTRY = re.compile(
    rf"^(?=\S)(?:(?P<comment>{COMMENT})\n)?"
    r"(?P<code>(?:[^\n]*\{\n.*?^\}[^\n]*\n|(?!/\*)[^\n]+\n)*)",
    re.DOTALL | re.MULTILINE,
)
DECLARED = re.compile(
    r"^(?:ANYS_API|typedef)[^(;{]*\b(\w+)[(;]|^\} (\w+);|^#define (\w+)|^    (ANYS_\w+) =",
    re.MULTILINE,
)
FAILURE = re.compile(r"^  (ANYS_\w+) +", re.MULTILINE)
SYMBOL = re.compile(r"`[^`]*`|<<<>>>|<anystream/\w+\.h>|\$?\b(?:anys|ANYS)_\w+(?:\*|\(\))?")


def entries(header: str) -> Iterator[tuple[str, str]]:
    """Each comment's text with its declarations. Either can be empty."""
    source = (INCLUDE / f"{header}.h").read_text()
    for match in ENTRY.finditer(source):
        comment = re.sub(r"^ \* ?", "", (match["comment"] or "")[2:-2].strip(), flags=re.MULTILINE)
        plumbing = match["code"].startswith(("#if", "#include", "#endif"))
        code = "" if plumbing else match["code"]
        if comment or code:
            yield comment, code


def declared(code: str) -> list[str]:
    return ["".join(groups) for groups in DECLARED.findall(code)]


def title(code: str) -> str:
    names = declared(code)
    if not code.startswith("enum"):
        return ", ".join(names)
    prefixes = (re.sub(r"^(ANYS_[A-Z]+_(FLAG_)?).*", r"\1*", name) for name in names)
    return ", ".join(dict.fromkeys(prefixes))


def anchor(heading: str) -> str:
    return "#" + re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def mark_up(text: str, links: dict[str, str]) -> str:
    def symbol(match: re.Match[str]) -> str:
        name = match[0].strip("`")
        link = links.get(name.removesuffix("()"))
        return f"[`{name}`]({link})" if link else f"`{name}`"

    return SYMBOL.sub(symbol, text)


def prose(comment: str, links: dict[str, str]) -> Iterator[str]:
    for paragraph in filter(None, comment.split("\n\n")):
        if paragraph.startswith("    "):
            yield f"```c\n{textwrap.dedent(paragraph)}\n```"
            continue
        text = re.sub(r"\n {3,}", " ", paragraph)
        text = FAILURE.sub(r"- \1: ", text)
        # Markdown would take a sentence that follows a list for part of its last item.
        text = re.sub(r"^(- .*\n)(?=[^- ])", r"\1\n", text, flags=re.MULTILINE)
        yield mark_up(text, links)


def without_export_macro(code: str) -> str:
    if not code.startswith("ANYS_API "):
        return code
    return re.sub(r"^(ANYS_API | {9})", "", code, flags=re.MULTILINE)


def page() -> str:
    sections = {header: list(entries(header)) for header in HEADERS}
    links = {
        name: anchor(title(code))
        for section in sections.values()
        for _, code in section
        for name in declared(code)
        if name.islower()
    }
    links |= {f"<anystream/{header}.h>": anchor(f"{header}.h") for header in HEADERS}
    contents = ["| Header | Functions |", "|---|---|"]
    body = []
    for header, section in sections.items():
        exported = (code for _, code in section if code.startswith("ANYS_API"))
        functions = ", ".join(name for code in exported for name in declared(code))
        if functions:
            contents.append(
                f"| [{header}.h]({anchor(header + '.h')}) | {mark_up(functions, links)} |"
            )
        body.append(f"## {header}.h")
        for comment, code in section:
            if code:
                body += [f"### `{title(code)}`", f"```c\n{without_export_macro(code)}```"]
            body += prose(comment, links)
    return "\n".join([PREAMBLE, *contents]) + "\n\n" + "\n\n".join(body) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the page is stale")
    if not parser.parse_args().check:
        PAGE.write_text(page())
    elif PAGE.read_text() != page():
        sys.exit("docs/reference.md is stale: run scripts/reference.py")


if __name__ == "__main__":
    main()
