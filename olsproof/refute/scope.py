"""Which statements bear on a formula. The others cost little, but must be satisfiable."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice

from olsproof.language.nodes import Variable, merged
from olsproof.language.relations import Relation
from olsproof.refute.comparison import Truth
from olsproof.refute.groups import Accepted, Group, Theme, group_of, joined, shared
from olsproof.refute.sizes import Pinned, Sizer, Sizes, implied, ranked

Cluster = tuple[Group, ...]


@dataclass(frozen=True, eq=False)
class Scope:
    """`own` gives the values. The `others` share at most sizes with it, and with one another."""

    own: Group
    others: tuple[Cluster, ...]
    sizer: Sizer
    _bearable: dict[Sizes, Truth] = field(default_factory=dict)

    def _others_hold(self, sizes: Sizes) -> Truth:
        if sizes not in self._bearable:
            named = tuple(zip(self.sizer.variables, sizes, strict=True))
            truths = (
                _satisfiable(
                    groups, tuple(p for p in named if any(p[0] in g.sizes for g in groups))
                )
                for groups in self.others
            )
            self._bearable[sizes] = min(truths, default=Truth.TRUE)
        return self._bearable[sizes]

    def group(self, wish: Relation | None) -> Group:
        return joined([self.own, group_of(wish)]) if wish else self.own

    def instance(self, sizes: Sizes, theme: Theme, wish: Relation | None = None) -> Accepted | None:
        """One that also satisfies the `wish`, if there is one."""
        others = self._others_hold(sizes)
        if others < Truth.LIKELY:
            return None
        named = tuple(zip(self.sizer.variables, sizes, strict=True))
        accepted = shared(self.group(wish), named, theme)
        if accepted and others is not Truth.TRUE:
            return accepted._replace(certain=False)
        return accepted


def _connected(
    groups: Iterable[Group], links: Callable[[Group], Iterable[Variable]]
) -> list[Cluster]:
    """The groups, gathered by the variables that link them, in their order."""
    listed = list(groups)
    leader = list(range(len(listed)))

    def lead(place: int) -> int:
        while leader[place] != place:
            leader[place] = leader[leader[place]]
            place = leader[place]
        return place

    first: dict[Variable, int] = {}
    for place, group in enumerate(listed):
        for variable in links(group):
            leader[lead(place)] = lead(first.setdefault(variable, place))
    clusters: dict[int, list[Group]] = {}
    for place, group in enumerate(listed):
        clusters.setdefault(lead(place), []).append(group)
    return list(map(tuple, clusters.values()))


@lru_cache(maxsize=1 << 8)
def _components(assumptions: tuple[Relation, ...]) -> dict[Group, None]:
    """Groups that share nothing but sizes."""
    return dict.fromkeys(map(joined, _connected(map(group_of, assumptions), lambda g: g.variables)))


@lru_cache(maxsize=1 << 12)
def scope_of(variables: tuple[Variable, ...], assumptions: tuple[Relation, ...]) -> Scope:
    wanted = set(variables)
    touched = [
        group for group in _components(assumptions) if not wanted.isdisjoint(group.variables)
    ]
    own = joined(touched, sorted((v for v in variables if v.random), key=lambda v: v.key))
    return _scope(own, ranked(merged([variables, own.sizes, own.variables])), assumptions)


@lru_cache(maxsize=1 << 12)
def _scope(own: Group, sizes: tuple[Variable, ...], assumptions: tuple[Relation, ...]) -> Scope:
    taken = set(own.variables)
    rest = [group for group in _components(assumptions) if taken.isdisjoint(group.variables)]
    bounds = [r for r in _about_sizes([own, *rest]) if all(v in sizes for v in r.variables)]
    rest = [g for g in rest if g.variables or any(size not in sizes for size in g.sizes)]
    others = _connected(rest, lambda group: (size for size in group.sizes if size not in sizes))
    return Scope(own, tuple(others), _sizer(sizes, tuple(bounds)))


def _about_sizes(groups: Sequence[Group]) -> tuple[Relation, ...]:
    return merged(implied(g.relations) if g.variables else g.relations for g in groups)


_sizer = lru_cache(maxsize=1 << 10)(Sizer)


@lru_cache(maxsize=1 << 14)
def _satisfiable(groups: Cluster, pinned: Pinned) -> Truth:
    """At the pinned sizes, and at any values of the sizes that only these groups have."""
    mentioned = merged(part for group in groups for part in (group.sizes, group.variables))
    private = tuple(v for v in ranked(mentioned) if v not in dict(pinned))
    sizer, best = _sizer(private, _about_sizes(groups), pinned), Truth.UNKNOWN
    choices = chain.from_iterable(getattr(sizer, kind) for kind in ("generic", "small"))
    for sizes in islice(choices, 12 if private else 1):
        named = dict(pinned) | dict(zip(private, sizes, strict=True))
        worst = Truth.TRUE
        for group in groups:
            own = tuple((size, named[size]) for size in group.sizes)
            if group.variables and worst >= Truth.LIKELY:
                found = shared(group, own, Theme(0)) or shared(group, own, Theme(1))
                if not found or not found.certain:
                    worst = Truth.LIKELY if found else Truth.UNKNOWN
        best = max(best, worst)
        if best is Truth.TRUE:
            break
    return best
