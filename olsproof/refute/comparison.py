"""Compare two values, and hold what a comparison found."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from enum import IntEnum
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from flint import arb, fmpq, fmpq_mat

from olsproof.language.nodes import Domain, Index, Node, Variable
from olsproof.language.relations import LOEWNER, STRICT, Sign
from olsproof.refute import matrices
from olsproof.refute.matrices import Value, as_matrix, entries
from olsproof.refute.polynomials import Polynomial
from olsproof.refute.scalars import Close, Scalar, Surd, Unknown, sign

if TYPE_CHECKING:
    from olsproof.refute.evaluation import Point


class Truth(IntEnum):
    """Of several things that must all hold, the least truth is that of the whole."""

    UNDEFINED = 0
    FALSE = 1  # for certain: only this refutes
    UNKNOWN = 2
    LIKELY = 3  # tight balls overlap, or all the points that were tried agree
    TRUE = 4


class Finding(NamedTuple):
    truth: Truth
    note: str = ""  # a message
    compared: tuple[tuple[Node | str, Value], ...] = ()  # named by a formula, or in LaTeX
    point: Point | None = None  # where they were compared
    at: Mapping[Index, int] = MappingProxyType({})


def weakest(findings: Iterable[Finding]) -> Finding:
    return min(findings, key=lambda finding: finding.truth, default=Finding(Truth.TRUE))


def compare(relation: Sign, left: Value, right: Value) -> Truth:
    if relation is Sign.PERP:
        inner = matrices.multiply(as_matrix(left).transpose(), as_matrix(right))
        return _all(entries(inner), (0,))
    if relation is Sign.NE:
        equal = compare(Sign.EQ, left, right)
        return {Truth.TRUE: Truth.FALSE, Truth.FALSE: Truth.TRUE}.get(equal, Truth.UNKNOWN)
    if relation in (Sign.EQ, Sign.IN):
        if isinstance(left, (fmpq, fmpq_mat)) and type(left) is type(right):
            return Truth.TRUE if left == right else Truth.FALSE
        return _all(_gaps(left, right), (0,))
    if relation in (Sign.LT, Sign.LE, Sign.PREC, Sign.PRECEQ):
        left, right = right, left
    allowed = (1,) if relation in STRICT else (0, 1)
    if relation not in LOEWNER:
        return _all(_gaps(left, right), allowed)
    gap = as_matrix(matrices.subtract(left, right))
    symmetric = _all([gap[i, j] - gap[j, i] for i in range(gap.nrows()) for j in range(i)], (0,))
    if symmetric < Truth.LIKELY:
        return symmetric
    return min(symmetric, _all(matrices.minor_sums(gap), allowed))


def _gaps(left: Value, right: Value) -> list[Scalar]:
    """Differences, relative where a ball is large, so that tightness means the same for all."""
    return [
        (a - b) * (1 / (1 + abs(a.mid()))) if isinstance(a, arb) else a - b
        for a, b in zip(entries(left), entries(right), strict=True)
    ]


def _is_rarely_zero(number: Scalar) -> bool:
    """A polynomial in normal noise is 0 with probability 0, unless all its coefficients are."""
    if not isinstance(number, Polynomial) or not number.is_gaussian:
        return False
    return any(isinstance(c, fmpq | Surd) for monomial, c in number.terms.items() if monomial)


def _all(numbers: list[Scalar], allowed: tuple[int, ...]) -> Truth:
    truth = Truth.TRUE
    for number in numbers:
        try:
            if (allowed == (0,) and _is_rarely_zero(number)) or sign(number) not in allowed:
                return Truth.FALSE
        except Close:
            close = 0 in allowed and not isinstance(number, Polynomial)
            truth = min(truth, Truth.LIKELY if close else Truth.UNKNOWN)
        except Unknown:
            truth = min(truth, Truth.UNKNOWN)
    return truth


def in_domain(variable: Variable, value: Value) -> Truth:
    cells = entries(value)
    if variable.domain is Domain.NATURAL and not all(type(c) is fmpq and c.q == 1 for c in cells):
        return Truth.FALSE
    if variable.domain is Domain.REAL:
        return Truth.TRUE
    return _all(cells, (0, 1) if variable.domain is Domain.NONNEGATIVE else (1,))
