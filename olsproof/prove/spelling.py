"""A normal form as a formula again, for hints. Nothing here is trusted: the result is proved."""

from __future__ import annotations

from fractions import Fraction

from olsproof.language.algebra import (
    Determinant,
    Diagonal,
    Exp,
    Log,
    Negative,
    Plus,
    Power,
    Quotient,
    Root,
    Times,
    Trace,
    Transpose,
)
from olsproof.language.indexed import Entry
from olsproof.language.nodes import Identity, Index, Node, Number, Ones, Variable, Whole, Zeros
from olsproof.language.probability import Covariance, Expectation, Variance
from olsproof.language.shapes import SCALAR, Shape
from olsproof.prove.matrices.words import Form, Letter, Matrix, Word, order
from olsproof.prove.memory import Part
from olsproof.prove.probability.dependence import in_order
from olsproof.prove.scalars.field import Atom, Kind, Scalar
from olsproof.prove.work import Stuck

MOST_TERMS = 6  # a longer formula is no help

Term = tuple[bool, Node]  # whether it is subtracted, and its modulus


def _sum(terms: list[Term]) -> Node:
    if len(terms) > MOST_TERMS:
        raise Stuck("a long formula")
    signed = [
        Negative(node) if minus else node for minus, node in sorted(terms, key=lambda t: t[0])
    ]
    return Plus(*signed) if len(signed) > 1 else signed[0]


def _product(factors: list[Node]) -> Node:
    factors = [factor for factor in factors if factor is not Number(1)] or [Number(1)]
    return Times(*factors) if len(factors) > 1 else factors[0]


def _power(base: Node, exponent: int) -> Node:
    return base if exponent == 1 else Power(base, Number(exponent))


class Spelling(Part):
    def matrix(self, matrix: Matrix) -> Node:
        terms = []
        for word in sorted(matrix.terms, key=order):
            minus, scale = self._term(matrix.terms[word])
            unit = [] if matrix.shape.is_scalar else [Identity(matrix.shape)]
            terms.append((minus, _product([scale, *(self._word(word) or unit)])))
        return _sum(terms) if terms else Zeros(matrix.shape)

    def _term(self, scalar: Scalar) -> Term:
        constant, factors = self.field.factors(scalar)
        above: list[Node] = [Number(abs(constant.numerator))]
        below: list[Node] = [Number(constant.denominator)]
        for factor, power in factors:
            (above if power > 0 else below).append(_power(self._polynomial(factor), abs(power)))
        top, bottom = _product(above), _product(below)
        return constant < 0, top if bottom is Number(1) else Quotient(top, bottom)

    def _polynomial(self, polynomial: Scalar) -> Node:
        atom = self.field.as_atom(polynomial)
        return self._atom(atom) if atom else _sum(list(map(self._term, polynomial.terms())))

    def _scalar(self, scalar: Scalar) -> Node:
        return _sum([self._term(scalar)])

    def _atom(self, atom: Atom) -> Node:
        payload = atom.payload
        match atom.kind:
            case Kind.WORD:
                return self._closed(payload)
            case Kind.TRACE:
                return Trace(_product(self._word(payload)))
            case Kind.DETERMINANT:
                return Determinant(self.matrix(payload))
            case Kind.ROOT:
                base = self._scalar(payload[0])
                return (
                    Root(base) if payload[1] == 2 else Power(base, Number(Fraction(1, payload[1])))
                )
            case Kind.LOG | Kind.EXP:
                return (Log if atom.kind is Kind.LOG else Exp)(self._scalar(payload))
            case Kind.MOMENT if payload:
                return Expectation(self._scalar(payload[0]), *in_order(payload[1]))
        return self._unknown(atom.key, SCALAR)

    def _closed(self, word: Word) -> Node:
        """Unit columns at the ends are subscripts."""
        ends = [end.payload for end in (word[0], word[-1]) if end.form is Form.UNIT]
        inner = word[word[0].form is Form.UNIT : len(word) - (word[-1].form is Form.UNIT)]
        if not ends or not inner or not all(isinstance(end, Index) for end in ends):
            return _product(self._word(word))
        if len(ends) == 1 and inner[0].opens:
            inner = tuple(letter.T for letter in reversed(inner))
        return Entry(_product(self._word(inner)), *ends)

    def _word(self, word: Word) -> list[Node]:
        if not word:
            return []
        if word[0].form is not Form.DEVIATION or len(word) < 2:
            return [self._letter(word[0]), *self._word(word[1:])]
        (left, level), (right, _) = word[0].key, word[1].key
        moment: Node = Variance(self._piece(left), *in_order(level))
        if left is not right:
            moment = Covariance(self._piece(left), self._piece(right), *in_order(level))
        return [moment, *self._word(word[2:])]

    def _piece(self, piece: Letter | Atom) -> Node:
        return self._letter(piece) if isinstance(piece, Letter) else self._atom(piece)

    def _letter(self, letter: Letter) -> Node:
        if letter.flipped:
            return Transpose(self._letter(letter.T))
        match letter.form:
            case Form.ONES:
                return Ones(letter.shape)
            case Form.UNIT if isinstance(letter.payload, Index):
                size = letter.shape.rows
                return Entry(Identity(Shape(size, size)), Whole(), letter.payload)
            case Form.DIAGONAL:
                return Diagonal(_product(self._word(letter.payload)))
            case Form.INVERSE:
                return Power(self.matrix(letter.payload), Number(-1))
            case Form.MOMENT if letter.payload:
                return Expectation(self.matrix(letter.payload[0]), *in_order(letter.payload[1]))
        return self._unknown(letter.key, letter.shape)

    def _unknown(self, key: object, shape: Shape) -> Node:
        match key:
            case Node():
                return key
            case (Variable() as variable, 0, 0) if variable.shape == shape:
                return variable
            case ((Letter() | Atom() as piece, frozenset() as level), 0, 0):
                return Expectation(self._piece(piece), *in_order(level))
        raise Stuck("an unknown with no name")
