"""The results of a derivation: what each chain of steps shows, from its first side to its last."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from olsproof.explain.places import with_sides
from olsproof.explain.variants import LEFT, RIGHT
from olsproof.language.derivation import Derivation, Role, Step
from olsproof.language.latex import latex
from olsproof.language.relations import LOEWNER, ORDERS, Relation, Sign


def leads_to(first: Step, second: Step) -> bool:
    """Whether the right side of one is the left side of the other, written once."""
    if first.relation is None or second.relation is None or not second.continues:
        return False
    if first.sides and second.sides:
        return first.sides[RIGHT] == second.sides[LEFT]
    return first.rhs is second.lhs


def joined(first: Relation, second: Relation) -> Relation | None:
    """From `a = b` and `b < c`, the claim `a < c`. None if the two signs don't combine."""
    signs = dict.fromkeys(sign for sign in (first.sign, second.sign) if sign is not Sign.EQ)
    sign = next(iter(signs), Sign.EQ)
    if len(signs) > 1 or (first.sign is not Sign.EQ and sign not in (*ORDERS, *LOEWNER)):
        return None
    across = Relation(sign, first.lhs, second.rhs, *dict.fromkeys(first.guards + second.guards))
    across = with_sides(across, first.lhs, second.rhs)
    return None if across.fault else across


def chains(derivation: Derivation) -> Iterator[tuple[Step, tuple[Step, ...]]]:
    """Each chain's conclusion, as a step that stands where the chain ends, with the chain."""
    for display in derivation.displays:
        chain: list[Step] = []
        so_far: Relation | None = None
        for step in display.steps:
            if step.relation is None or step.role not in (Role.CLAIM, Role.ANTECEDENT):
                continue
            follows = so_far is not None and leads_to(chain[-1], step)
            longer = joined(so_far, step.relation) if so_far is not None and follows else None
            if so_far is not None and longer is None:
                yield _conclusion(so_far, chain)
                chain = []
            chain.append(step)
            so_far = step.relation if longer is None else longer
        if so_far is not None:
            yield _conclusion(so_far, chain)


def _conclusion(relation: Relation, chain: list[Step]) -> tuple[Step, tuple[Step, ...]]:
    last = chain[-1]
    if len(chain) > 1:
        last = replace(last, relation=relation, latex=latex(relation), sides=None, continues=False)
    return last, tuple(chain)
