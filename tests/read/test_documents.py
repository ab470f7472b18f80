"""Finding the formulas in each kind of file."""

import json

import pytest

from olsproof.language.derivation import Heading, Problem, Prose
from olsproof.read.documents import read_source
from olsproof.read.source import Directive, DisplayMath, InlineMath
from olsproof.read.tokens import untokenize


def items(kind, name, text):
    return [item for item in read_source(name, text=text).items if isinstance(item, kind)]


def formulas(name, text, kind=DisplayMath):
    return ["".join(untokenize(item.formula.tokens).split()) for item in items(kind, name, text)]


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": [text]} for kind, text in cells]})


@pytest.mark.parametrize("name", ["a.md", "a.tex", "a.Rmd", "a.qmd"])
@pytest.mark.parametrize(
    "text",
    [
        "$$a=b$$",
        "We find $$a = b$$ in a sentence.",
        "Prose directly above\n$$\na\n=\nb\n$$\nand below.",
        r"\[ a = b \]",
        "\\[\na = b % a comment\n\\]",
        *(
            f"\\begin{{{environment}}}\na = b\n\\end{{{environment}}}"
            for environment in ("equation", "equation*", "align", "gather*", "eqnarray")
        ),
        r"\begin{alignat}{2} a = b \end{alignat}",
        r"It costs \$5. $$a = b$$ Or \$6.",
    ],
)
def test_a_display_is_found_in_every_format(name, text):
    assert formulas(name, text) == ["a=b"]


@pytest.mark.parametrize(
    "text",
    [
        "```math\na = b\n```",
        "```{math}\n:label: first\na = b\n```",
        ":::{math}\na = b\n:::",
        "````{prf:theorem} Title\n:label: t\n\n```{math}\na = b\n```\n````",
        "::: {#thm-a}\n$$\na = b\n$$ {#eq-a}\n:::",
        "```{theorem}\n$$a = b$$\n```",
        "```{=latex}\n\\[a = b\\]\n```",
        "1. An item\n\n    $$\n    a = b\n    $$\n",
        "(a) An item\n\n    $$a = b$$\n",
        "> Quoted\n> $$\n> a =\n> b\n> $$",
        "It costs $5 and $6.\n\n$$a = b$$",
        "---\ntitle: $$c = d$$\n---\n$$a = b$$",
        "```{r}\nfit$$x\n```\n$$a = b$$",
        "Code `$$c = d$$`\n\n    $$c = d$$\n\n$$a = b$$",
        "<!-- $$c = d$$ -->\n$$a = b$$",
        "<pre>$$c = d$$</pre>\n\n$$a = b$$",
        "A citation \\[1\\].\n\n$$a = b$$",
    ],
)
def test_markdown_dialects(text):
    assert formulas("a.md", text) == ["a=b"]


@pytest.mark.parametrize(
    "hidden",
    [
        r"% \[c = d\]",
        r"\begin{verbatim} \[c = d\] \end{verbatim}",
        r"\begin{comment} \[c = d\] \end{comment}",
        r"\verb|$$c = d$$|",
        r"\iffalse \ifx a \fi \[c = d\] \fi",
        r"\newcommand{\hide}[1]{} \hide{\[c = d\]}",
        r"A row break \\[2pt] is no display.",
        r"$a$$b$",
        "<<chunk>>=\nfit$$x\n@",
    ],
)
def test_latex_that_is_no_display(hidden):
    assert formulas("a.tex", hidden + "\n\\[a = b\\]\n\\end{document}\\[e = f\\]") == ["a=b"]


def test_lines_of_a_display_may_look_like_markdown():
    assert formulas("a.md", "Text\n$$\na\n=\nb\n+ c\n- d\n> e\n$$") == ["a=b+c-d>e"]


def test_inline_formulas_are_kept_apart():
    text = r"Both $a = b$ and \(c\), but not $5 or `$d$`."
    assert formulas("a.md", text, InlineMath) == ["a=b", "c"]
    assert formulas("a.md", text) == []


@pytest.mark.parametrize(
    ("name", "opener"), [("a.md", "$$"), ("a.tex", r"\["), ("a.tex", r"\begin{align}")]
)
def test_an_unclosed_display_is_reported_and_hides_no_other(name, opener):
    closer = opener.replace("[", "]").replace("begin", "end")
    text = f"{opener}\na = b\n\nThe text goes on.\n\n{opener}\nc = d\n{closer}\n"
    broken, whole = items(DisplayMath, name, text)
    assert broken.formula.problem.position.line == 1
    assert "not closed" in broken.formula.problem.message
    assert whole.formula.text.strip() == "c = d"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "<!-- olsproof: let a > 0\n$$a = b$$"),
        ("a.md", "```r\n$$a = b$$"),
        ("a.tex", r"\begin{verbatim} \[a = b\]"),
        ("a.tex", r"\iffalse \[a = b\]"),
        ("a.tex", r"\newcommand{\a}{b"),
        ("a.ipynb", "{"),
        ("a.ipynb", '{"cells": [3]}'),
    ],
)
def test_what_could_hide_formulas_is_a_problem(name, text):
    (problem,) = items(Problem, name, text)
    assert problem.position.line == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "<!-- olsproof:\nlet a > 0  # a remark\nskip\n-->"),
        ("a.md", "\n<!-- olsproof: let $a > 0$ -->\n<!--olsproof:skip-->"),
        ("a.tex", "\n% olsproof: let a > 0\n%olsproof: skip"),
        ("a.tex", "% olsproof:\n% let a > 0\n% skip\n% a plain comment"),
    ],
)
def test_statements(name, text):
    found = [
        (item.position.line, item.keyword, item.formula.text.strip())
        for item in items(Directive, name, text)
    ]
    assert found == [(2, "let", "a > 0"), (3, "skip", "")]


@pytest.mark.parametrize(
    "text", ["$$a$$ {#eq-one}", "$$a$$ (eq-one)", "```{math}\n:label: eq-one\na\n```"]
)
def test_labels_outside_the_formula(text):
    assert [item.label for item in items(DisplayMath, "a.md", text)] == ["eq-one"]


def test_a_notebook_counts_lines_within_cells_and_shares_macros():
    text = notebook(
        ("markdown", r"$\newcommand{\two}{2}$"),
        ("code", "'$$c = d$$'"),
        ("markdown", "Text\n\n$$a = \\two$$"),
    )
    (display,) = items(DisplayMath, "a.ipynb", text)
    position = display.formula.locate(0)
    assert (position.cell, position.line, position.column) == (3, 3, 2)
    assert formulas("a.ipynb", text) == ["a=2"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "## The fit of $y$ {#sec-fit}\n\nThe *hat* matrix $H$."),
        ("a.tex", "\\section{The fit of $y$}\\label{sec:fit}\nThe \\emph{hat} matrix~$H$."),
    ],
)
def test_headings_and_prose_become_markdown(name, text):
    heading, prose = items(Heading | Prose, name, text)
    assert (heading.level, heading.text) == (2, "The fit of $y$")
    assert prose.text == "The *hat* matrix $H$."


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_line_endings_marks_and_scripts_change_nothing(tmp_path, newline, mark):
    path = tmp_path / "mes notes é.md"
    lines = ["---", "title: Régression 回帰", "---", "\u2028 \x0c", "```math", "a = b", "```"]
    path.write_bytes((mark + newline.join(lines)).encode())
    heading, display = read_source(path).items
    assert heading.text == "Régression 回帰"
    assert display.formula.locate(0).line == 6


@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 2), ("utf-16", 1), ("utf-16-le", 1)])
def test_a_file_that_is_not_utf8(tmp_path, encoding, line):
    (tmp_path / "a.md").write_bytes("Notes\nRégression".encode(encoding))
    (problem,) = read_source(tmp_path / "a.md").items
    assert "UTF-8" in problem.message
    assert problem.position.line == line


def test_a_misspelt_name_gets_a_suggestion():
    (problem,) = read_source("unbiasednes").items
    assert "`unbiasedness`" in problem.message


@pytest.mark.parametrize(("opener", "closer"), [("```r", "```"), ("<!--", "-->")])
def test_a_long_block_with_blank_lines_hides_all_that_it_holds(opener, closer):
    text = f"{opener}\n" + "# No heading\n\n$$c = d$$\n\n" * 5 + f"{closer}\n\n# Title\n\n$$a = b$$"
    assert formulas("a.md", text) == ["a=b"]
    assert [(h.position.line, h.text) for h in items(Heading, "a.md", text)] == [(24, "Title")]
