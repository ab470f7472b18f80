"""The documents that are timed."""

import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from string import Template

CASES = Path(__file__).parents[1] / "tests" / "cases"
TOPICS = ("calculus", "errata", "laws", "matrices", "moments", "order", "sources", "sums", "traps")
LABELS = ("true", "false", "invalid", "unproved")

MODEL = [
    r"let X \in \mathbb{R}^{n \times p}",
    r"let \beta \in \mathbb{R}^p",
    r"let x, w \in \mathbb{R}^n",
    r"let \sigma > 0",
    r"let a \in \mathbb{R}",
    r"random u \in \mathbb{R}^n",
    r"assume \operatorname{rank}(X) = p",
    r"assume u \sim N(0, \sigma^2 I)",
    r"define y = X\beta + u",
    r"define H = X (X'X)^{-1} X'",
]
# One section of the book. Its number is $k, and enters every step, so no two steps are the same.
DEFINITIONS = [
    r"define b_{$k} = $k (X'X)^{-1} X'y",
    r"define M_{$k} = $k I - H",
    r"define S_{$k} = \sum_{i=1}^n (x_i - $k \bar{x})^2",
]
STEPS = [
    r"b_{$k} = $k \beta + $k (X'X)^{-1} X'u",
    r"E[b_{$k}] = $k \beta",
    r"\operatorname{Var}(b_{$k}) = $k^2 \sigma^2 (X'X)^{-1}",
    r"M_{$k} X = ($k - 1) X",
    r"\operatorname{tr}(M_{$k}) = $k n - p",
    r"E[u' M_{$k} u] = \sigma^2 ($k n - p)",
    r"S_{$k} = \sum_{i=1}^n x_i^2 + $k ($k - 2) n \bar{x}^2",
    r"\sum_{i=1}^n (x_i - \bar{x})(w_i + $k) = \sum_{i=1}^n x_i w_i - n \bar{x} \bar{w}",
    r"\frac{\partial}{\partial a} \sum_i (w_i - $k a x_i)^2 = -2 \cdot $k (w - $k a x)' x",
    r"x'x + $k^2 w'w \geq 2 \cdot $k x'w",
]


def document(statements: Iterable[str], claims: Iterable[str]) -> str:
    head = "\n".join(["<!-- olsproof:", *statements, "-->\n"])
    return head + "".join(f"\n$$\n{claim}\n$$\n" for claim in claims)


ONE_STEP = document([r"let x \in \mathbb{R}"], ["x + x = 2 x"])


def book(steps: int, first: int = 2) -> str:
    """True and distinct steps, with three new definitions for every ten."""

    def numbered(templates: list[str], k: int) -> list[str]:
        return [Template(template).substitute(k=k) for template in templates]

    sections = (
        f"\n## Section {k}\n\nHere $y$ is regressed on $X$, at the scale {k}.\n\n"
        + document(numbered(DEFINITIONS, k), numbered(STEPS, k))
        for k in range(first, first + steps // len(STEPS))
    )
    return document(MODEL, []) + "".join(sections)


def cases() -> Iterator[str]:
    """One document for each labelled case, its true and false claims together."""
    for topic in TOPICS:
        for case in tomllib.loads((CASES / f"{topic}.toml").read_text(encoding="utf-8"))["case"]:
            claims = sorted(claim for label in LABELS for claim in case.get(label, ()))
            yield document(case["given"].strip().splitlines(), claims)
