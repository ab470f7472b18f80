"""How authors type: each display with the verdicts that its steps deserve."""

import pytest

from olsproof.checker import check_step
from olsproof.read.derivations import derive
from olsproof.read.documents import read_source

STATEMENTS = r"""<!-- olsproof:
let X \in \mathbb{R}^{n \times p}
let A \in \mathbb{R}^{n \times n}
let Z \in \mathbb{R}^{D \times p}
let x, y \in \mathbb{R}^n
let b \in \mathbb{R}^p
let a, c, \mu \in \mathbb{R}
let t_1 \in \mathbb{R}^{n_1}
let \sigma > 0
random u, v \in \mathbb{R}
assume \operatorname{rank}(X) = p
define S(b) = \|y - X b\|^2
-->
"""
P, R, U, G, S = "proved", "refuted", "unchecked", "given", "skipped"


def verdicts(text):
    derivation = derive(read_source("notes.md", text=STATEMENTS + text))
    assert not derivation.errors
    return [check_step(step).verdict for step in derivation.steps]


# `%%` parts one display from the next.
HABITS = {
    "two columns of equations": (
        r"a + c &= c + a & 2a &= a + a \\ &= c + 1a & &= 3a",
        [P, P, P, R],
    ),
    "a remark within a side": (r"2a = a \quad \text{(once more)} + a", [P]),
    "numbered claims": (r"\text{(i)}\ a = a \qquad \text{(ii)}\ a = c", [P, R]),
    "words that join": (r"a = a \text{ which gives } a = c \text{ as well as } c = 1", [P, R, R]),
    "a value is no range": (r"a = 0, \quad c = c", [R, P]),
    "alternatives are never faulted": (r"a = a \text{ or } a = 0", [P, U]),
    "a constraint is no claim": (r"\min_b S(b) \quad \text{s.t.} \quad b'b = 1", [S]),
    "a constrained optimum": (r"\min_a a^2 = 0 \text{ such that } a > 1", [U]),
    "a condition in words": (r"a = a \text{ under } H_0 %% a = c \text{ under } H_0", [P, U]),
    "a hypothesis after a word": (r"\text{Test } H_0: a = 0", [S]),
    "a left side in two pieces": (r"(a + c) \quad (a - c) = a^2 - c^2", [S, U]),
    "bare angle brackets": (r"<x, y> = y'x", [P]),
    "plus or minus": (r"(a \pm c)^2 = a^2 \pm 2ac + c^2 %% a \pm c = a + c", [P, P, P, R]),
    "one of two signs": (r"a = \pm \sqrt{a^2}", [U]),
    "the square of a mean": (r"Var(u + v) = E[(u + v)^2] - E(u + v)^2", [P]),
    "the mean of a square, perhaps": (r"Var(u) = E(u - E[u])^2 %% w = E(u - a)^2", [U, U]),
    "the mean of a product": (r"Cov(u, v) = E(u - E[u])(v - E[v])", [P]),
    "a mean in angle brackets": (r"\langle 2u \rangle = 2 E[u]", [P]),
    "conditioning on the design": (r"E[u \mid X = x] = E[u] %% E[u \mid v = a] = E[u]", [P, U]),
    "a derivative set to zero": (
        r"\nabla_b S &= 2X'Xb - 2X'y = 0 \\ b &= (X'X)^{-1}X'y \\ b &= X'y",
        [P, G, P, R],
    ),
    "a derivative that is not zero": (r"\frac{\partial}{\partial a} a^2 = 0", [R]),
    "a normal density": (
        r"\log N(a; \mu, \sigma^2) = -\frac12 \log(2\pi\sigma^2) - \frac{(a - \mu)^2}{2\sigma^2}"
        r"%% N(y \mid x, I) = (2\pi)^{-n/2} \exp(-\|y - x\|^2 / 2) %% N(a; 0, 1) = \exp(-a^2)",
        [P, P, R],
    ),
    "a density is a name": (
        r"p(y_i \mid a) = \exp(a y_i) %% p(y \mid a) = \prod_i p(y_i \mid a) = \exp(a n \bar y)",
        [G, G, P],
    ),
    "a function follows its arguments past a density": (
        r"p(y \mid a) = \exp(a) %% L(a) = \log p(y \mid a) = a %% L(c) = c",
        [G, U, P, P],
    ),
    "a name defined after its use": (r"e = y - f, \quad f = 2y %% e = -y", [G, G, P]),
    "a guard beside a definition": (r"w = 2a, \quad (I_n)_{ij} = 0 \ (i \neq j)", [G, P]),
    "a difference as a name": (r"\Delta\mathrm{RSS} = a - c %% 2 \Delta RSS = 2a - 2c", [G, P]),
    "words as a name": (r"\text{mean gap} = a %% \frac{\text{mean gap}}{2} = a/2", [G, P]),
    "an index named after its size": (r"(Z b)_d = \sum_k Z_{dk} b_k", [P]),
    "a parameter named like the data": (r"m = \bar x %% f(x) = m + x %% f(a) = m + a", [G, G, P]),
    "the shape of a bound variable": (r"\arg\min_w \|y - X w\|^2 = (X'X)^{-1} X'y", [P]),
    "blocks side by side": (r"(X \quad A) = [X \vdots A] = [X, A]", [P, P]),
    "a matrix by its entries": (r"A = (a_{ij}) %% A = [A_{ji}]", [P, R]),
    "a sample in braces": (r"y = \{y_1, \ldots, y_n\}", [P]),
    "rows with dots": (
        r"[x, y]' = \begin{bmatrix} x_1 & \cdots & x_n \\ y_1 & \cdots & y_n \end{bmatrix}",
        [P],
    ),
    "cases made by hand": (
        r"(I_n)_{ij} = \left\{ \begin{array}{ll} 1 & i = j \\ 1 & \text{else} \end{array} \right.",
        [P, R],
    ),
    "a range up to a subscripted size": (r"t_{1i} = t_{1i}, \quad i = 1, \ldots, n_1", [P]),
    "the mean of a subscripted vector": (r"n_1 \bar{t}_1 = \sum_i t_{1i}", [P]),
    "a model before a colon": (r"m_0: \; a = a %% m_1: \; a = c", [P, U]),
    "an expression before its terms": (r"f(w) \quad \text{with} \quad w = 2a", [S, G]),
    "a matrix named E": (r"E = 2A %% E [A + I] = 2 A^2 + 2A %% E[u + u] = 2 E[u]", [G, P, P]),
    "entries of a matrix with a hat": (r"\hat{E} = 2A %% \hat{e}_{ij} = 2 a_{ij}", [G, P]),
    "a system of equations": (r"\begin{cases} a = a \\ a = c \end{cases}", [P, R]),
    "an inner sum without a range": (r"\sum_{i, j} x_i = p \sum_i x_i", [U]),
    "a pair of minimisers": (r"\mu, \sigma = \arg\min_{a, c} (a - \mu)^2 + (c - \sigma)^2", [P]),
    "at the estimate": (
        r"\hat b = (X'X)^{-1} X'y %% \left. \nabla_b S \right|_{\hat b} = 0",
        [G, P],
    ),
    "a diagonal with its own pattern": (
        r"x y' = \begin{bmatrix} y_1 x_1 & \dots & x_1 y_n \\ \vdots & \ddots & \vdots \\"
        r"x_n y_1 & \dots & y_n x_n \end{bmatrix} = \begin{bmatrix} 1 & \dots & x_1 y_n \\"
        r"\vdots & \ddots & \vdots \\ x_n y_1 & \dots & 1 \end{bmatrix}",
        [P, R],
    ),
    "equations in a bare matrix": (r"\begin{matrix} a &=& a \\ a &=& c \end{matrix}", [P, R]),
    "a brace on the right": (r"\left. \begin{aligned} a &= c \end{aligned} \right\}", [R]),
    "a claim in brackets": (r"\left[ a = c \right]", [R]),
    "a condition in an adjective": (r"a^2 > 0 \text{ for any nonzero } a", [U]),
    "a condition that comes first": (r"\text{For centred data,} \quad \bar{x} = 0", [U]),
    "not in general": (r"E[uv] \neq E[u] E[v] \quad \text{in general}", [U]),
    "a denied implication": (r"Cov(u, v) = 0 \not\Rightarrow u \perp v", [U, U]),
    "an interval beside": (
        r"a^2 \leq a, \; 0 \leq a \leq 1 %% a^2 \geq a, \; a \in [0, 1]",
        [P, R],
    ),
    "a right side in two pieces": (r"a^2 - c^2 = (a + c) \\ (a - c)", [U, U]),
    "a slope set to zero later": (
        r"\nabla_b S = 2X'(Xb - y) %% 0 &= 2X'(Xb - y) \\ X'Xb &= X'y",
        [P, G, P],
    ),
    "a second derivative is not solved": (r"\frac{d^2}{d a^2} a^2 = 2 = 0", [P, R]),
    "entries beside a scalar of their letter": (r"c_i = 2 x_i %% c_i + c = 2 x_i + c", [G, P]),
    "the means of a table": (
        r"z = X %% \bar{z}_i = \sum_j z_{ij} / p %% \bar{z} = \sum_i \bar{z}_i / n",
        [G, P, P],
    ),
    "a model as a label": (r"L(m) = a %% K(m) = 2 L(m) %% K(m) = 2a", [G, G, P]),
    "definitions in reverse": (r"e = 2f, \quad f = 2g, \quad g = a %% e = 4a", [G, G, G, P]),
    "a condition below the mean": (r"E_{u \mid v}[u] = E[u \mid v] = E[u]", [P, R]),
    "a sum over one index or two": (r"\sum_{j \neq i} A_{ij}^2 \leq \sum_k \sum_l A_{kl}", [U]),
    "a prime on a scalar": (r"(a^2)' = a^2 %% (x'y)' = y'x", [U, P]),
    "a mean at a time": (r"E_0[u] = E[u] %% E_a[u] = E[u]", [U, P]),
    "the case of equality": (r"a^2 \geq 0 \text{ with equality iff } a = 1", [P, U]),
    "a definition by the inverse": (r"W^{-1} = X'X %% W X'X = I %% W = X'X", [G, P, R]),
    "a second equation after a lost definition": (
        r"m = \oint a %% m = 2a %% m = 3a %% m + m = 4a",
        [U, U, U, P],
    ),
    "sizes that are equal by a premise": (r"Z' X = Z' X \text{ if } D = n", [U]),
    "a label and a transpose": (r"x^{(1)} = y %% x^{(1)\top} = y'", [G, P]),
}


@pytest.mark.parametrize("habit", HABITS)
def test_habit(habit):
    displays, expected = HABITS[habit]
    assert verdicts("".join(f"\n$$\n{x}\n$$\n" for x in displays.split("%%"))) == expected


def test_the_rows_of_a_multline_are_one_formula():
    assert verdicts(r"\begin{multline} a^2 - c^2 = (a + c) \\ (a - c) \end{multline}") == [P]


def test_group_sizes_outlive_the_definition_of_their_total():
    statements = (r"define m_i = p, i = 1, \ldots, n", "define m = n p")
    text = "".join(f"<!-- olsproof: {line} -->\n" for line in statements)
    assert verdicts(text + r"$$ \sum_{i=1}^n \sum_{j=1}^{m_i} 1 = m $$") == [P]


def test_a_name_with_a_label_in_brackets_can_be_declared():
    assert verdicts(r"<!-- olsproof: let L(m) > 0 --> $$ L(m) \geq 0 $$") == [P]


def test_the_parameters_of_a_law_may_be_named():
    text = r"<!-- olsproof: assume u \sim N(0, 1) --> $$ 2u \sim N(\mu = 0, \sigma^2 = 4) $$"
    assert verdicts(text) == [P]


def test_groups_of_unequal_size_are_not_taken_for_equal():
    text = r"""<!-- olsproof: let z_{ij} \in \mathbb{R}, i = 1, \dots, k, j = 1, \dots, m_i -->
$$ \sum_{i=1}^k m_i = k m_1 $$"""
    derivation = derive(read_source("notes.md", text=text))
    assert ["changes with an index" in error.message for error in derivation.errors] == [True]
    assert [check_step(step).verdict for step in derivation.steps] == [U]


def test_a_name_is_no_constant_in_a_sum_over_its_subscript():
    text = r"<!-- olsproof: let z \in \mathbb{R}^{m_i} --> $$ \sum_{i=1}^n m_i = n m_i $$"
    assert verdicts(text + r"$$ z'z = \sum_{j=1}^{m_i} z_j^2 $$") == [U, P]


@pytest.mark.parametrize(("value", "expected"), [("", [P, R]), (" = 0", [P, P])])
def test_equal_entries_can_be_assumed_with_dots(value, expected):
    text = rf"<!-- olsproof: assume x_1 = x_2 = \cdots = x_n{value} -->"
    assert verdicts(text + r"$$ x_i = \bar{x} $$ $$ x_i = 0 $$") == expected


def test_an_unread_assumption_covers_the_decorated_names_in_it():
    text = r"""<!-- olsproof:
let \hat{a}, b_1 \in \mathbb{R}
assume \hat{a} = \oint b_1
-->
$$ \hat{a} = 0 $$ $$ b_1 = 0 $$"""
    steps = derive(read_source("notes.md", text=text)).steps
    assert [check_step(step).verdict for step in steps] == [U, U]


def test_an_assumed_law_of_a_table_follows_from_itself():
    law = r"z_{ij} \overset{iid}{\sim} N(0, 1)"
    text = r"<!-- olsproof: random z \in \mathbb{R}^{n \times p} -->"
    assert verdicts(f"{text} <!-- olsproof: assume {law} --> $$ {law} $$") == [P]


@pytest.mark.parametrize("name", ["w_{(i)}", "w^{(i)}", "w_{-i}", "w(i)"])
def test_an_index_in_brackets_is_no_label(name):
    text = rf"<!-- olsproof: let {name} > 0 --> $$ \sum_{{i=1}}^n {name} = n {name} $$"
    assert verdicts(text) == [U]


def test_an_unknown_function_is_no_constant():
    text = r"<!-- olsproof: let g(a) \in \mathbb{R} --> $$ \frac{d}{da} g(a) = 0 $$"
    derivation = derive(read_source("notes.md", text=STATEMENTS + text))
    assert ["unknown function" in error.message for error in derivation.errors] == [True]
    (result,) = map(check_step, derivation.steps)
    assert (result.verdict, "could not be read" in result.reason) == (U, True)
