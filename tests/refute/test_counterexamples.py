"""What is reported is checked again here, by SymPy's arithmetic or by hand."""

import os
import subprocess
import sys
from fractions import Fraction

import sympy
from hypothesis import given, settings, strategies

from olsproof.refute import draws
from olsproof.refute.search import hunt, spot_check


def named(bindings):
    return {binding.name: sympy.Matrix(binding.value) for binding in bindings}


def test_matrices_satisfy_the_statements_and_break_the_step(posed):
    statements = (
        r"let X \in \mathbb{R}^{n \times p}; let C \in \mathbb{R}^{p \times n};"
        r"let z \in \mathbb{R}^m; assume C X = I; assume z^\top z = 1"
    )
    example = spot_check(*posed(statements, "X C = I")).counterexample
    values = named(example.values)
    assert set(values) == {"n", "p", "X", "C"}
    assert values["X"].shape == (2, 1)
    assert values["C"] * values["X"] == sympy.eye(1)
    assert list(named(example.compared).values()) == [values["X"] * values["C"], sympy.eye(2)]
    assert values["X"] * values["C"] != sympy.eye(2)


def test_a_distribution_has_the_assumed_moments(posed):
    statements = r"random u \in \mathbb{R}; assume E[u] = 0; assume \operatorname{Var}(u) = 3"
    example = spot_check(*posed(statements, "E[u^3] = 0")).counterexample
    [table] = example.distributions
    moments = [sum(o.probability * o.values[0].value[0][0] ** k for o in table) for k in range(4)]
    assert moments[:3] == [1, 0, 3]
    assert moments[3] == example.compared[0].value[0][0] != 0


def test_an_isolated_point_is_found(posed):
    example = hunt(*posed(r"let x \in \mathbb{R}", "(7 x - 11)^2 > 0")).counterexample
    assert example.values[0].value == ((Fraction(11, 7),),)


def test_integers_are_shrunk(posed):
    example = spot_check(*posed(r"let a, b \in \mathbb{R}", "(a + b)^2 = a^2 + b^2")).counterexample
    assert [abs(binding.value[0][0]) for binding in example.values] == [1, 1]


def test_the_pool_is_the_same_inside_a_property_test():
    outside = draws.shared_pool()

    @settings(max_examples=1, database=None, deadline=None)
    @given(strategies.none())
    def inside(_):
        assert draws.shared_pool.__wrapped__() == outside

    inside()
    assert len(set(outside)) == 256


def test_a_search_leaves_no_files_and_always_finds_the_same(tmp_path):
    text = "<!-- olsproof: let A, B \\in \\mathbb{R}^{n \\times n} -->\n\n$$ A B = B A $$\n"
    outputs = [
        subprocess.run(
            [sys.executable, "-m", "olsproof", "check", "-"],
            input=text,
            cwd=tmp_path,
            env={**os.environ, "PYTHONHASHSEED": seed},
            capture_output=True,
            encoding="utf-8",
        ).stdout
        for seed in "12"
    ]
    assert "counterexample" in outputs[0]
    assert outputs[0] == outputs[1]
    assert not list(tmp_path.iterdir())
