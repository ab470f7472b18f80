import numpy as np
import pytest
from hypothesis import given, settings

from olsproof.refute.simulation import NoValue, experiment
from olsproof.refute.strategies import instances

SAMPLE = (
    r"random y \in \mathbb{R}^n; let \mu \in \mathbb{R}; let \sigma > 0;"
    r"assume y_i \overset{iid}{\sim} (\mu, \sigma^2)"
)


def variables(assumptions):
    return {v.name: v for relation in assumptions for v in relation.variables}


@pytest.mark.parametrize("normal", [True, False])
def test_samples_have_the_assumed_moments(posed, normal):
    goal, assumptions = posed(SAMPLE, r"\bar{y} = \mu")
    names = variables(assumptions)
    values = {names["n"]: 9, names[r"\mu"]: 2, names[r"\sigma"]: 1.5}
    draws = experiment([goal.lhs], assumptions, values, normal).samples(goal.lhs, 20_000)
    assert draws.mean() == pytest.approx(2, abs=0.02)
    assert draws.std() == pytest.approx(0.5, abs=0.02)


def test_a_formula_with_no_closed_form_is_sampled_draw_by_draw(posed):
    goal, assumptions = posed(SAMPLE, r"\exp(\bar{y}) = \bar{y}")
    trial = experiment([goal.lhs], assumptions)
    assert np.allclose(trial.samples(goal.lhs, 50), np.exp(trial.samples(goal.rhs, 50)))


def test_a_law_follows_the_parameter_that_moves(posed):
    goal, assumptions = posed(SAMPLE, r"\operatorname{Var}(\bar{y}) = 1")
    names = variables(assumptions)
    trial = experiment([goal.lhs], assumptions, {names["n"]: 4})
    curve = trial.curve(goal.lhs, names[r"\sigma"], [-1, 1, 4])
    assert np.allclose(curve, [np.nan, 0.25, 4], equal_nan=True)


def test_values_that_break_a_statement_are_refused(posed):
    goal, assumptions = posed(SAMPLE, r"\bar{y} = \mu")
    with pytest.raises(NoValue, match="no instance"):
        experiment([goal.lhs], assumptions, {variables(assumptions)[r"\sigma"]: -1})


def test_drawn_instances_satisfy_the_statements(derivation):
    statements = (
        r"let X \in \mathbb{R}^{n \times p}; let y \in \mathbb{R}^n; assume n > p;"
        r"assume \operatorname{rank}(X) = p; define \hat\beta = (X^\top X)^{-1} X^\top y"
    )

    @settings(max_examples=25, database=None, deadline=None, derandomize=True)
    @given(instances(derivation(statements, r"X^\top X \hat\beta = X^\top y")))
    def check(example):
        assert example["n"] > example["p"] == np.linalg.matrix_rank(example["X"])
        assert np.allclose(np.linalg.lstsq(example["X"], example["y"])[0], example[r"\hat\beta"])

    check()
