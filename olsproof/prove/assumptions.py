"""Take in what a step may assume. An assumption that can't be used is left out, which is safe."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from olsproof.language.algebra import (
    Named,
    Negative,
    Plus,
    Rank,
    Times,
    Transpose,
    as_rational,
    as_size,
)
from olsproof.language.calculus import Optimum
from olsproof.language.conditions import Condition, assumed_conditions, conditions
from olsproof.language.indexed import Sum
from olsproof.language.nodes import Index, Node, Zeros
from olsproof.language.probability import Expectation
from olsproof.language.relations import LAWS, LOEWNER, ORDERS, STRICT, Relation, Sign
from olsproof.language.shapes import ONE, Shape
from olsproof.language.substitution import substitute
from olsproof.prove.citations import Rule
from olsproof.prove.existence import SIGNS, instances
from olsproof.prove.features import features
from olsproof.prove.indices.entries import is_fixed
from olsproof.prove.indices.positions import literal_values
from olsproof.prove.matrices.substitution import Substitution
from olsproof.prove.matrices.words import Form, Matrix, Word
from olsproof.prove.memory import Part
from olsproof.prove.order.signsets import NONNEGATIVE, NONZERO, POSITIVE
from olsproof.prove.probability.distributions import Distributions
from olsproof.prove.scalars.field import Atom
from olsproof.prove.work import Stuck

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

Task = tuple[tuple[int, ...], Callable[[], object]]

# What eliminates a letter comes before whatever is built on that letter.
SIGN, EQUATION, FULL_RANK, CONDITION, LAW, MOMENT, LATE = range(7)


def difference(left: Node, right: Node) -> Node:
    return Plus(left, Negative(right))


def bare(node: Node) -> Node:
    return bare(node.body) if isinstance(node, Named) else node


class Assumptions(Part):
    def __init__(self, theory: Theory, fixed: Sequence[Index]) -> None:
        super().__init__(theory)
        self.fixed = fixed

    def take(self, assumptions: Sequence[Relation], granted: Sequence[Condition]) -> None:
        needs = [
            *(c for assumption in assumptions for c in assumed_conditions(assumption)),
            *granted,
        ]
        tasks: list[Task] = []
        for condition in needs:
            self.theory.existence.allow(condition)
            for node in [] if condition.guards else instances(condition):
                stage = LATE if features(node).moments else CONDITION
                # Woodbury's identity needs the inverse of the plain part first.
                later = not node.shape.is_scalar and isinstance(bare(node), Plus)
                require = partial(self.theory.existence.require, node, SIGNS[condition.need])
                tasks.append(((stage, later), require))
        for assumption in assumptions:
            tasks += (task for case in self._cases(assumption) for task in self._tasks(case))
        for _, task in sorted(tasks, key=lambda task: task[0]):
            with suppress(Stuck):
                task()
        with suppress(Stuck):
            self.theory.equations.retry()

    def _cases(self, relation: Relation) -> Iterator[Relation]:
        if relation.sign is Sign.IID:
            yield relation
            return
        for values in literal_values(relation.indices):
            case = substitute(relation, values)
            assert isinstance(case, Relation)
            with suppress(Stuck):
                settled = [g for g in case.guards if not g.indices]
                if all(self.theory.positions.indicator(guard).is_one for guard in settled):
                    yield Relation(
                        case.sign, case.lhs, case.rhs, *(g for g in case.guards if g.indices)
                    )

    def _tasks(self, relation: Relation) -> Iterator[Task]:
        sign, found = relation.sign, features(relation)
        if sign in LAWS or (sign is Sign.PERP and relation.random):
            distributions = Distributions(self.theory)
            yield (LAW, 0), partial(distributions.take, relation)
            for moment in distributions.moments(relation):
                yield from self._tasks(moment)
            return
        if sign is Sign.PERP:
            product_ = Times(Transpose(relation.lhs), relation.rhs)
            yield (EQUATION, 0), partial(self._equation, product_, relation.guards)
            return
        depth = -max(map(len, found.conditionings), default=0)
        stage: tuple[int, ...]
        if found.moments:
            stage = (MOMENT, depth, sign is not Sign.EQ, not relation.guards)
        else:
            plain = EQUATION if sign in (Sign.EQ, *LOEWNER) else SIGN
            stage = (
                (CONDITION, 2, 0, 0)
                if any(map(_is_real, conditions(relation)))
                else (plain, 0, 0, 0)
            )
        greater, less = map(bare, relation.greater_first)
        if (
            sign in (Sign.GE, Sign.LE)
            and isinstance(greater, Rank)
            and as_size(less) in greater.operand.shape
        ):
            yield from self._of_equation(Relation(Sign.EQ, greater, less, *relation.guards), stage)
        elif sign in (Sign.EQ, Sign.IN):
            yield from self._of_equation(relation, stage)
        elif not relation.guards:
            yield stage, partial(self._order, relation)

    def _of_equation(self, relation: Relation, stage: tuple[int, ...]) -> Iterator[Task]:
        sides = (bare(relation.lhs), bare(relation.rhs))
        for side, other in (sides, sides[::-1]):
            if isinstance(side, Rank) and not relation.guards:
                size, shape = as_size(other), side.operand.shape
                if size in shape:
                    full = side.operand if size == shape.columns else Transpose(side.operand)
                    yield (FULL_RANK,), partial(self._full_rank, full)
                    return
                stage = (LATE, 2)
            if relation.sign is Sign.EQ and (as_rational(other) == 0 or isinstance(other, Zeros)):
                yield stage, partial(self._vanishing, side, relation.guards)
            if isinstance(side, Optimum) and side.is_point and not relation.guards:
                yield stage, partial(self._stationary, other, side)
                stage = (LATE, 2)
        if relation.sign is Sign.EQ:
            zero = difference(relation.lhs, relation.rhs)
            yield stage, partial(self._equation, zero, relation.guards, relation.lhs)
            if isinstance(sides[0], Expectation) and sides[0].given:
                averaged = difference(Expectation(sides[0].args[0]), Expectation(sides[1]))
                yield (MOMENT, 1), partial(self._equation, averaged, relation.guards)
            if (
                isinstance(sides[0], Expectation)
                and len(relation.indices) == 1
                and not relation.guards
            ):
                yield (*stage, 1), partial(self._summed, sides[0], sides[1], relation.indices[0])

    def _vanishing(self, node: Node, guards: Sequence[Relation]) -> None:
        """If a sum of squares is zero, so is each of them."""
        if node.shape.is_scalar and not guards:
            for part in self.theory.written.squared_parts(node):
                self._equation(part)

    def _summed(self, mean: Expectation, value: Node, index: Index) -> None:
        if not is_fixed(index) and not any(index in node.indices for node in mean.given):
            total = Expectation(Sum(mean.args[0], index), *mean.given)
            self._equation(difference(total, Sum(value, index)))

    def _full_rank(self, node: Node) -> None:
        self.theory.inverses.learn_full_rank(self.theory.normal.matrix(node))

    def _stationary(self, point: Node, optimum: Optimum) -> None:
        self._equation(self.theory.optima.first_order_conditions(point, optimum))

    def _order(self, relation: Relation) -> None:
        theory = self.theory
        value = theory.normal.matrix(difference(*relation.greater_first))
        strict = relation.sign in STRICT
        if relation.sign in ORDERS or (relation.sign in LOEWNER and value.shape.is_scalar):
            for entry in theory.entries.general(value):
                theory.signs.learn(entry, POSITIVE if strict else NONNEGATIVE)
        elif relation.sign in LOEWNER:
            theory.definiteness.assume(value, strict)
        elif value.shape.is_scalar:
            plain = not theory.normal.matrix(relation.rhs)
            theory.existence.learn(relation.lhs if plain else difference(*relation.args), NONZERO)
        else:
            theory.signs.learn(theory.algebra.inner(value, value), POSITIVE)
            if value.single and value.shape.columns == ONE:
                theory.inverses.note_injective(value.single[0])

    def _equation(
        self, zero: Node, guards: Sequence[Relation] = (), lhs: Node | None = None
    ) -> None:
        theory, algebra = self.theory, self.theory.algebra
        theory.standing.add(Rule.ASSUMED)
        value = theory.equations.refresh(theory.normal.matrix(zero))
        indices = [
            i
            for i in dict.fromkeys([*zero.indices, *(i for g in guards for i in g.indices)])
            if not is_fixed(i)
        ]
        if not guards and algebra.indices(value).isdisjoint(indices):
            theory.equations.learn(value, self._lead(lhs))
            return
        if len(guards) == 1 and self._off_diagonal(value, guards[0], indices):
            return
        for guard in guards:
            value *= theory.positions.indicator(guard)
        for step in (self._tabulated, self._instantiated, self._totalled):
            with suppress(Stuck):
                step(theory.equations.refresh(value), indices, lhs)

    def _lead(self, lhs: Node | None) -> Word | Atom | None:
        single = None if lhs is None else self.theory.normal.matrix(lhs).single
        return single and (single[0] or self.field.as_atom(single[1]))

    def _off_diagonal(self, value: Matrix, guard: Relation, indices: list[Index]) -> bool:
        """A matrix that is zero off its diagonal is the diagonal matrix of some column."""
        theory, algebra = self.theory, self.theory.algebra
        if len(indices) != 2 or {guard.lhs, guard.rhs} != set(indices) or not value.shape.is_scalar:
            return False
        if guard.sign not in (Sign.NE, Sign.LT, Sign.GT) or indices[0].size != indices[1].size:
            return False
        table = theory.sums.table(algebra.scalar(value), *indices)
        if guard.sign is not Sign.NE and not theory.equations.is_zero(
            table - algebra.transpose(table)
        ):
            return False
        shape = Shape(indices[0].size, ONE)
        column = theory.blocks.unknown(table.key, shape, Form.MOMENT, algebra.sources(table))
        theory.equations.learn(table - theory.entries.diagonal(column))
        return True

    def _tabulated(self, value: Matrix, indices: list[Index], lhs: Node | None) -> None:
        """All cases as one equation of vectors or matrices."""
        theory, algebra = self.theory, self.theory.algebra
        lead = None
        with suppress(Stuck):
            if lhs is not None and lhs.shape.is_scalar and len(indices) <= 2:
                single = theory.sums.table(theory.normal.scalar(lhs), *indices).single
                lead = single and single[0]
        for index in indices:
            value = algebra.transpose(value) if value.shape.columns != ONE else value
            if value.shape.columns != ONE:
                return
            row = algebra.transpose(theory.entries.basis(index))
            value = algebra.transpose(theory.sums.total(algebra.multiply(value, row), index))
        theory.equations.learn(value, lead)

    def _instantiated(self, value: Matrix, indices: list[Index], _: Node | None) -> None:
        theory = self.theory
        choices = ([i for i in self.fixed if i.size == index.size] for index in indices)
        for chosen in product(*choices):
            moved = Substitution(theory, dict(zip(indices, chosen, strict=True)))
            theory.equations.learn(moved.matrix(value))

    def _totalled(self, value: Matrix, indices: list[Index], _: Node | None) -> None:
        for index in indices:
            value = self.theory.sums.total(value, index)
        self.theory.equations.learn(value)

    def guard(self, guard: Relation) -> None:
        """A comparison of the step's own indices."""
        theory, lift = self.theory, self.theory.algebra.lift
        with suppress(Stuck):
            if guard.sign in (Sign.LT, Sign.GT):
                theory.equations.learn(lift(theory.positions.delta(guard.lhs, guard.rhs)))
        with suppress(Stuck):
            theory.equations.learn(lift(theory.positions.indicator(guard) - self.field.one))


def _is_real(condition: Condition) -> bool:
    """Not merely that a size is not zero."""
    return as_size(condition.node) is None
