"""What the sides of a false equation really come to."""

from __future__ import annotations

from functools import lru_cache

from olsproof.checker import simplified
from olsproof.explain.places import is_zero, places
from olsproof.language.algebra import Negative, Plus
from olsproof.language.latex import latex
from olsproof.language.nodes import Node
from olsproof.language.relations import Relation, Sign

LONGEST_HINT = 200  # characters of LaTeX
LONGEST_TERM = 60


@lru_cache(maxsize=4)
def _value(node: Node, goal: Relation, assumptions: tuple[Relation, ...]) -> Node | None:
    """A formula proved equal to `node`, unless it only repeats the left side."""
    value = simplified(node, assumptions) if goal.sign is Sign.EQ else None
    return None if value is None or latex(goal.lhs) in _parts(value) else value


def _parts(node: Node) -> list[str]:
    return [latex(place.node) for place in places(node)]


def _difference(goal: Relation, assumptions: tuple[Relation, ...]) -> Node | None:
    if goal.fault:
        return None
    gap = goal.lhs if is_zero(goal.rhs) else Plus(goal.lhs, Negative(goal.rhs))
    return _value(gap, goal, assumptions)


def true_value(goal: Relation, assumptions: tuple[Relation, ...]) -> str | None:
    """A message with the left side's value or the difference of the sides, whichever is shorter."""
    values = {
        "the left side equals": _value(goal.lhs, goal, assumptions),
        "left minus right equals": _difference(goal, assumptions),
    }
    texts = [(lead, latex(value)) for lead, value in values.items() if value is not None]
    lead, text = min(texts, key=lambda pair: len(pair[1]), default=("", ""))
    return f"{lead} ${text}$" if 0 < len(text) <= LONGEST_HINT else None


def with_remainder(goal: Relation, assumptions: tuple[Relation, ...]) -> Relation | None:
    """The equation with the one short term that its right side lacks, if that is all."""
    gap = _difference(goal, assumptions)
    if gap is None or len(latex(gap)) > LONGEST_TERM:
        return None
    if any(isinstance(place.node, Plus) for place in places(gap)):
        return None
    terms = goal.rhs.args if isinstance(goal.rhs, Plus) else (goal.rhs,)
    return goal.func(goal.lhs, gap if is_zero(goal.rhs) else Plus(*terms, gap), *goal.guards)
