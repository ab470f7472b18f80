"""Nodes as ordinary SymPy objects, for SymPy's own algebra, printers and `lambdify`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import sympy
from sympy import stats
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.printing.pretty.stringpict import prettyForm
from sympy.stats.rv import RandomMatrixSymbol, RandomSymbol

from olsproof.language import algebra as al
from olsproof.language import indexed as ix
from olsproof.language import nodes
from olsproof.language import probability as pr
from olsproof.language.calculus import Derivative
from olsproof.language.nodes import Domain, Index, Node, Variable
from olsproof.language.relations import ORDERS, Relation, Sign
from olsproof.language.shapes import Shape, Size
from olsproof.language.substitution import substitute

ASSUMPTIONS = {
    Domain.REAL: {"real": True},
    Domain.NONNEGATIVE: {"nonnegative": True},
    Domain.POSITIVE: {"positive": True},
    Domain.NATURAL: {"integer": True, "positive": True},
}
RELATIONS = {
    Sign.EQ: sympy.Eq,
    Sign.NE: sympy.Ne,
    Sign.LT: sympy.Lt,
    Sign.LE: sympy.Le,
    Sign.GT: sympy.Gt,
    Sign.GE: sympy.Ge,
}
FUNCTIONS: dict[type[Node], Any] = {al.Abs: sympy.Abs, al.Exp: sympy.exp, al.Log: sympy.log}


class NoCounterpart(ValueError):
    """SymPy has no object with the meaning of this part of a formula."""


def to_sympy(node: Node, unfold: bool = True) -> Any:
    """A 1 x 1 matrix becomes a scalar. Without `unfold`, a defined name becomes a symbol."""
    if node.fault:
        raise NoCounterpart(f"`{node.fault.node}` has no meaning: {node.fault.rule}")
    names: dict[str, Variable] = {}
    for variable in (part for part in node.walk() if isinstance(part, Variable)):
        if names.setdefault(variable.name, variable) is not variable:
            raise NoCounterpart(f"two quantities here have the name `{variable.name}`")
    return _Writer(unfold).write(node)


def pretty(node: Node, printer: Any) -> Any:
    """For `sympy.pprint`. What SymPy cannot hold, such as a law, is shown as LaTeX."""
    try:
        return printer._print(to_sympy(node, unfold=False))
    except NoCounterpart:
        return prettyForm(str(node))


def _size(size: Size) -> Any:
    return sympy.Add(size.constant, *(count * _variable(v) for v, count in size.terms))


def _symbol(name: str, shape: Shape, random: bool, **assumptions: bool) -> Any:
    # SymPy's printers spell `beta` as a Greek letter themselves.
    name = name[1:] if name[0] == "\\" and sympy.latex(sympy.Symbol(name[1:])) == name else name
    if shape.is_scalar:
        symbol = sympy.Symbol(name, **assumptions)
        return RandomSymbol(symbol) if random else symbol
    return (RandomMatrixSymbol if random else sympy.MatrixSymbol)(name, *map(_size, shape))


def _variable(node: Variable) -> Any:
    return _symbol(node.name, node.shape, node.random, **ASSUMPTIONS[node.domain])


@dataclass(frozen=True)
class _Writer:
    unfold: bool

    def matrix(self, node: Node) -> Any:
        written = self.write(node)
        return sympy.ImmutableMatrix([[written]]) if node.shape.is_scalar else written

    def write(self, node: Node) -> Any:
        written = self.part(node)
        if written is None or not (node.shape.is_scalar or written.is_Matrix):
            raise NoCounterpart(f"SymPy has no object that means `{node}`")
        return sympy.Trace(written) if node.shape.is_scalar and written.is_Matrix else written

    def part(self, node: Node) -> Any:
        write, scalar = self.write, node.shape.is_scalar
        match node:
            case Variable():
                return _variable(node)
            case Index():
                return sympy.Idx(node.name + "'" * node.serial, (1, _size(node.size)))
            case nodes.Number():
                return sympy.Rational(node.value)
            case nodes.Pi():
                return sympy.pi
            case nodes.Constant() if scalar:
                return sympy.Integer(not isinstance(node, nodes.Zeros))
            case nodes.Identity():
                return sympy.Identity(_size(node.shape.rows))
            case nodes.Constant():
                kind = sympy.OneMatrix if isinstance(node, nodes.Ones) else sympy.ZeroMatrix
                return kind(*map(_size, node.shape))
            case al.Named() if not (self.unfold or node.arguments or node.indices):
                return _symbol(node.name, node.shape, node.random)
            case pr.Moment() if type(node) is not pr.Correlation:
                return self.moment(node)
            case ix.Mean() if scalar:
                rows = node.operand.shape.rows
                index = ix.fresh_index(Index("k", rows), node)
                return write(ix.Sum(ix.Entry(node.operand, index), index) / al.size_node(rows))
            case al.Abbreviation():
                return write(node.body)
            case al.Plus() if scalar:
                return sympy.Add(*map(write, node.args))
            case al.Plus():
                ones = sympy.OneMatrix(*map(_size, node.shape))
                terms = (write(t) * ones if t.shape.is_scalar else write(t) for t in node.args)
                return sympy.MatAdd(*terms)
            case al.Negative():
                return -write(node.operand)
            case al.Times():
                return self.times(node)
            case al.Quotient():
                return write(node.numerator) / write(node.divisor)
            case al.Power() if scalar:
                return write(node.base) ** write(node.exponent)
            case al.Power():
                base, exponent = map(write, node.args)
                return sympy.Inverse(base) if exponent == -1 else sympy.MatPow(base, exponent)
            case al.Transpose() | al.Trace() | al.Determinant() if node.operand.shape.is_scalar:
                return write(node.operand)
            case al.Transpose():
                return sympy.Transpose(write(node.operand))
            case al.Trace():
                return sympy.Trace(write(node.operand))
            case al.Determinant():
                return sympy.Determinant(write(node.operand))
            case al.Diagonal():
                return sympy.DiagMatrix(self.matrix(node.operand))
            case al.Norm():
                return sympy.sqrt(write(al.Trace(node.operand.T * node.operand)))
            case al.ScalarFunction():
                return FUNCTIONS[type(node)](write(node.operand))
            case al.Blocks():
                return sympy.BlockMatrix([[*map(self.matrix, row)] for row in node.rows])
            case ix.Entry() if scalar and nodes.Whole() not in node.args:
                return self.entry(node)
            case ix.Delta():
                return sympy.KroneckerDelta(*map(write, node.args))
            case ix.Iterated() if scalar:
                return self.iterated(node)
            case Derivative() if scalar and not isinstance(node.respect, al.Power):
                return sympy.Derivative(write(node.body), write(node.respect))
            case Relation() if node.sign in RELATIONS and not node.guards:
                if node.lhs.shape.is_scalar or node.sign not in ORDERS:
                    return RELATIONS[node.sign](write(node.lhs), write(node.rhs), evaluate=False)
        return None

    def times(self, node: al.Times) -> Any:
        """A partial product that is 1 x 1 scales what follows it."""
        scale, factors = sympy.S.One, []
        for factor in map(self.write, node.args):
            if not factor.is_Matrix:
                scale *= factor
            elif factor.cols == 1 and factors and factors[0].rows == 1:
                scale, factors = scale * sympy.Trace(sympy.MatMul(*factors, factor)), []
            else:
                factors.append(factor)
        return sympy.MatMul(*[scale] * (scale != 1), *factors) if factors else scale

    def moment(self, node: pr.Moment) -> Any:
        if node.given:
            return None  # SymPy conditions on events, not on quantities
        if isinstance(node, pr.Expectation):
            return stats.Expectation(self.write(node.args[0]))
        if isinstance(node, pr.Variance):
            return stats.Variance(self.write(node.args[0]))
        return stats.Covariance(
            *map(self.write if node.shape.is_scalar else self.matrix, node.args)
        )

    def entry(self, node: ix.Entry) -> Any:
        base = node.base
        while self.unfold and isinstance(base, al.Named):
            base = base.body
        if isinstance(base, ix.Table):
            places = dict(zip(base.bound, node.positions, strict=False))
            return self.write(substitute(base.body, {**places}))
        return MatrixElement(self.matrix(base), *(self.write(at) - 1 for at in node.positions))

    def iterated(self, node: ix.Iterated) -> Any:
        body, index = self.write(node.body), self.write(node.index)
        kind = sympy.Sum if isinstance(node, ix.Sum) else sympy.Product
        if node.guards:
            guards = sympy.And(*map(self.write, node.guards))
            body = sympy.Piecewise((body, guards), (int(kind is sympy.Product), True))
        return kind(body.xreplace({index: index.label}), (index.label, 1, index.upper))
