"""Add to each wrong step what would help its author: a repair, hints, and the line to blame."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from olsproof.explain.chains import joined, leads_to
from olsproof.explain.missing import missing_assumption
from olsproof.explain.places import with_sides
from olsproof.explain.remainders import true_value
from olsproof.explain.repairs import granted, holds, mend, provable, repair_of
from olsproof.explain.variants import LEFT, RIGHT
from olsproof.language.algebra import Named
from olsproof.language.derivation import Derivation, Display, Statement, Step
from olsproof.language.nodes import Node, merged
from olsproof.language.relations import Relation
from olsproof.verdicts import FAULTS, FileReport, Result, Verdict

RECENT_NAMES = 60


def advise(report: FileReport) -> FileReport:
    """The same report, with `repair`, `hints` and `echoes` filled in."""
    results = list(report.results)
    wrong = {result.step: k for k, result in enumerate(results) if result.verdict in FAULTS}
    for step, names in _names_in_reach(report.derivation, wrong):
        k = wrong[step]
        if step.relation is not None and results[k].echoes is None:
            before = results[k - 1] if k and leads_to(results[k - 1].step, step) else None
            follows = k + 1 < len(results) and leads_to(step, results[k + 1].step)
            advised = _advised(
                results[k], step.relation, names, before, results[k + 1] if follows else None
            )
            results[k : k + len(advised)] = advised
    return replace(report, results=tuple(results))


def _names_in_reach(
    derivation: Derivation, steps: dict[Step, int]
) -> Iterator[tuple[Step, tuple[Node, ...]]]:
    """Each of the steps, with the names around it that have to do with it, the latest first."""
    defined: dict[str, Named] = {}
    for block in derivation.blocks:
        if isinstance(block, Statement):
            for relation in block.relations:
                name = next((n for n in islice(relation.walk(), 3) if isinstance(n, Named)), None)
                if block.keyword == "define" and name is not None and not name.arguments:
                    defined.pop(name.name, None)
                    defined[name.name] = name
        elif isinstance(block, Display):
            for step in block.steps:
                if step in steps:
                    yield (
                        step,
                        _related(step, tuple(islice(reversed(defined.values()), RECENT_NAMES))),
                    )


def _related(step: Step, names: tuple[Named, ...]) -> tuple[Node, ...]:
    own = step.relation.variables if step.relation is not None else ()
    assumed = merged(assumption.variables for assumption in granted(step)[-RECENT_NAMES:])
    shared = [(sum(v in own for v in name.variables), name) for name in names if not name.fault]
    near = sorted(shared, key=lambda pair: len(pair[1].variables) - pair[0])
    return merged([(name for count, name in near if count), assumed])


def _advised(
    result: Result,
    goal: Relation,
    names: tuple[Node, ...],
    before: Result | None,
    after: Result | None,
) -> list[Result]:
    """The result with advice, and the next one too if the same line breaks it."""
    step = result.step
    echo = after if after and after.verdict in FAULTS else None
    blamed = echo is not None and _skips_a_line(goal, echo.step)
    left_is_sound = blamed or (before is not None and before.verdict is Verdict.PROVED)
    sides = [RIGHT] if left_is_sound else [RIGHT, LEFT]
    if not left_is_sound and after and after.verdict is Verdict.PROVED:
        sides.reverse()
    mended = mend(step, goal, names, sides)
    slipped = mended is not None and mended.relation.rhs is not goal.rhs
    hints = []
    if result.verdict is Verdict.REFUTED and not blamed:
        hints.append(missing_assumption(goal, granted(step), special=not slipped))
    if mended is None or mended.relation.sign is not goal.sign:
        hints.append(true_value(goal, granted(step)))
    result = replace(result, repair=mended and mended.repair, hints=tuple(filter(None, hints)))
    if echo is None or (onward := echo.step.relation) is None:
        return [result]
    if mended and mended.relation.rhs is not goal.rhs:
        mended_too = with_sides(onward, mended.relation.rhs, onward.rhs)
        if holds(echo.step, mended_too):
            repair = repair_of(
                echo.step, onward, LEFT, mended.repair.text, mended.repair.description
            )
            return [result, replace(echo, echoes=step, repair=repair)]
    return [result, replace(echo, echoes=step)] if blamed else [result]


def _skips_a_line(goal: Relation, after: Step) -> bool:
    """Whether the chain would be right without the side that these two steps share."""
    across = None if after.relation is None else joined(goal, after.relation)
    return across is not None and provable(across, granted(after))
