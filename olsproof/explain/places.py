"""The places in a formula where its author may have slipped, and what could stand there."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from olsproof.language import algebra as al
from olsproof.language.calculus import At, Derivative, Optimum
from olsproof.language.derivation import Step
from olsproof.language.indexed import Entry, Iterated, Mean, Table
from olsproof.language.latex import latex
from olsproof.language.nodes import Domain, Index, Node, Number, Variable, Zeros, merged
from olsproof.language.probability import Conditional, Law, Moment, TwoMoments
from olsproof.language.relations import LAWS, Relation, Sign
from olsproof.language.shapes import Shape

Path = tuple[int, ...]

MAX_SYMBOLS = 16


@dataclass(frozen=True)
class Place:
    node: Node
    parent: Node | None  # None for a whole side
    path: Path  # the argument taken at each level, from the side down
    indices: tuple[Index, ...]  # those that may be written here

    @property
    def is_term(self) -> bool:
        """Whether it is a whole product, which can gain a factor."""
        inside = isinstance(self.parent, al.Times | al.Transpose)
        return not inside and not isinstance(self.node, al.Negative | Law | Conditional)


def _open_arguments(node: Node) -> range:
    """The arguments that are written out in the step, and are formulas in their own right."""
    match node:
        case al.Named() | At():
            return range(0)
        case Entry() | Mean():
            return range(not is_symbol(node.args[0]))
        case Iterated() | Table() | Derivative() | Optimum() | Conditional() | al.Power():
            return range(1)
        case Moment():
            return range(node.arity)
    return range(len(node.args))


def places(side: Node, indices: tuple[Index, ...] = ()) -> Iterator[Place]:
    """Parents come before their parts, and parts from left to right."""
    stack = [Place(side, None, (), indices)]
    while stack:
        yield (place := stack.pop())
        node = place.node
        inner = merged([place.indices, (i for i in node.bound if isinstance(i, Index))])
        for k in reversed(_open_arguments(node)):
            stack.append(Place(node.args[k], node, (*place.path, k), inner))


def put(node: Node, path: Path, new: Node) -> Node:
    """`node` with `new` at `path`. A product that lands in a product joins it, as does a sum."""
    if not path:
        return new
    k, args = path[0], node.args
    part = put(args[k], path[1:], new)
    joins = type(part) is type(node) is not type(args[k]) and isinstance(node, al.Times | al.Plus)
    return node.func(*args[:k], *(part.args if joins else [part]), *args[k + 1 :])


def with_sides(like: Relation, left: Node, right: Node) -> Relation:
    """A bare 0 has no shape of its own, so it takes that of the other side."""
    if isinstance(right, TwoMoments) and is_zero(right.mean):
        right = right.func(zero(left.shape), right.variance) if right.fault else right
    elif left.shape != right.shape and like.sign not in (Sign.PERP, *LAWS):
        if is_zero(right):
            right = zero(left.shape)
        elif is_zero(left):
            left = zero(right.shape)
    return like.func(left, right, *like.guards)


def zero(shape: Shape) -> Node:
    return Number(0) if shape.is_scalar else Zeros(shape, "0")


def is_zero(node: Node) -> bool:
    return isinstance(node, Zeros) or node is Number(0)


def is_symbol(node: Node) -> bool:
    return isinstance(node, Variable | al.Named) and not isinstance(node, al.Written)


class Stock:
    """What an edit may bring into a step: its own parts first, then the names around it."""

    def __init__(self, goal: Relation, context: Iterable[Node], step: Step) -> None:
        self.goal, self.step = goal, step
        self.written = merged((p.node for p in places(side)) for side in (goal.lhs, goal.rhs))
        bases = (n.args[0] if isinstance(n, Entry | Mean) else n for n in self.written)
        own = (node for node in bases if is_symbol(node) and not node.indices)
        self.symbols = merged([own, goal.variables, context])[:MAX_SYMBOLS]
        spread = (isinstance(node, al.Plus) and node.broadcasts for node in self.written)
        self.misshapen = goal.fault is not None or any(spread)  # so an edit may change a shape

    def call(self, function: al.Named, arguments: Sequence[Node]) -> Node | None:
        """A defined function at other arguments. Only the reader knows its definition."""
        text = latex(al.Named(function.name, function.body, *arguments))
        relation = self.step.reread(text, text) if self.step.reread else None
        return None if relation is None else relation.lhs

    @cached_property
    def sizes(self) -> tuple[Node, ...]:
        scalars = (v for v in self.goal.variables if v.shape.is_scalar)
        return tuple(v for v in scalars if v.domain is Domain.NATURAL)

    @cached_property
    def scalars(self) -> tuple[Node, ...]:
        return tuple(s for s in self.symbols if s.shape.is_scalar and s not in self.sizes)

    @cached_property
    def columns(self) -> tuple[Node, ...]:
        return tuple(s for s in self.symbols if s.shape.is_column and not s.shape.is_scalar)

    @cached_property
    def terms(self) -> tuple[Node, ...]:
        """Terms that may have been lost from a sum."""
        signed = (term for node in self.written if isinstance(node, al.Plus) for term in node.args)
        own = (term.operand if isinstance(term, al.Negative) else term for term in signed)
        return merged([own, (Number(1),), self.symbols])

    @cached_property
    def matrices(self) -> tuple[Node, ...]:
        """Factors that may have been lost from a product."""
        named = [s for s in self.symbols if not s.shape.is_scalar]
        powers = (n for n in self.written if isinstance(n, al.Power) and not n.shape.is_scalar)
        inverses = (inverse(s) for s in named if s.shape.is_square)
        tall = (s for s in named if not s.shape.is_square and not s.shape.is_column)
        grams = [al.Times(al.Transpose(s), s) for s in tall]
        transposes = map(al.Transpose, named)
        return merged([named, transposes, powers, inverses, map(inverse, grams), grams])


def inverse(node: Node) -> Node:
    return al.Power(node, al.Negative(Number(1)))
