"""A checked derivation as a reader meets it. The terminal, LaTeX and HTML all write this."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from os.path import relpath
from pathlib import Path

from olsproof.language.derivation import (
    Derivation,
    Display,
    Heading,
    Position,
    Prose,
    Role,
    Statement,
    Step,
)
from olsproof.language.latex import halves, latex
from olsproof.language.nodes import merged
from olsproof.language.relations import Relation
from olsproof.read import library
from olsproof.report.findings import place, unmet_problem
from olsproof.report.maths.atoms import MalformedError, parse
from olsproof.report.parts import defined_name, display_labels, letters, nodes_of, part_of, slug
from olsproof.report.wording import Remark, abbreviations_in, formulas, listed, provisos
from olsproof.verdicts import NO_CLAIM, FileReport, Result, Verdict

SIGNATURE = "Written by olsproof export"
LEGEND = "proved for all sizes, from the statements above it"

_LEADS = {"let": "Fixed", "random": "Random", "assume": "Assume", "define": "Define"}
_GIVEN = {"let": "declared", "random": "declared", "assume": "assumed", "define": "defined"}


@dataclass(frozen=True)
class Line:
    """One step. `left` is empty where the step goes on from the line above, or was not read."""

    result: Result
    left: str
    right: str  # from the sign on
    word: str  # the verdict, or in what way the step is given

    @property
    def in_doubt(self) -> bool:
        """Whether it claims something that is not proved."""
        return self.result.verdict not in (Verdict.PROVED, *NO_CLAIM)


@dataclass(frozen=True)
class Chain:
    label: str
    lines: tuple[Line, ...]
    remarks: tuple[Remark, ...]  # the conditions and notes of all its lines, once each


@dataclass(frozen=True)
class Setting:
    """Statements that the document keeps in comments."""

    remarks: tuple[Remark, ...]


@dataclass(frozen=True)
class Alert:
    message: str


Item = Heading | Prose | Setting | Chain | Alert


@dataclass(frozen=True)
class Outline:
    key: str  # starts its labels, and differs between documents and between their parts
    items: tuple[Item, ...]  # headings count from level 1
    report: FileReport


def outline(file: FileReport, part: str | None = None) -> Outline:
    """All of a derivation, or the section or display that `part` names."""
    derivation, labels = file.derivation, display_labels(file.derivation)
    key = _key(derivation)
    if part is not None:
        file, key = part_of(file, part), f"{key}/{slug(part)}"
        labels = {d: label.removeprefix(f"{slug(part)}:") for d, label in labels.items()}
    items = list(_items(file, labels))
    if [type(item) for item in items[:2]] == [Setting, Heading]:
        items[:2] = items[1], items[0]  # a model is in force before the title, but reads after it
    errors = [Alert(f"`{place(e.position)}`: {e.message}") for e in derivation.errors]
    return Outline(key, (*errors, *items), file)


def _key(derivation: Derivation) -> str:
    """A built-in name, or the file's path in letters that are safe in a label."""
    name, path = derivation.name, Path(derivation.path)
    if path.is_file() and path != library.path_of(name):
        name = Path(relpath(path)).as_posix()
    return re.sub(r"[^A-Za-z0-9._/-]", lambda c: "-" if c[0] == " " else f"+{ord(c[0]):x}", name)


def distinct_keys(outlines: Sequence[Outline]) -> list[str]:
    keys = [each.key for each in outlines]
    return [key + f"+{keys[:at].count(key)}" * (key in keys[:at]) for at, key in enumerate(keys)]


def _items(file: FileReport, labels: dict[Display, str]) -> Iterator[Item]:
    derivation = file.derivation
    results = {result.step: result for result in file.results}
    keywords = {s.position: s.keyword for s in derivation.statements if s.displayed}
    top = min((b.level for b in derivation.blocks if isinstance(b, Heading)), default=1)
    used = set(map(letters, abbreviations_in(nodes_of(derivation))))
    ending, unmet = _ending_assumptions(derivation), set(file.unmet)
    replaced = _replaced_assumptions(derivation)
    for are_statements, blocks in groupby(derivation.blocks, lambda b: isinstance(b, Statement)):
        if are_statements:
            hidden = [s for s in blocks if isinstance(s, Statement) and _is_news(s, used)]
            yield from [_setting(hidden)] if hidden else []
            continue
        for block in blocks:
            if isinstance(block, Heading):
                yield Heading(block.position, block.level - top + 1, block.text)
            elif isinstance(block, Prose):
                yield block
            elif isinstance(block, Display) and block.steps:
                if block in replaced:
                    yield Setting((Remark("No longer assumed", formulas(replaced[block])),))
                yield _chain(labels[block], [results[step] for step in block.steps], keywords)
                if block in unmet:
                    yield Alert(unmet_problem(block).message)
                if block in ending:
                    yield Setting((Remark("No longer assumed", formulas(ending[block])),))


def _ending_assumptions(derivation: Derivation) -> dict[Display, tuple[Relation, ...]]:
    """For a display, the assumptions that hold in it but not in the next one."""
    read = [(d, step) for d in derivation.displays for step in d.steps if step.relation]
    stated = {relation for statement in derivation.statements for relation in statement.relations}
    ending = {}
    for (display, step), (_, later) in pairwise(read):
        if step.assumptions is not later.assumptions and (
            dropped := _lacking(later, (x for x in step.assumptions if x in stated))
        ):
            ending[display] = dropped
    return ending


def _replaced_assumptions(derivation: Derivation) -> dict[Display, tuple[Relation, ...]]:
    """For a display, those stated since the last one that another has replaced already."""
    replaced, recent = {}, list[Relation]()
    for block in derivation.blocks:
        if isinstance(block, Statement) and block.keyword == "assume":
            recent += block.relations
        elif isinstance(block, Display) and (steps := [x for x in block.steps if x.relation]):
            if dropped := _lacking(steps[-1], recent):
                replaced[block] = dropped
            recent = []
    return replaced


def _lacking(step: Step, relations: Iterable[Relation]) -> tuple[Relation, ...]:
    """An assumption that was read again with another meaning of a name still reads the same."""
    gone = merged([relations], without=step.assumptions)
    shown = set(map(latex, step.assumptions)) if gone else set()
    return tuple(relation for relation in gone if latex(relation) not in shown)


def _is_news(statement: Statement, used: set[str]) -> bool:
    """A model defines many names, and a document uses few of them."""
    name = defined_name(statement)
    return not statement.displayed and (name is None or letters(name) in used)


def _setting(statements: Sequence[Statement]) -> Setting:
    return Setting(
        tuple(
            Remark(_LEADS.get(keyword, keyword), "; ".join(f"${s.latex.strip()}$" for s in group))
            for keyword, group in groupby(statements, lambda statement: statement.keyword)
        )
    )


def _chain(label: str, results: Sequence[Result], keywords: dict[Position, str]) -> Chain:
    lines: list[Line] = []
    for result in results:
        step, word = result.step, result.verdict.value
        if result.verdict is Verdict.GIVEN:
            stated = step.role is Role.STATEMENT
            word = _GIVEN.get(keywords.get(step.position, ""), word) if stated else "premise"
        lines.append(Line(result, *_halves(step, lines[-1].result.step if lines else None), word))
    remarks = merged(provisos(result) for result in results)
    conditions = [message for lead, message in remarks if lead == "provided that"]
    others = [remark for remark in remarks if remark.lead != "provided that"]
    together = [Remark("provided that", listed(conditions))] * bool(conditions)
    return Chain(label, tuple(lines), (*together, *others))


def _halves(step: Step, before: Step | None) -> tuple[str, str]:
    if step.relation is None:
        return "", _as_one_formula(step.latex)
    left, right = halves(step.relation)
    if step.antecedents and (before is None or before.antecedents != step.antecedents):
        return (r"\Leftrightarrow" if step.reversible else r"\Rightarrow") + rf"\quad {left}", right
    # A chain of laws keeps its first left side, which a bare sign would not tell the reader.
    follows = step.continues and before is not None and before.rhs is step.lhs
    return "" if follows else left, right


def _as_one_formula(latex: str) -> str:
    """The rows of a display that was skipped or not read need an environment around them."""
    for candidate in (latex, rf"\begin{{aligned}} {latex} \end{{aligned}}"):
        try:
            parse(candidate)
        except MalformedError:
            continue
        return candidate
    return latex
