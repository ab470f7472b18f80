"""The totals of a check. They hold no nodes, so they travel cheaply between processes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from olsproof.language.derivation import Position
from olsproof.language.latex import latex
from olsproof.read import library
from olsproof.report.findings import place
from olsproof.report.messages import counted, plain
from olsproof.report.terminal import cells, padded, paint, terminal_width, wrapped
from olsproof.verdicts import NO_CLAIM, FileReport, Report, Verdict

_CONDITIONS, _FILES = 3, 30  # how many are listed, unless all are asked for
_MARKS = {0: ("✓", "proved"), 1: ("✗", "error"), 2: ("✗", "error"), 3: ("?", "tested")}


@dataclass
class Summary:
    files: int = 0
    verdicts: Counter[Verdict] = field(default_factory=Counter)  # without the expected ones
    expected: int = 0
    errors: int = 0
    unmet: int = 0
    inline_formulas: int = 0
    on_premises: int = 0
    undeclared: int = 0  # steps
    conditions: list[tuple[str, str]] = field(default_factory=list)  # of proved steps, by place
    definitions: list[tuple[str, str]] = field(default_factory=list)  # implicit: place and LaTeX
    rows: list[tuple[int, str, str]] = field(default_factory=list)  # status, file and its counts
    statuses: set[int] = field(default_factory=set)  # of the files that have something to say

    @classmethod
    def of(cls, file: FileReport, allow: Collection[str] = ()) -> Summary:
        derivation = file.derivation
        proved = [result for result in file.results if result.verdict is Verdict.PROVED]
        summary = cls(
            files=1,
            verdicts=Counter(result.verdict for result in file.results if not result.expected),
            expected=sum(result.expected for result in file.results),
            errors=len(set(derivation.errors)),
            unmet=len(file.unmet),
            inline_formulas=derivation.inline_formulas,
            undeclared=sum(bool(s.problem and s.problem.undeclared) for s in derivation.steps),
            on_premises=sum(bool(r.step.premises or r.step.antecedents) for r in proved),
            conditions=[(_short(r.step.position), text) for r in proved for text in r.conditions],
            definitions=[
                (_short(s.position), latex(s.relations[0].lhs) if s.relations else s.latex)
                for s in derivation.statements
                if s.implicit
            ],
        )
        if summary.claims or summary.errors or summary.unmet:
            status = Report((file,)).exit_status(allow)
            summary.statuses.add(status)
            built_in = library.path_of(derivation.name) == Path(derivation.path)
            name = derivation.name if built_in else derivation.path
            summary.rows.append((status, name, summary.painted_counts()))
        return summary

    @classmethod
    def total(cls, parts: Iterable[Summary]) -> Summary:
        total = cls()
        for part in parts:
            for name, value in vars(part).items():
                sum_so_far = getattr(total, name)
                setattr(
                    total, name, sum_so_far | value if name == "statuses" else sum_so_far + value
                )
        return total

    @property
    def claims(self) -> int:
        return self.expected + sum(n for kind, n in self.verdicts.items() if kind not in NO_CLAIM)

    def exit_status(self, allow: Collection[str] = ()) -> int:
        without_claims = 0 if "empty" in allow else 3
        return next((status for status in (2, 1, 3, 0) if status in self.statuses), without_claims)

    def counts(self) -> list[tuple[str, str]]:
        """Each count in words, with the verdict that it is of."""
        claimed = [kind for kind in Verdict if kind not in NO_CLAIM and self.verdicts[kind]]
        counts = [(f"{self.verdicts[kind]} {kind}", kind.value) for kind in claimed]
        others = [
            (self.expected, f"{counted(self.expected, 'mistake')} shown on purpose", ""),
            (self.unmet, counted(self.unmet, "unmet expectation"), "error"),
            (self.errors, counted(self.errors, "error"), "error"),
        ]
        return counts + [(words, style) for number, words, style in others if number]

    def painted_counts(self) -> str:
        return ", ".join(paint(words, style) for words, style in self.counts())


def _short(position: Position) -> str:
    return place(replace(position, path=Path(position.path).name))


def tally(file: FileReport) -> str:
    """One sentence on a document's verdicts."""
    summary = Summary.of(file)
    counts = ", ".join(words for words, _ in summary.counts())
    return counted(summary.claims, "claim") + f": {counts}" * bool(counts)


def summary_text(summary: Summary, verbose: bool = False) -> str:
    lines = []
    if summary.definitions:
        names = [f"${name}$ ({where})" for where, name in summary.definitions]
        lines.append(f"Read as definitions, not as claims: {'; '.join(names)}.")
    first_places = {text: where for where, text in reversed(summary.conditions)}
    texts = dict.fromkeys(text for _, text in summary.conditions)
    if conditions := [f"{text} ({first_places[text]})" for text in texts]:
        shown = conditions if verbose else conditions[:_CONDITIONS]
        rest = f"; and {len(conditions) - len(shown)} more" * (shown != conditions)
        lines.append(f"Some proofs hold provided that {'; '.join(shown)}{rest}.")
    if summary.on_premises:
        steps = counted(summary.on_premises, "step")
        lines.append(f"Proved from a premise or the left side of an arrow: {steps}.")
    if (len(conditions) > _CONDITIONS or summary.on_premises) and not verbose:
        lines[-1] += " Add -v to see which."
    if summary.undeclared > 1:
        lines.append("`olsproof init FILE` drafts the statements that are missing.")
    if summary.inline_formulas:
        lines.append(
            f"Inline formulas are not claims, and were not checked ({summary.inline_formulas})."
        )
    if not summary.claims and not summary.errors:
        lines.append("Only relations in displayed formulas are claims.")
    total = f"{counted(summary.claims, 'claim')} in {counted(summary.files, 'file')}"
    counts = summary.painted_counts()
    last = paint(total, "bold") + f": {counts}" * bool(counts)
    notes = [
        row for line in lines for row in wrapped(paint(plain(line), "dim"), terminal_width(), 2)
    ]
    return "\n".join([*_table(summary, verbose), *notes, last])


def _table(summary: Summary, verbose: bool) -> list[str]:
    """A line for each file. In a large collection, only for those that need attention."""
    every = verbose or len(summary.rows) <= _FILES
    rows = [row for row in summary.rows if every or row[0]]
    if summary.files < 2 or not rows:
        return []
    width = max(cells(paint(name)) for _, name, _ in rows)
    return [
        *(
            f"{paint(*_MARKS[status])} {padded(paint(name), width)}  {counts}"
            for status, name, counts in rows
        ),
        "",
    ]
