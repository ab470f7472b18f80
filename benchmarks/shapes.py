"""Shapes of input that tend to blow up. Each has a true claim and a false one."""

import json
from collections.abc import Iterator
from functools import reduce

from benchmarks.documents import MODEL, document
from benchmarks.timing import OLSPROOF, Bench, Row

Shape = tuple[list[str], str, str]  # the statements and both sides

SQUARE = r"let A, B, C, D \in \mathbb{R}^{n \times n}"


def chain(depth: int) -> Shape:
    """Each name uses the one before it twice, so that unfolding doubles at every level."""
    names = [rf"define v_{{{k + 1}}} = H v_{{{k}}} + v_{{{k}}}" for k in range(depth)]
    return [*MODEL, "define v_{0} = w", *names], f"v_{{{depth}}}", f"w + {2**depth - 1} H w"


def scalar_sums(count: int) -> Shape:
    names = ", ".join(f"a_{{{k}}}, b_{{{k}}}" for k in range(count))
    left = "".join(f"(a_{{{k}}} + b_{{{k}}})(a_{{{k}}} - b_{{{k}}})" for k in range(count // 2))
    right = "".join(f"(a_{{{k}}}^2 - b_{{{k}}}^2)" for k in range(count // 2))
    return [rf"let {names} \in \mathbb{{R}}"], left, right


def indexed_sums(count: int) -> Shape:
    left = "".join(rf"\left( \sum_i (x_i + {k} w_i) \right)" for k in range(1, count + 1))
    right = "".join(rf"(\bar{{x}} + {k} \bar{{w}})" for k in range(1, count + 1))
    return MODEL, left, f"n^{{{count}}} {right}"


def matrix_sums(count: int) -> Shape:
    left = "".join(f"(A + {k} B)" for k in range(1, count + 1))
    right = "".join(f"(A' + {k} B')" for k in range(count, 0, -1))
    return [SQUARE], f"({left})'", right


def quadratic_forms() -> Shape:
    right = r"\sigma^4 (\operatorname{tr}(A) \operatorname{tr}(B) + \operatorname{tr}(AB + AB'))"
    return [*MODEL, SQUARE], "E[u'Au u'Bu]", right


def shifted_form() -> Shape:
    right = r"2 \sigma^4 p + 4 \sigma^2 \beta' X'X \beta"
    return MODEL, r"\operatorname{Var}(y'Hy)", right


def nested_inverses(depth: int) -> Shape:
    """A continued fraction, whose coefficients are Fibonacci numbers."""
    left = reduce(lambda inner, _: f"(I + {inner})^{{-1}}", range(depth), "A")
    a, b, c = reduce(lambda f, _: (f[1], f[2], f[1] + f[2]), range(depth), (1, 0, 1))
    return [SQUARE, r"assume A \succ 0"], left, f"({b} I + {a} A)({c} I + {b} A)^{{-1}}"


def woodbury() -> Shape:
    right = "A^{-1} - A^{-1} B (C^{-1} + D A^{-1} B)^{-1} D A^{-1}"
    return [SQUARE], "(A + B C D)^{-1}", right


def blocks(*rows: str) -> str:
    return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"


def block_inverse() -> Shape:
    left = blocks("A & B & 0", "0 & C & D", "0 & 0 & A") + "^{-1}"
    right = blocks(
        "A^{-1} & -A^{-1} B C^{-1} & A^{-1} B C^{-1} D A^{-1}",
        "0 & C^{-1} & -C^{-1} D A^{-1}",
        "0 & 0 & A^{-1}",
    )
    return [SQUARE], left, right


def block_determinant() -> Shape:
    left = blocks("A & B & 0", "B' & C & D", "0 & D' & A")
    return [SQUARE], rf"\det\left({left}\right)", r"\det(A)^2 \det(C - B' A^{-1} B - D A^{-1} D')"


SHAPES = {
    "a chain of 10 definitions": chain(10),
    "a chain of 60 definitions": chain(60),
    "a product of ten scalar sums": scalar_sums(10),
    "a product of ten sums over i": indexed_sums(10),
    "a product of ten matrix sums": matrix_sums(10),
    "fourth moments of two quadratic forms": quadratic_forms(),
    "fourth moments about a mean": shifted_form(),
    "inverses nested 3 deep": nested_inverses(3),
    "inverses nested 8 deep": nested_inverses(8),
    "Woodbury's identity": woodbury(),
    "the inverse of 3 × 3 blocks": block_inverse(),
    "the determinant of 3 × 3 blocks": block_determinant(),
}


def shapes(bench: Bench) -> Iterator[Row]:
    for name, (statements, left, right) in SHAPES.items():
        for label, claim in [("true", f"{left} = {right}"), ("false", f"{left} = -{right}")]:
            path = bench.write("shape.md", document(statements, [claim]))
            check = [OLSPROOF, "check", "--format", "json", path]
            result, run = bench.against_sympy(check, statuses=(0, 1, 3))
            (step,) = json.loads(run.output)["files"][0]["steps"]
            yield Row(f"{name}, {label}", f"{result}, {step['verdict']}")
