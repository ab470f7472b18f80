"""What a derivation writes and SymPy lacks, or would evaluate. All of it gives held formulas."""

from dataclasses import dataclass
from typing import Any

import sympy
from sympy.stats.rv import RandomMatrixSymbol, RandomSymbol

from olsproof.build.held import BuildError, Held
from olsproof.language import algebra as al
from olsproof.language import probability as pr
from olsproof.language.calculus import Extremum, Optimum
from olsproof.language.indexed import Entry, Mean
from olsproof.language.nodes import Node, Number, Variable, Zeros


def random(*symbols: Any) -> Any:
    """The random counterpart of each `Symbol`, `MatrixSymbol` or `IndexedBase`, with no law."""
    made = tuple(map(_random, symbols))
    return made[0] if len(made) == 1 else made


def _random(symbol: Any) -> Any:
    if type(symbol) is sympy.Symbol:
        return RandomSymbol(symbol)
    if type(symbol) is sympy.MatrixSymbol:
        return RandomMatrixSymbol(symbol.name, *symbol.shape)
    if isinstance(symbol, sympy.IndexedBase):
        return sympy.IndexedBase(_random(symbol.label), shape=symbol.shape)
    raise BuildError(f"`random` takes a Symbol, a MatrixSymbol or an IndexedBase, not {symbol!r}")


def _several(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, tuple | list) else (given,)


def E(operand: Any, *, given: Any = ()) -> Held:
    """The expectation, conditional on the quantity or quantities `given`."""
    return Held(pr.Expectation, operand, *_several(given))


def Var(operand: Any, *, given: Any = ()) -> Held:
    return Held(pr.Variance, operand, *_several(given))


def Cov(left: Any, right: Any, *, given: Any = ()) -> Held:
    return Held(pr.Covariance, left, right, *_several(given))


def tr(matrix: Any) -> Held:
    return Held(al.Trace, matrix)


def det(matrix: Any) -> Held:
    return Held(al.Determinant, matrix)


def rank(matrix: Any) -> Held:
    return Held(al.Rank, matrix)


def norm(vector: Any) -> Held:
    return Held(al.Norm, vector)


def mean(vector: Any) -> Held:
    """The mean of the entries."""
    return Held(Mean, vector)


def entry(matrix: Any, row: Any, column: Any = None) -> Held:
    """An entry of any vector or matrix, counted from 1."""
    return Held(Entry, matrix, row, *([] if column is None else [column]))


@dataclass(frozen=True)
class _Law:
    kind: type[pr.TwoMoments]

    def __call__(self, mean: Node, variance: Node) -> Node:
        return self.kind(zeros_for(mean, Zeros(al.column(variance.shape.rows))), variance)


def zeros_for(node: Node, like: Node) -> Node:
    """A literal 0 takes the shape that it needs."""
    return Zeros(like.shape) if node is Number(0) and not like.shape.is_scalar else node


def Normal(mean: Any, *, variance: Any) -> Held:
    """The normal law. The keyword is required, since SymPy's takes a standard deviation."""
    return Held(_Law(pr.Normal), mean, variance)


def TwoMoments(mean: Any, *, variance: Any) -> Held:
    """Any law with this mean and variance."""
    return Held(_Law(pr.TwoMoments), mean, variance)


def ChiSquared(freedom: Any) -> Held:
    return Held(pr.ChiSquared, freedom)


def StudentT(freedom: Any) -> Held:
    return Held(pr.StudentT, freedom)


def FisherF(numerator: Any, denominator: Any) -> Held:
    return Held(pr.FisherF, numerator, denominator)


@dataclass(frozen=True)
class _Optimum:
    kind: Extremum

    def __call__(self, body: Node, *over: Node) -> Node:
        if not all(isinstance(node, Variable) and not node.random for node in over):
            raise BuildError(f"`{self.kind}` runs over fixed symbols only")
        return Optimum(self.kind, body, over)


def argmin(body: Any, over: Any) -> Held:
    return Held(_Optimum(Extremum.ARGMIN), body, *_several(over))


def argmax(body: Any, over: Any) -> Held:
    return Held(_Optimum(Extremum.ARGMAX), body, *_several(over))


def minimum(body: Any, over: Any) -> Held:
    return Held(_Optimum(Extremum.MIN), body, *_several(over))


def maximum(body: Any, over: Any) -> Held:
    return Held(_Optimum(Extremum.MAX), body, *_several(over))
