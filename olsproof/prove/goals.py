"""Decide one relation in a theory, by its sign."""

from __future__ import annotations

from contextlib import suppress

from olsproof.language.algebra import Times, Transpose
from olsproof.language.calculus import Optimum
from olsproof.language.nodes import Domain, Node, merged
from olsproof.language.probability import Covariance, Expectation, Law, Normal
from olsproof.language.relations import LOEWNER, ORDERS, STRICT, Relation, Sign
from olsproof.prove.assumptions import bare, difference
from olsproof.prove.citations import Rule
from olsproof.prove.order.signs import MODEST
from olsproof.prove.order.signsets import NONNEGATIVE, NONZERO, POSITIVE
from olsproof.prove.probability.dependence import conditioning
from olsproof.prove.probability.distributions import Distributions, as_vector_law, subject
from olsproof.prove.theory import Theory
from olsproof.prove.work import Stuck


def holds(theory: Theory, goal: Relation) -> bool:
    """Try, learn more from the equations, and try again, until there is no more to learn."""
    rounds = 1
    while True:
        with suppress(Stuck):
            if _holds(theory, goal):
                return True
        if not sum(theory.zeros.learn_more() for _ in range(rounds)):
            return False
        rounds *= 2 if goal.sign is Sign.EQ else 8  # a failed search for a sign costs more


def _at_its_least(theory: Theory, excess: Node, signs: int) -> bool:
    """Complete the square in a whole vector: a quadratic is at least its minimum."""
    free = [v for v in excess.variables if v.shape.is_column and v.domain is Domain.REAL]
    for variable in [v for v in free if not v.random][::-1][:4]:
        with suppress(Stuck):
            least = theory.optima.least_value(excess, variable)
            if theory.existence.has_sign(least, signs, MODEST):
                return True
    return False


def _holds(theory: Theory, goal: Relation) -> bool:
    sign, lhs, rhs = goal.sign, goal.lhs, goal.rhs
    if sign is Sign.EQ:
        return theory.zeros.is_zero(difference(lhs, rhs))
    if sign is Sign.IN:
        optimum = bare(rhs)
        return isinstance(optimum, Optimum) and theory.optima.is_attained(lhs, optimum)
    if sign is Sign.PERP and not goal.random:
        return theory.zeros.is_zero(Times(Transpose(lhs), rhs))
    if sign in (Sign.PERP, Sign.SIM, Sign.IID):
        return _is_assumed(theory, goal) or _is_distributed(theory, goal)
    theory.cite(Rule.SIGNS)
    excess = difference(*goal.greater_first)
    signs = NONZERO if sign is Sign.NE else POSITIVE if sign in STRICT else NONNEGATIVE
    if excess.shape.is_scalar:
        return (
            theory.existence.has_sign(excess, signs, MODEST)
            or (sign is not Sign.NE and _at_its_least(theory, excess, signs))
            or theory.existence.has_sign(excess, signs)
        )
    value = theory.normal.matrix(excess)
    if sign in LOEWNER:
        return theory.existence.holds(value, signs)
    if sign in ORDERS:
        return all(theory.signs.holds(entry, signs) for entry in theory.entries.general(value))
    return theory.signs.holds(theory.algebra.inner(value, value), POSITIVE)


def _is_distributed(theory: Theory, goal: Relation) -> bool:
    of = theory.normal.matrix
    if goal.sign is Sign.PERP:
        return theory.laws.are_independent(of(goal.lhs), of(goal.rhs))
    (value, conditions), law = subject(goal), goal.rhs
    if goal.sign is Sign.SIM and isinstance(law, Normal) and conditions:
        mean, variance = Expectation(value, *conditions), Covariance(value, value, *conditions)
        if theory.laws.regression(mean) is not None:
            gaps = (difference(mean, law.mean), difference(variance, law.variance))
            return all(map(theory.zeros.is_zero, gaps))
    given = conditioning(conditions)
    if goal.sign is Sign.IID:
        if (vector := as_vector_law(goal)) is None:
            return False
        value, law = vector
        if not isinstance(law, Normal):
            carried = Distributions(theory).carried(value, given)
            if not (carried and theory.dependence.of_entries(carried, given)):
                return False
            # The entries share a law only if each is shifted by the same amount.
            if goal.rhs.indices:
                return False
    return theory.laws.follows(of(value), law, given)


def _is_assumed(theory: Theory, goal: Relation) -> bool:
    """An assumed law or independence, with equal formulas in every place."""

    def equal(left: Node, right: Node) -> bool:
        if isinstance(left, Law) or isinstance(right, Law):
            return type(left) is type(right) and all(map(equal, left.args, right.args))
        with suppress(Stuck):
            return left.shape == right.shape and theory.equations.is_zero(
                theory.normal.matrix(difference(left, right))
            )
        return False

    if goal in theory.premises.assumptions:
        theory.cite(Rule.ASSUMED)
        return True
    for assumption in theory.premises.assumptions:
        if assumption.sign is goal.sign and not merged([assumption.indices, goal.indices]):
            sides = (assumption.lhs, assumption.rhs)
            for lhs, rhs in (sides, sides[::-1]) if goal.sign is Sign.PERP else (sides,):
                if equal(rhs, goal.rhs) and equal(lhs, goal.lhs):
                    theory.cite(Rule.ASSUMED)
                    return True
    return False
