"""`olsproof init`, and checking with what it prints."""

import pytest
from click.testing import CliRunner

import olsproof
from olsproof.cli.init import init
from olsproof.read.init import starting_statements

ECONOMETRICS = r"""
Let $y_i = x_i'\beta + u_i$ for $i = 1, \dots, N$, where $X$ is an $N \times K$ matrix.
\[ y = X\beta + u, \qquad E[u] = 0, \qquad Var(u) = \sigma^2 I_N \]
With $M = I - P$, where $P = X(X'X)^{-1}X'$, and $RSS = \hat u'\hat u$,
\[ MX = 0, \quad E[RSS] = (N - K)\sigma^2 \]
For $r \in \mathbb{R}^q$,
\[ Var(R\hat\beta - r) = \sigma^2 R(X'X)^{-1}R' \]
"""
LINE = r"""
\[ Y_i = \alpha + \beta X_i + u_i \]
The $u_i \sim N(0, \tau^2)$ are independent. With $c_i = (X_i - \bar X) / \sum_j (X_j - \bar X)^2$,
\[ \hat\beta = \sum_{i=1}^n c_i Y_i \sim N(\beta, \tau^2 \sum_{i=1}^n c_i^2) \]
"""
WEIGHTED = r"""
Suppose $\mathbf{y} = \mathbf{X}\mathbf{w} + \mathbf{e}$, $\mathbf{e} \sim N(0, \mathbf{V})$.
\[ Var(\mathbf{y}) = \mathbf{V} \]
\[ E[\mathbf{y}^T \mathbf{A} \mathbf{e}] = tr(\mathbf{A}\mathbf{V}) \]
"""
TOOLS = r"""
Let $E[z] = \mu$ and $Var(z) = \Sigma$.
\[ E[Az + b] = A\mu + b, \quad Var(Az + b) = A \Sigma A^\top \]
\[ \sum_{i=1}^n (w_i - \bar w)^2 = \sum_{i=1}^n w_i^2 - n \bar w^2 \]
"""


def statements(tmp_path, text, *use):
    (tmp_path / "notes.md").write_text(text)
    lines = starting_statements(tmp_path / "notes.md", use).splitlines()[1:-1]
    return dict(line.split("  # ", 1) for line in lines if not line.startswith("#"))


def verdicts(path, *use):
    (file,) = olsproof.check(path, use=use, advise=False).files
    assert file.derivation.errors == ()
    return {result.verdict for result in file.results}


@pytest.mark.parametrize("name", ["notes.tex", "notes.md"])
@pytest.mark.parametrize(
    "text", [ECONOMETRICS, LINE, WEIGHTED, TOOLS], ids=["econometrics", "line", "weighted", "tools"]
)
def test_the_output_works_as_a_file_and_pasted_in(tmp_path, name, text):
    notes, saved = tmp_path / name, tmp_path / "statements"
    notes.write_text(text)
    saved.write_text(CliRunner().invoke(init, [str(notes)]).output)
    assert verdicts(notes, saved) == {"proved"}
    notes.write_text(saved.read_text() + text)
    assert verdicts(notes) == {"proved"}
    assert statements(tmp_path, notes.read_text()) == {}


def test_a_file_that_is_missing_is_noted_and_the_rest_is_read(tmp_path):
    assert "use linear-model" in statements(tmp_path, r"\input{table}" + ECONOMETRICS)
    assert "`table` does not exist" in starting_statements(tmp_path / "notes.md")


def test_only_what_the_document_declares_is_no_guess(tmp_path):
    found = statements(tmp_path, ECONOMETRICS)
    assert list(found)[:4] == [
        "use linear-model",
        r"rename n \to N",
        r"rename p \to K",
        r"rename \varepsilon \to u",
    ]
    assert found.pop(r"let r \in \mathbb{R}^q") == "declared, line 6"
    assert r"let R \in \mathbb{R}^{q \times K}" in found
    assert all(reason.startswith("guess") for reason in found.values())


@pytest.mark.parametrize(
    ("text", "model"),
    [
        (r"$y = Xb + u$, $u \sim N(0, \sigma^2 I)$", "normal-linear-model"),
        (r"$y = X\beta + u$, $Cov(u) = \sigma^2 W$", "gls-model"),
        (r"$y_i = b_0 + b_1 x_i + e_i$", "simple-regression-model"),
        (r"$$\hat\beta = (X^TX)^{-1}X^Ty$$", "linear-model"),
    ],
)
def test_the_model_that_fits(tmp_path, text, model):
    assert next(iter(statements(tmp_path, text))) == f"use {model}"


def test_a_model_in_force_is_not_offered_again(tmp_path):
    text = r"$$y = X\beta + \epsilon, \quad E[c'y] = c'X\beta$$"
    assert list(statements(tmp_path, text, "linear-model")) == [r"let c \in \mathbb{R}^{n}"]


def test_matrices_are_not_taken_for_numbers(tmp_path):
    (tmp_path / "notes.md").write_text("$$AB = BA$$")
    (tmp_path / "statements").write_text(starting_statements(tmp_path / "notes.md"))
    assert verdicts(tmp_path / "notes.md", tmp_path / "statements") == {"refuted"}


def test_symbols_that_an_equation_ties_to_the_model_are_not_left_free(tmp_path):
    assert statements(tmp_path, "$$X = QR$$", "linear-model") == {}
    assert "line 1 ties it" in starting_statements(tmp_path / "notes.md", ["linear-model"])


def drafted(tmp_path, text):
    (path := tmp_path / "notes.tex").write_text(text, encoding="utf-8")
    return CliRunner().invoke(init, [str(path)]).output


def test_a_moment_is_never_drafted_as_a_function(tmp_path):
    text = r"With $c_i = 2 x_i$, \[ E(u) = \sum_i c_i \] and \[ E(RSS) = 1 \]"
    assert "define E(" not in drafted(tmp_path, text)


def test_sizes_and_weights_are_told_from_numbers(tmp_path):
    text = r"\[ \sum_{i=1}^n x_i = a \] \[ \sum_{i=1}^k \frac{1}{w_i} = b \]"
    output = drafted(tmp_path, text)
    assert r"let k \in \mathbb{N}" in output
    assert r"let w \in \mathbb{R}^" in output


def test_an_inline_premise_is_offered_but_not_put_in_force(tmp_path):
    text = ECONOMETRICS + r"If $DX = 0$, then \[ E[Dy] = 0 \]"
    assert "# assume DX = 0  # line 8" in drafted(tmp_path, text)


def test_a_design_that_is_conditioned_on_is_drafted_as_random(tmp_path):
    text = r"""Let $y = X\beta + u$, where $X$ is a random $n \times k$ matrix.
\[ Var(\hat\beta \mid X) = \sigma^2 (X'X)^{-1} \] \[ Var(\hat\beta) = \sigma^2 (X'X)^{-1} \]"""
    derivation = olsproof.load("notes.tex", text=drafted(tmp_path, text) + text)
    (file,) = olsproof.check(derivation, advise=False).files
    assert [str(result.verdict) for result in file.results] == ["proved", "refuted"]
