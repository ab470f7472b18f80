"""Conditions: those that a step is granted, and those that have to be shown."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from olsproof.language.algebra import Determinant, Named
from olsproof.language.conditions import Condition, Need
from olsproof.language.nodes import Node
from olsproof.language.substitution import substitute
from olsproof.prove.indices.positions import literal_values
from olsproof.prove.matrices.words import Matrix
from olsproof.prove.memory import Part, remembered
from olsproof.prove.order.signs import EARNEST, MODEST
from olsproof.prove.order.signsets import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    within,
)
from olsproof.prove.work import Stuck

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

SIGNS = {Need.NONZERO: NONZERO, Need.NONNEGATIVE: NONNEGATIVE, Need.POSITIVE: POSITIVE}


def instances(condition: Condition) -> list[Node]:
    return [substitute(condition.node, values) for values in literal_values(condition.every)]


class Existence(Part):
    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self._granted: dict[Node, int] = {}
        self._learnt: dict[Node, int] = {}

    def grant(self, node: Node, signs: int) -> None:
        """Of a matrix, the signs speak of its invertibility and definiteness."""
        self._granted[node] = self._granted.get(node, ANY) & signs

    def allow(self, condition: Condition) -> None:
        """One that is among the premises, or follows from them."""
        for node in [] if condition.guards else instances(condition):
            self.grant(node, SIGNS[condition.need])

    @remembered
    def require(self, node: Node, signs: int, steps: int = MODEST) -> Matrix:
        """The normal form of a divisor, a base or the like, if it is known to have these signs."""
        granted = self._granted.get(node, ANY)
        if granted != self._learnt.get(node, ANY):
            self.learn(node, granted)
            self._learnt[node] = granted
        value = self.theory.normal.matrix(node)
        if not within(granted, signs) and not self.has_sign(node, signs, steps):
            raise Stuck("a divisor, inverse, root or logarithm that may not exist")
        return value

    def learn(self, node: Node, signs: int) -> None:
        theory = self.theory
        while isinstance(node, Named):
            node = node.body
        if isinstance(node, Determinant) and not signs & ZERO:
            with suppress(Stuck):
                theory.inverses.inverse(theory.normal.matrix(node.operand))
        value = theory.normal.matrix(node)
        if value.shape.is_scalar:
            theory.signs.learn(theory.algebra.scalar(value), signs)
            theory.signs.hint(theory.algebra.scalar(value), node)
        elif not signs & NEGATIVE:
            theory.definiteness.assume(value, strict=not signs & ZERO)
        else:
            theory.inverses.inverse(value)

    def has_sign(self, node: Node, signs: int, steps: int = EARNEST) -> bool:
        theory = self.theory
        if not node.shape.is_scalar:
            return self.holds(theory.normal.matrix(node), signs)
        known = theory.written.sign(node)
        value = theory.normal.scalar(node)
        theory.signs.learn(value, known)
        return within(known, signs) or theory.signs.holds(value, signs, steps)

    def holds(self, value: Matrix, signs: int) -> bool:
        """Of a square matrix."""
        theory = self.theory
        if signs == NONZERO:
            return theory.inverses.is_invertible(value)
        definiteness = theory.definiteness
        return (
            definiteness.is_semidefinite(value) if signs & ZERO else definiteness.is_definite(value)
        )

    def is_guaranteed(self, condition: Condition) -> bool:
        try:
            for node in instances(condition):
                # Most divisors can be 0, and a search that fails costs the most.
                steps = 0 if condition.need is Need.NONZERO else MODEST
                self.require(node, SIGNS[condition.need], steps)
                self.grant(node, SIGNS[condition.need])
        except Stuck:
            return False
        return True

    def is_impossible(self, condition: Condition) -> bool:
        """Whether it is always zero or singular, or always negative where it must be positive."""
        if condition.guards or condition.need is Need.NONNEGATIVE:
            return False
        theory = self.theory
        with suppress(Stuck):
            for value in map(theory.normal.matrix, instances(condition)):
                if theory.equations.is_zero(value):
                    return True
                if not value.shape.is_scalar and theory.inverses.is_singular(value):
                    return True
                if value.shape.is_scalar and condition.need is Need.POSITIVE:
                    return theory.signs.is_positive(-theory.algebra.scalar(value))
        return False
