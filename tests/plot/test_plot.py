import sys

import numpy as np
import pytest
from click.testing import CliRunner

import olsproof
from olsproof.cli import main
from olsproof.plot import densities, pictures

NOTES = r"""<!-- olsproof:
let \mu \in \mathbb{R}
let \sigma > 0
random z \in \mathbb{R}^n
assume z_i \overset{iid}{\sim} N(\mu, \sigma^2)
-->

$$ E[\bar z] = \mu $$

$$ \operatorname{Var}(\bar z) = \frac{\sigma^2}{n} $$

$$ \operatorname{Var}(\bar z) = \sigma^2 $$

$$ \frac{1}{\sigma^2} \sum_i (z_i - \bar z)^2 \sim \chi^2_{n-1} $$

$$ \sum_i z_i = n \bar z $$
"""


def claim(number, **values):
    step = olsproof.load("notes.md", text=NOTES).steps[number]
    variables = {v.name.lstrip("\\"): v for v in step.assumptions[0].variables}
    given = {variables[name]: value for name, value in values.items()}
    return step.relation, step.assumptions, given, variables


def panel(number, **values):
    (only,) = pictures.sampling(*claim(number, **values)[:3], 20_000).panels
    return only


def test_the_draws_centre_on_the_claimed_mean():
    drawn = panel(0, mu=7, sigma=2, n=4)
    assert drawn.mean == 7
    assert drawn.draws.mean() == pytest.approx(7, abs=0.05)


@pytest.mark.parametrize(("number", "claimed"), [(1, 1), (2, 4)])
def test_the_draws_follow_the_model_whatever_is_claimed(number, claimed):
    drawn = panel(number, sigma=2, n=4)
    assert drawn.variance == claimed
    assert drawn.draws.var() == pytest.approx(1, rel=0.05)


def test_the_claimed_density_fits_the_draws():
    drawn = panel(3, n=6)
    share = np.mean((drawn.draws > 3) & (drawn.draws < 4))
    assert drawn.density(np.array([3.5]))[0] == pytest.approx(share, rel=0.07)


@pytest.mark.parametrize(
    ("density", "parameters", "mean", "variance"),
    [
        (densities.normal, (1, 4), 1, 4),
        (densities.chi_squared, (5,), 5, 10),
        (densities.student, (10,), 0, 1.25),
        (densities.fisher, (6, 20), 10 / 9, 50 / 81),
    ],
)
def test_each_density_has_its_textbook_moments(density, parameters, mean, variance):
    x = np.linspace(-100, 100, 200_001)
    weights = density(x, *parameters) * (x[1] - x[0])
    moments = [weights.sum(), weights @ x, weights @ (x - mean) ** 2]
    assert moments == pytest.approx([1, mean, variance], abs=1e-3)


def test_a_curve_has_gaps_where_the_statements_fail():
    relation, assumptions, given, variables = claim(1, n=4)
    curve = pictures.curve(relation.rhs, assumptions, given, variables["sigma"], (-2, 2))
    positive = curve.points > 0
    assert curve.heights[positive] == pytest.approx(curve.points[positive] ** 2 / 4)
    assert np.isnan(curve.heights[~positive]).all()
    assert [value.name for value in curve.values] == ["n"]


def test_a_size_moves_through_the_integers():
    relation, assumptions, given, variables = claim(1, sigma=1)
    curve = pictures.curve(relation.rhs, assumptions, given, variables["n"], (1, 5))
    assert curve.heights == pytest.approx([1, 1 / 2, 1 / 3, 1 / 4, 1 / 5])


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.md").write_text(NOTES, encoding="utf-8")
    return lambda line: CliRunner().invoke(main, ["plot", *line.split()])


@pytest.mark.parametrize(("form", "mark"), [("png", b"PNG"), ("svg", b"<svg"), ("pdf", b"%PDF")])
def test_each_format_is_written_the_same_way_twice(run, tmp_path, form, mark):
    for name in ("a", "b"):
        assert run(f"notes.md:14 --set n=5 --draws 500 -o {name}.{form}").exit_code == 0
    content = (tmp_path / f"a.{form}").read_bytes()
    assert mark in content[:400]
    assert content == (tmp_path / f"b.{form}").read_bytes()


def test_the_caption_gives_the_checkers_verdict(run, tmp_path):
    run("notes.md:12 --draws 500 -o a.svg")
    assert "refuted" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_any_formula_of_the_step_can_be_drawn(run, tmp_path):
    run(r"notes.md:10 --vary σ=1:2 --formula \sigma^4 -o a.svg")
    assert "σ⁴" in (tmp_path / "a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("notes.md -o a.png", "add the step's line"),
        ("notes.md:8 -o a.gif", "must end in"),
        ("notes.md:16 -o a.png", "not about an unconditional mean"),
        ("notes.md:8 --set tau=1 -o a.png", "`tau` is not one of"),
        ("notes.md:8 --set n=2.5 -o a.png", "a positive integer"),
        ("notes.md:8 --set mu=[1,2] -o a.png", "takes a number"),
        ("notes.md:8 --set mu=NaN -o a.png", "is not like"),
        ("notes.md:8 --set sigma=-1 -o a.png", "no instance"),
        ("notes.md:8 --vary mu=3:1 -o a.png", "lower end first"),
        ("notes.md:16 --vary mu=1:3 -o a.png", "not a fixed scalar"),
        ("notes.md:8 --vary mu=1:3 --formula q -o a.png", "no formula"),
        ("notes.md:8 --draws 100 -o missing/a.png", "cannot write"),
    ],
)
def test_a_wrong_call_gets_a_message_and_no_file(run, tmp_path, line, message):
    result = run(line)
    assert (result.exit_code, message in result.output) == (2, True), result.output
    assert [path.name for path in tmp_path.iterdir()] == ["notes.md"]


def test_without_matplotlib_the_message_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = run("notes.md:8 -o a.png")
    assert result.exit_code == 2
    assert "`plot` extra" in result.output
