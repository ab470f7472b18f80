"""Reading a file, and the folder that a document may read from."""

import os
import sys
from pathlib import Path

from olsproof.language.derivation import InputError, Position, Problem
from olsproof.read import limits

STANDARD_INPUT = "<stdin>"
MARKDOWN = (".md", ".markdown", ".rmd", ".qmd", ".myst")
TEX = (".tex", ".ltx", ".rnw")
DOCUMENTS = (*MARKDOWN, *TEX, ".ipynb")
# Settings that hold macros, or name the files that do.
SETTINGS = ("_quarto.yml", "_quarto.yaml", "_output.yml", "myst.yml", "_config.yml")
_MARKERS = (".git", "olsproof.toml", "pyproject.toml", "_bookdown.yml", *SETTINGS)


def read_text(path: str) -> str:
    try:
        if path == STANDARD_INPUT:
            data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise _refusal(path, f"This file can't be read: {error.strerror}.") from None
    if len(data) > limits.FILE_BYTES:
        raise _refusal(
            path, f"This file is over the limit of {limits.FILE_BYTES:,} bytes. Split it."
        )
    try:
        # A zero byte is legal in UTF-8, but in a document it is the sign of UTF-16.
        return data.replace(b"\0", b"\xff").decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _refusal(path, "This is not UTF-8 text. Save it as UTF-8.", line) from None


def _refusal(path: str, message: str, line: int = 1) -> InputError:
    return InputError(Problem(Position(path, line), message))


def real(path: str | Path) -> Path:
    """With symbolic links followed. Unlike `Path.resolve`, it bears a loop of them."""
    return Path(os.path.realpath(path))


def is_file(path: str | Path) -> bool:
    """Unlike `Path.is_file`, it bears any name, however long."""
    return os.path.isfile(path)  # noqa: PTH113


def marked_folder(folder: Path) -> Path | None:
    """The nearest folder, from this one upwards, that is marked as the top of a project."""
    folder = real(folder)
    too_wide = (Path(folder.anchor), real(os.path.expanduser("~")))  # noqa: PTH111
    for candidate in (folder, *folder.parents):
        if candidate in too_wide and candidate != folder:
            break
        if any(os.path.lexists(candidate / marker) for marker in _MARKERS):
            return candidate
    return None
