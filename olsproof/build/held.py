"""SymPy objects under operators that evaluate nothing."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import sympy
from sympy.stats.rv import is_random

from olsproof.language.algebra import Named
from olsproof.language.indexed import Entry, Table
from olsproof.language.nodes import Node
from olsproof.language.operations import OPERATIONS
from olsproof.language.operators import Unevaluated


class BuildError(ValueError):
    """An object has no meaning in a derivation, or might have another than it has in SymPy."""


class Held(Unevaluated):
    """`operation` waits for its operands to become nodes, which takes a derivation's names."""

    _op_priority = 200.0
    _iterable = False
    __iter__ = None  # else Python would iterate by subscripts, for ever

    operation: str | Callable[..., Node]

    def __new__(cls, operation: str | Callable[..., Node], *operands: Any) -> Self:
        held: Self = sympy.Expr.__new__(cls, *map(as_basic, operands))
        held.operation = operation
        return held

    @classmethod
    def _apply(cls, operation: str, *operands: Any) -> Held:
        return cls(operation, *operands)

    def node(self, *operands: Node) -> Node:
        operation = self.operation
        return (OPERATIONS[operation] if isinstance(operation, str) else operation)(*operands)

    def __getitem__(self, key: Any) -> Held:
        inner = self.args[0] if self.operation is _same else None
        if isinstance(inner, Named) and isinstance(inner.body, Table):
            return Held(Entry, inner, *(key if isinstance(key, tuple) else (key,)))
        if isinstance(inner, sympy.IndexedBase | sympy.MatrixExpr):
            return Held(_same, inner[key])
        raise BuildError(f"write an entry of `{self}` with `entry`, which counts from 1")

    def __lt__(self, other: Any) -> Any:
        return sympy.Lt(self, other, evaluate=False)

    def __le__(self, other: Any) -> Any:
        return sympy.Le(self, other, evaluate=False)

    def __gt__(self, other: Any) -> Any:
        return sympy.Gt(self, other, evaluate=False)

    def __ge__(self, other: Any) -> Any:
        return sympy.Ge(self, other, evaluate=False)

    @property
    def func(self) -> Callable[..., Held]:
        return partial(Held, self.operation)

    def _hashable_content(self) -> tuple[Any, ...]:
        return (repr(self.operation), *self.args)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return Held, (self.operation, *self.args)

    def _latex(self, printer: object = None) -> str:
        from olsproof.build.translation import Translator

        return str(Translator().formulas(self)[0])

    def _sympystr(self, printer: Any) -> str:
        operands = [printer._print(operand) for operand in self.args]
        if isinstance(self.operation, str) and len(operands) == 2:
            return f"({f' {self.operation} '.join(operands)})"
        name = getattr(self.operation, "__name__", self.operation)
        return operands[0] if self.operation is _same else f"{name}({', '.join(operands)})"


def _same(node: Node) -> Node:
    return node


def as_basic(value: Any) -> Any:
    """Strings are refused, as SymPy would run them as code."""
    try:
        return sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise BuildError(f"{value!r} is neither a number nor a SymPy object") from None


def hold(*objects: Any) -> Any:
    """Each object, such that `hold(a) / a` keeps its divisor and `hold(A) * A.inv()` its factors.

    Several objects give a tuple.
    """
    held = tuple(item if isinstance(item, Held) else Held(_same, item) for item in objects)
    return held[0] if len(held) == 1 else held


# SymPy drops `Expectation` around what it takes to be fixed, and it cannot see into these.
is_random.register(Unevaluated, lambda _: True)
