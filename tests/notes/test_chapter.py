"""One chapter, written as LaTeX, as Quarto and as a notebook."""

from pathlib import Path

import pytest

import olsproof

HERE = Path(__file__).parent
VERDICTS = [
    *["proved"] * 7,
    "given",
    *["proved"] * 9,
    *["given", "proved", "proved", "refuted", "unchecked"],
    *["proved", "proved", "invalid", "proved"],
]


def results(name):
    (file,) = olsproof.check(HERE / name, advise=False).files
    assert file.derivation.errors == ()
    return file.results


@pytest.mark.parametrize(
    ("name", "faults"),
    [
        ("latex/main.tex", ["latex/sections/moments.tex:31", "latex/sections/ridge.tex:12"]),
        ("quarto/chapter.qmd", ["quarto/chapter.qmd:80", "quarto/_ridge.qmd:14"]),
        ("chapter.ipynb", ["chapter.ipynb:cell 5:23", "chapter.ipynb:cell 6:15"]),
    ],
)
def test_each_format_gives_the_same_verdicts(name, faults):
    found = results(name)
    assert [result.verdict for result in found] == VERDICTS
    wrong = [r.step.position for r in found if r.verdict in ("refuted", "invalid")]
    assert [str(position) for position in wrong] == [str(HERE / place) for place in faults]


def test_the_last_section_alone_is_judged_as_in_the_whole():
    assert [result.verdict for result in results("latex/sections/ridge.tex")] == VERDICTS[-4:]
