import re
from dataclasses import FrozenInstanceError, replace

import click
import pytest
import sympy

import olsproof
from olsproof.language.latex import latex
from olsproof.report.outline import outline
from olsproof.report.page import page
from olsproof.report.terminal import cells
from olsproof.report.text import fault_lines
from olsproof.verdicts import Repair


@pytest.mark.parametrize("width", [72, 100])
def test_the_library_reads_without_backslashes_and_fits(library, width):
    for file in library.files:
        for line in page(outline(file), width).splitlines():
            assert "\\" not in line
            assert cells(line) <= width


def test_show_gives_formulas_reasons_and_the_end_of_an_assumption(capsys):
    olsproof.show("unbiasedness")
    text = capsys.readouterr().out
    assert "β̂ = (XᵀX)⁻¹Xᵀy" in text
    assert re.search(r"✓ += β + they have mean zero", text)
    assert re.search("✗ +β̂ = β\n +refuted, as expected", text)
    assert "No longer assumed: −2Xᵀy + 2XᵀXb = 0" in text


def test_conditions_stand_under_their_display():
    source = "<!-- olsproof: let a \\in \\mathbb{R} -->\n$$\\frac{a}{a} = 1$$"
    [file] = olsproof.check(olsproof.load("a.md", text=source)).files
    assert re.search(r"a/a = 1\n +provided that a ", click.unstyle(page(outline(file), 80)))


def test_the_python_interface(awkward):
    step = awkward.results[0].step
    assert isinstance(step.lhs, sympy.Expr)
    assert sympy.latex(step.lhs) == r"(A + B)^\top"
    assert "awkward.md:20: refuted" in str(awkward)
    with pytest.raises(FrozenInstanceError):
        awkward.results[0].verdict = "refuted"
    with pytest.raises(olsproof.InputError, match="unbiasedness"):
        olsproof.load("unbiasednes")


def test_a_printed_step_reads_back_as_the_same_step(library):
    claims = [result.step for result in library.results if result.step.role == "claim"]
    assert claims
    for step in claims:
        assert latex(step.reread(latex(step.lhs), latex(step.rhs))) == latex(step.relation)


@pytest.mark.parametrize("start", [0, 90, 199])
def test_carets_stay_under_the_change_in_a_long_repair(awkward, start):
    text = "a" * start + "#" + "b" * (199 - start)
    repair = Repair(text, None, "", (start, start + 1), "a sign")
    result = replace(awkward.results[0], repair=repair)
    _, source, carets = map(click.unstyle, fault_lines(result, 60))
    assert source.index("#") == carets.index("^")
    assert max(len(source), len(carets)) <= 60


def test_a_replaced_assumption_of_the_model_is_named(capsys):
    source = r"""<!-- olsproof:
use linear-model
let V \in \mathbb{R}^{n \times n}
assume Var(\varepsilon) = V
-->
$$ Var(y) = V $$"""
    olsproof.show(olsproof.load("notes.md", text=source))
    assert re.search(r"No longer assumed: Var\(ε\) = σ²Iₙ\s+✓", capsys.readouterr().out)
