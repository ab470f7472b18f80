import pytest
from click.testing import CliRunner

import olsproof
from olsproof.cli import main

NOTES = r"""<!-- olsproof:
let X \in \mathbb{R}^{n \times p}
let \beta \in \mathbb{R}^p
let \sigma > 0
random u \in \mathbb{R}^n
assume \operatorname{rank}(X) = p
assume E[u] = 0
assume LAW
define b = (X'X)^{-1} X' (X\beta + u)
-->

$$
\begin{aligned}
E[b] &= \beta + (X'X)^{-1} X' E[u] \\
&= \beta
\end{aligned}
$$

$$ \operatorname{Var}(b) = \sigma^2 (X'X)^{-1} $$

$$ b \sim N(\beta, \sigma^2 (X'X)^{-1}) $$
"""
NORMAL = NOTES.replace("LAW", r"u \sim N(0, \sigma^2 I)")


def needed(grounds):
    return {need.premise.name for need in grounds.needs if need.status == "needed"}


@pytest.mark.parametrize(
    "law", [r"u \sim N(0, \sigma^2 I)", r"u_i \overset{iid}{\sim} N(0, \sigma^2)"]
)
def test_each_result_needs_its_own_part_of_a_normal_law(law):
    explanation = olsproof.why(olsproof.load("notes.md", text=NOTES.replace("LAW", law)))
    mean, variance, distribution = map(needed, explanation.grounds)
    assert mean == {"zero mean"}
    assert variance == {"equal variances", "zero correlation"}
    assert distribution == {"zero mean", "equal variances", "zero correlation", "normality"}
    for grounds in explanation.grounds:
        for need in grounds.needs:
            assert (need.counterexample is not None) == (need.status == "needed")


def test_full_rank_is_needed_only_for_the_inverse_to_exist():
    grounds = olsproof.why(olsproof.load("notes.md", text=NORMAL), 19).grounds[0]
    assert grounds.needs[0].status == "needed to exist"
    assert grounds.needs[0].conditions


def test_a_line_gives_its_step_and_the_chain_that_ends_there():
    step, chain = olsproof.why(olsproof.load("notes.md", text=NORMAL), 15).grounds
    assert step.result.step.continues
    assert chain.result.step.latex == r"E[b] = \beta"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.md").write_text(NORMAL, encoding="utf-8")
    return lambda *arguments: CliRunner().invoke(main, ["explain", *arguments])


def test_the_table_has_a_row_for_each_result(run):
    result = run("notes.md")
    assert result.exit_code == 0
    assert "  15  ○ ● · · ·  E[b] = β" in result.output
    assert "affine maps of normals" in result.output
    assert result.output.count("fails without") == 4


def test_a_line_is_explained_in_full(run):
    output = run("notes.md:19").output
    assert output.index("equal variances") < output.index("counterexample")
    assert output.index("not needed") < output.index("normality")


@pytest.mark.parametrize(
    ("place", "message"),
    [("notes.md:20", "the nearest is on line 19"), (".", "is a folder"), ("no.md:3", "no.md")],
)
def test_a_wrong_place_gets_a_message(run, place, message):
    result = run(place)
    assert result.exit_code == 2
    assert message in result.output


def test_a_wrong_step_inside_a_chain_is_not_hidden_by_its_conclusion():
    text = NORMAL.replace(r"&= \beta + (X'X)", r"&= 2\beta + (X'X)")
    grounds = olsproof.why(olsproof.load("notes.md", text=text)).grounds
    assert [item.result.verdict for item in grounds[:2]] == ["refuted", "refuted"]
