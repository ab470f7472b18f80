"""A group of statements, and how an instance is built and accepted for it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from olsproof.language.calculus import Derivative
from olsproof.language.nodes import Variable, merged
from olsproof.language.probability import Moment, TwoMoments
from olsproof.language.relations import Relation
from olsproof.refute import layers, truth
from olsproof.refute.comparison import Truth, in_domain
from olsproof.refute.distributional import is_distributional
from olsproof.refute.distributions import with_distribution
from olsproof.refute.draws import Draws, Tape
from olsproof.refute.equations import Solver, is_equation
from olsproof.refute.evaluation import Point
from olsproof.refute.instance import Instance, Values
from olsproof.refute.scalars import Undefined, Unknown
from olsproof.refute.sizes import Pinned, is_size

# What later attempts try first, when the draws that were asked for led nowhere.
_RETRIES: tuple[dict[str, Any], ...] = (
    {},
    {"style": "definite"},
    {"style": "nested"},
    {"style": "spectral"},
    {},
    {"style": "fraction", "shape": "normal"},
    {"style": "orthonormal", "shape": "symmetric"},
    {"style": "mixed", "shape": "normal"},
)


class Theme(NamedTuple):
    """The leading fields of `Draws`."""

    seed: int
    style: str = "plain"
    shape: str = "staged"
    spread: int = 9
    generic: bool = True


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
            and (not relation.random or is_distributional(relation) or _has_moment(relation))
        )

    def find(
        self, sizes: Mapping[Variable, int], draws: Draws, pinned: Values | None = None
    ) -> Accepted | None:
        for attempt, change in enumerate(_RETRIES):
            fresh = replace(draws, seed=draws.seed + 1000 * attempt, tape={}, **change)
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
            if not any(v in random for v in relation.variables) and not is_distributional(relation)
        ]
        free = [v for v in self.variables if v not in random and v not in blank.fixed]
        order = self._order(free, blank.draws, attempt)
        solver = Solver(blank, lambda values: Point(replace(blank, fixed=blank.fixed | values)))
        fixed = solver.satisfy(order, early)
        if fixed is None:
            raise Unknown("no values satisfy the statements")
        instance = replace(blank, fixed=blank.fixed | fixed)
        if random:
            variant = (blank.draws.seed + attempt) % 2 == 1
            instance = with_distribution(instance, layers.plan(random, self.relations, variant))
        return self._refitted(instance, order) if random else instance

    def _order(self, variables: list[Variable], draws: Draws, attempt: int) -> list[Variable]:
        """The last variable of an equation is solved for, so other orders reach other branches."""
        if draws.seed == 0 or attempt % 2:
            return sorted(variables, key=lambda v: (v.shape.is_column, v.shape.is_scalar))
        return sorted(variables, key=lambda v: draws.pick(v.name + "/order", 256))

    def _refitted(self, instance: Instance, fixed: list[Variable]) -> Instance:
        """Meet what is left of the equations about moments by moving a fixed variable."""
        relations = [r for r in self.relations if not r.random and not is_distributional(r)]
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
    if len(parts) == 1 and not variables:
        return parts[0]
    return _group(
        merged([*(part.variables for part in parts), variables]),
        merged(part.relations for part in parts),
    )


@lru_cache(maxsize=1 << 14)
def group_of(relation: Relation) -> Group:
    return _group(tuple(v for v in relation.variables if not is_size(v)), (relation,))


@lru_cache(maxsize=1 << 12)
def shared(group: Group, sizes: Pinned, theme: Theme) -> Accepted | None:
    """One instance for all the steps that ask for it, with the values that it has worked out."""
    return group.find(dict(sizes), Draws(*theme))


@lru_cache(maxsize=1 << 9)
def from_tape(
    group: Group, sizes: Pinned, theme: Theme, tape: Tape, attempt: int
) -> Accepted | None:
    """False steps under the same statements tend to shrink along the same path."""
    draws = Draws(*theme, tape={label: list(integers) for label, integers in tape})
    return group.build(dict(sizes), draws, attempt)
