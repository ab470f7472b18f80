"""Colour and layout for a terminal. All of a document's text passes through `paint`."""

import os
import shutil
from collections.abc import Iterable

import click

from olsproof.report.messages import printable

MAX_WIDTH = 100
_COLOURS = {
    "proved": "green",
    "refuted": "red",
    "invalid": "red",
    "error": "red",
    "tested": "yellow",
    "unchecked": "yellow",
}


def paint(text: str, style: str = "") -> str:
    """`style` is a verdict, "error", "bold" or "dim". Any other leaves the text plain."""
    if style in _COLOURS:
        return click.style(printable(text), fg=_COLOURS[style], bold=True)
    if style in ("bold", "dim"):
        return click.style(printable(text), bold=style == "bold", dim=style == "dim")
    return printable(text)


def echo(text: str, err: bool = False) -> None:
    """Print, without the colours if NO_COLOR is set or the stream is no terminal."""
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def terminal_width() -> int:
    return max(40, min(MAX_WIDTH, shutil.get_terminal_size((MAX_WIDTH, 24)).columns))


def cells(text: str) -> int:
    """The columns that text takes up; an accent takes none."""
    from rich.cells import cell_len

    return cell_len(click.unstyle(text))


def padded(text: str, width: int) -> str:
    return text + " " * (width - cells(text))


def indented(lines: Iterable[str], by: int) -> list[str]:
    return [(" " * by + line).rstrip() for line in lines]
