"""The ranges of SymPy's indices. Matrices count from 0 there; here everything counts from 1."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.matrices.expressions.matexpr import MatrixElement

from olsproof.build.held import Held
from olsproof.language.indexed import Entry
from olsproof.language.nodes import Index, Node


class Subscripted(NamedTuple):
    base: Any
    subscripts: tuple[Any, ...]
    first: int  # the subscript of the first entry


@dataclass(frozen=True)
class Range:
    """A SymPy index that is `index - 1 + first`."""

    index: Index
    first: int
    whole: bool = True  # no guard narrows it


def subscripted(part: Any) -> Subscripted | None:
    if isinstance(part, MatrixElement):
        return Subscripted(part.parent, part.args[1:], 0)
    if isinstance(part, sympy.Indexed):
        return Subscripted(part.base, part.indices, 1)
    if isinstance(part, Held) and part.operation is Entry:
        return Subscripted(part.args[0], part.args[1:], 1)
    return None


def label(index: Any) -> Any:
    return index.label if isinstance(index, sympy.Idx) else index


def parts(formula: Any, bound: tuple[Any, ...] = ()) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    """Every part, parents first, with the indices that sums around it bind."""
    yield formula, bound
    if isinstance(formula, ExprWithLimits):
        bound += tuple(label(limit[0]) for limit in formula.limits)
    if not isinstance(formula, Node):
        for argument in formula.args:
            yield from parts(argument, bound)
