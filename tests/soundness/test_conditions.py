"""A condition that a proof rests on is listed with the verdict, unless the statements ensure it."""

import pytest

import olsproof
from tests.soundness.labelled import Claim

LETTERS = r"""
let a, b \in \mathbb{R}
let m \in \mathbb{N}
let x \in \mathbb{R}^n
let X \in \mathbb{R}^{n \times p}
let S \in \mathbb{R}^{n \times n}
random u \in \mathbb{R}
"""
RANK = r"\operatorname{rank}(X) = p"


def conditions(assumption, latex):
    (report,) = olsproof.check(Claim("", "", f"{LETTERS}assume {assumption}", latex).read()).files
    (result,) = report.results
    assert result.verdict == "proved"
    return result.conditions


@pytest.mark.parametrize(
    ("too_weak", "enough", "latex"),
    [
        ("m > 1", "m > 2", r"\sum_{i=1}^{m-2} 1 = m - 2"),
        (r"a \geq 0", "a > 0", r"\frac{a}{a} = 1"),
        (r"a^2 b \geq 0", r"b \geq 0", r"(\sqrt{b})^2 = b"),
        ("a b > 0", "a > 0", r"\exp(\log a) = a"),
        ("x_1 > 0", "x_i > 0", r"\sum_{i=1}^n \frac{x_i}{x_i} = n"),
        (r"x_i > 0, \quad i = 2, \ldots, n", "x_i > 0", r"\frac{x_i}{x_i} = 1"),
        (r"x \neq 0", r"x_i \neq 0", r"\frac{x_i}{x_i} = 1"),
        (r"S \succeq 0", r"S \succ 0", r"S^{-1} S = I"),
        ("n > p", RANK, r"(X^\top X)^{-1} X^\top X = I"),
        ("E[u] > 0", "u > 0", r"\frac{u}{u} = 1"),
        (r"u \neq 0", "u > 0", r"\frac{E[u]}{E[u]} = 1"),
        ("n > 1", "n > 2", "x_3 - x_3 = 0"),
    ],
)
def test_a_condition_is_listed_until_it_is_guaranteed(too_weak, enough, latex):
    assert conditions(too_weak, latex)
    assert not conditions(enough, latex)
