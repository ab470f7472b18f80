"""From a path, a built-in name or a folder to what its documents hold."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from olsproof.language.derivation import InputError, Position, Problem
from olsproof.read import library
from olsproof.read.directives import imported
from olsproof.read.files import (
    DOCUMENTS,
    TEX,
    is_file,
    marked_folder,
    read_text,
    real,
)
from olsproof.read.reader import Reader, unknown
from olsproof.read.source import Item, Source

_INCLUDES = re.compile(
    r"\\(?:input|include|subfile|(?:sub)?import)\b|\{include\}|< *include|child *="
)
_DOCUMENT_CLASS = re.compile(r"^[ \t]*\\documentclass(?!.*\{subfiles\})", re.MULTILINE)
_NAMED_MAIN = re.compile(r"(?i:% *!\s*TEX root) *= *(.*\S)|\\documentclass\[(.*)\]\{subfiles\}")
_NOT_WRITTEN = re.compile(
    r"\..*|_?build|_book|_site|_freeze|_extensions|_minted.*|dist|node_modules|site-packages|r?env"
    r"|venv|__pycache__|.*_files|.*_cache|.*\.(?:knit|utf8)\.md"
)


def read_source(
    path_or_name: str | os.PathLike[str],
    *,
    use: Iterable[str | os.PathLike[str]] = (),
    text: str | None = None,
) -> Source:
    """Read a file or a built-in document. Bad input gives problems.

    `text` stands in for the file's content, and `use` names what is in force before it.
    """
    path = os.fspath(path_or_name)
    if text is None and not is_file(path):
        path = str(library.path_of(path) or path)
    try:
        if text is None and not os.path.lexists(path):
            raise InputError(Problem(Position(path, 1), unknown(path, Path())))
        text = read_text(path) if text is None else text
    except InputError as error:
        return Source(Path(path).stem, path, (error.problem,))
    reader = _read(path, text, [os.fspath(name) for name in use])
    items: list[Item] = reader.items
    if chapter := reader.chapter_items:
        items = [*imported(items[: chapter.start]), *items[chapter]]
    return Source(Path(path).stem, path, tuple(items), tuple(reader.files.values()))


def statements_in(text: str, name: str) -> list[Item]:
    """What `--use` would put in force from a file with this text."""
    reader = Reader(name, {real(name): text})
    reader.read_statements()
    return reader.items


def _read(path: str, text: str, use: list[str]) -> Reader:
    """A LaTeX chapter is read from its main file, for the macros and statements before it."""
    texts = {real(path): text}
    if Path(path).suffix.lower() in TEX and not _DOCUMENT_CLASS.search(text):
        for main in _main_files(Path(path), text):
            reader = Reader(main, texts, chapter=path)
            reader.read(use)
            if reader.chapter_items:
                return reader
    reader = Reader(path, texts)
    reader.read(use)
    return reader


def _main_files(chapter: Path, text: str) -> Iterator[str]:
    """Those that may input the chapter: in its folder, or above it within the project."""
    top = marked_folder(chapter.parent)
    folders = [chapter.parent, chapter.parent / "..", chapter.parent / "../.."]
    folders = [f for f in folders if real(f).is_relative_to(top)] if top else folders[:2]
    candidates = [file for folder in folders for file in sorted(folder.glob("*.tex"))]
    if named := _NAMED_MAIN.search(text):
        stem = Path(named[1] or named[2]).stem
        candidates.sort(key=lambda file: file.stem != stem)
    for file in candidates:
        if is_file(file) and real(file).parent == real(file.parent):
            content = _text_or_nothing(file)
            if _DOCUMENT_CLASS.search(content) and _INCLUDES.search(content):
                yield os.path.normpath(file)


def _text_or_nothing(file: Path) -> str:
    """For a look ahead. A file that can't be read is reported when it is checked."""
    try:
        return read_text(str(file))
    except InputError:
        return ""


def documents_in(folder: str | os.PathLike[str]) -> list[Path]:
    """The documents in and below a folder, less those that another of them includes."""
    found, top = [], real(Path(folder))
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _NOT_WRITTEN.fullmatch(name)]
        for file in (Path(parent, name) for name in names if not _NOT_WRITTEN.fullmatch(name)):
            if (
                file.suffix.lower() in DOCUMENTS
                and is_file(file)
                and real(file).is_relative_to(top)
            ):
                found.append(file)
    documents: dict[Path, Path] = {}
    included: set[Path] = set()
    # Main files tend to lie higher, and once they are read their chapters need not be.
    for file in sorted(found, key=lambda file: (len(file.parts), file)):
        if real(file) not in included:
            documents.setdefault(real(file), file)
            if _INCLUDES.search(text := _text_or_nothing(file)):
                included.update(set(_read(str(file), text, []).parts) - {real(file)})
    return sorted(file for target, file in documents.items() if target not in included)
