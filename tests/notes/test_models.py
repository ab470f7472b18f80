"""The built-in models, as people's notes use them."""

import pytest

import olsproof
from olsproof.read import library


def verdicts(model, statements, *displays):
    text = f"<!-- olsproof:\n{statements}\n-->\n" + "".join(f"\n$${d}$$\n" for d in displays)
    derivation = olsproof.load("notes.md", use=model, text=text)
    assert derivation.errors == ()
    (file,) = olsproof.check(derivation, advise=False).files
    return [str(result.verdict) for result in file.results]


@pytest.mark.parametrize("model", library.models())
def test_a_model_adds_no_steps_and_can_be_satisfied(model):
    assert verdicts(model, "", r"E[\varepsilon] = 0", r"\varepsilon = 0 y") == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("model", "statements", "claim"),
    [
        ("linear-model", "", r"E[\hat\beta] = \beta"),
        ("linear-model", "", r"\mathbf{Y} = \mathbf{X}\boldsymbol\beta + \boldsymbol\epsilon"),
        ("linear-model", "", r"y_i = x_i^\top \beta + \epsilon_i"),
        ("linear-model", "", r"Var(e_i) = \sigma^2 (1 - h_{ii})"),
        ("linear-model", "", r"\nabla_\beta \|y - X\beta\|^2 = -2X'(y - X\beta)"),
        ("linear-model", r"rename p \to k", r"tr(H) = k"),
        ("linear-model", r"rename p \to p + 1", r"E[e'e] = (n - p - 1)\sigma^2"),
        ("linear-model", r"rename \varepsilon \to u", r"\hat{u} = (I - H)u"),
        ("linear-model", r"rename \varepsilon \to e", r"\hat\beta - \beta = (X'X)^{-1}X'e"),
        ("linear-model", "define H = X'X", r"H\hat\beta = X'y"),
        ("linear-model", r"define \hat\beta = X'y", r"\hat{y} = XX'y"),
        ("normal-linear-model", "", r"\hat\beta \sim N(\beta, \sigma^2 (X'X)^{-1})"),
        ("simple-regression-model", "", r"Var(\hat\beta_1) = \sigma^2 / S_{xx}"),
        ("simple-regression-model", "", r"\sum_i x_i e_i = 0"),
        (
            "simple-regression-model",
            r"rename \beta_0 \to \alpha, \beta_1 \to \beta, x \to X",
            r"\hat\alpha = \bar{Y} - \hat\beta \bar{X}",
        ),
        ("gls-model", "", r"Var(\hat\beta_{GLS}) = \sigma^2 (X'\Omega^{-1}X)^{-1}"),
        ("gls-model", r"rename \Omega \to V", r"Var(y) = \sigma^2 V"),
    ],
)
def test_usual_variants_are_proved(model, statements, claim):
    assert verdicts(model, statements, claim) == ["proved"]


@pytest.mark.parametrize(
    ("model", "claim"),
    [
        ("linear-model", r"\hat\beta \sim N(\beta, \sigma^2 (X'X)^{-1})"),
        ("linear-model", r"\sum_i e_i = 0"),
        ("linear-model", r"\hat\beta = (X'X) X'y"),
        ("simple-regression-model", r"\hat\beta_0 = \bar{y} + \hat\beta_1 \bar{x}"),
        ("gls-model", r"Var(\hat\beta_{OLS}) = \sigma^2 (X'X)^{-1}"),
    ],
)
def test_what_a_model_does_not_give_is_refuted(model, claim):
    assert verdicts(model, "", claim) == ["refuted"]


@pytest.mark.parametrize(
    ("model", "statements", "definition", "claim"),
    [
        (
            "linear-model",
            r"let \lambda > 0",
            r"\hat\beta = (X'X + \lambda I)^{-1}X'y",
            r"X'e = \lambda\hat\beta",
        ),
        ("linear-model", "", "H = I - X(X'X)^{-1}X'", "HX = 0"),
        ("linear-model", "", "H = 2X'X", r"H\hat\beta = 2X'y"),
        ("gls-model", "", r"\hat\beta = (X'X)^{-1}X'y", r"E[\hat\beta] = \beta"),
    ],
)
def test_a_document_may_display_its_own_definition(model, statements, definition, claim):
    assert verdicts(model, statements, definition, claim) == ["given", "proved"]


def test_symbols_that_are_tied_to_the_model_make_a_claim():
    statements = "let C \\in \\mathbb{R}^{p \\times n}\nassume CX = I"
    assert verdicts("linear-model", statements, r"\hat\beta = Cy") == ["refuted"]


@pytest.mark.parametrize(
    "value", [r"\hat\beta_1 = 3.93", r"\hat{y} = -17.6 + 3.9 x", "n = 50", r"\beta_1 = 0"]
)
def test_the_values_of_an_example_raise_no_alarm(value):
    assert verdicts("simple-regression-model", "", value) == ["unchecked"]
