import tomllib
from pathlib import Path

import pytest

from olsproof.refute.groups import Group
from olsproof.refute.search import hunt, screen, spot_check

CASES = tomllib.loads(Path(__file__).with_name("claims.toml").read_text(encoding="utf-8"))["case"]


def claims(label):
    return [
        pytest.param(case["given"], claim, id=f"{case['name']}-{number}")
        for case in CASES
        for number, claim in enumerate(case[label], 1)
    ]


@pytest.mark.parametrize(("given", "claim"), claims("true"))
def test_a_true_claim_is_agreed_with(posed, given, claim):
    evidence = spot_check(*posed(given, claim))
    assert evidence.agreed
    assert evidence.counterexample is None
    assert not evidence.forced


@pytest.mark.parametrize(("given", "claim"), claims("false"))
def test_a_false_claim_is_refuted(posed, given, claim):
    question = posed(given, claim)
    assert spot_check(*question).counterexample or hunt(*question).counterexample


NORMAL = (
    r"random u, v \in \mathbb{R}; assume u \sim N(0, 1); assume v \sim N(0, 1); assume u \perp v"
)
DESIGN = r"let X \in \mathbb{R}^{n \times p}; assume \operatorname{rank}(X) = p"


@pytest.mark.parametrize(
    ("given", "claim"),
    [
        (NORMAL, r"(u - v)^2 > 0"),  # fails only with probability 0
        (NORMAL, r"u \neq v"),
        (NORMAL, r"u / v \sim t_1"),  # though not by the definition of t
        (NORMAL, r"E[u^4] = 3"),  # a finite law with two normal moments is no counterexample
        (r"let a, b \in \mathbb{R}", r"\sqrt{2} \sqrt{3} a = \sqrt{6 a^2} \cdot a / |a|"),
        (r"let a > 0", r"\exp(\log(a) + \pi) = a \exp(\pi)"),
        (r"let a \in \mathbb{R}", r"\frac{d}{da} |a| = a / |a|"),  # claimed only where it is smooth
        (r"let x \in \mathbb{R}^n", r"x_i / x_i = 1"),
        (r"let a \in \mathbb{R}", r"\arg\min_a (a^4 + a^2) = 0"),
    ],
)
def test_the_hunt_raises_no_false_alarm(posed, given, claim):
    evidence = hunt(*posed(given, claim))
    assert evidence.counterexample is None
    assert evidence.agreed


@pytest.mark.parametrize(
    "given",
    [
        r"let a, x \in \mathbb{R}; assume x^2 + 1 = 0",
        rf"let a \in \mathbb{{R}}; {DESIGN}; assume p > n",
        r"let a \in \mathbb{R}; random u \in \mathbb{R}; assume \operatorname{Var}(u) = -1",
        r"let a \in \mathbb{R}; random u \in \mathbb{R}; assume u \sim N(0, 1); assume u = a",
        r"let a \in \mathbb{R}; random u \in \mathbb{R}; assume u > 0; assume E[u] = 0",
        r"let a > 0; random u \in \mathbb{R}; assume u \sim N(100, 1); assume |u| = u",
    ],
)
def test_contradictory_statements_give_no_evidence_even_on_other_names(posed, given):
    for claim in ("a + a = 2 a", "a + a = a"):
        for search in (spot_check, hunt):
            evidence = search(*posed(given, claim))
            assert (evidence.agreed, evidence.counterexample) == (0, None)
            assert "no instance" in evidence.obstacle


def test_an_unrelated_statement_still_limits_the_sizes(posed):
    question = posed(rf"let x \in \mathbb{{R}}^n; {DESIGN}; assume p > 2", r"\bar{x} = x_1 + 1")
    values = {b.name: b.value for b in spot_check(*question).counterexample.values}
    assert list(values) == ["n", "x"]
    assert values["n"][0][0] >= 3


def test_sizes_that_the_step_forces_to_be_equal_are_named(posed):
    claim = r"X^\top (X X^\top)^{-1} X = I"
    assert spot_check(*posed(DESIGN, claim)).forced == "n = p"
    assert spot_check(*posed(f"{DESIGN}; assume n = p", claim)).forced == ""


def test_a_step_that_never_exists_says_why(posed):
    evidence = spot_check(*posed(r"let a \in \mathbb{R}", r"\frac{1}{a - a} = 1"))
    assert (evidence.agreed, evidence.counterexample) == (0, None)
    assert "a divisor is 0" in evidence.obstacle


def test_the_screen_tells_true_from_false(posed):
    claim = r"\operatorname{tr}(X (X^\top X)^{-1} X^\top) = "
    assert screen(*posed(DESIGN, claim + "p"))
    assert not screen(*posed(DESIGN, claim + "n"))
    assert not screen(*posed(DESIGN, r"X \succeq X"))  # it has no meaning


def test_large_literal_sizes_are_within_reach(posed):
    given = r"random u \in \mathbb{R}^{50}; assume u \sim N(0, I)"
    assert spot_check(*posed(given, r"E[u^\top u] = 50")).agreed
    assert spot_check(*posed(given, r"E[u^\top u] = 49")).counterexample


def test_a_tower_of_powers_is_given_up(posed):
    given = r"let n \in \mathbb{N}; assume n > 1"
    evidence = hunt(*posed(given, r"3^{n^{40}} = n"))
    assert (evidence.agreed, evidence.counterexample) == (0, None)
    assert "too large" in evidence.obstacle


def test_no_huge_matrix_is_built_for_a_claim_about_its_size(posed, monkeypatch):
    sizes = []

    def build(group, named, *rest, build=Group.build):
        sizes.extend(named.values())
        return build(group, named, *rest)

    monkeypatch.setattr(Group, "build", build)
    assert hunt(*posed(r"let Q \in \mathbb{R}^{m \times m}; assume Q \succ 0", "m < 2^m")).agreed
    assert max(sizes) < 20
