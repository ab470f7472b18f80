"""Sums over an index. The columns whose entries are multiplied there are its legs.

With no leg the sum counts, with one it attaches the ones, with two it joins them, and further
legs become diagonal matrices in between. So `sum x_i y_i` is x' y, with no rule to say so.
"""

from __future__ import annotations

from contextlib import suppress

from olsproof.language.nodes import Index
from olsproof.language.shapes import ONE, Shape
from olsproof.prove.indices.entries import heft, is_fixed, placeholder, spare_index
from olsproof.prove.matrices.substitution import Substitution
from olsproof.prove.matrices.words import Form, Matrix, Word, indices_of, transposed
from olsproof.prove.memory import Part, remembered
from olsproof.prove.scalars.field import Atom, Kind, Monomial, Scalar
from olsproof.prove.work import Stuck

Legs = list[tuple[tuple[Word, ...], Scalar]]


class Sums(Part):
    def total(self, matrix: Matrix, index: Index, traces: bool = True) -> Matrix:
        unit = self.theory.entries.unit(index, index.size)
        joined = []
        for word, coefficient in matrix.terms.items():
            left, right = unit in word, unit.T in word
            cut = word.index(unit) if left else 0
            head, tail = word[:cut], word[cut + left + right :]
            if index in indices_of(head + tail) or (right and word[cut + left] is not unit.T):
                if left or index in indices_of(tuple(x for x in word if x is not unit.T)):
                    raise Stuck("a sum whose index is inside an inverse")
                cut = word.index(unit.T)
                head, tail = word[:cut], word[cut + 1 :]
            for monomial, divisors, factor in self._monomials(coefficient, index):
                if (
                    not (left or right)
                    and (value := self._as_trace(monomial, divisors, index, traces)) is not None
                ):
                    joined.append((word, factor * value))
                    continue
                for legs, weight in self._legs(monomial, divisors, index):
                    middle = self._join(legs, index, left, right)
                    if left or right:
                        joined.append((head + middle + tail, factor * weight))
                    else:
                        value = self.theory.algebra.scalar(self.theory.algebra.matrix(middle))
                        joined.append((word, factor * weight * value))
        return self.theory.algebra.combine(matrix.shape, joined)

    def scalar_total(self, scalar: Scalar, index: Index) -> Scalar:
        algebra = self.theory.algebra
        return algebra.scalar(self.total(algebra.lift(scalar), index))

    def table(self, entry: Scalar, *indices: Index) -> Matrix:
        """The column or matrix with this general entry."""
        algebra, entries = self.theory.algebra, self.theory.entries
        frame = entries.basis(indices[0])
        if len(indices) == 2:
            frame = algebra.multiply(frame, algebra.transpose(entries.basis(indices[1])))
        result = frame * entry
        for index in indices:
            result = self.total(result, index)
        return result

    def legs(self, scalar: Scalar, index: Index) -> Legs:
        """A scalar as a sum of products of entries at the index, with coefficients free of it."""
        return [
            (legs, factor * weight)
            for monomial, divisors, factor in self._monomials(scalar, index)
            for legs, weight in self._legs(monomial, divisors, index)
        ]

    def _join(self, legs: tuple[Word, ...], index: Index, left: bool, right: bool) -> Word:
        entries = self.theory.entries
        rest = sorted(legs, key=heft)
        ones = (entries.ones(index.size),)
        end = () if right else rest.pop() if rest else ones
        start = () if left else transposed(rest.pop() if rest else ones)
        return start + sum(map(entries.diagonal_word, rest), ()) + end

    def _monomials(
        self, scalar: Scalar, index: Index
    ) -> list[tuple[Monomial, list[Scalar], Scalar]]:
        """Each term's atoms and irreducible divisors that hold the index, and the rest of it."""
        field = self.field
        scalar = self.theory.equations.simplify(scalar)
        mask = field.mask_of(scalar, lambda atom: index in atom.indices)
        if scalar.bottom is None or not field.atoms_of(scalar.denominator, mask):
            below = scalar.denominator
            return [(m, [], c / below) for m, c in field.collect(scalar.numerator, mask)]
        divisors = [
            factor
            for factor, power in field.factors(scalar.denominator)[1]
            if field.atoms_of(factor, mask)
            for _ in range(power)
        ]
        # Partial fractions, so that h / (1 - h) and 1 / (1 - h) - 1 have one sum.
        for divisor in divisors:
            atom = field.atoms_of(divisor, mask)[-1]
            *lower, lead = field.coefficients(divisor, atom)
            if lead.rational is not None:
                value = atom.value ** len(lower) - divisor / lead
                rest = field.lower(scalar.numerator, atom, len(lower), value) / scalar.denominator
                if rest and rest - scalar:
                    return self._monomials(rest, index) + self._monomials(scalar - rest, index)
        below = scalar.denominator
        for divisor in divisors:
            below /= divisor
        return [(m, divisors, c / below) for m, c in field.collect(scalar.numerator, mask)]

    def _loop(self, atom: Atom, index: Index) -> Word | None:
        """The matrix A, if the atom is A_ii."""
        word: Word = atom.payload if atom.kind is Kind.WORD else ()
        unit = self.theory.entries.unit(index, index.size)
        if word[:1] + word[-1:] == (unit.T, unit) and index not in indices_of(word[1:-1]):
            return word[1:-1]
        return None

    def of_diagonal(self, entry: Scalar, index: Index) -> Scalar | None:
        """The sum of A_ii, if that is what the entry is."""
        atom = self.field.as_atom(entry)
        loop = atom and self._loop(atom, index)
        return self.theory.algebra.cycle(loop) if loop else None

    def _as_trace(
        self, monomial: Monomial, divisors: list[Scalar], index: Index, weighted: bool
    ) -> Scalar | None:
        """The sum of w_i A_ii is the trace of diag(w) A, where rules about A can apply."""
        loops = [(atom, loop) for atom in monomial if (loop := self._loop(atom, index))]
        if len(loops) != 1 or ((divisors or len(monomial) > 1) and not weighted):
            return None
        ((atom, loop),) = loops
        others = tuple(other for other in monomial if other is not atom)
        words = [
            (sum(map(self.theory.entries.diagonal_word, legs), ()) + loop, weight)
            for legs, weight in self._legs(others, divisors, index)
        ]
        algebra = self.theory.algebra
        return algebra.trace(algebra.combine(Shape(index.size, index.size), words))

    def weighted_diagonal(self, word: Word) -> Scalar | None:
        """The trace of diag(w) A as the sum of w_i A_ii, if A holds no other diagonal matrix."""
        diagonal = [letter.form is Form.DIAGONAL for letter in word]
        starts = [at for at, here in enumerate(diagonal) if here and not diagonal[at - 1]]
        if len(starts) != 1 and not all(diagonal):
            return None
        algebra, at = self.theory.algebra, starts[0] if starts else 0
        index = spare_index(word[at].shape.rows, indices_of(word))
        unit = self.theory.entries.unit(index, index.size)
        entry = algebra.matrix((unit.T, *word[at:], *word[:at], unit))
        with suppress(Stuck):
            return algebra.scalar(self.total(entry, index, traces=False))
        return None

    def _legs(self, monomial: Monomial, divisors: list[Scalar], index: Index) -> Legs:
        columns = [self._column(atom, index) for atom in monomial]
        columns += [self._tabled(divisor.reciprocal(), index) for divisor in divisors]
        found: Legs = [((), self.field.one)]
        for column in columns:
            found = [((*legs, w), a * b) for legs, a in found for w, b in column.terms.items()]
        return found

    @remembered
    def _column(self, atom: Atom, index: Index) -> Matrix:
        """The column whose entry at the index is this atom."""
        if atom.kind is Kind.WORD:
            unit = self.theory.entries.unit(index, index.size)
            for word in (atom.payload, transposed(atom.payload)):
                if word[0] is unit.T and index not in indices_of(word[1:]):
                    return self.theory.algebra.matrix(word[1:])
        return self._tabled(atom.value, index)

    def _tabled(self, entry: Scalar, index: Index) -> Matrix:
        """A column that is only known entry by entry, such as log x_i or H_ii."""
        others = self.field.indices(entry) - {index}
        if not all(map(is_fixed, others)):
            raise Stuck("a double sum that is no product of matrices")
        bound = placeholder(index.size)
        renamed = (
            entry if index is bound else Substitution(self.theory, {index: bound}).scalar(entry)
        )
        sign = self.field.number(renamed.lead)
        renamed /= sign
        algebra = self.theory.algebra
        shape, sources = Shape(index.size, ONE), self.field.sources(renamed)
        letter = algebra.letter(
            renamed.key, Form.TABLE, shape, (renamed, (bound,)), sources, others
        )
        return algebra.matrix((letter,)) * sign
