"""Nodes as ordinary SymPy objects, for SymPy's own algebra, printers and `lambdify`."""

from __future__ import annotations

from typing import Any

import sympy
from sympy import stats
from sympy.matrices.expressions.matexpr import MatrixElement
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


def to_sympy(node: Node) -> Any:
    """A 1 x 1 matrix becomes a scalar. Definitions unfold."""
    if node.fault:
        raise ValueError(f"`{node.fault.node}` has no meaning: {node.fault.rule}")
    names: dict[str, Variable] = {}
    for variable in (part for part in node.walk() if isinstance(part, Variable)):
        if names.setdefault(variable.name, variable) is not variable:
            raise ValueError(f"two quantities here have the name `{variable.name}`")
    return _write(node)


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


def _matrix(node: Node) -> Any:
    written = _write(node)
    return sympy.ImmutableMatrix([[written]]) if node.shape.is_scalar else written


def _write(node: Node) -> Any:
    written = _part(node)
    if written is None or not (node.shape.is_scalar or written.is_Matrix):
        raise ValueError(f"SymPy has no object that means `{node}`")
    return sympy.Trace(written) if node.shape.is_scalar and written.is_Matrix else written


def _part(node: Node) -> Any:
    scalar = node.shape.is_scalar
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
        case pr.Moment() if type(node) is not pr.Correlation:
            return _moment(node)
        case ix.Mean() if scalar:
            rows = node.operand.shape.rows
            index = ix.fresh_index(Index("k", rows), node)
            return _write(ix.Sum(ix.Entry(node.operand, index), index) / al.size_node(rows))
        case al.Abbreviation():
            return _write(node.body)
        case al.Plus() if scalar:
            return sympy.Add(*map(_write, node.args))
        case al.Plus():
            ones = sympy.OneMatrix(*map(_size, node.shape))
            terms = (_write(t) * ones if t.shape.is_scalar else _write(t) for t in node.args)
            return sympy.MatAdd(*terms)
        case al.Negative():
            return -_write(node.operand)
        case al.Times():
            return _times(node)
        case al.Quotient():
            return _write(node.numerator) / _write(node.divisor)
        case al.Power() if scalar:
            return _write(node.base) ** _write(node.exponent)
        case al.Power():
            base, exponent = map(_write, node.args)
            return sympy.Inverse(base) if exponent == -1 else sympy.MatPow(base, exponent)
        case al.Transpose() | al.Trace() | al.Determinant() if node.operand.shape.is_scalar:
            return _write(node.operand)
        case al.Transpose():
            return sympy.Transpose(_write(node.operand))
        case al.Trace():
            return sympy.Trace(_write(node.operand))
        case al.Determinant():
            return sympy.Determinant(_write(node.operand))
        case al.Diagonal():
            return sympy.DiagMatrix(_matrix(node.operand))
        case al.Norm():
            return sympy.sqrt(_write(al.Trace(node.operand.T * node.operand)))
        case al.ScalarFunction():
            return FUNCTIONS[type(node)](_write(node.operand))
        case al.Blocks():
            return sympy.BlockMatrix([[*map(_matrix, row)] for row in node.rows])
        case ix.Entry() if scalar and nodes.Whole() not in node.args:
            return _entry(node)
        case ix.Delta():
            return sympy.KroneckerDelta(*map(_write, node.args))
        case ix.Iterated() if scalar:
            return _iterated(node)
        case Derivative() if scalar and not isinstance(node.respect, al.Power):
            return sympy.Derivative(_write(node.body), _write(node.respect))
        case Relation() if node.sign in RELATIONS and not node.guards:
            if node.lhs.shape.is_scalar or node.sign not in ORDERS:
                return RELATIONS[node.sign](_write(node.lhs), _write(node.rhs), evaluate=False)
    return None


def _times(node: al.Times) -> Any:
    """A partial product that is 1 x 1 scales what follows it."""
    scale = sympy.S.One
    factors: list[Any] = []
    for factor in map(_write, node.args):
        if not factor.is_Matrix:
            scale *= factor
        elif factor.cols == 1 and factors and factors[0].rows == 1:
            scale, factors = scale * sympy.Trace(sympy.MatMul(*factors, factor)), []
        else:
            factors.append(factor)
    return sympy.MatMul(*[scale] * (scale != 1), *factors) if factors else scale


def _moment(node: pr.Moment) -> Any:
    if node.given:
        return None  # SymPy conditions on events, not on quantities
    if isinstance(node, pr.Expectation):
        return stats.Expectation(_write(node.args[0]))
    if isinstance(node, pr.Variance):
        return stats.Variance(_write(node.args[0]))
    return stats.Covariance(*map(_write if node.shape.is_scalar else _matrix, node.args))


def _entry(node: ix.Entry) -> Any:
    base = node.base
    while isinstance(base, al.Named):
        base = base.body
    if isinstance(base, ix.Table):
        places = dict(zip(base.bound, node.positions, strict=False))
        return _write(substitute(base.body, {**places}))
    return MatrixElement(_matrix(base), *(_write(at) - 1 for at in node.positions))


def _iterated(node: ix.Iterated) -> Any:
    body, index = _write(node.body), _write(node.index)
    kind = sympy.Sum if isinstance(node, ix.Sum) else sympy.Product
    if node.guards:
        guards = sympy.And(*map(_write, node.guards))
        body = sympy.Piecewise((body, guards), (int(kind is sympy.Product), True))
    return kind(body.xreplace({index: index.label}), (index.label, 1, index.upper))
