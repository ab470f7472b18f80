"""The examples in README.md and docs/ run as printed, and the links lead somewhere.

The blocks of a page run in order, in a folder that holds a copy of examples/:

- A block below `<!-- file: NAME -->` is written to that file.
- `console` holds `$ command` lines, each followed by its output. `...` stands for anything.
- `python` is executed, and `pycon` is a doctest.
- `sh` is not run, so it may hold only the commands in NOT_RUN.
"""

import doctest
import os
import re
import shutil
import subprocess
import sysconfig
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_RUN = {
    r"pip install|git clone|-m venv|/activate|^cd \S+$": "installs; .ci/run does the same",
    r"-m pytest|\.ci/run": "runs these tests",
    r"-m benchmarks\.": "takes minutes",
    r"--watch": "never ends; see tests/editor/test_watch.py",
    r"olsproof completion": "belongs in a shell's start-up file; see tests/cli",
    r"latexmk": "needs TeX; see tests/cli/test_export.py",
}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def matches(expected, output):
    pieces = re.split(r"(?m)^\.\.\.\n|\.\.\.", expected)
    return re.fullmatch(".*".join(map(re.escape, pieces)), output, re.DOTALL)


def run_console(text, place):
    stray, *session = re.split(r"(?m)^\$ (.*)\n", text)
    assert not stray, f"{place}: a console block starts with `$ `"
    for command, expected in zip(session[::2], session[1::2], strict=True):
        output = subprocess.run(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        ).stdout
        assert "Traceback" not in output, output
        assert matches(expected, output), f"{place}: `{command}` printed\n{output}"


def run_doctest(text, place, names):
    examples = doctest.DocTestParser().get_doctest(text, names, place, place, 0)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    failed, attempted = runner.run(examples, clear_globs=False)
    assert attempted and not failed, place
    names.update(examples.globs)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    for name in ("PYTEST_ADDOPTS", "COLUMNS", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@each_page
def test_the_examples_run_as_printed(page, folder):
    names = {"__name__": "__main__"}
    for above, block in pairwise(tokens(page)):
        if block.type != "fence":
            continue
        place = f"{page.name}:{block.map[0] + 1}"
        if file := re.search(r"<!-- file: (\S+) -->\s*$", above.content):
            (folder / file[1]).parent.mkdir(parents=True, exist_ok=True)
            (folder / file[1]).write_text(block.content, encoding="utf-8")
        elif block.info == "console":
            run_console(block.content, place)
        elif block.info == "python":
            exec(compile(block.content, place, "exec"), names)
        elif block.info == "pycon":
            run_doctest(block.content, place, names)
        elif block.info in ("sh", "bash", "shell"):
            for command in filter(None, block.content.splitlines()):
                assert re.search("|".join(NOT_RUN), command), f"{place}: no test runs `{command}`"


def anchors(page):
    """As GitHub names the headings."""
    titles = [text.content for tag, text in pairwise(tokens(page)) if tag.type == "heading_open"]
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@each_page
def test_the_relative_links_resolve(page):
    for token in (child for block in tokens(page) for child in block.children or ()):
        address = token.attrGet("href") or token.attrGet("src")
        if address and not (link := urlsplit(address)).scheme:
            target = page.parent / unquote(link.path) if link.path else page
            assert target.exists(), address
            assert target.resolve().is_relative_to(ROOT.resolve()), address
            assert not link.fragment or unquote(link.fragment) in anchors(target), address
