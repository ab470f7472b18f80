"""The sign of a formula from the way it is written. Expanding a sum of squares would hide it."""

from __future__ import annotations

from collections import Counter
from functools import reduce

from olsproof.language.algebra import (
    Abbreviation,
    Abs,
    Exp,
    Negative,
    Norm,
    Plus,
    Power,
    Quotient,
    Times,
    Transpose,
    as_rational,
)
from olsproof.language.indexed import Sum
from olsproof.language.nodes import Identity, Node
from olsproof.language.probability import Covariance, Expectation
from olsproof.language.shapes import Shape
from olsproof.prove.memory import Part, remembered
from olsproof.prove.order.signsets import (
    ANY,
    NONNEGATIVE,
    POSITIVE,
    ZERO,
    is_one_sided,
    negated,
    plus,
    raised,
    times,
    within,
)
from olsproof.prove.work import Stuck


def _terms(node: Node, sign: int, counts: Counter[Node]) -> Counter[Node]:
    if isinstance(node, Plus):
        for term in node.args:
            _terms(term, sign, counts)
    elif isinstance(node, Negative):
        _terms(node.operand, -sign, counts)
    else:
        counts[node] += sign
    return counts


class Written(Part):
    @remembered
    def sign(self, node: Node) -> int:
        """Of a scalar, wherever it exists."""
        signs = self.by_form(node)
        if is_one_sided(signs) and not signs & ZERO:
            return signs
        try:
            return signs & self.theory.signs.sign(self.theory.normal.scalar(node))
        except Stuck:
            return signs

    def by_form(self, node: Node) -> int:
        match node:
            case Abbreviation():
                return self.sign(node.body)
            case Plus() | Negative():
                total = ZERO
                for term, count in _terms(node, 1, Counter()).items():
                    if count and total != ANY:
                        total = plus(
                            total, self.sign(term) if count > 0 else negated(self.sign(term))
                        )
                return total
            case Times() if all(factor.shape.is_scalar for factor in node.args):
                powers = Counter(node.args).items()
                return reduce(times, (raised(self.sign(factor), k) for factor, k in powers))
            case Times() if len(node.args) == 2 and node.args[0] is Transpose(node.args[1]):
                return NONNEGATIVE
            case Quotient():
                return times(self.sign(node.numerator), raised(self.sign(node.divisor), -1))
            case Power() if (exponent := as_rational(node.exponent)) is not None:
                if exponent.denominator > 1:
                    return NONNEGATIVE & raised(self.sign(node.base), 2 * exponent.numerator)
                return raised(self.sign(node.base), exponent.numerator) if exponent else POSITIVE
            case Sum():
                return self._of_mean(node.body) | (ZERO if node.guards else 0)
            case Expectation():
                return self._of_mean(node.args[0])
            case Covariance() if node.args[0] is node.args[1]:
                return NONNEGATIVE
            case Norm() | Abs():
                return NONNEGATIVE
            case Exp():
                return POSITIVE
        return ANY

    def squared_parts(self, node: Node) -> list[Node]:
        """Formulas that are zero wherever this scalar is, because it is made of their squares."""
        theory = self.theory
        match node:
            case Abbreviation():
                return self.squared_parts(node.body)
            case Power() if (as_rational(node.exponent) or 0) > 0:
                return [node.base, *self.squared_parts(node.base)]
            case Norm() | Abs():
                return [node.operand]
            case Covariance() if node.args[0] is node.args[1]:
                return [Plus(node.args[0], Negative(Expectation(node.args[0], *node.given)))]
            case Plus() | Sum() | Expectation() if not (isinstance(node, Sum) and node.guards):
                terms = node.args if isinstance(node, Plus) else node.args[:1]
                if all(within(self.sign(term), NONNEGATIVE) for term in terms):
                    return [part for term in terms for part in (term, *self.squared_parts(term))]
            case Times() if (
                node.args[0] is Transpose(node.args[-1]) and node.args[-1].shape.is_column
            ):
                *middle, column = node.args[1:]
                weight = Times(Identity(Shape(*[column.shape.rows] * 2)), *middle)
                if (
                    not weight.fault
                    and weight.shape.is_square
                    and weight.shape.rows == column.shape.rows
                ) and theory.definiteness.is_semidefinite(theory.normal.matrix(weight)):
                    return [Times(weight, column)]
        return []

    def _of_mean(self, term: Node) -> int:
        signs = self.by_form(term)
        signs = signs if is_one_sided(signs) and not term.indices else self.sign(term)
        return signs if is_one_sided(signs) else ANY
