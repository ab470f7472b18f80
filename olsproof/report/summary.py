"""The totals of a check. They hold no nodes, so they travel cheaply between processes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from olsproof.language.latex import latex
from olsproof.report.findings import place
from olsproof.report.messages import counted, plain
from olsproof.report.terminal import paint
from olsproof.verdicts import NO_CLAIM, FileReport, Report, Verdict

_LISTED = 6  # more than this many of a kind are only counted, unless all are asked for


@dataclass
class Summary:
    files: int = 0
    verdicts: Counter[Verdict] = field(default_factory=Counter)  # without the expected ones
    expected: int = 0
    errors: int = 0
    unmet: int = 0
    inline_formulas: int = 0
    on_premises: int = 0
    conditions: list[str] = field(default_factory=list)  # those of proved steps, as messages
    definitions: list[tuple[str, str]] = field(default_factory=list)  # implicit: place and LaTeX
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
            on_premises=sum(bool(r.step.premises or r.step.antecedents) for r in proved),
            conditions=[condition for result in proved for condition in result.conditions],
            definitions=[
                (place(s.position), latex(s.relations[0].lhs) if s.relations else s.latex)
                for s in derivation.statements
                if s.implicit
            ],
        )
        if summary.claims or summary.errors or summary.unmet:
            summary.statuses.add(Report((file,)).exit_status(allow))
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


def tally(file: FileReport) -> str:
    """One sentence on a document's verdicts."""
    summary = Summary.of(file)
    counts = ", ".join(words for words, _ in summary.counts())
    return counted(summary.claims, "claim") + f": {counts}" * bool(counts)


def summary_text(summary: Summary, verbose: bool = False) -> str:
    lines = []
    if summary.definitions:
        names = [f"${name}$ ({where})" for where, name in summary.definitions]
        lines.append(f"Read as definitions, not as claims: {_listed(names, verbose)}.")
    if conditions := list(dict.fromkeys(summary.conditions)):
        lines.append(f"Some proofs hold provided that {_listed(conditions, verbose)}.")
    if summary.on_premises:
        steps = counted(summary.on_premises, "step")
        lines.append(f"Proved from a premise or the left side of an arrow: {steps}.")
    if (conditions or summary.on_premises) and not verbose:
        lines[-1] += " Add -v to see which."
    if summary.inline_formulas:
        lines.append(
            f"Inline formulas are not claims, and were not checked ({summary.inline_formulas})."
        )
    if not summary.claims and not summary.errors:
        lines.append("Only relations in displayed formulas are claims.")
    total = f"{counted(summary.claims, 'claim')} in {counted(summary.files, 'file')}"
    counts = ", ".join(paint(words, style) for words, style in summary.counts())
    last = paint(total, "bold") + f": {counts}" * bool(counts)
    return "\n".join([*(paint(plain(line), "dim") for line in lines), last])


def _listed(items: Sequence[str], every: bool) -> str:
    if every or len(items) <= _LISTED:
        return "; ".join(items)
    return "; ".join(items[:_LISTED]) + f"; and {len(items) - _LISTED} more"
