"""What formulas mean: spellings that agree, readings in full, and what is refused."""

import random

import pytest

from olsproof.language.latex import latex
from olsproof.read.derivations import derive
from olsproof.read.documents import read_source
from olsproof.read.source import Directive, DisplayMath, Source
from olsproof.read.tokens import formula, tokenize, untokenize

STATEMENTS = r"""<!-- olsproof:
let X \in \mathbb{R}^{n \times p}
let A \in \mathbb{R}^{n \times n}
let x, y \in \mathbb{R}^n
let \beta \in \mathbb{R}^p
let a, b \in \mathbb{R}
let \sigma^2 > 0
random \varepsilon \in \mathbb{R}^n
define \hat\beta = (X' X)^{-1} X' y
define S(\beta) = \|y - X \beta\|^2
define \mathrm{RSS} = S(\hat\beta)
define s^2 = \mathrm{RSS} / (n - p)
define e_i = y_i - a
define r_i = X_{i \cdot}'
-->
"""


def steps(*claims):
    text = STATEMENTS + "".join(f"\n$$\n{claim}\n$$\n" for claim in claims)
    derivation = derive(read_source("notes.md", text=text))
    assert not derivation.errors
    return derivation.steps


SAME = [
    (r"X^\top y = 0", r"\mathbf{X}^{\intercal} \boldsymbol{y} = \mathbf{0}", r"X^\mathsf{T}y = 0"),
    (r"X^\top y = \beta", r"X'y = \beta", r"X^Ty = \vec\beta", r"X^{\prime} y = \beta \; ."),
    (r"\frac{1}{2} = a", r"\frac12 = a", r"{1 \over 2} = a", r"\dfrac{1}{2} = a", "1/2 = a"),
    (r"\|x\|^2 = a", r"\lVert x \rVert_2^2 = a", "||x||^2 = a", r"\left\| x \right\|^{2} = a"),
    (r"\operatorname{Var}(\varepsilon) = A", r"\text{Var}[\epsilon] = A", r"Var(\varepsilon) = A"),
    (r"\operatorname{Cov}(\varepsilon) = A", r"\mathbb{V}\{\varepsilon\} = A"),
    (r"E[\varepsilon] = 0", r"\mathbb{E} \varepsilon = 0", r"\mathrm{E}(\varepsilon \mid X) = 0"),
    (r"\log(\det(A)) = a", r"\ln |A| = a", r"\log \det A = a"),
    (r"\operatorname{tr}(A) = a", r"\operatorname{trace} A = a", r"\mathrm{Tr}\big[A\big] = a"),
    (r"x' y = a", r"\langle x, y \rangle = a", r"x \cdot y = a"),
    (r"\bar{x} = a", r"\overline{x} = a", r"\bar x_n = a"),
    (r"\exp(-a) = b", "e^{-a} = b"),
    (r"\sum_{i=1}^n x_i = a", r"\sum x_i = a", r"\sum_i x_i = a", r"\sum\limits_{i=1}^{n} x_i = a"),
    (r"\sum_{i=1}^n x_i y_i = a", r"\sum xy = a", r"\sum_{1 \le i \le n} x_i y_i = a"),
    (r"\frac{\sum x_i}{\sum y_i} = a", r"\sum x_i / \sum y_i = a"),
    (r"\sum_{i < j} x_i y_j = a", r"\sum_{1 \le i < j \le n} x_i y_j = a"),
    (r"X_{ij} = a", "x_{ij} = a", "r_{ij} = a", "X_{i,j} = a"),
    (r"\mathrm{RSS} = a", "RSS = a", r"\text{RSS} = a"),
    (r"y = X \beta", r"y_{n \times 1} = X_{n \times p} \beta_{p \times 1}"),
    (r"(a, b) = \arg\min_{a, b} a b", r"[a, b] = \arg\min_{(a, b) \in \mathbb{R}^2} a b"),
    (r"s^4 = a", "(s^2)^2 = a"),
    (r"[A^{-1}]_{ii} = a", "(A)^{-1}_{ii} = a"),
    (r"\nabla_\beta S(\beta) = 0", r"\frac{dS}{d\beta} = 0", r"\partial S / \partial \beta = 0"),
    (r"\frac{\partial S(\hat\beta)}{\partial \beta} = 0", r"\nabla S(\hat\beta) = 0"),
    (r"\arg\min_\beta S(\beta) = 0", r"\underset{\beta}{\operatorname{argmin}} S(\beta) = 0"),
    (r"\min_a (a^2 + a) = b", r"\min_a a^2 + a = b"),
    (r"\begin{bmatrix} x & y \end{bmatrix} = 0", r"[x ~ y] = 0", "[x, y] = 0"),
    ("x = y", r"\begin{pmatrix} x_1 \\ x_2 \\ \vdots \\ x_n \end{pmatrix} = y"),
    (r"\operatorname{diag}(x) = A", r"\operatorname{diag}(x_1, \ldots, x_n) = A"),
    (r"x_i = y_j, \quad i \neq j", r"x_i = y_j \text{ for } i \ne j", r"x_i = y_j \; (i \neq j)"),
    ("x_i = a", r"x_i = a, \quad i = 1, \ldots, n", r"x_i = a \quad \forall i"),
    (r"\varepsilon_i \overset{iid}{\sim} N(0, 1)", r"\varepsilon_i \sim \text{i.i.d. } N(0, 1)"),
    (r"\varepsilon_1 / a \sim \chi^2_n", r"\varepsilon_1 \sim a \chi^2(n)"),
]


@pytest.mark.parametrize("spellings", SAME, ids=lambda spellings: spellings[0])
def test_spellings_give_the_same_relation(spellings):
    first, *others = steps(*spellings)
    assert first.relation is not None
    assert not first.relation.fault
    assert len(others) == len(spellings) - 1
    for other in others:
        # Constants remember how they were written.
        assert latex(other.relation, bracketed=True) == latex(first.relation, bracketed=True)


READINGS = {
    r"(X'X + a I) \beta = 0": r"((X^\top \cdot X) + (a \cdot I_p)) \cdot \beta = 0_p",
    r"A = \mathbf{1} \mathbf{1}'": r"A = \mathbf{1}_n \cdot \mathbf{1}_n^\top",
    r"\sum x_i - a = b": r"\left( \sum_{i=1}^n x_i \right) - a = b",
    r"x_1 + \cdots + x_n = a": r"\sum_{i=1}^n x_i = a",
    r"\sum_{j \neq i} x_j = y_i": r"\sum_{\substack{j=1 \\ j \neq i}}^n x_j = y_i",
    r"\sum_{k=0}^n k = a": r"\sum_{k=1}^{n + 1} (k - 1) = a",
    r"\sum_j X_{ij} \beta_j = a": r"\sum_{j=1}^p (X_{ij} \cdot \beta_j) = a",
    r"A^{-T} = A": r"(A^{-1})^\top = A",
}


@pytest.mark.parametrize("claim", READINGS)
def test_reading(claim):
    (step,) = steps(claim)
    assert latex(step.relation, bracketed=True) == READINGS[claim]


def test_a_partial_sum_runs_over_the_whole_vector_with_guards():
    (step,) = steps(r"\sum_{i=2}^{n-1} x_i = a")
    assert str(step.lhs.index.size) == "n"
    assert [latex(guard) for guard in step.lhs.guards] == [r"i \geq 2", r"i \leq n - 1"]


def test_an_argument_is_not_captured_by_a_sum_in_the_definition():
    _, step = steps(r"f(t) = \sum_i t x_i", "f(y_i) = a")
    assert [index.name for index in step.relation.indices] == ["i"]


def test_a_derivative_at_the_estimate_moves_its_own_variable():
    (step,) = steps(r"\frac{\partial \log S(\hat\beta)}{\partial \beta} = 0")
    assert step.lhs.value.name == r"\hat{\beta}"
    assert step.lhs.variable in step.lhs.body.body.variables


def test_a_function_of_a_variance_takes_its_root_too():
    _, step = steps(r"\ell(\sigma^2) = \log \sigma", r"\ell(a) = b")
    assert [variable.name for variable in step.lhs.variables] == ["a"]


def test_cases_and_intervals_give_a_step_each():
    found = steps(r"x_i y_j = \begin{cases} a & i = j \\ 0 & \text{otherwise} \end{cases}")
    assert [latex(step.relation.guards[0]) for step in found] == ["i = j", r"i \neq j"]
    assert [latex(step.relation) for step in steps(r"a \in [0, 1)")] == [r"a \geq 0", "a < 1"]


def test_a_scalar_added_to_a_column_is_noted():
    (step,) = steps("y = a + x")
    assert "every entry" in step.notes[0]


@pytest.mark.parametrize(
    "claim", [r"\beta X = y", "X^{-1} y = 0", "X'X + a = 0", r"X'X + I_n = 0", r"y = \beta"]
)
def test_shapes_that_clash_are_a_fault(claim):
    (step,) = steps(claim)
    assert step.relation.fault


REFUSED = {
    "B C = C B": "not declared",
    r"\hat\beta_0 + a = b": "not declared",
    r"\hat\beta_r + a = b": "not declared",
    "1/2a = b": "can be read as",
    r"\operatorname{tr}(A)^{-1} = a": "can be read as",
    r"\prod_i x_i / n = a": "can be read as",
    r"\sum_i x_i - y_i = a": "occurs after",
    r"\sum x_i y_j = a": "Write its index",
    r"1 + 3 + \cdots + n = a": "dots",
    r"\operatorname{tr}(I) = p": "size",
    r"A \geq 0": "Loewner",
    r"a \approx b": "never read as",
    r"a \overset{d}{=} b": "not checked",
    r"X' 1 = \beta": "column of ones",
    r"\log(x) = y": "takes a scalar",
    r"\frac{\partial RSS}{\partial \beta} = 0": "does not depend",
    r"y = x \mbox{some box} + y": "inside a formula",
    r"\sigma^2\{\varepsilon\} = A": "function or a product",
    r"a = \unknown": "unknown",
    "a = (b": "unbalanced",
    "a = 10^{10^{10}}": "exponent",
    "a = ((b^{999})^{999})": "degree",
    "a = " + "(" * 10_000 + "b" + ")" * 10_000: "too deeply",
    "a = " + r"\hat" * 5000 + " b": "too deeply",
    "a = " + "(" * 25 + "b" + ("/b" * 40 + ")") * 25: "too deeply",
    "a = " + r"\log" * 5000 + " b": "factors",
}


@pytest.mark.parametrize("claim", REFUSED, ids=lambda claim: claim[:40])
def test_what_has_no_certain_meaning_is_refused_and_the_next_step_is_read(claim):
    refused, following = steps(claim, "a = a")
    assert refused.relation is None
    assert REFUSED[claim] in refused.problem.message
    assert following.relation is not None


def test_undeclared_symbols_come_with_the_lines_to_add():
    (step,) = steps("z_i + c = a")
    assert step.problem.undeclared == ("z", "c")
    assert r"`let z \in \mathbb{R}^n`" in step.problem.message


def test_damaged_formulas_never_crash_and_never_vanish():
    texts = [*(text for group in SAME for text in group), *READINGS, *list(REFUSED)[:22]]
    pool = [token for text in texts for token in tokenize(text)]
    known = read_source("notes.md", text=STATEMENTS).items
    draw = random.Random(0)
    for _ in range(100):
        items, displays = list(known), 0
        for keyword in draw.choices(["", "let", "assume", "define"], [9, 1, 1, 1], k=20):
            tokens = list(tokenize(draw.choice(texts)))
            for _ in range(draw.randint(1, 3)):
                at = draw.randrange(len(tokens) + 1)
                tokens[at : at + draw.randint(0, 2)] = draw.choices(pool, k=draw.randint(0, 2))
            damaged = formula(untokenize(tokens) or "a")
            displays += not keyword
            items.append(
                Directive(damaged.locate(0), keyword, damaged) if keyword else DisplayMath(damaged)
            )
        found = derive(Source("notes", "notes.md", tuple(items))).displays
        assert sum(bool(display.steps) for display in found) == displays
