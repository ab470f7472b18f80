"""Recipes that propose values: plain, definite, orthogonal, idempotent, deficient, and so on."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from flint import fmpq, fmpq_mat

from olsproof.language.nodes import Domain, Variable
from olsproof.refute.draws import Draws
from olsproof.refute.matrices import Matrix, Value, identity, mapped
from olsproof.refute.scalars import UNIT

Proposals = Iterator[Value]


@dataclass(frozen=True)
class _Order:
    """What a recipe is asked for."""

    height: int
    width: int
    rank: int  # for the recipes that choose one
    draws: Draws
    label: str

    def integers(self, count: int, part: str = "") -> list[int]:
        return self.draws.integers(self.label + part, count)

    def block(self, height: int, width: int, part: str = "") -> Matrix:
        return fmpq_mat(height, width, self.integers(height * width, part))

    def filled(self, entry: Callable[[int], int | fmpq]) -> Matrix:
        cells = map(entry, self.integers(self.height * self.width))
        return fmpq_mat(self.height, self.width, list(cells))

    def banded(self, cells: Sequence[int]) -> Matrix:
        band = fmpq_mat(self.height, self.width)
        for k, cell in enumerate(cells):
            band[k, k] = cell
        return band

    @property
    def short(self) -> int:
        return min(self.height, self.width)

    @property
    def is_square(self) -> bool:
        return self.height == self.width > 1


def _plain(order: _Order) -> Matrix:
    return order.block(order.height, order.width)


def _positive(order: _Order) -> Matrix:
    return order.filled(lambda k: abs(k) or 1)


def _definite(order: _Order) -> Matrix:
    if not order.is_square:
        return _positive(order)
    factor = _plain(order)
    return factor * factor.transpose() + identity(order.height)


def _semidefinite(order: _Order) -> Matrix:
    if not order.is_square:
        return _plain(order)
    factor = order.block(order.height, order.rank, "/factor")
    return factor * factor.transpose()


def _deficient(order: _Order) -> Matrix:
    left = order.block(order.height, order.rank, "/left")
    return left * order.block(order.rank, order.width, "/right")


def _reflection(order: _Order, size: int, label: str) -> Matrix:
    normal = replace(order, label=label).block(size, 1, f"/mirror {size}")
    length = (normal.transpose() * normal)[0, 0]
    return identity(size) - normal * normal.transpose() * (2 / length if length else 0)


def _orthonormal(order: _Order) -> Matrix:
    left = _reflection(order, order.height, order.label + "/left")
    return left * order.banded([1] * order.short) * _reflection(order, order.width, order.label)


def _spectral(order: _Order) -> Matrix:
    """All values of one size share their singular vectors, so a column is an eigenvector."""
    if order.short == 1:
        length = order.height * order.width
        axis = order.draws.pick(order.label + "/axis", length)
        frame = _reflection(order, length, "")
        return (
            fmpq_mat(order.height, order.width, frame.tolist()[axis])
            if length > 1
            else _positive(order)
        )
    values = [k * k or 1 for k in order.integers(order.short, "/values")]
    left, right = (_reflection(order, size, "") for size in (order.height, order.width))
    return left * order.banded(values) * right


def _projection(order: _Order, oblique: bool = False) -> Matrix:
    if order.height != order.width:
        return _plain(order)
    onto = order.block(order.height, order.rank, "/onto")
    along = (order.block(order.height, order.rank, "/along") if oblique else onto).transpose()
    if (along * onto).det() == 0:
        return order.banded([1] * order.rank)
    return onto * (along * onto).inv() * along


def _nested(order: _Order, complement: bool = False) -> Matrix:
    """Projections on the first axes of one shared frame, or on the last."""
    if order.height != order.width:
        return _orthonormal(order)
    axes = [int(k < order.rank) for k in range(order.height)]
    frame = _reflection(order, order.height, "")
    return frame * order.banded(axes[::-1] if complement else axes) * frame


def _intercept(order: _Order) -> Matrix:
    design = _plain(order)
    for row in range(order.height * (order.width > 1)):
        design[row, 0] = 1
    return design


def _spike(order: _Order) -> Matrix:
    spike = fmpq_mat(order.height, order.width)
    place = order.draws.pick(order.label, order.height * order.width)
    spike[divmod(place, order.width)] = order.integers(1, "/spike")[0] or 1
    return spike


RECIPES: dict[str, Callable[[_Order], fmpq_mat]] = {
    "plain": _plain,
    "definite": _definite,
    "positive": _positive,
    "fraction": lambda order: order.filled(lambda k: fmpq(1, abs(k) + 1 + (k <= 0))),
    "negative": lambda order: -_definite(order),
    "orthonormal": _orthonormal,
    "projection": _projection,
    "oblique": lambda order: _projection(order, oblique=True),
    "nested": _nested,
    "complement": lambda order: _nested(order, complement=True),
    "deficient": _deficient,
    "semidefinite": _semidefinite,
    "spectral": _spectral,
    "binary": lambda order: order.filled(lambda k: k % 2),
    "signs": lambda order: order.filled(lambda k: 1 if k > 0 else -1),
    "large": lambda order: _definite(order) * 100,
    "small": lambda order: _definite(order) / 1000,
    "diagonal": lambda order: order.banded(order.integers(order.short, "/diagonal")),
    "constant": lambda order: order.filled(lambda _: 1) * order.integers(1, "/constant")[0],
    "intercept": _intercept,
    "twin": lambda order: _plain(replace(order, label=f"twin {order.height} {order.width}")),
    "spike": _spike,
    "zero": lambda order: fmpq_mat(order.height, order.width),
}
_SCALES = (fmpq(1, 100), UNIT, fmpq(100), fmpq(1, 2), UNIT, fmpq(1, 10))
_RANKED = ("projection", "oblique", "nested", "complement", "deficient", "semidefinite")


def proposals(
    variable: Variable, dimensions: tuple[int, int], sizes: list[int], draws: Draws, occasion: str
) -> Proposals:
    """Values in the variable's domain, one by each recipe, the style of the draws first."""
    label, short = f"{variable.name}#{variable.serial}{occasion}", min(dimensions)
    order = _Order(*dimensions, 1 + draws.pick(label + "/rank", max(short - 1, 1)), draws, label)
    first, scale = draws.style, UNIT
    if first == "scaled":  # a variance, say, far below or above all else
        first = "plain"
        if variable.domain is not Domain.NATURAL:
            scale = _SCALES[draws.pick(label + "/scale", len(_SCALES))]
    if first == "mixed":
        names = list(RECIPES)
        first = names[draws.pick(label + "/style", len(names))] if draws.pick(label, 3) else "plain"
    for name in dict.fromkeys([first, *RECIPES]):
        # A statement may fix the rank at a size, or at what a size leaves over.
        wanted = [*sizes, *(short - size for size in sizes), 1, 2] if name in _RANKED else []
        for rank in dict.fromkeys([order.rank, *(r for r in wanted if 0 < r <= short)]):
            value = RECIPES[name](order if rank == order.rank else replace(order, rank=rank))
            value = _in_domain(value, variable.domain) * scale
            yield value[0, 0] if variable.shape.is_scalar else value


def _in_domain(value: fmpq_mat, domain: Domain) -> Value:
    match domain:
        case Domain.NONNEGATIVE:
            return mapped(abs, value)
        case Domain.POSITIVE:
            return mapped(lambda cell: abs(cell) or UNIT, value)
        case Domain.NATURAL:
            return mapped(lambda cell: fmpq(abs(cell.p)) or UNIT, value)
    return value
