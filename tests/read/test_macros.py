"""Defining and expanding macros."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olsproof.read.documents import read_source
from olsproof.read.source import DisplayMath, InlineMath
from olsproof.read.tokens import untokenize

SEEDED = settings(max_examples=200, derandomize=True, database=None, deadline=None)


def displays(text, name="a.tex"):
    items = read_source(name, text=text).items
    return [item.formula for item in items if isinstance(item, DisplayMath)]


def expanded(text, name="a.tex"):
    return ["".join(untokenize(formula.tokens).split()) for formula in displays(text, name)]


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
@pytest.mark.parametrize(
    ("definitions", "call", "result"),
    [
        (r"\newcommand{\a}{x}", r"\a + \ab", r"x+\ab"),
        (r"\newcommand*\a{x}\renewcommand{\a}{y}", r"\a", "y"),
        (r"\newcommand{\a}{x}\providecommand{\a}{y}\providecommand{\b}{z}", r"\a\b", "xz"),
        (r"\newcommand{\a}[2]{#2-#1}", r"\a{x}{\a yz}", "z-y-x"),
        (r"\newcommand{\a}[2][n]{#2_#1}", r"\a{x}\a[m]{y}", "x_ny_m"),
        (r"\def\a#1#2{#1/#2}", r"\a xy", "x/y"),
        (r"\def\a{\b}\def\b{x}", r"\a", "x"),
        (r"\def\a{x}\let\b\a\def\a{y}", r"\a\b", "yx"),
        (r"\let\old\hat\renewcommand{\hat}[1]{\old{#1}}", r"\hat x", r"\hat{x}"),
        (r"\DeclareMathOperator*{\am}{argmin}", r"\am", r"\operatorname*{argmin}"),
        (r"\DeclarePairedDelimiter{\abs}{|}{|}", r"\abs*{x}", r"\left|x\right|"),
        (r"\NewDocumentCommand{\a}{O{n} m}{#2_#1}", r"\a{x}", "x_n"),
        (r"\newcommand{\a}{\ensuremath{x}\xspace}", r"\a", "x"),
        (r"\def\a{n-1}", r"\frac1\a", r"\frac1{n-1}"),
        (r"$$\newcommand{\a}{x}$$", r"\a", "x"),
        (r"$\def\a{x}$", r"\a", "x"),
        (r"\def\a#1{\mbox{\boldmath $#1$}}", r"\a{x}", r"\boldsymbol{x}"),
        ("", r"\mbox{\boldmath{$x$}} \resizebox{3cm}{!}{$y$}", r"\boldsymbol{x}{y}"),
        ("", r"\alert<2->{x} \pause \text{$a = b$}", r"{x}\text{$a=b$}"),
    ],
)
def test_expansion(name, definitions, call, result):
    assert expanded(f"{definitions}\n\n$${call}$$", name) == [result]


@pytest.mark.parametrize(
    "header",
    [
        "header-includes:\n  - \\newcommand{\\a}{\\bar x}",
        "math:\n  '\\a': '\\bar x'",
        'format:\n  html:\n    macros: {a: "\\\\bar x"}',
    ],
)
def test_macros_in_a_yaml_header(header):
    assert expanded(f"---\n{header}\n---\n$$\\a$$", "a.qmd") == [r"\barx"]


@pytest.mark.parametrize(
    "text",
    [
        r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a = b \ee",
        r"\newcommand{\eq}[1]{\begin{align*}#1\end{align*}} \eq{a = b}",
        r"\newenvironment{eq}{\[}{\]} \begin{eq} a = b \end{eq}",
        r"\def\bt{\begin{theorem}}\def\et{\end{theorem}} \bt \[a = b\] \et",
        r"\newcommand{\note}[1]{\textbf{#1}} \note{so \[a = b\]}",
    ],
)
def test_macros_that_give_displays(text):
    assert expanded(text) == ["a=b"]


def test_a_macro_has_the_meaning_of_its_place():
    text = r"\def\a{x} \[\a\] \begin{proof}\def\a{y} \[\a\] \end{proof} \[\a\] \def\a{z} \[\a\]"
    assert expanded(text) == ["x", "y", "x", "z"]
    assert [untokenize(formula.expand(r"\a")) for formula in displays(text)] == list("xyxz")


def test_positions_point_at_the_call_and_not_at_the_definition():
    (formula,) = displays("\\def\\is#1{= #1}\n\\[ a\n\\is{\nb} \\]")
    lines = {token.text: formula.locate(token.start).line for token in formula.tokens}
    assert (lines["a"], lines["="], lines["b"]) == (2, 3, 4)


@pytest.mark.parametrize(
    ("definitions", "message"),
    [
        (r"\def\a{\a}", "calling itself"),
        (r"\def\a{\b x}\def\b{\a\a}", "calling itself"),
        (r"\def\a{\b x}\def\b#1{\b{#1#1}}", "limit"),
        (
            "".join(rf"\def\{'a' * k}{{\{'a' * (k + 1)}\{'a' * (k + 1)}}}" for k in range(1, 60)),
            "limit",
        ),
        (r"\def\a#1{#1}", "lacks an argument"),
    ],
    ids=["recursive", "mutual", "growing", "doubling", "short"],
)
def test_a_runaway_macro_spoils_only_its_own_formula(definitions, message):
    bad, good = displays(definitions + "\n\\[\\a\\]\\[x\\]")
    assert message in bad.problem.message
    assert bad.problem.position.line == 2
    assert untokenize(good.tokens) == "x"


PIECES = (
    r"\newcommand \def \let \newenvironment \DeclareMathOperator \a \b {\a} {\b} [1] [2] [ ] { } "
    r"#1 #2 # $ $$ \[ \] \( \) \begin{align} \end{align} \begin{e} \end{e} {e} \frac \hat \\ \ % "
    r"x = β ² <!-- --> olsproof: let ``` ` ::: {math} > --- \iffalse \fi \verb \section \begin"
)
soup = st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n"]), max_size=40).map("".join)


@SEEDED
@given(soup, st.sampled_from(["a.tex", "a.md"]))
def test_any_text_is_read_and_every_token_has_a_place_in_it(text, name):
    for item in read_source(name, text=text).items:
        if isinstance(item, DisplayMath | InlineMath):
            for token in item.formula.tokens:
                assert 0 <= token.start <= token.end <= len(item.formula.text)
                assert 1 <= item.formula.locate(token.start).line <= text.count("\n") + 1


# Pairs of a text with macros and the same text written out.
calls = st.recursive(
    st.sampled_from([("x", "x"), ("+", "+"), (r"\one ", "1")]),
    lambda inner: st.one_of(
        st.builds(lambda a, b: (a[0] + b[0], a[1] + b[1]), inner, inner),
        st.builds(lambda a, b: (rf"\swap{{{a[0]}}}{{{b[0]}}}", f"({b[1]},{a[1]})"), inner, inner),
        st.builds(lambda a: (rf"\twice{{{a[0]}}}", f"({a[1]},{a[1]})"), inner),
    ),
    max_leaves=8,
)


@SEEDED
@given(calls)
def test_nested_calls_agree_with_substitution(call):
    definitions = r"\def\one{1}\def\swap#1#2{(#2,#1)}\newcommand{\twice}[1]{\swap{#1}{#1}}"
    assert expanded(rf"{definitions}\[{call[0]}\]") == [call[1]]
