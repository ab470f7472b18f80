"""The statements that bear on a formula, and instances that satisfy them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from olsproof.language.calculus import Derivative
from olsproof.language.nodes import Variable, merged
from olsproof.language.probability import Moment, TwoMoments
from olsproof.language.relations import Relation
from olsproof.refute import layers, truth
from olsproof.refute.comparison import Truth, in_domain
from olsproof.refute.distributions import with_distribution
from olsproof.refute.draws import Draws
from olsproof.refute.equations import Solver, is_equation
from olsproof.refute.evaluation import Point
from olsproof.refute.instance import Instance, Values
from olsproof.refute.scalars import Undefined, Unknown
from olsproof.refute.sizes import Sizer, implied, is_size, ranked

# What later attempts try first, when the draws that were asked for led nowhere.
_RETRIES = (
    {},
    {"style": "definite"},
    {"style": "spectral"},
    {"style": "nested"},
    {},
    {"style": "fraction", "shape": "normal"},
    {"style": "orthonormal", "shape": "symmetric"},
    {"style": "mixed", "shape": "normal"},
)


class Accepted(NamedTuple):
    root: Point
    certain: bool  # every statement holds exactly, and not just within a ball or at sample points
    attempt: int


@dataclass(frozen=True, eq=False)
class Group:
    """Relations, and the variables other than sizes that are to be given values for them."""

    variables: tuple[Variable, ...]
    relations: tuple[Relation, ...]

    @cached_property
    def sizes(self) -> tuple[Variable, ...]:
        mentioned = merged(node.variables for node in (*self.variables, *self.relations))
        return tuple(filter(is_size, mentioned))

    @cached_property
    def _parameters(self) -> tuple[Variable, ...]:
        return merged(
            relation.variables
            for relation in self.relations
            if layers.random_in(relation)
            and not any(isinstance(part, Derivative) for part in relation.walk())
            and (not relation.random or truth.is_distributional(relation) or _has_moment(relation))
        )

    def find(
        self, sizes: Mapping[Variable, int], draws: Draws, pinned: Values | None = None
    ) -> Accepted | None:
        for attempt, change in enumerate(_RETRIES):
            fresh = replace(draws, seed=draws.seed + 1000 * attempt, tape={}, **change)  # type: ignore[arg-type]
            if accepted := self.build(sizes, fresh, attempt, pinned):
                return accepted
            if not self.relations:
                return None
        return self.build(sizes, draws.blank(), len(_RETRIES), pinned)

    def build(
        self,
        sizes: Mapping[Variable, int],
        draws: Draws,
        attempt: int,
        pinned: Values | None = None,
    ) -> Accepted | None:
        """The builders only propose. An instance counts once every relation is checked on it."""
        with suppress(Undefined, Unknown, RecursionError):
            blank = Instance(sizes, draws, pinned or {}, parameters=self._parameters)
            root = Point(self._proposed(blank, attempt))
            worst = Truth.TRUE
            for _, values in [(1, root.instance.fixed), *root.instance.outcomes]:
                worst = min([worst, *(in_domain(v, value) for v, value in values.items())])
            for relation in self.relations:
                if worst >= Truth.LIKELY:
                    worst = min(worst, truth.assumption(relation, root).truth)
            if worst >= Truth.LIKELY:
                return Accepted(root, worst is Truth.TRUE, attempt)
        return None

    def _proposed(self, blank: Instance, attempt: int) -> Instance:
        constant = attempt == len(_RETRIES)  # at last, let nothing vary
        random = tuple(v for v in self.variables if v.random and not constant)
        early = [
            relation
            for relation in self.relations
            if not any(v in random for v in relation.variables)
            and not truth.is_distributional(relation)
        ]
        free = [v for v in self.variables if v not in random and v not in blank.fixed]
        order = self._order(free, blank.draws, attempt)
        solver = Solver(blank, lambda values: Point(replace(blank, fixed=blank.fixed | values)))
        fixed = solver.satisfy(order, early)
        if fixed is None:
            raise Unknown("no values satisfy the statements")
        instance = replace(blank, fixed=blank.fixed | fixed)
        if random:
            variant = (blank.draws.seed + attempt) % 2
            instance = with_distribution(instance, layers.plan(random, self.relations, variant))
        return self._refitted(instance, order) if random else instance

    def _order(self, variables: list[Variable], draws: Draws, attempt: int) -> list[Variable]:
        """The last variable of an equation is solved for, so other orders reach other branches."""
        if draws.seed == 0 or attempt % 2:
            return sorted(variables, key=lambda v: (v.shape.is_column, v.shape.is_scalar))
        return sorted(variables, key=lambda v: draws.pick(v.name + "/order", 256))

    def _refitted(self, instance: Instance, fixed: list[Variable]) -> Instance:
        """Meet what is left of the equations about moments by moving a fixed variable."""
        relations = [r for r in self.relations if not r.random and not truth.is_distributional(r)]
        solver = Solver(instance, lambda values: Point(replace(instance, fixed=values)))
        values = instance.fixed
        for equation in filter(is_equation, relations):
            movable = [v for v in fixed if v in equation.variables]
            if movable and layers.random_in(equation) and not solver.hold([equation], values):
                movable.sort(key=lambda v: sum(v in r.variables for r in self.relations))
                solved = (s for v in movable for s in solver.solutions(values, [v], relations))
                values = next(solved, values)
        return replace(instance, fixed=values)


def _has_moment(relation: Relation) -> bool:
    return any(isinstance(part, Moment | TwoMoments) for part in relation.walk())


@lru_cache(maxsize=1 << 12)
def _group(variables: tuple[Variable, ...], relations: tuple[Relation, ...]) -> Group:
    return Group(variables, relations)


def joined(groups: Iterable[Group], variables: Sequence[Variable] = ()) -> Group:
    parts = list(groups)
    return _group(
        merged([*(part.variables for part in parts), variables]),
        merged(part.relations for part in parts),
    )


def group_of(relation: Relation) -> Group:
    return _group(tuple(v for v in relation.variables if not is_size(v)), (relation,))


@lru_cache(maxsize=1 << 8)
def _components(assumptions: tuple[Relation, ...]) -> tuple[Group, ...]:
    """Groups that share nothing but sizes."""
    groups: dict[Group, None] = {}
    homes: dict[Variable, Group] = {}
    for own in map(group_of, assumptions):
        linked = merged([(homes[v] for v in own.variables if v in homes)])
        whole = joined([*linked, own])
        for group in linked:
            del groups[group]
        groups[whole] = None
        homes.update(dict.fromkeys(whole.variables, whole))
    return tuple(groups)


@lru_cache(maxsize=1 << 12)
def _find(group: Group, sizes: tuple[tuple[Variable, int], ...], theme: Theme) -> Accepted | None:
    return group.find(dict(sizes), Draws(*theme))


class Theme(NamedTuple):
    """The leading fields of `Draws`."""

    seed: int
    style: str = "plain"
    shape: str = "staged"
    spread: int = 9
    generic: bool = True


@lru_cache(maxsize=1 << 10)
def _sizer(variables: tuple[Variable, ...], relations: tuple[Relation, ...]) -> Sizer:
    return Sizer(variables, relations)


@dataclass(frozen=True, eq=False)
class Scope:
    """`own` gives the values. The `others` share only sizes with it, but must be satisfiable."""

    own: Group
    others: tuple[Group, ...]
    sizer: Sizer
    _bearable: dict[tuple[int, ...], Truth] = field(default_factory=dict)

    def others_hold(self, sizes: tuple[int, ...]) -> Truth:
        if sizes not in self._bearable:
            named = dict(zip(self.sizer.variables, sizes, strict=True))
            truths = (_satisfiable(g, tuple((v, named[v]) for v in g.sizes)) for g in self.others)
            self._bearable[sizes] = min(truths, default=Truth.TRUE)
        return self._bearable[sizes]

    def instance(
        self, sizes: tuple[int, ...], theme: Theme, wish: Relation | None = None
    ) -> Accepted | None:
        """One that also satisfies the `wish`, if there is one."""
        group = joined([self.own, group_of(wish)]) if wish else self.own
        others = self.others_hold(sizes)
        if others < Truth.LIKELY:
            return None
        accepted = _find(group, tuple(zip(self.sizer.variables, sizes, strict=True)), theme)
        if accepted and others is not Truth.TRUE:
            return accepted._replace(certain=False)
        return accepted


def _satisfiable(group: Group, sizes: tuple[tuple[Variable, int], ...]) -> Truth:
    accepted = _find(group, sizes, Theme(0)) or _find(group, sizes, Theme(1))
    return Truth.UNKNOWN if not accepted else Truth.TRUE if accepted.certain else Truth.LIKELY


@lru_cache(maxsize=1 << 12)
def scope_of(variables: tuple[Variable, ...], assumptions: tuple[Relation, ...]) -> Scope | None:
    """None if statements that have nothing to do with the variables could not be satisfied."""
    groups = _components(assumptions)
    own = [group for group in groups if any(v in group.variables for v in variables)]
    sizes = merged([filter(is_size, variables), *(group.sizes for group in own)])
    near = _reached(sizes, [group for group in groups if group not in own])
    sizes = merged([sizes, *(group.sizes for group in near)])
    if not all(_stands_alone(g, assumptions) for g in groups if g not in own and g not in near):
        return None
    random = sorted((v for v in variables if v.random), key=lambda v: v.key)
    return _scope(joined(own, random), tuple(near), ranked(_shaped(variables, sizes, own + near)))


def _shaped(
    variables: tuple[Variable, ...], sizes: tuple[Variable, ...], groups: list[Group]
) -> tuple[Variable, ...]:
    return merged([sizes, variables, *(group.variables for group in groups)])


def _reached(sizes: tuple[Variable, ...], groups: list[Group]) -> list[Group]:
    near: list[Group] = []
    while more := [g for g in groups if g not in near and any(v in sizes for v in g.sizes)]:
        near += more
        sizes = merged([sizes, *(group.sizes for group in more)])
    return near


@lru_cache(maxsize=1 << 12)
def _scope(own: Group, near: tuple[Group, ...], sizes: tuple[Variable, ...]) -> Scope:
    about_sizes = [r for group in near if not group.variables for r in group.relations]
    bounds = implied(r for group in (own, *near) for r in group.relations)
    others = tuple(group for group in near if group.variables)
    return Scope(own, others, _sizer(sizes, merged([about_sizes, bounds])))


def _stands_alone(group: Group, assumptions: tuple[Relation, ...]) -> bool:
    near = _reached(group.sizes, list(_components(assumptions))) or [group]
    return _is_consistent(tuple(near))


@lru_cache(maxsize=1 << 12)
def _is_consistent(groups: tuple[Group, ...]) -> bool:
    sizes = merged(group.sizes for group in groups)
    scope = _scope(joined([]), groups, ranked(_shaped((), sizes, list(groups))))
    if any(scope.others_hold(sizes) >= Truth.LIKELY for sizes in scope.sizer.generic):
        return True
    return any(scope.others_hold(sizes) >= Truth.LIKELY for sizes in scope.sizer.small)
