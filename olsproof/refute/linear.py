"""Solve equations that are affine in their unknowns."""

from collections.abc import Sequence
from functools import cached_property

from flint import fmpq, fmpq_mat

from olsproof.refute import matrices
from olsproof.refute.polynomials import Powers, Symbol, polynomial, terms_of
from olsproof.refute.scalars import ZERO, Scalar, Unknown, total

_MOST_SLOPES = 30_000


class System:
    """Residuals that are to vanish. Those that are not affine with rational slopes are `left`."""

    def __init__(self, residuals: Sequence[Scalar], unknowns: Sequence[Symbol]) -> None:
        self.width = len(unknowns)
        self.rows: list[dict[int, fmpq]] = []
        self.constants: list[Scalar] = []
        self.left: list[Scalar] = []
        place = {unknown: k for k, unknown in enumerate(unknowns)}
        for residual in residuals:
            row, rest = {}, []
            top = residual.top if isinstance(residual, Powers) else residual
            for monomial, coefficient in terms_of(top).items():
                if not any(symbol in place for symbol in monomial):
                    rest.append((monomial, coefficient))
                elif len(monomial) == 1 and isinstance(coefficient, fmpq):
                    row[place[monomial[0]]] = coefficient
                else:
                    self.left.append(residual)
                    break
            else:
                if row:
                    self.rows.append(row)
                    self.constants.append(polynomial(rest))

    def _slopes(self, rows: Sequence[dict[int, fmpq]], columns: Sequence[int]) -> fmpq_mat:
        slopes = fmpq_mat(len(rows), len(columns))
        place = {column: k for k, column in enumerate(columns)}
        for i, row in enumerate(rows):
            for column, slope in row.items():
                if column in place:
                    slopes[i, place[column]] = slope
        return slopes

    @cached_property
    def _core(self) -> tuple[list[int], list[int], fmpq_mat]:
        """The first independent unknowns and equations, and the inverse of their slopes."""
        used = sorted({column for row in self.rows for column in row})
        if len(used) * len(self.rows) > _MOST_SLOPES:
            raise Unknown("the statements make too many equations")
        slopes = self._slopes(self.rows, used)
        columns = [used[k] for k in matrices.pivots(slopes)]
        chosen = matrices.pivots(slopes.transpose())
        return columns, chosen, self._slopes([self.rows[i] for i in chosen], columns).inv()

    def solution(self, start: Sequence[Scalar]) -> list[Scalar]:
        """`start`, with as few leading entries changed as will do.

        An equation that contradicts earlier ones is passed over: the caller checks the result.
        """
        values = list(start)
        if all(len(row) == 1 for row in self.rows):
            for row, constant in zip(self.rows[::-1], self.constants[::-1], strict=True):
                [(column, slope)] = row.items()
                values[column] = constant * (-1 / slope)
            return values
        columns, chosen, inverse = self._core
        for column in columns:
            values[column] = ZERO
        misses = [
            total(slope * values[k] for k, slope in self.rows[i].items()) + self.constants[i]
            for i in chosen
        ]
        steps = matrices.multiply(inverse, matrices.matrix(len(misses), 1, misses)).entries()
        for column, step in zip(columns, steps, strict=True):
            values[column] = -step
        return values

    def freedom(self) -> list[list[fmpq]]:
        """A basis of the directions in which a solution may move."""
        return matrices.null_space(self._slopes(self.rows or [{}], range(self.width)))
