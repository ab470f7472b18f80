"""Following a document through the files that it includes and uses."""

import os
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path

from olsproof.language.derivation import InputError, Position, Problem
from olsproof.read import library, limits
from olsproof.read.directives import Include, Purpose, directives, imported
from olsproof.read.files import MARKDOWN, SETTINGS, TEX, is_file, marked_folder, read_text, real
from olsproof.read.headers import header
from olsproof.read.macros import Macros
from olsproof.read.markdown import markdown
from olsproof.read.notebook import cells
from olsproof.read.passage import Passage
from olsproof.read.scanner import Found
from olsproof.read.source import Directive, Item
from olsproof.read.tex import tex

# Files that people \input from their TeX distribution.
_DISTRIBUTED = {"glyphtounicode", "epsf", "xy", "xypic", "amssym", "pdfcolor", "insbox"}


def format_of(path: str, text: str) -> str:
    """ "tex", "markdown", "notebook", "settings", or "" for plain text."""
    suffix = Path(path).suffix.lower()
    if suffix in (*TEX, ".sty", ".cls"):
        return "tex"
    if suffix in MARKDOWN:
        return "markdown"
    if suffix in (".yml", ".yaml", ".html", ".js"):
        return "settings"
    if suffix == ".ipynb" or re.match(r'\ufeff?\s*\{\s*"', text):
        return "notebook"
    if re.search(r"<!--|^```|^# .*\n\s*\n[\s\S]{0,9999}\$\$", text, re.MULTILINE):
        return "markdown"
    return (
        "tex"
        if re.search(r"\\(?:documentclass|section|chapter|input)\b|%\s*olsproof", text)
        else ""
    )


def unknown(name: str, folder: Path) -> str:
    """The message for a name that is neither a file nor in the library."""
    path = folder / name
    try:
        files = [name.removesuffix(path.name) + file.name for file in path.parent.iterdir()]
    except (OSError, ValueError):
        files = []
    near = get_close_matches(
        name[:200], [*library.names(), *library.models(), *files], n=3, cutoff=0.7
    )
    advice = "Check the path, or see the built-in names with `olsproof list`."
    if near := [other for other in near if other != name]:
        advice = f"Did you mean {' or '.join(f'`{other}`' for other in near)}?"
    return f"There is no file, derivation or model called `{name}`. {advice}"


class Reader:
    """Reads one document into `items`. With a `chapter`, it opens no file after that one."""

    def __init__(self, path: str, texts: Mapping[Path, str], chapter: str | None = None) -> None:
        self.items: list[Item] = []
        self.files: dict[Path, str] = {}
        self.parts: list[Path] = []  # the files whose text belongs to the document
        self.chapter_items: slice | None = None
        self._path, self._texts, self._chapter = path, texts, chapter
        self._folder = Path(path).parent
        self._project = marked_folder(self._folder) or real(self._folder)
        self._macros = Macros()
        self._named: set[Path] = set()
        self._open: list[tuple[Path, Path]] = []  # each file being read, and the folder it may read
        self._used: list[set[Path]] = [set()]  # in each `begin` ... `end`
        self._count = self._characters = 0

    def read(self, use: Iterable[str]) -> None:
        for name in use:
            if path := name if os.path.lexists(name) else library.path_of(name):
                self._named.add(real(path))
                self._use(str(path), Position(self._path, 1))
            else:
                self.items.append(Problem(Position(self._path, 1), unknown(name, Path())))
        if Path(self._path).suffix.lower() not in TEX:
            for name in SETTINGS:
                for folder in dict.fromkeys((self._project, real(self._folder))):
                    if is_file(folder / name) and real(folder / name).is_relative_to(self._project):
                        self._file(str(folder / name), Purpose.PACKAGE, Position(self._path, 1))
        self._file(self._path, Purpose.TEXT, Position(self._path, 1))

    def read_statements(self) -> None:
        """Read the document as one that another uses."""
        self._use(self._path, Position(self._path, 1))

    def _file(self, path: str, purpose: Purpose, wanted_at: Position) -> None:
        file, first = real(path), len(self.items)
        self._count += 1
        if refusal := self._refusal(path, file):
            # One message is enough for all the files that come after the limit.
            if self._count <= limits.FILES + 1:
                self.items.append(Problem(wanted_at, refusal))
            return
        self.files.setdefault(file, path)
        is_chapter = self._chapter is not None and file == real(self._chapter)
        if self._chapter and is_chapter:
            path = self._chapter  # as the user spelled it
            self.parts.clear()
        if purpose is Purpose.TEXT and not any(self._is_used(other) for other, _ in self._open):
            self.parts.append(file)
        reach = self._open[-1][1] if self._open else self._project
        if not file.is_relative_to(reach):
            reach = marked_folder(file.parent) or file.parent
        self._open.append((file, reach))
        try:
            text = self._texts[file] if file in self._texts else read_text(path)
            for found in self._scanned(path, text, purpose):
                self._take(found)
        except InputError as error:
            self.items.append(error.problem)
        self._open.pop()
        if purpose is not Purpose.TEXT:
            self.items[first:] = imported(self.items[first:])
        elif is_chapter:
            self.chapter_items = slice(first, len(self.items))

    def _refusal(self, path: str, file: Path) -> str | None:
        if self._count > limits.FILES:
            return f"The document reads over {limits.FILES:,} files, the limit. Check it in parts."
        opened = [other for other, _ in self._open]
        if file in opened:
            cycle = " → ".join(f"`{other.name}`" for other in [*opened[opened.index(file) :], file])
            return f"These files include each other in a cycle: {cycle}. Remove one of the links."
        if len(opened) > limits.NESTING:
            return f"`{path}` is included over {limits.NESTING} files deep, the limit. Nest less."
        return None

    def _scanned(self, path: str, text: str, purpose: Purpose) -> Found:
        kind = format_of(path, text)
        passages = cells(text, path) if kind == "notebook" else [Passage.whole(text, path)]
        size = sum(len(passage.text) for passage in passages)
        if self._characters + size > limits.CHARACTERS:
            message = (
                f"The document has over {limits.CHARACTERS:,} characters, the limit. Split it."
            )
            raise InputError(Problem(Position(path, 1), message))
        self._characters += size
        for passage in passages:
            if kind == "tex":
                yield from tex(passage, self._macros)
            elif kind == "settings" and purpose is not Purpose.TEXT:
                yield from header(passage, self._macros)
            elif kind or purpose is not Purpose.STATEMENTS:
                yield from markdown(passage, self._macros)
            else:
                yield from directives(passage, self._macros)

    def _take(self, found: Item | Include) -> None:
        if isinstance(found, Include):
            if self.chapter_items is None:
                self._follow(found)
            return
        if isinstance(found, Directive) and found.keyword == "begin":
            self._used.append(set())
        elif isinstance(found, Directive) and found.keyword == "end" and len(self._used) > 1:
            self._used.pop()
        self.items.append(found)

    def _follow(self, include: Include) -> None:
        name, position = include.name, include.position
        reach, here = self._open[-1][1], Path(position.path).parent
        # TeX looks from the main file's folder, and Quarto reads `/` as the top of the project.
        folders = (self._folder, here) if include.suffix else (here, self._folder)
        names = [name + include.suffix]
        if include.purpose is not Purpose.PACKAGE:
            names.append(name)
        candidates = [folder / file for folder in folders for file in names]
        candidates += [reach / file.lstrip("/") for file in names]
        path = next((os.path.normpath(path) for path in candidates if is_file(path)), None)
        if path is None:
            self._missing(include, here)
        elif not (real(path).is_relative_to(reach) or real(path) in self._named):
            if include.purpose is not Purpose.PACKAGE or include.suffix:
                message = (
                    f"`{name}` lies outside the project's folder, and was not read. Name it with "
                    "`--use`, or put an `olsproof.toml` in a folder that holds both files."
                )
                self.items.append(Problem(position, message))
        elif include.purpose is Purpose.STATEMENTS:
            self._use(path, position)
        elif include.purpose is Purpose.TEXT or real(path) not in self.files:
            self._file(path, include.purpose, position)

    def _missing(self, include: Include, folder: Path) -> None:
        name, position = include.name, include.position
        if include.purpose is Purpose.TEXT and Path(name).stem not in _DISTRIBUTED:
            message = (
                f"The included file `{name}` does not exist. Correct the path, or make the file."
            )
            self.items.append(Problem(position, message))
        elif include.purpose is Purpose.STATEMENTS and (path := library.path_of(name)):
            self._use(str(path), position)
        elif include.purpose is Purpose.STATEMENTS:
            empty = "`use` needs the name of a model or a file, as in `use linear-model`."
            self.items.append(Problem(position, unknown(name, folder) if name else empty))

    def _use(self, path: str, wanted_at: Position) -> None:
        """Once is enough while its statements are in force."""
        file = real(path)
        if any(file == other for other, _ in self._open) or not self._is_used(file):
            self._used[-1].add(file)
            self._file(path, Purpose.STATEMENTS, wanted_at)

    def _is_used(self, file: Path) -> bool:
        return any(file in used for used in self._used)
