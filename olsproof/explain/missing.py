"""The standard assumption under which a false step would be true."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, combinations, islice

from olsproof.explain.places import zero
from olsproof.explain.repairs import provable
from olsproof.language import algebra as al
from olsproof.language import probability as pr
from olsproof.language.indexed import Mean, Sum
from olsproof.language.latex import latex
from olsproof.language.nodes import (
    Domain,
    Identity,
    Node,
    Number,
    Ones,
    Variable,
    merged,
)
from olsproof.language.relations import LAWS, Relation, Sign
from olsproof.language.shapes import SCALAR, Shape
from olsproof.language.substitution import fresh_variable
from olsproof.refute.search import is_consistent, screen

MAX_TRIED = 12

Standard = tuple[str, Relation]  # what to call it, and what it says


def missing_assumption(
    goal: Relation, assumptions: tuple[Relation, ...], special: bool
) -> str | None:
    """A message that names the weakest one that was found to make the step provable.

    A `special` design makes whole terms vanish, and so would also excuse a mere slip in them.
    """
    standard = chain(_standard(goal, assumptions), _of_special_designs(goal) if special else ())
    deep = screen(goal, assumptions)  # then the first instance is a special one
    for name, relation in islice(standard, MAX_TRIED):
        if relation.fault or (relation.sign, relation.lhs) == (goal.sign, goal.lhs):
            continue
        more = (*assumptions, relation)
        if screen(relation, assumptions, deep) or not provable(goal, more):
            continue
        if is_consistent(relation.lhs, more):  # a contradiction would prove anything
            return f"it is proved if you assume {name}: ${latex(relation)}$"
    return None


def new_variable(name: str, shape: Shape, domain: Domain, *avoiding: Node) -> Variable:
    """A fixed quantity, with primes on its name until no other has it."""
    taken = {variable.name for node in avoiding for variable in node.variables}
    while name in taken:
        name += "'"
    return fresh_variable(Variable(name, shape, domain), *avoiding)


def equation(left: Node, right: Node) -> Relation:
    return Relation(Sign.EQ, left, right)


def _zero(node: Node) -> Relation:
    return equation(node, zero(node.shape))


def _standard(goal: Relation, assumptions: tuple[Relation, ...]) -> Iterator[Standard]:
    has_moments = any(isinstance(node, pr.Moment) for node in goal.walk())
    if has_moments or goal.sign in (*LAWS, Sign.PERP):
        yield from _of_errors(goal, assumptions)
    yield from _of_design(goal, assumptions)


def _of_errors(goal: Relation, assumptions: tuple[Relation, ...]) -> Iterator[Standard]:
    modelled = {a.lhs: a.rhs for a in assumptions if a.sign is Sign.EQ and a.lhs in goal.variables}
    reached = merged([goal.variables, *(side.variables for side in modelled.values())])
    randoms = [v for v in reached if v.random and v not in modelled]
    errors = [v for v in randoms if v.shape.is_column]
    laws = {a.lhs.sources: a.rhs for a in assumptions if a.sign in LAWS}
    normal = [v for v in errors if isinstance(laws.get((v,)), pr.Normal)]
    # A mean that is stated as a formula is a model, which a zero mean would only empty.
    systematic = [v for v in errors if (v,) in laws and laws[v,].args[0].args]
    for u in merged([errors], systematic):
        yield "a mean of zero", _zero(pr.Expectation(u))
    for u, v in combinations(errors, 2):
        yield "no correlation", _zero(pr.Covariance(u, v))
    for u in errors:
        if not u.shape.is_scalar:
            yield from _of_variance(u, goal, assumptions)
        if u not in normal:
            law = pr.Normal(pr.Expectation(u), pr.Variance(u))
            yield "normality", Relation(Sign.SIM, u, law)
        for given in randoms:
            if given is not u:
                yield "a conditional mean of zero", _zero(pr.Expectation(u, given))
    for u, v in combinations(randoms, 2):
        yield "independence", Relation(Sign.PERP, u, v)


def _of_variance(
    u: Variable, goal: Relation, assumptions: tuple[Relation, ...]
) -> Iterator[Standard]:
    variance = pr.Variance(u)
    scales = [v for v in goal.variables if v.shape.is_scalar and v.domain is Domain.POSITIVE]
    scales += [v for v in goal.variables if v.shape.is_scalar and v.name == r"\sigma"]
    spread = new_variable("v", u.shape, Domain.POSITIVE, goal, *assumptions)
    if not any(a.lhs is variance or (a.lhs is u and a.sign in LAWS) for a in assumptions):
        yield "uncorrelated entries", equation(variance, al.Diagonal(spread))
    scale = (
        scales[0]
        if scales
        else new_variable(r"\sigma", SCALAR, Domain.POSITIVE, *assumptions, goal)
    )
    spherical = al.Times(al.Power(scale, Number(2)), Identity(variance.shape, "I"))
    yield "equal variances and no correlation", equation(variance, spherical)


def _of_design(goal: Relation, assumptions: tuple[Relation, ...]) -> Iterator[Standard]:
    fixed = [v for v in goal.variables if not v.random]
    matrices = [v for v in fixed if not v.shape.is_column and not v.shape.is_row]
    averaged = any(isinstance(node, Mean | Ones | Sum) for node in goal.walk())
    for matrix in matrices:
        if matrix.shape.is_square:
            yield "symmetry", equation(al.Transpose(matrix), matrix)
        elif averaged:
            weights = new_variable(
                "c", al.column(matrix.shape.columns), Domain.REAL, goal, *assumptions
            )
            ones = Ones(al.column(matrix.shape.rows))
            yield (
                f"an intercept, so that for some ${weights.name}$",
                equation(al.Times(matrix, weights), ones),
            )


def _of_special_designs(goal: Relation) -> Iterator[Standard]:
    fixed = [v for v in goal.variables if not v.random]
    tall = [v for v in fixed if not (v.shape.is_column or v.shape.is_row or v.shape.is_square)]
    for first, second in combinations(tall, 2):
        yield "orthogonal regressors", _zero(al.Times(al.Transpose(first), second))
    for node in goal.walk():
        if isinstance(node, Mean) and node.operand in fixed:
            yield "centred data", _zero(node)
