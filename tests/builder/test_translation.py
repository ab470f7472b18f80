"""SymPy objects keep their meaning as nodes, or are refused."""

import pickle

import pytest
import sympy as sp
from sympy import stats

from olsproof.build import Builder, BuildError, Cov, E, Normal, entry, hold, random
from olsproof.build.translation import Translator

n, p = sp.symbols("n p", integer=True, positive=True)
a, b, i, j = sp.symbols("a b i j")
X, A, v = sp.MatrixSymbol("X", n, p), sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("v", n, 1)
x = sp.IndexedBase("x", shape=(n,))
u, w = random(sp.MatrixSymbol("u", n, 1), sp.MatrixSymbol("w", n, 1))
e, z = random(sp.IndexedBase("e", shape=(n,)), sp.Symbol("z"))


def node(formula):
    return Translator().formulas(formula)[0]


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        (hold(a) / a, r"\frac{a}{a}"),
        (a - hold(a), "a - a"),
        (0 * (1 / hold(a)), r"0 \cdot \frac{1}{a}"),
        (A * hold(A).inv(), "A A^{-1}"),
        (hold(X).T.T, r"(X^\top)^\top"),
        (hold(v) * X, "v X"),
        (a - b / 2, r"a - \frac{b}{2}"),
        (0.1 * hold(a), "0.1 a"),
        (sp.sqrt(a) / b**2, r"\frac{\sqrt{a}}{b^2}"),
        (sp.Trace(X * (X.T * X).inv() * X.T), r"\operatorname{tr}(X (X^\top X)^{-1} X^\top)"),
        (sp.Identity(n) - A, "I_n - A"),
        (sp.Symbol("betahat") * sp.Symbol("SSE"), r"\mathrm{SSE} \, \hat{\beta}"),
        (sp.Sum(x[i], (i, 1, n)), r"\sum_{i=1}^n x_i"),
        (sp.Sum(v[i, 0], (i, 0, n - 1)), r"\sum_{i=1}^n v_{i1}"),
        (sp.Sum(i * A[i, i], (i, 0, n - 1)), r"\sum_{i=1}^n (i - 1) A_{ii}"),
        (sp.Sum(x[i + 1], (i, 0, n - 1)), r"\sum_{i=1}^n x_i"),
        (sp.Sum(x[i - 1], (i, 2, n)), r"\sum_{i=2}^n x_{i - 1}"),
        (sp.Sum(x[j], (j, 1, i - 1), (i, 1, n)), r"\sum_{i=1}^n \sum_{j=1}^{i - 1} x_j"),
        (sp.Sum(A[i, j], (j, 0, i), (i, 0, n - 1)), r"\sum_{i=1}^n \sum_{j=1}^i A_{ij}"),
        (sp.Sum(x[j], (j, 1, i)) - x[i], r"\sum_{j=1}^i x_j - x_i"),
        (sp.Sum(hold(A) * i, (i, 1, n)), r"\sum_{i=1}^n A i"),
        (x[n] - x[1], "x_n - x_1"),
        (entry(A * v, 1), "(A v)_1"),
        (sp.Derivative(a**3, a, 2), r"\frac{\partial^2 a^3}{\partial a \, \partial a}"),
        (stats.Expectation(e[i] * z), "E[e_i z]"),
        (stats.Expectation(hold(A) * u), "E[A u]"),
        (stats.Covariance(w, u), r"\operatorname{Cov}(w, u)"),
        (Cov(w, u, given=z), r"\operatorname{Cov}(w, u \mid z)"),
    ],
    ids=str,
)
def test_reading(formula, latex):
    assert sp.latex(node(formula)) == latex


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        (sp.sin(a), "no counterpart of SymPy's sin"),
        (sp.Function("f")(a), "no counterpart"),
        (sp.I * a, "ImaginaryUnit"),
        (sp.HadamardProduct(A, A.T), "HadamardProduct"),
        (sp.Sum(x[i], (i, 1, sp.oo)), "Infinity|no size"),
        (sp.Sum(x[i], (i, 0, n - 1)), "counts from 1"),
        (sp.Sum(A[i, i], (i, 1, n)), "from 0"),
        (x[0], "counts from 1"),
        (x[i] + v[i, 0], "two ranges"),
        (x[i + 1], "a range"),
        (sp.IndexedBase("q")[i], "needs a shape"),
        (sp.Symbol("c", negative=True), "would be lost"),
        (sp.Symbol("k", integer=True), "would be lost"),
        (a + sp.Symbol("a", positive=True), "use one symbol"),
        (sp.Symbol("a%"), "cannot be printed"),
        (stats.Normal("g", 0, 1), "state its law"),
        (stats.Expectation(z, z > 0), "given="),
        (stats.Covariance(hold(w), hold(u)), "may swap"),
        (sp.Derivative(A * v, v), "must be a scalar"),
        (sp.MatrixSymbol("B", n * p, 1), "no size"),
        (sp.IndexedBase("M", shape=(n, n)) * x, "may have reordered"),
        ("a + b", "neither a number nor a SymPy object"),
    ],
    ids=str,
)
def test_refusal(formula, message):
    with pytest.raises(BuildError, match=message):
        node(formula)


@pytest.mark.parametrize(
    ("relation", "message"),
    [
        ((sp.Eq(a, a),), "evaluated to True"),
        ((sp.Eq(stats.Expectation(u), 0),), "evaluated to False"),
        ((hold(a) == a,), "evaluated to False"),
        ((a, "==", b), "unknown sign"),
        ((a, b), "give a relation"),
        ((z, "=", Normal(0, variance=1)), "a law"),
        ((z, "~", a), "a law"),
        ((z, "iid", Normal(0, variance=1)), "one free index"),
        ((a, "in", b), "argmin"),
    ],
)
def test_a_relation_is_refused(relation, message):
    with pytest.raises(BuildError, match=message):
        Builder("t").claim(*relation)


def test_plain_symbols_serve_as_sizes():
    m = sp.Symbol("m")
    built = Builder("t").claim(m, "=", sp.Trace(sp.MatrixSymbol("B", m, m))).build()
    assert [(s.keyword, s.latex) for s in built.statements] == [
        ("let", r"m \in \mathbb{N}"),
        ("let", r"B \in \mathbb{R}^{m \times m}"),
    ]


def test_held_formulas_print_and_pickle():
    formula = E(hold(A) * u) - E(u)
    assert sp.latex(formula) == "E[A u] - E[u]"
    assert pickle.loads(pickle.dumps(formula)) == formula
    assert E(u) != hold(u)
