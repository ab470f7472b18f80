"""Inverses. One that can't be written in others is a new letter, with its two equations."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from olsproof.language.shapes import ONE, Shape
from olsproof.prove.citations import Citation, Theorem
from olsproof.prove.matrices.blocks import Grid
from olsproof.prove.matrices.words import (
    Form,
    Letter,
    Matrix,
    Terms,
    Word,
    accumulate,
    halves,
    order,
    square_segments,
    transposed,
)
from olsproof.prove.memory import Part
from olsproof.prove.order.signsets import NONNEGATIVE, NONZERO
from olsproof.prove.scalars.field import Scalar
from olsproof.prove.work import Stuck, Undefined

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory


class Update:
    """A matrix as `base + sum of column * row`."""

    def __init__(self, matrix: Matrix) -> None:
        plain: Terms = {}
        self.rows: dict[Word, Terms] = {}
        for word, coefficient in matrix.terms.items():
            parts = halves(word)
            terms = self.rows.setdefault(parts[0], {}) if parts else plain
            accumulate(terms, parts[1] if parts else word, coefficient)
        self.base = Matrix(matrix.shape, plain)


class Inverses(Part):
    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self._known: dict[Hashable, Matrix] = {}
        self._cited: dict[Hashable, set[Citation]] = {}
        self._injective: set[Word] = set()

    def is_injective(self, word: Word) -> bool:
        """Whether it has full column rank; a column has it if it is not zero."""
        return not word or any(
            (word[:cut] in self._injective or (cut == 1 and self._is_injective_letter(word[0])))
            and self.is_injective(word[cut:])
            for cut in range(len(word), 0, -1)
        )

    def _is_injective_letter(self, letter: Letter) -> bool:
        if letter.form is Form.DIAGONAL:
            entry = self.theory.entries.diagonal_entry(self.theory.algebra.matrix((letter,)))
            return entry is not None and self.theory.signs.is_nonzero(entry[0])
        constant = letter.form in (Form.ONES, Form.UNIT, Form.COUNT, Form.INJECTION)
        return letter.form is Form.INVERSE or (constant and not letter.flipped)

    def note_injective(self, word: Word) -> None:
        algebra = self.theory.algebra
        for cut in range(len(word)):
            if word[cut:] not in self._injective:
                self._injective.add(word[cut:])
                self.theory.signs.forget()
            rows, columns = word[cut].shape.rows, word[-1].shape.columns
            if rows != columns and columns != ONE:
                self.theory.signs.learn(algebra.size(rows - columns), NONNEGATIVE)

    def is_invertible(self, matrix: Matrix) -> bool:
        theory = self.theory
        matrix = theory.equations.refresh(matrix)
        if matrix.shape.is_scalar or not matrix:
            return theory.signs.is_nonzero(theory.algebra.scalar(matrix))
        scale, core = self.content(matrix)
        if not theory.signs.is_nonzero(scale):
            return False
        if core.key in self._known or theory.algebra.transpose(core).key in self._known:
            return True
        if core.single and any(self.is_injective(w) for w in _both_ways(core.single[0])):
            return True
        if entry := theory.entries.diagonal_entry(core):
            return theory.signs.is_nonzero(entry[0])
        if theory.blocks.is_split(core.shape) and (
            numbers := self.numbers(theory.blocks.grid(core))
        ):
            return theory.signs.is_nonzero(self.laplace(numbers))
        if rotated := self.unrotated(core):
            return self.is_invertible(rotated[1])
        return theory.definiteness.is_plainly_definite(core)

    def content(self, matrix: Matrix) -> tuple[Scalar, Matrix]:
        """A matrix as a scalar times one with coprime coefficients, the simplest monic."""
        top, bottom = self.field.zero, self.field.one
        for coefficient in matrix.terms.values():
            top = top.gcd(coefficient) if top else coefficient.numerator
            bottom *= coefficient.denominator / bottom.gcd(coefficient.denominator)
        scale = top / bottom
        scale *= self.field.number((matrix.terms[min(matrix.terms, key=order)] / scale).lead)
        return scale, matrix * scale.reciprocal()

    def inverse(self, matrix: Matrix) -> Matrix:
        """The caller knows that it exists."""
        theory = self.theory
        matrix = theory.equations.refresh(matrix)
        if not matrix:
            raise Undefined
        scale, core = self.content(matrix)
        theory.signs.learn(scale, NONZERO)
        key = core.key
        if key not in self._known:
            with theory.citing() as self._cited[key]:
                self._known[key] = self._invert(core)
        theory.cite(*self._cited[key])
        return theory.equations.refresh(self._known[key]) * scale.reciprocal()

    def inverted(self, letter: Letter) -> Matrix:
        """The matrix that a letter is the inverse of."""
        payload: Matrix = letter.payload
        return self.theory.algebra.transpose(payload) if letter.flipped else payload

    def _invert(self, core: Matrix) -> Matrix:
        theory, algebra = self.theory, self.theory.algebra
        if list(core.terms) == [()]:
            return core
        if theory.blocks.is_split(core.shape):
            grid = self._invert_grid(theory.blocks.grid(core), core)
            return theory.blocks.assemble(core.shape, lambda i, j, _: grid[i][j])
        if entry := theory.entries.diagonal_entry(core):
            theory.signs.learn(entry[0], NONZERO)
            return theory.entries.diagonal(theory.sums.table(entry[0].reciprocal(), entry[1]))
        if rotated := self.unrotated(core):
            turn, plain = rotated
            return algebra.multiply(turn, self.inverse(plain), algebra.transpose(turn))
        if core.single:
            word = core.single[0]
            for either in _both_ways(word):
                self.note_injective(either)
            if len(segments := square_segments(word)) > 1:
                theory.cite(Theorem.SQUARE_FACTORS)
                return algebra.multiply(*(self.inverse(algebra.matrix(s)) for s in segments[::-1]))
            if word[0].form is Form.INVERSE and len(word) == 1:
                return self.inverted(word[0])
        update = Update(core)
        if update.rows and self.is_invertible(update.base):
            return self._woodbury(update)
        flipped = algebra.transpose(core)
        scale, other = self.content(flipped)
        if other.key in self._known:
            return algebra.transpose(self._known[other.key]) * scale.reciprocal()
        symmetric = theory.equations.is_zero(flipped - core)
        sources, indices = algebra.sources(core), algebra.indices(core)
        letter = algebra.letter(
            core.key, Form.INVERSE, core.shape, core, sources, indices, symmetric
        )
        inverse, identity = algebra.matrix((letter,)), algebra.identity(core.shape.rows)
        theory.equations.learn(algebra.multiply(inverse, core) - identity)
        theory.equations.learn(algebra.multiply(core, inverse) - identity)
        return inverse

    def unrotated(self, matrix: Matrix) -> tuple[Matrix, Matrix] | None:
        """Q and a shorter M such that the matrix is Q M Q', with Q orthogonal."""
        algebra = self.theory.algebra
        for word in matrix.terms:
            if len(word) > 2 and word[0] is word[-1].T and word[0].shape.is_square:
                turn = algebra.matrix(word[:1])
                gram = algebra.matrix((word[0].T, word[0]))
                if self.theory.equations.is_zero(gram - algebra.identity(gram.shape.rows)):
                    plain = algebra.multiply(algebra.transpose(turn), matrix, turn)
                    if sum(map(len, plain.terms)) < sum(map(len, matrix.terms)):
                        return turn, plain
        return None

    def capacitance(self, update: Update) -> tuple[list[Matrix], list[Matrix], list[list[Scalar]]]:
        """The columns of A^-1 U, the rows of V', and I + V' A^-1 U."""
        algebra, shape = self.theory.algebra, update.base.shape
        inverse = self.inverse(update.base)
        columns = [algebra.multiply(inverse, algebra.matrix(word)) for word in update.rows]
        rows = [Matrix(Shape(ONE, shape.columns), terms) for terms in update.rows.values()]
        numbers = [
            [
                algebra.scalar(algebra.multiply(row, column)) + self.field.number(int(i == j))
                for j, column in enumerate(columns)
            ]
            for i, row in enumerate(rows)
        ]
        return columns, rows, numbers

    def _woodbury(self, update: Update) -> Matrix:
        self.theory.cite(Theorem.WOODBURY)
        algebra = self.theory.algebra
        columns, rows, numbers = self.capacitance(update)
        inverse, middle = self.inverse(update.base), self._invert_numbers(numbers)
        corrections = (
            algebra.multiply(column, algebra.multiply(row, inverse)) * middle[i][j]
            for i, column in enumerate(columns)
            for j, row in enumerate(rows)
        )
        return inverse - Matrix.sum(inverse.shape, corrections)

    def numbers(self, grid: Grid) -> list[list[Scalar]] | None:
        if all(cell.shape.is_scalar for row in grid for cell in row):
            return [[self.theory.algebra.scalar(cell) for cell in row] for row in grid]
        return None

    def laplace(self, numbers: list[list[Scalar]]) -> Scalar:
        self.theory.spend(len(numbers))
        total = self.field.zero if numbers else self.field.one
        for j, entry in enumerate(numbers[0] if numbers else []):
            if entry:
                total += entry * self._cofactor(numbers, 0, j)
        return total

    def _cofactor(self, numbers: list[list[Scalar]], i: int, j: int) -> Scalar:
        minor = self.laplace([row[:j] + row[j + 1 :] for k, row in enumerate(numbers) if k != i])
        return -minor if (i + j) % 2 else minor

    def _invert_numbers(self, numbers: list[list[Scalar]]) -> list[list[Scalar]]:
        determinant = self.theory.equations.simplify(self.laplace(numbers))
        self.theory.signs.learn(determinant, NONZERO)
        sides = range(len(numbers))
        return [[self._cofactor(numbers, j, i) / determinant for j in sides] for i in sides]

    def _invert_grid(self, grid: Grid, whole: Matrix) -> Grid:
        """Gauss-Jordan elimination, with diagonal blocks as pivots."""
        algebra = self.theory.algebra
        if numbers := self.numbers(grid):
            return [list(map(algebra.lift, row)) for row in self._invert_numbers(numbers)]
        self.theory.cite(Theorem.SCHUR)
        left = list(range(len(grid)))
        while left:
            k = next((k for k in left if len(left) == 1 or self.is_invertible(grid[k][k])), None)
            if k is None and not self.theory.definiteness.is_semidefinite(whole):
                raise Stuck("a block inverse with no diagonal block that is known to be invertible")
            k = left[0] if k is None else k
            left.remove(k)
            grid = self.sweep(grid, k)
        return grid

    def sweep(self, grid: Grid, k: int) -> Grid:
        """Outside row and column k, the result is the Schur complement of that block."""
        multiply, pivot = self.theory.algebra.multiply, self.inverse(grid[k][k])
        scaled = [pivot if j == k else multiply(pivot, cell) for j, cell in enumerate(grid[k])]
        return [
            scaled
            if i == k
            else [
                -multiply(row[k], pivot) if j == k else cell - multiply(row[k], scaled[j])
                for j, cell in enumerate(row)
            ]
            for i, row in enumerate(grid)
        ]

    def learn_full_rank(self, matrix: Matrix) -> None:
        """The matrix has full column rank."""
        algebra = self.theory.algebra
        square = matrix.shape.is_square
        self.inverse(matrix if square else algebra.multiply(algebra.transpose(matrix), matrix))

    def is_singular(self, matrix: Matrix) -> bool:
        """Whether it is certain that a square matrix has no inverse."""
        theory, algebra = self.theory, self.theory.algebra
        matrix = theory.equations.refresh(matrix)
        size = matrix.shape.rows
        if theory.blocks.is_split(matrix.shape):
            numbers = self.numbers(theory.blocks.grid(matrix))
            return numbers is not None and not theory.equations.simplify(self.laplace(numbers))
        if matrix.single and any(
            theory.signs.is_positive(algebra.size(size - letter.shape.rows))
            for letter in matrix.single[0]
        ):
            return True
        tails = [word[cut:] for word in matrix.terms for cut in range(len(word))]
        kernels = [
            tail[:end]
            for tail in tails
            if tail[0].shape.rows == size
            for end in range(1, len(tail) + 1)
            if self.is_injective(tail[:end])
        ]
        products = (algebra.multiply(matrix, algebra.matrix(word)) for word in kernels)
        return not matrix or any(map(theory.equations.is_zero, products))


def _both_ways(word: Word) -> tuple[Word, Word]:
    return word, transposed(word)
