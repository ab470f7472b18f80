"""The prover's front: prove a relation, and say which of its conditions are guaranteed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations
from typing import TypeVar, cast

from olsproof.language.algebra import as_size
from olsproof.language.conditions import Condition, assumed_conditions, conditions
from olsproof.language.nodes import Index, Node, merged
from olsproof.language.relations import Relation, Sign
from olsproof.language.substitution import substitute
from olsproof.prove.citations import Citation, Rule, Theorem
from olsproof.prove.features import combined, features
from olsproof.prove.goals import holds
from olsproof.prove.indices.entries import FIXED
from olsproof.prove.indices.positions import literal_values
from olsproof.prove.probability.observation import for_one_observation
from olsproof.prove.relevance import bearing_on
from olsproof.prove.spelling import Spelling
from olsproof.prove.theory import Premises, Theory
from olsproof.prove.work import Crowded, OutOfWork, Stuck

T = TypeVar("T")
Assumed = tuple[Relation, ...]

CAPACITIES = (32, 96, 320)  # atoms; arithmetic costs by the size of the ring, used or not
MOST_THEORIES = 48
MOST_SIZE_FACTS = 12  # up to this many assumptions, all are tried before a proof is given up

_theories: dict[Premises, Theory] = {}


@dataclass(frozen=True)
class Proof:
    rules: tuple[str, ...]
    theorems: tuple[str, ...]


def prove(goal: Relation, assumptions: Assumed) -> Proof | None:
    """A proof for all sizes, wherever the step's conditions hold. Raises `OutOfWork`."""
    attempts = (_prove(goal, chosen) for chosen in _selections(goal, assumptions))
    cited = next((found for found in attempts if found is not None), None)
    if cited is None:
        return None
    rules = tuple(rule.title for rule in Rule if rule in cited or rule is Rule.ALGEBRA)
    return Proof(rules, tuple(theorem.title for theorem in Theorem if theorem in cited))


def _selections(goal: Relation, assumptions: Assumed) -> Iterator[Assumed]:
    """The assumptions to try. Most steps need only the first selection."""
    relevant = bearing_on(goal, assumptions)
    yield relevant
    if len(relevant) < len(assumptions) <= MOST_SIZE_FACTS:
        yield assumptions
    # An equation such as X = U D V' rewrites X in new letters, which can hide a plain proof.
    own = tuple(a for a in relevant if not _brings_in(a, goal))
    if len(own) < len(relevant):
        yield own


def _brings_in(assumption: Relation, goal: Relation) -> bool:
    """Whether it equates fixed quantities, some of which the goal does not have."""
    if assumption.sign is not Sign.EQ or any(v.random for v in assumption.variables):
        return False
    return any(v not in goal.variables and not as_size(v) for v in assumption.variables)


def _prove(goal: Relation, assumptions: Assumed) -> set[Citation] | None:
    cited: set[Citation] = set()
    for case in _cases(goal):
        found = _prove_case(case, assumptions)
        if found is None:
            return None
        cited |= found
    return cited


def _cases(goal: Relation) -> Iterator[Relation]:
    """The goal at each value of its literal indices, with the others fixed."""
    if goal.sign is Sign.IID or not goal.indices:
        yield goal
        return
    for values in literal_values(goal.indices):
        for number, index in enumerate(goal.indices):
            values.setdefault(index, Index(FIXED + index.name, index.size, number))
        yield cast("Relation", substitute(goal, values))


def _prove_case(goal: Relation, assumptions: Assumed) -> set[Citation] | None:
    iid = goal.sign is Sign.IID
    claim = goal if iid else Relation(goal.sign, goal.lhs, goal.rhs)
    written = assumed_conditions(claim) if iid else conditions(claim)
    granted = tuple(c for c in written if not _is_guaranteed(c, assumptions))
    premises = _premises(goal, assumptions, granted)._replace(
        indices=() if iid else goal.indices, guards=() if iid else goal.guards
    )

    def attempt(theory: Theory) -> set[Citation] | None:
        for condition in written:
            theory.existence.allow(condition)
        excluded = any(not g.indices and not theory.positions.indicator(g) for g in premises.guards)
        return theory.cited | theory.standing if excluded or holds(theory, claim) else None

    # The tower rule goes through one conditioning at a time, and may hide a plain moment.
    towers = [premises.conditionings, (), *((level,) for level in premises.conditionings)]
    for conditionings in dict.fromkeys(towers):
        if cited := _within(premises._replace(conditionings=conditionings), attempt):
            return cited
    if iid:
        return None
    if single := for_one_observation(goal, assumptions):
        return _prove_case(*single)
    return _by_cases(goal, assumptions)


def _by_cases(goal: Relation, assumptions: Assumed) -> set[Citation] | None:
    for i, j in combinations(goal.indices, 2):
        apart = Relation(Sign.NE, i, j)
        if i.size == j.size and not any({i, j} == {g.lhs, g.rhs} for g in goal.guards):
            equal = _prove_case(cast("Relation", substitute(goal, {j: i})), assumptions)
            unequal = equal and _prove_case(Relation(goal.sign, *goal.args, apart), assumptions)
            return equal | unequal | {Rule.CASES} if equal and unequal else None
    return None


def _premises(node: Node, assumptions: Assumed, granted: tuple[Condition, ...] = ()) -> Premises:
    found = combined([*map(features, assumptions), features(node)])
    return Premises(assumptions, granted, (), (), found.partitions, found.conditionings)


def _within(premises: Premises, attempt: Callable[[Theory], T | None]) -> T | None:
    """Try in the theory that earlier steps left, and if that fails, in a new one."""
    for capacity in (0, *CAPACITIES):
        earlier = _theories.pop(premises, None)
        if earlier is None and not capacity:
            continue
        try:
            theory = earlier or Theory(premises, capacity)
            theory.work, theory.cited = 0, {Rule.ALGEBRA}
            result = attempt(theory)
        except Crowded:
            continue
        except Stuck:
            result = None
        except (OutOfWork, RecursionError):
            if not capacity:
                continue
            raise OutOfWork from None
        if result is not None and not theory.is_cluttered:
            _theories[premises] = theory
            if len(_theories) > MOST_THEORIES:
                del _theories[next(iter(_theories))]
        if result is not None or capacity:
            return result
    raise OutOfWork


@lru_cache(maxsize=1 << 12)
def _is_guaranteed(condition: Condition, assumptions: Assumed) -> bool:
    try:
        premises = _premises(condition.node, assumptions)
        return bool(_within(premises, lambda theory: theory.existence.is_guaranteed(condition)))
    except OutOfWork:
        return False


def open_conditions(goal: Relation, assumptions: Assumed) -> tuple[Condition, ...]:
    """Those of the step and of its assumptions that the statements don't guarantee."""
    relevant = bearing_on(goal, assumptions)
    plain = tuple(assumption for assumption in relevant if not conditions(assumption))
    assumed = [c for a in relevant for c in assumed_conditions(a) if not _is_guaranteed(c, plain)]
    return merged([assumed, (c for c in conditions(goal) if not _is_guaranteed(c, relevant))])


def normal_form(node: Node, assumptions: Assumed) -> Node | None:
    """A formula in normal form, if that is short. It is a guess until it is proved equal."""
    relevant = bearing_on(node, assumptions)
    if any(condition.node.indices for condition in conditions(node)):
        return None

    def attempt(theory: Theory) -> Node:
        return Spelling(theory).matrix(theory.equations.refresh(theory.normal.matrix(node)))

    try:
        return _within(_premises(node, relevant, conditions(node)), attempt)
    except OutOfWork:
        return None


def start_afresh() -> None:
    """Drop what earlier steps left: it can change which proof is found first."""
    _theories.clear()
    _is_guaranteed.cache_clear()


def impossible_condition(goal: Relation, assumptions: Assumed) -> Condition | None:
    """A divisor that is always zero, or a matrix that is inverted but always singular."""
    relevant, written = bearing_on(goal, assumptions), conditions(goal)
    for number, condition in enumerate(written):
        # A condition at a free index holds there alone, so it can't be granted to another.
        earlier = tuple(c for c in written[:number] if set(c.node.indices) <= set(c.every))
        premises = _premises(goal, relevant, earlier)
        with suppress(OutOfWork):
            if _within(premises, partial(_is_impossible, condition)):
                return condition
    return None


def _is_impossible(condition: Condition, theory: Theory) -> bool:
    return theory.existence.is_impossible(condition)
