"""Titles and macros in YAML headers, project settings and MathJax configurations."""

import re
from collections.abc import Iterator

from olsproof.language.derivation import Heading, InputError
from olsproof.read.definitions import without_definitions
from olsproof.read.directives import Include, Purpose
from olsproof.read.macros import Macro, Macros
from olsproof.read.passage import Passage
from olsproof.read.source import Item

_FRONT_MATTER = re.compile(
    r"\s*+---[ \t]*\n(?=[\w\"'-]+[ \t]*:|#|---)(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_COMMENT = re.compile(r"^[ \t]*(?:#(?!\d)|//).*", re.MULTILINE)
_TITLE = re.compile(r"^title:[ \t]*[\"']?([^\s|>\"'].*)", re.MULTILINE)
_FILE = re.compile(r"(?<![\w./:-])[\w./-]++(?:(?<=\.tex)|(?<=\.sty)|(?<=\.html)|(?<=\.js))")
_PACKAGE = re.compile(r"\\(usepackage|input)\{([\w./-]+)\}")
_TABLE = re.compile(r"\b(?:[Mm]acros|math)[\"']?[ \t]*:")
# `bX: "{\\bf X}"` and `ip: ["\\langle #1 \\rangle", 1]` in MathJax; `'\bX': '\mathbf{X}'` in MyST.
_ENTRY = re.compile(
    r"""(?<![\w\\-])\\{0,2}([A-Za-z]++)["']?[ \t]*:[ \t]*\[?\s*+"""
    r"""("[^"\n]*\\[^"\n]*+"|'[^'\n]*\\[^'\n]*+')"""
)


def front_matter(text: str) -> int:
    """Where a document's YAML header ends, or 0."""
    match = _FRONT_MATTER.match(text)
    return match.end() if match else 0


def header(passage: Passage, macros: Macros) -> Iterator[Item | Include]:
    """Only LaTeX and file names matter here, and they look the same under every key."""
    if not passage.text:
        return
    passage = passage.masked(_COMMENT)
    text = passage.text
    if title := _TITLE.search(text):
        yield Heading(passage.position(title.start()), 1, title[1].rstrip("\"' \t"))
    for file in _FILE.finditer(text):
        yield Include(passage.position(file.start()), file[0], Purpose.PACKAGE)
    for package in _PACKAGE.finditer(text):
        suffix = ".tex" if package[1] == "input" else ".sty"
        yield Include(passage.position(package.start()), package[2], Purpose.PACKAGE, suffix)
    if table := _TABLE.search(text):
        for entry in _ENTRY.finditer(text, table.end()):
            body = re.sub(r"\\\\(?=\S)", r"\\", entry[2][1:-1])
            parameters = max(map(int, re.findall(r"#([1-9])", body)), default=0)
            macros.define("\\" + entry[1], Macro.of(body, parameters))
    try:
        without_definitions(passage, macros)
    except InputError as error:
        yield error.problem
