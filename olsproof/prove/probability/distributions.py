"""Assumed laws and independence: what they say of the declared variables, and of moments."""

from __future__ import annotations

from contextlib import suppress

from olsproof.language.algebra import (
    Blocks,
    Diagonal,
    Named,
    Quotient,
    Root,
    Times,
    Transpose,
    as_size,
    column,
)
from olsproof.language.conditions import conditions
from olsproof.language.indexed import Table
from olsproof.language.nodes import Identity, Node, Number, Variable, Zeros
from olsproof.language.probability import (
    ChiSquared,
    Conditional,
    Covariance,
    Expectation,
    Normal,
    Sampling,
    StudentT,
    TwoMoments,
    Variance,
)
from olsproof.language.relations import Relation, Sign
from olsproof.language.shapes import ONE, Shape
from olsproof.prove.indices.entries import is_fixed
from olsproof.prove.memory import Part
from olsproof.prove.probability.dependence import NOTHING, conditioning, in_order
from olsproof.prove.scalars.field import Sources
from olsproof.prove.work import Stuck


def subject(relation: Relation) -> tuple[Node, tuple[Node, ...]]:
    """The quantity left of `~`, and what it is conditional on."""
    lhs = relation.lhs
    return (lhs.operand, lhs.given) if isinstance(lhs, Conditional) else (lhs, ())


def as_vector_law(relation: Relation) -> tuple[Node, TwoMoments] | None:
    """A law of independent scalars as one of their column."""
    (value, given), law = subject(relation), relation.rhs
    if len(relation.indices) != 1 or relation.guards or not isinstance(law, TwoMoments):
        return None
    (index,) = relation.indices
    if not value.shape.is_scalar or index not in value.indices or any(g.indices for g in given):
        return None
    variance = Diagonal(Table(law.variance, index))
    return Table(value, index), type(law)(Table(law.mean, index), variance)


class Distributions(Part):
    def moments(self, relation: Relation) -> list[Relation]:
        """The equations of moments that a law or an independence implies."""
        if relation.sign is Sign.PERP:
            covariance = Covariance(relation.lhs, relation.rhs)
            whole = all(isinstance(side, Variable) for side in relation.args[:2])
            zero = Zeros(covariance.shape)
            return (
                []
                if whole or covariance.fault
                else [Relation(Sign.EQ, covariance, zero, *relation.guards)]
            )
        (value, given), law = subject(relation), relation.rhs
        if relation.sign is Sign.IID and (vector := as_vector_law(relation)):
            value, law = vector
        if built := self._construction(relation):
            formula, parts = built
            for condition in conditions(formula):  # they hold almost surely
                self.theory.existence.allow(condition)
            found = [Relation(Sign.EQ, value, formula)]
            for number, part in enumerate(parts):
                standard = Normal(Zeros(part.shape), Identity(Shape(*[part.shape.rows] * 2)))
                found += self.moments(Relation(Sign.SIM, part, standard))
                pairs = (Covariance(part, other) for other in parts[:number])
                found += (Relation(Sign.EQ, pair, Zeros(pair.shape)) for pair in pairs)
            return found
        if isinstance(law, ChiSquared):
            law = TwoMoments(law.args[0], Times(Number(2), law.args[0]))
        # A random parameter means that the law is conditional on something left unsaid.
        known = {source for node in given for source in node.sources}
        if not isinstance(law, TwoMoments) or not known.issuperset(law.sources):
            return []
        return [
            Relation(Sign.EQ, Expectation(value, *given), law.mean, *relation.guards),
            Relation(Sign.EQ, Variance(value, *given), law.variance, *relation.guards),
        ]

    def _construction(self, relation: Relation) -> tuple[Node, list[Variable]] | None:
        """A variable with a sampling law, from standard normals on a larger probability space."""
        variable, law = relation.lhs, relation.rhs
        if (
            not isinstance(variable, Variable)
            or not variable.random
            or not isinstance(law, Sampling)
        ):
            return None
        sizes = [size for size in map(as_size, law.args) if size is not None]
        if len(sizes) < len(law.args):
            return None
        name = f"{variable.name} as {type(law).__name__} {list(map(str, sizes))}, part"
        parts = [
            Variable(f"{name} {k}", column(size), random=True, serial=variable.serial)
            for k, size in enumerate([*sizes, ONE] if isinstance(law, StudentT) else sizes)
        ]
        squares = [Times(Transpose(part), part) for part in parts]
        means = list(map(Quotient, squares, law.args))
        if isinstance(law, ChiSquared):
            return squares[0], parts
        return Quotient(
            *([parts[1], Root(means[0])] if isinstance(law, StudentT) else means)
        ), parts

    def take(self, relation: Relation) -> None:
        dependence = self.theory.dependence
        if relation.sign is Sign.PERP:
            if not relation.indices:
                left, right = (self._determined(side) for side in (relation.lhs, relation.rhs))
                dependence.pairs.append((left, right))
            return
        if built := self._construction(relation):
            parts = built[1]
            dependence.stand_ins.update(dict.fromkeys(parts, frozenset(relation.lhs.sources)))
            dependence.normal.append((frozenset(parts), NOTHING))
            return
        (value, known), law = subject(relation), relation.rhs
        given = conditioning(known)
        if not given.issuperset(law.sources):
            return
        if relation.sign is Sign.IID and (vector := as_vector_law(relation)):
            value = vector[0]
            for variable in self.carried(value, given):
                own = self.theory.normal.matrix(variable) - self.theory.normal.matrix(value)
                dependence.entries[variable, given] = not law.indices and not own
        elif relation.sign is Sign.IID and len(relation.indices) == 2 and not relation.guards:
            if not isinstance(law, TwoMoments) or law.variance.indices or not value.shape.is_scalar:
                return
            value = Table(value, *sorted(relation.indices, key=(value.indices + law.indices).index))
            for variable in self.carried(value, given):
                # The variance is the variable's own only if the formula merely shifts it.
                shift = self.theory.normal.matrix(value) - self.theory.normal.matrix(variable)
                if self.theory.algebra.sources(shift) <= given:
                    dependence.spherical[frozenset([variable]), given] = law.variance
                    dependence.entries[variable, given] = False
        elif not all(map(is_fixed, relation.indices)):
            return
        if isinstance(law, Normal) and (family := self.carried(value, given)):
            dependence.normal.append((family, given))

    def _determined(self, node: Node) -> Sources:
        """Variables that are functions of the formula."""
        with suppress(Stuck):
            return conditioning([node]) | self.carried(node, NOTHING)
        return self.carried(node, NOTHING)

    def carried(self, node: Node, given: Sources) -> Sources:
        """The variables of which the formula, or a block of it, is a shifted non-zero multiple."""
        theory, algebra = self.theory, self.theory.algebra
        if isinstance(node, Named | Blocks):
            parts = [node.body] if isinstance(node, Named) else node.args
            return NOTHING.union(*(self.carried(part, given) for part in parts))
        value = theory.equations.refresh(theory.normal.matrix(node))
        for variable in in_order(algebra.sources(value) - given):
            own = theory.normal.matrix(variable)
            if own.shape != value.shape or not own or algebra.sources(own) != {variable}:
                continue
            word, unit = next(iter(own.terms.items()))
            scale = value.terms.get(word, self.field.zero)
            if atom := self.field.as_atom(unit):
                scale = self.field.derivative(scale.numerator, atom) / scale.denominator
            fixed = self.field.sources(scale) | algebra.sources(value - own * scale) <= given
            if fixed and theory.signs.is_nonzero(scale):
                return frozenset([variable])
        return NOTHING
