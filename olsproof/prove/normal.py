"""The normal form of a formula. Nothing is divided by or inverted unless it is known to exist."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from olsproof.language import algebra as arithmetic
from olsproof.language import calculus, indexed, nodes, probability
from olsproof.language.algebra import as_rational, as_size
from olsproof.language.nodes import Domain, Index, Node, Variable
from olsproof.language.relations import Relation, Sign
from olsproof.language.shapes import Shape, Size
from olsproof.language.substitution import substitute
from olsproof.prove.calculus.derivatives import squared_length, without_root, worked_out
from olsproof.prove.citations import Rule, Theorem
from olsproof.prove.indices.positions import literal_values
from olsproof.prove.matrices.blocks import is_literal
from olsproof.prove.matrices.words import Form, Matrix
from olsproof.prove.memory import Part, remembered
from olsproof.prove.order.signsets import NONNEGATIVE, NONZERO, POSITIVE
from olsproof.prove.probability.dependence import conditioning
from olsproof.prove.scalars.field import Kind, Scalar
from olsproof.prove.work import MOST_DEGREE, OutOfWork, Stuck

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

_DOMAINS = {Domain.NONNEGATIVE: NONNEGATIVE, Domain.POSITIVE: POSITIVE, Domain.NATURAL: POSITIVE}


class Normal(Part):
    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self.values: dict[Node, Matrix] = {}  # of variables that stand for a result
        self._declared: set[Variable] = set()

    def scalar(self, node: Node) -> Scalar:
        return self.theory.algebra.scalar(self.matrix(node))

    @remembered
    def matrix(self, node: Node) -> Matrix:
        theory, algebra, of = self.theory, self.theory.algebra, self.matrix
        theory.spend(1)
        match node:
            case Variable():
                return self._variable(node)
            case nodes.Number():
                return algebra.lift(self.field.number(node.value))
            case arithmetic.Times():
                return algebra.multiply(*map(of, node.args))
            case arithmetic.Plus():
                return Matrix.sum(
                    node.shape, (self._spread(term, node.shape) for term in node.args)
                )
            case arithmetic.Negative():
                return -of(node.operand)
            case arithmetic.Transpose():
                return algebra.transpose(of(node.operand))
            case arithmetic.Abbreviation():
                return of(node.body)
            case arithmetic.Quotient():
                divisor = algebra.scalar(theory.existence.require(node.divisor, NONZERO))
                return of(node.numerator) * theory.equations.simplify(divisor).reciprocal()
            case arithmetic.Power():
                return self._power(node)
            case indexed.Entry():
                return self._entry(node)
            case indexed.Sum():
                return self._sum(node)
            case indexed.Table():
                return self._table(node)
            case probability.Expectation() | probability.Covariance():
                return self._moment(node)
            case nodes.Identity():
                return algebra.identity(node.shape.rows)
            case nodes.Zeros():
                return Matrix(node.shape, {})
            case nodes.Ones():
                rows, columns = map(theory.blocks.ones, node.shape)
                return algebra.multiply(rows, algebra.transpose(columns))
            case arithmetic.Diagonal():
                return theory.entries.diagonal(of(node.operand))
            case arithmetic.Blocks():
                return self._blocks(node)
            case calculus.Derivative() | calculus.At():
                theory.cite(Rule.DIFFERENTIAL)
                return of(worked_out(node))
            case calculus.Optimum():
                return of(theory.optima.closed_form(node))
        return algebra.lift(self._function(node))

    def _function(self, node: Node) -> Scalar:
        theory, functions = self.theory, self.theory.functions
        match node:
            case Index():
                return theory.positions.value(node)
            case indexed.Delta():
                return theory.positions.delta(*node.args)
            case nodes.Pi():
                atom = self.field.atom(node)
                theory.signs.declare(atom, POSITIVE)
                return atom.value
            case arithmetic.Trace():
                theory.cite(*([] if node.operand.shape.is_scalar else [Rule.TRACE]))
                return theory.algebra.trace(self.matrix(node.operand))
            case arithmetic.Determinant():
                return theory.determinants.determinant(self.matrix(node.operand))
            case arithmetic.Rank():
                return theory.determinants.rank(self.matrix(node.operand))
        theory.cite(Rule.FUNCTIONS)
        match node:
            case arithmetic.Abs():
                return functions.modulus(self.scalar(node.operand))
            case arithmetic.Norm():
                square = self.scalar(squared_length(node.operand))
                theory.signs.learn(square, NONNEGATIVE)
                return functions.power(square, Fraction(1, 2))
            case arithmetic.Exp():
                return functions.exp(self.scalar(node.operand))
            case arithmetic.Log():
                return functions.log(
                    theory.algebra.scalar(theory.existence.require(node.operand, POSITIVE))
                )
            case indexed.Product() if is_literal(node.index.size):
                return self.scalar(arithmetic.Times(nodes.Number(1), *self._written_out(node)))
            case indexed.Product() if not node.guards:
                return functions.product(self.scalar(node.body), node.index)
        raise Stuck("a formula with no normal form")

    def _variable(self, variable: Variable) -> Matrix:
        theory = self.theory
        if variable in self.values:
            return self.values[variable]
        if as_size(variable) is not None:
            return theory.algebra.lift(theory.algebra.size(Size.of(variable)))
        sources = frozenset(variable.sources)
        value = theory.blocks.unknown(variable, variable.shape, Form.VARIABLE, sources)
        if variable.domain in _DOMAINS and variable not in self._declared:
            self._declared.add(variable)
            for entry in theory.entries.general(value):
                if (atom := self.field.as_atom(entry)) and atom.kind is Kind.VARIABLE:
                    theory.signs.declare(atom, _DOMAINS[variable.domain])
                else:
                    theory.signs.learn(entry, _DOMAINS[variable.domain])
        return value

    def _spread(self, term: Node, shape: Shape) -> Matrix:
        if term.shape == shape:
            return self.matrix(term)
        return self.theory.blocks.ones(shape.rows) * self.scalar(term)

    def _power(self, node: arithmetic.Power) -> Matrix:
        theory, algebra, functions = self.theory, self.theory.algebra, self.theory.functions
        if (polynomial := without_root(node)) is not None:
            return self.matrix(polynomial)
        exponent = as_rational(node.exponent)
        if exponent is None and (exponent := self.scalar(node.exponent).rational) is None:
            if not node.shape.is_scalar:
                raise Stuck("a matrix to a symbolic power")
            theory.cite(Rule.FUNCTIONS)
            if (size := as_size(node.exponent)) is not None:
                return algebra.lift(functions.size_power(self.scalar(node.base), size))
            base = algebra.scalar(theory.existence.require(node.base, POSITIVE))
            return algebra.lift(functions.exp(self.scalar(node.exponent) * functions.log(base)))
        whole = exponent.denominator == 1
        if whole and exponent >= 0:
            value = self.matrix(node.base)
        else:
            need = NONZERO if whole else POSITIVE if exponent < 0 else NONNEGATIVE
            value = theory.existence.require(node.base, need)
        if node.shape.is_scalar:
            theory.cite(*([] if whole else [Rule.FUNCTIONS]))
            return algebra.lift(functions.power(algebra.scalar(value), exponent))
        if exponent.denominator > 2:
            raise Stuck("a matrix root that is no square root")
        if not whole:
            theory.cite(Theorem.MATRIX_ROOT)
            value = theory.definiteness.root(value)
        if exponent < 0:
            theory.cite(Rule.INVERSE)
            value = theory.inverses.inverse(value)
        if abs(exponent.numerator) > MOST_DEGREE:
            raise OutOfWork
        return algebra.multiply(
            algebra.identity(node.shape.rows), *[value] * abs(exponent.numerator)
        )

    def _entry(self, node: indexed.Entry) -> Matrix:
        base = node.base
        while isinstance(base, arithmetic.Named):
            base = base.body
        if isinstance(base, indexed.Table) and node.shape.is_scalar:
            # The general entry exists for every index, so it does at this one.
            try:
                self.matrix(base)
            except Stuck:
                places = dict[Node, Node](zip(base.bound, node.positions, strict=False))
                return self.matrix(substitute(base.body, places))
        algebra = self.theory.algebra
        row, column = map(self.theory.positions.selector, node.positions, base.shape)
        return algebra.multiply(algebra.multiply(algebra.transpose(row), self.matrix(base)), column)

    def _written_out(self, node: indexed.Iterated) -> list[Node]:
        terms = []
        for values in literal_values([node.index]):
            guards = [substitute(guard, values) for guard in node.guards]
            weights = [
                self.theory.positions.indicator(g).rational
                for g in guards
                if isinstance(g, Relation)
            ]
            if None in weights:
                raise Stuck("a sum over part of a range")
            terms += [substitute(node.body, values)] if all(weights) else []
        return terms

    def _sum(self, node: indexed.Sum) -> Matrix:
        theory, algebra = self.theory, self.theory.algebra
        theory.cite(Rule.SUMS)
        if is_literal(node.index.size):
            return Matrix.sum(node.shape, map(self.matrix, self._written_out(node)))
        if (unordered := self._over_unordered_pairs(node)) is not None:
            return self.matrix(unordered) * self.field.number(Fraction(1, 2))
        term = self.matrix(node.body)
        for guard in node.guards:
            term *= theory.positions.indicator(guard)
        try:
            total = theory.sums.total(term, node.index)
        except Stuck:
            mean = node.body
            if not isinstance(mean, probability.Expectation) or any(g.indices for g in mean.given):
                raise
            inside = indexed.Sum(mean.args[0], node.index, *node.guards)
            return self.matrix(probability.Expectation(inside, *mean.given))
        if node.shape.is_scalar:
            theory.signs.hint(algebra.scalar(total), node)
        return total

    def _over_unordered_pairs(self, node: indexed.Sum) -> Node | None:
        """For a sum over i < j of a symmetric term, the one over i != j, which is twice as much."""
        inner = node.body
        if not isinstance(inner, indexed.Sum) or node.guards or len(inner.guards) != 1:
            return None
        i, j, (guard,) = node.index, inner.index, inner.guards
        if guard.sign not in (Sign.LT, Sign.GT) or {*guard.args} != {i, j} or i.size != j.size:
            return None
        swapped = substitute(inner.body, {i: j, j: i})
        if not self.theory.equations.is_zero(self.matrix(inner.body) - self.matrix(swapped)):
            return None
        return indexed.Sum(indexed.Sum(inner.body, j, Relation(Sign.NE, i, j)), i)

    def _table(self, node: indexed.Table) -> Matrix:
        small = [index for index in node.bound if is_literal(index.size)]
        if not small:
            return self.theory.sums.table(self.scalar(node.body), *node.bound)
        row, *others = (
            indexed.Entry(nodes.Identity(Shape(index.size, index.size)), nodes.Whole(), index)
            for index in node.bound
        )
        term: Node = arithmetic.Times(node.body, row, *map(arithmetic.Transpose, others))
        for index in sorted(node.bound, key=small.__contains__):
            term = indexed.Sum(term, index)
        return self.matrix(term)

    def _blocks(self, node: arithmetic.Blocks) -> Matrix:
        algebra, embedding = self.theory.algebra, self.theory.blocks.embedding
        placed = (
            algebra.multiply(
                algebra.multiply(embedding(node.heights, i), self.matrix(block)),
                algebra.transpose(embedding(node.widths, j)),
            )
            for i, row in enumerate(node.rows)
            for j, block in enumerate(row)
        )
        return Matrix.sum(node.shape, placed)

    def _moment(self, node: probability.Moment) -> Matrix:
        theory, algebra = self.theory, self.theory.algebra
        if (linear := theory.laws.regression(node)) is not None:
            return self.matrix(linear)
        operands, given = list(map(self.matrix, node.operands)), conditioning(node.given)
        if isinstance(node, probability.Expectation):
            value = theory.moments.expect(operands[0], given)
        else:
            value = theory.moments.covariance(operands[0], operands[1], given)
        if node.shape.is_scalar:
            theory.signs.hint(algebra.scalar(value), node)
        return value
