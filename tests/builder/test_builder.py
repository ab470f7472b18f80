"""Derivations built in Python get the verdicts that they deserve."""

import runpy
from pathlib import Path

import pytest
import sympy as sp

import olsproof
from olsproof.build import (
    Builder,
    BuildError,
    ChiSquared,
    Cov,
    E,
    Normal,
    TwoMoments,
    Var,
    hold,
    mean,
    minimum,
    norm,
    random,
)

EXAMPLES = Path(__file__).parents[2] / "examples"
n = sp.Symbol("n", integer=True, positive=True)
a, b, i, j = sp.symbols("a b i j")
A, v = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("v", n, 1)
x = sp.IndexedBase("x", shape=(n,))
u, e = random(sp.MatrixSymbol("u", n, 1), sp.IndexedBase("e", shape=(n,)))


def verdicts(notes):
    return [str(result.verdict) for result in olsproof.check(notes.build()).results]


@pytest.mark.parametrize("name", ["unbiasedness", "through_the_origin"])
def test_an_example_is_proved_shown_and_exported(name, capsys):
    derivation = runpy.run_path(str(EXAMPLES / f"{name}.py"))["notes"].build()
    report = olsproof.check(derivation)
    assert report.ok
    olsproof.show(report)
    assert "substitute the model" in capsys.readouterr().out
    assert r"\hat{\beta}" in olsproof.export(report)
    assert "<math" in olsproof.export(report, to="html")


@pytest.mark.parametrize(
    ("step", "verdict"),
    [
        ((sp.Sum(A[i, i], (i, 0, n - 1)), "=", sp.Trace(A)), "proved"),
        ((sp.Sum(A[i, i], (i, 1, n - 1)), "=", sp.Trace(A)), "refuted"),
        ((sp.Sum(i, (i, 0, n - 1)), "=", n * (n - 1) / 2), "proved"),
        ((sp.Sum(i, (i, 1, n)), "=", n * (n - 1) / 2), "refuted"),
        (((A * v)[i, 0], "=", sp.Sum(A[i, j] * v[j, 0], (j, 0, n - 1))), "proved"),
        ((sp.Derivative(sp.Sum(x[i] ** 2, (i, 1, n)), x[j]), "=", 2 * x[j]), "proved"),
        ((sp.Derivative(hold(v).T * A * v, v), "=", (A + A.T) * v), "proved"),
        ((sp.Derivative(hold(v).T * A * v, v), "=", 2 * A * v), "refuted"),
        ((sp.stats.Variance(A * u), "=", A * Var(u) * A.T), "proved"),
        ((sp.stats.Expectation(e[i] ** 2), "=", sp.stats.Expectation(e[i]) ** 2), "refuted"),
        ((hold(v) * A, "=", A * v), "invalid"),
        ((hold(a) ** 2 >= 0,), "proved"),
        ((A.T * A, r"\succeq", 0), "proved"),
        ((minimum((a - b) ** 2, a), "=", 0), "proved"),
    ],
    ids=str,
)
def test_verdict(step, verdict):
    assert verdicts(Builder("t").claim(*step)) == [verdict]


def test_a_held_divisor_stays_a_condition():
    (result,) = olsproof.check(Builder("t").claim(hold(a) / a, "=", 1).build()).results
    assert result.verdict == "proved"
    assert "$a" in result.conditions[0]


def test_a_supposition_ends_with_its_block():
    notes = Builder("t")
    with notes.supposing(A.T, "=", A):
        notes.claim(A.T * A, "=", A**2)
    notes.claim(A.T * A, "=", A**2)
    assert verdicts(notes) == ["proved", "refuted"]


def test_where_narrows_the_indices():
    notes = Builder("t")
    notes.assume(e[i], "iid", TwoMoments(0, variance=1))
    notes.claim(Cov(e[i], e[j]), "=", 0, where=[sp.Ne(i, j)]).claim(E(e[i] * e[j]), "=", 0)
    assert verdicts(notes) == ["proved", "refuted"]


def test_a_definition_with_an_index_is_a_vector():
    notes = Builder("t")
    d = notes.define("d", x[i] - mean(x), i)
    notes.claim(sp.Sum(d[j], (j, 1, n)), "=", 0).then("=", mean(d))
    assert verdicts(notes) == ["proved", "proved"]


def test_a_chain_of_laws_keeps_its_left_side():
    notes = Builder("t")
    notes.assume(u, "~", Normal(0, variance=sp.Identity(n)))
    notes.claim(norm(u) ** 2, "~", ChiSquared(n)).then("~", ChiSquared(n + 1))
    assert verdicts(notes) == ["proved", "refuted"]


def test_a_step_knows_its_line():
    step = Builder("t").claim(a, "=", b).build().steps[0]
    assert "Builder" in Path(step.position.path).read_text().splitlines()[step.position.line - 1]


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda notes: notes.then("=", a), "must directly follow"),
        (lambda notes: notes.assume(hold(v) * v, "=", 0), "has no meaning"),
        (lambda notes: notes.define("d", x[i]), "free indices"),
        (lambda notes: notes.define("a", a + 1), "another name"),
        (lambda notes: notes.claim(notes.define("f", a**2, a)(v), "=", 0), "must match"),
        (lambda notes: notes.claim(a, "=", b, where=[a > 0]), "compares indices"),
    ],
)
def test_misuse(write, message):
    with pytest.raises(BuildError, match=message):
        write(Builder("t"))


B, z = sp.MatrixSymbol("B", 4, 4), sp.IndexedBase("z", shape=(4,))


@pytest.mark.parametrize(
    "formula",
    [
        sp.Sum(i * B[i, 1], (i, 0, 3)),
        sp.Sum(i * B[i, 0], (i, 1, 3)),
        sp.Sum(i * B[i, 0], (i, 0, 2)),
        sp.Sum(B[i - 1, 2] * z[i], (i, 1, 4)),
        sp.Sum(z[i + 1] - z[i], (i, 1, 3)),
        sp.Sum(B[i, j], (j, 0, i), (i, 0, 3)),
        sp.Sum(j * B[i, j], (j, i + 1, 3), (i, 0, 3)),
        sp.Sum(B[i, j], (j, 1, i), (i, 0, 3)),
        sp.Sum(B[i, j], (j, 0, i - 1), (i, 1, 3)),
        sp.Sum(z[i] * z[j], (j, i, 4), (i, 2, 4)),
        sp.Sum(z[i] * sp.Sum(z[i], (i, 1, 2)), (i, 1, 4)),
        sp.Sum(sp.KroneckerDelta(i, j) * B[i, 0] * z[j], (i, 0, 3), (j, 1, 4)),
        sp.Product(z[i] + i, (i, 2, 4)),
        sp.Sum(a**i, (i, 0, 3)),
        (B * B.T)[1, 2],
    ],
    ids=str,
)
def test_a_sum_has_the_terms_that_sympy_gives_it(formula):
    notes = Builder("t").claim(formula, "=", formula.doit())
    notes.claim(formula, "=", formula.doit() + 1)
    same, different = verdicts(notes)
    assert same in ("proved", "tested")
    assert different == "refuted"
