"""Expectations, term by term. A moment that can't be taken apart is a new unknown."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from olsproof.language.shapes import SCALAR, Shape
from olsproof.prove.citations import Rule, Theorem
from olsproof.prove.indices.entries import placeholder, spare_index
from olsproof.prove.matrices.substitution import Substitution
from olsproof.prove.matrices.words import Form, Matrix, Word, order, rotations, transposed
from olsproof.prove.memory import Part, remembered
from olsproof.prove.probability.strands import Strands
from olsproof.prove.scalars.field import Atom, Kind, Monomial, Scalar, Sources
from olsproof.prove.work import Stuck


class Moments(Part):
    def expect(self, matrix: Matrix, given: Sources) -> Matrix:
        theory = self.theory
        theory.cite(Rule.LINEARITY)
        matrix = theory.equations.refresh(matrix)
        terms = (
            self._of_term(matrix.shape, word, Keyed(random), given) * fixed
            for word, coefficient in matrix.terms.items()
            for random, fixed in self.separated(coefficient, given)
        )
        return Matrix.sum(matrix.shape, terms)

    def scalar(self, scalar: Scalar, given: Sources) -> Scalar:
        return self.theory.algebra.scalar(self.expect(self.theory.algebra.lift(scalar), given))

    def covariance(self, left: Matrix, right: Matrix, given: Sources) -> Matrix:
        algebra = self.theory.algebra
        left, right = self._moving(left, given), algebra.transpose(self._moving(right, given))
        means = algebra.multiply(self.expect(left, given), self.expect(right, given))
        return self.expect(algebra.multiply(left, right), given) - means

    def _moving(self, matrix: Matrix, given: Sources) -> Matrix:
        """Without the terms that are fixed, which no covariance sees."""
        sources = self.theory.algebra.sources
        terms = matrix.terms.items()
        return Matrix(
            matrix.shape, {w: c for w, c in terms if sources(Matrix(SCALAR, {w: c})) - given}
        )

    def separated(self, scalar: Scalar, given: Sources) -> Iterator[tuple[Scalar, Scalar]]:
        """The terms of a scalar, each as a random monomial or fraction and a fixed factor."""
        field = self.field
        live = (
            field.mask_of(scalar, lambda atom: atom.sources - given)
            if scalar.mask & field.random
            else 0
        )
        divisor = field.one
        if field.atoms_of(scalar.denominator, live):
            for factor, power in field.factors(scalar.denominator)[1]:
                divisor *= factor**power if field.atoms_of(factor, live) else field.one
        below = scalar.denominator / divisor
        for monomial, fixed in field.collect(scalar.numerator, live):
            random = field.product(monomial) / divisor
            lead = field.number(random.lead)
            yield random / lead, fixed * lead / below

    @remembered
    def _of_term(self, shape: Shape, word: Word, keyed: Keyed, given: Sources) -> Matrix:
        theory, dependence, random = self.theory, self.theory.dependence, keyed.scalar
        term = Matrix(shape, {word: random})
        live = theory.algebra.sources(term) - given
        if not live:
            return term
        below = self.field.sources(random.denominator) - given
        if any(dependence.is_normal(frozenset([source]), given) for source in below):
            raise Stuck("a mean that may not exist, since a normal quantity divides")
        if word and all(letter.sources <= given for letter in word):
            return Matrix(shape, {word: self.field.one}) * self.scalar(random, given)
        if not word and shape != SCALAR:
            return theory.algebra.lift(self.scalar(random, given), shape)
        if (finer := dependence.refinement(live, given)) is not None:
            inner = self.expect(term, finer)
            # After E[v | u] = v, the first stage gives the term back.
            if theory.algebra.sources(inner).isdisjoint(live - finer):
                theory.cite(Theorem.TOWER)
                return self.expect(inner, given)
        ((monomial, _),) = self.field.collect(random.numerator, -1)
        if random.bottom is None:
            if (opened := self._entry_by_entry(shape, word, monomial, given)) is not None:
                return opened
            with suppress(Stuck):
                strands = Strands(theory, word, monomial, given)
                return strands.expectation(shape, theory.algebra.indices(term))
        if (part := dependence.split(live, given)) is not None:
            theory.cite(Theorem.INDEPENDENCE)
            return self.expect(self.expect(term, given | live - part), given)
        return self._unknown(word, monomial, random, given)

    def _entry_by_entry(
        self, shape: Shape, word: Word, monomial: Monomial, given: Sources
    ) -> Matrix | None:
        """Write a random diagonal or table as a sum over an index, and take that sum outside."""
        theory, algebra = self.theory, self.theory.algebra
        term = Matrix(shape, {word: self.field.product(monomial)})
        for atom in (None, *monomial):
            inside = (
                word
                if atom is None
                else atom.payload
                if atom.kind in (Kind.WORD, Kind.TRACE)
                else ()
            )
            for at, letter in enumerate(inside):
                if letter.form in (Form.DIAGONAL, Form.TABLE) and letter.sources - given:
                    size = letter.shape.columns if letter.opens else letter.shape.rows
                    index = spare_index(size, algebra.indices(term))
                    unit, cut = theory.entries.unit(index, size), at + letter.opens
                    opened = algebra.matrix((*inside[:cut], unit, unit.T, *inside[cut:]))
                    if atom is None:
                        term = opened * self.field.product(monomial)
                    else:
                        term *= algebra.trace(opened) / atom.value
                    return theory.sums.total(self.expect(term, given), index)
        return None

    def _unknown(self, word: Word, monomial: Monomial, random: Scalar, given: Sources) -> Matrix:
        algebra = self.theory.algebra
        if word:
            return self._unknown_matrix(word, random, given)
        products = [atom for atom in monomial if atom.kind in (Kind.WORD, Kind.TRACE)]
        if len(products) == 1:
            (atom,) = products
            turns = rotations(atom.payload) if atom.kind is Kind.TRACE else [atom.payload]
            inside = next((w for w in turns if w[0].sources <= given), turns[0])
            fixed_end = inside[0].sources <= given or inside[-1].sources <= given
            if (atom.kind is Kind.TRACE or fixed_end) and not self._entry_of_sample(random, given):
                whole = self._unknown_matrix(inside, random / atom.value, given)
                return algebra.lift(algebra.trace(whole))
        return algebra.lift(self._unknown_scalar(random, given))

    def _entry_of_sample(self, random: Scalar, given: Sources) -> bool:
        """Whether it is a function of one entry of an iid vector, and of no other index."""
        indices, sources = self.field.indices(random), self.field.sources(random)
        if len(indices) != 1 or not self.theory.dependence.of_entries(sources, given):
            return False
        (index,) = indices
        unit = self.theory.entries.unit(index, index.size)

        def is_entry(atom: Atom) -> bool:
            if atom.kind is not Kind.WORD:
                return atom.kind in (Kind.ROOT, Kind.LOG, Kind.EXP) or not (
                    atom.sources or atom.indices
                )
            forms = {letter.plain.form for letter in atom.payload if letter.sources}
            entry = len(atom.payload) == 2 and unit in (x.plain for x in atom.payload)
            return entry and forms == {Form.VARIABLE} if atom.sources or atom.indices else True

        inner = self.theory.algebra.inner_of(random)
        return all(is_entry(atom) for atom in self.field.atoms if atom.bit & inner)

    def _unknown_scalar(self, random: Scalar, given: Sources) -> Scalar:
        theory, field = self.theory, self.field
        level, indices = (
            theory.dependence.relevant(field.sources(random), given),
            field.indices(random),
        )
        if self._entry_of_sample(random, given):
            first = {index: placeholder(index.size) for index in indices}
            key, indices = Substitution(theory, first).scalar(random).key, frozenset()
        else:
            key = random.key
        value = field.atom(
            (key, level),
            Kind.MOMENT,
            (random, level),
            level,
            indices,
            theory.algebra.inner_of(random),
        ).value
        theory.signs.hint(value, random)
        return theory.equations.current(value)

    def _unknown_matrix(self, word: Word, weight: Scalar, given: Sources) -> Matrix:
        """Fixed letters at either end leave the expectation."""
        theory, algebra = self.theory, self.theory.algebra
        live = [at for at, letter in enumerate(word) if letter.sources - given]
        head, core, tail = word[: live[0]], word[live[0] : live[-1] + 1], word[live[-1] + 1 :]
        mirror = transposed(core)
        plain = (
            core if core[-1].closes else mirror if core[0].opens else min(core, mirror, key=order)
        )
        inside = Matrix(Shape(plain[0].shape.rows, plain[-1].shape.columns), {plain: weight})
        level = theory.dependence.relevant(algebra.sources(inside), given)
        key, indices = (plain, weight.key, level), algebra.indices(inside)
        if core == mirror and weight.is_one and not indices and theory.definiteness.root_of(core):
            # A mean of semidefinite matrices is the square of one.
            mean = (algebra.letter(key, Form.ROOT, inside.shape, None, level, indices, True),) * 2
            return algebra.matrix(head + mean + tail)
        payload = (inside, level)
        letter = algebra.letter(
            key, Form.MOMENT, inside.shape, payload, level, indices, core == mirror
        )
        return algebra.matrix((*head, letter if plain == core else letter.T, *tail))


class Keyed:
    """A scalar as the key of a cache."""

    def __init__(self, scalar: Scalar) -> None:
        self.scalar, self.key = scalar, scalar.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keyed) and self.key == other.key
