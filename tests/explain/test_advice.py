import pytest

import olsproof

MATRICES = r"""
let X \in \mathbb{R}^{n \times p}
let A \in \mathbb{R}^{p \times p}
let b \in \mathbb{R}^p
let x, y \in \mathbb{R}^n
assume \operatorname{rank}(X) = p
define \hat\beta = (X^\top X)^{-1} X^\top y
"""
MOMENTS = r"""
let X \in \mathbb{R}^{n \times p}
let a, c \in \mathbb{R}
let \sigma > 0
random u \in \mathbb{R}^n
random v, w \in \mathbb{R}
"""
SPHERICAL = MOMENTS + "assume E[u] = 0\n" + r"assume \operatorname{Var}(u) = \sigma^2 I"


def results(given, *rows, advise=True):
    body = " \\\\\n".join(rows)
    text = f"<!-- olsproof:\n{given}\n-->\n\n$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$\n"
    return olsproof.check(olsproof.load("notes.md", text=text), advise=advise).results


@pytest.mark.parametrize(
    ("given", "wrong", "right"),
    [
        (MATRICES, "X'(y - Xb) = X'y + X'Xb", "X'(y - Xb) = X'y - X'Xb"),
        (MATRICES, r"\hat\beta = (X^T X) X^T y", r"\hat\beta = (X^T X)^{-1} X^T y"),
        (MATRICES, r"(XA)^\top = X^\top A^\top", r"(XA)^\top = A^\top X^\top"),
        (MATRICES, r"\sum_i x_i = (n - 1) \bar x", r"\sum_i x_i = n \bar x"),
        (MATRICES, r"\sum_i x_i y_i = x^\top x", r"\sum_i x_i y_i = y^\top x"),
        (MATRICES, r"x^\top x > 0", r"x^\top x \geq 0"),
        (
            MOMENTS,
            r"\mathrm{Var}(a v) = a \mathrm{Var}(v)",
            r"\mathrm{Var}(a v) = a^2 \mathrm{Var}(v)",
        ),
        (MOMENTS, r"\mathrm{Var}(v) = E[v^2] - E[v]", r"\mathrm{Var}(v) = E[v^2] - E[v]^2"),
        (SPHERICAL, r"E[u^\top u] = p \sigma^2", r"E[u^\top u] = n \sigma^2"),
        (SPHERICAL, r"E[u^\top u] = \sigma^2", r"E[u^\top u] = n \sigma^2"),
    ],
)
def test_the_repair_is_in_the_authors_notation_and_is_proved(given, wrong, right):
    (result,) = results(given, wrong)
    assert result.suggestion == right
    assert results(given, right)[0].verdict == "proved"


def test_the_change_is_marked_and_its_side_located():
    (result,) = results(MATRICES, "X'(y - Xb) &= X'y + X'Xb")
    repair = result.repair
    assert repair.latex[slice(*repair.changed)] == "-"
    assert (repair.side, repair.text) == (result.step.sides[1], "X'y - X'Xb")


def test_one_slip_made_twice_is_undone_in_both_places():
    (result,) = results(MATRICES, r"\|y - bX\|^2 + (bX)'(bX) = \|y\|^2 - 2 y'Xb + 2 b'X'Xb")
    assert result.verdict == "invalid"
    assert "bX" not in result.suggestion


@pytest.mark.parametrize("claim", ["x = y", r"x^\top x = y^\top y", r"b = 0"])
def test_copying_a_side_is_no_repair(claim):
    (result,) = results(MATRICES, claim)
    assert (result.verdict, result.repair) == ("refuted", None)


def test_without_a_repair_the_true_value_is_shown():
    (result,) = results(MOMENTS, r"(a + c)^3 - a^3 - c^3 = 17")
    assert result.repair is None
    assert any("the left side equals" in hint for hint in result.hints)


def test_a_term_that_is_written_nowhere_can_be_supplied():
    (result,) = results(MOMENTS, r"(a + c)^2 = a^2 + c^2")
    assert result.repair.text in ("a^2 + c^2 + 2 a c", "a^2 + c^2 + 2 c a")


def test_one_bad_line_is_one_fault():
    into, out = results(MATRICES, "X'(y - Xb) &= X'y + X'Xb", "&= -X'(Xb - y)")
    assert (into.echoes, out.echoes) == (None, into.step)
    assert out.suggestion == "X'y - X'Xb = -X'(Xb - y)"


def test_two_slips_in_a_row_stay_two_faults():
    into, out = results(MATRICES, "X'(y - Xb) &= X'y + X'Xb", "&= X'(y + 3Xb)")
    assert (into.verdict, out.verdict, out.echoes) == ("refuted", "refuted", None)


def test_a_line_that_was_proved_is_left_alone():
    _, wrong = results(MATRICES, "x'(x + y) &= x'x + x'y", "&= x'(x - y)")
    assert wrong.repair.text == "x'(x + y)"


@pytest.mark.parametrize(
    ("given", "claim", "name"),
    [
        (MOMENTS, r"E[X^\top u] = 0", "a mean of zero"),
        (MOMENTS, r"\mathrm{Var}(X'u) = \sigma^2 X'X", "equal variances"),
        (MOMENTS, r"E[vw] = E[v] E[w]", "no correlation"),
        (SPHERICAL, r"X'u \sim N(0, \sigma^2 X'X)", "normality"),
        (MATRICES, r"\frac{\partial}{\partial b} b'Ab = 2Ab", "symmetry"),
        (MATRICES, r"\mathbf{1}' (y - X \hat\beta) = 0", "an intercept"),
    ],
)
def test_the_missing_assumption_is_named(given, claim, name):
    (result,) = results(given, claim)
    assert any(name in hint for hint in result.hints)


def test_no_assumption_is_named_that_would_not_prove_the_step():
    (result,) = results(MOMENTS, r"E[u^\top u] = -1")
    assert not any("assume" in hint for hint in result.hints)


def test_advice_can_be_turned_off():
    (result,) = results(MATRICES, "X'(y - Xb) = X'y + X'Xb", advise=False)
    assert (result.verdict, result.repair, result.hints) == ("refuted", None, ())


def test_a_bare_zero_takes_the_shape_of_the_repaired_side():
    into, out = results(MATRICES, r"X'(y - X\hat\beta) &= X'y - X X \hat\beta", "&= 0")
    assert (into.repair.text, out.echoes) == (r"X'y - X' X \hat\beta", into.step)
    assert out.suggestion == r"X'y - X' X \hat\beta = 0"


def test_an_assumption_that_contradicts_the_others_is_not_named():
    given = MOMENTS + "assume v > 0\nassume E[w] = 0\nassume E[v w] = 0"
    (result,) = results(given, r"E[w \mid v] = 0")
    assert not any("E[v] = 0" in hint for hint in result.hints)


def test_a_repair_may_not_exist_only_where_the_step_was_right():
    (result,) = results(MATRICES + "assume A A = A", r"\|Ab\|^2 = b'Ab")
    assert "{-1}" not in (result.suggestion or "")
