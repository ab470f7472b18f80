"""The prover against the refuter's exact arithmetic, on random formulas.

OLSPROOF_EXAMPLES=500 runs that many examples of each property and topic, from a new seed,
and hunts for counterexamples where the quick run only spot-checks.
"""

import os

import pytest
from hypothesis import HealthCheck, assume, given, note, settings
from hypothesis import strategies as st

from olsproof.language.algebra import Negative, Plus, Times, Transpose, column
from olsproof.language.latex import latex
from olsproof.language.nodes import Zeros
from olsproof.language.probability import ChiSquared, Expectation, Normal, Variance
from olsproof.language.relations import LOEWNER, ORDERS, Relation, Sign
from olsproof.language.shapes import SCALAR, Shape
from olsproof.refute.search import hunt, spot_check
from tests.soundness.alone import is_proved
from tests.soundness.formulas import Formulas
from tests.soundness.normal_forms import normal_form
from tests.soundness.rewrites import rewritten

LONG = int(os.environ.get("OLSPROOF_EXAMPLES", "0"))
examples = settings(
    max_examples=LONG or 20,
    derandomize=not LONG,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
TOPICS = [
    "matrices inverses",
    "matrices sums",
    "functions inverses",
    "functions sums",
    "blocks inverses",
    "moments matrices sums",
    "derivatives matrices inverses functions",
]


def formulas(data, topics):
    return Formulas(lambda options: data.draw(st.sampled_from(options)), *topics.split())


def assert_not_refuted(goal, assumptions):
    search = hunt if LONG and goal.sign is not Sign.EQ else spot_check
    note("; ".join(map(latex, assumptions)))
    assert search(goal, assumptions).counterexample is None, latex(goal)


@pytest.mark.parametrize("topics", TOPICS)
@examples
@given(st.data())
def test_a_normal_form_has_the_value_of_its_formula(topics, data):
    make = formulas(data, topics)
    formula = make.any(make.shape(), 3)
    assumptions = make.assumptions(formula)
    normal = normal_form(formula, assumptions)
    assume(normal is not None)
    assert_not_refuted(Relation(Sign.EQ, formula, normal), assumptions)


def comparisons(make):
    size = make.size()
    shape = make.pick([SCALAR, SCALAR, Shape(size, size)])
    left, right = make.any(shape, 3), make.any(shape, 1)
    signs = (Sign.EQ, Sign.NE, *(ORDERS if shape.is_scalar else LOEWNER))
    return [Relation(sign, left, other) for other in (Zeros(shape), right) for sign in signs]


@pytest.mark.parametrize("topics", TOPICS)
@examples
@given(st.data())
def test_no_comparison_that_is_proved_is_refuted(topics, data):
    make = formulas(data, topics)
    goals = comparisons(make)
    assumptions = make.assumptions(*goals)
    for goal in goals:
        if is_proved(goal, assumptions):
            assert_not_refuted(goal, assumptions)


def laws(make):
    left, right = (make.any(make.pick([SCALAR, column(make.n)]), 2) for _ in range(2))
    centred = Plus(left, Negative(Expectation(left)))
    square = Times(Transpose(centred), centred)
    return [
        Relation(Sign.SIM, left, Normal(Expectation(left), Variance(left))),
        Relation(Sign.SIM, square, ChiSquared(Expectation(square))),
        Relation(Sign.PERP, left, right),
    ]


@examples
@given(st.data())
def test_no_law_that_is_proved_is_refuted(data):
    make = formulas(data, "laws sums")
    goals = laws(make)
    assumptions = make.assumptions(*goals)
    for goal in goals:
        if goal.random and is_proved(goal, assumptions):
            assert_not_refuted(goal, assumptions)


@pytest.mark.parametrize("topics", ["matrices", "matrices sums", "moments", "derivatives matrices"])
@examples
@given(st.data())
def test_a_valid_rewriting_is_proved(topics, data):
    make = formulas(data, topics)
    formula = make.any(make.shape(), 3)
    assume(normal_form(formula, ()) is not None)
    goal = Relation(Sign.EQ, formula, rewritten(formula, make.pick))
    assert is_proved(goal, ()), latex(goal)
