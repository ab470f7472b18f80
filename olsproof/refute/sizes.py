"""Choose sizes: generic ones, all distinct, and then small, equal and large ones."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, permutations, product

from olsproof.language.algebra import Rank, as_size, size_node
from olsproof.language.nodes import Domain, Variable
from olsproof.language.relations import Relation, Sign
from olsproof.refute import truth
from olsproof.refute.comparison import Truth
from olsproof.refute.draws import Draws
from olsproof.refute.evaluation import Point
from olsproof.refute.instance import Instance

Sizes = tuple[int, ...]  # in the order of the variables

Pinned = tuple[tuple[Variable, int], ...]

_SAMPLE_SIZES = ("n", "N", "T")
_LARGEST = 200


def is_size(variable: Variable) -> bool:
    return variable.domain is Domain.NATURAL and variable.shape.is_scalar and not variable.random


@lru_cache(maxsize=1 << 12)
def implied(relations: tuple[Relation, ...]) -> list[Relation]:
    """A rank is at most the number of rows, and of columns."""
    bounds = []
    for relation in relations:
        for side, other in ((relation.lhs, relation.rhs), (relation.rhs, relation.lhs)):
            if relation.sign is Sign.EQ and isinstance(side, Rank) and as_size(other):
                bounds += [Relation(Sign.LE, other, size_node(s)) for s in side.operand.shape]
    return [bound for bound in bounds if bound.lhs is not bound.rhs]


@dataclass(frozen=True)
class Sizer:
    variables: tuple[Variable, ...]  # the one that is likely to be smallest first
    relations: tuple[Relation, ...]  # about sizes alone
    pinned: Pinned = ()  # other sizes that they mention

    def _broken(self, sizes: Sizes) -> list[Relation]:
        named = dict(self.pinned) | dict(zip(self.variables, sizes, strict=True))
        root = Point(Instance(named, Draws(0)))
        return [r for r in self.relations if truth.assumption(r, root).truth is not Truth.TRUE]

    def _mended(self, sizes: Sizes) -> Sizes | None:
        """Move one size at a time, as little as meets one more relation."""
        broken = self._broken(sizes)
        for _ in range(2 * len(self.relations)):
            if not broken:
                break
            places = [k for k, v in enumerate(self.variables) if v in broken[0].variables][::-1]
            moves = [(k, value) for k in places for value in range(sizes[k] + 1, sizes[k] + 12)]
            moves += [(k, value) for k in places for value in range(sizes[k] - 1, 0, -1)]
            moves += [(k, value) for k in places[:1] for value in range(sizes[k] + 12, _LARGEST)]
            alone = replace(self, relations=(broken[0],))
            trials = ((*sizes[:k], value, *sizes[k + 1 :]) for k, value in moves)
            met = next((trial for trial in trials if not alone._broken(trial)), None)
            if met is None:
                return None
            sizes, broken = met, self._broken(met)
        return None if broken else sizes

    def _allowed(self, wishes: Sequence[Sizes]) -> list[Sizes]:
        allowed = [sizes for sizes in dict.fromkeys(wishes) if not self._broken(sizes)]
        return allowed or list(
            dict.fromkeys(s for s in map(self._mended, wishes[:3]) if s is not None)
        )

    def _ladder(self, least: int, room: int) -> Sizes:
        """Distinct sizes, the last at least the sum of the two before it."""
        lower = range(least, least + len(self.variables) - 1)
        top = max(sum(lower[-2:]) + room - 1, (lower[-1] if lower else least) + room)
        return (*lower, top)[: len(self.variables)]

    def _orders(self, sizes: Sizes) -> list[Sizes]:
        return list(islice(permutations(sizes), 120))

    @cached_property
    def generic(self) -> list[Sizes]:
        """In every order that the relations allow, the likeliest first."""
        return self._allowed(self._orders(self._ladder(2, 2)))[:12]

    @cached_property
    def second(self) -> list[Sizes]:
        ladder = self._ladder(3, 2) if len(self.variables) < 3 else self._ladder(1, 3)
        return self._allowed(self._orders(ladder)[:6])[:1]

    @cached_property
    def small(self) -> list[Sizes]:
        """Equal ones among them, the smallest first."""
        count = len(self.variables)
        grid = product(range(1, 5 if count < 3 else 4 if count < 5 else 3), repeat=min(count, 6))
        wishes = [(*[1] * (count - len(sizes)), *sizes) for sizes in grid]
        wishes += [(*sizes[:-1], top) for sizes in wishes[: 9 * (count > 2)] for top in (4, 5)]
        wishes.sort(key=lambda sizes: (sum(sizes), sizes))
        return self._allowed(wishes)[:24]

    @cached_property
    def large(self) -> list[Sizes]:
        count = len(self.variables)
        wishes = [(*self._ladder(least, 2)[:-1], top)[:count] for least, top in _LARGE]
        return self._allowed([*wishes, (5,) * count])

    @cached_property
    def huge(self) -> list[Sizes]:
        """For formulas in numbers alone."""
        count = len(self.variables)
        wishes = [(*self._ladder(least, 2)[:-1], top)[:count] for least, top in _HUGE]
        return self._allowed(wishes)


_HUGE = ((1, 40), (30, 34), (60, 150))
_LARGE = ((1, 5), (2, 6), (4, 7), (1, 8), (2, 9), (1, 13))


def ranked(variables: Sequence[Variable]) -> tuple[Variable, ...]:
    """The sizes among the variables. Rows tend to outnumber columns, and a sample is largest."""
    score = dict.fromkeys(filter(is_size, variables), 0)
    for variable in variables:
        if not variable.shape.is_column:
            for size, step in zip(variable.shape, (1, -1), strict=True):
                for part in size.variables:
                    score[part] += step
    return tuple(sorted(score, key=lambda v: (v.name in _SAMPLE_SIZES, score[v], v.key)))


def equal_pairs(sizes: Mapping[Variable, int]) -> Iterator[tuple[Variable, Variable]]:
    return ((a, b) for a in sizes for b in sizes if a.key < b.key and sizes[a] == sizes[b])
