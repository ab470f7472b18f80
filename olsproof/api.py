"""The Python interface: load, check, show and export derivations."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal

from olsproof.checker import check_derivation
from olsproof.explanations import Explanation
from olsproof.language.derivation import Derivation, InputError
from olsproof.read import library
from olsproof.read.derivations import derive
from olsproof.read.documents import documents_in, read_source
from olsproof.verdicts import FAULTS, FileReport, Report

Name = str | os.PathLike[str]  # of a built-in derivation, a file or a folder
Use = Name | Iterable[Name]


def read(name_or_path: Name, use: Use = (), text: str | None = None) -> Derivation:
    """Like `load`, but a file that cannot be read gives a derivation that holds the error."""
    names = [use] if isinstance(use, str | os.PathLike) else use
    return derive(read_source(name_or_path, use=names, text=text))


def load(name_or_path: Name, use: Use = (), *, text: str | None = None) -> Derivation:
    """Read a built-in derivation or a file, with the models and files in `use` in force.

    `text` stands in for the file's content. Raises `InputError` if nothing can be read.
    """
    derivation = read(name_or_path, use, text)
    if derivation.errors and not derivation.blocks:
        raise InputError(derivation.errors[0])
    return derivation


def check_file(
    derivation: Derivation, *, advise: bool = True, on_step: Callable[..., None] | None = None
) -> FileReport:
    """Judge each step and, with `advise`, look for repairs of the wrong ones."""
    report = check_derivation(derivation, on_step=on_step)
    return advised(report) if advise else report


def advised(report: FileReport) -> FileReport:
    """With repairs and hints. What finds them is imported only if a step is wrong."""
    if any(result.verdict in FAULTS for result in report.results):
        from olsproof.explain import advice

        return advice.advise(report)
    return report


def why(source: Name | Derivation, line: int | None = None, *, use: Use = ()) -> Explanation:
    """The rules, theorems and assumptions that each result needs, or the steps on one line."""
    from olsproof.explain.grounds import explanation

    return explanation(source if isinstance(source, Derivation) else load(source, use), line)


def check(*sources: Name | Derivation, use: Use = (), advise: bool = True) -> Report:
    """Check built-in derivations, files, folders or `Derivation`s; by default, the library.

    A file that cannot be read is an error in the report, so that it hides no other's results.
    """
    use = use if isinstance(use, str | os.PathLike) else tuple(use)
    derivations: list[Derivation] = []
    for source in sources or library.names():
        if isinstance(source, Derivation):
            derivations.append(source)
        else:
            paths = documents_in(Path(source)) if Path(source).is_dir() else [source]
            derivations += [read(path, use) for path in paths]
    return Report(tuple(check_file(derivation, advise=advise) for derivation in derivations))


def show(*sources: Name | Derivation | Report, use: Use = ()) -> None:
    """Print derivations for a person to read, with reasons, conditions and verdicts."""
    from olsproof.report.outline import outline
    from olsproof.report.page import page
    from olsproof.report.terminal import echo, terminal_width

    for file in _checked(sources, use):
        echo(page(outline(file), terminal_width()))


def export(
    *sources: Name | Derivation | Report,
    to: Literal["latex", "html"] = "latex",
    standalone: bool = False,
    part: str | None = None,
    use: Use = (),
) -> str:
    """Derivations with their verdicts, as a LaTeX fragment or document, or as an HTML page.

    `part` is the heading of one section, or the label of one display.
    """
    from olsproof.report.html import html_page
    from olsproof.report.latex import latex_document, latex_fragment
    from olsproof.report.outline import outline

    if to not in ("latex", "html"):
        raise ValueError(f"cannot export to {to!r}; choose 'latex' or 'html'")
    outlines = [outline(file, part) for file in _checked(sources, use)]
    if to == "html":
        return html_page(outlines)
    return latex_document(outlines) if standalone else latex_fragment(outlines)


def as_text(report: Report) -> str:
    """What `olsproof check` prints, without colour. It is also `str(report)`."""
    from click import unstyle

    from olsproof.report.summary import Summary, summary_text
    from olsproof.report.text import file_text

    total = Summary.total(map(Summary.of, report.files))
    return unstyle("".join(map(file_text, report.files)) + summary_text(total))


def as_html(source: Derivation | Report) -> str:
    """What Jupyter shows of a derivation or a report: the steps, typeset, with their verdicts."""
    from olsproof.report.html import html_fragment
    from olsproof.report.outline import outline

    return html_fragment([outline(file) for file in _checked([source], ())])


def _checked(sources: Sequence[Name | Derivation | Report], use: Use) -> list[FileReport]:
    files: list[FileReport] = []
    for source in sources or library.names():
        if isinstance(source, Report):
            files += source.files
        else:
            files.append(
                check_file(source if isinstance(source, Derivation) else load(source, use))
            )
    return files
