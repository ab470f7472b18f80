"""The sides of a step behave as SymPy expressions, and nothing done to them changes them."""

import copy
import pickle

import numpy as np
import pytest
import sympy as sp

import olsproof
from olsproof.build.translation import Translator

HEAD = r"""<!-- olsproof:
let X \in \mathbb{R}^{n \times p}
let x, y \in \mathbb{R}^n
let a, b \in \mathbb{R}
random u \in \mathbb{R}^n
define \hat\beta = (X^\top X)^{-1} X^\top y
define d_i = x_i - \bar{x}
-->
"""


def side(latex):
    return olsproof.load("notes.md", text=f"{HEAD}$$ {latex} = {latex} $$").steps[0].lhs


FORMULAS = [
    r"X \hat\beta",
    r"\frac{a}{a} + b^2",
    r"\sum_{i=1}^n d_i y_i",
    r"\|y - X\hat\beta\|^2",
    r"E[u u^\top]",
    r"\operatorname{rank}(X)",
    r"\frac{\partial}{\partial a} (a b)^2",
]


@pytest.mark.parametrize("latex", FORMULAS)
def test_sympy_leaves_a_side_as_it_is(latex):
    node = side(latex)
    assert isinstance(node, sp.Expr)
    assert side(sp.latex(node)) is node
    for same in (
        pickle.loads(pickle.dumps(node)),
        copy.deepcopy(node),
        node.func(*node.args),
        node.doit(),
        node.expand(),
        sp.simplify(node),
        sp.sympify(node),
    ):
        assert same is node


def test_pprint():
    assert sp.pretty(side(r"X^\top X"), use_unicode=True) == "XᵀX"


def test_free_symbols_leave_out_a_bound_index():
    assert {str(s) for s in side(r"\sum_i x_i y_j").free_symbols} == {"x", "y", "n", "j"}


def test_operators_evaluate_nothing():
    a, X = side("a"), side("X")
    assert str(a / a - 1) == r"\frac{a}{a} - 1"
    assert str(-2 * (X.T @ X).inv()) == r"-2 (X^\top X)^{-1}"
    assert (X * X).fault


@pytest.mark.parametrize("other", [sp.Symbol("a"), sp.MatrixSymbol("A", 2, 2)])
def test_a_foreign_symbol_is_not_mixed_in(other):
    with pytest.raises(TypeError, match="to_sympy"):
        other * side("a")


def test_subs_replaces_a_variable_and_never_a_size():
    assert side("a + a b").subs(side("a"), 2) is side("2 + 2 b")
    with pytest.raises(ValueError, match="size"):
        side("n x").subs(side("n"), 2)


VALUES = {"X": [[1, 2], [1, -1], [1, 5]], "x": [[2], [3], [7]], "y": [[1], [4], [-2]]}
X, x, y = (np.array(value, float) for value in VALUES.values())
FIT = X @ np.linalg.lstsq(X, y)[0]


@pytest.mark.parametrize(
    ("latex", "value"),
    [
        (r"X \hat\beta", FIT),
        (r"\|y - X\hat\beta\|", np.linalg.norm(y - FIT)),
        (r"\sum_i d_i y_i", ((x - x.mean()) * y).sum()),
        (r"x^\top y X", (x.T @ y).item() * X),
        (r"y - \bar{y}", y - y.mean()),
        (r"\sum_{i < j} x_i y_j", np.triu(x @ y.T, 1).sum()),
        (r"X_{21} + x_n", 8),
    ],
)
def test_to_sympy_keeps_the_value(latex, value):
    ordinary = side(latex).to_sympy()
    sizes = {s: {"n": 3, "p": 2}[s.name] for s in ordinary.atoms(sp.Symbol) if s.name in "np"}
    ordinary = ordinary.xreplace({size: sp.Integer(k) for size, k in sizes.items()})
    matrices = {m: sp.ImmutableMatrix(VALUES[m.name]) for m in ordinary.atoms(sp.MatrixSymbol)}
    result = ordinary.xreplace(matrices).doit()
    result = result.as_explicit() if result.is_Matrix else result
    assert np.allclose(np.array(result, float), value)


@pytest.mark.parametrize("latex", [r"E[u u^\top]", r"\operatorname{tr}(X^\top X)", r"\log(a)"])
def test_there_and_back(latex):
    node = side(latex)
    assert Translator().formulas(node.to_sympy()) == [node]


@pytest.mark.parametrize("latex", [r"\operatorname{rank}(X)", r"E[u \mid u]", "X X"])
def test_to_sympy_refuses_what_sympy_cannot_say(latex):
    with pytest.raises(ValueError, match="mean"):
        side(latex).to_sympy()
