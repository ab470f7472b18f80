"""The well-shaped relations that lie an edit or two from a wrong one, likeliest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from olsproof.explain.places import Path, Place, Stock, is_symbol, is_zero, places, put, with_sides
from olsproof.explain.remainders import with_remainder
from olsproof.explain.slips import SLIPS, Slip
from olsproof.language import algebra as al
from olsproof.language.indexed import Entry, Mean
from olsproof.language.nodes import Node, Number
from olsproof.language.probability import Moment
from olsproof.language.relations import LOEWNER, ORDERS, Relation, Sign

LEFT, RIGHT = 0, 1
MAX_PLACES = 120
MAX_PAIRS = 24  # for each kind of slip
MAX_HALF_MENDED = 6

_OTHER_SIGNS = {
    Sign.LT: (Sign.LE, Sign.GT, Sign.GE),
    Sign.GT: (Sign.GE, Sign.LT, Sign.LE),
    Sign.LE: (Sign.GE,),
    Sign.GE: (Sign.LE,),
    Sign.PREC: (Sign.PRECEQ, Sign.SUCC, Sign.SUCCEQ),
    Sign.SUCC: (Sign.SUCCEQ, Sign.PREC, Sign.PRECEQ),
    Sign.PRECEQ: (Sign.SUCCEQ,),
    Sign.SUCCEQ: (Sign.PRECEQ,),
}


class Variant(NamedTuple):
    relation: Relation
    side: int | None  # the one that changed; None if the sign did
    description: str


def variants(goal: Relation, stock: Stock, sides: Sequence[int]) -> Iterator[Variant]:
    """Each comes once, and none holds for a trivial reason."""
    seen = {goal}
    for variant in _all_variants(goal, stock, sides):
        if variant.relation not in seen and not variant.relation.fault:
            seen.add(variant.relation)
            yield variant


def _all_variants(goal: Relation, stock: Stock, sides: Sequence[int]) -> Iterator[Variant]:
    yield from _resigned(goal, _OTHER_SIGNS.get(goal.sign, ()))
    half_mended = []
    for side in sides:
        for variant in _edited(goal, stock, side):
            yield variant
            if goal.fault and variant.relation.fault:
                half_mended.append(variant)
        yield from _exchanged(goal, side)
    half_mended.sort(key=lambda variant: not _mends_one_fault(goal, variant.relation))
    for first in half_mended[:MAX_HALF_MENDED]:
        for second in _edited(first.relation, stock, first.side or LEFT):
            both = dict.fromkeys([first.description, second.description])
            yield second._replace(description=", and ".join(both))
    if not goal.fault:
        yield from _edited_twice(goal, stock, sides[0])


def last_resorts(goal: Relation, assumptions: tuple[Relation, ...]) -> Iterator[Variant]:
    """For an equation that no slip explains."""
    if (completed := with_remainder(goal, assumptions)) is not None:
        yield Variant(completed, RIGHT, "a missing term")
    if goal.sign is Sign.EQ and not goal.fault:
        scalar = goal.lhs.shape.is_scalar
        yield from _resigned(goal, (Sign.LE, Sign.GE) if scalar else (Sign.PRECEQ, Sign.SUCCEQ))


def _resigned(goal: Relation, signs: Sequence[Sign]) -> Iterator[Variant]:
    return (Variant(Relation(sign, *goal.args), None, "the relation") for sign in signs)


def _mends_one_fault(goal: Relation, edited: Relation) -> bool:
    """Whether the fault that is left is another one, which the step had already."""
    if not goal.fault or not edited.fault or edited.fault.node is goal.fault.node:
        return False
    return edited.fault.node in goal.walk()


def _suspects(goal: Relation, side: int) -> list[Place]:
    found = list(islice(places(goal.args[side], goal.indices), MAX_PLACES))
    if goal.sign in ORDERS and not goal.fault:
        # Almost any quantity meets a loose bound, so the quantities that are compared stay.
        operands = [(*p.path, 0) for p in found if isinstance(p.node, Moment)]
        return [p for p in found if not any(p.path[: len(o)] == o for o in operands)]
    if not goal.fault or goal.fault.node is goal:
        return found
    # A fault of shape lies in the part that has it, or in how that part is bracketed.
    spots = [place.path for place in found if place.node is goal.fault.node]
    return [place for place in found if any(_nested(place.path, spot) for spot in spots)]


def _nested(first: Path, second: Path) -> bool:
    return first[: len(second)] == second[: len(first)]


def _undone(slip: Slip, place: Place, stock: Stock) -> Iterator[Node]:
    old = place.node
    for new in slip.undo(place, stock):
        if new is not old and not new.fault and (stock.misshapen or new.shape == old.shape):
            yield new


def _edited(goal: Relation, stock: Stock, side: int) -> Iterator[Variant]:
    """One edit, at one place or at every place where the same thing is written."""
    suspects = _suspects(goal, side)
    twins: dict[Node, list[Path]] = {}
    for place in suspects:
        twins.setdefault(place.node, []).append(place.path)
    for slip in SLIPS:
        for place in suspects:
            paths = twins[place.node]
            for new in _undone(slip, place, stock):
                yield _variant(goal, side, [(place.path, new)], slip.description)
                if len(paths) > 1 and paths[0] == place.path:
                    everywhere = [(path, new) for path in paths]
                    yield _variant(goal, side, everywhere, f"{slip.description}, throughout")


def _exchanged(goal: Relation, side: int) -> Iterator[Variant]:
    """Two names, each written for the other."""
    names = [
        p for p in _suspects(goal, side) if is_symbol(p.node) or isinstance(p.node, Entry | Mean)
    ]
    pairs = combinations(dict.fromkeys(place.node for place in names), 2)
    for first, second in islice((p for p in pairs if p[0].shape == p[1].shape), MAX_PAIRS):
        other = {first: second, second: first}
        edits = [(place.path, other[place.node]) for place in names if place.node in other]
        yield _variant(goal, side, edits, "two symbols exchanged")


def _edited_twice(goal: Relation, stock: Stock, side: int) -> Iterator[Variant]:
    suspects = _suspects(goal, side)
    for slip in SLIPS:
        if slip.repeats:
            edits = [(p.path, new) for p in suspects for new in _undone(slip, p, stock)]
            pairs = (pair for pair in combinations(edits, 2) if not _nested(pair[0][0], pair[1][0]))
            for pair in islice(pairs, MAX_PAIRS):
                yield _variant(goal, side, pair, f"{slip.description}, twice")


def _variant(
    goal: Relation, side: int, edits: Sequence[tuple[Path, Node]], description: str
) -> Variant:
    args = [goal.lhs, goal.rhs]
    for path, new in reversed(edits):  # an edit may move what stands to its right
        args[side] = put(args[side], path, new)
    return Variant(with_sides(goal, *args), side, description)


def is_trivial(edited: Relation, goal: Relation) -> bool:
    """Whether the edit copied one side to the other, or emptied a part of its meaning."""
    if _unordered(edited.lhs) == _unordered(edited.rhs):
        return True
    if edited.sign is Sign.PERP and goal.random and not (edited.lhs.random and edited.rhs.random):
        return True
    if edited.sign is goal.sign and goal.sign in (*ORDERS, *LOEWNER) and _by_signs(edited, goal):
        return True
    return _idle_parts(edited) > _idle_parts(goal)


def _by_signs(edited: Relation, goal: Relation) -> bool:
    """Whether an inequality was won by negating its smaller side, or by squaring against 0."""
    (greater, smaller), (was_greater, was_smaller) = edited.greater_first, goal.greater_first
    squared = isinstance(greater, al.Power | al.Abs) and greater.args[0] is was_greater
    return smaller is al.Negative(was_smaller) or (squared and not smaller.variables)


def _unordered(node: Node) -> object:
    """The same for formulas that differ only in the order of terms or of scalar factors."""
    if isinstance(node, al.Plus):
        return al.Plus, len(node.args), frozenset(map(_unordered, node.args))
    if isinstance(node, al.Times):
        scalars = frozenset(_unordered(arg) for arg in node.args if arg.shape.is_scalar)
        others = tuple(_unordered(arg) for arg in node.args if not arg.shape.is_scalar)
        return al.Times, len(node.args), scalars, others
    if isinstance(node, al.Power) and node.exponent is Number(2):
        return _unordered(al.Times(node.base, node.base))
    if isinstance(node, al.Named) or not node.args:
        return node
    return type(node), node.data, tuple(map(_unordered, node.args))


def _idle_parts(relation: Relation) -> int:
    return sum(_is_idle(place.node) for side in relation.args[:2] for place in places(side))


def _is_idle(node: Node) -> bool:
    match node:
        case al.Plus():
            cancels = (isinstance(t, al.Negative) and t.operand in node.args for t in node.args)
            return any(cancels) or any(map(is_zero, node.args))
        case al.Quotient():
            return node.numerator is node.divisor or is_zero(node.numerator)
        case al.Times():
            return any(map(is_zero, node.args))
        case al.Transpose():
            return isinstance(node.operand, al.Transpose)
        case Moment():
            return not all(operand.random for operand in node.operands)
    return False
