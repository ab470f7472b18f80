"""Decide whether two random quantities are independent."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from flint import fmpq

from olsproof.language.relations import Sign
from olsproof.refute import matrices
from olsproof.refute.comparison import Finding, Truth, compare
from olsproof.refute.forms import Cells, separation
from olsproof.refute.moments import covariance, fingerprint
from olsproof.refute.polynomials import symbols_in
from olsproof.refute.scalars import ZERO, Undefined, Unknown, power


def independence(
    weights: Sequence[fmpq], left: Sequence[Cells], right: Sequence[Cells], names: tuple[str, str]
) -> Finding:
    """Each side gives its entries in every outcome."""
    lefts, rights = [c for cells in left for c in cells], [c for cells in right for c in cells]
    if not symbols_in(lefts + rights):
        return _table(weights, left, right, names)
    apart = separation(lefts, rights)
    if apart >= Truth.LIKELY and _table(weights, left, right, names).truth is Truth.TRUE:
        return Finding(apart)
    for orders in ((1, 1), (1, 2), (2, 1), (2, 2)):
        sides = [
            [
                (weight, matrices.matrix(len(cells), 1, [power(c, fmpq(order)) for c in cells]))
                for weight, cells in zip(weights, side, strict=True)
            ]
            for side, order in zip((left, right), orders, strict=True)
        ]
        try:
            value = covariance(*sides)
        except (Undefined, Unknown):
            continue
        if compare(Sign.EQ, value, matrices.multiply(value, ZERO)) is Truth.FALSE:
            shown = (n if k == 1 else _squared(n) for n, k in zip(names, orders, strict=True))
            note = "Functions of independent quantities have covariance 0."
            if orders != (1, 1) and len(left[0]) * len(right[0]) > 1:
                note += " Squares are taken entry by entry."
            name = rf"\operatorname{{Cov}}({', '.join(shown)})"
            return Finding(Truth.FALSE, note, ((name, value),))
    raise Unknown("independence could be neither seen nor ruled out")


def _squared(name: str) -> str:
    return f"{name}^2" if name.lstrip("\\").isalpha() else f"({name})^2"


def _table(
    weights: Sequence[fmpq], left: Sequence[Cells], right: Sequence[Cells], names: tuple[str, str]
) -> Finding:
    """Whether the joint probabilities are the products of the margins."""
    if len(weights) == 1:
        return Finding(Truth.TRUE)
    lefts, rights = ([tuple(map(fingerprint, cells)) for cells in side] for side in (left, right))
    chance: dict[Hashable, fmpq] = defaultdict(fmpq)
    for weight, a, b in zip(weights, lefts, rights, strict=True):
        for event in ((a, None), (None, b), (a, b)):
            chance[event] += weight
    # If the pairs that occur have these probabilities, they leave none for other pairs.
    for k, (a, b) in enumerate(zip(lefts, rights, strict=True)):
        product = chance[a, None] * chance[None, b]
        if chance[a, b] != product:
            compared = (
                (names[0], matrices.matrix(len(left[k]), 1, left[k])),
                (names[1], matrices.matrix(len(right[k]), 1, right[k])),
                (r"P(\text{both})", chance[a, b]),
                (r"P(\text{the first}) \, P(\text{the second})", product),
            )
            note = "The probability of these two values together is not the product of theirs."
            return Finding(Truth.FALSE, note, compared)
    return Finding(Truth.TRUE)
