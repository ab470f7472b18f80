import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olsproof.report.maths.atoms import parse
from olsproof.report.maths.breaking import broken, width
from olsproof.report.maths.mathml import to_mathml
from olsproof.report.maths.tex import tex_inline, tex_row, tex_text
from olsproof.report.maths.unicode import to_unicode
from olsproof.report.messages import plain
from olsproof.report.prose import Span, inline, paragraphs
from olsproof.report.terminal import GLUE, cells, paint, wrapped

WORDS = r"""x 1 + - = ( ) [ ] { } ^ _ & % # $ ' , < > \\ \left \right \frac \hat \sqrt \sum
\text \begin{bmatrix} \end{bmatrix} \input \write \csname \def ^^5c <script> β"""
PIECES = [*WORDS.split(), " ", "\x1b"]
FORMULAS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\hat\beta = (X^\top X)^{-1} X^\top y", "β̂ = (XᵀX)⁻¹Xᵀy"),
        (r"\frac{a + b}{n - 1}", "(a + b)/(n − 1)"),
        (r"\frac{a}{b c}", "a/(bc)"),
        (r"\frac{a}{b} c", "(a/b)c"),
        (r"\sqrt{n} d", "√n d"),
        (r"\sqrt{a b}", "√(ab)"),
        (r"\operatorname{Var}(x_i) \leq \sigma^2", "Var(xᵢ) ≤ σ²"),
        (r"\begin{bmatrix} a & b \\ c & d \end{bmatrix}", "[a, b; c, d]"),
        (r"\frac{a", r"\frac{a"),
    ],
)
def test_unicode_keeps_the_meaning(latex, expected):
    assert to_unicode(latex) == expected


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(FORMULAS)
def test_no_formula_acts_in_any_medium(formula):
    assert not re.search(r"\\(input|write|csname|def)(?![A-Za-z])|\^\^", tex_inline(formula))
    assert not re.search(r"(?<!\\)[%#]", tex_inline(formula))
    assert "\x1b" not in plain(f"${formula}$")
    markup = to_mathml(formula.replace("\x1b", "")).replace("<wbr>", "")
    tags = {element.tag for element in ElementTree.fromstring(f"<p>{markup}</p>").iter()}
    assert all(tag in ("p", "code") or tag.startswith("m") for tag in tags)


def test_special_characters_of_prose_stay_text():
    assert tex_text("5% & #1 a_b") == r"5\% \& \#1 a\textunderscore{}b"


def test_a_long_sum_breaks_before_its_signs_and_loses_no_term():
    formula = " + ".join(f"a_{k} X^\\top y" for k in range(10))
    rows = broken(parse(formula), 15)
    assert len(rows) > 2
    assert all(width(row) <= 15 for row in rows)
    assert "".join(map(tex_row, rows)).replace("{}", "") == tex_row(parse(formula))


def test_markdown_leaves_formulas_and_html_alone():
    assert inline("1. *a* $x_1 * y_2 * z$ <b>") == [
        Span("1. "),
        Span("a", emphasis=True),
        Span(" "),
        Span("x_1 * y_2 * z", "formula"),
        Span(" <b>"),
    ]


def test_lists_and_tables_keep_their_text():
    found = paragraphs("1. one\n2. two\n\n| a | b |\n|---|---|\n| c | d |")
    texts = [(each.marker, "".join(span.text for span in each.spans)) for each in found]
    assert texts == [("1.", "one"), ("2.", "two"), ("", "a | b"), ("", "c | d")]


def test_wrapping_counts_neither_colour_nor_accents():
    lines = wrapped(paint("β̂β̂β̂ β̂β̂β̂", "proved") + f" a{GLUE}b", 9)
    assert [cells(line) for line in lines] == [7, 3]
