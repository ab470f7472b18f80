from pathlib import Path

import pytest
from click.testing import CliRunner

from olsproof.cli import main

STATEMENTS = r"<!-- olsproof: let A, B \in \mathbb{R}^{n \times n} -->" + "\n\n"
FORMULAS = {
    "true.md": r"(AB)^\top = B^\top A^\top",
    "false.md": r"(AB)^\top = A^\top B^\top",
    "undecided.md": r"A \approx B",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A current folder with a true, a false and an undecided document, each step on line 3."""
    monkeypatch.chdir(tmp_path)
    Path(".git").mkdir()
    for name, formula in FORMULAS.items():
        Path(name).write_text(f"{STATEMENTS}$${formula}$$\n")
    return tmp_path


@pytest.fixture
def olsproof(project):
    def run(*arguments, **options):
        return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)

    return run
