"""How prover and refuter are combined into a verdict."""

from pathlib import Path

import pytest

import olsproof
from olsproof import checker
from olsproof.language.latex import latex
from olsproof.prove.citations import Rule, Theorem
from olsproof.prove.prover import Proof
from olsproof.refute.evidence import Evidence

SCALARS = r"let a, b, c \in \mathbb{R}"
MODEL = "use normal-linear-model"


def load(statements, *displays):
    lines = ["<!-- olsproof:", *statements.split(";"), "-->"]
    return olsproof.load("x.md", text="\n".join(lines + [f"\n$$\n{d}\n$$" for d in displays]))


def results(statements, *displays):
    return olsproof.check(load(statements, *displays), advise=False).results


def verdicts(statements, *displays):
    return [str(result.verdict) for result in results(statements, *displays)]


@pytest.fixture
def patch(monkeypatch):
    checker.forget()
    yield lambda name, value: monkeypatch.setattr(checker, name, value)
    checker.forget()


def test_a_false_proof_is_caught_by_the_spot_check(patch):
    patch("prove", lambda *_: Proof((), ()))
    assert verdicts(SCALARS, "a = b") == ["refuted"]


def test_a_proof_without_an_instance_is_not_enough(patch):
    patch("spot_check", lambda *_: Evidence())
    patch("hunt", lambda *_: Evidence())
    assert verdicts(SCALARS, "a + a = 2a") == ["unchecked"]


def test_instances_without_a_proof_are_not_enough(patch):
    patch("prove", lambda *_: None)
    assert verdicts(SCALARS, "a + a = 2a") == ["tested"]


def test_a_failure_in_one_step_leaves_the_next_alone(patch):
    prove = checker.prove
    patch("prove", lambda goal, given: 1 / 0 if "b" in latex(goal) else prove(goal, given))
    first, second = results(SCALARS, "b + b = 2b", "a + a = 2a")
    assert (first.verdict, second.verdict) == ("unchecked", "proved")
    assert "ZeroDivisionError" in first.reason


def test_a_condition_of_one_step_does_not_reach_the_next():
    found = results(SCALARS + "; assume ab = ac", r"\frac{ab}{a} = c", "b = c")
    assert [str(result.verdict) for result in found] == ["proved", "refuted"]
    assert found[0].conditions == ("$a$ is not 0",)


def test_conditions_that_the_statements_guarantee_are_not_listed():
    (result,) = results(MODEL, r"(X'X)^{-1} X'X / \sigma^2 = I / \sigma^2")
    assert (result.verdict, result.conditions) == ("proved", ())


def test_a_step_that_needs_equal_sizes_is_unchecked():
    statements = r"let X \in \mathbb{R}^{n \times p}"
    (result,) = results(statements, "(X'X)^{-1} X' = X' (X X')^{-1}")
    assert result.verdict == "unchecked"
    assert "exists only when" in result.reason


def test_a_verdict_names_its_theorems():
    (result,) = results(MODEL, r"e'e / \sigma^2 \sim \chi^2_{n - p}")
    assert Theorem.COCHRAN.title in result.theorems


def test_an_equation_is_solved_for_one_sample():
    rows = r"X'(y - X\beta) &\overset{!}{=} 0 \\ \beta &= (X'X)^{-1} X'y \\ \beta &= X'y"
    assert verdicts(MODEL, rows) == ["given", "proved", "refuted"]


@pytest.mark.parametrize(
    ("display", "verdict"),
    [
        (r"a = b \Rightarrow a^2 = b^2", "proved"),
        (r"a = b \Leftrightarrow a^2 = b^2", "refuted"),
        (r"a = b \Leftrightarrow 2a = 2b", "proved"),
    ],
)
def test_an_arrow_is_judged_in_each_of_its_directions(display, verdict):
    assert verdicts(SCALARS, display) == ["given", verdict]


def test_a_defined_response_that_moves_is_no_fault():
    statements = r"let b, x \in \mathbb{R}; random u \in \mathbb{R}; define y = bx + u"
    (result,) = results(statements, r"\frac{\partial (y - bx)^2}{\partial b} = -2x(y - bx)")
    assert result.verdict == "unchecked"
    assert "`random y \\in \\mathbb{R}`" in result.reason
    assert verdicts(statements, r"\frac{\partial (y - bx)^2}{\partial b} = 7") == ["refuted"]


def test_a_moment_tied_to_the_variable_by_an_assumption_is_not_held_fixed():
    statements = r"let m \in \mathbb{R}; random y \in \mathbb{R}; assume E[y] = m"
    assert verdicts(statements, r"\frac{\partial E[y]}{\partial m} = 0") == ["unchecked"]


def test_a_side_is_simplified_only_to_what_is_proved():
    (step,) = load(MODEL, r"E[e'e] = 0").steps
    assert latex(checker.simplified(step.lhs, step.assumptions)).count("n - p") == 1


def test_the_docs_list_every_rule_and_theorem():
    page = (Path(__file__).parents[1] / "docs" / "theorems.md").read_text(encoding="utf-8")
    rows = [line for line in page.splitlines() if line.startswith("| ")]
    expected = [f"| {c.title} | {c.statement} |" for c in (*Theorem, *Rule)]
    assert [row for row in rows if not row.endswith("| statement |")] == expected
