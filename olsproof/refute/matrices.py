"""Matrices of exact numbers. Rational ones are FLINT's, and the rest are plain grids."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat, fmpq_poly

from olsproof.refute import scalars
from olsproof.refute.scalars import (
    MOST_BITS,
    UNIT,
    ZERO,
    Scalar,
    Undefined,
    Unknown,
    is_zero,
    sign,
    total,
)

Matrix: TypeAlias = Any  # an `fmpq_mat` or a `Grid`
Value: TypeAlias = Any  # a scalar where the formula's shape is scalar, and otherwise a matrix

_MOST_PRODUCTS = 60_000  # of terms, in one product of matrices
_LARGEST_GRID = 14  # rows of a grid whose determinant or inverse is worked out


class Grid:
    """A matrix with an entry that is not rational. It reads like an `fmpq_mat`."""

    __slots__ = ("cells", "height", "width")

    def __init__(self, height: int, width: int, cells: list[Scalar]) -> None:
        self.height, self.width, self.cells = height, width, cells

    def nrows(self) -> int:
        return self.height

    def ncols(self) -> int:
        return self.width

    def entries(self) -> list[Scalar]:
        return self.cells

    def tolist(self) -> list[list[Scalar]]:
        return [self.cells[k : k + self.width] for k in range(0, len(self.cells), self.width)]

    def transpose(self) -> Grid:
        cells = [cell for j in range(self.width) for cell in self.cells[j :: self.width]]
        return Grid(self.width, self.height, cells)

    def __getitem__(self, place: tuple[int, int]) -> Scalar:
        return self.cells[place[0] * self.width + place[1]]


_MATRICES = {fmpq_mat, Grid}


def matrix(height: int, width: int, cells: Sequence[Scalar]) -> Matrix:
    if set(map(type, cells)) <= {fmpq}:
        return fmpq_mat(height, width, list(cells))
    return Grid(height, width, list(cells))


def from_rows(rows: Sequence[Sequence[Scalar]]) -> Matrix:
    return matrix(len(rows), len(rows[0]), [cell for row in rows for cell in row])


def diagonal(cells: Sequence[Scalar]) -> Matrix:
    size = len(cells)
    spread = [ZERO] * (size * size)
    spread[:: size + 1] = cells
    return matrix(size, size, spread)


def identity(size: int) -> Matrix:
    return diagonal([UNIT] * size)


def is_matrix(value: Value) -> bool:
    return type(value) in _MATRICES


def as_matrix(value: Value) -> Matrix:
    return value if is_matrix(value) else matrix(1, 1, [value])


def entries(value: Value) -> list[Scalar]:
    return value.entries() if is_matrix(value) else [value]


def like(value: Value, cells: Sequence[Scalar]) -> Value:
    """These entries, in the shape of `value`."""
    return matrix(value.nrows(), value.ncols(), cells) if is_matrix(value) else cells[0]


def mapped(function: Callable[[Scalar], Scalar], value: Value) -> Value:
    return like(value, [function(cell) for cell in entries(value)])


def transpose(value: Value) -> Value:
    return value.transpose() if is_matrix(value) else value


def add(left: Value, right: Value) -> Value:
    """A scalar beside a matrix is added to every entry."""
    if not is_matrix(right):
        return mapped(lambda cell: cell + right, left) if is_matrix(left) else left + right
    if not is_matrix(left):
        return add(right, left)
    if type(left) is type(right) is fmpq_mat:
        return left + right
    return like(left, [a + b for a, b in zip(left.entries(), right.entries(), strict=True)])


def negative(value: Value) -> Value:
    return mapped(lambda cell: -cell, value) if isinstance(value, Grid) else -value


def subtract(left: Value, right: Value) -> Value:
    return add(left, negative(right))


def multiply(left: Value, right: Value) -> Value:
    if isinstance(left, (fmpq, fmpq_mat)) and isinstance(right, (fmpq, fmpq_mat)):
        return left * right
    if not is_matrix(right):
        return mapped(lambda cell: cell * right, left)
    if not is_matrix(left):
        return mapped(lambda cell: left * cell, right)
    if _bulk(left) * _bulk(right) > _MOST_PRODUCTS * left.ncols():
        raise Unknown("a polynomial in the random quantities is too large")
    rows = [[(k, a) for k, a in enumerate(row) if not is_zero(a)] for row in left.tolist()]
    columns = right.transpose().tolist()
    cells = [total(a * column[k] for k, a in row) for row in rows for column in columns]
    return matrix(len(rows), len(columns), cells)


def _bulk(rectangle: Matrix) -> int:
    return sum(getattr(c, "bulk", 0) for c in rectangle.cells) if type(rectangle) is Grid else 0


def trace(square: Matrix) -> Scalar:
    return total(square[k, k] for k in range(square.nrows()))


def bounded(value: Value) -> Value:
    """Repeated products double the digits; stop before they fill the memory."""
    if any(type(cell) is fmpq and cell.height_bits() > MOST_BITS for cell in entries(value)):
        raise Unknown("a number is too large")
    return value


def _leverrier(square: Matrix) -> tuple[list[Scalar], Matrix]:
    """The sums of the principal minors of each order from 1 up, and the adjugate."""
    size = square.nrows()
    if size > (2 if _bulk(square) else _LARGEST_GRID):
        raise Unknown("a matrix whose entries are not plain numbers is too large")
    minors, adjugate = [], identity(size)
    for order in range(1, size + 1):
        step = multiply(square, adjugate)
        minors.append(trace(step) * fmpq(1, order))
        if order < size:
            adjugate = subtract(diagonal([minors[-1]] * size), step)
    return minors, adjugate


def minor_sums(square: Matrix) -> list[Scalar]:
    """A symmetric matrix is semidefinite if none is negative, and definite if all are positive."""
    if isinstance(square, Grid):
        return _leverrier(square)[0]
    return [c * (-1) ** k for k, c in enumerate(square.charpoly().coeffs()[::-1]) if k]


def determinant(square: Matrix) -> Scalar:
    return minor_sums(square)[-1] if isinstance(square, Grid) else square.det()


def rank(rectangle: Matrix) -> int:
    if not isinstance(rectangle, Grid):
        return int(rectangle.rank())
    if _bulk(rectangle) or any(isinstance(cell, scalars.Dual) for cell in rectangle.cells):
        raise Unknown("a rank is taken of a matrix that moves")
    tall = rectangle if rectangle.height >= rectangle.width else rectangle.transpose()
    return sum(sign(minor) for minor in minor_sums(multiply(tall.transpose(), tall)))


def inverse(square: Matrix) -> Matrix:
    if isinstance(square, Grid):
        minors, adjugate = _leverrier(square)
        return multiply(adjugate, scalars.reciprocal(minors[-1]))
    try:
        return square.inv()
    except ZeroDivisionError:
        raise Undefined("a singular matrix is inverted") from None


def power(square: Matrix, exponent: fmpq) -> Matrix:
    if exponent.height_bits() > 20:
        raise Unknown("an exponent is too large")
    if exponent.q != 1:
        return _spectral_power(square, exponent)
    if exponent < 0:
        return power(inverse(square), -exponent)
    if exponent <= 1:
        return square if exponent else identity(square.nrows())
    half = power(square, fmpq(exponent.p // 2))
    even = bounded(multiply(half, half))
    return multiply(even, square) if exponent.p % 2 else even


def _spectral_power(square: Matrix, exponent: fmpq) -> Matrix:
    """By Newton's polynomial through the powers of the eigenvalues."""
    if isinstance(square, Grid):
        raise Unknown("a root is taken of a matrix that is not rational")
    if square != square.transpose():
        raise Undefined("a root is taken of a matrix that is not symmetric")
    nodes = real_roots(square.minpoly())
    differences = [scalars.power(node, exponent) for node in nodes]
    size = square.nrows()
    result, basis = fmpq_mat(size, size), identity(size)
    for order, node in enumerate(nodes, 1):
        result = add(result, multiply(basis, differences[0]))
        basis = multiply(basis, subtract(square, diagonal([node] * size)))
        differences = [
            (differences[k + 1] - differences[k]) * scalars.reciprocal(nodes[k + order] - nodes[k])
            for k in range(len(differences) - 1)
        ]
    return result


def real_roots(polynomial: fmpq_poly) -> list[Scalar]:
    """The distinct ones: rationals, surds, and balls for the rest."""
    roots: list[Scalar] = []
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        elif factor.degree() == 2 and factor[1] == 0 and factor[0] / factor[2] < 0:
            root = scalars.power(-factor[0] / factor[2], scalars.HALF)
            roots += [root, -root]
        else:
            found: Any = factor.complex_roots()
            roots += [root.real for root, _ in found if root.imag == 0]
    return roots


def pivots(rational: fmpq_mat) -> list[int]:
    """The first columns that span all the columns."""
    reduced, count = rational.rref()
    found, column = [], 0
    for row in range(count):
        while reduced[row, column] == 0:
            column += 1
        found.append(column)
    return found


def null_space(rational: fmpq_mat) -> list[list[fmpq]]:
    reduced, leading, width = rational.rref()[0], pivots(rational), rational.ncols()
    basis = []
    for free in range(width):
        if free not in leading:
            vector = [ZERO] * width
            vector[free] = UNIT
            for row, column in enumerate(leading):
                vector[column] = -reduced[row, free]
            basis.append(vector)
    return basis


def ldl(square: list[list[fmpq]]) -> tuple[list[list[fmpq]], list[fmpq]] | None:
    """The columns of L and the diagonal of D in L D L', or None unless it is semidefinite."""
    size, rest = len(square), [list(row) for row in square]
    columns, pivot_values = [], []
    for k in range(size):
        pivot = rest[k][k]
        if pivot < 0 or (pivot == 0 and any(rest[k][k:])):
            return None
        if pivot:
            column = [ZERO] * k + [cell / pivot for cell in rest[k][k:]]
            for i in range(k + 1, size):
                if column[i]:
                    rest[i] = [a - column[i] * b for a, b in zip(rest[i], rest[k], strict=True)]
            columns.append(column)
            pivot_values.append(pivot)
    return columns, pivot_values
