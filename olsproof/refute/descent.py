"""Search numerically for an optimum that is not a quadratic's.

The search is not trusted: a point that it finds refutes only by its exact value.
"""

from __future__ import annotations

from contextlib import suppress
from itertools import islice

from flint import fmpq, fmpq_mat

from olsproof.language.latex import latex
from olsproof.language.relations import Sign
from olsproof.refute import matrices
from olsproof.refute.comparison import Finding, Truth, compare
from olsproof.refute.matrices import Value, entries
from olsproof.refute.optima import Cells, Landscape
from olsproof.refute.scalars import UNIT, ZERO, Scalar, Undefined, Unknown, ball

_GAP = fmpq(1, 2**40)  # of the finite differences
_NEAR = fmpq(1, 2**24)
_MOST_ROUNDS, _MOST_DIRECTIONS = 30, 5


def _rounded(number: Scalar, bits: int = 200) -> fmpq:
    mantissa, exponent = ball(number).mid().man_exp()
    if abs(exponent) > 100_000:
        raise Unknown("a number is too large")
    excess = max(int(mantissa).bit_length() - bits, 0)
    return fmpq(int(mantissa) >> excess) * fmpq(2) ** (exponent + excess)


def _height(landscape: Landscape, cells: Cells) -> fmpq | None:
    with suppress(Undefined):
        if landscape.feasibility(cells) >= Truth.LIKELY:
            return _rounded(landscape.cost(cells))
    return None


def _newton(landscape: Landscape, cells: Cells, ways: list[Cells], level: fmpq) -> Cells | None:
    """Newton's step where the cost is convex, and else a unit step down the slope."""
    count = len(ways)

    def rise(*moves: tuple[int, int]) -> fmpq:
        moved = landscape.along(cells, [ways[k] for k, _ in moves], [_GAP * s for _, s in moves])
        height = _height(landscape, moved)
        if height is None:
            raise Undefined
        return height - level

    with suppress(Undefined):
        ups, downs = ([rise((k, side)) for k in range(count)] for side in (1, -1))
        slopes = [(up - down) / (2 * _GAP) for up, down in zip(ups, downs, strict=True)]
        bends = fmpq_mat(count, count)
        for i in range(count):
            bends[i, i] = (ups[i] + downs[i]) / _GAP**2
            for j in range(i):
                bends[i, j] = bends[j, i] = (rise((i, 1), (j, 1)) - ups[i] - ups[j]) / _GAP**2
        if all(minor > 0 for minor in matrices.minor_sums(bends)):
            return [
                _rounded(-step, 48) for step in bends.solve(fmpq_mat(count, 1, slopes)).entries()
            ]
        if steepest := max(map(abs, slopes)):
            return [_rounded(-slope / steepest, 16) for slope in slopes]
    return None


def _descended(landscape: Landscape, cells: Cells, level: fmpq) -> tuple[fmpq, Cells]:
    ways: list[Cells] = [*landscape.plane.freedom()]
    for _ in range(_MOST_ROUNDS if 0 < len(ways) <= _MOST_DIRECTIONS else 0):
        steps = _newton(landscape, cells, ways, level)
        if steps is None or max(map(abs, steps)) < _GAP * 2**8:
            break
        start, length, factor = cells, UNIT, None
        for _ in range(12):  # lengthen the step while that pays, or shorten it until it does
            trial = landscape.along(start, ways, [length * step for step in steps])
            height = _height(landscape, trial)
            lower = height is not None and height < level
            if lower and height is not None:
                cells, level = trial, height
            factor = factor or (fmpq(2) if lower else fmpq(1, 4))
            if lower != (factor > 1):
                break
            length *= factor
        if cells is start:
            break
    return level, cells


def lowest(landscape: Landscape) -> Cells:
    """The best point that was found."""
    if landscape.solution:
        return landscape.solution[0]
    found = []
    for start in islice(
        landscape.rivals(landscape.plane.solution([ZERO] * len(landscape.unknowns))), 60
    ):
        cells = landscape.plane.solution(start)
        if (level := _height(landscape, cells)) is not None:
            found.append((level, cells))
    if not found:
        raise Unknown("no point was found that meets the constraints")
    level, cells = min(found, key=lambda pair: pair[0])
    return _descended(landscape, cells, level)[1]


def estimate(landscape: Landscape) -> Value:
    cells = lowest(landscape)
    if landscape.node.is_point:
        return landscape.argument(cells)
    return landscape.cost(cells) * (1 if landscape.node.minimises else -1)


def is_near(left: Value, right: Value) -> bool:
    pairs = ((_rounded(a), _rounded(b)) for a, b in zip(entries(left), entries(right), strict=True))
    return all(
        abs(a - b) <= _NEAR * abs(b) + _NEAR**2 * (not b or abs(b) > _NEAR) for a, b in pairs
    )


def is_bound(landscape: Landscape, sign: Sign, claimed: Scalar) -> Finding:
    """Whether `optimum sign claimed` holds. Any point bounds a minimum from above."""
    node, cells = landscape.node, lowest(landscape)
    value = landscape.cost(cells) * (1 if node.minimises else -1)
    beats, limits = (
        (Sign.LT, (Sign.GE, Sign.GT)) if node.minimises else (Sign.GT, (Sign.LE, Sign.LT))
    )
    sure = landscape.feasibility(cells) is Truth.TRUE
    if sure and sign in (Sign.EQ, *limits) and compare(beats, value, claimed) is Truth.TRUE:
        compared = (
            (", ".join(map(latex, node.over)), landscape.argument(cells)),
            (node.body, value),
            (r"\text{the claimed optimum}", claimed),
        )
        return Finding(Truth.FALSE, "This point does better than the claimed optimum.", compared)
    near = sign in (Sign.EQ, Sign.LE, Sign.GE) and is_near(value, claimed)
    if near or compare(sign, value, claimed) >= Truth.LIKELY:
        return Finding(Truth.LIKELY)
    raise Unknown("a numerical search did not reach the claimed optimum")
