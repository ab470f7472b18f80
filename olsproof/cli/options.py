"""The arguments and options that commands share, and the documents that they name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from olsproof.language.derivation import Derivation, InputError, Position, Problem
from olsproof.read import library
from olsproof.read.files import STANDARD_INPUT, read_text
from olsproof.settings import ALLOWABLE, Settings


@dataclass(frozen=True)
class Target:
    """A document to read, with all that another process needs to read it."""

    name: str
    use: tuple[str, ...]
    text: str | None = None

    def load(self) -> Derivation:
        from olsproof import api

        return api.load(self.name, self.use, text=self.text)


def targets(
    names: Sequence[str], use: Sequence[str], settings: Settings, stdin_name: str = STANDARD_INPUT
) -> list[Target]:
    """Folders are searched, `-` is read, and no name at all stands for the library."""
    from olsproof.read.documents import documents_in
    from olsproof.read.reader import unknown

    for name in use:
        if not Path(name).exists() and not library.path_of(name):
            raise InputError(Problem(Position("--use", 0), unknown(name, Path())))
    in_project = tuple(dict.fromkeys((*settings.use, *use)))
    found: list[Target] = []
    for name in dict.fromkeys(names):
        if name == "-":
            found.append(Target(stdin_name, in_project, read_text(STANDARD_INPUT)))
        elif Path(name).is_dir():
            paths = [path for path in documents_in(Path(name)) if not settings.excludes(path)]
            found += [Target(str(path), in_project) for path in paths]
        else:
            built_in = not Path(name).exists() and library.path_of(name)
            found.append(Target(name, tuple(use) if built_in else in_project))
    return list(dict.fromkeys(found)) if names else [Target(n, tuple(use)) for n in library.names()]


def completing(
    names: Callable[[], Iterable[str]],
) -> Callable[[click.Context, click.Parameter, str], list[CompletionItem]]:
    """Complete a built-in name once it is begun, and otherwise a path."""

    def complete(ctx: click.Context, param: click.Parameter, begun: str) -> list[CompletionItem]:
        matches = [CompletionItem(name) for name in names() if begun and name.startswith(begun)]
        return matches or [CompletionItem(begun, type="file")]

    return complete


def _allowed(ctx: click.Context, param: click.Parameter, lists: Sequence[str]) -> tuple[str, ...]:
    choice = click.Choice(ALLOWABLE)
    return tuple(choice(word.strip(), param, ctx) for words in lists for word in words.split(","))


use_option = click.option(
    "--use",
    multiple=True,
    metavar="MODEL|FILE",
    shell_complete=completing(library.models),
    help="Put a model, or a file of statements or macros, in force first. May be repeated.",
)
allow_option = click.option(
    "--allow",
    multiple=True,
    metavar="tested,unchecked,empty",
    callback=_allowed,
    help="Let these verdicts pass; `empty` passes a run without claims.",
)
part_option = click.option(
    "--part",
    "--section",
    metavar="HEADING|LABEL",
    help="Only the section with this heading, or the display with this label.",
)
