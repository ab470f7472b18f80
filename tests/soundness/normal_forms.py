"""A normal form written as a formula again, so that the refuter can evaluate it."""

from fractions import Fraction

from olsproof.language import algebra as al
from olsproof.language.conditions import conditions
from olsproof.language.indexed import Delta, Entry, Table
from olsproof.language.nodes import Identity, Index, Number, Ones, Variable, Whole, Zeros
from olsproof.language.probability import Covariance, Expectation
from olsproof.language.shapes import Shape
from olsproof.prove.features import combined, features
from olsproof.prove.matrices.words import Form, Letter
from olsproof.prove.probability.dependence import in_order
from olsproof.prove.scalars.field import Atom, Kind
from olsproof.prove.theory import Premises, Theory
from olsproof.prove.work import Crowded, OutOfWork, Stuck


class Nameless(Exception):
    """An unknown of the prover's own, such as a third cumulant, that no formula spells."""


def normal_form(node, assumptions):
    """None if there is none, or if it can't be written."""
    found = combined([*map(features, assumptions), features(node)])
    premises = Premises(
        assumptions,
        conditions(node),
        partitions=found.partitions,
        conditionings=found.conditionings,
    )
    try:
        theory = Theory(premises, 96)
        value = theory.equations.refresh(theory.normal.matrix(node))
        written = Writer(theory).matrix(value)
    except (Stuck, OutOfWork, Crowded, Nameless):
        return None
    # The normals that stand in for a chi-squared variable have no value on an instance.
    declared = {variable for part in (node, *assumptions) for variable in part.variables}
    return written if declared.issuperset(written.variables) else None


class Writer:
    def __init__(self, theory):
        self.theory = theory

    def matrix(self, matrix):
        terms = (
            al.Times(self.scalar(c), self.word(word) if word else Identity(matrix.shape))
            for word, c in matrix.terms.items()
        )
        return al.Plus(Zeros(matrix.shape), *terms)

    def scalar(self, scalar):
        top, bottom = map(self._polynomial, (scalar.numerator, scalar.denominator))
        return top if scalar.bottom is None else al.Quotient(top, bottom)

    def _polynomial(self, polynomial):
        terms = (
            al.Times(Number(coefficient.rational), *map(self.atom, monomial))
            for monomial, coefficient in self.theory.field.collect(polynomial, -1)
        )
        return al.Plus(Number(0), *terms)

    def atom(self, atom):
        payload, key = atom.payload, atom.key
        match atom.kind:
            case Kind.SIZE:
                return key
            case Kind.WORD | Kind.TRACE:
                return al.Trace(self.word(payload))
            case Kind.DETERMINANT:
                return al.Determinant(self.matrix(payload))
            case Kind.RANK:
                return al.Rank(self.matrix(payload))
            case Kind.ROOT:
                return al.Power(self.scalar(payload[0]), Number(Fraction(1, payload[1])))
            case Kind.LOG:
                return al.Log(al.Abs(self.scalar(payload)))
            case Kind.EXP:
                return al.Exp(self.scalar(payload))
            case Kind.POWER:
                return al.Power(self.scalar(payload[0]), payload[1])
            case Kind.MOMENT if payload:
                return Expectation(self.scalar(payload[0]), *in_order(payload[1]))
        return self._block(key)

    def word(self, word):
        factors, rest = [], iter(word)
        for letter in rest:
            if letter.form is not Form.DEVIATION:
                factors.append(self.letter(letter))
                continue
            other = next(rest, None)
            if other is None or not letter.flipped or other.form is not Form.DEVIATION:
                raise Nameless
            (left, level), (right, _) = letter.key, other.key
            factors.append(Covariance(self._piece(left), self._piece(right), *in_order(level)))
        return al.Times(*factors)

    def _piece(self, piece):
        return self.atom(piece) if isinstance(piece, Atom) else self.letter(piece)

    def letter(self, letter):
        if letter.flipped:
            return al.Transpose(self.letter(letter.T))
        payload, key, rows = letter.payload, letter.key, letter.shape.rows
        i, j = Index("i", rows), Index("j", rows)
        match letter.form:
            case Form.ONES:
                return Ones(letter.shape)
            case Form.UNIT:
                position = payload if isinstance(payload, Index) else al.size_node(payload)
                return Entry(Identity(Shape(rows, rows)), Whole(), position)
            case Form.COUNT:
                return Table(i, i)
            case Form.SKEW:
                gap = al.Plus(j, al.Negative(i))
                half = Number(Fraction(1, 2))
                above, below = (al.Abs(al.Plus(gap, x)) for x in (half, al.Negative(half)))
                return Table(al.Plus(above, al.Negative(below)), i, j)
            case Form.LAG:
                return Table(Delta(i, al.Plus(j, Number(1))), i, j)
            case Form.INJECTION:
                return self._place(rows, key)
            case Form.DIAGONAL:
                return al.Diagonal(self.word(payload))
            case Form.TABLE:
                return Table(self.scalar(payload[0]), *payload[1])
            case Form.INVERSE:
                return al.Power(self.matrix(payload), Number(-1))
            case Form.MOMENT if payload:
                return Expectation(self.matrix(payload[0]), *in_order(payload[1]))
        block = self._block(key)
        return block if block.shape == letter.shape else al.Transpose(block)

    def _place(self, size, number):
        parts = self.theory.blocks.parts(size)
        shapes = (Shape(part, parts[number]) for part in parts)
        return al.Blocks([[(Zeros, Identity)[k == number](s)] for k, s in enumerate(shapes)])

    def _block(self, key):
        """A block of a declared variable, or of the mean of one."""
        match key:
            case (Variable() as whole, int(i), int(j)):
                pass
            case ((Letter() | Atom() as piece, frozenset() as level), int(i), int(j)):
                whole = Expectation(self._piece(piece), *in_order(level))
            case _:
                raise Nameless
        left, right = map(self._place, whole.shape, (i, j))
        return al.Times(al.Transpose(left), al.Times(whole, right))
