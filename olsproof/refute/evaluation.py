"""The exact value of a formula on an instance, as it was written: nothing is simplified first."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from itertools import product
from math import prod
from typing import Any

from flint import arb, fmpq, fmpq_mat

from olsproof.language import algebra as al
from olsproof.language.calculus import At, Derivative, Optimum
from olsproof.language.indexed import Delta, Entry, Iterated, Mean, Product, Sum, Table
from olsproof.language.nodes import Identity, Index, Node, Number, Ones, Pi, Variable, Whole, Zeros
from olsproof.language.probability import Correlation, Covariance, Expectation, Variance
from olsproof.language.relations import Relation, Sign
from olsproof.refute import derivatives, matrices, moments, optima, scalars
from olsproof.refute.comparison import Truth, compare
from olsproof.refute.instance import Instance, Values, realising
from olsproof.refute.matrices import Value, as_matrix, entries
from olsproof.refute.polynomials import Symbol
from olsproof.refute.scalars import HALF, UNIT, ZERO, Scalar, Undefined, Unknown

Indices = Mapping[Index, int]

_MOST_TERMS = 200_000  # of nested sums


class Point:
    """An instance, one of its outcomes, or either with some variables moved. Remembers values."""

    def __init__(self, instance: Instance, parent: Point | None = None) -> None:
        self.instance, self.parent = instance, parent
        self.outcome: int | None = parent.outcome if parent else None
        self.noise: Mapping[Symbol, Scalar] = parent.noise if parent else {}  # where it is realised
        self.depth: int = parent.depth + 1 if parent else 0
        self.moves: Values = {}
        self.memo: dict[Hashable, Value] = {}

    def moved(self, values: Values) -> Point:
        point = Point(self.instance, self)
        point.moves = values
        return point

    def in_outcome(self, outcome: int, noise: Mapping[Symbol, Scalar]) -> Point:
        point = Point(self.instance, self)
        point.outcome, point.noise = outcome, noise
        values = self.instance.outcomes[outcome][1]
        point.memo.update({v: realising(noise)(x) if noise else x for v, x in values.items()})
        return point

    @cached_property
    def outcomes(self) -> list[tuple[fmpq, Point]]:
        """Every outcome with its probability, under the same moves as this point."""
        if self.parent is None:
            weights = [weight for weight, _ in self.instance.outcomes]
            return [(weight, self.in_outcome(k, {})) for k, weight in enumerate(weights)]
        if not self.moves:
            return self.parent.outcomes
        return [(weight, point.moved(self.moves)) for weight, point in self.parent.outcomes]

    @cached_property
    def samples(self) -> list[Point]:
        """Each outcome with its noise realised, in two ways if there is only one outcome."""
        instance, points = self.instance, []
        for k in range(max(len(instance.outcomes), 2)):
            drawn = instance.draws.integers(f"noise {k}", len(instance.noise))
            noise: dict[Symbol, Scalar] = {
                symbol: symbol.points[x % len(symbol.points)][1]
                if symbol.points
                else fmpq(x or k + 1)
                for symbol, x in zip(instance.noise, drawn, strict=True)
            }
            points.append(self.in_outcome(k % len(instance.outcomes), noise))
        return points

    @cached_property
    def expanded(self) -> Point:
        return Point(self.instance.expanded())

    def all_moves(self) -> Values:
        return {**self.parent.all_moves(), **self.moves} if self.parent else {}

    def value(self, node: Node, at: Indices) -> Value:
        key = (node, *[at[index] for index in node.indices]) if node.indices else node
        value = self.memo.get(key)
        if value is None:
            if self.parent is not None and not self._changes(node):
                value = self.parent.value(node, at)
            else:
                value = _RULES[type(node)](node, self, at)
                if matrices.is_matrix(value) and node.shape.is_scalar:
                    value = value[0, 0]
            self.memo[key] = value
        return value

    def _changes(self, node: Node) -> bool:
        if self.moves:
            return any(variable in self.moves for variable in node.variables)
        return bool(node.sources)

    def ranges(
        self, indices: Sequence[Index], guards: Sequence[Relation], at: Indices
    ) -> Iterator[Indices]:
        """`at`, extended by all values of the indices that meet the guards."""
        if not indices and not guards:
            yield at
            return
        sizes = [self.instance.size(index.size) for index in indices]
        if prod(sizes) * prod(self.instance.size(outer.size) for outer in at) > _MOST_TERMS:
            raise Unknown("there are too many terms")
        for values in product(*(range(1, size + 1) for size in sizes)):
            inner = {**at, **dict(zip(indices, values, strict=True))}
            if not guards or all(self.compare(guard, inner) is Truth.TRUE for guard in guards):
                yield inner

    def compare(self, relation: Relation, at: Indices) -> Truth:
        return compare(relation.sign, self.value(relation.lhs, at), self.value(relation.rhs, at))


def _variable(node: Variable, point: Point, at: Indices) -> Value:
    if point.moves and point.parent:
        return point.moves[node] if node in point.moves else point.parent.value(node, at)
    return point.instance.value(node)


def _named(node: al.Named, point: Point, at: Indices) -> Value:
    for argument in node.arguments:
        point.value(argument, at)  # it must exist even if the body ignores it
    return matrices.bounded(point.value(node.body, at))


def _times(node: al.Times, point: Point, at: Indices) -> Value:
    value, shape = point.value(node.args[0], at), node.args[0].shape
    for factor in node.args[1:]:
        other = point.value(factor, at)
        if not matrices.is_matrix(value):
            shape = factor.shape
        elif matrices.is_matrix(other):
            shape = shape._replace(columns=factor.shape.columns)
        value = matrices.multiply(value, other)
        if matrices.is_matrix(value) and shape.is_scalar:
            value = value[0, 0]
    return value


def _power(node: al.Power, point: Point, at: Indices) -> Value:
    exponent = point.value(node.exponent, at)
    even = isinstance(node.exponent, Number) and node.exponent.value % 2 == 0
    if even and isinstance(node.base, al.Norm | al.Abs):  # smooth at 0, and rational
        return scalars.power(_squares(point.value(node.base.operand, at)), exponent / 2)
    base = point.value(node.base, at)
    literal = isinstance(node.exponent, Number | Index) or al.as_rational(node.exponent) is not None
    if not literal and al.as_size(node.exponent) is None:
        positive = compare(Sign.SUCC, base, matrices.multiply(base, ZERO))
        if positive is not Truth.TRUE:
            error = Undefined if positive is Truth.FALSE else Unknown
            raise error("the base of a real power is not positive")
    if isinstance(exponent, fmpq):
        return (matrices.power if matrices.is_matrix(base) else scalars.power)(base, exponent)
    if matrices.is_matrix(base):
        raise Unknown("a matrix has an irrational power")
    return scalars.exp(exponent * scalars.log(base))


def _squares(value: Value) -> Scalar:
    return scalars.total(cell * cell for cell in entries(value))


def _entry(node: Entry, point: Point, at: Indices) -> Value:
    base = as_matrix(point.value(node.base, at))
    spans = []
    for position, size in zip(node.positions, (base.nrows(), base.ncols()), strict=True):
        if isinstance(position, Whole):
            spans.append(range(size))
            continue
        place = at.get(position) or scalars.integer(point.value(position, at))
        if not 1 <= place <= size:
            raise Undefined("a subscript is out of range")
        spans.append(range(place - 1, place))
    cells = [base[i, j] for i in spans[0] for j in spans[1]]
    return (
        cells[0] if node.shape.is_scalar else matrices.matrix(len(spans[0]), len(spans[1]), cells)
    )


def _table(node: Table, point: Point, at: Indices) -> Value:
    cells = [point.value(node.body, inner) for inner in point.ranges(node.bound, (), at)]
    return matrices.matrix(*point.instance.dimensions(node.shape), cells)


def _terms(node: Iterated, point: Point, at: Indices) -> list[Value]:
    return [point.value(node.body, inner) for inner in point.ranges(node.bound, node.guards, at)]


def _sum(node: Sum, point: Point, at: Indices) -> Value:
    terms = _terms(node, point, at)
    return reduce(matrices.add, terms) if terms else _filled(node, point, ZERO)


def _filled(node: Node, point: Point, cell: fmpq) -> Value:
    height, width = point.instance.dimensions(node.shape)
    return fmpq_mat(height, width, [cell] * (height * width))


def _mean(node: Mean, point: Point, at: Indices) -> Value:
    columns = as_matrix(point.value(node.operand, at)).transpose().tolist()
    means = [scalars.total(column) * fmpq(1, len(column)) for column in columns]
    return matrices.matrix(1, len(means), means)


def _blocks(node: al.Blocks, point: Point, at: Indices) -> Value:
    rows = []
    for band in node.rows:
        blocks = [as_matrix(point.value(block, at)).tolist() for block in band]
        rows += [[cell for part in parts for cell in part] for parts in zip(*blocks, strict=True)]
    return matrices.from_rows(rows)


def _applying(function: Callable[..., Value]) -> Callable[[Node, Point, Indices], Value]:
    return lambda node, point, at: function(*[point.value(arg, at) for arg in node.args])


def _unfolded(node: al.Abbreviation, point: Point, at: Indices) -> Value:
    return point.value(node.body, at)


_RULES: dict[type[Node], Callable[[Any, Point, Indices], Value]] = {
    Variable: _variable,
    Index: lambda node, point, at: fmpq(at[node]),
    Number: lambda node, point, at: fmpq(node.value.numerator, node.value.denominator),
    Pi: _applying(arb.pi),
    Identity: lambda node, point, at: matrices.identity(point.instance.dimensions(node.shape)[0]),
    Zeros: lambda node, point, at: _filled(node, point, ZERO),
    Ones: lambda node, point, at: _filled(node, point, UNIT),
    al.Named: _named,
    al.Written: _named,
    al.Plus: _applying(lambda *terms: reduce(matrices.add, terms)),
    al.Negative: _applying(matrices.negative),
    al.Times: _times,
    al.Quotient: _applying(lambda top, bottom: matrices.multiply(top, scalars.reciprocal(bottom))),
    al.Power: _power,
    al.Root: _unfolded,
    al.Transpose: _applying(matrices.transpose),
    al.Trace: _applying(lambda square: matrices.trace(as_matrix(square))),
    al.Determinant: _applying(lambda square: matrices.determinant(as_matrix(square))),
    al.Rank: _applying(lambda value: fmpq(matrices.rank(as_matrix(value)))),
    al.Diagonal: _applying(lambda column: matrices.diagonal(entries(column))),
    al.Abs: _applying(scalars.modulus),
    al.Exp: _applying(scalars.exp),
    al.Log: _applying(scalars.log),
    al.Norm: _applying(lambda value: scalars.power(_squares(value), HALF)),
    al.Blocks: _blocks,
    Entry: _entry,
    Delta: _applying(lambda i, j: fmpq(int(scalars.integer(i) == scalars.integer(j)))),
    Table: _table,
    Sum: _sum,
    Product: lambda node, point, at: matrices.bounded(prod(_terms(node, point, at), start=UNIT)),
    Mean: _mean,
    Expectation: moments.moment,
    Covariance: moments.moment,
    Variance: moments.moment,
    Correlation: _unfolded,
    Derivative: derivatives.derivative,
    At: lambda node, point, at: point.moved({node.variable: point.value(node.value, at)}).value(
        node.body, at
    ),
    Optimum: optima.optimum,
}
