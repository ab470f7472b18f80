"""Positive semidefinite matrices: words of the form F' M F, their sums, and their roots."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from olsproof.language.nodes import Index
from olsproof.language.shapes import ONE, Shape
from olsproof.prove.citations import Theorem
from olsproof.prove.indices.entries import spare_index
from olsproof.prove.matrices.words import (
    Form,
    Letter,
    Matrix,
    Word,
    indices_of,
    rotations,
    transposed,
)
from olsproof.prove.memory import Part, remembered
from olsproof.prove.order.signs import DEEP, QUICK
from olsproof.prove.order.signsets import (
    ANY,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    is_one_sided,
    within,
)
from olsproof.prove.scalars.field import Atom, Kind, Scalar
from olsproof.prove.work import Stuck

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory


class Root(NamedTuple):
    """F' M F, for a semidefinite M; None is the identity."""

    factor: Matrix
    metric: Matrix | None = None


class Definiteness(Part):
    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self._roots: list[Letter] = []
        self._assumed: list[Matrix] = []
        self._open: set[Word] = set()

    def assume(self, matrix: Matrix, strict: bool) -> None:
        theory, algebra = self.theory, self.theory.algebra
        theory.equations.learn(matrix - algebra.transpose(matrix))
        matrix = theory.equations.refresh(matrix)
        if theory.blocks.is_split(matrix.shape):
            self._assumed.append(matrix)
            self._assume_blocks(matrix, strict)
        elif entry := theory.entries.diagonal_entry(matrix):
            theory.signs.learn(entry[0], NONNEGATIVE)
        elif list(matrix.terms) == [()]:
            theory.signs.learn(matrix.terms[()], NONNEGATIVE)
        elif not self._is_termwise(matrix):
            self.root(matrix)
        if strict:
            theory.inverses.inverse(matrix)

    def _assume_blocks(self, matrix: Matrix, strict: bool) -> None:
        grid = self.theory.blocks.grid(matrix)
        if (numbers := self.theory.inverses.numbers(grid)) is None:
            for k, row in enumerate(grid):
                self.assume(row[k], strict)
            return
        for minor in self._minors(numbers):
            self.theory.signs.learn(minor, POSITIVE if strict else NONNEGATIVE)

    def _minors(self, numbers: list[list[Scalar]]) -> list[Scalar]:
        sides = range(len(numbers))
        chosen = (kept for count in sides for kept in combinations(sides, count + 1))
        laplace = self.theory.inverses.laplace
        return [laplace([[numbers[i][j] for j in kept] for i in kept]) for kept in chosen]

    def root(self, matrix: Matrix) -> Matrix:
        """The square root of a matrix that the caller knows to be semidefinite."""
        theory, algebra = self.theory, self.theory.algebra
        matrix = theory.equations.refresh(matrix)
        if theory.blocks.is_split(matrix.shape):
            raise Stuck("the root of a block matrix")
        if entry := theory.entries.diagonal_entry(matrix):
            root = theory.functions.power(entry[0], Fraction(1, 2))
            return theory.entries.diagonal(theory.sums.table(root, entry[1]))
        known = [algebra.matrix((letter,)) for letter in self._roots]
        only = matrix.single[0] if matrix.single else ()
        if len(only) == 1 and only[0].form is Form.INVERSE and matrix.terms[only].is_one:
            return theory.inverses.inverse(self.root(theory.inverses.inverted(only[0])))
        half = only[: len(only) // 2]
        if (
            half
            and half * 2 == only
            and half[0].shape.rows == half[-1].shape.columns
            and self.root_of(half)
        ):
            known.append(algebra.matrix(half))
        known += [theory.inverses.inverse(r) for r in known if theory.inverses.is_invertible(r)]
        for candidate in [algebra.identity(matrix.shape.rows), *known]:
            square = algebra.multiply(candidate, candidate)
            word = next(iter(square.terms), None)
            if word in matrix.terms and square.terms[word].rational:
                scale = matrix.terms[word] / square.terms[word]
                definite = not word or theory.signs.holds(scale, NONNEGATIVE)
                if definite and theory.equations.is_zero(square * scale - matrix):
                    return candidate * theory.functions.power(scale, Fraction(1, 2))
        sources, indices = algebra.sources(matrix), algebra.indices(matrix)
        letter = algebra.letter(matrix.key, Form.ROOT, matrix.shape, None, sources, indices, True)
        if letter not in self._roots:
            self._roots.append(letter)
            theory.equations.learn(algebra.matrix((letter, letter)) - matrix)
        return algebra.matrix((letter,))

    @remembered
    def root_of(self, word: Word) -> Root | None:
        if word != transposed(word) or word in self._open:
            return None
        algebra, half = self.theory.algebra, len(word) // 2
        if len(word) % 2 == 0:
            return Root(algebra.matrix(word[half:]))
        self._open.add(word)
        try:
            root = self._root_of_letter(word[half])
        finally:
            self._open.remove(word)
        if root is None or not half:
            return root
        return Root(algebra.multiply(root.factor, algebra.matrix(word[half + 1 :])), root.metric)

    def _root_of_letter(self, letter: Letter) -> Root | None:
        theory, algebra = self.theory, self.theory.algebra
        matrix, identity = algebra.matrix((letter,)), algebra.identity(letter.shape.rows)
        if letter.form is Form.INVERSE:
            payload = theory.equations.refresh(letter.payload)
            word, scale = payload.single or ((), self.field.zero)
            if word and scale.is_one and (root := self.root_of(word)):
                return Root(algebra.multiply(root.factor, matrix), root.metric)
            return Root(matrix, payload) if self.is_semidefinite(payload) else None
        if letter.form is Form.ROOT:
            return Root(identity, matrix)
        if entry := theory.entries.diagonal_entry(matrix):
            return (
                Root(identity, matrix) if within(theory.signs.sign(entry[0]), NONNEGATIVE) else None
            )
        return (
            Root(matrix)
            if theory.equations.is_zero(algebra.matrix((letter,) * 2) - matrix)
            else None
        )

    def root_of_atom(self, atom: Atom) -> Root | None:
        words = rotations(atom.payload) if atom.kind is Kind.TRACE else [atom.payload]
        return next(filter(None, map(self.root_of, words)), None)

    def entrywise_root(self, atom: Atom) -> Root | None:
        """The sum of g_i^2 h_i, with h not negative, is the squared length of g_i sqrt(h_i)."""
        theory = self.theory
        if (general := self._general_term(atom.payload)) is None:
            return None
        constant, factors = self.field.factors(general[0])
        entry, odd = self.field.one, self.field.number(constant)
        for factor, power in factors:
            entry, odd = entry * factor ** (power // 2), odd * factor ** (power % 2)
        if not within(theory.signs.sign(odd), NONNEGATIVE):
            return None
        return Root(
            theory.sums.table(entry * theory.functions.power(odd, Fraction(1, 2)), general[1])
        )

    def _is_definite(self, root: Root, either_side: bool = False) -> bool:
        inverses, single = self.theory.inverses, root.factor.single
        if single is None or not self.theory.signs.is_nonzero(single[1]):
            return False
        words = (single[0], transposed(single[0])) if either_side else (single[0],)
        full = any(map(inverses.is_injective, words))
        if not full or root.metric is None:
            return full
        lone = root.metric.single
        if lone and len(lone[0]) == 1:
            return inverses.is_injective(lone[0])
        return inverses.is_invertible(root.metric)

    def sign_of(self, atom: Atom) -> int:
        """Of an inner product, a trace or a determinant."""
        theory = self.theory
        if atom.kind is Kind.DETERMINANT:
            signs = NONNEGATIVE if self._is_termwise(atom.payload) else ANY
            return signs & (NONZERO if theory.inverses.is_invertible(atom.payload) else ANY)
        if root := self.root_of_atom(atom):
            if self._is_definite(root, either_side=atom.kind is Kind.TRACE):
                return POSITIVE
            return (
                NONNEGATIVE & self._entrywise(atom.payload) if root.metric is None else NONNEGATIVE
            )
        return self._entrywise(atom.payload)

    def _general_term(self, word: Word) -> tuple[Scalar, Index] | None:
        """Of a sum of products of entries such as 1' w, where their signs may be known."""
        theory = self.theory
        if (
            not word[0].opens
            or indices_of(word)
            or any(x.form is not Form.DIAGONAL for x in word[1:-1])
        ):
            return None
        legs = [(word[0].T,), *(x.payload for x in word[1:-1]), word[-1:]]
        forms = {leg[0].form for leg in legs}
        if Form.UNIT in forms or not (
            theory.signs.speaks_of_entries or Form.TABLE in forms or len(legs) > 2
        ):
            return None
        index, entry = spare_index(word[-1].shape.rows, frozenset()), self.field.one
        for leg in legs:
            entry *= theory.entries.at(theory.algebra.matrix(leg), index)
        return theory.equations.simplify(entry), index

    def _entrywise(self, word: Word) -> int:
        general = self._general_term(word)
        signs = ANY if general is None else self.theory.signs.sign(general[0])
        return signs if is_one_sided(signs) else ANY

    def _is_termwise(self, matrix: Matrix, deep: bool = False) -> bool:
        sign = self.theory.signs.sign
        return all(not word or self.root_of(word) for word in matrix.terms) and all(
            within(sign(c, DEEP if deep else QUICK), NONNEGATIVE) for c in matrix.terms.values()
        )

    def is_plainly_definite(self, matrix: Matrix) -> bool:
        """A sum of semidefinite terms, one of which is definite."""
        if not self._is_termwise(matrix):
            return False
        for word, coefficient in matrix.terms.items():
            root = self.root_of(word) if word else None
            if self.theory.signs.is_positive(coefficient) and (not root or self._is_definite(root)):
                self.theory.cite(*([Theorem.FULL_RANK] if root else []))
                return True
        return False

    def is_definite(self, matrix: Matrix) -> bool:
        theory = self.theory
        if matrix.shape.is_scalar:
            return theory.signs.holds(theory.algebra.scalar(matrix), POSITIVE)
        return self.is_semidefinite(matrix) and self._is_regular(matrix, 2)

    def _is_regular(self, matrix: Matrix, depth: int) -> bool:
        matrix = self.theory.equations.refresh(matrix)
        return self.theory.inverses.is_invertible(matrix) or (
            depth > 0 and any(self._is_regular(m, depth - 1) for m in self._congruent(matrix))
        )

    def is_semidefinite(self, matrix: Matrix) -> bool:
        theory, algebra = self.theory, self.theory.algebra
        matrix = theory.equations.refresh(matrix)
        if not theory.equations.is_zero(matrix - algebra.transpose(matrix)):
            return False
        if self._by_structure(matrix, 3):
            return True
        if theory.blocks.is_split(matrix.shape):
            if any(theory.equations.is_zero(matrix - known) for known in self._assumed):
                return True
            if numbers := theory.inverses.numbers(theory.blocks.grid(matrix)):
                return all(theory.signs.holds(m, NONNEGATIVE) for m in self._minors(numbers))
        probe = theory.blocks.unknown("probe", Shape(matrix.shape.rows, ONE), Form.UNKNOWN)
        return theory.signs.holds(
            algebra.inner(probe, algebra.multiply(matrix, probe)), NONNEGATIVE
        )

    def _by_structure(self, matrix: Matrix, depth: int) -> bool:
        """For a symmetric matrix."""
        theory, algebra = self.theory, self.theory.algebra
        matrix = theory.equations.refresh(matrix)
        if self._is_termwise(matrix, deep=True):
            return True
        if entry := theory.entries.diagonal_entry(matrix):
            return theory.signs.holds(entry[0], NONNEGATIVE)
        square = algebra.multiply(matrix, matrix)
        word = next(iter(matrix.terms))
        if word in square.terms and theory.signs.is_nonzero(matrix.terms[word]):
            scale = square.terms[word] / matrix.terms[word]
            # If the scale is 0, so is the square, and with it the matrix.
            if theory.equations.is_zero(square - matrix * scale):
                return theory.signs.holds(scale, NONNEGATIVE)
        if not depth:
            return False
        words = list(matrix.terms)
        if all(len(w) > 1 and w[-1] is word[-1] and w[0] is word[-1].T for w in words):
            size = word[-1].shape.rows
            inner = algebra.combine(Shape(size, size), [(w[1:-1], matrix.terms[w]) for w in words])
            # F' N F may be symmetric though N is not, and only N's symmetric part counts.
            return self._by_structure(inner + algebra.transpose(inner), depth)
        return any(self._by_structure(other, depth - 1) for other in self._congruent(matrix))

    def _congruent(self, matrix: Matrix) -> list[Matrix]:
        """A' M A, for each A whose inverse ends a term of M."""
        algebra = self.theory.algebra
        ends = {word[-1]: None for word in matrix.terms if word and word[-1].form is Form.INVERSE}
        clearing = map(self.theory.inverses.inverted, ends)
        return [algebra.multiply(algebra.transpose(a), matrix, a) for a in clearing]

    def of_quadratic_form(self, polynomial: Scalar) -> int:
        """The sign of v' M v, from that of M."""
        algebra = self.theory.algebra
        words = self.field.mask_of(polynomial, lambda atom: atom.kind is Kind.WORD)
        terms = [(m[0].payload, c) for m, c in self.field.collect(polynomial, words) if len(m) == 1]
        if len(terms) < 2 or len(terms) < len(self.field.collect(polynomial, words)):
            return ANY
        end = terms[0][0][-1]
        if any(word[-1] is not end or word[0] is not end.T for word, _ in terms):
            return ANY
        size = end.shape.rows
        form = algebra.combine(Shape(size, size), [(word[1:-1], c) for word, c in terms])
        form += algebra.transpose(form)
        if self._by_structure(form, 3):
            return NONNEGATIVE
        return NONPOSITIVE if self._by_structure(-form, 3) else ANY
