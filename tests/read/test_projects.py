"""Documents of several files: includes, `use`, folders, and the limits on all of them."""

from pathlib import Path

import pytest

from olsproof.language.derivation import Problem
from olsproof.read import limits
from olsproof.read.documents import documents_in, read_source
from olsproof.read.source import Directive, DisplayMath
from olsproof.read.tokens import untokenize

MAIN = "\\documentclass{article}\n\\usepackage{amsmath,mine}\n\\begin{document}\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")

    def write(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")

    return write


def displays(name, *use):
    source = read_source(name, use=use)
    assert problems(name, *use) == []
    formulas = [item.formula for item in source.items if isinstance(item, DisplayMath)]
    return [f"{formula.locate(0)} {untokenize(formula.tokens)}" for formula in formulas]


def problems(name, *use):
    items = read_source(name, use=use).items
    return [f"{item.position} {item.message}" for item in items if isinstance(item, Problem)]


def statements(name, *use):
    items = read_source(name, use=use).items
    return [(item.formula.text, item.imported) for item in items if isinstance(item, Directive)]


@pytest.fixture
def book(write):
    write(
        {
            "main.tex": MAIN + "\\input{defs}\n\\include{parts/one}\n\\input parts/two.tex\n",
            "mine.sty": r"\newcommand{\a}{x}",
            "defs.tex": "\\newcommand{\\b}{y}\n% olsproof: let x > 0",
            "parts/one.tex": "\n\\[\\a\\]",
            "parts/two.tex": "% olsproof: let y > 0\n\n\\[\\b\\]",
        }
    )


def test_included_files_keep_their_own_positions(book):
    assert displays("main.tex") == ["parts/one.tex:2 x", "parts/two.tex:3 y"]


def test_a_chapter_alone_has_the_macros_and_statements_of_its_main_file(book):
    assert displays("parts/two.tex") == ["parts/two.tex:3 y"]
    assert statements("parts/two.tex") == [("x > 0", True), ("y > 0", False)]


def test_a_folder_holds_each_document_once(book, write):
    write({"extra.Rmd": "", "_book/copy.md": "", ".git/x.md": "", "data.csv": ""})
    assert documents_in(".") == [Path("extra.Rmd"), Path("main.tex")]


def test_quarto_names_its_macros_in_the_project_file(write):
    write(
        {
            "_quarto.yml": "pdf:\n  include-in-header: m.tex\nhtml:\n  include-in-header: m.html",
            "m.tex": r"\newcommand{\a}{x}",
            "m.html": r'<script>MathJax = {tex: {macros: {b: ["\\bar{#1}", 1]}}}</script>',
            "ch/a.qmd": "{{< include _part.qmd >}}",
            "ch/_part.qmd": r"$$\b{\a}$$",
        }
    )
    assert displays("ch/a.qmd") == [r"ch/_part.qmd:1 \bar{x}"]


def test_use_takes_statements_and_macros_but_no_claims(write):
    used = "<!-- olsproof:\nlet x > 0\nbegin\nlet y > 0\nend\n-->\n$\\def\\a{x}$\n$$x = 1$$"
    write({"used.md": used, "a.md": "<!-- olsproof: use used.md -->\n$$\\a$$"})
    assert statements("a.md") == [("x > 0", True)]
    assert displays("a.md") == ["a.md:2 x"]


def test_a_plain_file_holds_a_statement_a_line(write):
    write({"given": "# sizes\nlet x > 0\n\\def\\a{x}\n\nlet y > 0  # a guess", "a.md": r"$$\a$$"})
    assert statements("a.md", "given") == [("x > 0", True), ("y > 0", True)]
    assert displays("a.md", "given") == ["a.md:1 x"]


def test_a_model_that_is_named_twice_is_read_once(write):
    write({"a.md": "<!-- olsproof: use linear-model -->"})
    assert statements("a.md", "linear-model") == statements("a.md") != []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (r"\input{absent}", "`absent` does not exist"),
        ("% olsproof: use linear-modle", "`linear-model`"),
        ("% olsproof: use", "needs the name"),
        (r"\input{a}", "cycle: `a.tex` → `a.tex`"),
        ("% olsproof: use a.tex", "cycle"),
        (r"\input{../outside}", "outside the project"),
        (r"\input{link}", "outside the project"),
        ("% olsproof: use ../outside.tex", "outside the project"),
    ],
)
def test_a_file_that_is_not_followed_is_reported_at_its_line(write, line, message):
    write({"a.tex": f"\n{line}\n\\[x\\]", "../outside.tex": "\\[y\\]\n% olsproof: let y > 0"})
    Path("link.tex").symlink_to("../outside.tex")
    (problem,) = problems("a.tex")
    assert problem.startswith("a.tex:2") and message in problem
    items = read_source("a.tex").items
    assert [item.formula.text for item in items if not isinstance(item, Problem)] == ["x"]


def test_the_user_may_name_a_file_outside_the_project(write):
    write({"a.tex": r"\input{../outside} \[\a\]", "../outside.tex": r"\def\a{x}"})
    assert displays("a.tex", "../outside.tex") == ["a.tex:1 x"]


def test_a_marked_project_reaches_above_the_document(write):
    write({"olsproof.toml": "", "m.tex": r"\def\a{x}", "week/a.tex": r"\input{../m} \[\a\]"})
    assert displays("week/a.tex") == ["week/a.tex:1 x"]


def test_files_that_double_at_each_level_are_cut_off(write):
    write({f"{k}.tex": rf"\input{{{k + 1}}}" * 2 for k in range(15)} | {"15.tex": ""})
    (problem,) = problems("0.tex")
    assert f"{limits.FILES:,} files" in problem


def test_nesting_is_limited(write):
    write({f"{k}.tex": rf"\input{{{k + 1}}}" for k in range(limits.NESTING + 5)})
    (problem,) = problems("0.tex")
    assert f"{limits.NESTING} files deep" in problem


def test_size_is_limited(write):
    write({"long.md": "x" * (limits.CHARACTERS + 1)})
    with Path("big.md").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert f"{limits.CHARACTERS:,} characters" in problems("long.md")[0]
    assert f"{limits.FILE_BYTES:,} bytes" in problems("big.md")[0]
