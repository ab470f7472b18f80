"""The results of a check, as frozen objects."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from olsproof.language.derivation import Derivation, Display, Side, Step

# Rows of exact entries. An irrational entry is a string with its leading digits.
Value = tuple[tuple[Fraction | str, ...], ...]


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    INVALID = "invalid"
    TESTED = "tested"
    UNCHECKED = "unchecked"
    GIVEN = "given"
    SKIPPED = "skipped"


FAULTS = (Verdict.REFUTED, Verdict.INVALID)
UNDECIDED = (Verdict.TESTED, Verdict.UNCHECKED)
NO_CLAIM = (Verdict.GIVEN, Verdict.SKIPPED)
BY_COUNTEREXAMPLE = "there is a counterexample"  # a reason that goes unsaid where one is shown


@dataclass(frozen=True)
class Binding:
    name: str  # LaTeX
    value: Value


@dataclass(frozen=True)
class Outcome:
    probability: Fraction
    values: tuple[Binding, ...]


@dataclass(frozen=True)
class Counterexample:
    """Values that satisfy the statements and make a step false."""

    values: tuple[Binding, ...]  # sizes, free indices and fixed quantities
    distributions: tuple[tuple[Outcome, ...], ...] = ()  # finite, independent of one another
    laws: tuple[str, ...] = ()  # messages on other random quantities, such as normal ones
    realisation: tuple[Binding, ...] = ()  # where the sides are random: values at which they differ
    compared: tuple[Binding, ...] = ()  # the two sides, or the moments that differ
    note: str = ""  # a message, where the comparison does not speak for itself


@dataclass(frozen=True)
class Repair:
    """A small change that makes a step provable."""

    latex: str  # the whole corrected step, in the author's notation
    side: Side  # the side that changes
    text: str  # its new text
    changed: tuple[int, int]  # the part of `latex` that is new; empty where something was dropped
    description: str  # a message


@dataclass(frozen=True)
class Result:
    step: Step
    verdict: Verdict
    reason: str  # a message
    conditions: tuple[str, ...] = ()  # messages: what must exist, beyond what the statements grant
    counterexample: Counterexample | None = None
    rules: tuple[str, ...] = ()  # the names of the rules that the proof used
    theorems: tuple[str, ...] = ()  # the names of the theorems that it trusts
    expected: bool = False  # the verdict that its display's `expect` asks for
    repair: Repair | None = None
    hints: tuple[str, ...] = ()  # messages: a missing assumption, what a side really equals
    echoes: Step | None = None  # the step before, if one bad line breaks both

    @property
    def suggestion(self) -> str | None:
        return self.repair.latex if self.repair else None


@dataclass(frozen=True)
class FileReport:
    derivation: Derivation
    results: tuple[Result, ...]  # one for each step, in order
    unmet: tuple[Display, ...] = ()  # those whose `expect` no step meets


@dataclass(frozen=True)
class Report:
    files: tuple[FileReport, ...]

    @property
    def results(self) -> tuple[Result, ...]:
        return tuple(result for file in self.files for result in file.results)

    @property
    def counts(self) -> Counter[Verdict]:
        return Counter(result.verdict for result in self.results)

    def exit_status(self, allow: Collection[str] = ()) -> int:
        """0: all is proved. 1: a step is wrong. 2: bad input. 3: undecided, or no claims."""
        claims = [result for result in self.results if result.verdict not in NO_CLAIM]
        surprises = {result.verdict for result in claims if not result.expected}
        if any(file.derivation.errors for file in self.files):
            return 2
        if surprises & set(FAULTS) or any(file.unmet for file in self.files):
            return 1
        return 3 if not claims or (surprises & set(UNDECIDED)) - set(allow) else 0

    @property
    def ok(self) -> bool:
        return self.exit_status() == 0

    def __repr__(self) -> str:
        counts = "".join(f", {number} {verdict}" for verdict, number in self.counts.items())
        return f"<Report: exit status {self.exit_status()}{counts}>"

    def __str__(self) -> str:
        from olsproof.api import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from olsproof.api import as_html

        return as_html(self)
