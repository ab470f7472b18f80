import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

PAPER = Path(__file__).parents[2] / "examples" / "paper"


@pytest.mark.parametrize("to", ["latex", "html"])
@pytest.mark.parametrize(("name", "status"), [("true", 0), ("false", 1), ("undecided", 3)])
def test_the_status_is_that_of_check(olsproof, to, name, status):
    result = olsproof("export", f"{name}.md", "--to", to, "-o", "out")
    assert result.exit_code == status
    assert (f"{name}.md:3" in result.stderr) == bool(status)
    assert Path("out").read_text("utf-8") == olsproof("export", f"{name}.md", "--to", to).stdout


def test_check_finds_a_stale_file_and_writes_nothing(olsproof):
    command = ("export", "true.md", "-o", "true.tex")
    assert "missing" in olsproof(*command, "--check").stderr
    olsproof(*command)
    assert olsproof(*command, "--check").exit_code == 0
    written = Path("true.tex").read_text()
    Path("true.md").write_text(Path("true.md").read_text() + "\n$$A = A$$\n")
    result = olsproof(*command, "--check")
    assert (result.exit_code, Path("true.tex").read_text()) == (1, written)
    assert "stale" in result.stderr


@pytest.mark.parametrize("output", ["true.md", "link.tex", "macros.tex"])
def test_a_source_is_never_replaced(olsproof, output):
    Path("link.tex").symlink_to("true.md")
    Path("macros.tex").write_text(r"\def\a{A}")
    before = Path(output).read_text()
    result = olsproof("export", "true.md", "--use", "macros.tex", "-o", output, "--force")
    assert (result.exit_code, Path(output).read_text()) == (2, before)
    assert "is a source" in result.stderr


def test_a_file_of_the_users_is_replaced_only_by_force(olsproof):
    Path("paper.tex").write_text("mine")
    assert olsproof("export", "true.md", "-o", "paper.tex").exit_code == 2
    assert Path("paper.tex").read_text() == "mine"
    assert olsproof("export", "true.md", "-o", "paper.tex", "--force").exit_code == 0


def test_a_failed_write_keeps_the_old_file(olsproof, project, monkeypatch):
    olsproof("export", "true.md", "-o", "out.tex")
    before = {path: path.read_bytes() for path in project.glob("*.*") if path.is_file()}

    def full_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full_disk)
    assert "No space left" in olsproof("export", "false.md", "-o", "out.tex").stderr
    assert {path: path.read_bytes() for path in project.glob("*.*") if path.is_file()} == before


@pytest.mark.parametrize("arguments", ["no.md", "true.md --part nowhere", "true.md -o no/out.tex"])
def test_bad_input_gets_one_message(olsproof, arguments):
    result = olsproof("export", *arguments.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert ": error: " in result.stderr


def test_a_fragment_is_not_taken_for_new_claims(olsproof):
    olsproof("export", "true.md", "-o", "true.tex")
    assert olsproof("check", "true.md", "true.tex").exit_code == 0


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs latexmk")
def test_the_example_paper_builds_and_a_wrong_step_stops_it(project, monkeypatch):
    for name in ("latexmkrc", "paper.tex", "shrinkage.md"):
        shutil.copy(PAPER / name, project)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=":")
    build = subprocess.run(["latexmk", "paper.tex"], capture_output=True, text=True)
    assert build.returncode == 0, build.stdout + build.stderr
    log = Path("paper.log").read_text("latin-1")
    assert not any(word in log for word in ("Overfull", "undefined", "multiply defined"))
    source = Path("shrinkage.md")
    source.write_text(source.read_text().replace("(c - 1)", "(c + 1)"))
    build = subprocess.run(["latexmk", "paper.tex"], capture_output=True, text=True)
    assert build.returncode
    assert "refuted" in build.stderr
