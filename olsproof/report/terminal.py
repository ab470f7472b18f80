"""Colour and layout for a terminal. All of a document's text passes through `paint`."""

import os
import shutil
from collections.abc import Iterable

import click

from olsproof.report.messages import printable

MAX_WIDTH = 100
GLUE = "\u00a0"  # a space at which `wrapped` breaks only if it must
_FACES = {"bold": 1, "dim": 2, "italic": 3}
_COLOURS = {
    "proved": "green",
    "refuted": "red",
    "invalid": "red",
    "error": "red",
    "tested": "yellow",
    "unchecked": "yellow",
}


def paint(text: str, style: str = "") -> str:
    """`style` is a verdict, "error", "bold", "italic" or "dim". Any other leaves the text plain."""
    if style in _COLOURS:
        return click.style(printable(text), fg=_COLOURS[style], bold=True)
    if style in _FACES:
        return f"\x1b[{_FACES[style]}m{printable(text)}\x1b[0m"
    return printable(text)


def echo(text: str, err: bool = False) -> None:
    """Print, without the colours if NO_COLOR is set or the stream is no terminal."""
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def terminal_width() -> int:
    return max(40, min(MAX_WIDTH, shutil.get_terminal_size((MAX_WIDTH, 24)).columns))


def cells(text: str) -> int:
    """The columns that text takes up; an accent takes none."""
    bare = click.unstyle(text)
    if bare.isascii():
        return len(bare)
    from rich.cells import cell_len

    return cell_len(bare)


def padded(text: str, width: int) -> str:
    return text + " " * (width - cells(text))


def indented(lines: Iterable[str], by: int) -> list[str]:
    return [(" " * by + line).rstrip() for line in lines]


def wrapped(text: str, width: int, hang: int = 0) -> list[str]:
    """Painted text in lines. Unlike textwrap, this counts neither colours nor accents."""
    words = []
    for word in text.split(" "):
        words += word.split(GLUE) if cells(word) > width - hang else [word.replace(GLUE, " ")]
    lines, used = [words[0]], cells(words[0])
    for word in words[1:]:
        size = cells(word)
        if used + 1 + size <= width:
            lines[-1] += " " + word
            used += 1 + size
        elif word:
            lines.append(" " * hang + word)
            used = hang + size
    return lines
