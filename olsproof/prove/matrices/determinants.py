"""Determinants and ranks."""

from __future__ import annotations

from contextlib import suppress

from olsproof.prove.citations import Theorem
from olsproof.prove.matrices.blocks import Grid
from olsproof.prove.matrices.inverses import Update
from olsproof.prove.matrices.words import (
    Form,
    Matrix,
    Word,
    order,
    rotations,
    square_segments,
    transposed,
)
from olsproof.prove.memory import Part
from olsproof.prove.scalars.field import Kind, Scalar
from olsproof.prove.work import Stuck


class Determinants(Part):
    def determinant(self, matrix: Matrix) -> Scalar:
        theory, algebra, inverses = self.theory, self.theory.algebra, self.theory.inverses
        matrix = theory.equations.refresh(matrix)
        if matrix.shape.is_scalar or not matrix:
            return algebra.scalar(matrix)
        theory.cite(Theorem.DETERMINANTS)
        if theory.blocks.is_split(matrix.shape):
            return self._of_grid(theory.blocks.grid(matrix))
        if entry := theory.entries.diagonal_entry(matrix):
            return theory.functions.product(*entry)
        if rotated := inverses.unrotated(matrix):
            return self.determinant(rotated[1])
        if (value := self._of_two_eigenvalues(matrix)) is not None:
            return value
        update = Update(matrix)
        if update.rows and inverses.is_invertible(update.base):
            return self.determinant(update.base) * inverses.laplace(inverses.capacitance(update)[2])
        if len(matrix.terms) == 2:
            for word in sorted(matrix.terms, key=order):
                term = Matrix(matrix.shape, {word: matrix.terms[word]})
                if inverses.is_invertible(term):
                    rest = algebra.multiply(inverses.inverse(term), matrix - term)
                    return self.determinant(term) * self._of_identity_plus(rest)
        scale, core = inverses.content(matrix)
        value = theory.functions.size_power(scale, matrix.shape.rows)
        if core.single is None:
            return value * self.atom(Kind.DETERMINANT, core)
        for segment in square_segments(core.single[0]) if core.single[0] else []:
            value *= self._of_segment(segment)
        return value

    def _of_two_eigenvalues(self, matrix: Matrix) -> Scalar | None:
        """a I + b P, for an idempotent P, has the eigenvalue a + b as often as P's rank."""
        theory, algebra, size = self.theory, self.theory.algebra, matrix.shape.rows
        plain = algebra.scalar(matrix)
        rest = matrix - algebra.lift(plain, matrix.shape)
        square = algebra.multiply(rest, rest)
        word = next((word for word in rest.terms if word in square.terms), None)
        if word is None or not plain:
            return None
        scale = square.terms[word] / rest.terms[word]
        defined = theory.signs.is_nonzero(scale.denominator)
        if not defined or not theory.equations.is_zero(square - rest * scale):
            return None
        idempotent = rest * scale.reciprocal()
        if not all(theory.signs.is_nonzero(c.denominator) for c in idempotent.terms.values()):
            return None
        rank = algebra.as_size(algebra.trace(idempotent))
        if rank is None:
            return None
        theory.cite(Theorem.IDEMPOTENT_RANK)
        power = theory.functions.size_power
        with suppress(Stuck):
            return power(plain + scale, rank) * power(plain, size - rank)
        return None

    def _of_segment(self, word: Word) -> Scalar:
        if len(word) == 1 and word[0].form is Form.INVERSE:
            return self.determinant(word[0].payload).reciprocal()
        if len(word) == 1 and word[0].form is Form.DIAGONAL:
            return self.determinant(self.theory.algebra.matrix(word))
        return self.atom(Kind.DETERMINANT, self.theory.algebra.matrix(word))

    def _of_identity_plus(self, rest: Matrix) -> Scalar:
        """det(I + AB) = det(I + BA), so one rotation stands for all."""
        algebra = self.theory.algebra
        if rest.single and rest.single[0]:
            word, coefficient = rest.single
            rest = algebra.matrix(min(rotations(word), key=order)) * coefficient
        whole = algebra.identity(rest.shape.rows) + rest
        if rest.shape.is_scalar or len(whole.terms) < 2:
            return self.determinant(whole)
        return self.atom(Kind.DETERMINANT, whole)

    def _of_grid(self, grid: Grid) -> Scalar:
        inverses = self.theory.inverses
        if numbers := inverses.numbers(grid):
            return inverses.laplace(numbers)
        if len(grid) == 1:
            return self.determinant(grid[0][0])
        self.theory.cite(Theorem.SCHUR)
        for k, row in enumerate(grid):
            others = [j for j in range(len(grid)) if j != k]
            triangular = not any(row[j] for j in others) or not any(grid[j][k] for j in others)
            if triangular or inverses.is_invertible(row[k]):
                swept = grid if triangular else inverses.sweep(grid, k)
                rest = [[swept[i][j] for j in others] for i in others]
                return self.determinant(row[k]) * self._of_grid(rest)
        raise Stuck("a block determinant with no diagonal block that is known to be invertible")

    def rank(self, matrix: Matrix) -> Scalar:
        theory, algebra, inverses = self.theory, self.theory.algebra, self.theory.inverses
        matrix = theory.equations.refresh(matrix)
        if not matrix:
            return self.field.zero
        scale, core = inverses.content(matrix)
        if not theory.signs.is_nonzero(scale):
            return self.atom(Kind.RANK, matrix)
        for candidate in (core, matrix) if matrix.shape.is_square else ():
            if theory.equations.is_zero(algebra.multiply(candidate, candidate) - candidate):
                theory.cite(Theorem.IDEMPOTENT_RANK)
                return algebra.trace(candidate)
        theory.cite(Theorem.FULL_RANK)
        for side in (core, algebra.transpose(core)):
            square = side.shape.is_square
            gram = side if square else algebra.multiply(algebra.transpose(side), side)
            if inverses.is_invertible(gram):
                return algebra.size(side.shape.columns)
            if side.single and len(word := side.single[0]) > 1:
                if word == transposed(word) and len(word) % 2 == 0:
                    return self.rank(algebra.matrix(word[len(word) // 2 :]))
                if inverses.is_injective(word[:1]):
                    return self.rank(algebra.matrix(word[1:]))
        return self.atom(Kind.RANK, core)

    def atom(self, kind: Kind, matrix: Matrix) -> Scalar:
        algebra = self.theory.algebra
        key = frozenset([matrix.key, algebra.transpose(matrix).key])
        atom = self.field.atom(
            key,
            kind,
            matrix,
            algebra.sources(matrix),
            algebra.indices(matrix),
            algebra.inner_of(matrix),
        )
        return self.theory.equations.current(atom.value)
