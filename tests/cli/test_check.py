import json
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("true.md", 0),
        ("false.md true.md", 1),
        ("false.md undecided.md", 1),
        ("false.md --allow tested,unchecked", 1),
        ("missing.md false.md", 2),
        ("true.md --allow refuted", 2),
        ("true.md --use no-such-model", 2),
        ("undecided.md true.md", 3),
        ("undecided.md --allow tested,unchecked", 0),
        ("empty.md", 3),
        ("empty.md --allow unchecked", 3),
        ("empty.md --allow empty", 0),
        ("empty.md true.md", 0),
    ],
)
def test_exit_status(olsproof, arguments, status):
    Path("empty.md").write_text("Only $a = b$ inline.\n")
    assert olsproof("check", *arguments.split()).exit_code == status


def test_a_false_step_has_its_place_counterexample_and_repair(olsproof):
    output = olsproof("check", "false.md").stdout
    assert output.startswith("false.md:3: refuted")
    for part in ("(AB)ᵀ = AᵀBᵀ", "counterexample", "A = ⎡", "did you mean", "^"):
        assert part in output
    assert output.endswith("1 claim in 1 file: 1 refuted\n")


def test_json_has_every_file_even_after_a_bad_one(olsproof):
    report = json.loads(olsproof("check", "no.md", "false.md", "true.md", "--format=json").stdout)
    missing, false, true = report["files"]
    assert "no.md" in missing["errors"][0]["message"]
    [step] = false["steps"]
    assert (step["line"], step["verdict"], step["conditions"]) == (3, "refuted", [])
    assert {"A", "B"} <= {value["name"] for value in step["counterexample"]["values"]}
    assert step["suggestion"]
    assert true["steps"][0]["counterexample"] is None
    assert report["summary"]["exit_status"] == 2


def test_one_undeclared_symbol_is_reported_once(olsproof):
    Path("many.md").write_text("".join(f"$$z + {k} = {k} + z$$\n\n" for k in range(1, 41)))
    output = olsproof("check", "many.md").stdout
    assert output.count("many.md:") == 1
    assert "39 later steps" in output
    assert "40 unchecked" in output


def test_the_summary_says_what_was_not_taken_as_a_claim(olsproof):
    Path("notes.md").write_text(Path("true.md").read_text() + "\nSo $A = B$.\n\n$$C = AB$$\n")
    output = olsproof("check", "notes.md").stdout
    assert "Read as definitions, not as claims: C (notes.md:7)" in output
    assert "Inline formulas are not claims" in output


def test_show_reading_gives_brackets_and_shapes(olsproof):
    output = olsproof("check", "true.md", "--show-reading").stdout
    assert "read as (A · B)ᵀ = Bᵀ · Aᵀ" in output
    assert "n × n" in output


def test_standard_input(olsproof):
    result = olsproof("check", "-", input=Path("false.md").read_bytes())
    assert result.stdout.startswith("<stdin>:3: refuted")
    assert "not UTF-8" in olsproof("check", "-", input=b"\xff").stderr


def test_annotations_escape_their_text(olsproof):
    Path("false.md").rename("5%, a.md")
    first, second, *_ = olsproof(
        "check", "5%, a.md", "undecided.md", "--format=github"
    ).stdout.splitlines()
    assert first.startswith("::error file=5%25%2C a.md,line=3,title=olsproof%3A refuted::")
    assert "%0A" in first
    assert second.startswith("::warning file=undecided.md,line=3,")


def test_colour_only_at_a_terminal_that_wants_it(olsproof):
    wanted, unwanted = {"NO_COLOR": ""}, {"NO_COLOR": "1"}
    assert "\x1b[31m" in olsproof("check", "false.md", color=True, env=wanted).stdout
    assert "\x1b" not in olsproof("check", "false.md", color=True, env=unwanted).stdout
    assert "\x1b" not in olsproof("check", "false.md", env=wanted).stdout


@pytest.mark.parametrize("format", ["text", "json"])
def test_several_processes_print_the_same(olsproof, format):
    one, two = (olsproof("check", ".", "--format", format, "--jobs", jobs) for jobs in "12")
    assert (one.stdout, one.exit_code) == (two.stdout, 1)


@pytest.mark.parametrize(
    ("file", "table"), [("olsproof.toml", ""), ("pyproject.toml", "[tool.olsproof]\n")]
)
def test_settings(olsproof, file, table):
    Path("macros.tex").write_text(r"\newcommand{\bh}{\hat\beta}")
    Path("mean.md").write_text(r"$$E[\bh] = \beta$$")
    Path(file).write_text(
        f'{table}models = ["linear-model"]\nmacros = ["macros.tex"]\n'
        'allow = ["unchecked"]\nexclude = ["false.*"]\n'
    )
    result = olsproof("check", ".")
    assert result.exit_code == 0
    assert "2 proved, 1 unchecked" in result.stdout
    assert olsproof("check", "false.md").exit_code == 1
    assert olsproof("check", "false.md", "true.md", "--force-exclude").exit_code == 0


@pytest.mark.parametrize(
    "text", ["modles = []", 'allow = ["refuted"]', 'models = "a"', 'macros = ["no.tex"]', "= ="]
)
def test_bad_settings_get_one_message(olsproof, text):
    Path("olsproof.toml").write_text(text)
    result = olsproof("check", "true.md")
    assert result.exit_code == 2
    assert result.stderr.startswith("olsproof.toml: error: ")
    assert result.stderr.count("\n") == 1


def test_a_misspelled_model_is_reported_once(olsproof):
    result = olsproof("check", ".", "--use", "linear-modle")
    assert result.stdout == ""
    assert result.stderr.count("Did you mean `linear-model`") == 1


def test_verdicts_outlive_a_failed_search_for_repairs(olsproof, monkeypatch):
    monkeypatch.setattr("olsproof.explain.advice.advise", lambda report: 1 / 0)
    result = olsproof("check", "false.md")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (1, "false.md:3: refuted")
    assert "ZeroDivisionError" in result.stderr
