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


GLS = r"let V \in \mathbb{R}^{n \times n}" + "\n" + r"assume V \succ 0" + "\n"
WEIGHTS = r"let w_i > 0, i = 1, \ldots, n" + "\n"
OMITTED = r"let Z \in \mathbb{R}^{n \times q}" + "\n" + r"let \gamma \in \mathbb{R}^q" + "\n"
NORMAL = r"assume \varepsilon_i \overset{iid}{\sim} N(0, \sigma^2)" + "\n"


@pytest.mark.parametrize(
    ("statements", "true", "false"),
    [
        (GLS + r"assume Var(\varepsilon) = \sigma^2 V", r"Var(y) = \sigma^2 V", "V = I"),
        (GLS + r"assume E[\varepsilon\varepsilon'] = V", "Var(y) = V", r"V = \sigma^2 I"),
        (GLS + r"assume y \sim N(X\beta, V)", r"\varepsilon \sim N(0, V)", r"V = \sigma^2 I"),
        (NORMAL + GLS + "assume Var(y) = V", r"y \sim N(X\beta, V)", r"V = \sigma^2 I"),
        (
            WEIGHTS + r"assume Var(\varepsilon_i) = \sigma^2 / w_i",
            r"Var(w'y) = \sigma^2 \sum_i w_i",
            r"Var(w'y) = \sigma^2 w'w",
        ),
        (
            r"let \rho > 0" + "\n" + r"assume Cov(y_i, y_j) = \rho, \quad i \neq j",
            r"Var(\bar{y}) = (\sigma^2 + (n - 1) \rho) / n",
            r"Var(\bar{y}) = \sigma^2 / n",
        ),
        (
            OMITTED + r"assume y = X\beta + Z\gamma + \varepsilon",
            r"E[\hat\beta] = \beta + (X'X)^{-1}X'Z\gamma",
            r"E[\hat\beta] = \beta",
        ),
        (OMITTED + r"assume E[\varepsilon] = Z\gamma", r"Var(y) = \sigma^2 I", "E[e] = 0"),
    ],
)
@pytest.mark.parametrize("model", ["linear-model", "normal-linear-model"])
def test_another_law_of_the_data_replaces_the_model_s(model, statements, true, false):
    assert verdicts(model, statements, true, false) == ["proved", "refuted"]


@pytest.mark.parametrize(
    "statements",
    [
        r"assume \varepsilon_i \sim N(0, \sigma^2)",
        GLS + r"assume Var(\hat\beta) = X'VX",
        GLS + "begin\n" + r"assume Var(\varepsilon) = V" + "\nend",
        r"random u \in \mathbb{R}" + "\n" + r"let \tau > 0" + "\n" + r"assume Var(u) = \tau^2",
        r"let \kappa > 0" + "\n" + r"assume E[\varepsilon_i^4] = \kappa",
    ],
)
def test_other_assumptions_leave_the_model_s_in_force(statements):
    assert verdicts("linear-model", statements, r"Var(y) = \sigma^2 I") == ["proved"]


def test_a_model_can_be_partitioned():
    statements = r"""
        let X_1 \in \mathbb{R}^{n \times p_1}
        let X_2 \in \mathbb{R}^{n \times p_2}
        let \beta_1 \in \mathbb{R}^{p_1}
        let \beta_2 \in \mathbb{R}^{p_2}
        define p = p_1 + p_2
        define X = [X_1 ~ X_2]"""
    claims = r"E[y] = X_1\beta_1 + X_2\beta_2", r"E[y] = X_1\beta_1"
    whole = statements + "\n" + r"define \beta = (\beta_1', \beta_2')'"
    assert verdicts("linear-model", whole, *claims) == ["proved", "refuted"]
    # Until the coefficients fit the new design, the model's equation cannot be read.
    assert verdicts("linear-model", statements, *claims) == ["unchecked", "unchecked"]


def test_a_shortcut_for_a_model_s_sum_is_a_claim():
    claims = (rf"S_{{xx}} = \sum x_i^2 - n \bar{{x}}{power}" for power in ("^2", ""))
    assert verdicts("simple-regression-model", "", *claims) == ["proved", "refuted"]


def test_an_assumed_partition_is_told_to_be_a_definition():
    text = r"""<!-- olsproof:
let X_1 \in \mathbb{R}^{n \times p_1}
assume X = [X_1 ~ 1_n]
-->"""
    (error,) = olsproof.load("notes.md", use="linear-model", text=text).errors
    assert r"$n \times p$" in error.message
    assert "`define` it" in error.message


@pytest.mark.parametrize(
    "statements",
    [
        GLS + r"assume \sigma^2 V = Var(\varepsilon)",
        WEIGHTS + r"assume w_i Var(\varepsilon_i) = \sigma^2",
        r"let \rho > 0" + "\n" + r"assume Corr(y_i, y_j) = \rho, \quad i \neq j",
        r"let k > 0" + "\n" + r"assume Var(\varepsilon_1) = k \sigma^2",
        GLS + r"random u \in \mathbb{R}^n" + "\n" + r"assume \varepsilon = V u",
        "use gls-model",
    ],
)
def test_no_spelling_of_another_variance_proves_the_old_one(statements):
    (verdict,) = verdicts("linear-model", statements, r"Var(y) = \sigma^2 I")
    assert verdict in ("refuted", "unchecked")


@pytest.mark.parametrize(
    ("statements", "display", "expected"),
    [
        (GLS, r"Var(y) = \sigma^2 I \text{ if } Var(\varepsilon) = V", ["unchecked"]),
        (GLS, r"Var(\varepsilon) = V \Rightarrow Var(y) = V", ["given", "proved"]),
        (OMITTED, r"E[\varepsilon] = Z\gamma \Rightarrow E[y] = X\beta", ["given", "unchecked"]),
    ],
)
def test_a_premise_replaces_what_an_assumption_would(statements, display, expected):
    assert verdicts("linear-model", statements, display) == expected


def test_a_premise_or_a_value_is_no_new_definition():
    displays = r"S_{xy} = 0 \Rightarrow \hat\beta_1 = 0", r"\hat\beta_1 = 0"
    assert verdicts("simple-regression-model", "", *displays) == ["given", "proved", "refuted"]
    assert verdicts("linear-model", "", r"H_{ii} = \frac{p}{n}") == ["refuted"]


def test_a_moment_is_not_held_fixed_in_a_parameter_of_its_law():
    claim = r"\frac{\partial}{\partial \sigma^2} Var(y_1) = 0"
    assert verdicts("linear-model", "", claim) == ["unchecked"]
