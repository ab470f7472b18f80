"""Search for a small change that makes a wrong step provable."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, takewhile
from typing import NamedTuple

from olsproof.checker import check_step, proves
from olsproof.explain.notation import Notation
from olsproof.explain.places import Stock
from olsproof.explain.variants import LEFT, Variant, is_trivial, last_resorts, variants
from olsproof.language.algebra import Plus, Times
from olsproof.language.conditions import conditions
from olsproof.language.derivation import Side, Step
from olsproof.language.latex import latex
from olsproof.language.nodes import Node, Number, Zeros
from olsproof.language.relations import LOEWNER, ORDERS, Relation, Sign
from olsproof.read.formulas.vocabulary import SIMPLE
from olsproof.read.source import Token
from olsproof.read.tokens import tokenize
from olsproof.refute.search import screen, withstands
from olsproof.verdicts import Repair, Verdict

MAX_SCREENS = 500
MAX_PROOFS = 4
_TOKEN = re.compile(r"\\[A-Za-z]+|.", re.DOTALL)


class Mended(NamedTuple):
    repair: Repair
    relation: Relation


def granted(step: Step) -> tuple[Relation, ...]:
    """All that a step may rest on."""
    return (*step.assumptions, *step.premises, *step.antecedents)


def mend(step: Step, goal: Relation, names: Sequence[Node], sides: Sequence[int]) -> Mended | None:
    """The likeliest repair that changes one of `sides`. It may bring in any of the `names`."""
    assumptions = granted(step)
    edits = islice(variants(goal, Stock(goal, names, step), sides), MAX_SCREENS)
    candidates = chain(edits, last_resorts(goal, assumptions))
    screened = (
        variant
        for variant in candidates
        if screen(variant.relation, assumptions) and not is_trivial(variant.relation, goal)
    )
    failures = 0
    for variant in _empty_last(screened, assumptions, len(sides) > 1):
        relation = variant.relation
        # After a failure, the first instance may be too special to tell variants apart.
        if not screen(relation, assumptions, failures > 0 or relation.sign in (*ORDERS, *LOEWNER)):
            continue
        if provable(relation, assumptions) and not _is_vacuous(relation, goal, assumptions):
            for mended in _spellings(step, goal, variant):
                if holds(step, mended.relation) and not is_trivial(mended.relation, goal):
                    return mended
        failures += 1
        if failures == MAX_PROOFS:
            break
    return None


def _is_vacuous(edited: Relation, goal: Relation, assumptions: tuple[Relation, ...]) -> bool:
    """Whether the edit exists only where the step was right, as `P^{-1}` of a projection."""
    if goal.fault or goal.sign is not Sign.EQ or edited.lhs.shape != goal.lhs.shape:
        return False
    if all(condition in conditions(goal) for condition in conditions(edited)):
        return False
    nothing = Times(Number(0), Plus(edited.lhs, edited.rhs))  # but it brings its conditions
    return provable(goal.func(goal.lhs, Plus(goal.rhs, nothing), *goal.guards), assumptions)


def _empty_last(
    found: Iterator[Variant], assumptions: tuple[Relation, ...], has_choice: bool
) -> Iterator[Variant]:
    """Where one side is 0 by mistake, making a factor of the other 0 as well mends nothing."""
    put_off = []
    for variant in found:
        sides = variant.relation.args[:2]
        edited = sides[variant.side or LEFT]
        products = has_choice and all(isinstance(side, Times) for side in sides)
        if products and screen(Relation(Sign.EQ, edited, Zeros(edited.shape)), assumptions):
            put_off.append(variant)
        else:
            yield variant
    yield from put_off


def provable(goal: Relation, assumptions: tuple[Relation, ...]) -> bool:
    """Like `proves`, but quick where the goal is false: no counterexample is shrunk."""
    return screen(goal, assumptions) and withstands(goal, assumptions) and proves(goal, assumptions)


def holds(step: Step, relation: Relation) -> bool:
    """Whether the step would be proved with this relation in place of its own."""
    if not provable(relation, granted(step)):
        return False
    return check_step(replace(step, relation=relation)).verdict is Verdict.PROVED


def _spellings(step: Step, goal: Relation, variant: Variant) -> Iterator[Mended]:
    """Ways to write a variant, the closest to the author's first, each with what it reads as."""
    if variant.side is None:
        if repair := _other_sign(step, goal, variant):
            yield Mended(repair, variant.relation)
        return
    new = latex(variant.relation.args[variant.side])
    if step.sides is None or step.reread is None:
        yield Mended(
            repair_of(step, goal, variant.side, new, variant.description), variant.relation
        )
        return
    printed, written = [latex(side) for side in goal.args[:2]], [side.text for side in step.sides]
    notation = Notation(list(zip(printed, written, strict=True)))
    merged = notation.merged(printed[variant.side], new, written[variant.side])
    for text in dict.fromkeys([merged, notation.spelled(new), new]):
        written[variant.side] = text
        if (relation := step.reread(*written)) is not None:
            yield Mended(repair_of(step, goal, variant.side, text, variant.description), relation)


def _written(step: Step, goal: Relation) -> tuple[Side, Side, str, str]:
    """The two sides, the text between them, and the text after them."""
    at = step.position
    left, right = step.sides or (Side(latex(goal.lhs), at, at), Side(latex(goal.rhs), at, at))
    rest = _one_line(step.latex).removeprefix(_one_line(left.text))
    between, found, after = rest.rpartition(_one_line(right.text))
    if goal.guards:
        between, found, after = rest.partition(_one_line(right.text))
    if not found or rest == _one_line(step.latex):
        guards = r", \quad " + ", ".join(map(latex, goal.guards)) if goal.guards else ""
        between, after = f" {goal.sign.value} ", guards
    return left, right, between, after


def _one_line(text: str) -> str:
    pieces = (" " if t.text == " " else text[t.start : t.end] for t in _distinct(text))
    return "".join(pieces).strip()


def _distinct(text: str) -> Iterator[Token]:
    """Its tokens, but one only for a letter that is read as several."""
    return iter({token.start: token for token in tokenize(text)}.values())


def repair_of(step: Step, goal: Relation, side: int, text: str, description: str) -> Repair:
    """The repair that writes `text` for one side."""
    left, right, between, after = _written(step, goal)
    old = [_one_line(left.text), between, _one_line(right.text), after]
    new = [*old[: 2 * side], _one_line(text), *old[2 * side + 1 :]]
    changed = _changed("".join(old), "".join(new))
    return Repair("".join(new), left if side == LEFT else right, text, changed, description)


def _other_sign(step: Step, goal: Relation, variant: Variant) -> Repair | None:
    left, right, between, after = _written(step, goal)
    signs = (t for t in tokenize(between) if SIMPLE.get(t.text) == ("rel", goal.sign.value))
    if (token := next(signs, None)) is None:
        return None
    old, new = between[token.start : token.end], variant.relation.sign.value
    before = _one_line(left.text) + " "
    end = replace(step.position, column=step.position.column + len(old))
    return Repair(
        f"{before}{new} {_one_line(right.text)}{after}",
        Side(old, step.position, end),
        new + " " * (not between[token.end : token.end + 1].isspace()),
        (len(before), len(before) + len(new)),
        variant.description,
    )


def _changed(old: str, new: str) -> tuple[int, int]:
    """The stretch of `new` that is not in `old`, in whole tokens."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    tail = _shared(before[::-1], after[::-1])
    head = _shared(before[: len(before) - len(tail)], after[: len(after) - len(tail)])
    start, end = len("".join(head)), len(new) - len("".join(tail))
    start = end - len(new[start:end].lstrip())
    return start, start + len(new[start:end].rstrip())


def _shared(first: list[str], second: list[str]) -> list[str]:
    pairs = zip(first, second, strict=False)
    return [piece for piece, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
