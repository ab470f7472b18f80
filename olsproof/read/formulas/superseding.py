"""An assumption that gives the data another equation, mean or variance replaces the model's.

Kept side by side, `Var(u) = s^2 I` and `Var(u) = s^2 V` would force `V = I`, and so prove the very
slips that a section on unequal variances can hold.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Flag, auto
from functools import cached_property
from typing import NamedTuple

from olsproof.language.algebra import Named, Power, Times, Transpose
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
    is_exact: bool = True  # or else it only bears on the aspect, and `value` is the whole relation


class Change(NamedTuple):
    rests: dict[Relation, Relations]  # what is left of each assumption that is replaced
    is_exact: bool  # nothing is lost but what is stated anew

    def applied(self, assumptions: Relations) -> Relations:
        return merged(self.rests.get(relation, (relation,)) for relation in assumptions)


class Model:
    """What a built-in model assumes, among all the assumptions in force."""

    def __init__(self, assumptions: Sequence[Relation], theirs: Collection[Relation]) -> None:
        self.assumptions = assumptions
        relations = [relation for relation in assumptions if relation in theirs]
        self.known = merged(map(_quantities, relations))
        self.said = [(relation, x) for relation in relations for x in _said(relation)]
        self.scales = merged(_quantities(x.value) for _, x in self.said if x.aspect & _SPREAD)

    @cached_property
    def tied(self) -> tuple[Variable, ...]:
        """An assumption such as `X = [X_1, X_2]` only names the parts of the model."""
        fixed = (_quantities(x) for x in self.assumptions if not any(v.random for v in x.variables))
        return merged([self.known, *(x for x in fixed if any(v in self.known for v in x))])

    def _is_new(self, said: Said) -> bool:
        quantities = {v for v in _quantities(said.value) if v is not said.subject}
        if said.aspect & _SPREAD:
            varies = said.is_exact and bool(said.value.indices)
            return varies or not quantities <= set(self.scales)
        return not quantities <= set(self.tied)

    def is_restated_by(self, relation: Relation) -> bool:
        """As by `u ~ N(0, s^2 I)`, which must later give way with the model's own."""
        said = _said(relation)
        return bool(said) and all(x.subject in self.known and not self._is_new(x) for x in said)

    def changed_by(self, relations: Iterable[Relation]) -> Change:
        said = (x for relation in relations for x in _said(relation) or _touched(relation))
        new = [x for x in said if x.subject in self.known and self._is_new(x)]
        responses = [x.subject for _, x in self.said if x.aspect is Aspect.EQUATION]
        explained, changed, is_exact = [], Aspect(0), True
        for subject, aspect, _, exact in new:
            if aspect is not Aspect.EQUATION:
                changed, is_exact = changed | aspect, is_exact and exact
            elif subject in responses:
                explained.append(subject)
            else:  # the errors themselves are made of something else
                changed, is_exact = changed | Aspect.MEAN | _SPREAD, False
        rests = {
            relation: tuple(_rest(relation, changed))
            for relation, x in self.said
            if x.aspect & changed or (x.aspect is Aspect.EQUATION and x.subject in explained)
        }
        return Change({x: rest for x, rest in rests.items() if rest != (x,)}, is_exact)


def _quantities(node: Node) -> list[Variable]:
    return [variable for variable in node.variables if variable.domain is not Domain.NATURAL]


def _draws(node: Node) -> list[Variable]:
    """The factors, if it is a product of random vectors or of their entries."""
    match node:
        case Variable() if node.random:
            return [node]
        case Entry():
            return _draws(node.base)
        case Named():
            return _draws(node.body)
        case Transpose() | Conditional():
            return _draws(node.operand)
        case Power() if node.exponent is Number(2):
            return _draws(node.base) * 2
        case Times() if not node.shape.is_scalar or node.indices:
            return [v for factor in node.args for v in _draws(factor)] * all(map(_draws, node.args))
    return []


def _subject(node: Node) -> tuple[Variable, int] | None:
    """The one random vector that a moment, or the node itself, is made of, and to what degree."""
    operands = node.operands if isinstance(node, Moment) else (node,)
    draws = [variable for operand in operands for variable in _draws(operand)]
    degree = len(draws) * (2 if isinstance(node, Variance) else 1)
    return (draws[0], degree) if len(set(draws)) == 1 and all(map(_draws, operands)) else None


def _aspect(node: Node, degree: int, relation: Relation) -> Aspect:
    if degree == 1:
        return Aspect.MEAN
    if len(node.indices) == 1 and relation.sign is not Sign.IID:
        return Aspect.VARIANCES
    return Aspect.COVARIANCES if len(node.indices) == 2 and relation.guards else _SPREAD


def _said(relation: Relation) -> list[Said]:
    """What a relation states outright, for all entries of a vector."""
    left, right = relation.lhs, relation.rhs
    if relation.sign is Sign.EQ and _subject(left) is None:
        left, right = right, left
    places = (x for part in left.walk() if isinstance(part, Entry) for x in part.args[1:])
    if not (found := _subject(left)) or not all(isinstance(x, Index | Whole) for x in places):
        return []
    subject, degree = found
    if isinstance(right, TwoMoments) and degree == 1:
        spread = _aspect(left, 2, relation)
        return [Said(subject, Aspect.MEAN, right.mean), Said(subject, spread, right.variance)]
    if relation.sign is not Sign.EQ or degree > (2 if isinstance(left, Moment) else 1):
        return []
    aspect = _aspect(left, degree, relation) if isinstance(left, Moment) else Aspect.EQUATION
    return [Said(subject, aspect, right)]


def _touched(relation: Relation) -> list[Said]:
    """The moments that an equation only ties, as `w_i Var(u_i) = s^2` and `E[u_1] = d` do."""
    moments = (x for x in relation.walk() if isinstance(x, Moment) and relation.sign is Sign.EQ)
    return [
        Said(found[0], _aspect(moment, found[1], relation), relation, is_exact=False)
        for moment in moments
        if (found := _subject(moment)) and found[1] <= 2
    ]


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
