"""The base of every node, and the leaves of a formula.

Nodes are SymPy expressions that never evaluate: `a / a` keeps its divisor, and `A * B` its order.
They are interned, so equal nodes are identical and cheap as keys. Their hash is their address:
iterate over tuples and dicts of nodes, never over sets, or runs will differ.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar
from weakref import WeakValueDictionary

import sympy
from sympy.printing.pretty.stringpict import prettyForm

from olsproof.language.operators import Unevaluated
from olsproof.language.shapes import SCALAR, Shape, Size

T = TypeVar("T")
_interned: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()


class ShapeError(Exception):
    """Raised by `Node._shape`; the message says what the operation needs."""


class Fault(NamedTuple):
    """The innermost part of a formula that has no meaning for general sizes."""

    node: Node
    rule: str


def merged(groups: Iterable[Iterable[T]], without: Iterable[T] = ()) -> tuple[T, ...]:
    """The members of all groups, once each, in order of first appearance."""
    members = {member: None for group in groups for member in group}
    for member in without:
        members.pop(member, None)
    return tuple(members)


class Node(Unevaluated):
    """A scalar, vector or matrix. An ill-shaped node can be built and printed; it has a `fault`."""

    args: tuple[Node, ...]
    data: tuple[Any, ...]  # what tells nodes of one class apart, besides their arguments
    shape: Shape
    fault: Fault | None
    indices: tuple[Index, ...]  # free ones
    variables: tuple[Variable, ...]  # free ones, sizes included, through definitions too
    sources: tuple[Variable, ...]  # the random variables that the value moves with

    def __new__(cls, *args: Node) -> Self:
        return cls._make((), *args)

    @classmethod
    def _make(cls, data: tuple[Any, ...], *args: Node) -> Self:
        key = (cls, data, args)
        node: Self | None = _interned.get(key)
        if node is None:
            node = sympy.Expr.__new__(cls, *args)
            node.data = data
            node._settle()
            _interned[key] = node
        return node

    def _settle(self) -> None:
        args, bound = self.args, self.bound
        self.shape = SCALAR
        self.fault = next((arg.fault for arg in args if arg.fault), None)
        if not self.fault:
            try:
                self.shape = self._shape()
            except ShapeError as error:
                self.fault = Fault(self, str(error))
        indices = [symbol for symbol in bound if isinstance(symbol, Index)]
        variables = [symbol for symbol in bound if isinstance(symbol, Variable)]
        self.indices = merged([arg.indices for arg in args], indices)
        self.variables = merged([arg.variables for arg in args], variables)
        self.sources = merged([arg.sources for arg in args], variables)

    def _shape(self) -> Shape:
        return SCALAR

    @property
    def bound(self) -> tuple[Node, ...]:
        """The indices or variables that this node binds."""
        return ()

    @property
    def random(self) -> bool:
        return bool(self.sources)

    def walk(self) -> Iterator[Node]:
        """Every distinct node in this one, definitions unfolded, parents first."""
        seen: set[Node] = set()
        stack: list[Node] = [self]
        while stack:
            node = stack.pop()
            if node not in seen:
                seen.add(node)
                yield node
                stack.extend(reversed(node.args))

    __hash__ = object.__hash__
    __eq__ = object.__eq__
    __ne__ = object.__ne__

    @property
    def func(self) -> Callable[..., Self]:
        return partial(self._make, self.data)

    def _hashable_content(self) -> tuple[Any, ...]:
        return (repr(self.data), *self.args)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return self._make, (self.data, *self.args)

    def _latex(self, printer: object = None) -> str:
        from olsproof.language.latex import latex

        return latex(self)

    def _sympystr(self, printer: object = None) -> str:
        return self._latex()

    def _pretty(self, printer: Any) -> Any:
        from olsproof.report.maths.unicode import to_unicode

        text = self._latex()
        return prettyForm(to_unicode(text) if printer._use_unicode else text)

    @property
    def free_symbols(self) -> set[Node]:
        return {*self.variables, *self.indices}

    @classmethod
    def _apply(cls, operation: str, *operands: Any) -> Node:
        from olsproof.language.operations import OPERATIONS, as_node

        return OPERATIONS[operation](*map(as_node, operands))

    def _subs(self, old: object, new: object, **hints: object) -> Node:
        from olsproof.language.operations import replaced

        return replaced(self, old, new)

    def to_sympy(self) -> Any:
        """The same formula, definitions unfolded, as an ordinary SymPy object that evaluates."""
        from olsproof.language.ordinary import to_sympy

        return to_sympy(self)


class Leaf(Node):
    is_Atom = True

    def _settle(self) -> None:
        self.shape = self._shape()
        self.fault = None
        self.indices = self.sources = ()
        self.variables = merged(size.variables for size in self.shape)


class Domain(StrEnum):
    """What every entry of a variable ranges over."""

    REAL = "real"
    NONNEGATIVE = "non-negative"
    POSITIVE = "positive"
    NATURAL = "natural"  # 1, 2, 3, ...; every size is one


class Variable(Leaf):
    """A declared quantity. `name` is LaTeX; `serial` tells a name from the one that it shadows."""

    is_symbol = True
    name: str
    domain: Domain
    serial: int

    def __new__(
        cls,
        name: str,
        shape: Shape = SCALAR,
        domain: Domain = Domain.REAL,
        random: bool = False,
        serial: int = 0,
    ) -> Self:
        return cls._make((name, shape, domain, random, serial))

    def _settle(self) -> None:
        self.name, self.shape, self.domain, random, self.serial = self.data
        self.fault = None
        self.indices = ()
        self.variables = merged([(self,), *(size.variables for size in self.shape)])
        self.sources = (self,) if random else ()

    @property
    def key(self) -> tuple[str, int]:
        return self.name, self.serial


class Index(Leaf):
    """An integer from 1 to `size`. An inner binder of the same index shadows the outer."""

    is_symbol = True
    name: str
    size: Size
    serial: int

    def __new__(cls, name: str, size: Size, serial: int = 0) -> Self:
        return cls._make((name, size, serial))

    def _settle(self) -> None:
        super()._settle()
        self.name, self.size, self.serial = self.data
        self.indices = (self,)
        self.variables = self.size.variables


class Number(Leaf):
    """An exact rational. `label` keeps a decimal as it was written."""

    value: Fraction
    label: str

    def __new__(cls, value: Fraction | int, label: str = "") -> Self:
        return cls._make((Fraction(value), label))

    def _settle(self) -> None:
        super()._settle()
        self.value, self.label = self.data


class Pi(Leaf):
    """The circle's constant."""


class Constant(Leaf):
    """A constant matrix. `label` is its LaTeX as written, such as `I` or `I_n`, if there is one."""

    def __new__(cls, shape: Shape, label: str = "") -> Self:
        return cls._make((shape, label))

    def _shape(self) -> Shape:
        shape: Shape = self.data[0]
        return shape

    @property
    def label(self) -> str:
        return str(self.data[1])


class Identity(Constant):
    """The identity matrix, of a square shape."""


class Zeros(Constant):
    """Every entry is 0."""


class Ones(Constant):
    """Every entry is 1."""


class Whole(Leaf):
    """The dot in `X_{i \\cdot}`: all positions along one side."""
