"""After any edit, a buffer says what a fresh check says, and checks only what changed."""

import random

import pytest

from olsproof import api
from olsproof.lsp import replay
from olsproof.lsp.buffer import Buffer, Overtaken
from olsproof.report.text import file_text

START = [r"<!-- olsproof: let a, b \in \mathbb{R} -->", r"$$ \newcommand{\two}{2} $$"]
PIECES = [
    "Some prose.",
    "$$ a + a = \\two a $$",
    "$$ \\renewcommand{\\two}{3} $$",
    "$$ a = b $$",
    "$$ |a| = a $$",
    "$$ c = a + b $$",
    "$$ c - b = a $$",
    "$$ d^2 \\geq 0 $$",
    "$$ = 2 a $$",
    "$$ \\Rightarrow a - b = 0 $$",
    "$$ a \\overset{!}{=} b $$",
    "<!-- olsproof: define c = a + b -->",
    "<!-- olsproof: define c = a - b -->",
    "<!-- olsproof: define g = 2 c -->",
    "<!-- olsproof: define f(t) = t + c -->",
    "<!-- olsproof: assume c = 0 -->",
    "$$ g = 2 a + 2 b $$",
    "$$ f(a) = 2 a + b $$",
    "<!-- olsproof: let a > 0 -->",
    "<!-- olsproof: let d > 0 -->",
    "<!-- olsproof: assume a = b -->",
    "<!-- olsproof: assume a = \\nonsense -->",
    "<!-- olsproof: assume -->",
    "<!-- olsproof: expect refuted -->",
    "<!-- olsproof: skip -->",
    "<!-- olsproof: begin -->\n\n<!-- olsproof: end -->",
    "<!-- olsproof: begin -->",
    "<!-- olsproof: end -->",
]


def said(report):
    return sorted(file_text(report).split("\n\n"))


def edited(buffer, text, **options):
    buffer.text = text
    return buffer.check(text, **options)


@pytest.mark.parametrize("seed", range(24))
def test_random_edits_give_the_verdicts_of_a_fresh_check(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(replay, "SPACING", 2)
    chance, path = random.Random(seed), str(tmp_path / "notes.md")
    buffer, pieces = Buffer(path, (), ""), []
    for _ in range(40):
        at = chance.randint(0, len(pieces))
        pieces[at : at + chance.randint(0, 1)] = chance.sample(PIECES, chance.randint(0, 2))
        text = "\n\n".join(START + pieces)
        fresh = api.check_file(api.read(path, text=text), advise=False)
        assert said(edited(buffer, text)) == said(fresh), text


def test_only_the_changed_display_is_checked_again(tmp_path, monkeypatch):
    lines = [*START, *(f"$$ {k} a + a = {k + 1} a $$" for k in range(30))]
    buffer, checked = Buffer(str(tmp_path / "notes.md"), (), ""), []
    assert len(edited(buffer, "\n\n".join(lines)).results) == 30

    def check_file(derivation, check=api.check_file, **options):
        checked.extend(step.latex for step in derivation.steps)
        return check(derivation, **options)

    monkeypatch.setattr(api, "check_file", check_file)
    lines[5] = "New prose moves the rest down.\n\n$$ a = 2 a $$"
    result, _ = edited(buffer, "\n\n".join(lines)).results
    # The next display may go on from it.
    assert (checked, result.verdict) == (["a = 2 a", "4 a + a = 5 a"], "refuted")
    last = buffer.text.count("\n") + 1
    moved = buffer.check(buffer.text, lines=range(last, last + 1)).results[-1]
    assert (moved.step.position.line, moved.verdict) == (last, "proved")


def test_a_changed_definition_is_followed_to_the_steps_that_use_it(tmp_path):
    lines = [
        *START,
        "<!-- olsproof: define c = 2 a -->",
        "<!-- olsproof: define f(t) = t + c -->",
        "<!-- olsproof: define c = b -->",
        *(f"$$ {k} c + c = {k + 1} b $$" for k in range(10)),
        "$$ f(a) = 3 a $$",
    ]
    buffer, text = Buffer(str(tmp_path / "notes.md"), (), ""), "\n\n".join(lines)
    assert {result.verdict for result in edited(buffer, text).results} == {"proved"}
    report = edited(buffer, text.replace("c = 2 a", "c = 4 a"))
    assert [r.step.latex for r in report.results if r.verdict != "proved"] == ["f(a) = 3 a"]


def test_a_changed_definition_leaves_the_other_steps_alone(tmp_path):
    lines = [*START, "$$ c = 2 a $$", *(f"$$ {k} a + a = {k + 1} a $$" for k in range(10))]
    buffer, text = (
        Buffer(str(tmp_path / "notes.md"), (), ""),
        "\n\n".join([*lines, "$$ c = a + a $$"]),
    )
    edited(buffer, text)
    results = edited(buffer, text.replace("c = 2 a", "c = 3 a")).results
    assert [result.verdict for result in results] == ["given", "proved", "refuted"]


def test_a_display_that_goes_on_follows_the_one_before(tmp_path):
    text = "\n\n".join([*START, "$$ a + a = 2 a $$", "$$ = 3 a - a $$"])
    buffer = Buffer(str(tmp_path / "notes.md"), (), "")
    assert [result.verdict for result in edited(buffer, text).results] == ["proved"] * 2
    results = edited(buffer, text.replace("a + a = 2 a", "b + b = 2 b")).results
    assert [result.verdict for result in results] == ["proved", "refuted"]


def test_a_newer_text_ends_a_check(tmp_path):
    with pytest.raises(Overtaken):
        Buffer(str(tmp_path / "notes.md"), (), "new").check("old")


def test_a_failure_in_one_display_hides_no_other(tmp_path, monkeypatch):
    def check_file(derivation, check=api.check_file, **options):
        if derivation.steps[0].latex == "a = a":
            raise ZeroDivisionError
        return check(derivation, **options)

    monkeypatch.setattr(api, "check_file", check_file)
    text = f"{START[0]}\n\n$$ a = a $$\n\n$$ a = b $$"
    report = edited(Buffer(str(tmp_path / "notes.md"), (), ""), text)
    assert [error.position.line for error in report.derivation.errors] == [3]
    assert [result.verdict for result in report.results] == ["refuted"]
