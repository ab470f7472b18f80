"""An assumption that gives the data another equation, mean or variance replaces the model's.

Kept side by side, `Var(u) = s^2 I` and `Var(u) = s^2 V` would force `V = I`, and so prove the very
slips that a section on unequal variances can hold.
"""

from collections.abc import Collection, Iterable, Iterator
from enum import Flag, auto
from functools import reduce
from operator import or_
from typing import NamedTuple

from olsproof.language.algebra import Named, Power, Times, Transpose, Written
from olsproof.language.indexed import Entry
from olsproof.language.nodes import Domain, Index, Node, Number, Variable, Whole, merged
from olsproof.language.probability import (
    Conditional,
    Covariance,
    Expectation,
    Moment,
    Normal,
    TwoMoments,
    Variance,
)
from olsproof.language.relations import Relation, Sign

Relations = tuple[Relation, ...]


class Aspect(Flag):
    EQUATION = auto()
    MEAN = auto()
    VARIANCES = auto()
    COVARIANCES = auto()


_SPREAD = Aspect.VARIANCES | Aspect.COVARIANCES


class Said(NamedTuple):
    subject: Variable
    aspect: Aspect
    value: Node


class Model:
    """What a built-in model assumes, among all the assumptions in force."""

    def __init__(self, assumptions: Relations, theirs: Collection[Relation]) -> None:
        self.relations = [relation for relation in assumptions if relation in theirs]
        self.known = merged(map(_quantities, self.relations))
        said = [x for relation in self.relations for x in _said(relation)]
        self.scales = merged(_quantities(x.value) for x in said if x.aspect & _SPREAD)
        # An assumption such as `X = [X_1, X_2]` only names the parts of the model.
        fixed = (_quantities(x) for x in assumptions if not any(v.random for v in x.variables))
        self.tied = merged([self.known, *(x for x in fixed if any(v in self.known for v in x))])

    def _is_new(self, said: Said) -> bool:
        if said.aspect & _SPREAD:
            return bool(said.value.indices) or not set(_quantities(said.value)) <= set(self.scales)
        return not set(_quantities(said.value)) <= set(self.tied)

    def is_restated_by(self, relation: Relation) -> bool:
        """As by `u ~ N(0, s^2 I)`, which must later give way with the model's own."""
        said = list(_said(relation))
        return bool(said) and all(x.subject in self.known and not self._is_new(x) for x in said)

    def superseded_by(self, relations: Iterable[Relation]) -> dict[Relation, Relations]:
        """Its assumptions that these replace, each with what is left of it."""
        said = (x for relation in relations for x in _said(relation))
        new = [x for x in said if x.subject in self.known and self._is_new(x)]
        changed = reduce(or_, (x.aspect for x in new if x.aspect is not Aspect.EQUATION), Aspect(0))
        explained = [x.subject for x in new if x.aspect is Aspect.EQUATION]
        return {
            relation: tuple(_rest(relation, changed))
            for relation in self.relations
            for x in _said(relation)
            if x.aspect & changed or (x.aspect is Aspect.EQUATION and x.subject in explained)
        }


def _quantities(node: Node) -> list[Variable]:
    return [variable for variable in node.variables if variable.domain is not Domain.NATURAL]


def _draws(node: Node) -> list[Variable]:
    """The factors, if it is a product of random vectors or of their entries at free indices."""
    match node:
        case Variable() if node.random:
            return [node]
        case Entry() if all(isinstance(place, Index | Whole) for place in node.args[1:]):
            return _draws(node.base)
        case Named() | Written():
            return _draws(node.body)
        case Transpose() | Conditional():
            return _draws(node.operand)
        case Power() if node.exponent is Number(2):
            return _draws(node.base) * 2
        case Times() if not node.shape.is_scalar or node.indices:
            return [v for factor in node.args for v in _draws(factor)] * all(map(_draws, node.args))
    return []


def _said(relation: Relation) -> Iterator[Said]:
    left, right = relation.lhs, relation.rhs
    operands = left.operands if isinstance(left, Moment) else (left,)
    draws = [variable for operand in operands for variable in _draws(operand)]
    if len(set(draws)) != 1 or not all(map(_draws, operands)):
        return
    spread = _SPREAD
    if len(left.indices) == 1 and relation.sign is not Sign.IID:
        spread = Aspect.VARIANCES
    elif len(left.indices) == 2 and relation.guards:
        spread = Aspect.COVARIANCES
    if isinstance(right, TwoMoments) and len(draws) == 1:
        yield Said(draws[0], Aspect.MEAN, right.mean)
        yield Said(draws[0], spread, right.variance)
    elif relation.sign is Sign.EQ and isinstance(left, Variance | Covariance | Expectation):
        is_mean = isinstance(left, Expectation) and len(draws) == 1
        if len(draws) <= (1 if isinstance(left, Variance) else 2):
            yield Said(draws[0], Aspect.MEAN if is_mean else spread, right)
    elif relation.sign is Sign.EQ and not isinstance(left, Moment) and len(draws) == 1:
        yield Said(draws[0], Aspect.EQUATION, right)


def _rest(relation: Relation, changed: Aspect) -> Iterator[Relation]:
    left, right = relation.lhs, relation.rhs
    if isinstance(right, Normal):  # the models state both moments apart from the law as well
        (vector,) = _draws(left)
        if relation.sign is Sign.IID or not left.indices:
            yield Relation(Sign.SIM, vector, Normal(Expectation(vector), Variance(vector)))
    elif isinstance(left, Variance) and not left.indices and changed & _SPREAD != _SPREAD:
        i, j = (Index(letter, left.shape.rows) for letter in "ij")
        first, second = (Entry(left.args[0], index) for index in (i, j))
        if changed & Aspect.VARIANCES:
            apart = Relation(Sign.NE, i, j)
            yield Relation(Sign.EQ, Covariance(first, second), Entry(right, i, j), apart)
        else:
            yield Relation(Sign.EQ, Variance(first), Entry(right, i, i))
