"""Derivations in a test suite: one assertion, one test a step, and instances for numerical code."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

from olsproof import api
from olsproof.language.derivation import (
    Derivation,
    Display,
    Heading,
    InputError,
    Position,
    Role,
    Statement,
    Step,
)
from olsproof.report.findings import is_surprise
from olsproof.report.summary import Summary, summary_text
from olsproof.report.text import file_text, step_text
from olsproof.verdicts import UNDECIDED, FileReport

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from olsproof.refute.strategies import Example

ID_LENGTH = 70


def assert_proved(
    *claim: Any, assuming: Sequence[Any] = (), use: api.Use = (), allow: Collection[str] = ()
) -> None:
    """Fail with the message of `olsproof check` unless all is proved, expected or allowed.

    The claim is `lhs, "=", rhs` or a SymPy relation, and so is each of `assuming`; or else it is
    a `Builder`, a `Derivation`, a path or a built-in name.
    """
    __tracebackhide__ = True
    report = api.check(_source(claim, assuming), use=use)
    if report.exit_status(allow):
        total = Summary.total([Summary.of(file, allow) for file in report.files])
        found = "".join(file_text(file, allow) for file in report.files)
        raise AssertionError(click.unstyle(found + summary_text(total, False)))


def _source(claim: Sequence[Any], assuming: Sequence[Any]) -> api.Name | Derivation:
    from olsproof.build import Builder

    match claim:
        case (source,) if isinstance(source, Builder | Derivation | str | os.PathLike):
            if assuming:
                raise ValueError("`assuming` goes with one relation, not with a whole derivation")
            return source.build() if isinstance(source, Builder) else source
    builder = Builder("claim")
    for relation in assuming:
        builder.assume(*(relation if isinstance(relation, tuple) else (relation,)))
    return builder.claim(*claim).build()


def instances(
    source: api.Name | Derivation, line: int | None = None, *, use: api.Use = ()
) -> SearchStrategy[Example]:
    """A Hypothesis strategy of values that satisfy the statements of a derivation.

    They are those in force at its last step, or at the last step up to `line`.
    """
    from olsproof.refute import strategies

    derivation = source if isinstance(source, Derivation) else api.load(source, use)
    if derivation.errors:  # an assumption may be missing
        raise InputError(derivation.errors[0])
    return strategies.instances(derivation, line)


@dataclass
class _Part:
    """A piece of a derivation. It is checked when a test first needs it, in that test's process."""

    derivation: Derivation
    place: int | None = None  # of the display among its blocks

    @cached_property
    def report(self) -> FileReport:
        if self.place is None:
            return FileReport(self.derivation, ())
        *before, display = self.derivation.blocks[: self.place + 1]
        # A repair may use the names that these define.
        statements = [block for block in before if isinstance(block, Statement)]
        return api.check_file(replace(self.derivation, blocks=(*statements, display), errors=()))


@dataclass(frozen=True)
class Case:
    """One test: a step, a display's `expect`, or a statement that could not be read."""

    id: str
    position: Position
    section: str
    step: Step | None
    _part: _Part = field(repr=False)

    @property
    def report(self) -> FileReport:
        """Of this case alone."""
        whole = self._part.report
        results = tuple(result for result in whole.results if result.step is self.step)
        return FileReport(whole.derivation, results, () if self.step else whole.unmet)

    def failure(self, allow: Collection[str] = ()) -> str:
        """What `olsproof check` says of it; nothing if it passes."""
        return click.unstyle(file_text(self.report, allow)).rstrip()

    @property
    def undecided(self) -> bool:
        results = self.report.results
        return any(is_surprise(result) and result.verdict in UNDECIDED for result in results)


def cases(derivation: Derivation) -> list[Case]:
    """The tests of a derivation, in reading order and with distinct ids. None is checked yet."""
    seen: Counter[str] = Counter()
    found = []
    for case in _cases(derivation):
        seen[case.id] += 1
        found.append(replace(case, id=f"{case.id}{seen[case.id]}") if seen[case.id] > 1 else case)
    return found


def _cases(derivation: Derivation) -> Iterator[Case]:
    for error in dict.fromkeys(derivation.errors):
        part = _Part(replace(derivation, blocks=(), errors=(error,)))
        yield Case(_id(error.position, "error"), error.position, "", None, part)
    section = ""
    for place, block in enumerate(derivation.blocks):
        if isinstance(block, Heading):
            section = block.text
        elif isinstance(block, Display):
            part = _Part(derivation, place)
            for step in block.steps:
                if step.role in (Role.CLAIM, Role.ANTECEDENT):
                    name = _id(step.position, click.unstyle(step_text(step)))
                    yield Case(name, step.position, section, step, part)
            if block.expect:
                name = _id(block.position, f"expect {block.expect}")
                yield Case(name, block.position, section, None, part)


def _id(position: Position, text: str) -> str:
    cell = "" if position.cell is None else f"cell-{position.cell}-"
    text = text if len(text) <= ID_LENGTH else text[: ID_LENGTH - 1] + "…"
    return f"{cell}line-{position.line}[{text.replace('::', ':')}]"
