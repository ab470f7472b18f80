"""Minima and maxima. A stationary point counts only with a reason why it is the global one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count
from typing import TYPE_CHECKING

from olsproof.language.algebra import (
    Abs,
    Blocks,
    Log,
    Named,
    Negative,
    Norm,
    Plus,
    Power,
    Root,
    Times,
    Transpose,
    as_rational,
)
from olsproof.language.calculus import Derivative, Optimum
from olsproof.language.conditions import Condition, Need, conditions
from olsproof.language.indexed import Entry
from olsproof.language.nodes import Domain, Node, Number, Variable, Zeros
from olsproof.language.relations import Relation, Sign
from olsproof.language.substitution import substitute
from olsproof.prove.calculus.derivatives import evaluated, squared_length, worked_out
from olsproof.prove.citations import Citation, Theorem
from olsproof.prove.indices.entries import is_fixed
from olsproof.prove.memory import Part
from olsproof.prove.order.signsets import NONNEGATIVE, POSITIVE
from olsproof.prove.work import Stuck

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

Point = dict[Node, Node]


def gradient(body: Node, variable: Node) -> Node:
    return worked_out(Derivative(body, variable))


def _jacobian(column: Node, variable: Node) -> Node:
    return gradient(column, variable if variable.shape.is_scalar else Transpose(variable))


def _inverse(node: Node) -> Node:
    return Power(node, Number(-1))


def _minus(left: Node, right: Node) -> Node:
    return Plus(left, Negative(right))


class Optima(Part):
    """The variables of an optimum are replaced by new ones, of which no assumption speaks."""

    def __init__(self, theory: Theory) -> None:
        super().__init__(theory)
        self._serials = count(-2, -1)
        self._solved: dict[Node, tuple[Node, set[Citation]]] = {}

    def _fresh(self, like: Variable, domain: Domain | None = None) -> Variable:
        return Variable(like.name, like.shape, domain or like.domain, False, next(self._serials))

    def _opened(self, optimum: Optimum) -> tuple[Node, list[Variable], list[Relation]]:
        """The body in new variables, and the constraints that their domains do not express."""
        constraints, fresh = list(optimum.constraints), {}
        for node, variable in zip(optimum.over, optimum.bound, strict=True):
            if isinstance(node, Entry) or variable.domain is Domain.NATURAL:
                raise Stuck("an optimum over an entry or an integer")
            positive = [
                c
                for c in constraints
                if c.sign in (Sign.GT, Sign.LT)
                and c.greater_first[0] is variable
                and as_rational(c.greater_first[1]) == 0
            ]
            logged = Condition(Need.POSITIVE, variable) in conditions(optimum.body)
            scalar = variable.shape.is_scalar
            domain = Domain.POSITIVE if scalar and (positive or logged) else None
            fresh[variable] = self._fresh(variable, domain)
            constraints = [c for c in constraints if not (scalar and c in positive)]
        names = dict[Node, Node](fresh.items())
        body = substitute(worked_out(optimum.body), names)
        self.theory.normal.matrix(body)  # so it exists on the whole domain
        moved = [substitute(constraint, names) for constraint in constraints]
        return body, list(fresh.values()), [c for c in moved if isinstance(c, Relation)]

    def closed_form(self, optimum: Optimum) -> Node:
        """Its value. An arg min has one only if it is unique."""
        if optimum not in self._solved:
            with self.theory.citing() as cited:
                value = self._closed_form(optimum)
            self._solved[optimum] = value, {*cited}
        self.theory.cite(*self._solved[optimum][1])
        return self._solved[optimum][0]

    def _closed_form(self, optimum: Optimum) -> Node:
        body, variables, constraints = self._opened(optimum)
        for version in self._monotone_versions(body):
            with suppress(Stuck):
                loss = version if optimum.minimises else Negative(version)
                point = self._minimiser(loss, variables, constraints)
                if not optimum.is_point:
                    return evaluated(body, point)
                names: Point = {b: point[v] for b, v in zip(optimum.bound, variables, strict=True)}
                parts = [substitute(node, names) for node in optimum.over]
                return Blocks([[part] for part in parts]) if len(parts) > 1 else parts[0]
        raise Stuck("an optimum with no closed form")

    def least_value(self, body: Node, variable: Variable) -> Node:
        """Of a formula that is quadratic in the variable."""
        fresh = self._fresh(variable)
        loss = substitute(worked_out(body), {variable: fresh})
        self.theory.normal.matrix(loss)
        return evaluated(loss, {fresh: self._vertex(loss, fresh)})

    def _monotone_versions(self, body: Node) -> list[Node]:
        """Increasing functions of the body. A logarithm that does not exist gets stuck later."""
        while isinstance(body, Named):
            body = body.body
        if isinstance(body, Norm | Abs):
            return [squared_length(body.operand)]
        return [body.operand] if isinstance(body, Root) else [body, Log(body)]

    def _minimiser(
        self, loss: Node, variables: Sequence[Variable], constraints: list[Relation]
    ) -> Point:
        """One variable at a time: minimise in it for all values of the others, then in those."""
        self.theory.normal.matrix(loss)
        if constraints:
            if len(variables) > 1:
                raise Stuck("a constrained optimum in several variables")
            return {variables[0]: self._constrained(loss, variables[0], constraints)}
        if len(variables) == 1:
            with suppress(Stuck):
                return {variables[0]: self._vertex(loss, variables[0])}
            return {variables[0]: self._turning_point(loss, variables[0])}
        for variable in variables:
            with suppress(Stuck):
                inner = self._vertex(loss, variable)
                others = [other for other in variables if other is not variable]
                point = self._minimiser(evaluated(loss, {variable: inner}), others, [])
                return {**point, variable: evaluated(inner, point)}
        raise Stuck("an optimum with no closed form")

    def _constant(self, node: Node, variable: Variable) -> Node:
        """The formula without the variable, if it does not move with it."""
        normal = self.theory.normal
        elsewhere = substitute(node, {variable: self._fresh(variable)})
        if not self.theory.equations.is_zero(normal.matrix(node) - normal.matrix(elsewhere)):
            raise Stuck("a function that is not quadratic")
        return substitute(node, {variable: Zeros(variable.shape)})

    def _quadratic(self, loss: Node, variable: Variable) -> tuple[Node, Node]:
        """The definite Hessian of a quadratic, and its minimiser over all reals."""
        if not variable.shape.is_column:
            raise Stuck("an optimum over a matrix")
        slope = gradient(loss, variable)
        hessian = self._constant(_jacobian(slope, variable), variable)
        self.theory.existence.require(hessian, POSITIVE)
        self.theory.existence.grant(hessian, POSITIVE)
        self.theory.cite(Theorem.CONVEXITY)
        start = substitute(slope, {variable: Zeros(variable.shape)})
        return hessian, Negative(Times(_inverse(hessian), start))

    def _inside(self, point: Node, variable: Variable) -> Node:
        theory = self.theory
        value = theory.normal.matrix(point)
        if variable.domain is not Domain.REAL:
            signs = POSITIVE if variable.domain is Domain.POSITIVE else NONNEGATIVE
            if not all(theory.signs.holds(entry, signs) for entry in theory.entries.general(value)):
                raise Stuck("a stationary point that may lie outside the domain")
        return point

    def _vertex(self, loss: Node, variable: Variable) -> Node:
        return self._inside(self._quadratic(loss, variable)[1], variable)

    def _constrained(self, loss: Node, variable: Variable, constraints: list[Relation]) -> Node:
        """Project the free minimiser on affine equations, in the metric of the Hessian."""
        if any(
            c.sign is not Sign.EQ or c.indices or not c.lhs.shape.is_column for c in constraints
        ):
            raise Stuck("a constraint that is no equation")
        gaps = [worked_out(_minus(c.lhs, c.rhs)) for c in constraints]
        hessian, free = self._quadratic(loss, variable)
        rows = [[self._constant(_jacobian(gap, variable), variable)] for gap in gaps]
        values = [[evaluated(gap, {variable: free})] for gap in gaps]
        jacobian, gap = (Blocks(rows), Blocks(values)) if len(gaps) > 1 else (*rows[0], *values[0])
        toward = Times(_inverse(hessian), Transpose(jacobian))
        step = Times(toward, Times(_inverse(Times(jacobian, toward)), gap))
        return self._inside(_minus(free, step), variable)

    def _turning_point(self, loss: Node, variable: Variable) -> Node:
        """A root of the slope at which it turns from negative to positive, and the only one."""
        theory, field = self.theory, self.field
        atom = field.as_atom(theory.normal.scalar(variable)) if variable.shape.is_scalar else None
        if atom is None or variable.domain is Domain.NONNEGATIVE:
            raise Stuck("an optimum with no closed form")
        slope = theory.equations.simplify(theory.normal.scalar(gradient(loss, variable)))
        for factor, _ in field.factors(slope.numerator)[1]:
            if not field.atoms_of(factor, atom.bit):
                continue
            constant, *middle, lead = field.coefficients(factor, atom)
            hidden = any(other.inner & atom.bit for other in field.atoms_of(factor))
            if any(middle) or hidden or not theory.signs.is_nonzero(lead):
                continue
            power, root = len(middle) + 1, -constant / lead
            if variable.domain is Domain.POSITIVE:
                feasible = theory.signs.holds(root, POSITIVE)
            else:
                feasible = power == 1
            # The point hides its indices, so a sum in the body could capture one that is bound.
            feasible = feasible and all(map(is_fixed, field.indices(root)))
            if feasible and theory.signs.holds(slope / factor * lead, POSITIVE):
                theory.cite(Theorem.FIRST_DERIVATIVE)
                value = theory.algebra.lift(theory.functions.power(root, Fraction(1, power)))
                result = Variable("point", random=loss.random, serial=next(self._serials))
                theory.normal.values[result] = value
                return result
        raise Stuck("a slope whose sign is not known")

    def is_attained(self, point: Node, optimum: Optimum) -> bool:
        """Whether the point is one of the minimisers or maximisers."""
        theory = self.theory
        with suppress(Stuck):
            return theory.zeros.is_zero(_minus(point, optimum))
        body, variables, constraints = self._opened(optimum)
        if constraints or any(
            node is not v for node, v in zip(optimum.over, optimum.bound, strict=True)
        ):
            return False
        if len(variables) > 1 and not all(variable.shape.is_scalar for variable in variables):
            return False
        parts = [Entry(point, Number(k + 1)) for k in range(len(variables))]
        values = zip(variables, parts if len(variables) > 1 else [point], strict=True)
        there = evaluated(body, {v: self._inside(part, v) for v, part in values})
        excess = _minus(body, there) if optimum.minimises else _minus(there, body)
        return theory.signs.holds(theory.normal.scalar(excess), NONNEGATIVE)

    def first_order_conditions(self, point: Node, optimum: Optimum) -> Node:
        """What is zero at an optimum over all reals of a function that is smooth everywhere."""
        body, (variable, *others), constraints = self._opened(optimum)
        if others or constraints or variable.domain is not Domain.REAL:
            raise Stuck("an optimum that may lie on a boundary")
        slope = gradient(body, variable)
        self.theory.normal.matrix(slope)
        return evaluated(slope, {variable: point})
