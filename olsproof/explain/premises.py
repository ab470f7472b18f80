"""Take assumptions apart, so that one thing can be dropped while the rest of what they say stays.

A law such as `N(0, sigma^2 I)` says four things, and an earlier `E[u] = 0` repeats one of them.
Dropping a premise weakens every assumption that implies it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from olsproof.explain.missing import equation, new_variable
from olsproof.explain.places import is_zero
from olsproof.explanations import Premise
from olsproof.language import algebra as al
from olsproof.language import probability as pr
from olsproof.language.indexed import Entry
from olsproof.language.latex import latex
from olsproof.language.nodes import Domain, Identity, Index, Node, Number, Ones, Zeros, merged
from olsproof.language.relations import LAWS, Relation, Sign
from olsproof.language.shapes import Shape

Relations = tuple[Relation, ...]


class Part(NamedTuple):
    key: object  # the same for all parts that say one thing
    premise: Premise
    rest: Relations  # what is left of the assumption without it


class Weakening(NamedTuple):
    premise: Premise
    assumptions: Relations  # all that are left without it


def weakenings(assumptions: Relations, goal: Relation) -> Iterator[Weakening]:
    splitter = _Splitter((goal, *assumptions))
    parts = [{part.key: part for part in splitter.parts(a)} for a in assumptions]
    for key in merged(parts):
        premise = next(own[key].premise for own in parts if key in own)
        rests = (
            own[key].rest if key in own else (a,) for a, own in zip(assumptions, parts, strict=True)
        )
        yield Weakening(premise, merged(rests))


def _whole(node: Node) -> Node:
    """The vector, if `node` is its entry at a free index."""
    entry = isinstance(node, Entry) and len(node.args) == 2 and isinstance(node.args[1], Index)
    return node.args[0] if entry else node


def _scale(variance: Node) -> Node | None:
    """The scalar that multiplies the identity, if the variance is spherical."""
    *scalars, last = variance.args if isinstance(variance, al.Times) else (variance,)
    if isinstance(last, Identity) and all(scalar.shape.is_scalar for scalar in scalars):
        return al.product(*scalars) if scalars else Number(1)
    return None


class _Splitter:
    def __init__(self, context: Relations) -> None:
        self.context = context

    def unknown(self, name: str, shape: Shape, domain: Domain = Domain.REAL) -> Node:
        return new_variable(name, shape, domain, *self.context)

    def parts(self, assumption: Relation) -> Iterator[Part]:
        left, right = assumption.lhs, assumption.rhs
        stated = assumption.sign is Sign.EQ and not assumption.guards
        if assumption.sign in LAWS and isinstance(right, pr.TwoMoments) and not assumption.guards:
            yield from self.of_law(assumption, right)
        elif stated and isinstance(left, pr.Expectation):
            yield self.mean(left, right, ())
        elif stated and isinstance(left, pr.Variance):
            for part, weaker in self.variances(left, right):
                yield part._replace(
                    rest=(*([equation(left, weaker)] if weaker is not None else []), *part.rest)
                )
        else:
            yield Part(assumption, Premise("", latex(assumption)), ())

    def mean(self, moment: pr.Expectation, value: Node, rest: Relations) -> Part:
        operand, zero = moment.args[0], is_zero(value)
        key = ("mean", _whole(operand), moment.given)
        return Part(key, Premise("zero mean" * zero, latex(equation(moment, value))), rest)

    def variances(self, moment: pr.Variance, value: Node) -> Iterator[tuple[Part, Node | None]]:
        """Each part with the variance that stands in for `value` once it is dropped."""
        operand, given = moment.args[0], moment.given
        about = (_whole(operand), given)
        if operand.shape.is_scalar:
            name = "equal variances" if moment.indices and not value.indices else ""
            yield Part((name, *about), Premise(name, latex(equation(moment, value))), ()), None
            return
        general = self.unknown(r"\Sigma", value.shape)
        definite = Relation(Sign.SUCC, general, Zeros(value.shape))
        if (scale := _scale(value)) is None:
            yield (
                Part(("", *about), Premise("", latex(equation(moment, value))), (definite,)),
                general,
            )
            return
        i, j = (Index(letter, operand.shape.rows) for letter in "ij")
        equal = equation(pr.Variance(Entry(operand, i), *given), scale)
        spread = al.Diagonal(self.unknown("v", operand.shape, Domain.POSITIVE))
        yield (
            Part(("equal variances", *about), Premise("equal variances", latex(equal)), ()),
            spread,
        )
        across = pr.Covariance(Entry(operand, i), Entry(operand, j), *given)
        apart = Relation(Sign.EQ, across, Number(0), Relation(Sign.NE, i, j))
        level = equation(Entry(general, i, i), scale)
        premise = Premise("zero correlation", latex(apart))
        yield Part(("zero correlation", *about), premise, (definite, level)), general

    def of_law(self, assumption: Relation, law: pr.TwoMoments) -> Iterator[Part]:
        left = assumption.lhs
        operand, *given = left.args if isinstance(left, pr.Conditional) else (left,)

        def under(weaker: Node) -> Relation:
            return assumption.func(left, weaker)

        other_mean = under(law.func(self.unknown(r"\mu", law.shape), law.variance))
        yield self.mean(pr.Expectation(operand, *given), law.mean, (other_mean,))
        vector = _whole(operand)
        if assumption.sign is Sign.IID and vector is not operand and not given and not law.indices:
            together = _as_vector(vector, law)
            yield from self.of_variance(together, vector, [])
            if not isinstance(law, pr.Normal):
                premise = Premise("independence", latex(assumption))
                yield Part(("independence", vector), premise, (together,))
        else:
            yield from self.of_variance(assumption, operand, given)
        if isinstance(law, pr.Normal):
            premise = Premise("normality", latex(assumption))
            yield Part(("normality", vector, *given), premise, (under(pr.TwoMoments(*law.args)),))

    def of_variance(self, assumption: Relation, operand: Node, given: list[Node]) -> Iterator[Part]:
        mean, variance = assumption.rhs.args
        for part, weaker in self.variances(pr.Variance(operand, *given), variance):
            other = weaker or self.unknown("v", variance.shape, Domain.POSITIVE)
            law = assumption.func(assumption.lhs, assumption.rhs.func(mean, other))
            yield part._replace(rest=(law, *part.rest))


def _as_vector(vector: Node, law: pr.TwoMoments) -> Relation:
    """What independent entries with one law imply for their vector."""
    rows = vector.shape.rows
    mean = Zeros(vector.shape) if is_zero(law.mean) else al.Times(law.mean, Ones(vector.shape))
    variance = al.Times(law.variance, Identity(Shape(rows, rows), "I"))
    return Relation(Sign.SIM, vector, law.func(mean, variance))
