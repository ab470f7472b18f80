"""What must hold for a formula to exist: its divisors, inverses, roots, logarithms and entries."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

from olsproof.language.algebra import (
    Abbreviation,
    Abs,
    Log,
    Named,
    Negative,
    Norm,
    Plus,
    Power,
    Quotient,
    as_rational,
    as_size,
    size_node,
)
from olsproof.language.calculus import At, Derivative, Optimum
from olsproof.language.indexed import Entry, Iterated, Table, fresh_index
from olsproof.language.nodes import Index, Node, Number, Variable, Whole, merged
from olsproof.language.probability import Sampling
from olsproof.language.relations import Relation
from olsproof.language.shapes import Size
from olsproof.language.substitution import substitute


class Need(StrEnum):
    """Of a scalar, and of a square matrix."""

    NONZERO = "nonzero"  # invertible
    NONNEGATIVE = "non-negative"  # positive semidefinite
    POSITIVE = "positive"  # positive definite


@dataclass(frozen=True)
class Condition:
    """`node` meets `need` for all values of the indices in `every` that meet the `guards`.

    Any other index in it is a free index of the formula, and the condition holds only there.
    """

    need: Need
    node: Node
    every: tuple[Index, ...] = ()
    guards: tuple[Relation, ...] = ()


@lru_cache(maxsize=1 << 15)
def conditions(node: Node) -> tuple[Condition, ...]:
    """The conditions of a well-shaped formula and the definitions that it uses, innermost first."""
    return merged([_inherited(node), _own(node)]) if node.args else ()


def assumed_conditions(assumption: Relation) -> tuple[Condition, ...]:
    """An assumption holds for all values of its indices, and so do its conditions."""
    return _for_all(conditions(assumption), assumption.indices, ())


def _inherited(node: Node) -> tuple[Condition, ...]:
    if isinstance(node, Abbreviation) and not isinstance(node, Named):
        return conditions(node.body)
    inner = merged(map(conditions, node.args))
    match node:
        case Iterated():
            return _for_all(inner, node.bound, node.guards)
        case Table():
            return _for_all(inner, node.bound, ())
        case Relation() if node.guards:
            return _for_all(inner, (), node.guards)
        case Optimum():
            # What involves a bound variable limits the search, and is no condition of the step.
            return tuple(c for c in inner if not set(c.node.variables) & set(node.bound))
        case At():
            at_point = (_moved(c, {node.variable: node.value}) for c in conditions(node.body))
            return merged([conditions(node.value), at_point])
        case Derivative():
            return merged([inner, _smoothness(node.body, (node.variable,))])
    return inner


def _own(node: Node) -> list[Condition]:
    match node:
        case Quotient():
            return _unless_literal(Need.NONZERO, node.divisor)
        case Log():
            return _unless_literal(Need.POSITIVE, node.operand)
        case Power():
            need = _need_of_base(node.exponent)
            return _unless_literal(need, node.base) if need else []
        case Sampling():
            return [c for freedom in node.args for c in _unless_literal(Need.POSITIVE, freedom)]
        case Iterated() if not _at_least(node.index.size, 1):
            return [Condition(Need.POSITIVE, size_node(node.index.size))]
        case Entry():
            sides = zip(node.positions, node.base.shape, strict=True)
            return [c for position, size in sides for c in _in_range(position, size)]
    return []


def _need_of_base(exponent: Node) -> Need | None:
    value = as_rational(exponent)
    if value is not None:
        if value.denominator == 1:
            return Need.NONZERO if value < 0 else None
        return Need.POSITIVE if value < 0 else Need.NONNEGATIVE
    size = Size.of(1) if isinstance(exponent, Index) else as_size(exponent)
    if size is None:
        return Need.POSITIVE
    return None if _at_least(size, 0) else Need.NONZERO


def _at_least(size: Size, bound: int) -> bool:
    counts = [count for _, count in size.terms]
    return min(counts, default=0) >= 0 and sum(counts) + size.constant >= bound


def _unless_literal(need: Need, node: Node) -> list[Condition]:
    value = as_rational(node)
    met = value is not None and (value > 0 or (value < 0 and need is Need.NONZERO))
    return [] if met else [Condition(need, node)]


def _in_range(position: Node, size: Size) -> list[Condition]:
    if position is Whole():
        return []
    last = position.size if isinstance(position, Index) else as_size(position)
    found = []
    if last is None or not (isinstance(position, Index) or _at_least(last, 1)):
        found.append(Condition(Need.POSITIVE, position))
    if last is None or not _at_least(size - last, 0):
        found.append(Condition(Need.NONNEGATIVE, Plus(size_node(size), Negative(position))))
    return found


def _smoothness(node: Node, variables: tuple[Variable, ...]) -> tuple[Condition, ...]:
    """Where a formula is differentiable in the variables: no root or modulus of them at 0."""
    seen: dict[Node, tuple[Condition, ...]] = {}

    def moves(part: Node) -> bool:
        return any(variable in part.variables for variable in variables)

    def visit(part: Node) -> tuple[Condition, ...]:
        if part not in seen:
            seen[part] = kinks(part) if moves(part) else ()
        return seen[part]

    def kinks(part: Node) -> tuple[Condition, ...]:
        match part:
            case Abbreviation():
                return visit(part.body)
            case At():
                inner = _smoothness(part.body, (*variables, part.variable))
                at_point = (_moved(c, {part.variable: part.value}) for c in inner)
                return merged([visit(part.value), at_point])
            case Power() if isinstance(part.base, Norm | Abs) and _is_even(part.exponent):
                return visit(part.base.operand)
            case Power() if _need_of_base(part.exponent) is Need.NONNEGATIVE:
                return (*visit(part.base), Condition(Need.POSITIVE, part.base))
            case Norm() | Abs():
                return (*visit(part.operand), Condition(Need.NONZERO, part))
            case Iterated():
                return _for_all(visit(part.body), part.bound, part.guards)
            case Table():
                return _for_all(visit(part.body), part.bound, ())
        return merged(map(visit, part.args))

    return visit(node)


def _is_even(exponent: Node) -> bool:
    return isinstance(exponent, Number) and exponent.value % 2 == 0


def _for_all(
    found: tuple[Condition, ...], indices: tuple[Index, ...], guards: tuple[Relation, ...]
) -> tuple[Condition, ...]:
    closed = []
    for condition in found:
        if any(
            index in condition.every for index in merged([indices, *(g.indices for g in guards)])
        ):
            condition = _apart(condition, *indices, *guards)
        limits = merged([condition.guards, guards])
        used = merged(node.indices for node in (condition.node, *limits))
        every = merged([condition.every, (index for index in indices if index in used)])
        closed.append(replace(condition, every=every, guards=limits))
    return tuple(closed)


def _apart(condition: Condition, *avoiding: Node) -> Condition:
    """The same condition, with its own indices named apart from those free in the nodes."""
    renamed: dict[Node, Node] = {}
    every: list[Index] = []
    for index in condition.every:
        every.append(fresh_index(index, condition.node, *condition.guards, *avoiding, *every))
        renamed[index] = every[-1]
    return replace(_substituted(condition, renamed), every=tuple(every))


def _moved(condition: Condition, values: dict[Node, Node]) -> Condition:
    if any(index in value.indices for index in condition.every for value in values.values()):
        condition = _apart(condition, *values.values())
    return _substituted(condition, values)


def _substituted(condition: Condition, values: dict[Node, Node]) -> Condition:
    guards = [substitute(guard, values) for guard in condition.guards]
    return replace(
        condition,
        node=substitute(condition.node, values),
        guards=tuple(guard for guard in guards if isinstance(guard, Relation)),
    )
