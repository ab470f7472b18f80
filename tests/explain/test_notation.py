import pytest

from olsproof.explain.notation import Notation


@pytest.mark.parametrize(
    ("old", "new", "written", "expected"),
    [
        ("a + b", "a - b", "a+b", "a-b"),
        (r"X \hat{\beta}", r"X^\top X \hat{\beta}", r"X\hat\beta", r"X^\top X\hat\beta"),
        (r"X^\top y - X b", r"X^\top y - X^\top X b", "X'y - Xb", "X'y - X' Xb"),
        (
            r"(X^\top X)^\top",
            r"(X^\top X)^{-1}",
            r"\left(X^T X\right)^T",
            r"\left(X^T X\right)^{-1}",
        ),
        (
            r"\sum_{i=1}^n (x_i^2 - m)^2",
            r"\sum_{i=1}^n (x_i - m)^2",
            r"\sum [x_i^2 - m]^2",
            r"\sum [x_i - m]^2",
        ),
        (r"\frac{s}{n}", r"\frac{s}{n - 1}", r"\dfrac sn", r"\dfrac s{n - 1}"),
        (r"\lambda w", r"2 \lambda w", r"\lambda \mathbf{w}", r"2 \lambda \mathbf{w}"),
        (r"\beta X", r"X \beta", r"\bbeta\bX", r"\bX \bbeta"),
        (r"n \bar{x}", r"n \bar{x}^2", r"n\,\overline x", r"n\,\overline x^2"),
        ("a b c", "a c", "a b c", "a c"),
    ],
)
def test_an_edit_keeps_the_spelling_around_it(old, new, written, expected):
    assert Notation([(old, written)]).merged(old, new, written) == expected


def test_a_new_part_is_spelled_as_on_the_other_side():
    notation = Notation([(r"\hat{\beta}^\top", r"\widehat\beta^{\mathsf T}")])
    assert notation.spelled(r"(X \hat{\beta})^\top") == r"(X \widehat\beta)^{\mathsf T}"
