"""Everything that is known under one set of premises, held by one part for each branch."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from olsproof.language.conditions import Condition
from olsproof.language.nodes import Index
from olsproof.language.relations import Relation
from olsproof.language.shapes import Size
from olsproof.prove.assumptions import Assumptions
from olsproof.prove.calculus.optima import Optima
from olsproof.prove.citations import Citation
from olsproof.prove.existence import Existence
from olsproof.prove.indices.entries import Entries
from olsproof.prove.indices.positions import Positions
from olsproof.prove.indices.sums import Sums
from olsproof.prove.matrices.algebra import Algebra
from olsproof.prove.matrices.blocks import Blocks
from olsproof.prove.matrices.determinants import Determinants
from olsproof.prove.matrices.equations import Equations
from olsproof.prove.matrices.inverses import Inverses
from olsproof.prove.matrices.zeros import Zeros
from olsproof.prove.normal import Normal
from olsproof.prove.order.definiteness import Definiteness
from olsproof.prove.order.inequalities import Inequalities
from olsproof.prove.order.signs import Signs
from olsproof.prove.order.written import Written
from olsproof.prove.probability.cumulants import Cumulants
from olsproof.prove.probability.dependence import Dependence
from olsproof.prove.probability.laws import Laws
from olsproof.prove.probability.moments import Moments
from olsproof.prove.scalars.field import Field, Sources
from olsproof.prove.scalars.functions import Functions
from olsproof.prove.work import MOST_WORK, OutOfWork

MOST_LEFTOVERS, MOST_MEMORY = 24, 4000


class Premises(NamedTuple):
    """All that a theory rests on. Steps share a theory only if these are equal, so that what one
    step is granted never reaches another."""

    assumptions: tuple[Relation, ...]
    conditions: tuple[Condition, ...] = ()
    indices: tuple[Index, ...] = ()  # the step's own
    guards: tuple[Relation, ...] = ()
    partitions: tuple[tuple[Size, ...], ...] = ()
    conditionings: tuple[Sources, ...] = ()


class Theory:
    def __init__(self, premises: Premises, capacity: int) -> None:
        self.premises = premises
        self.field = Field(capacity)
        self.memory: dict[Hashable, Any] = {}
        self.cited: set[Citation] = set()
        self.standing: set[Citation] = set()  # what every proof in this theory may rest on
        self.work = 0
        self.dependence = Dependence(premises.conditionings)
        self.algebra = Algebra(self)
        self.entries = Entries(self)
        self.positions = Positions(self)
        self.sums = Sums(self)
        self.blocks = Blocks(self, premises.partitions)
        self.equations = Equations(self)
        self.inverses = Inverses(self)
        self.determinants = Determinants(self)
        self.functions = Functions(self)
        self.signs = Signs(self)
        self.inequalities = Inequalities(self)
        self.written = Written(self)
        self.definiteness = Definiteness(self)
        self.cumulants = Cumulants(self)
        self.moments = Moments(self)
        self.laws = Laws(self)
        self.optima = Optima(self)
        self.existence = Existence(self)
        self.normal = Normal(self)
        self.zeros = Zeros(self)
        assumptions = Assumptions(self, premises.indices)
        for guard in premises.guards:
            assumptions.guard(guard)
        assumptions.take(premises.assumptions, premises.conditions)
        self._own_facts = self.signs.count

    @property
    def is_cluttered(self) -> bool:
        """What earlier steps left would slow down the next more than a fresh start does."""
        return self.signs.count - self._own_facts > MOST_LEFTOVERS or len(self.memory) > MOST_MEMORY

    def cite(self, *citations: Citation) -> None:
        self.cited.update(citations)

    @contextmanager
    def citing(self) -> Iterator[set[Citation]]:
        """Collect what a piece of work cites, apart from the proof in hand."""
        outer, self.cited = self.cited, set()
        try:
            yield self.cited
        finally:
            self.cited = outer

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise OutOfWork

    def forget(self) -> None:
        """After something new is known, old normal forms are still true, but not normal."""
        self.memory.clear()
        self.algebra.forget()
        self.signs.forget()
