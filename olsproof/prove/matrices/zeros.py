"""Show that a matrix is zero when its normal form alone does not say so."""

from __future__ import annotations

from typing import TYPE_CHECKING

from olsproof.language.nodes import Node
from olsproof.language.shapes import ONE
from olsproof.prove.citations import Rule, Theorem
from olsproof.prove.matrices.completion import Overlap, complete
from olsproof.prove.matrices.words import Form, Matrix, Word, transposed
from olsproof.prove.memory import Part
from olsproof.prove.order.signs import DEEP
from olsproof.prove.order.signsets import ZERO
from olsproof.prove.scalars.field import Kind, Scalar

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory


class Zeros(Part):
    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self._overlaps: set[Overlap] = set()
        self._contracted: set[object] = set()

    def is_zero(self, node: Node) -> bool:
        return self.vanishes(self.theory.normal.matrix(node))

    def vanishes(self, matrix: Matrix) -> bool:
        cells = self.theory.blocks.cells(matrix) if matrix else []
        return all(self._vanishes(self.theory.equations.refresh(cell)) for cell in cells)

    def _vanishes(self, matrix: Matrix) -> bool:
        theory, algebra = self.theory, self.theory.algebra
        if not matrix or self._by_clearing(matrix, 3):
            return True
        self._contract(matrix)
        if all(map(self._is_zero_scalar, theory.equations.refresh(matrix).terms.values())):
            return True
        if matrix.shape.is_scalar or len(matrix.terms) > 8:
            return False
        if self._is_zero_scalar(theory.equations.simplify(algebra.inner(matrix, matrix))):
            theory.cite(Theorem.NULL_NORM)
            return True
        return False

    def _is_zero_scalar(self, scalar: Scalar) -> bool:
        theory = self.theory
        top = scalar.numerator
        relations = (
            theory.equations.simplify(zero).numerator for zero in theory.equations.relations
        )
        if not top or any(zero and (top / zero).bottom is None for zero in relations):
            return True
        roots = any(atom.kind is Kind.ROOT for atom in self.field.atoms_of(top))
        return roots and theory.signs.sign(top, DEEP._replace(strict=True)) == ZERO

    def _by_clearing(self, matrix: Matrix, depth: int) -> bool:
        """M is 0 if M A is, for an invertible A; likewise for the transpose."""
        theory, algebra = self.theory, self.theory.algebra
        for side in (matrix, algebra.transpose(matrix)):
            ends = {w[-1]: None for w in side.terms if w and w[-1].form is Form.INVERSE}
            for letter in ends:
                cleared = algebra.multiply(side, theory.inverses.inverted(letter))
                cleared = theory.equations.refresh(cleared)
                simpler = self._inverses(cleared) < self._inverses(side)
                if not cleared or (depth and simpler and self._by_clearing(cleared, depth - 1)):
                    return True
        return False

    def _inverses(self, matrix: Matrix) -> list[int]:
        letters = {x.plain.number for x in matrix.letters if x.form is Form.INVERSE}
        return sorted(letters, reverse=True)

    def _contract(self, goal: Matrix) -> None:
        """Multiply the equations that give no rule by each column in sight."""
        theory, algebra = self.theory, self.theory.algebra
        for unoriented in theory.equations.unoriented[:]:
            words: list[Word] = [*unoriented.terms, *goal.terms]
            for coefficient in [*unoriented.terms.values(), *goal.terms.values()]:
                atoms = self.field.atoms_of(coefficient)
                words += (atom.payload for atom in atoms if atom.kind is Kind.WORD)
            words += [transposed(word) for word in words]
            tails = {
                w[cut:end]: None for w in words for end in _column_ends(w) for cut in range(end)
            }
            for equation in (unoriented, algebra.transpose(unoriented)):
                for tail in tails:
                    fits = tail[0].shape.rows == equation.shape.columns != ONE
                    if fits and (equation.key, tail) not in self._contracted:
                        self._contracted.add((equation.key, tail))
                        theory.equations.learn(algebra.multiply(equation, algebra.matrix(tail)))
        theory.equations.retry()

    def learn_more(self) -> bool:
        """One round of completion. False if there is nothing more to find."""
        if not complete(self.theory, self._overlaps):
            return False
        self.theory.equations.retry()
        self.theory.standing.add(Rule.COMPLETION)
        return True


def _column_ends(word: Word) -> list[int]:
    return [at + 1 for at, letter in enumerate(word) if letter.closes]
