"""What is assumed of the joint law: independence, joint normality, and what is conditioned on."""

from __future__ import annotations

from collections.abc import Sequence

from olsproof.language.algebra import Blocks, Named, Transpose
from olsproof.language.nodes import Node, Variable
from olsproof.prove.scalars.field import Sources
from olsproof.prove.work import Stuck

NOTHING: Sources = frozenset()


def conditioning(given: Sequence[Node]) -> Sources:
    """The variables that tell exactly as much as these formulas."""
    found = NOTHING
    for node in given:
        if isinstance(node, Variable) and node.random:
            found |= {node}
        elif isinstance(node, Blocks | Transpose):
            found |= conditioning(node.args)
        elif isinstance(node, Named):
            found |= conditioning([node.body])
        elif node.random:
            raise Stuck("conditioning on a formula")
    return found


def in_order(sources: Sources) -> list[Variable]:
    return sorted(sources, key=lambda variable: variable.key)


class Dependence:
    def __init__(self, conditionings: Sequence[Sources]) -> None:
        self.conditionings = sorted(conditionings, key=len)
        self.pairs: list[tuple[Sources, Sources]] = []  # independent of each other
        self.normal: list[tuple[Sources, Sources]] = []  # jointly normal, given the second
        self.entries: dict[tuple[Variable, Sources], bool] = {}  # independent; True if alike too
        self.spherical: dict[tuple[Sources, Sources], Node] = {}  # a matrix's entries' variance
        self.stand_ins: dict[Variable, Sources] = {}  # made from these and from fresh randomness

    def are_independent(self, left: Sources, right: Sources) -> bool:
        if not left or not right:
            return True
        if not self.pairs:
            return False
        left, right = self._behind(left), self._behind(right)
        return left.isdisjoint(right) and (self._peels(left, right) or self._peels(right, left))

    def _behind(self, sources: Sources) -> Sources:
        return NOTHING.union(*(self.stand_ins.get(v, frozenset([v])) for v in sources))

    def _is_assumed(self, left: Sources, right: Sources) -> bool:
        return any((left <= a and right <= b) or (left <= b and right <= a) for a, b in self.pairs)

    def _peels(self, left: Sources, right: Sources) -> bool:
        """Pairwise independence is not enough: each variable must be independent of all others."""
        while left and not self._is_assumed(left, right):
            apart = [v for v in left if self._is_assumed(frozenset([v]), left - {v} | right)]
            if not apart:
                return False
            left -= frozenset(apart)
        return True

    def split(self, sources: Sources, given: Sources) -> Sources | None:
        """A part of the sources that is independent of the rest and of what is given."""
        parts = [frozenset([v]) for v in in_order(sources)]
        parts += [sources & side for pair in self.pairs for side in pair]
        return next(
            (
                p
                for p in parts
                if NOTHING < p < sources and self.are_independent(p, sources - p | given)
            ),
            None,
        )

    def relevant(self, sources: Sources, given: Sources) -> Sources:
        """As much of what is given as the law of the sources may depend on."""
        return NOTHING if self.are_independent(sources, given) else given

    def is_normal(self, sources: Sources, given: Sources) -> bool:
        levels = (given, self.relevant(sources, given))
        if any(sources <= family and level in levels for family, level in self.normal):
            return True
        part = self.split(sources, given) if self.normal else None
        return (
            part is not None
            and self.is_normal(part, given)
            and self.is_normal(sources - part, given)
        )

    def of_entries(self, sources: Sources, given: Sources) -> bool | None:
        """None, unless this is one vector of independent entries; then whether they share a law."""
        if len(sources) != 1:
            return None
        (variable,) = sources
        alike = self.entries.get((variable, given))
        return (
            self.entries.get((variable, self.relevant(sources, given))) if alike is None else alike
        )

    def refinement(self, sources: Sources, given: Sources) -> Sources | None:
        """What to condition on first, by the tower rule, so that each moment has one spelling."""
        live = sources - given
        finer = [level for level in self.conditionings if level > given]
        if not finer or self.is_normal(live, given) or self.of_entries(live, given) is not None:
            return None
        if enough := [level for level in finer if live <= level]:
            finer = [level for level in finer if level < enough[0]]
        return finer[0] if finer else None
