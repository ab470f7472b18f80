from fractions import Fraction

import pytest
import sympy

from olsproof.language import algebra as al
from olsproof.language import probability as pr
from olsproof.language.calculus import At, Derivative, Extremum, Optimum
from olsproof.language.indexed import Delta, Entry, Mean, Product, Sum, Table
from olsproof.language.latex import latex
from olsproof.language.nodes import Domain, Identity, Index, Number, Ones, Variable, Whole, Zeros
from olsproof.language.relations import Relation, Sign
from olsproof.language.shapes import Shape, Size

n, p = (Size.of(Variable(name, domain=Domain.NATURAL)) for name in "np")
a, b = Variable("a"), Variable("b")
x, y = Variable("x", al.column(n)), Variable("y", al.column(n), random=True)
X = Variable("X", Shape(n, p))
i, j = Index("i", n), Index("j", n)
two = Number(2)
xi, total = Entry(x, i), Sum(Entry(x, i), i)
star = al.Named(r"\beta^*", x)

CASES = [
    (al.Power(al.Times(al.Transpose(X), X), al.Negative(Number(1))), r"(X^\top X)^{-1}"),
    (al.Plus(a, al.Negative(al.Plus(a, b))), "a - (a + b)"),
    (al.Plus(al.Plus(a, b), a), "(a + b) + a"),
    (al.Times(al.Times(a, b), a), "(a b) a"),
    (al.Times(a, al.Negative(b)), "a (-b)"),
    (al.Times(a, two), r"a \cdot 2"),
    (al.Times(two, Number(Fraction(1, 2))), r"2 \cdot \frac{1}{2}"),
    (al.Power(Number(-2), two), "(-2)^2"),
    (al.Power(al.Power(a, two), two), "(a^2)^2"),
    (al.Power(a, al.Negative(al.Quotient(Number(1), two))), "a^{-1/2}"),
    (al.Power(al.Log(a), two), r"(\log(a))^2"),
    (al.Power(xi, two), "x_i^2"),
    (al.Times(a, total), r"a \sum_{i=1}^n x_i"),
    (al.Times(total, a), r"\left( \sum_{i=1}^n x_i \right) a"),
    (Sum(al.Plus(xi, a), i), r"\sum_{i=1}^n (x_i + a)"),
    (al.Quotient(xi, total), r"\frac{x_i}{\sum_{j=1}^n x_j}"),
    (Sum(Delta(i, Index("i", n, 1)), i), r"\sum_{j=1}^n \delta_{ji}"),
    (Product(xi, i, Relation(Sign.GE, i, two)), r"\prod_{i=2}^n x_i"),
    (Sum(xi, i, Relation(Sign.NE, i, j)), r"\sum_{\substack{i=1 \\ i \neq j}}^n x_i"),
    (al.Transpose(star), r"(\beta^*)^\top"),
    (Entry(star, i), r"(\beta^*)_i"),
    (Entry(al.Named("X_1", X), i, Whole()), r"(X_1)_{i \cdot}"),
    (Entry(X, al.Plus(i, two), j), "X_{i + 2, j}"),
    (Entry(al.Times(a, x), i), "(a x)_i"),
    (Table(xi, i), "[x_i]_i"),
    (al.Times(a, al.Written(r"x_1 + \cdots + x_n", total)), r"a (x_1 + \cdots + x_n)"),
    (al.Named("S", a, a, b), "S(a, b)"),
    (al.Power(al.Norm(x), two), r"\lVert x \rVert^2"),
    (al.Times(Mean(x), Ones(al.column(n))), r"\bar{x} \mathbf{1}_n"),
    (al.Blocks([[a, b], [b, a]]), r"\begin{bmatrix} a & b \\ b & a \end{bmatrix}"),
    (Derivative(Derivative(a, a), b), r"\frac{\partial^2 a}{\partial a \, \partial b}"),
    (At(Derivative(a, a), a, b), r"\left. \frac{\partial a}{\partial a} \right|_{a = b}"),
    (Optimum(Extremum.MIN, al.Plus(a, b), [a]), r"\min_{a} (a + b)"),
    (pr.Expectation(y, X), r"E[y \mid X]"),
    (pr.Covariance(y, y), r"\operatorname{Cov}(y, y)"),
    (pr.FisherF(a, b), "F_{a, b}"),
    (
        Relation(Sign.SIM, pr.Conditional(y, X), pr.Normal(Zeros(x.shape), Identity(Shape(n, n)))),
        r"y \mid X \sim N(0, I_n)",
    ),
    (Relation(Sign.EQ, xi, Entry(x, j), Relation(Sign.NE, i, j)), r"x_i = x_j, \quad i \neq j"),
]


@pytest.mark.parametrize(("node", "text"), CASES, ids=[text for _, text in CASES])
def test_prints_without_ambiguity(node, text):
    assert latex(node) == text


def test_bracketed_shows_each_operand_and_the_scope_of_a_sum():
    node = al.Plus(al.Times(a, Sum(al.Times(xi, b), i)), b)
    inner = r"\left( \sum_{i=1}^n (x_i \cdot b) \right)"
    assert latex(node, bracketed=True) == rf"\left( a \cdot {inner} \right) + b"


def test_sympy_prints_nodes():
    assert sympy.latex(al.Trace(X)) == r"\operatorname{tr}(X)"
