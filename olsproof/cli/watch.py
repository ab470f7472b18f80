"""`olsproof check --watch`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING, NoReturn

import click

from olsproof.cli.check import Output, check_and_print
from olsproof.cli.options import Target
from olsproof.language.derivation import InputError
from olsproof.read.files import DOCUMENTS
from olsproof.report.terminal import echo
from olsproof.report.text import problem_text

if TYPE_CHECKING:
    from olsproof.report.summary import Summary
    from olsproof.verdicts import FileReport

PAUSE = 0.2  # seconds between two looks; a poll also sees edits on network and container mounts
_SETTINGS = ("olsproof.toml", "pyproject.toml")

Stamps = dict[Path, tuple[int, int] | None]


@dataclass(frozen=True)
class Recording(Output):
    """Notes every file that was read for a document."""

    files: set[Path] = field(default_factory=set)

    def render(self, file: FileReport) -> tuple[str, Summary]:
        self.files.update(map(Path, file.derivation.files))
        return super().render(file)


def watch(names: Sequence[str], plan: Callable[[], tuple[list[Target], Output]]) -> NoReturn:
    """Check now and after each change. One process does it all, and so remembers the verdicts."""
    here = Path.cwd()
    files = {folder / name for folder in (here, *here.parents) for name in _SETTINGS}
    while True:
        before = _stamps(names, files)
        click.clear()
        try:
            documents, output = plan()
            check_and_print(documents, Recording(**vars(output), files=files), jobs=1)
        except InputError as error:
            echo(problem_text(error.problem), err=True)
        # An edit made during the check counts as a change.
        before = _stamps(names, files) | before
        echo("Watching for changes; press Ctrl-C to stop.", err=True)
        while _stamps(names, files) == before:
            sleep(PAUSE)


def _stamps(names: Iterable[str], files: Iterable[Path]) -> Stamps:
    paths = list(files)
    for name in names:
        paths += _documents_under(name) if Path(name).is_dir() else [Path(name)]
    return {path: _stamp(path) for path in paths}


def _documents_under(folder: str) -> list[Path]:
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if name.lower().endswith(DOCUMENTS)]
    return found


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:  # an editor may remove a file for a moment as it saves it
        return None
    return status.st_mtime_ns, status.st_size
